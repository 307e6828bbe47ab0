import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import {
  createAgent,
  MemoryDurableEventStore,
  projectSession,
  prompt,
  resumeAgentRun,
  resumeAgentRunStream,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  sendAndDrain,
  callTools,
  drainStream,
  getLastModelMessages,
  filterByType,
  openSession,
  startStrictServer,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const createRefundTool = () => createRecordingTool('refund', { parameters: v.object({ amount: v.number() }) });
const callRefunds = (...amounts) => callTools(...amounts.map((amount) => ['refund', { amount }]));

async function createSuspendedRun(script, options = {}) {
  const [refund, model, store] = [createRefundTool(), scriptedModel(script), new MemoryDurableEventStore()];
  const agent = createAgent({
    provider: model,
    model: 'm',
    durableEventStore: store,
    ...options,
    tools: [refund, ...(options.tools ?? [])],
  });
  const run = await agent.run('Refund');
  expect(run.status).toBe('suspended');
  const ids = run.pendingDecisions.map(({ approvalId }) => approvalId);
  const submitDecision = (index, outcome, more) =>
    resumeAgentRun(agent, run, { decisions: [{ approvalId: ids[index], outcome, ...more }] });
  return { agent, run, ids, decide: submitDecision, refund, model, store };
}

describe('permission', () => {
  it.each([
    ['default', ['ran', 'asks', 'asks']],
    ['autoEdit', ['ran', 'ran', 'asks']],
    ['yolo', ['ran', 'ran', 'ran']],
    ['plan', ['ran', 'denied', 'denied']],
  ])('follows the mode %s', async (permissionMode, expected) => {
    const outcomes = ['readonly', 'write', 'execute'].map(async (kind) => {
      const provider = scriptedModel([callTools('act'), 'Done']);
      const run = await createAgent({
        provider,
        model: 'm',
        permissionMode,
        tools: [createRecordingTool('act', { kind })],
      }).run('Go');
      return run.status === 'suspended' ? 'asks' : run.toolCalls[0].isError ? 'denied' : 'ran';
    });
    expect(await Promise.all(outcomes)).toEqual(expected);
  });

  it('runs the input that a handler changed, after validating it again', async () => {
    const refund = createRefundTool();
    const permissionHandler = ({ input }) => ({
      behavior: 'allow',
      updatedInput: { amount: input.amount === 1 ? 'lots' : 5 },
    });
    const { session } = await openSession([callRefunds(1, 99), 'Done'], { tools: [refund], permissionHandler });
    expect(filterByType(await sendAndDrain(session), 'tool_result').map(({ error }) => error?.code)).toEqual([
      'TOOL_INPUT_INVALID',
      undefined,
    ]);
    expect(refund.runs).toEqual([{ amount: 5 }]);
  });

  it.each([
    { permissionMode: 'plan' },
    { permissionRules: { allow: [{ toolName: '*' }], deny: [{ toolName: 'run', ruleContent: 'rm *' }] } },
  ])('does not let a handler override %j', async (options) => {
    const run = createRecordingTool('run');
    const { session } = await openSession([callTools(['run', { command: 'rm -r x' }]), 'Done'], {
      ...options,
      tools: [run],
      permissionHandler: () => ({ behavior: 'allow' }),
    });
    expect(filterByType(await sendAndDrain(session), 'tool_result')[0].error.code).toBe('TOOL_PERMISSION_DENIED');
    expect(run.runs).toEqual([]);
  });

  it.each([
    [() => ({ behavior: 'deny', message: 'No', interrupt: true }), { code: 'DENIED' }],
    [() => ({ behavior: 'deny', message: 'No' }), { subtype: 'success' }],
    [() => ({ behavior: 'ask' }), { subtype: 'suspended' }],
    [() => ({ behavior: 'perhaps' }), { subtype: 'success' }],
    [() => Promise.reject(new Error('down')), { subtype: 'success' }],
  ])('runs nothing that a handler has not allowed (%#)', async (permissionHandler, last) => {
    const act = createRecordingTool('act');
    const { session } = await openSession([callTools('act'), 'Done'], {
      tools: [act],
      permissionMode: 'yolo',
      permissionHandler,
    });
    expect((await sendAndDrain(session)).at(-1)).toMatchObject(last);
    expect(act.runs).toEqual([]);
  });

  it.each([
    [{ allowedTools: [] }, []],
    [{ allowedTools: ['a', 'b'], disallowedTools: ['b'] }, ['a']],
    [{ toolSourcePolicy: { allowedTrustLevels: ['remote'] } }, ['c']],
    [{ toolSourcePolicy: { allowedSources: ['mcp'] } }, []],
  ])('offers and runs only what passes %j', async (filter, offered) => {
    const tools = [
      createRecordingTool('a'),
      createRecordingTool('b'),
      createRecordingTool('c', { trustLevel: 'remote' }),
    ];
    const { session, model } = await openSession([callTools('a', 'b', 'c'), 'Done'], {
      tools,
      permissionMode: 'yolo',
      ...filter,
    });
    await sendAndDrain(session);
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual(offered);
    expect(tools.filter(({ runs }) => runs.length > 0).map(({ name }) => name)).toEqual(offered);
  });

  it('asks a live handler once for a tool that it allows for the run', async () => {
    const [refund, asked] = [createRefundTool(), []];
    const confirmationHandler = ({ input }) => (asked.push(input), { outcome: 'allow_for_run' });
    const { session } = await openSession([callRefunds(1), callRefunds(2), 'Done', callRefunds(3), 'Done'], {
      tools: [refund],
      confirmationHandler,
    });
    await sendAndDrain(session);
    await sendAndDrain(session);
    expect(asked).toEqual([{ amount: 1 }, { amount: 3 }]);
    expect(refund.runs).toHaveLength(3);
  });

  it('does not run a call that was allowed and still waits, once its tool is rejected for the run', async () => {
    const refund = createRefundTool();
    const permissionHandler = ({ input }) => ({ behavior: input.amount === 1 ? 'ask' : 'allow' });
    const confirmationHandler = () => ({ outcome: 'reject_for_run' });
    const { session } = await openSession([callRefunds(1, 2), 'Done'], {
      tools: [refund],
      permissionHandler,
      confirmationHandler,
    });
    await sendAndDrain(session);
    expect(refund.runs).toEqual([]);
  });

  it('makes prompt() name the tool and the ways to allow it', async () => {
    const asking = prompt('Go', { provider: scriptedModel([callRefunds(1)]), model: 'm', tools: [createRefundTool()] });
    await expect(asking).rejects.toMatchObject({
      code: 'APPROVAL_REQUIRED',
      message: expect.stringMatching(/refund.*permissionMode/),
    });
  });
});

describe('a suspended request', () => {
  it('rejects an answer to a decision that was not requested, and runs exactly the stored input', async () => {
    const { agent, run, ids, decide, refund } = await createSuspendedRun([callRefunds(10), 'Done']);
    run.pendingDecisions[0].input.amount = 9_999;
    const decisions = [ids[0], 'forged'].map((approvalId) => ({ approvalId, outcome: 'allow_once' }));
    await expect(resumeAgentRun(agent, run, { decisions })).rejects.toMatchObject({ code: 'DECISION_UNKNOWN' });
    expect(refund.runs).toEqual([]);
    expect(await decide(0, 'allow_once')).toMatchObject({ status: 'succeeded', requestId: run.requestId });
    expect(refund.runs).toEqual([{ amount: 10 }]);
  });

  it('runs once for a double click, and refuses the opposite answer', async () => {
    const { decide, refund } = await createSuspendedRun([callRefunds(10), 'Done']);
    const results = await Promise.all([decide(0, 'allow_once'), decide(0, 'allow_once')]);
    expect([...results, await decide(0, 'allow_once')].map(({ status }) => status)).toEqual(Array(3).fill('succeeded'));
    await expect(decide(0, 'reject_once')).rejects.toMatchObject({ code: 'DECISION_CONFLICT' });
    expect(refund.runs).toHaveLength(1);
  });

  it('is stored before its event is emitted, and can be answered immediately', async () => {
    const [store, refund] = [new MemoryDurableEventStore(), createRefundTool()];
    const agent = createAgent({
      provider: scriptedModel([callRefunds(10), 'Done']),
      model: 'm',
      tools: [refund],
      durableEventStore: store,
    });
    let answered;
    await drainStream(agent.stream('Go', { sessionId: 's' }), async (event) => {
      if (event.type !== 'permission_request') return;
      expect(projectSession('s', await store.read('s')).pendingDecisions).toMatchObject([
        { approvalId: event.approvalId },
      ]);
      answered = await resumeAgentRun(agent, event, { decision: 'approve' });
    });
    expect(answered.status).toBe('succeeded');
    expect(refund.runs).toHaveLength(1);
  });

  it('queues a `later` message, and is interrupted by one sent `now`', async () => {
    const server = await startStrictServer(({ toolResults }) => (toolResults.length > 0 ? 'Done' : callRefunds(10)));
    const refund = createRefundTool();
    const { session } = await openSession([], { provider: server.config(), tools: [refund] });
    await sendAndDrain(session);
    expect((await session.send('And then?', { priority: 'later' })).status).toBe('queued');
    expect((await session.send('Make it 20 instead', { priority: 'now' })).status).toBe('steered');
    expect((await drainStream(session.stream())).at(-1).subtype).toBe('success');
    expect(server.requests[1]).toMatchObject({
      lastUserText: 'Make it 20 instead',
      toolResults: [{ text: expect.stringMatching(/new message/) }],
    });
    expect([refund.runs, session.getPendingInputs().length]).toEqual([[], 1]);
  });

  it('decides two calls of one tool separately, and never reruns a finished sibling', async () => {
    const look = createRecordingTool('look', { kind: 'readonly' });
    const round = callTools('look', ['refund', { amount: 1 }], ['refund', { amount: 2 }]);
    const { decide, refund, ids } = await createSuspendedRun([round, 'Done'], { tools: [look] });
    expect(await decide(0, 'allow_once')).toMatchObject({
      status: 'suspended',
      pendingDecisions: [{ approvalId: ids[1] }],
    });
    const end = await decide(1, 'reject_once', { reason: 'Too much' });
    expect(end.toolCalls[2].output).toMatch(/Too much/);
    expect([refund.runs, look.runs.length]).toEqual([[{ amount: 1 }], 1]);
  });

  it('keeps a later call behind an undecided one', async () => {
    const look = createRecordingTool('look', { kind: 'readonly' });
    const { decide, refund } = await createSuspendedRun(
      [callTools(['refund', { amount: 1 }], ['refund', { amount: 2 }], 'look'), 'Done'],
      { tools: [look] },
    );
    await decide(1, 'allow_once');
    expect([refund.runs, look.runs]).toEqual([[], []]);
    await decide(0, 'allow_once');
    expect([refund.runs, look.runs]).toEqual([[{ amount: 1 }, { amount: 2 }], [{}]]);
  });

  it('runs edited arguments only if they are valid, and tells the model of the edit', async () => {
    const { decide, refund, model } = await createSuspendedRun([callRefunds(10, 11), 'Done']);
    await decide(0, 'allow_once', { modifiedArguments: { amount: 'all' } });
    await decide(1, 'allow_once', { modifiedArguments: { amount: 5 } });
    expect(refund.runs).toEqual([{ amount: 5 }]);
    expect(getLastModelMessages(model).at(-1).content).toMatch(/changed its arguments to {"amount":5}/);
  });

  it('rejects later calls without a decision after reject_for_run', async () => {
    const { decide, refund } = await createSuspendedRun([callRefunds(1), callRefunds(2), 'Done']);
    expect((await decide(0, 'reject_for_run')).status).toBe('succeeded');
    expect(refund.runs).toEqual([]);
  });

  it('ends as denied on `deny`, checks expectedVersion, and is not answered by `continue`', async () => {
    const { agent, run, refund } = await createSuspendedRun([callRefunds(1)]);
    const stale = resumeAgentRun(agent, run, { decision: 'approve', expectedVersion: run.version - 1 });
    await expect(stale).rejects.toMatchObject({ code: 'SESSION_VERSION_CONFLICT' });
    const again = await resumeAgentRun(agent, run, { action: 'continue' });
    expect(again.status).toBe('suspended');
    const events = await drainStream(
      resumeAgentRunStream(agent, run, { decision: 'deny', expectedVersion: again.version }),
    );
    expect(events.at(-1).code).toBe('DENIED');
    expect(refund.runs).toEqual([]);
  });

  it('is kept by an agent with no store, which evicts an unnamed session soon after it ends', async () => {
    const chooseReply = ({ messages }) => (messages.at(-1).content === 'Refund' ? callRefunds(1) : 'Done');
    const { agent, decide } = await createSuspendedRun(chooseReply, { durableEventStore: undefined });
    expect((await decide(0, 'allow_once')).status).toBe('succeeded');
    expect((await decide(0, 'allow_once')).status).toBe('succeeded');

    const named = await agent.run('Refund', { sessionId: 'named' });
    await resumeAgentRun(agent, named, { decision: 'approve' });
    for (let index = 0; index < 100; index++)
      await resumeAgentRun(agent, await agent.run('Refund'), { decision: 'deny' });
    await expect(decide(0, 'allow_once')).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' });
    expect((await resumeAgentRun(agent, named, { action: 'continue' })).status).toBe('succeeded');
  });

  it('runs the stored input, whatever a host does to the copies that it was shown', async () => {
    const refund = createRefundTool();
    const { session, model } = await openSession([callRefunds(10), 'Done'], { tools: [refund] });
    await session.send('Refund');
    await drainStream(session.stream(), (event) => {
      for (const { input } of [event, ...(event.pendingDecisions ?? [])]) if (input) input.amount = 9_999;
    });
    session.getPendingDecisions()[0].input.amount = 9_999;
    session.messages[1].content[0].input.amount = 9_999;
    await session.decide({ decision: 'approve' });
    await drainStream(session.stream());
    expect([refund.runs[0], getLastModelMessages(model)[1].content[0].input]).toEqual([{ amount: 10 }, { amount: 10 }]);

    const kept = await createSuspendedRun([callRefunds(10), 'Done'], { durableEventStore: undefined });
    kept.run.pendingDecisions[0].input.amount = kept.run.toolCalls[0].input.amount = 9_999;
    await kept.decide(0, 'allow_once');
    expect(kept.refund.runs).toEqual([{ amount: 10 }]);
  });

  it('is not changed by a prompt() on its session', async () => {
    const { run, decide, refund, model, store } = await createSuspendedRun([callRefunds(1), 'Done']);
    const options = { provider: model, model: 'm', tools: [refund], durableEventStore: store };
    await expect(prompt('Hello', { ...options, sessionId: run.sessionId })).rejects.toMatchObject({
      code: 'APPROVAL_REQUIRED',
    });
    expect((await decide(0, 'allow_once')).status).toBe('succeeded');
    expect(projectSession(run.sessionId, await store.read(run.sessionId)).pendingInputs).toEqual([]);
  });

  it("outlives a reader who leaves an agent's stream at the permission request", async () => {
    const refund = createRefundTool();
    const agent = createAgent({ provider: scriptedModel([callRefunds(1), 'Done']), model: 'm', tools: [refund] });
    for await (const event of agent.stream('Refund', { sessionId: 's' }))
      if (event.type === 'permission_request') break;
    expect((await resumeAgentRun(agent, { sessionId: 's' }, { decision: 'approve' })).status).toBe('succeeded');
  });

  it('outlives close(), and ends on abort()', async () => {
    const { agent, run } = await createSuspendedRun([callRefunds(1)]);
    await (await agent.resumeSession(run.sessionId)).close();
    const session = await agent.resumeSession(run.sessionId);
    expect(session.getPendingDecisions()).toHaveLength(1);
    await session.abort();
    expect(session.getDurableProjection()).toMatchObject({
      status: 'idle',
      pendingDecisions: [],
      lastResult: { status: 'aborted' },
    });
    await session.close();
  });
});
