import type { ModelInfo } from '@longhaul/core';
import { type CatalogTarget, describeModel } from '@longhaul/core/catalog';
import type { Model } from './model-types.ts';
import type { ProviderConfig } from './options.ts';

/** Looks up the context window and price of `model`, which the agent calls `requestedName`. */
export async function describeAiSdkModel(
  model: Model,
  requestedName: string,
  { id, models = {} }: ProviderConfig,
): Promise<ModelInfo | undefined> {
  // The AI Gateway names a model `vendor/model`.
  const [, vendor = model.provider, name = model.modelId] =
    (model.provider === 'gateway' && /^([^/]+)\/(.+)$/.exec(model.modelId)) || [];
  const override = Object.hasOwn(models, requestedName) ? models[requestedName] : undefined;
  const target = { id, baseUrl: '', models: override && { [name]: override }, ...getVendor(vendor, name) };
  const info = await describeModel(target, name);
  return info && { ...info, id: requestedName };
}

/** `provider` is an AI SDK provider name, such as `google.vertex.chat`. */
function getVendor(provider: string, name: string): Pick<CatalogTarget, 'type' | 'platform' | 'vendorId'> {
  const [vendorId = ''] = provider.split('.');
  const platform = /bedrock/.test(provider) ? 'bedrock' : /vertex/i.test(provider) ? 'vertex' : undefined;
  if (vendorId === 'anthropic' || (platform && name.includes('claude'))) return { type: 'anthropic', platform };
  if (vendorId === 'google') return { type: 'gemini', platform };
  if (vendorId === 'openai') return { type: 'openai', platform };
  if (vendorId === 'azure') return { type: 'azure-openai', platform };
  return { type: 'openai-compatible', platform, vendorId };
}
