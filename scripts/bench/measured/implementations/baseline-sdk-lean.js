// The official SDK builds the request, undici's request() sends it, and each message is serialised once.
import { createParser } from 'eventsource-parser';
import { request } from 'undici';
import { API_KEY } from '../shared/fixture.js';
import { createBodyEncoder, dialects, createMinimalLoop } from '../shared/minimal-loop.js';

export async function createRuntime({ protocol, origin, tools }) {
  const bodies = new WeakMap();
  async function fetch(url, { method, headers, body, signal }) {
    const incoming = await request(url, { method, headers, body, signal });
    const response = new Response(null, { status: incoming.statusCode, headers: incoming.headers });
    bodies.set(response.headers, incoming.body);
    return response;
  }
  const { default: Client } = await import(protocol === 'anthropic' ? '@anthropic-ai/sdk' : 'openai');
  const client = new Client({
    apiKey: API_KEY,
    baseURL: origin,
    maxRetries: 0,
    fetch,
    openTelemetry: false,
    streamIdleTimeout: null,
  });
  const connect = (params, historyKey) => {
    const encode = createBodyEncoder(params, historyKey);
    return async (messages, onEvent) => {
      const options = { body: encode(messages), headers: { 'content-type': 'application/json' }, stream: true };
      const response = await client.post(dialects[protocol].path, options).asResponse();
      const parser = createParser({ onEvent: ({ data }) => data === '[DONE]' || onEvent(JSON.parse(data)) });
      const decoder = new TextDecoder();
      for await (const bytes of bodies.get(response.headers)) parser.feed(decoder.decode(bytes, { stream: true }));
    };
  };
  return { run: createMinimalLoop({ protocol, tools, connect }) };
}
