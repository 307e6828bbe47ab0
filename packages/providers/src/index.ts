export { anthropic, createProvider, openai, openaiCompatible } from './create-provider.ts';
export type { ModelOverride } from '@longhaul/core/internal';
export type { ProviderConnectionConfig, ProviderOptions, ProviderRegistry } from './options.ts';
