import { API_KEY, MAX_TOKENS, MODEL } from './fixture.js';

const APIS = {
  anthropic: ['anthropic-messages', 'anthropicMessagesApi'],
  chat: ['openai-completions', 'openAICompletionsApi'],
  responses: ['openai-responses', 'openAIResponsesApi'],
};

/** A pi model registry holding one loopback provider. `pkg` names the copy of pi-ai to use. */
export async function createPiModels(pkg, protocol, origin) {
  const { createModels, createProvider } = await import(`${pkg}/models`);
  const [api, factory] = APIS[protocol];
  const lazy = await import(`${pkg}/api/${api}.lazy`);
  const baseUrl = protocol === 'anthropic' ? origin : `${origin}/v1`;
  const model = {
    id: MODEL,
    name: MODEL,
    api,
    provider: 'mock',
    baseUrl,
    reasoning: false,
    input: ['text'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 100_000_000,
    maxTokens: MAX_TOKENS,
  };
  const models = createModels();
  models.setProvider(
    createProvider({
      id: 'mock',
      name: 'mock',
      baseUrl,
      models: [model],
      auth: { apiKey: { name: 'mock', resolve: async () => ({ auth: { apiKey: API_KEY } }) } },
      api: lazy[factory](),
    }),
  );
  return { models, model };
}
