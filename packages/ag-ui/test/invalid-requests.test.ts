import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createAgUiHandler, toNodeListener } from '../src/index.ts';
import { createTestHandler, createInput, createPost } from './fake-gateway.ts';

const createMessageInput = (content, id = 'm') => createInput({ messages: [{ id, role: 'user', content }] });
const createResumeInput = (payload) => createInput({ resume: [{ interruptId: 'a', status: 'resolved', payload }] });
const ignoreClientState = { inputPolicy: { clientState: 'ignore' } };

describe('an invalid request opens no session', () => {
  it.each([
    ['GET', 405, 'POST', new Request('http://127.0.0.1/agent')],
    ['no owner', 403, 'not authorised', createPost(createInput()), { authorize: () => null }],
    ['a form', 415, 'application/json', createPost(createInput(), { 'content-type': 'text/plain' })],
    ['cut-off JSON', 400, 'not JSON', createPost('{"threadId":')],
    ['bytes that are not UTF-8', 400, 'UTF-8', createPost(Buffer.from('"\xff"', 'latin1'))],
    ['null', 400, 'run input', createPost('null')],
    ['no thread', 400, 'threadId', createPost(createInput({ threadId: undefined }))],
    ['an unknown role', 400, 'messages.0.role', createPost(createInput({ messages: [{ id: 'm', role: 'root' }] }))],
    ['an empty message', 400, 'empty', createPost(createMessageInput(' '))],
    ['a long message id', 400, '200 characters', createPost(createMessageInput('Hi', 'x'.repeat(201)))],
    [
      'edited arguments',
      400,
      'modifiedArguments',
      createPost(createResumeInput({ decision: 'approve', modifiedArguments: {} })),
    ],
    ['a standing approval', 400, 'decision', createPost(createResumeInput({ decision: 'allow_for_run' }))],
    ['an answer with no payload', 400, 'payload', createPost(createResumeInput(undefined))],
    ['state', 400, 'input.project', createPost(createInput({ state: { admin: true } }))],
    [
      'an unlisted tool',
      400,
      'frontendTools',
      createPost(createInput({ tools: [{ name: 'refund', description: '' }] })),
    ],
    [
      'malformed tools that would be dropped',
      400,
      'tools.0',
      createPost(createInput({ tools: [7] })),
      ignoreClientState,
    ],
    ['deep state that would be dropped', 413, 'maxDepth', createPost(`{"state":${'['.repeat(64)}`), ignoreClientState],
    [
      'too many messages',
      413,
      'maxMessages',
      createPost(createInput({ messages: Array.from({ length: 10_001 }, () => 0) })),
    ],
    ['too many values', 413, 'values', createPost(`[${'0,'.repeat(1_000_001)}0]`)],
    ['a declared size', 413, 'maxBodyBytes', createPost(createInput(), { 'content-length': '99999999' })],
  ])('%s: %i', async (_name, status, cause, request, options = {}) => {
    const { handle, gatewayCalls, logged } = createTestHandler(options);
    const response = await handle(request);
    const code = { 403: 'AG_UI_FORBIDDEN', 413: 'AG_UI_LIMIT' }[status] ?? 'AG_UI_INPUT';
    expect([response.status, await response.json()]).toEqual([
      status,
      { error: { code, message: expect.stringContaining(cause) } },
    ]);
    expect([gatewayCalls, logged]).toEqual([[], []]);
  });
});

it.each([
  [' ', 17],
  ['[', 2],
])('stops reading an endless body of %j at the limit', async (filler, maxChunkCount) => {
  let chunks = 0;
  const pull = (controller) => controller.enqueue(Buffer.alloc(1 << 20, filler), chunks++);
  const response = await createTestHandler().handle(createPost(new ReadableStream({ pull }, { highWaterMark: 0 })));
  expect(response.status).toBe(413);
  expect(chunks).toBeLessThanOrEqual(maxChunkCount);
});

it('delivers its 413 to a client that is still uploading', async () => {
  const server = createServer(toNodeListener(createTestHandler({ limits: { maxBodyBytes: 1000 } }).handle));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const body = ' '.repeat(8 << 20);
  expect((await fetch(createPost(body, {}, url))).status).toBe(413);
  expect((await fetch(createPost(new Blob([body]).stream(), {}, url))).status).toBe(413);
  expect((await fetch(createPost(createInput(), {}, url))).status).toBe(200);
});

it('accepts a BOM, brackets inside text, any thread id and empty client state', async () => {
  const threadId = `../日本語\0\ud800\\"${'['.repeat(500)}`;
  const body = JSON.stringify(createInput({ threadId, state: {}, tools: [], context: [], forwardedProps: {} }));
  const response = await createTestHandler().handle(
    createPost(`\ufeff${body}`, { 'content-type': 'Application/JSON; charset=utf-8' }),
  );
  expect(await response.text()).toContain(`"RUN_FINISHED","threadId":${JSON.stringify(threadId)}`);
});

it.each([
  ['throws', () => Promise.reject(new Error('db-password')), 'db-password'],
  ['names no owner', () => ({ ownerId: undefined }), 'ownerId'],
])('logs, and does not show, why an `authorize` that %s failed', async (_name, authorize, detail) => {
  const { handle, gatewayCalls, logged } = createTestHandler({ authorize });
  const response = await handle(createPost(createInput()));
  expect(response.status).toBe(500);
  expect(await response.text()).not.toContain(detail);
  expect([gatewayCalls, logged]).toEqual([[], [expect.stringContaining(detail)]]);
});

it.each([
  [{ authorize: undefined }, '"authorize" must be a function'],
  [{ gateway: undefined }, 'either "agent", or "gateway"'],
  [{ frontendTool: [] }, 'Did you mean "frontendTools"?'],
  [{ ...ignoreClientState, frontendTools: ['locate'] }, 'would do nothing'],
])('refuses the options %j', (options, message) => {
  expect(() => createTestHandler(options)).toThrow(message);
  expect(() => createAgUiHandler({})).toThrow('"authorize" is required');
});
