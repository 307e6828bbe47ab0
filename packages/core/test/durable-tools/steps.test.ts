import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { defineTool, DurableSessionRecoveryCoordinator, NoEffectError } from '@longhaul/sdk';
import { callTool } from '@longhaul/sdk/testing';
import { createLatch, never } from '@longhaul/test-support/sessions';
import { createFixture, DAY_MS, defineDurableTool, target } from './fixture.ts';

const runDurably = (execute, options = {}) => callTool(defineDurableTool(execute, options));
const throwError = (error) => () => Promise.reject(error);

it('runs each step of a loop once, under its own key, and returns the same JSON value on replay', async () => {
  const keys = [];
  const seen = [];
  await runDurably(async (context) => {
    for (let index = 0; index < 2; index++) {
      const result = await context.runStep('remind', ({ idempotencyKey }) => ({
        at: new Date(0),
        count: keys.push(idempotencyKey),
      }));
      seen.push({ ...result });
      result.count = -1;
      await context.sleep({ durationMs: DAY_MS });
    }
  });
  expect(new Set(keys).size).toBe(2);
  expect(seen).toEqual([1, 1, 2, 1, 2].map((count) => ({ at: '1970-01-01T00:00:00.000Z', count })));
});

it('gives a race the same winner on each execution, and waits for the losing step', async () => {
  const winners = [];
  const { events } = await runDurably(async (context) => {
    winners.push(
      await Promise.race([
        context.runStep('slow', () => setTimeout(20, 'slow')),
        context.runStep('fast', () => 'fast'),
      ]),
    );
    await context.sleep({ durationMs: DAY_MS });
  });
  expect(winners).toEqual(['fast', 'fast']);
  expect(events.filter(({ type }) => type === 'step_end').map(({ name }) => name)).toEqual(['fast', 'slow']);
});

it('commits a start before its effect, and needs one commit for each step', async () => {
  const countAppends = async (stepCount) => {
    const fixture = createFixture(async (context) => {
      for (let index = 1; index <= stepCount; index++) {
        await context.runStep(
          'pay',
          async () => expect(await fixture.readEvents('step_started')).toHaveLength(index) && undefined,
        );
      }
    });
    const append = fixture.store.append.bind(fixture.store);
    const spy = vi
      .spyOn(fixture.store, 'append')
      .mockImplementation((...parameters) => setTimeout(2).then(() => append(...parameters)));
    expect((await fixture.start()).toolCalls[0].isError).toBeUndefined();
    return spy.mock.calls.length;
  };
  expect([await countAppends(1), await countAppends(5)]).toEqual([4, 8]);
});

it('retries an idempotent step on durable timers, under one key', async () => {
  const keys = [];
  const retry = { maxAttempts: 3, baseDelayMs: 60_000 };
  const result = await runDurably((context) =>
    context.runStep(
      'fetch',
      ({ idempotencyKey }) => Promise.reject(new Error(`Attempt ${keys.push(idempotencyKey)} failed`)),
      { sideEffect: 'idempotent', retry },
    ),
  );
  expect(result).toMatchObject({ elapsedMs: 180_000, error: { code: 'TOOL_FAILED', message: 'Attempt 3 failed' } });
  expect(new Set(keys).size).toBe(1);
});

it.each([
  ['throws', throwError(new Error('Reset')), {}, 'TOOL_OUTCOME_UNKNOWN'],
  ['throws NoEffectError', throwError(new NoEffectError('Declined')), {}, 'TOOL_FAILED'],
  [
    'throws and is reconciled',
    throwError(new Error('Reset')),
    { reconcile: () => ({ status: 'completed', result: 'paid' }) },
    'paid',
  ],
  [
    'throws and never started',
    throwError(new Error('Reset')),
    { reconcile: () => ({ status: 'not_started' }) },
    'TOOL_FAILED',
  ],
  ['times out', () => never, { timeoutMs: 5 }, 'TOOL_TIMEOUT'],
  ['returns a value that cannot be stored', () => new Map(), {}, 'TOOL_OUTPUT_INVALID'],
])('gives the same outcome live and on replay for a step that %s', async (_what, execute, options, expected) => {
  const step = vi.fn(execute as () => unknown);
  const outcomes = [];
  await runDurably(async (context) => {
    outcomes.push(await context.runStep('pay', step, options as object).catch((error) => error.code));
    await context.sleep({ durationMs: 1 });
  });
  expect(outcomes).toEqual([expected, expected]);
  expect(step).toHaveBeenCalledOnce();
});

it.each([
  ['an instance of Response', new Response('Paid')],
  ['an instance of Uint8Array', new Uint8Array(1)],
  ['an instance of Set', new Set()],
  ['an instance of URLSearchParams', new URLSearchParams('a=1')],
  ['NaN', Number.NaN],
])('refuses a step result and a signal payload that hold %s, and names the path', async (description, body) => {
  const value = { items: [{ body }] };
  const message = expect.stringContaining(`"items.0.body" is ${description}`);
  const step = vi.fn(() => value);
  const fixture = createFixture(async (context) => {
    const error = await context.runStep('pay', step).catch((thrown) => thrown);
    await context.sleep({ durationMs: DAY_MS });
    return { code: error.code, message: error.message };
  });
  await fixture.start();
  await expect(fixture.sendSignal('paid', value)).rejects.toMatchObject({ code: 'INPUT_INVALID', message });
  expect(JSON.parse((await fixture.advance(DAY_MS)).text)).toEqual({ code: 'TOOL_OUTPUT_INVALID', message });
  expect(step).toHaveBeenCalledOnce();
  expect(await fixture.readEvents('signal_received')).toEqual([]);
});

it('lets the reconcile of a step that threw finish during a handoff', async () => {
  const [isReconciling, canAnswer] = [createLatch(), createLatch()];
  const reconcile = vi.fn(async () => {
    isReconciling.open();
    await canAnswer.opened;
    return { status: 'completed', result: 'paid' };
  });
  const fixture = createFixture((context) => context.runStep('pay', throwError(new Error('Reset')), { reconcile }));
  const agent = fixture.createAgent();
  const running = agent.run('Go', target).catch(() => {});
  await isReconciling.opened;
  const closing = agent.close();
  await setTimeout(1);
  canAnswer.open();
  await Promise.all([running, closing]);
  expect(await fixture.resume()).toMatchObject({ status: 'succeeded', text: 'paid' });
  expect(reconcile).toHaveBeenCalledOnce();
});

it('reports a throw after a step as an unknown outcome, and one before any effect as a failure', async () => {
  const declineAfter = (sideEffect) => async (context) => {
    await context.runStep('pay', () => 'paid', { sideEffect });
    await context.runStep('ship', throwError(new NoEffectError('Out of stock')));
  };
  expect((await runDurably(declineAfter('non_idempotent'))).error).toMatchObject({
    code: 'TOOL_OUTCOME_UNKNOWN',
    message: expect.stringContaining('took effect: "pay"'),
  });
  expect((await runDurably(declineAfter('pure'))).error).toMatchObject({
    code: 'TOOL_FAILED',
    message: 'Out of stock',
  });
});

it('applies the timeout to code between operations, and not to waits', async () => {
  const result = await runDurably((context) => context.sleep({ durationMs: DAY_MS }).then(() => never), {
    timeoutMs: 20,
  });
  expect(result).toMatchObject({ elapsedMs: DAY_MS, error: { code: 'TOOL_TIMEOUT' } });
});

it("emits a generator's progress and applies its effects once", async () => {
  const { events } = await runDurably(async function* (context) {
    yield { kind: 'progress', message: 'Before' };
    yield { kind: 'effect', effect: { type: 'newMessages', messages: [{ role: 'user', content: 'Note' }] } };
    await context.sleep({ durationMs: DAY_MS });
    yield { kind: 'progress', message: 'After' };
  });
  expect(events.filter(({ type }) => type === 'tool_progress').map(({ progress }) => progress.message)).toEqual([
    'Before',
    'After',
  ]);
  expect(events.filter(({ type }) => type === 'tool_new_messages')).toHaveLength(1);
});

it.each([
  ['durationMs', (context) => context.sleep({ durationMs: -1 })],
  ['durationMs', (context) => context.sleep({ durationMs: Infinity })],
  ['until', (context) => context.sleep({ until: new Date('never') })],
  ['timeoutMs', (context) => context.waitForSignal('paid', { timeoutMs: Number.NaN })],
  ['name', (context) => context.runStep('', () => {})],
  ['retry', (context) => context.runStep('pay', () => {}, { retry: { maxAttempts: 2 } })],
  ['reason', (context) => context.requestApproval({})],
  ['auditor', (context) => context.runSubagent('auditor', 'Check')],
])('refuses a bad %s, and records no operation', async (name, execute) => {
  const { error, events } = await runDurably(execute);
  expect(error).toMatchObject({
    code: expect.stringMatching(/INPUT_INVALID$/),
    message: expect.stringContaining(name),
  });
  expect(events.filter(({ type }) => /^(step|wait|permission)_/.test(type))).toEqual([]);
});

it('refuses an operation inside a step or in a tool that is not durable, and a reconcile on a durable tool', async () => {
  const nested = await runDurably((context) =>
    context.runStep('outer', () => setTimeout(1).then(() => context.sleep({ durationMs: 1 })), { sideEffect: 'pure' }),
  );
  expect(nested.error.message).toContain('inside a step');
  expect(
    (await runDurably((context) => context.sleep({ durationMs: 1 }), { durable: false, kind: 'readonly' })).error.code,
  ).toBe('TOOL_NOT_DURABLE');
  expect(() =>
    defineTool({
      name: 'pay',
      description: '',
      kind: 'execute',
      durable: true,
      execute() {},
      reconcile: () => ({ status: 'unknown' }),
    }),
  ).toThrow(/runStep/);
});

it.each([
  ['renames a step', (context, pay) => context.runStep('charge', pay)],
  ['returns early', () => 'Done'],
  ['inserts a step', (context, pay) => context.runStep('pay', pay).then(() => context.runStep('pay', pay))],
])('blocks when changed code %s, runs no step, and continues once it is restored', async (_change, changed) => {
  const pay = vi.fn(() => 'paid');
  const executeOriginal = (context) => context.runStep('pay', pay).then(() => context.sleep({ durationMs: DAY_MS }));
  const fixture = createFixture(executeOriginal);
  await fixture.start();
  fixture.execute = (context) => changed(context, pay);
  await expect(fixture.advance(DAY_MS)).rejects.toMatchObject({ code: 'DURABLE_TOOL_DIVERGED' });
  fixture.execute = executeOriginal;
  expect((await fixture.resume()).status).toBe('succeeded');
  expect(pay).toHaveBeenCalledOnce();
});

describe('a step that a shutdown abandoned', () => {
  async function abandonStep(stepOptions, agentOptions = {}) {
    const started = createLatch();
    const pay = vi.fn(() => 'paid again').mockImplementationOnce(() => (started.open(), never));
    const fixture = createFixture((context) => context.runStep('pay', pay, stepOptions), agentOptions);
    const agent = fixture.createAgent();
    const running = agent.run('Go', target).catch(() => {});
    await started.opened;
    await agent.close({ timeoutMs: 0 });
    await running;
    return { fixture, pay };
  }

  it.each([
    [{ sideEffect: 'idempotent' }, 'paid again', 2],
    [{ reconcile: () => ({ status: 'not_started' }) }, 'paid again', 2],
    [{ reconcile: () => ({ status: 'completed', result: 'found' }) }, 'found', 1],
  ])('continues with the options %o', async (options, text, callCount) => {
    const { fixture, pay } = await abandonStep(options);
    expect((await fixture.resume()).text).toBe(text);
    expect(pay).toHaveBeenCalledTimes(callCount);
  });

  it('blocks the request until an operator supplies its result', async () => {
    const { fixture, pay } = await abandonStep({});
    const { recoveryPlan } = await fixture.resume().catch((error) => error);
    const [[{ idempotencyKey }]] = pay.mock.calls;
    expect(recoveryPlan.unknownToolAttempts).toMatchObject([
      { toolName: 'collect', stepName: 'pay', toolAttemptId: idempotencyKey },
    ]);
    const coordinator = await DurableSessionRecoveryCoordinator.open(fixture.store, target.sessionId);
    await coordinator.reconcileToolOutcome({
      toolAttemptId: idempotencyKey,
      outcome: { status: 'completed', result: { receipt: 9 } },
    });
    expect((await fixture.resume()).text).toBe('{"receipt":9}');
    expect(pay).toHaveBeenCalledOnce();
  });

  it("is reported to the model under onUnknownOutcome: 'report'", async () => {
    const { fixture } = await abandonStep({}, { onUnknownOutcome: 'report' });
    expect((await fixture.resume()).text).toContain('may have happened: "pay"');
  });
});

it('finishes the running step on a handoff, and leaves the next one to the successor', async () => {
  const [started, finished] = [createLatch(), createLatch()];
  const ship = vi.fn();
  const fixture = createFixture(async (context) => {
    await context.runStep('pay', () => (started.open(), finished.opened));
    await context.runStep('ship', ship);
  });
  const agent = fixture.createAgent();
  const running = agent.run('Go', target).catch((error) => error.code);
  await started.opened;
  const closed = agent.close();
  await setTimeout(0).then(() => finished.open());
  await closed;
  expect(await running).toBe('SESSION_HANDED_OFF');
  expect(ship).not.toHaveBeenCalled();
  expect((await fixture.resume()).status).toBe('succeeded');
  expect(await fixture.readEvents('step_started')).toHaveLength(2);
});

describe('middleware around a durable call', () => {
  const chargeAndSleep = async (context) => {
    await context.runStep('charge', () => 'paid');
    await context.sleep({ durationMs: DAY_MS });
    return 'Done';
  };

  it.each(['before', 'after'])('times out if it hangs %s next()', async (when) => {
    const isHanging = createLatch();
    const hang = () => (isHanging.open(), never);
    const middleware = { tool: [(_call, next) => (when === 'before' ? hang() : next().finally(hang))] };
    const fixture = createFixture(chargeAndSleep, { middleware, toolTimeoutMs: 1_000 });
    const running = fixture.start();
    await isHanging.opened;
    await fixture.clock.advance(1_000);
    const [{ error }] = (await running).toolCalls;
    expect(error.code).toBe('TOOL_TIMEOUT');
    expect(error.message.includes('took effect: "charge"')).toBe(when === 'after');
  });

  it('does not count the time of steps and waits', async () => {
    const execute = async (context) => {
      for (let count = 0; count < 3; count++) await context.runStep('work', () => fixture.clock.advance(600));
      return chargeAndSleep(context);
    };
    const fixture = createFixture(execute, { middleware: { tool: [(_call, next) => next()] }, toolTimeoutMs: 1_000 });
    await fixture.start();
    expect(await fixture.advance(DAY_MS)).toMatchObject({ status: 'succeeded', text: 'Done' });
  });
});

it('emits progress once, and runs a step that is not awaited, when operations are concurrent', async () => {
  const stepNames = [];
  const { events } = await runDurably(async function* (context) {
    const runStep = (name) => context.runStep(name, () => stepNames.push(name));
    yield { kind: 'progress', message: 'Started' };
    await Promise.all([runStep('a'), runStep('b')]);
    yield { kind: 'progress', message: 'Finished' };
    void runStep('c');
  });
  expect(events.flatMap(({ progress }) => progress?.message ?? [])).toEqual(['Started', 'Finished']);
  expect(stepNames).toEqual(['a', 'b', 'c']);
});

it('leaves the promises of other code unchanged', async () => {
  let foreign;
  const started = createLatch();
  void started.opened.then(() => void (foreign = Promise.resolve(1)));
  await runDurably(async (context) => {
    await Promise.all([context.runStep('a', () => 1), context.runStep('b', () => 2)]);
    started.open();
  });
  expect(Object.getPrototypeOf(foreign)).toBe(Promise.prototype);
});
