import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import {
  createAgent,
  createServerSession,
  createSession,
  definePlugin,
  forkSession,
  prompt,
  resumeSession,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  sendAndDrain,
  callTools,
  drainStream,
  getLastModelMessages,
  never,
  filterByType,
  openSession,
  getUserContents,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const yolo = { permissionMode: 'yolo' };
const rejectWithError = () => Promise.reject(new Error('boom'));

describe('hooks', () => {
  it('fire in order, and their edits chain', async () => {
    const fired = [];
    const recordHookEvent = ({ event }) => void fired.push(event);
    const createEditHook = (key, change) => (input) => ({ action: 'continue', [key]: change(input) });
    const double = createEditHook('modifiedInput', ({ toolInput }) => ({ n: toolInput.n * 2 }));
    const act = createRecordingTool('act');
    const { session, model } = await openSession([callTools(['act', { n: 1 }]), callTools(['bad', { n: 1 }]), 'Done'], {
      tools: [act, createRecordingTool('bad', { kind: 'readonly', execute: rejectWithError })],
      confirmationHandler: () => ({ outcome: 'allow_once' }),
      hooks: {
        SessionStart: [recordHookEvent],
        UserPromptSubmit: [recordHookEvent, createEditHook('modifiedInput', ({ userPrompt }) => `${userPrompt}!`)],
        PreToolUse: [recordHookEvent, double, double],
        PermissionRequest: [recordHookEvent],
        PostToolUse: [recordHookEvent, createEditHook('modifiedOutput', ({ toolOutput }) => toolOutput.toUpperCase())],
        PostToolUseFailure: [recordHookEvent, createEditHook('modifiedOutput', () => 'Try later')],
        TaskCompleted: [recordHookEvent, createEditHook('modifiedOutput', ({ text }) => `${text}.`)],
        SessionEnd: [recordHookEvent],
      },
    });
    expect((await sendAndDrain(session)).at(-1).content).toBe('Done.');
    await session.close();
    expect(fired.join(' ')).toBe(
      'SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreToolUse PostToolUseFailure TaskCompleted SessionEnd',
    );
    expect(act.runs).toEqual([{ n: 4 }]);
    expect(
      getLastModelMessages(model)
        .filter(({ role }) => role !== 'assistant')
        .map(({ content }) => content),
    ).toEqual(['Go!', 'ACT DONE', 'Try later']);
  });

  it.each([
    ['PreToolUse', rejectWithError, 0, /threw: boom/, 'result'],
    ['PreToolUse', () => never, 0, /within "hookTimeoutMs" \(20 ms\)/, 'result'],
    ['PreToolUse', () => ({ action: 'skip', reason: 'Not today' }), 0, /Not today/, 'result'],
    ['PreToolUse', () => ({ action: 'abort', reason: 'Stop' }), 0, /Stop/, 'error'],
    ['PostToolUse', rejectWithError, 1, /ran; its output was withheld/, 'result'],
    ['PostToolUse', () => never, 1, /ran; its output was withheld/, 'result'],
  ])('fail closed: %s (%#)', async (event, hook, runs, output, last) => {
    const act = createRecordingTool('act');
    const { session } = await openSession([callTools('act'), 'Done', 'Done'], {
      tools: [act],
      hooks: { [event]: [hook] },
      hookTimeoutMs: 20,
      ...yolo,
    });
    const events = await sendAndDrain(session);
    expect([act.runs.length, filterByType(events, 'tool_result')[0].output, events.at(-1).type]).toEqual([
      runs,
      expect.stringMatching(output),
      last,
    ]);
    expect((await sendAndDrain(session)).at(-1).content).toBe('Done');
  });

  it('fail only the request when a prompt hook hangs, and cannot block close()', async () => {
    const hooks = {
      UserPromptSubmit: [({ userPrompt }) => (userPrompt === 'hang' ? never : undefined)],
      SessionEnd: [() => never],
    };
    const warnings = [];
    const logger = { ...console, warn: (message) => warnings.push(message) };
    const { session, model } = await openSession(['Done'], {
      hooks,
      hookTimeoutMs: 20,
      sessionEndHookTimeoutMs: 10,
      logger,
    });
    expect((await sendAndDrain(session, 'hang')).at(-1).code).toBe('HOOK_TIMEOUT');
    await sendAndDrain(session);
    await session.close();
    expect([getUserContents(getLastModelMessages(model)), warnings]).toEqual([
      ['Go'],
      [expect.stringMatching(/SessionEnd/)],
    ]);
  });

  it('can refuse a session', async () => {
    await expect(openSession([], { hooks: { SessionStart: [() => ({ action: 'abort' })] } })).rejects.toMatchObject({
      code: 'HOOK_ABORTED',
    });
  });
});

describe('middleware', () => {
  it("wraps in order, with a plugin's innermost", async () => {
    const wrapTool = (name) => async (_call, next) => `${name}(${(await next()).content})`;
    const wrapModel = (name) => (request, next) => next({ ...request, system: `${request.system ?? ''}${name}` });
    const plugin = definePlugin({
      name: 'p',
      tools: [createRecordingTool('act')],
      middleware: { tool: [wrapTool('c')], model: [wrapModel('c')] },
    });
    const middleware = { tool: [wrapTool('a'), wrapTool('b')], model: [wrapModel('a'), wrapModel('b')] };
    const { session, model } = await openSession([callTools('act'), 'Done'], {
      middleware,
      plugins: [plugin],
      ...yolo,
    });
    expect(filterByType(await sendAndDrain(session), 'tool_result')[0].output).toBe('a(b(c(act done)))');
    expect(model.requests[0].system).toBe('abc');
  });

  it('streams a response that it returns without calling the model', async () => {
    const getCachedResponse = () => ({ content: [{ type: 'text', text: 'Cached' }], finishReason: 'stop' });
    const { session } = await openSession([], { middleware: { model: [getCachedResponse] } });
    expect(filterByType(await sendAndDrain(session), 'content')).toMatchObject([{ delta: 'Cached' }]);
  });

  it('cannot run a non-idempotent tool twice', async () => {
    const pay = createRecordingTool('pay', { execute: rejectWithError });
    const { session } = await openSession([callTools('pay'), 'Done'], {
      tools: [pay],
      middleware: { tool: [(_, next) => next().catch(next)] },
      ...yolo,
    });
    await sendAndDrain(session);
    expect(pay.runs).toHaveLength(1);
  });
});

describe('settings', () => {
  it('are logged, without the environment, and hold after a resume', async () => {
    const look = createRecordingTool('look', { execute: (_, { context }) => context });
    const options = { model: 'a', storagePath: createTempDirectory(), tools: [look] };
    const first = await createServerSession({ ...options, provider: scriptedModel([]) });
    await first.setModel('b');
    first.setPermissionMode('yolo');
    first.setMaxTurns(1);
    first.setDefaultContext({ id: 'c', environment: { SECRET: 'hunter2' } });
    expect(first.getDefaultContext()).toEqual({ id: 'c', environment: { SECRET: 'hunter2' } });
    await first.close();

    const provider = scriptedModel([callTools('look')]);
    const second = await resumeSession({ ...options, provider, sessionId: first.sessionId });
    const events = await sendAndDrain(second, 'Go', { context: { environment: { CI: '1' } } });
    expect([provider.requests[0].model, events.at(-1).stopReason]).toEqual(['b', 'turn_limit']);
    expect(JSON.parse(filterByType(events, 'tool_result')[0].output)).toEqual({ id: 'c', environment: { CI: '1' } });
    expect((await second.supportedModels())[0].id).toBe('b');
    await second.close();
  });

  it("do not let a request widen an agent's roots, or a resume give a server session a shell", async () => {
    const createRootContext = (path) => ({ capabilities: { filesystem: { roots: [path] } } });
    const [dir, provider] = [createTempDirectory(), scriptedModel(() => 'OK')];
    const agent = createAgent({ provider, model: 'm', defaultContext: createRootContext(`${dir}/inner`) });
    await expect(agent.run('Go', { context: createRootContext(dir) })).rejects.toMatchObject({
      code: 'PATH_OUTSIDE_ROOTS',
    });

    const options = { provider, model: 'm', storagePath: dir, sessionId: 's', defaultContext: createRootContext(dir) };
    await (await createServerSession(options)).close();
    const session = await resumeSession(options);
    await sendAndDrain(session);
    expect(provider.requests.at(-1).tools).toEqual([]);
    await session.close();
  });

  const base = { provider: scriptedModel([]), model: 'm' };
  it.each([
    [{ ...base, maxTurn: 3 }, 'CONFIG_INVALID', /Did you mean "maxTurns"/],
    [{ ...base, storagPath: 'x' }, 'CONFIG_INVALID', /Did you mean "storagePath"/],
    [{ ...base, limits: { maxCost: 3 } }, 'CONFIG_INVALID', /limits.maxCost.*maxCostUsd/],
    [{ ...base, maxTurns: 0 }, 'CONFIG_INVALID', /maxTurns/],
    [{ ...base, tools: [{ name: 'a' }] }, 'CONFIG_INVALID', /defineTool/],
    [{ ...base, tools: [createRecordingTool('a'), createRecordingTool('a')] }, 'CONFIG_INVALID', /Two tools/],
    [{ ...base, executionLease: {} }, 'CONFIG_INVALID', /executionLease/],
    [{ ...base, limits: { maxCostUsd: 1 } }, 'CONFIG_INVALID', /price/],
    [{ provider: base.provider }, 'CONFIG_INVALID', /"model" is required/],
    [{ ...base, provider: { type: 'deepseek', apiKey: '' } }, 'PROVIDER_KEY_MISSING', /key/i],
    [{ ...base, sessionId: '../up' }, 'INPUT_INVALID', /path/],
    [{ ...base, storagePath: '/dev/null/x' }, expect.stringMatching(/^SESSION_JSONL_/), /dev\/null/],
  ])('are refused with the cause (%#)', async (options, code, message) => {
    await expect(createSession(options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  it.each(['', ' ', 7, [], [{ type: 'image', mediaType: 'image/bmp', data: 'aGk=' }]])(
    'refuse the message %j',
    async (message) => {
      const { session } = await openSession([]);
      await expect(session.send(message)).rejects.toMatchObject({ code: 'INPUT_INVALID' });
    },
  );
});

describe('a fork', () => {
  it('copies whole rounds and no open request, and is independent of its source', async () => {
    const options = {
      model: 'test',
      storagePath: createTempDirectory(),
      tools: [createRecordingTool('look', { kind: 'readonly' }), createRecordingTool('pay')],
    };
    const { session } = await openSession([callTools('look'), 'One', callTools('pay')], options);
    await sendAndDrain(session, 'first');
    await sendAndDrain(session, 'second');
    await session.send('queued');

    const whole = await session.fork();
    expect(whole.messages.slice(0, -1)).toEqual(session.messages);
    expect(whole.messages.at(-1)).toMatchObject({ role: 'tool', toolName: 'pay', isError: true });
    expect([whole.getPendingDecisions(), whole.getPendingInputs()]).toEqual([[], []]);
    await whole.close();

    const provider = scriptedModel(['Branch']);
    const branch = await forkSession({
      ...options,
      provider,
      sessionId: session.sessionId,
      messageId: session.messages[1].id,
    });
    await sendAndDrain(branch, 'instead');
    expect(getLastModelMessages(provider).map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'user']);
    expect(session.messages).toHaveLength(6);
    await branch.close();
    await expect(session.fork({ messageId: 'nope' })).rejects.toMatchObject({ code: 'INPUT_INVALID' });
  });
});

describe('structured output', () => {
  const outputFormat = v.object({
    on: v.pipe(
      v.string(),
      v.transform((text) => new Date(text)),
    ),
  });

  it('is corrected by the model, and returned parsed', async () => {
    const provider = scriptedModel(['Soon', '{"on":1}', '```json\n{"on":"2030-01-02"}\n```']);
    const { output, turnsCount } = await prompt('When?', { provider, model: 'm', outputFormat });
    expect([output, turnsCount]).toEqual([{ on: new Date('2030-01-02') }, 3]);
    expect(provider.requests[0].outputSchema).toMatchObject({ required: ['on'] });
  });

  it('has its defaults and transforms in events and in the log too, applied once', async () => {
    const cents = v.pipe(
      v.number(),
      v.transform((dollars) => dollars * 100),
    );
    const options = { outputFormat: v.object({ cents, currency: v.optional(v.string(), 'USD') }) };
    const [answer, output] = ['{"cents":2,"extra":1}', { cents: 200, currency: 'USD' }];
    const { session } = await openSession([answer], { ...options, storagePath: createTempDirectory() });
    expect((await sendAndDrain(session)).at(-1).output).toEqual(output);
    expect(session.getDurableProjection().lastResult.output).toEqual(output);
    expect((await prompt('Go', { ...options, provider: scriptedModel([answer]), model: 'm' })).output).toEqual(output);
  });

  it('fails after two corrections', async () => {
    const run = await createAgent({ provider: scriptedModel(() => 'No'), model: 'm', outputFormat }).run('When?');
    expect(run).toMatchObject({ status: 'failed', turns: 3, error: { code: 'OUTPUT_INVALID' } });
  });
});

it('resumes a request that has guardrails of its own once they are given again', async () => {
  const guardrails = [{ name: 'no', stage: 'output', evaluate: () => ({ action: 'block' }) }];
  const options = { provider: scriptedModel(['Hi']), model: 'm', storagePath: createTempDirectory(), sessionId: 's' };
  const first = await createSession(options);
  await first.send('Go', { guardrails });
  await first.suspendForHandoff();
  await expect(resumeSession(options)).rejects.toMatchObject({ code: 'REQUEST_POLICY_MISSING' });
  const second = await resumeSession({ ...options, request: { guardrails } });
  expect((await drainStream(second.stream())).at(-1).code).toBe('GUARDRAIL_BLOCKED');
  await second.close();
});

it('passes sampling options to the model only when they are set, and the browser capability to tools', async () => {
  const plain = await openSession(['Hi']);
  await sendAndDrain(plain.session);
  const unset = { temperature: undefined, maxOutputTokens: undefined, thinking: undefined, providerOptions: undefined };
  expect(plain.model.requests[0]).toMatchObject(unset);

  const sent = { temperature: 0, maxOutputTokens: 4_000, providerOptions: { top_k: 5 } };
  const look = createRecordingTool('look', {
    kind: 'readonly',
    execute: (_, { context }) => context.capabilities.browser.tabId,
  });
  const { session, model } = await openSession([callTools('look'), 'Hi'], {
    ...sent,
    thinkingEnabled: true,
    thinkingBudget: 2_000,
    tools: [look],
  });
  await sendAndDrain(session, 'Go', { context: { capabilities: { browser: { tabId: 'tab-1' } } } });
  expect(model.requests[0]).toMatchObject({ ...sent, thinking: { enabled: true, budgetTokens: 2_000 } });
  expect(getLastModelMessages(model).at(-1).content).toBe('tab-1');
});
