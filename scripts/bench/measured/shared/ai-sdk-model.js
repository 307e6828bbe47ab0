import { API_KEY, MODEL } from './fixture.js';

/** Returns an AI SDK model object for `origin`. A model id string would be routed to a hosted gateway. */
export async function createAiSdkModel(protocol, origin) {
  const settings = { apiKey: API_KEY, baseURL: `${origin}/v1` };
  if (protocol === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(MODEL);
  return (await import('@ai-sdk/openai')).createOpenAI(settings)[protocol](MODEL);
}
