import * as v from 'valibot';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { projectSession, projectTimeline } from '@longhaul/sdk';
import { callTool, replaySession } from '@longhaul/sdk/testing';
import { createLatch, createRecordingTool, drainStream } from '@longhaul/test-support/sessions';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { callThenEcho, createFixture, DAY_MS, defineDurableTool, START, target } from './fixture.ts';

describe('sleep', () => {
  it('suspends with a wakeAt, does not fire early, and does not throw into the tool', async () => {
    const caught = [];
    const fixture = createFixture(async (context) => {
      try {
        await context.sleep({ durationMs: 3 * DAY_MS });
        await context.sleep({ until: new Date(START + 4 * DAY_MS) });
      } catch (error) {
        caught.push(error);
      }
      return 'Woke';
    });
    const waits = [{ kind: 'timer', toolName: 'collect', wakeAt: START + 3 * DAY_MS }];
    expect(await fixture.start()).toMatchObject({ status: 'waiting', waits });
    expect(projectSession(target.sessionId, await fixture.readEvents())).toMatchObject({ status: 'waiting', waits });
    expect(await fixture.store.getExecutionLease(target.sessionId)).toBeFalsy();
    expect(await fixture.advance(3 * DAY_MS - 1)).toMatchObject({ status: 'waiting', waits });
    expect(await fixture.advance(1)).toMatchObject({ status: 'waiting', waits: [{ wakeAt: START + 4 * DAY_MS }] });
    expect(await fixture.advance(DAY_MS)).toMatchObject({ status: 'succeeded', text: 'Woke' });
    expect(caught).toEqual([]);
    expect(fixture.model.requests).toHaveLength(2);
  });

  it('fires while a sibling call is still running', async () => {
    const gate = createLatch();
    const look = createRecordingTool('look', { kind: 'readonly', execute: () => gate.opened });
    const script = [{ toolCalls: [{ name: 'collect' }, { name: 'look' }] }, 'Done'];
    const fixture = createFixture((context) => context.sleep({ durationMs: DAY_MS }).then(() => gate.open()), {
      tool: { isConcurrencySafe: true },
      tools: [look],
      script,
      toolTimeoutMs: 2 * DAY_MS,
    });
    const running = fixture.createAgent({ durableEventStore: undefined }).stream('Go');
    const events = await drainStream(running, (event) => event.type === 'wait_start' && fixture.clock.advance(DAY_MS));
    expect(events.at(-1)).toMatchObject({ subtype: 'success' });
  });

  it.each(['now', 'abort'])('is cancelled by %s, and the model learns which steps took effect', async (how) => {
    const fixture = createFixture(
      async (context) => {
        await context.runStep('refund', () => 'paid');
        await context.sleep({ durationMs: DAY_MS });
      },
      { script: [{ toolCalls: [{ name: 'collect' }] }, { toolCalls: [{ name: 'collect' }] }] },
    );
    await fixture.start();
    await using session = await fixture.createAgent().resumeSession(target.sessionId);
    if (how === 'abort') await session.abort();
    await session.send('Stop', { priority: 'now' });
    const events = await drainStream(session.stream());
    expect(session.messages.find(({ role }) => role === 'tool').content).toContain('took effect: "refund"');
    expect(session.getPendingWaits()).toEqual([]);
    expect(events.at(-1).pendingDecisions[0].reason).toContain('may already have had its effect');
  });
});

describe('waitForSignal', () => {
  const schema = v.object({
    cents: v.number(),
    paidAt: v.pipe(
      v.string(),
      v.transform((text) => new Date(text)),
    ),
  });

  it('rejects a payload that fails the schema, and then returns a parsed one', async () => {
    const fixture = createFixture(async (context) => {
      const payment = await context.waitForSignal('paid', { schema: v.object({ cents: v.number() }) });
      if (payment.status === 'received') expectTypeOf(payment.payload).toEqualTypeOf<{ cents: number }>();
      return payment;
    });
    expect(await fixture.start()).toMatchObject({ status: 'waiting', waits: [{ kind: 'signal', name: 'paid' }] });
    await fixture.sendSignal('paid', { cents: 'many' });
    expect((await fixture.resume()).status).toBe('waiting');
    expect(await fixture.readEvents('signal_rejected')).toMatchObject([
      { data: { name: 'paid', problem: expect.stringContaining('cents') } },
    ]);
    await fixture.createAgent().gateway.sendSignal(target, 'paid', { cents: 5 });
    await waitUntil(async () => expect(await fixture.readEvents('request_completed')).toHaveLength(1));
    expect((await fixture.readEvents('tool_completed'))[0].data.content).toBe(
      '{"status":"received","payload":{"cents":5}}',
    );
  });

  it('applies the transformations of the schema again after a later wait', async () => {
    const tool = defineDurableTool(async (context) => {
      const payment = await context.waitForSignal('paid', { schema });
      await context.sleep({ durationMs: DAY_MS });
      return payment.status === 'received' && payment.payload.paidAt.getUTCFullYear();
    });
    const signals = [{ name: 'paid', payload: { cents: 1, paidAt: '2031-01-01' }, afterMs: DAY_MS }];
    expect(await callTool(tool, {}, { signals })).toMatchObject({ output: '2031', elapsedMs: 2 * DAY_MS });
  });

  it('keeps a signal that precedes its session when the agent has no store', async () => {
    const agent = createFixture((context) => context.waitForSignal('paid')).createAgent({
      durableEventStore: undefined,
    });
    await agent.gateway.sendSignal(target, 'paid', 5);
    expect((await agent.run('Go', target)).text).toBe('{"status":"received","payload":5}');
  });

  it('keeps early signals, uses each once in arrival order, and ignores a repeated commandId', async () => {
    const fixture = createFixture(async (context) => {
      await context.sleep({ durationMs: DAY_MS });
      const both = await Promise.all([context.waitForSignal('paid'), context.waitForSignal('paid')]);
      return [...both, await context.waitForSignal('paid', { timeoutMs: 0 })];
    });
    await fixture.start();
    for (const payload of [1, 1, 2]) await fixture.sendSignal('paid', payload, { commandId: `payment-${payload}` });
    expect(JSON.parse((await fixture.advance(DAY_MS)).text).map(({ payload, status }) => payload ?? status)).toEqual([
      1,
      2,
      'timed_out',
    ]);
  });

  it.each([
    [DAY_MS - 1, 'received'],
    [DAY_MS + 1, 'timed_out'],
  ])('compares a signal sent after %i ms with the timeout, however late the session runs', async (afterMs, status) => {
    const fixture = createFixture(
      async (context) => (await context.waitForSignal('paid', { timeoutMs: DAY_MS })).status,
    );
    await fixture.start();
    await fixture.clock.advance(afterMs);
    await fixture.sendSignal('paid');
    expect((await fixture.advance(7 * DAY_MS)).text).toBe(status);
  });

  it.each([
    ['directly', (wait) => wait],
    ['through then()', (wait) => wait.then((result) => result).finally(() => {})],
    ['in an async function', async (wait) => (await wait).payload],
    ['as the result of an async function', async (wait) => wait],
    ['in nested async functions', async (wait) => await (async () => [await Promise.resolve(), await wait])()],
    [
      'in an async generator',
      (wait) =>
        (async function* () {
          yield await wait;
        })().next(),
    ],
    ['in Promise.all', (wait) => Promise.all([Promise.resolve(1), (async () => await wait)()])],
    ['in Promise.allSettled', (wait) => Promise.allSettled([wait])],
    ['as the result of a then() callback', (wait) => Promise.resolve().then(() => wait)],
  ])('does not give a signal to a wait that lost a race %s', async (_how, wrap) => {
    const fixture = createFixture(async (context) => {
      await Promise.race([wrap(context.waitForSignal('paid')), context.sleep({ durationMs: DAY_MS })]);
      await context.sleep({ durationMs: DAY_MS });
      return context.waitForSignal('paid');
    });
    expect((await fixture.start()).waits).toHaveLength(2);
    expect((await fixture.advance(DAY_MS)).waits).toMatchObject([{ kind: 'timer' }]);
    await fixture.sendSignal('paid', 5);
    await fixture.resume();
    expect((await fixture.advance(DAY_MS)).text).toBe('{"status":"received","payload":5}');
  });

  const awaitPayment = async (context) => (await context.waitForSignal('paid')).payload;
  const cached = JSON.parse('1');
  const sleepOneDay = async (context) => await context.sleep({ durationMs: DAY_MS });

  it.each([
    ['Promise.all', async (context) => (await Promise.all([cached, awaitPayment(context), sleepOneDay(context)]))[1]],
    [
      'Promise.allSettled',
      async (context) => (await Promise.allSettled([sleepOneDay(context), awaitPayment(context)]))[1].value,
    ],
    [
      'an await after it lost a race',
      async (context) => {
        const payment = awaitPayment(context);
        await Promise.race([payment, sleepOneDay(context)]);
        return await payment;
      },
    ],
    [
      'an await after a race between other waits',
      async (context) => {
        const payment = awaitPayment(context);
        await Promise.race([sleepOneDay(context), context.waitForSignal('other')]);
        return payment;
      },
    ],
    [
      'a callback that sets a variable',
      async (context) => {
        let payload;
        void awaitPayment(context).then((value) => (payload = value));
        while (!payload) await sleepOneDay(context);
        return payload;
      },
    ],
    ['a promise constructor', (context) => new Promise((resolve) => void awaitPayment(context).then(resolve))],
    [
      'an await after I/O outside a step',
      async (context) => {
        const payment = awaitPayment(context);
        await Promise.race([payment, sleepOneDay(context)]);
        await new Promise((resolve) => setTimeout(resolve, 1));
        return await payment;
      },
    ],
  ])('gives a signal to a wait in an async function that is needed by %s', async (_what, execute) => {
    const signals = [{ name: 'paid', payload: 5, afterMs: 2.5 * DAY_MS }];
    expect(await callTool(defineDurableTool(execute), {}, { signals })).toMatchObject({ output: '5' });
  });

  it('keeps the signal of a race between async functions for a later call', async () => {
    const fixture = createFixture(async (context) => {
      await Promise.race([awaitPayment(context), sleepOneDay(context)]);
      await sleepOneDay(context);
    });
    await fixture.start();
    await fixture.advance(DAY_MS);
    await fixture.sendSignal('paid', 5);
    await fixture.resume();
    await fixture.advance(DAY_MS);
    fixture.execute = awaitPayment;
    expect(await fixture.start()).toMatchObject({ status: 'succeeded', text: '5' });
  });

  it.each([
    ['the same wait', (context, wait) => (wait.promise ??= context.waitForSignal('paid'))],
    ['a new wait inside an async function', async (context) => await context.waitForSignal('paid')],
  ])('ends a reminder loop that races %s', async (_what, getWait) => {
    const tool = defineDurableTool(async (context) => {
      const wait = {};
      let reminderCount = 0;
      while (!(await Promise.race([getWait(context, wait), context.sleep({ durationMs: DAY_MS })]))) {
        reminderCount = await context.runStep('remind', () => reminderCount + 1);
      }
      return reminderCount;
    });
    expect(await callTool(tool, {}, { signals: [{ name: 'paid', afterMs: 2.5 * DAY_MS }] })).toMatchObject({
      output: '2',
      elapsedMs: 2.5 * DAY_MS,
    });
  });

  it('refuses a signal past its bounds and stores nothing, but accepts one that a call waits for', async () => {
    const fixture = createFixture((context) => context.waitForSignal('paid'));
    await fixture.start();
    await using session = await fixture.createAgent().resumeSession(target.sessionId);
    await expect(session.sendSignal('paid', 'x'.repeat(2 ** 20))).rejects.toMatchObject({ code: 'INPUT_TOO_LARGE' });
    await expect(session.sendSignal('')).rejects.toMatchObject({ code: 'INPUT_INVALID' });
    await expect(session.sendSignal('paid', { at: 1n })).rejects.toMatchObject({ code: 'INPUT_INVALID' });
    await Promise.all(Array.from({ length: 1_000 }, () => session.sendSignal('other')));
    await expect(session.sendSignal('other')).rejects.toMatchObject({ code: 'SIGNAL_QUEUE_FULL' });
    expect(await fixture.readEvents('signal_received')).toHaveLength(1_000);
    await session.sendSignal('paid');
    expect((await drainStream(session.stream())).at(-1)).toMatchObject({ subtype: 'success' });
  });
});

describe('decisions inside a tool', () => {
  const askManager = (context) => context.requestApproval({ reason: 'Write off 500 EUR', timeoutMs: DAY_MS });

  it('asks even under yolo, refuses modified arguments, and grants nothing for later calls', async () => {
    const fixture = createFixture(async (context) => [await askManager(context), await askManager(context)], {
      permissionMode: 'yolo',
    });
    const [{ approvalId, ...decision }] = (await fixture.start()).pendingDecisions;
    expect(decision).toMatchObject({ kind: 'approval', reason: 'Write off 500 EUR', expiresAt: START + DAY_MS });
    await expect(
      fixture.resume({ decisions: [{ approvalId, outcome: 'allow_once', modifiedArguments: {} }] }),
    ).rejects.toMatchObject({ code: 'INPUT_INVALID' });
    const second = await fixture.resume({ decisions: [{ approvalId, outcome: 'allow_for_run' }] });
    const done = await fixture.resume({
      decisions: [{ approvalId: second.pendingDecisions[0].approvalId, outcome: 'reject_once', reason: 'No' }],
    });
    expect(JSON.parse(done.text)).toMatchObject([{ outcome: 'allow_once' }, { outcome: 'reject_once', reason: 'No' }]);
  });

  it('expires, and refuses an answer that comes too late', async () => {
    const fixture = createFixture(askManager);
    const [{ approvalId }] = (await fixture.start()).pendingDecisions;
    await fixture.clock.advance(DAY_MS);
    await expect(fixture.resume({ decision: 'approve', approvalIds: [approvalId] })).rejects.toMatchObject({
      code: 'DECISION_CONFLICT',
    });
    expect((await fixture.resume()).text).toBe('{"outcome":"expired"}');
  });

  it('withdraws a decision that lost a race', async () => {
    const fixture = createFixture(async (context) => {
      await Promise.race([context.requestApproval({ reason: 'Write off' }), context.waitForSignal('paid')]);
      await context.sleep({ durationMs: DAY_MS });
    });
    expect(await fixture.start()).toMatchObject({ status: 'suspended', waits: [{ name: 'paid' }] });
    await fixture.sendSignal('paid');
    expect(await fixture.resume()).toMatchObject({ status: 'waiting', waits: [{ kind: 'timer' }] });
  });

  it('asks a question again until the answer matches its schema', async () => {
    const reasons = [];
    const tool = defineDurableTool((context) => context.askQuestion({ message: 'How many?', schema: v.number() }));
    const confirmationHandler = ({ reason }) => ({
      outcome: 'allow_once' as const,
      answer: reasons.push(reason) > 1 ? 3 : 'three',
    });
    expect((await callTool(tool, {}, { confirmationHandler })).output).toBe('{"outcome":"allow_once","answer":3}');
    expect(reasons).toEqual(['How many?', expect.stringContaining('was not valid')]);
  });
});

describe('subagents', () => {
  const agents = { clerk: { description: 'Collects.', systemPrompt: 'You are the clerk.' } };
  const isSubagent = ({ system }) => system.startsWith('You are the clerk.');

  it('runSubagent runs once, corrects its output, and returns it parsed after a later wait', async () => {
    const chooseReply = (request) =>
      isSubagent(request) ? (request.messages.length > 1 ? '{"isSolvent":true}' : 'Yes') : callThenEcho(request);
    const fixture = createFixture(
      async (context) => {
        const { output } = await context.runSubagent('clerk', 'Is the customer solvent?', {
          outputFormat: v.object({ isSolvent: v.boolean() }),
        });
        expectTypeOf(output).toEqualTypeOf<{ isSolvent: boolean }>();
        await context.sleep({ durationMs: DAY_MS });
        return output;
      },
      { agents, script: chooseReply },
    );
    await fixture.start();
    expect((await fixture.advance(DAY_MS)).text).toBe('{"isSolvent":true}');
    expect(fixture.model.requests.filter(isSubagent).map(({ messages }) => messages[0].content)).toEqual(
      Array(2).fill('Is the customer solvent?'),
    );
  });

  it("shows a subagent's waits at the root, and forwards signals, timers and expiries to it", async () => {
    const task = { toolCalls: [{ name: 'Task', input: { subagent_type: 'clerk', prompt: 'Collect' } }] };
    const chooseReply = (request) =>
      isSubagent(request) || request.messages.length > 1 ? callThenEcho(request) : task;
    const fixture = createFixture(
      async (context) => [
        await context.waitForSignal('paid'),
        await context.sleep({ durationMs: DAY_MS }),
        await context.requestApproval({ reason: 'Write off', timeoutMs: DAY_MS }),
        await context.waitForSignal('early'),
      ],
      { agents, script: chooseReply },
    );
    expect(await fixture.start()).toMatchObject({
      status: 'waiting',
      waits: [{ name: 'paid', path: [{ agent: 'clerk' }] }],
    });
    await fixture.sendSignal('early', 1);
    await fixture.sendSignal('paid', 2);
    expect(await fixture.resume()).toMatchObject({ status: 'waiting', waits: [{ wakeAt: START + DAY_MS }] });
    expect((await fixture.advance(DAY_MS)).status).toBe('suspended');
    expect(JSON.parse((await fixture.advance(DAY_MS)).text)).toMatchObject([
      { payload: 2 },
      null,
      { outcome: 'expired' },
      { payload: 1 },
    ]);
  });

  it('aborts a subagent that lost a race when the call ends', async () => {
    const refund = createRecordingTool('refund', { kind: 'execute' });
    const chooseReply = (request) =>
      isSubagent(request) ? { toolCalls: [{ name: 'refund' }] } : callThenEcho(request);
    const fixture = createFixture(
      (context) => Promise.race([context.runSubagent('clerk', 'Refund'), context.sleep({ durationMs: DAY_MS })]),
      { agents, script: chooseReply, tools: [refund] },
    );
    expect((await fixture.start()).status).toBe('suspended');
    expect((await fixture.advance(DAY_MS)).status).toBe('succeeded');
    expect(await fixture.readEvents('subagent_finished')).toMatchObject([{ data: { status: 'aborted' } }]);
  });
});

it('shows steps and waits in events, the timeline and a replay', async () => {
  let stepCount = 0;
  const createExecute = (stepName) => async (context) => {
    await context.runStep(stepName, () => ++stepCount);
    await context.waitForSignal('paid', { schema: v.number() });
    await context.sleep({ durationMs: DAY_MS });
  };
  const fixture = createFixture(createExecute('remind'));
  const events = await drainStream(fixture.createAgent().stream('Go', target));
  expect(events.map(({ type }) => type).slice(-4)).toEqual(['step_start', 'step_end', 'wait_start', 'result']);
  expect(events.at(-1)).toMatchObject({ subtype: 'waiting', waits: [{ name: 'paid' }] });
  expect(projectTimeline(await fixture.readEvents()).requests[0].status).toBe('waiting');
  await fixture.sendSignal('paid', 5);
  await fixture.resume();
  await fixture.advance(DAY_MS);
  const { steps } = projectTimeline(await fixture.readEvents()).requests[0];
  expect(steps.filter(({ kind }) => kind !== 'model' && kind !== 'tool')).toMatchObject([
    { kind: 'step', name: 'remind', status: 'succeeded' },
    { kind: 'signal', name: 'paid', outcome: 'received' },
    { kind: 'timer', startedAt: START, endedAt: START + DAY_MS },
  ]);

  expect(await replaySession(fixture.createAgent(), target)).toMatchObject({ toolCalls: 1 });
  fixture.execute = createExecute('notify');
  await expect(replaySession(fixture.createAgent(), target)).rejects.toMatchObject({
    code: 'REPLAY_DIVERGED',
    message: expect.stringContaining('step:remind:1'),
  });
  fixture.execute = (context) =>
    createExecute('remind')(context).then(() => context.runStep('extra', () => ++stepCount));
  await expect(replaySession(fixture.createAgent(), target)).rejects.toMatchObject({ code: 'REPLAY_DIVERGED' });
  expect(stepCount).toBe(1);
});
