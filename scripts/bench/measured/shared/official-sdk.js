import { API_KEY } from './fixture.js';

/** Loads only the SDK for this protocol and returns its `create(params)`. */
export async function loadOfficialSdk(protocol, origin) {
  if (protocol === 'anthropic') {
    const { default: Anthropic } = await import('@anthropic-ai/sdk');
    const client = new Anthropic({ apiKey: API_KEY, baseURL: origin, maxRetries: 0 });
    return (params) => client.messages.create(params);
  }
  const { default: OpenAI } = await import('openai');
  const client = new OpenAI({ apiKey: API_KEY, baseURL: `${origin}/v1`, maxRetries: 0 });
  const endpoint = protocol === 'chat' ? client.chat.completions : client.responses;
  return (params) => endpoint.create(params);
}

/** A `connect` for createMinimalLoop that reads the SDK's own stream iterator. */
export const createIteratorTransport = (request) => (params, historyKey) => async (messages, onEvent) => {
  for await (const event of await request({ ...params, [historyKey]: messages })) onEvent(event);
};
