import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { createJournal } from '@longhaul/sdk/advanced';
import {
  createAgent,
  DurableExecutionLease,
  DurableSessionRecoveryCoordinator,
  MemoryDurableEventStore,
  projectSession,
  resumeAgentRun,
  SdkError,
  WorkerId,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  rejectOnAbort,
  sendAndDrain,
  callTools,
  drainStream,
  createLatch,
  getLastModelMessages,
  never,
  filterByType,
  openSession,
  getUserContents,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const sessionId = 's';
const CONTINUE = { action: 'continue' };
const payOnce = ({ messages }) => (messages.length === 1 ? callTools(['pay', { amount: 1 }]) : 'Done');
const createAgentOnStore = (durableEventStore, options) =>
  createAgent({
    provider: scriptedModel(payOnce),
    model: 'm',
    durableEventStore,
    permissionMode: 'yolo',
    tools: [createRecordingTool('pay')],
    ...options,
  });

/** A store that holds what a crash right after the last event of `type` would have left. */
async function createStoreTruncatedAfter(type, { first = false } = {}) {
  const [whole, cut] = [new MemoryDurableEventStore(), new MemoryDurableEventStore()];
  await createAgentOnStore(whole).run('Go', { sessionId });
  const events = await whole.read(sessionId);
  const writer = await createJournal(cut).open(sessionId);
  await writer.append(
    events.slice(0, events[first ? 'findIndex' : 'findLastIndex']((event) => event.type === type) + 1),
    { status: 'running', runnable: true },
  );
  await writer.release();
  return cut;
}

async function resumeAndStream(store, options) {
  await using session = await createAgentOnStore(store, options).resumeSession(sessionId);
  return (await drainStream(session.stream())).at(-1);
}

describe("a tool's reconcile()", () => {
  it.each([
    [{ status: 'completed', result: { receipt: 9 } }, 0, '{"receipt":9}'],
    [{ status: 'not_started' }, 1, 'pay done'],
  ])('settles a call with %j', async (found, runs, output) => {
    const pay = createRecordingTool('pay', { reconcile: () => found });
    const run = await resumeAgentRun(
      createAgentOnStore(await createStoreTruncatedAfter('tool_started'), { tools: [pay] }),
      { sessionId },
      CONTINUE,
    );
    expect([pay.runs.length, run.toolCalls[0].output]).toEqual([runs, output]);
  });

  it.each([
    () => ({ status: 'unknown' }),
    () => Promise.reject(new Error('down')),
    () => never,
    () => ({ status: 'what' }),
  ])('leaves the outcome unknown when it cannot determine it (%#)', async (reconcile) => {
    const pay = createRecordingTool('pay', { reconcile, timeoutMs: 20 });
    const agent = createAgentOnStore(await createStoreTruncatedAfter('tool_started'), {
      tools: [pay],
      logger: { ...console, warn() {} },
    });
    await expect(agent.resumeSession(sessionId, CONTINUE)).rejects.toMatchObject({
      recoveryPlan: { action: 'reconcile_tool_outcomes' },
    });
    expect(pay.runs).toEqual([]);
  });
});

describe('the coordinator', () => {
  it.each([
    [
      'input_applied',
      'reconcile_request_inputs',
      (c) => c.prepareRequestRecovery({ input: 'Prepared', sourceLastTurn: 0 }),
      'Done',
    ],
    ['tool_completed', 'resume_turn', (c) => c.prepareTurnRecovery({ commandId: 'a' }), 'Done'],
    [
      'model_request_started',
      'reconcile_model_outcome',
      (c) => c.reconcileModelOutcome({ outcome: { status: 'failed' } }).then(() => c.prepareTurnRecovery()),
      'Done',
    ],
    [
      'model_request_started',
      'reconcile_model_outcome',
      (c) =>
        c
          .reconcileModelOutcome({ outcome: { status: 'completed', text: 'Found' } })
          .then(() => c.prepareTurnRecovery()),
      'Found',
    ],
  ])('makes the same request resumable after %s (%#)', async (type, action, settle, content) => {
    const store = await createStoreTruncatedAfter(type);
    await expect(resumeAndStream(store)).rejects.toMatchObject({ recoveryPlan: { action } });
    const coordinator = await DurableSessionRecoveryCoordinator.open(store, sessionId);
    const { requestId } = coordinator.getRecoveryPlan();
    expect((await settle(coordinator)).action).toBe('resume_request');
    await coordinator.prepareTurnRecovery({ commandId: 'a' });
    expect(await resumeAndStream(store)).toMatchObject({ content, requestId });
  });

  it("ends a request under the caller's lease, and refuses a step that the recovery plan does not allow", async () => {
    const store = await createStoreTruncatedAfter('turn_completed');
    const executionLease = await DurableExecutionLease.acquire(store, sessionId, { ownerId: WorkerId('operator') });
    const coordinator = await DurableSessionRecoveryCoordinator.open(store, sessionId, {
      executionLease,
      executionLeaseStore: store,
    });
    await expect(coordinator.reconcileModelOutcome({ outcome: { status: 'aborted' } })).rejects.toMatchObject({
      code: 'DURABLE_RECOVERY_INVALID',
    });
    expect((await coordinator.reconcileRequestOutcome({ outcome: { status: 'completed' } })).action).toBe('none');
    expect(coordinator.getProjection().lastResult).toMatchObject({ status: 'succeeded', text: 'Done' });
    await expect(resumeAndStream(store)).rejects.toMatchObject({ code: 'DURABLE_EXECUTION_LEASE_CONFLICT' });
    await executionLease.release();
  });

  it('never prepares past an unknown outcome', async () => {
    const coordinator = await DurableSessionRecoveryCoordinator.open(
      await createStoreTruncatedAfter('tool_started'),
      sessionId,
    );
    await expect(coordinator.prepareTurnRecovery()).rejects.toMatchObject({ code: 'DURABLE_RECOVERY_INVALID' });
  });
});

describe('a changed agent', () => {
  async function createSuspendedSession() {
    const store = new MemoryDurableEventStore();
    await createAgentOnStore(store, { permissionMode: 'default' }).run('Go', { sessionId });
    return (options, resume = { decision: 'approve' }) =>
      resumeAgentRun(createAgentOnStore(store, options), { sessionId }, resume);
  }

  it('is refused, with the definition diff, before the answer is logged', async () => {
    const resume = await createSuspendedSession();
    await expect(resume({ model: 'newer', tools: [] })).rejects.toMatchObject({
      code: 'AGENT_DEFINITION_CHANGED',
      message: expect.stringMatching(/model.name: "m" → "newer"\n\s+tools.pay: removed\n.*adopt/),
    });
    expect((await resume({}, CONTINUE)).status).toBe('suspended');
    expect((await resume({ model: 'newer' }, { action: 'abort' })).status).toBe('aborted');
  });

  it.each([
    [[], 'TOOL_NOT_FOUND'],
    [[createRecordingTool('pay', { parameters: v.object({ cents: v.number() }) })], 'TOOL_INPUT_INVALID'],
  ])('checks pending calls again when it is adopted (%#)', async (tools, code) => {
    const run = await (await createSuspendedSession())({ tools, onDefinitionChange: 'adopt' });
    expect([run.status, run.toolCalls[0].error.code]).toEqual(['succeeded', code]);
  });
});

describe('a handoff', () => {
  it('cancels the model call, ends nothing, and lets the next owner acquire a higher fencing token', async () => {
    const store = new MemoryDurableEventStore();
    const { session } = await openSession([{ text: 'Half', until: never }], {
      durableEventStore: store,
      sessionId,
      model: 'm',
      tools: [createRecordingTool('pay')],
    });
    const { fencingToken } = session.getExecutionLease();
    await session.send('Go');
    let handoff;
    const events = await drainStream(
      session.stream(),
      async ({ delta }) => delta && (handoff = await session.suspendForHandoff()),
    );
    expect([events.at(-1).code, handoff.recoveryPlan.action]).toEqual(['SESSION_HANDED_OFF', 'resume_turn']);
    expect((await store.read(sessionId)).slice(-2).map(({ type }) => type)).toEqual([
      'model_request_aborted',
      'request_handed_off',
    ]);

    const pay = createRecordingTool('pay', { execute: (_, { executionFence }) => executionFence.fencingToken });
    await using next = await createAgentOnStore(store, { tools: [pay] }).resumeSession(sessionId, CONTINUE);
    const resumed = await drainStream(next.stream());
    expect([resumed[0].turn, Number(filterByType(resumed, 'tool_result')[0].output)]).toEqual([1, fencingToken + 1]);
  });

  it.each([
    [undefined, 'resume_turn'],
    [5, 'reconcile_tool_outcomes'],
  ])('with timeoutMs %s, leaves %s behind a running payment', async (timeoutMs, action) => {
    const [running, finish] = [createLatch(), createLatch()];
    const tools = [
      createRecordingTool('look', { kind: 'readonly', execute: (_, { signal }) => rejectOnAbort(signal) }),
      createRecordingTool('pay', { isConcurrencySafe: true, execute: () => (running.open(), finish.opened) }),
      createRecordingTool('next'),
    ];
    const { session } = await openSession([callTools('look', 'pay', 'next')], {
      tools,
      permissionMode: 'yolo',
      durableEventStore: new MemoryDurableEventStore(),
    });
    await session.send('Go');
    const reading = drainStream(session.stream());
    await running.opened;
    const handoff = session.suspendForHandoff({ timeoutMs });
    if (!timeoutMs) finish.open('paid');
    expect((await handoff).recoveryPlan).toMatchObject({ action, retryableToolAttempts: [{ toolName: 'look' }] });
    await reading;
    expect(tools[2].runs).toEqual([]);
  });

  it('needs a store', async () => {
    await expect((await openSession([])).session.suspendForHandoff()).rejects.toMatchObject({
      code: 'SESSION_STORE_REQUIRED',
    });
  });
});

it('runs no tool, emits no result and accepts no more work once a commit has failed', async () => {
  const store = new MemoryDurableEventStore();
  const append = store.append.bind(store);
  store.append = (id, events, options) =>
    events.some(({ type }) => type === 'tool_started')
      ? Promise.reject(new SdkError('SESSION_JSONL_WRITE_FAILED', 'Disk full'))
      : append(id, events, options);
  const pay = createRecordingTool('pay');
  const { session } = await openSession(payOnce, {
    durableEventStore: store,
    durableStoreTimeoutMs: 50,
    tools: [pay],
    permissionMode: 'yolo',
  });
  await expect(sendAndDrain(session)).rejects.toMatchObject({ code: 'SESSION_JSONL_WRITE_FAILED' });
  await expect(session.send('More')).rejects.toMatchObject({ code: 'SESSION_JSONL_WRITE_FAILED' });
  expect([pay.runs, getUserContents(session.messages), session.messages.length]).toEqual([[], ['Go'], 1]);
});

it('does not prepare a prompt twice', async () => {
  const provider = scriptedModel(payOnce);
  const hooks = { UserPromptSubmit: [() => ({ action: 'continue', modifiedInput: 'Again' })] };
  await resumeAgentRun(
    createAgentOnStore(await createStoreTruncatedAfter('input_prepared'), { provider, hooks }),
    { sessionId },
    CONTINUE,
  );
  expect(getUserContents(getLastModelMessages(provider))).toEqual(['Go']);
});

it('refuses a log that describes an impossible history, or a newer format', async () => {
  const events = await (await createStoreTruncatedAfter('request_completed')).read(sessionId);
  const omitEvents = (type) =>
    events.filter((event) => event.type !== type).map((event, index) => ({ ...event, sequence: index + 1 }));
  for (const type of [
    'session_created',
    'tool_started',
    'tool_completed',
    'model_request_completed',
    'input_applied',
  ]) {
    expect(() => projectSession(sessionId, omitEvents(type))).toThrow(
      expect.objectContaining({ code: 'DURABLE_LOG_INVALID' }),
    );
  }
  expect(() => projectSession(sessionId, [{ ...events[0], schemaVersion: 99 }])).toThrow(/format 2/);
});

it('hands off what is open when its agent closes, so that it can be continued', async () => {
  const [calling, store] = [createLatch(), new MemoryDurableEventStore()];
  const provider = scriptedModel([() => (calling.open(), never), 'Done', 'Done']);
  const agent = createAgentOnStore(store, { provider });
  const held = await agent.createSession({ sessionId: 'held' });
  await held.send('Go');
  const running = agent.run('Go', { sessionId }).catch((error) => error.code);
  await calling.opened;
  await agent.close();
  expect(await running).toBe('SESSION_HANDED_OFF');
  for (const id of [sessionId, 'held'])
    expect((await resumeAgentRun(agent, { sessionId: id }, CONTINUE)).text).toBe('Done');
  await held.close();
});
