import type { ModelInfo, ModelPrice } from '../contracts/provider.ts';
import { getListingIds, getModelFacts, type ModelFacts } from './model-table.ts';
import type { CatalogTarget, Listing } from './price-list.ts';

/** Bedrock's regional endpoints cost this multiple of the price of its global endpoints. */
const BEDROCK_REGIONAL_FACTOR = 1.1;

/** Merges the `models` option, the price list and the model table. Returns undefined if none of them has `model`. */
export async function describeModel(endpoint: CatalogTarget, model: string): Promise<ModelInfo | undefined> {
  const override = endpoint.models && Object.hasOwn(endpoint.models, model) ? endpoint.models[model] : undefined;
  const facts = getModelFacts(model, endpoint.type);
  const isOverridden = override?.maxContextTokens !== undefined && override.price !== undefined;
  const listing =
    !isOverridden && mayBeListed(endpoint, model)
      ? ((await import('./price-list.ts')).findListing(endpoint, model) ?? getTableListing(endpoint, model, facts))
      : undefined;
  if (!listing && !override) return undefined;
  const { price, isPriceEstimated, validUntil }: Listing = override?.price ? override : (listing ?? {});
  const { toolCallStrictness } = facts;
  const fields = {
    name: override?.name ?? listing?.name,
    maxContextTokens: override?.maxContextTokens ?? listing?.maxContextTokens,
    price,
    isPriceEstimated,
    validUntil,
    capabilities: toolCallStrictness && { toolCallStrictness },
  };
  const knownFields = Object.entries(fields).filter(([, value]) => value !== undefined);
  return { id: model, provider: endpoint.id, ...Object.fromEntries(knownFields) };
}

export async function listModels(endpoint: CatalogTarget): Promise<ModelInfo[]> {
  const { getListedIds } = await import('./price-list.ts');
  const tableIds = getListingIds().filter((id) => !endpoint.platform && isVendorModel(endpoint, id));
  const ids = new Set([...Object.keys(endpoint.models ?? {}), ...getListedIds(endpoint), ...tableIds]);
  const models = await Promise.all([...ids].map((id) => describeModel(endpoint, id)));
  return models.filter((model) => model !== undefined);
}

/** Avoids loading the price list, which is 1 MB of code, for a local server or an alias. */
function mayBeListed({ type, baseUrl, vendorId }: CatalogTarget, model: string): boolean {
  if (type === 'openai-compatible') return vendorId !== undefined || baseUrl.startsWith('https:');
  return type !== 'anthropic' || model.includes('claude');
}

function isVendorModel({ type }: CatalogTarget, id: string): boolean {
  return id.startsWith('claude') ? type === 'anthropic' : type === 'openai' || type === 'azure-openai';
}

function getTableListing(endpoint: CatalogTarget, model: string, { listing }: ModelFacts): Listing | undefined {
  if (!listing) return undefined;
  // A gateway serves the same context window at a price of its own.
  if (!isVendorModel(endpoint, listing.id)) return { maxContextTokens: listing.maxContextTokens };
  const isRegional = endpoint.platform === 'bedrock' && !model.includes('global.');
  return isRegional ? { ...listing, price: scalePrice(listing.price, BEDROCK_REGIONAL_FACTOR) } : listing;
}

function scalePrice({ input, output, cacheRead = input, cacheWrite = input }: ModelPrice, factor: number): ModelPrice {
  return {
    input: input * factor,
    output: output * factor,
    cacheRead: cacheRead * factor,
    cacheWrite: cacheWrite * factor,
  };
}
