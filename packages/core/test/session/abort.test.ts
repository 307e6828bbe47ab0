import { getEventListeners } from 'node:events';
import { expect, it } from 'vitest';
import { createAgent, MemoryDurableEventStore } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  rejectOnAbort,
  sendAndDrain,
  callTools,
  drainStream,
  createLatch,
  never,
  filterByType,
  openSession,
  startStrictServer,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

it('stores one last record, with the partial text and the known usage, when aborted inside the stream', async () => {
  const store = new MemoryDurableEventStore();
  const script = [{ text: 'Half an', usage: { inputTokens: 9 }, until: never }, 'Next'];
  const { session } = await openSession(script, { durableEventStore: store });
  await session.send('Go');
  const events = await drainStream(session.stream(), (event) => (event.delta === 'an' ? session.abort() : undefined));
  expect(events.at(-1)).toMatchObject({ type: 'error', code: 'ABORTED' });
  const { lastResult } = session.getDurableProjection();
  expect(lastResult).toMatchObject({ status: 'aborted', text: 'Half an', usage: { inputTokens: 9, incomplete: true } });
  expect(lastResult.usage.outputTokens).toBeUndefined();
  expect(filterByType(await store.read(session.sessionId), 'request_interrupted')).toHaveLength(1);
  expect((await sendAndDrain(session)).at(-1).content).toBe('Next');
});

it('aborts by signal, also one that fired before the stream', async () => {
  const { session } = await openSession([{ text: 'Half', until: never }]);
  expect((await sendAndDrain(session, 'Go', { signal: AbortSignal.abort() })).at(-1).code).toBe('ABORTED');
  const controller = new AbortController();
  await session.send('Go', { signal: controller.signal });
  expect((await drainStream(session.stream(), (event) => event.delta && controller.abort())).at(-1).code).toBe(
    'ABORTED',
  );
});

it('aborts when the reader leaves, but not once the request has suspended', async () => {
  const durableEventStore = new MemoryDurableEventStore();
  const { session } = await openSession([{ text: 'Half', until: never }, callTools('pay')], {
    durableEventStore,
    tools: [createRecordingTool('pay')],
  });
  for (const [last, status] of [
    ['content', 'aborted'],
    ['result', 'suspended'],
  ]) {
    await session.send('Go');
    for await (const event of session.stream()) if (event.type === last) break;
    expect(session.getDurableProjection().lastResult.status).toBe(status);
  }
});

it("aborts and releases when the reader leaves an agent's stream", async () => {
  const durableEventStore = new MemoryDurableEventStore();
  const agent = createAgent({
    provider: scriptedModel([{ text: 'Half', until: never }, 'Next']),
    model: 'm',
    durableEventStore,
  });
  for await (const event of agent.stream('Go', { sessionId: 's' })) if (event.type === 'content') break;
  expect((await durableEventStore.read('s')).at(-1).type).toBe('request_interrupted');
  expect((await agent.extend({}).run('Again', { sessionId: 's' })).text).toBe('Next');
});

it('waits for a tool that ignores its signal, and keeps its real result', async () => {
  const [running, finish] = [createLatch(), createLatch()];
  const { session } = await openSession([callTools('pay')], {
    permissionMode: 'yolo',
    tools: [createRecordingTool('pay', { execute: () => (running.open(), finish.opened) })],
  });
  await session.send('Go');
  const reading = drainStream(session.stream());
  await running.opened;
  const order = [];
  const aborts = Promise.all([session.abort(), session.abort()]).then(() => order.push('aborted'));
  await new Promise((resolve) => setImmediate(resolve));
  order.push('finished');
  finish.open('paid');
  await aborts;
  expect(order).toEqual(['finished', 'aborted']);
  expect(filterByType(await reading, 'tool_result')).toMatchObject([{ output: 'paid' }]);
});

it('abandons such a tool after timeoutMs, and asks before the same call runs again', async () => {
  const running = createLatch();
  const pay = createRecordingTool('pay', { execute: () => (running.open(), never) });
  const { session } = await openSession(() => callTools(['pay', { order: 7 }]), {
    tools: [pay],
    permissionRules: { allow: [{ toolName: 'pay' }] },
  });
  await session.send('Go');
  const reading = drainStream(session.stream());
  await running.opened;
  await session.abort({ timeoutMs: 5 });
  expect(filterByType(await reading, 'tool_result')[0].output).toMatch(/may have happened/);
  expect((await sendAndDrain(session)).at(-1).pendingDecisions).toMatchObject([
    { reason: expect.stringMatching(/made before/) },
  ]);
  expect(pay.runs).toHaveLength(1);
});

it.each(['anthropic', 'responses', 'chat'])(
  'drops a call that is aborted in its arguments, whole (%s)',
  async (wire) => {
    const stalled = createLatch();
    const server = await startStrictServer((_, index) =>
      index > 0
        ? 'Fine'
        : (stalled.open(), { toolCalls: [{ name: 'pay', input: { note: 'x'.repeat(500) } }], fault: 'stall' }),
    );
    const pay = createRecordingTool('pay');
    const { session } = await openSession([], { provider: server.config(wire), tools: [pay], permissionMode: 'yolo' });
    await session.send('Go');
    const reading = drainStream(session.stream());
    await stalled.opened;
    await session.abort();
    await reading;
    expect((await sendAndDrain(session)).at(-1).content).toBe('Fine');
    expect(server.requests[1].toolResults).toEqual([]);
    expect(pay.runs).toEqual([]);
  },
);

it("leaves no listener on the caller's signal after many turns of parallel tools", async () => {
  const { signal } = new AbortController();
  const counts = [];
  const look = createRecordingTool('look', {
    kind: 'readonly',
    execute: (_, context) =>
      counts.push(getEventListeners(signal, 'abort').length + getEventListeners(context.signal, 'abort').length),
  });
  const script = [...Array(12).fill(callTools(...Array(15).fill('look'))), 'Done'];
  const { session } = await openSession(script, { tools: [look] });
  await sendAndDrain(session, 'Go', { signal });
  await createAgent({ provider: scriptedModel(script), model: 'm', tools: [look] }).run('Go', { signal });
  expect(counts).toEqual(Array(360).fill(1));
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

it('shares one close, runs SessionEnd once, and then refuses work', async () => {
  const store = new MemoryDurableEventStore();
  const [ends, running] = [[], createLatch()];
  const { session } = await openSession([callTools('work')], {
    durableEventStore: store,
    permissionMode: 'yolo',
    tools: [createRecordingTool('work', { execute: (_, { signal }) => (running.open(), rejectOnAbort(signal)) })],
    hooks: { SessionEnd: [({ reason }) => void ends.push(reason)] },
  });
  await session.send('Go');
  const reading = drainStream(session.stream());
  await running.opened;
  const closing = session.close();
  expect(session[Symbol.asyncDispose]()).toBe(closing);
  await closing;
  expect((await reading).at(-1).code).toBe('ABORTED');
  expect([session.isClosed, ends]).toEqual([true, ['closed']]);
  expect((await store.read(session.sessionId)).slice(-2).map(({ type }) => type)).toEqual([
    'request_interrupted',
    'session_closed',
  ]);
  await expect(session.send('More')).rejects.toMatchObject({ code: 'SESSION_CLOSED' });
});

it('keeps the session until a callback that ignored its signal has returned', async () => {
  const [asked, answer] = [createLatch(), createLatch()];
  const pay = createRecordingTool('pay');
  const { session } = await openSession([callTools('pay')], {
    tools: [pay],
    confirmationHandler: () => (asked.open(), answer.opened),
  });
  await session.send('Go');
  const reading = drainStream(session.stream());
  await asked.opened;
  await session.abort();
  await reading;
  await expect(session.close()).rejects.toMatchObject({ code: 'SESSION_CLEANUP_PENDING' });
  answer.open({ outcome: 'allow_once' });
  await session.close();
  expect(pay.runs).toEqual([]);
});

it('refuses a second stream of the same request', async () => {
  const held = createLatch();
  const { session } = await openSession([{ text: 'Hi', until: held.opened }]);
  await session.send('Go');
  const first = drainStream(session.stream());
  await expect(drainStream(session.stream())).rejects.toMatchObject({ code: 'SESSION_BUSY' });
  held.open();
  expect((await first).at(-1).content).toBe('Hi');
});

it('keeps the lease when a tool source cannot stop its work, and closes on a retry', async () => {
  const store = new MemoryDurableEventStore();
  let isFailing = true;
  const release = async () => {
    if (isFailing) throw new Error('Failed to stop the background job');
  };
  const { session } = await openSession([], {
    durableEventStore: store,
    toolSources: [{ name: 'jobs', release }],
    logger: { debug() {}, info() {}, warn() {}, error() {} },
  });
  await expect(session.close()).rejects.toMatchObject({
    code: 'SESSION_CLEANUP_PENDING',
    message: expect.stringMatching(/jobs.*Failed to stop/),
  });
  expect([session.getExecutionLease()?.fencingToken, session.getDurableProjection().closed]).toEqual([1, false]);
  isFailing = false;
  await session.close();
  expect([session.getExecutionLease(), session.getDurableProjection().closed]).toEqual([null, true]);
});
