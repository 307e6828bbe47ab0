import { describe, expect, it, vi } from 'vitest';
import { DurableSessionRecoveryCoordinator, resumeAgentRun } from '@longhaul/sdk';
import {
  waitUntil,
  createLatch,
  readUntil,
  refundOnce,
  STORE_KINDS,
  startFleet,
  createSupportAgent,
  TARGET,
} from './fleet.ts';

const waitForever = () => new Promise(() => {});

describe.each(STORE_KINDS)('a rolling deploy on the %s store', (kind) => {
  it('never dispatches live work again, when a worker boots or a wake-up comes in the middle of a tool', async () => {
    const { client, store, startWorker } = await startFleet(kind);
    const tool = createLatch();
    const execute = vi.fn(() => tool.pass().then(() => 'paid'));
    const old = await startWorker(createSupportAgent({ execute }));
    const receipt = await client.send(TARGET, 'Refund order 7');
    await tool.reached;
    const booted = await startWorker(createSupportAgent({ execute }), {
      pollIntervalMs: 5,
      executionLease: { ownerId: 'booted' },
    });
    const watch = client.watch(TARGET);
    await readUntil(watch, ({ type }) => type === 'snapshot');
    await client.abort(TARGET, { requestId: 'unrelated' });
    await readUntil(watch, ({ type }) => type === 'command_ignored');
    expect(await store.getExecutionLease(TARGET.sessionId)).toMatchObject({ ownerId: old.id, fencingToken: 1 });
    expect(booted.status().activeSessions).toBe(0);
    tool.open();
    expect([(await client.result(receipt)).status, execute.mock.calls.length]).toEqual(['succeeded', 1]);
  });

  it('drains without cancelling: a model call moves at once, and a started tool finishes first', async () => {
    const { client, startWorker } = await startFleet(kind);
    const [tool, model] = [createLatch(), createLatch()];
    const execute = vi.fn((_, { signal }) => tool.pass().then(() => (signal.aborted ? 'cancelled' : 'paid')));
    const chooseReply = (request) =>
      request.messages[0].content === 'Think' ? { until: model.pass() } : refundOnce(request);
    const old = await startWorker(createSupportAgent({ execute, script: chooseReply }));
    const paying = await client.send(TARGET, 'Refund order 7');
    const thinking = await client.send({ ...TARGET, sessionId: 'thinking' }, 'Think');
    await Promise.all([tool.reached, model.reached]);
    await startWorker(
      createSupportAgent({ execute, script: ({ messages }) => `New pod saw: ${messages.at(-1).content}` }),
    );

    const stopped = old.stop();
    expect((await client.result(thinking)).text).toBe('New pod saw: Think');
    expect((await client.result(await client.send({ ...TARGET, sessionId: 'new' }, 'Hi'))).text).toBe(
      'New pod saw: Hi',
    );
    expect(old.status()).toEqual({ state: 'draining', activeSessions: 1 });
    tool.open();
    await stopped;
    expect([(await client.result(paying)).text, execute.mock.calls.length]).toEqual(['New pod saw: paid', 1]);
  });

  it('lists a call that outlived the drain as blocked, does not claim it, and continues once it is reconciled', async () => {
    const { client, store, startWorker } = await startFleet(kind);
    const tool = createLatch();
    const execute = vi.fn(tool.pass);
    const old = await startWorker(createSupportAgent({ execute }));
    const receipt = await client.send(TARGET, 'Refund order 7');
    await tool.reached;
    await old.stop({ timeoutMs: 0 });
    await startWorker(createSupportAgent({ execute }), { pollIntervalMs: 5 });

    const { code, recoveryPlan } = await client.result(receipt).catch((error) => error);
    expect([code, (await client.list({ status: 'blocked' })).length]).toEqual(['DURABLE_SESSION_RECOVERY_REQUIRED', 1]);
    const queued = await client.send(TARGET, 'Are you there?');
    await expect(client.result(queued)).rejects.toMatchObject({ code });
    await expect(client.result(await client.unblock(TARGET))).rejects.toMatchObject({ code });
    const claim = { ownerId: 'probe', leaseId: 'probe', ttlMs: 1, agentIds: ['support'], limit: 1 };
    expect(await store.claimSessions(claim)).toEqual([]);

    const [{ toolAttemptId }] = recoveryPlan.unknownToolAttempts;
    execute.mockReturnValue('paid another');
    await client.reconcile(TARGET, { toolAttemptId, outcome: { status: 'completed', result: 'paid, says the bank' } });
    expect((await client.result(receipt)).text).toBe('Result: paid, says the bank');
    expect([(await client.result(queued)).text, execute.mock.calls.length]).toEqual(['Result: paid another', 2]);
  });
});

describe('changed code, while a request waits for approval', () => {
  async function suspendThenDeploy(changes) {
    const fleet = await startFleet();
    const old = await fleet.startWorker(createSupportAgent({ permissionMode: 'default' }));
    const receipt = await fleet.client.send(TARGET, 'Refund order 7');
    await fleet.client.result(receipt);
    await old.stop();
    const worker = await fleet.startWorker(createSupportAgent({ permissionMode: 'default', ...changes }));
    await fleet.client.decide(TARGET, { decision: 'approve' });
    return { ...fleet, receipt, worker };
  }

  it('blocks with the definition diff and a remedy, and continues under an agent that adopts', async () => {
    const changes = { revision: '2' };
    const { client, receipt, store, worker, startWorker } = await suspendThenDeploy(changes);
    await expect(client.result(receipt)).rejects.toMatchObject({
      code: 'AGENT_DEFINITION_CHANGED',
      message: expect.stringMatching(/revision[^]*onDefinitionChange: 'adopt'/),
    });
    await worker.stop();
    await startWorker(createSupportAgent({ ...changes, permissionMode: 'default', onDefinitionChange: 'adopt' }));
    await client.unblock(TARGET);
    expect((await client.result(receipt)).text).toBe('Result: paid');
    expect((await DurableSessionRecoveryCoordinator.open(store, TARGET.sessionId)).getRecoveryPlan().action).toBe(
      'none',
    );
  });

  it('warns that it is blocked, and can be aborted', async () => {
    const { client, receipt, logger } = await suspendThenDeploy({ revision: '2' });
    await expect(client.result(receipt)).rejects.toThrow(/has changed/);
    expect(logger.warn.mock.calls).toMatchObject([[expect.stringContaining('blocked'), { sessionId: 'order-7' }]]);
    expect((await client.result(await client.abort(TARGET))).status).toBe('aborted');
  });

  it('runs the new code when it adopts', async () => {
    const changes = { onDefinitionChange: 'adopt', systemPrompt: 'Be brief.', execute: () => 'paid by v2' };
    const { client, receipt } = await suspendThenDeploy(changes);
    expect((await client.result(receipt)).text).toBe('Result: paid by v2');
  });

  it('tells the model that the approved tool was removed', async () => {
    const { client, receipt } = await suspendThenDeploy({ onDefinitionChange: 'adopt', tools: [] });
    expect(await client.result(receipt)).toMatchObject({
      status: 'succeeded',
      toolCalls: [{ error: { code: 'TOOL_NOT_FOUND' } }],
    });
  });
});

describe('a lost lease', () => {
  /** Ends the current lease, and lets another owner hold the session briefly. */
  const takeOverLease = async (store) => {
    const lease = await store.getExecutionLease(TARGET.sessionId);
    const request = { ownerId: 'other', leaseId: 'other', ttlMs: 60_000 };
    const [, takenLease] = await Promise.all([
      store.releaseExecutionLease(lease),
      store.acquireExecutionLease(TARGET.sessionId, request),
    ]);
    await store.releaseExecutionLease(takenLease);
  };
  const quick = { pollIntervalMs: 5, executionLease: { heartbeatIntervalMs: 5 } };

  it("aborts the old owner's tool, and is settled by the tool's reconcile() under the same key", async () => {
    const { client, store, startWorker } = await startFleet();
    const tool = createLatch();
    const execute = vi.fn(tool.pass);
    const reconcile = vi.fn(() => ({ status: 'completed', result: 'found at the bank' }));
    await startWorker(createSupportAgent({ execute, reconcile }), quick);
    const receipt = await client.send(TARGET, 'Refund order 7');
    await tool.reached;
    await takeOverLease(store);
    expect((await client.result(receipt)).text).toBe('Result: found at the bank');
    const [[, first]] = execute.mock.calls;
    await waitUntil(() => expect(first.signal.aborted).toBe(true));
    expect(first.executionFence.fencingToken).toBe(1);
    expect(reconcile.mock.calls[0][1]).toMatchObject({
      idempotencyKey: first.idempotencyKey,
    });
    expect(reconcile.mock.calls[0][1].executionFence.fencingToken).toBeGreaterThan(2);
    tool.open('too late');
  });

  it('blocks a request after five takeovers with no progress, and host code can continue it', async () => {
    const { client, store, startWorker } = await startFleet();
    const script = vi.fn(() => takeOverLease(store).then(waitForever));
    await startWorker(createSupportAgent({ script }), quick);
    await expect(client.result(await client.send(TARGET, 'Hello'))).rejects.toThrow(/taken over 5 times/);
    expect(script).toHaveBeenCalledTimes(6);
    const mended = createSupportAgent({ script: () => 'Mended', durableEventStore: store });
    expect((await resumeAgentRun(mended, TARGET, { action: 'continue' })).text).toBe('Mended');
  });
});

it('does not busy-loop on a session whose log cannot be opened, and runs the others', async () => {
  const { client, store, logger, startWorker } = await startFleet();
  const impossible = { schemaVersion: 1, sequence: 1, eventId: 'e', recordedAt: 1, type: 'turn_completed', data: {} };
  const summary = { agentId: 'support', status: 'running', runnable: true };
  await store.append('broken', [impossible], { expectedLastSequence: 0, summary });
  await startWorker(createSupportAgent(), { pollIntervalMs: 1 });
  expect((await client.result(await client.send(TARGET, 'Refund order 7'))).status).toBe('succeeded');
  expect(logger.error.mock.calls).toEqual([
    [expect.any(String), expect.objectContaining({ sessionId: 'broken', code: 'DURABLE_LOG_INVALID' })],
  ]);
});

it('refuses an outcome for a call that is still running', async () => {
  const { client, startWorker } = await startFleet();
  const tool = createLatch();
  const execute = vi.fn(tool.pass);
  await startWorker(createSupportAgent({ execute }));
  const receipt = await client.send(TARGET, 'Refund order 7');
  await tool.reached;
  const finding = { toolAttemptId: execute.mock.calls[0][1].idempotencyKey, outcome: { status: 'cancelled' } };
  await expect(client.result(await client.reconcile(TARGET, finding))).rejects.toMatchObject({
    code: 'DURABLE_RECOVERY_INVALID',
  });
  tool.open('paid');
  expect((await client.result(receipt)).text).toBe('Result: paid');
});

it('never continues a stopped request', async () => {
  const { client, startWorker } = await startFleet();
  await startWorker(createSupportAgent());
  const result = await client.result(await client.send(TARGET, 'Refund order 7', { maxTurns: 1 }));
  expect([result.stopReason, await client.list()]).toMatchObject([
    'turn_limit',
    [{ status: 'idle', headSequence: result.version }],
  ]);
});

it.each(STORE_KINDS)("carries a subagent's approval across a deploy on the %s store", async (kind) => {
  const { client, startWorker } = await startFleet(kind);
  const execute = vi.fn(() => 'paid');
  const task = { name: 'Task', input: { subagent_type: 'clerk', description: 'Refund', prompt: 'Refund order 7' } };
  const chooseReply = (request) =>
    request.messages.at(-1).content === 'Delegate' ? { toolCalls: [task] } : refundOnce(request);
  const agent = createSupportAgent({
    script: chooseReply,
    execute,
    permissionMode: 'default',
    agents: { clerk: { description: 'Pays' } },
  });
  const old = await startWorker(agent);
  const receipt = await client.send(TARGET, 'Delegate');
  expect((await client.result(receipt)).pendingDecisions).toMatchObject([{ toolName: 'refund' }]);
  await old.stop();
  await startWorker(agent);
  await client.decide(TARGET, { decision: 'approve' });
  expect([(await client.result(receipt)).text, execute.mock.calls.length]).toEqual([
    expect.stringContaining('paid'),
    1,
  ]);
  expect(await client.list({ includeSubagents: true })).toHaveLength(2);
  await waitUntil(() => client.delete(TARGET));
  expect(await client.list({ includeSubagents: true })).toEqual([]);
});
