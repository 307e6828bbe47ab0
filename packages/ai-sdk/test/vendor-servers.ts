import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { createAgent, MemoryDurableEventStore } from '@longhaul/sdk';
import { onTestFinished } from 'vitest';
import { createAiSdkProvider } from '../src/index.ts';

/** Starts a loopback server that answers its nth request with `replies[n]`, and records each JSON body. */
export async function startVendorServer(replies) {
  const bodies = [];
  const sendReply = async (request, response) => {
    const { status = 200, headers = {}, body } = replies[bodies.push(await json(request)) - 1];
    response.writeHead(status, headers).end(body);
  };
  const server = createServer((request, response) => void sendReply(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, bodies };
}

export const createErrorReply = (status, body) => ({ status, body: JSON.stringify(body) });

export const createSseReply = (...events) => ({
  headers: { 'content-type': 'text/event-stream' },
  body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
});

/** Encodes `{ eventType: payload }` objects in the binary framing of `application/vnd.amazon.eventstream`. */
export const createBedrockReply = (...events) => ({
  headers: { 'content-type': 'application/vnd.amazon.eventstream' },
  body: Buffer.concat(events.map((event) => encodeFrame(...Object.entries(event)[0]))),
});

function encodeFrame(type, payload) {
  const fields = type.endsWith('Exception')
    ? { ':message-type': 'exception', ':exception-type': type }
    : { ':message-type': 'event', ':event-type': type };
  const headers = Buffer.concat(
    Object.entries(fields).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = Buffer.concat([encodeUint32(16 + headers.length + body.length), encodeUint32(headers.length)]);
  const message = Buffer.concat([prelude, encodeUint32(crc32(prelude)), headers, body]);
  return Buffer.concat([message, encodeUint32(crc32(message))]);
}

function encodeUint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

export function createAdaptedAgent(source, model, options = {}, providerOptions = {}) {
  const provider = createAiSdkProvider(source, { retry: { baseDelayMs: 1 }, ...providerOptions });
  const agent = createAgent({
    provider,
    model,
    permissionMode: 'yolo',
    durableEventStore: new MemoryDurableEventStore(),
    ...options,
  });
  onTestFinished(() => agent.close());
  return agent;
}
