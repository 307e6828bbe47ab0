import { type ModelProvider, SdkError } from '@longhaul/core';
import { describeModel, listModels } from '@longhaul/core/catalog';
import { type BuiltinProviderType, parseOptions, createPortSchema, suggestName } from '@longhaul/core/internal';
import * as v from 'valibot';
import { type Endpoint, type Environment, PRESETS, resolveEndpoint } from './endpoint.ts';
import type { ProviderConnectionConfig, ProviderOptions, ProviderRegistry } from './options.ts';

/** Anthropic's Messages API. The key defaults to `ANTHROPIC_API_KEY`. */
export function anthropic(options: Omit<ProviderOptions, 'api' | 'compat'> = {}): ModelProvider {
  return createEndpointProvider(resolveEndpoint('anthropic', options));
}

/** OpenAI's Responses API, or Chat Completions with `api: 'chat'`. The key defaults to `OPENAI_API_KEY`. */
export function openai(options: ProviderOptions = {}): ModelProvider {
  return createEndpointProvider(resolveEndpoint('openai', options));
}

/** Any Chat Completions server at `baseUrl`. No key is read from the environment. */
export function openaiCompatible(options: ProviderOptions): ModelProvider {
  return createEndpointProvider(resolveEndpoint('openai-compatible', options));
}

const typedSchema = v.looseObject({ type: v.string() }, 'must be an object with a "type", such as "anthropic".');

/** Creates the provider that `config` describes. A missing key or URL is read from `environment`, or else throws. */
export function createProvider(
  config: ProviderConnectionConfig,
  registry: ProviderRegistry = {},
  environment: Environment = process.env,
): ModelProvider {
  const { type, ...options } = parseOptions(typedSchema, config, 'The provider');
  if (Object.hasOwn(registry, type)) {
    const factory = registry[type];
    const provider = createPortSchema<ModelProvider>('a function that returns a ModelProvider', 'generate');
    return parseOptions(provider, typeof factory === 'function' && factory(config), `providerRegistry["${type}"]`);
  }
  if (isBuiltinType(type)) return createEndpointProvider(resolveEndpoint(type, options, environment));
  const known = [...Object.keys(PRESETS), ...Object.keys(registry)];
  const advice = `Use one of ${known.join(', ')}, or add it to "providerRegistry".`;
  throw new SdkError('CONFIG_INVALID', `Provider type "${type}" is not known.${suggestName(type, known)} ${advice}`);
}

function isBuiltinType(type: string): type is BuiltinProviderType {
  return Object.hasOwn(PRESETS, type);
}

function createEndpointProvider(endpoint: Endpoint): ModelProvider {
  let adapter: Promise<ModelProvider['generate']> | undefined;
  return {
    id: endpoint.id,
    retry: endpoint.retry,
    async generate(request, context) {
      adapter ??= import('./adapter.ts').then(({ loadAdapter }) => loadAdapter(endpoint));
      return (await adapter)(request, context);
    },
    describeModel: (model) => describeModel(endpoint, model),
    listModels: () => listModels(endpoint),
    secrets: () => endpoint.secrets,
  };
}
