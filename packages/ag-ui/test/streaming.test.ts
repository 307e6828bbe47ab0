import { once } from 'node:events';
import { setImmediate as tick } from 'node:timers/promises';
import { HttpAgent } from '@ag-ui/client';
import { SdkError } from '@longhaul/core';
import { createDeferred } from '@longhaul/core/internal';
import { expect, it } from 'vitest';
import { LonghaulAgent } from '../src/client.ts';
import { createTestHandler, createInput, createPost } from './fake-gateway.ts';

const running = { status: 'running', turn: { turn: 1, messageId: 'a', text: '', thinking: '' } };
const createClientConfig = (handle) => ({
  url: 'http://127.0.0.1/agent',
  fetch: (url, init) => handle(new Request(url, init)),
});

it('sends keep-alive comments on an idle stream, and unsubscribes when the client disconnects', async () => {
  const { promise: left, resolve } = createDeferred();
  const generateEvents = async function* (signal) {
    await once(signal, 'abort');
    resolve();
    yield* [];
  };
  const { handle, gatewayCalls, logged } = createTestHandler({
    snapshot: running,
    events: generateEvents,
    keepAliveMs: 5,
  });
  for await (const chunk of (await handle(createPost(createInput()))).body) {
    if (Buffer.from(chunk).toString() === ': keep-alive\n\n') break;
  }
  await left;
  await tick();
  expect([gatewayCalls, logged]).toEqual([['watch'], []]);
});

it('applies backpressure for a stalled reader, and loses nothing', async () => {
  let taken = 0;
  const generateEvents = function* () {
    while (taken++ < 2_000) yield { type: 'content', delta: 'é'.repeat(1_000) };
    yield { type: 'result', subtype: 'success' };
  };
  const response = await createTestHandler({ snapshot: running, events: generateEvents }).handle(
    createPost(createInput()),
  );
  for (let turn = 0; turn < 20; turn++) await tick();
  expect(taken).toBeLessThan(200);
  const client = new HttpAgent({ url: 'unused', fetch: async () => response });
  await client.runAgent();
  expect(client.messages[0].content).toHaveLength(2_000_000);
});

it('tells a client that is too slow to reconnect', async () => {
  const generateEvents = function* () {
    yield { type: 'content', delta: 'Half' };
    throw new SdkError('SUBSCRIBER_TOO_SLOW', 'Too slow');
  };
  const response = await createTestHandler({ snapshot: running, events: generateEvents }).handle(
    createPost(createInput()),
  );
  const last = JSON.parse((await response.text()).trim().split('data: ').at(-1));
  expect(last).toMatchObject({ type: 'RUN_ERROR', code: 'SUBSCRIBER_TOO_SLOW', metadata: { active: true } });
});

it('drops the oldest media from a thread that the stock client could not receive', async () => {
  const image = { type: 'image', mediaType: 'image/png', data: 'A'.repeat(3_000_000) };
  const messages = [1, 2, 3, 4].map((n) => ({ id: `u${n}`, role: 'user', content: [image] }));
  const client = new HttpAgent(createClientConfig(createTestHandler({ snapshot: { messages } }).handle));
  await client.runAgent();
  expect(client.messages.map(({ content }) => content[0].type)).toEqual(['text', 'text', 'image', 'image']);
});

it('shows no more of a long thread than a client may send back', async () => {
  const messages = Array.from({ length: 50 }, (_, n) => ({ id: `u${n}`, role: 'user', content: 'Hi' }));
  const { handle, gatewayCalls } = createTestHandler({ snapshot: { messages }, limits: { maxMessages: 20 } });
  const client = new HttpAgent(createClientConfig(handle));
  await client.runAgent();
  await client.runAgent();
  expect(client.messages).toEqual(messages.slice(-18));
  expect(gatewayCalls).toEqual(['watch', 'watch']);
});

it('stops retrying after maxReconnects on HTTP 503, and does not retry HTTP 403', async () => {
  for (const [status, attempts] of [
    [503, 2],
    [403, 1],
  ]) {
    let made = 0;
    const client = new LonghaulAgent({
      ...createClientConfig(async () => new Response(`${++made}`, { status })),
      maxReconnects: 1,
    });
    await expect(client.send('Hello')).rejects.toMatchObject({ status });
    expect(made).toBe(attempts);
  }
});

it('keeps a message that no worker had taken when the connection closed', async () => {
  const { handle } = createTestHandler({
    events: (signal) => ({
      async *[Symbol.asyncIterator]() {
        await once(signal, 'abort');
        yield* [];
      },
    }),
  });
  const bodies = [];
  const client = new LonghaulAgent(
    createClientConfig(async (request) => {
      bodies.push(await request.clone().json());
      const reader = (await handle(request)).body.getReader();
      const { value } = await reader.read();
      await reader.cancel();
      return new Response(value);
    }),
  );
  client.maxReconnects = 1;
  await expect(client.send('Hello')).rejects.toThrow('closed before the run ended');
  expect(bodies.map(({ forwardedProps }) => forwardedProps.longhaul.action)).toEqual([undefined, undefined]);
  expect(client.messages).toMatchObject([{ content: 'Hello' }]);
});

it('ends at once on a blocked thread, and does not make the client reconnect', async () => {
  const error = { code: 'CONFIG_INVALID', message: 'No such model' };
  const snapshot = { status: 'blocked', error, pendingInputs: [{ inputId: 'u', content: 'Hi', priority: 'later' }] };
  const { handle, gatewayCalls } = createTestHandler({ snapshot });
  const codes = [];
  await new LonghaulAgent(createClientConfig(handle)).connectAgent(
    {},
    { onRunErrorEvent: ({ event }) => void codes.push(event.code) },
  );
  expect([codes, gatewayCalls]).toEqual([['CONFIG_INVALID'], ['watch']]);
});
