import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { providerConformance } from '@longhaul/sdk/testing';
import { describe, it } from 'vitest';
import { createAiSdkProvider } from '../src/index.ts';

// @ai-sdk/openai requests encrypted reasoning only for a model name that it knows as a reasoning model.
describe.each([
  ['@ai-sdk/anthropic', createAnthropic, undefined],
  ['@ai-sdk/openai', createOpenAI, 'gpt-5'],
])('provider conformance through %s', (_packageName, createSource, model) => {
  const createProvider = (server) =>
    createAiSdkProvider(createSource({ baseURL: `${server.url}/v1`, apiKey: server.config().apiKey }));
  it.each(providerConformance({ createProvider, model }))('$name', ({ run }) => run());
});
