import { getEventListeners } from 'node:events';
import { Agent } from 'node:http';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { resolveEndpoint } from '../src/endpoint.ts';
import { resolveTarget } from '../src/transport/target.ts';
import { connectProvider, PROTOCOLS } from './fixture.ts';

const encodeSse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

describe.each(PROTOCOLS)('%s', (wire) => {
  test('keeps one connection for many calls, and leaves no listener on the signal', async () => {
    const { server, callModel } = await connectProvider(wire);
    const { signal } = new AbortController();
    for (let turn = 0; turn < 10; turn++) await callModel({}, signal);
    expect([server.connections, getEventListeners(signal, 'abort').length]).toEqual([1, 0]);
  });

  test("sends none of the SDK's telemetry headers", async () => {
    const { server, callModel } = await connectProvider(wire);
    await callModel();
    const names = Object.keys(server.requests[0].headers);
    expect([names.includes('user-agent'), names.filter((name) => name.startsWith('x-stainless'))]).toEqual([true, []]);
  });

  test('times out on a server that never answers', async () => {
    const { callModel } = await connectProvider(wire, () => ({ fault: 'hang' }), { requestTimeoutMs: 30 });
    await expect(callModel()).rejects.toMatchObject({
      failureClass: 'transient',
      message: expect.stringContaining('requestTimeoutMs'),
    });
  });
});

const TEXT = encodeSse({ choices: [{ delta: { content: 'a' } }] });
const matchFailure = (failureClass, text) => ({ failureClass, message: expect.stringContaining(text) });
const connectClient = (client, options) =>
  connectProvider('anthropic', undefined, { client, apiKey: undefined, baseUrl: undefined, ...options });

/** A `fetch` whose response is `first` and then `again` indefinitely, each piece `stepMs` later on the monotonic clock. */
function createEndlessFetch(first, again, stepMs = 0) {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const piece = Buffer.from(again);
  const start = (controller) => controller.enqueue(Buffer.from(first));
  const pull = (controller) => {
    now += stepMs;
    controller.enqueue(piece);
  };
  return async () =>
    new Response(new ReadableStream({ start, pull }), { headers: { 'content-type': 'text/event-stream' } });
}

test.each([
  ['keep-alives', TEXT, ': still here\n\n', 60_000, matchFailure('transient', 'keep-alives')],
  ['text', TEXT, TEXT, 60_000, matchFailure('permanent', 'had not ended')],
  ['one line', 'data: ', 'x'.repeat(2 ** 20), 0, matchFailure('permanent', '64 MiB')],
])('times out on a server that sends %s indefinitely', async (_name, first, again, stepMs, expected) => {
  const { callModel } = await connectProvider('chat', undefined, { fetch: createEndlessFetch(first, again, stepMs) });
  await expect(callModel()).rejects.toMatchObject(expected);
});

test('closes a body that stays open after its last event', async () => {
  const closed = Promise.withResolvers();
  const httpAgent = new Agent();
  const connectTo = httpAgent.createConnection.bind(httpAgent);
  httpAgent.createConnection = (...parameters) => connectTo(...parameters).on('close', () => closed.resolve('closed'));
  const { callModel } = await connectProvider('chat', () => ({ text: 'Done', holdOpen: true }), { httpAgent });
  expect([(await callModel()).finishReason, await closed.promise]).toEqual(['stop', 'closed']);
});

test('headers and keep-alives do not satisfy requestTimeoutMs', async () => {
  const { callModel } = await connectProvider('chat', () => ({ raw: ': queued\n\n', holdOpen: true }), {
    requestTimeoutMs: 50,
  });
  await expect(callModel()).rejects.toMatchObject(matchFailure('transient', 'requestTimeoutMs'));
});

test('requestTimeoutMs does not abort a response that has started', async () => {
  const fetch = async () =>
    new Response(
      new ReadableStream({
        start(controller) {
          controller.enqueue(Buffer.from(TEXT));
          setTimeout(
            () =>
              controller.enqueue(Buffer.from(`${encodeSse({ choices: [{ finish_reason: 'stop' }] })}data: [DONE]\n\n`)),
            40,
          );
        },
      }),
    );
  const { callModel } = await connectProvider('chat', undefined, { fetch, requestTimeoutMs: 20 });
  expect((await callModel()).finishReason).toBe('stop');
});

describe("a host's client", () => {
  test('makes no retries of its own', async () => {
    const { server } = await connectProvider('anthropic', () => ({ fault: 'overloaded' }));
    const { callModel } = await connectClient(new Anthropic({ apiKey: server.config().apiKey, baseURL: server.url }));
    await expect(callModel()).rejects.toMatchObject({ failureClass: 'transient' });
    expect(server.requests).toHaveLength(1);
  });

  test('has its keep-alives detected, and limited by the timeout', async () => {
    const first = `event: message_start\n${encodeSse({ type: 'message_start', message: { id: 'm' } })}`;
    const fetch = createEndlessFetch(first, `event: ping\n${encodeSse({ type: 'ping' })}`, 60_000);
    const { callModel } = await connectClient(new Anthropic({ apiKey: 'k', baseURL: 'http://127.0.0.1', fetch }));
    await expect(callModel()).rejects.toMatchObject(matchFailure('transient', 'keep-alives'));
  });

  test('reads the stream itself when that is not server-sent events', async () => {
    const generateEvents = async function* () {
      yield {
        type: 'message_start',
        message: { id: 'm', content: [{ type: 'text', text: 'Hi' }], stop_reason: 'end_turn' },
      };
      yield { type: 'message_stop' };
    };
    const asResponse = async () =>
      new Response('', { headers: { 'content-type': 'application/vnd.amazon.eventstream' } });
    const { callModel } = await connectClient({
      messages: { create: () => Object.assign(Promise.resolve(generateEvents()), { asResponse }) },
    });
    expect((await callModel()).content).toEqual([{ type: 'text', text: 'Hi' }]);
  });

  test.each([
    [{}, 'auth'],
    [{ code: 'ECONNRESET' }, 'transient'],
  ])('that cannot get its key, with %j, fails as %s', async (members, failureClass) => {
    const { server } = await connectProvider('anthropic');
    const apiKey = () => Promise.reject(Object.assign(new Error('Signed out'), members));
    const { callModel } = await connectClient(new Anthropic({ apiKey, baseURL: server.url }));
    await expect(callModel()).rejects.toMatchObject(matchFailure(failureClass, 'Signed out'));
  });
});

test('a refused connection is transient, and names its cause', async () => {
  const { server, callModel } = await connectProvider('chat');
  await server.close();
  await expect(callModel()).rejects.toMatchObject({
    failureClass: 'transient',
    message: expect.stringContaining('ECONNREFUSED'),
  });
});

test.each([{}, { fetch }])('a redirect is not followed with the key, using %o', async (options) => {
  const elsewhere = await connectProvider('chat');
  const headers = { location: `${elsewhere.server.url}/v1/chat/completions` };
  const { callModel } = await connectProvider('chat', () => ({ fault: { status: 307, headers } }), options);
  await expect(callModel()).rejects.toMatchObject({ failureClass: 'permanent', status: 307 });
  expect(elsewhere.server.connections).toBe(0);
});

test('an error sent as JSON with status 200 is read as an error', async () => {
  const body = { error: { code: 402, message: 'Pay first' } };
  const { callModel } = await connectProvider('chat', () => ({ fault: { status: 200, body } }));
  await expect(callModel()).rejects.toMatchObject({ failureClass: 'quota' });
});

test.each([
  'data: {"choices":[{"del',
  'data: null\n\n',
  'data: {"choices":[{"delta":{"tool_calls":7}}]}\n\n',
  '',
  'data: [DONE]\n\n',
])('the malformed stream %j is a transient failure', async (raw) => {
  const { callModel } = await connectProvider('chat', () => ({ raw }));
  await expect(callModel()).rejects.toMatchObject({ failureClass: 'transient' });
});

describe('stop reasons', () => {
  const ENDINGS = {
    anthropic: (stop_reason) =>
      encodeSse(
        { type: 'message_start', message: { id: 'm' } },
        { type: 'message_delta', delta: { stop_reason } },
        { type: 'message_stop' },
      ),
    responses: (reason) => encodeSse({ type: 'response.incomplete', response: { incomplete_details: { reason } } }),
    chat: (finish_reason) => encodeSse({ choices: [{ finish_reason }] }),
  };
  test.each([
    [
      'anthropic',
      {
        end_turn: 'stop',
        stop_sequence: 'stop',
        tool_use: 'tool_calls',
        max_tokens: 'length',
        model_context_window_exceeded: 'context_overflow',
        pause_turn: 'pause',
        refusal: 'refusal',
        schema_enforcement_failed: 'transient',
      },
    ],
    [
      'responses',
      {
        max_output_tokens: 'length',
        max_messages: 'length',
        reasoning_deadline_exceeded: 'length',
        content_filter: 'refusal',
        steered: 'pause',
      },
    ],
    [
      'chat',
      {
        stop: 'stop',
        length: 'length',
        tool_calls: 'tool_calls',
        function_call: 'tool_calls',
        content_filter: 'refusal',
        'content_filter: RECITATION': 'refusal',
        'function_call_filter: MALFORMED_FUNCTION_CALL': 'transient',
        error: 'transient',
        insufficient_system_resource: 'transient',
      },
    ],
  ])('%s maps every one', async (wire, expected) => {
    const { callModel } = await connectProvider(wire, ({ model }) => ({ raw: ENDINGS[wire](model) }));
    const seen = {};
    for (const model of Object.keys(expected)) {
      seen[model] = await callModel({ model }).then(
        ({ finishReason }) => finishReason,
        ({ failureClass }) => failureClass,
      );
    }
    expect(seen).toEqual(expected);
  });
});

test.each([
  ['anthropic', undefined, Anthropic, '/v1/messages'],
  ['openai', 'responses', OpenAI, '/responses'],
  ['openai', 'chat', OpenAI, '/chat/completions'],
])("the target of %s (%s) has the URL and headers that the vendor's SDK builds", async (type, api, Client, path) => {
  vi.stubEnv('OPENAI_ORG_ID', 'org-1');
  vi.stubEnv('OPENAI_PROJECT_ID', 'project-1');
  for (const vendor of ['OPENAI', 'ANTHROPIC'])
    vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, `X-Team: a:b\r\nX-Vendor: ${vendor}`);
  const [apiKey, baseUrl, headers] = ['key', 'http://127.0.0.1:1/gateway/', { 'x-team': 'override' }];
  const target = resolveTarget(resolveEndpoint(type, { api, apiKey, baseUrl, headers }));

  const client = new Client({ apiKey, baseURL: baseUrl, defaultHeaders: headers });
  const { url, req } = await client.buildRequest({ method: 'post', path, body: {} });
  const expectedHeaders = Object.fromEntries([...req.headers].filter(([name]) => !name.startsWith('x-stainless-')));
  expect(target.url.href).toBe(url);
  expect(target.headers).toEqual({ ...expectedHeaders, 'user-agent': expect.stringMatching(/^longhaul/) });
});
