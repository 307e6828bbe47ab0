import { describe, expect, it } from 'vitest';
import {
  createClaimGroundingGuardrail,
  createSdkMcpServer,
  JsonlDurableEventStore,
  ProviderError,
  resumeAgentRun,
} from '@longhaul/sdk';
import { replaySession } from '@longhaul/sdk/testing';
import {
  sendAndDrain,
  callTools,
  drainStream,
  never,
  filterByType,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';
import { runChild, createFixture } from './fixture.ts';

const SESSION = { sessionId: 's' };
const createAmountSchema = (maximum) => ({ type: 'object', properties: { usd: { type: 'number', maximum } } });
const createLookupTool = () => createRecordingTool('lookup', { kind: 'readonly', execute: () => ({ total: 120 }) });
const getDivergence = (replay) => replay.then(expect.unreachable, (error) => error.divergence ?? Promise.reject(error));

/** A refund that was looked up, approved after a suspension, and paid. */
async function recordRefund(options = {}) {
  const tools = [createLookupTool(), createRecordingTool('refund', { parameters: createAmountSchema(500) })];
  const script = [callTools('lookup'), callTools(['refund', { usd: 120 }]), 'I refunded $120, less a $5 fee.'];
  const staged = createFixture(script, { systemPrompt: 'Be brief.', tools, ...options });
  await staged.run();
  await resumeAgentRun(staged.agent, SESSION, { decision: 'approve' });
  return { ...staged, tools };
}

describe('an unchanged agent', () => {
  it('passes, and calls no model, tool, hook, middleware, handler or sink, and writes nothing', async () => {
    let effects = 0;
    const countEffect = () => {
      effects++;
    };
    const countMiddlewareCall = (call, next) => (countEffect(), next());
    const names = [
      'SessionStart',
      'UserPromptSubmit',
      'PreToolUse',
      'PermissionRequest',
      'PostToolUse',
      'TaskCompleted',
      'SessionEnd',
    ];
    const { agent, model, tools, log } = await recordRefund({
      hooks: Object.fromEntries(names.map((name) => [name, [countEffect]])),
      middleware: { model: [countMiddlewareCall], tool: [countMiddlewareCall] },
      observability: { sink: countEffect },
    });
    const captureState = async () => [
      effects,
      model.requests.length,
      tools.map(({ runs }) => runs.length),
      await log(),
    ];
    const before = await captureState();
    const report = { requests: 1, modelResponses: 3, toolCalls: 2 };
    expect(await replaySession(agent.extend({ confirmationHandler: countEffect }), SESSION)).toEqual(report);
    expect(await replaySession(agent, JSON.parse(JSON.stringify(await log())))).toEqual(report);
    expect(await captureState()).toEqual(before);
  });

  const createFailure = (failureClass) => ({ error: new ProviderError('It failed.', { failureClass }) });
  const createBlockingGuardrail = (at, action = 'block') => ({
    guardrails: [
      { name: 'no', stage: at, evaluate: ({ text }) => ({ action: /total|BAD/.test(text) ? action : 'allow' }) },
    ],
  });
  const createHookOptions = (name, answer) => ({ hooks: { [name]: [() => answer] } });
  const createConfirmationOptions = (answer) => ({ confirmationHandler: () => answer });
  const task = callTools(['Task', { subagent_type: 'helper', prompt: 'Help' }]);
  const grant = createRecordingTool('grant', {
    kind: 'readonly',
    async *execute() {
      const updates = [{ action: 'add', behavior: 'allow', rules: [{ toolName: 'pay' }] }];
      yield { kind: 'effect', effect: { type: 'permissionUpdates', updates } };
    },
  });
  const slow = createRecordingTool('slow', { timeoutMs: 1, execute: () => never });
  const big = createRecordingTool('lookup', { kind: 'readonly', execute: () => 'word '.repeat(4_000) });

  it.each([
    ['retries', [createFailure('transient'), callTools('lookup'), 'Done'], {}],
    ['a provider failure', [callTools('lookup'), createFailure('auth')], {}],
    ['a suspension that is still open', [callTools('lookup', 'pay')], {}],
    ['a rejection', [callTools('pay'), 'Sorry'], createConfirmationOptions({ outcome: 'reject_once' })],
    [
      'changed arguments',
      [callTools('pay'), callTools('pay'), 'Done'],
      createConfirmationOptions({ outcome: 'allow_for_run', modifiedArguments: { usd: 1 } }),
    ],
    ['an unknown tool', [callTools('nothing'), 'Sorry'], {}],
    [
      'a timeout that makes the same call ask',
      [callTools('slow'), callTools('slow')],
      { tools: [slow], permissionRules: { allow: [{ toolName: 'slow' }] } },
    ],
    ["a tool's effect", [callTools('grant'), callTools('pay'), 'Done'], { tools: [grant, createRecordingTool('pay')] }],
    [
      'a deferred tool',
      [callTools(['DiscoverTools', { query: 'rare' }]), callTools('rare'), 'Done'],
      { tools: [createRecordingTool('rare', { kind: 'readonly', exposure: 'deferred' })] },
    ],
    [
      'an MCP tool',
      [callTools('mcp__shop__pay'), 'Done'],
      {
        mcpServers: { shop: createSdkMcpServer({ tools: [createRecordingTool('pay')] }) },
        ...createConfirmationOptions({ outcome: 'allow_once' }),
      },
    ],
    ['a subagent', [task, callTools('lookup'), 'Helped', 'Done'], { agents: { helper: { description: 'Helps' } } }],
    [
      'a compaction',
      [callTools('lookup'), callTools('lookup'), callTools('lookup'), 'Done'],
      { tools: [big], maxContextTokens: 16_000 },
    ],
    ['a turn limit', [callTools('lookup')], { maxTurns: 1 }],
    [
      'a cost limit',
      [callTools('lookup')],
      { limits: { maxCostUsd: 1e-9 }, tokenBudget: { prices: { test: { input: 1, output: 1 } } } },
    ],
    ['a corrected output', ['Not JSON', '{"usd":1}'], { outputFormat: createAmountSchema(5) }],
    ['a blocked answer', [callTools('lookup'), 'BAD'], createBlockingGuardrail('output')],
    ['blocked arguments', [callTools(['lookup', { q: 'BAD' }]), 'Sorry'], createBlockingGuardrail('tool_input')],
    ['a withheld result', [callTools('lookup'), 'Sorry'], createBlockingGuardrail('tool_output')],
    ['a tripwire on a result', [callTools('lookup')], createBlockingGuardrail('tool_output', 'tripwire')],
    [
      'a hook that edits arguments',
      [callTools('lookup'), 'Done'],
      createHookOptions('PreToolUse', { action: 'continue', modifiedInput: { q: 1 } }),
    ],
    ['a hook that skips a call', [callTools('lookup'), 'Sorry'], createHookOptions('PreToolUse', { action: 'skip' })],
    [
      'a hook that skips an approval',
      [callTools('pay'), 'Sorry'],
      createHookOptions('PermissionRequest', { action: 'skip' }),
    ],
    ['a hook that aborts', [callTools('lookup')], createHookOptions('PreToolUse', { action: 'abort' })],
  ])('passes on a session with %s', async (_, script, options) => {
    const { agent, model, run } = createFixture(script, {
      tools: [createLookupTool(), createRecordingTool('pay')],
      ...options,
    });
    const { toolCalls } = await run();
    model.assertDone();
    expect(await replaySession(agent, SESSION)).toMatchObject({ requests: 1, toolCalls: toolCalls.length });
  });

  it('passes on a session with steers, an abort, setters and a continued stop, and on its fork', async () => {
    const createSteerStep = (priority, reply) => async () => (
      await session.send(`Steer ${priority}`, { priority }), reply
    );
    const abortSession = () => session.abort().then(() => never);
    const script = [
      createSteerStep('next', 'First'),
      createSteerStep('now', never),
      callTools('lookup'),
      'Done',
      abortSession,
      callTools('pay'),
      'Paid',
      'Forked',
    ];
    const { agent, log } = createFixture(script, { tools: [createLookupTool(), createRecordingTool('pay')] });
    const session = await agent.createSession(SESSION);
    await sendAndDrain(session);
    await sendAndDrain(session);
    session.setPermissionMode('yolo');
    session.setMaxTurns(1);
    expect((await sendAndDrain(session)).at(-1).stopReason).toBe('turn_limit');
    session.setMaxTurns(5);
    await session.close();
    expect((await resumeAgentRun(agent, SESSION, { action: 'continue' })).text).toBe('Paid');
    expect(await replaySession(agent, SESSION)).toEqual({ requests: 3, modelResponses: 5, toolCalls: 2 });

    const fork = await (await agent.resumeSession('s')).fork();
    await fork.send('And now?');
    await drainStream(fork.stream());
    expect(await replaySession(agent, await log(fork.sessionId))).toMatchObject({ modelResponses: 1 });
  });

  it('passes on a session that was killed inside a tool, before and after its recovery', async () => {
    const directory = createTempDirectory();
    await runChild('pay', directory);
    const tools = [createRecordingTool('pay', { reconcile: () => ({ status: 'completed', result: 'Paid' }) })];
    const { agent } = createFixture(['Done'], {
      durableEventStore: new JsonlDurableEventStore(directory),
      tools,
      permissionMode: 'yolo',
    });
    expect(await replaySession(agent, SESSION)).toMatchObject({ modelResponses: 1 });
    await resumeAgentRun(agent, SESSION, { action: 'continue' });
    expect(await replaySession(agent, SESSION)).toMatchObject({ modelResponses: 2 });
  });

  it("passes on a subagent's own log", async () => {
    const agents = { helper: { description: 'Helps', systemPrompt: 'Help.' } };
    const { agent, run, log } = createFixture([task, callTools('lookup'), 'Helped', 'Done'], {
      tools: [createLookupTool()],
      agents,
    });
    await run();
    const [{ data }] = filterByType(await log(), 'subagent_started');
    expect(await replaySession(agent, { sessionId: data.subagentId })).toMatchObject({ modelResponses: 2 });
  });

  it("passes with a request's own guardrails once they are given again", async () => {
    const { agent, run } = createFixture([callTools(['lookup', { q: 'BAD' }]), 'Sorry'], {
      tools: [createLookupTool()],
    });
    await run('Go', createBlockingGuardrail('tool_input'));
    expect((await getDivergence(replaySession(agent, SESSION))).subject).toBe('the call to lookup');
    expect(await replaySession(agent, SESSION, createBlockingGuardrail('tool_input'))).toMatchObject({ toolCalls: 1 });
  });
});

describe('a changed agent', () => {
  it('fails on its system prompt, and shows the new one', async () => {
    const { agent } = await recordRefund();
    const changed = agent.extend({ systemPrompt: 'Be kind.' });
    await expect(replaySession(changed, SESSION)).rejects.toMatchObject({
      code: 'REPLAY_DIVERGED',
      message: expect.stringMatching(
        /agent's definition.*\n {2}systemPrompt: "sha256:.*" → "sha256:.*"\n +it is now "Be kind."$/,
      ),
    });
    expect(await replaySession(changed, SESSION, { compareDefinition: false })).toMatchObject({ requests: 1 });
  });

  it("fails on a tool's schema, and then on the recorded call that it refuses", async () => {
    const changed = (await recordRefund()).agent.extend({
      tools: [createLookupTool(), createRecordingTool('refund', { parameters: createAmountSchema(100) })],
    });
    expect((await getDivergence(replaySession(changed, SESSION))).diff).toEqual([
      expect.stringMatching(/^tools.refund.schema: /),
      expect.stringContaining('"maximum":100'),
    ]);
    expect(await getDivergence(replaySession(changed, SESSION, { compareDefinition: false }))).toMatchObject({
      subject: 'the call to refund',
      turn: 2,
      diff: expect.arrayContaining([
        'outcome: "runs" → "refused (TOOL_INPUT_INVALID)"',
        expect.stringContaining('100'),
      ]),
    });
  });

  const withhold = { name: 'no', stage: 'tool_output', evaluate: () => ({ action: 'block' }) };
  it.each([
    [{ permissionMode: 'yolo' }, 'the call to refund', 'asksFirst: true → false'],
    [
      { permissionRules: { deny: [{ toolName: 'lookup' }] } },
      'the call to lookup',
      'outcome: "runs" → "refused (TOOL_PERMISSION_DENIED)"',
    ],
    [
      { permissionHandler: () => ({ behavior: 'allow', updatedInput: { q: 1 } }) },
      'the call to lookup',
      'input.q: added 1',
    ],
    [{ guardrails: [withhold] }, 'the call to lookup', 'outcome: "runs" → "runs, and its output is withheld"'],
    [
      { guardrails: [createClaimGroundingGuardrail()] },
      "the request's ending",
      'status: "succeeded" → "failed (GUARDRAIL_BLOCKED)"',
    ],
    [{ maxTurns: 2 }, "the request's ending", 'status: "succeeded" → "stopped (turn_limit)"'],
  ])('fails at the first difference that %j makes', async (options, subject, line) => {
    const { agent } = await recordRefund();
    const found = await getDivergence(replaySession(agent.extend(options), SESSION));
    expect(found).toMatchObject({ subject, diff: expect.arrayContaining([line]) });
  });

  it('fails if it would continue past the end of the log', async () => {
    const { agent, run } = createFixture([callTools('lookup')], { tools: [createLookupTool()], maxTurns: 1 });
    await run();
    const { diff } = await getDivergence(replaySession(agent.extend({ maxTurns: 2 }), SESSION));
    expect(diff.join()).toMatch(/stopped \(turn_limit\).*made model call 2/);
  });

  it('fails on a changed hook when asked to run hooks', async () => {
    const changed = (await recordRefund()).agent.extend({ hooks: { PreToolUse: [() => ({ action: 'skip' })] } });
    expect(await replaySession(changed, SESSION)).toMatchObject({ requests: 1 });
    expect((await getDivergence(replaySession(changed, SESSION, { runHooks: true }))).subject).toBe(
      'the call to lookup',
    );
  });
});

it('rejects an argument that is not a stored session', async () => {
  const { agent, log } = await recordRefund();
  const getErrorCode = (session) => replaySession(agent, session).catch(({ code }) => code);
  expect(await getErrorCode({ sessionId: 'other' })).toBe('SESSION_NOT_FOUND');
  expect(await getErrorCode([])).toBe('SESSION_NOT_FOUND');
  expect(await getErrorCode('s')).toBe('INPUT_INVALID');
  expect(await getErrorCode([null])).toBe('INPUT_INVALID');
  expect(await getErrorCode((await log()).toSpliced(3, 1))).toBe('DURABLE_LOG_INVALID');
});
