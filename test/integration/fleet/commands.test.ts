import { describe, expect, it, vi } from 'vitest';
import { createManualClock } from '../../../packages/durable/test/manual-clock.ts';
import { createSecretRedactor, createWorker } from '@longhaul/sdk';
import {
  waitUntil,
  createLatch,
  readUntil,
  refundOnce,
  STORE_KINDS,
  startFleet,
  createSupportAgent,
  TARGET,
  joinContentDeltas,
} from './fleet.ts';

describe.each(STORE_KINDS)('a fleet on the %s store', (kind) => {
  it('runs an input that was sent before any worker existed, and once however often it is sent', async () => {
    const { client, store, startWorker } = await startFleet(kind);
    const execute = vi.fn(() => 'paid');
    const sendInput = () => client.send(TARGET, 'Refund order 7', { commandId: 'c1' });
    const [receipt] = await Promise.all([sendInput(), sendInput()]);
    expect(await client.list()).toMatchObject([{ ...TARGET, pendingCommands: 1 }]);
    await startWorker(createSupportAgent({ execute }));
    const result = await client.result(receipt);
    expect(result).toMatchObject({ status: 'succeeded', text: 'Result: paid', toolCalls: [{ name: 'refund' }] });
    expect(await client.result(await sendInput())).toEqual(result);
    await waitUntil(async () => expect((await store.readCommands([TARGET.sessionId])).size).toBe(0));
    expect(execute).toHaveBeenCalledOnce();
    await waitUntil(async () => expect(await client.delete(TARGET)).toBe(true));
    await expect(client.result(receipt)).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' });
  });

  it('holds no lease while it waits for an approval, which any host can answer once', async () => {
    const { client, openClient, store, startWorker } = await startFleet(kind);
    const execute = vi.fn(() => 'paid');
    const worker = await startWorker(createSupportAgent({ execute, permissionMode: 'default' }));
    const receipt = await client.send(TARGET, 'Refund order 7');
    const { status, pendingDecisions } = await client.result(receipt);
    expect([status, (await client.list({ status: 'suspended' })).length]).toEqual(['suspended', 1]);
    await waitUntil(() => expect(worker.status()).toEqual({ state: 'running', activeSessions: 0 }));
    expect(await store.getExecutionLease(TARGET.sessionId)).toBe(null);

    const submitDecision = (outcome) =>
      openClient().decide(
        { sessionId: TARGET.sessionId },
        { decisions: [{ approvalId: pendingDecisions[0].approvalId, outcome }] },
      );
    await Promise.all([submitDecision('allow_once'), submitDecision('allow_once')]);
    expect((await client.result(receipt)).status).toBe('succeeded');
    await expect(client.result(await submitDecision('reject_once'))).rejects.toMatchObject({
      code: 'DECISION_CONFLICT',
    });
    expect(execute).toHaveBeenCalledOnce();
  });

  it('steers the running request, and runs later inputs in order', async () => {
    const { client, store, startWorker } = await startFleet(kind);
    const tool = createLatch();
    const chooseReply = ({ messages }) =>
      messages.length === 1 ? refundOnce({ messages }) : `Heard: ${messages.at(-1).content}`;
    await startWorker(createSupportAgent({ script: chooseReply, execute: () => tool.pass().then(() => 'paid') }));
    const receipts = [await client.send(TARGET, 'first')];
    await tool.reached;
    receipts.push(await client.send(TARGET, 'steer'));
    for (const text of ['second', 'third']) receipts.push(await client.send(TARGET, text, { priority: 'later' }));
    await waitUntil(async () => expect((await store.readCommands([TARGET.sessionId])).size).toBe(0));
    tool.open();
    const results = await Promise.all(receipts.map((receipt) => client.result(receipt)));
    expect(results.map(({ text }) => text)).toEqual(['Heard: steer', 'Heard: steer', 'Heard: second', 'Heard: third']);
    expect(new Set(results.map(({ requestId }) => requestId)).size).toBe(3);
  });

  it('only detaches a viewer who leaves, and stops for an abort from another host', async () => {
    const { client, openClient, startWorker } = await startFleet(kind);
    let modelSignal;
    const chooseReply = (_, { signal }) => {
      modelSignal = signal;
      return { text: 'One moment please', until: new Promise(() => {}) };
    };
    await startWorker(createSupportAgent({ script: chooseReply }));
    const viewer = openClient();
    const watch = viewer.watch(TARGET);
    await readUntil(watch, ({ type }) => type === 'snapshot');
    const receipt = await client.send(TARGET, 'Hello');
    const { requestId } = (await readUntil(watch, (_, seen) => joinContentDeltas(seen) === 'One moment please')).at(-1);
    await viewer.close();

    const refreshed = client.watch(TARGET);
    const seen = await readUntil(
      refreshed,
      (_, all) => (all[0].snapshot.turn?.text ?? '') + joinContentDeltas(all) === 'One moment please',
    );
    expect([seen[0].snapshot.status, modelSignal.aborted]).toEqual(['running', false]);
    await openClient().abort(TARGET, { requestId: 'an earlier request', commandId: 'missed' });
    await readUntil(refreshed, ({ type }) => type === 'command_ignored');
    expect(modelSignal.aborted).toBe(false);
    await openClient().abort(TARGET, { requestId });
    expect([(await client.result(receipt)).status, modelSignal.aborted]).toEqual(['aborted', true]);
  });

  it('streams a long answer and tool progress to another host, whole and redacted', async () => {
    const { client, startWorker } = await startFleet(kind);
    const [tool, model] = [createLatch(), createLatch()];
    const redactor = createSecretRedactor(['hunter2-hunter2']);
    const long = '😀\u0001é'.repeat(5_000);
    async function* execute() {
      yield { kind: 'progress', message: 'halfway' };
      await tool.pass();
      return 'paid';
    }
    const chooseReply = (request) =>
      request.messages.length === 1
        ? refundOnce(request)
        : { text: [long, ' hunter2-hunter2 and then some more words'], until: model.pass() };
    await startWorker(createSupportAgent({ script: chooseReply, execute, redactor }));
    const watch = client.watch(TARGET);
    await readUntil(watch, ({ type }) => type === 'snapshot');
    const receipt = await client.send(TARGET, 'Hello, hunter2-hunter2');
    const before = await readUntil(watch, ({ type }) => type === 'tool_progress');
    tool.open();
    const live = await readUntil(watch, (_, seen) => joinContentDeltas(seen).startsWith(long));
    model.open();
    const text = joinContentDeltas([...live, ...(await readUntil(watch, ({ type }) => type === 'result'))]);
    expect([text === (await client.result(receipt)).text, text.includes('hunter2')]).toEqual([true, false]);
    const [late] = await readUntil(client.watch(TARGET), () => true);
    expect(JSON.stringify([before, late])).toContain('Hello, [REDACTED]');
    expect(JSON.stringify([before, late])).not.toContain('hunter2');
    expect(live.every((update) => update.delta?.isWellFormed() ?? true)).toBe(true);
  });

  it('respects the concurrency limit, and completes every session', async () => {
    const { client, startWorker } = await startFleet(kind);
    const tool = createLatch();
    const execute = vi.fn(() => tool.pass().then(() => 'paid'));
    const worker = await startWorker(createSupportAgent({ execute }), { concurrency: 3 });
    const receipts = await Promise.all(
      Array.from({ length: 20 }, (_, n) => client.send({ ...TARGET, sessionId: `s${n}` }, 'Go')),
    );
    await waitUntil(() => expect(execute).toHaveBeenCalledTimes(3));
    expect(worker.status().activeSessions).toBe(3);
    tool.open();
    const results = await Promise.all(receipts.map((receipt) => client.result(receipt)));
    expect([results.every(({ status }) => status === 'succeeded'), execute.mock.calls.length]).toEqual([true, 20]);
  });

  it('loses no wake-up when inputs race with the release of their session', async () => {
    const { client, startWorker } = await startFleet(kind);
    await Promise.all([1, 2].map(() => startWorker(createSupportAgent({ script: () => 'OK' }))));
    const runConversation = async (sessionId) => {
      const watch = client.watch({ sessionId });
      await readUntil(watch, ({ type }) => type === 'snapshot');
      for (let turn = 0; turn < 10; turn++) {
        await client.send({ ...TARGET, sessionId }, 'Again');
        await readUntil(watch, ({ type }) => type === 'result');
      }
    };
    await Promise.all(['a', 'b', 'c', 'd'].map(runConversation));
    expect(await client.list({ status: 'idle' })).toHaveLength(4);
  });
});

it('sends no deltas while nobody watches', async () => {
  const { client, store, startWorker } = await startFleet();
  const publish = vi.spyOn(store, 'publishMessage');
  await startWorker(createSupportAgent());
  await client.result(await client.send(TARGET, 'Refund order 7'));
  expect(publish).not.toHaveBeenCalled();
});

it('refuses bad input with a typed error, and stores none of it', async () => {
  const { client, store } = await startFleet();
  const getErrorCode = (promise) => promise.catch((error) => error.code);
  expect(
    await Promise.all(
      [
        client.send({ ...TARGET, sessionId: '../x' }, 'Hello'),
        client.send('order-7', 'Hello'),
        client.send(TARGET, ''),
        client.send(TARGET, 'x'.repeat(33 << 20)),
        client.abort(TARGET),
        client.reconcile(TARGET, { toolAttemptId: 'x', outcome: { status: 'maybe' } }),
        client.result({ sessionId: 'order-7' }),
      ].map(getErrorCode),
    ),
  ).toEqual([
    'INPUT_INVALID',
    'INPUT_INVALID',
    'INPUT_INVALID',
    'INPUT_TOO_LARGE',
    'SESSION_NOT_FOUND',
    'INPUT_INVALID',
    'INPUT_INVALID',
  ]);
  expect(await client.list()).toEqual([]);
  expect(() => createWorker({ store, agents: [createSupportAgent({ id: undefined })] })).toThrow(/needs a unique "id"/);
  expect(() => createWorker({ store: {}, agents: [createSupportAgent()] })).toThrow(/work queue/);
});

it('ends a wait on its signal, or when the client closes', async () => {
  const { client } = await startFleet();
  const receipt = await client.send(TARGET, 'Hello');
  const untilClosed = client.result(receipt).catch((error) => error.code);
  await expect(client.result(receipt, { signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  await client.close();
  expect(await untilClosed).toBe('SESSION_CLOSED');
});

it('warns of a command that no worker claims, and continues to wait', async () => {
  const { openClient, logger, startWorker } = await startFleet();
  const clock = createManualClock();
  const client = openClient({ clock, logger });
  const result = client.result(await client.send(TARGET, 'Hello'));
  await clock.advance(10_000);
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('No worker has taken'), expect.anything()]]);
  await startWorker(createSupportAgent());
  const settled = vi.fn();
  result.then(settled, settled);
  await waitUntil(async () => {
    await clock.advance(100);
    expect(settled).toHaveBeenCalledWith(expect.objectContaining({ status: 'succeeded' }));
  });
});
