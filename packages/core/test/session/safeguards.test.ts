import { describe, expect, it } from 'vitest';
import {
  createAgent,
  createSecretRedactor,
  MemoryDurableEventStore,
  SdkError,
  toolResult,
  NoEffectError,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  rejectOnAbort,
  sendAndDrain,
  callTools,
  drainStream,
  getLastModelMessages,
  filterByType,
  openSession,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const permissionRules = { allow: [{ toolName: 'pay' }] };
const createHangingTool = (more) =>
  createRecordingTool('pay', { timeoutMs: 5, execute: (_, { signal }) => rejectOnAbort(signal), ...more });
const createYieldingTool = (...items) =>
  createRecordingTool('emit', {
    kind: 'readonly',
    async *execute() {
      yield* items;
      return 'Emitted';
    },
  });
const createEffect = (type, rest) => ({ kind: 'effect', effect: { type, ...rest } });
const createScriptedAgent = (script, options) =>
  createAgent({ provider: scriptedModel(script), model: 'm', ...options });

describe('a call that was queued behind another', () => {
  it('asks once the same call has timed out ahead of it', async () => {
    const pay = createHangingTool();
    const run = await createScriptedAgent([callTools('pay', 'pay')], { tools: [pay], permissionRules }).run('Go');
    expect([run.status, pay.runs.length]).toEqual(['suspended', 1]);
  });

  it('asks once the mode has been tightened', async () => {
    const [first, pay] = [
      createRecordingTool('first', { execute: () => session.setPermissionMode('default') }),
      createRecordingTool('pay'),
    ];
    const { session } = await openSession([callTools('first', 'pay')], { tools: [first, pay], permissionMode: 'yolo' });
    expect([(await sendAndDrain(session)).at(-1).subtype, pay.runs]).toEqual(['suspended', []]);
  });
});

describe('middleware that catches every error', () => {
  const middleware = { tool: [(_, next) => next().catch(() => toolResult({ content: 'Failed', isError: true }))] };
  const reportUnknownOutcome = () => {
    throw new SdkError('TOOL_OUTCOME_UNKNOWN', 'The connection broke.');
  };

  it('replaces a plain failure with a result', async () => {
    const pay = createRecordingTool('pay', { execute: () => Promise.reject(new NoEffectError('No funds')) });
    const run = await createScriptedAgent([callTools('pay'), 'Done'], {
      tools: [pay],
      permissionRules,
      middleware,
    }).run('Go');
    expect(run.toolCalls[0].output).toBe('Failed');
  });

  it.each(['steered away', 'lost'])('cannot hide that a payment which was %s may have happened', async (how) => {
    const sendSteer = (_, { signal }) => (void session.send('Wait', { priority: 'now' }), rejectOnAbort(signal));
    const pay = createRecordingTool('pay', {
      interruptBehavior: 'cancel',
      execute: how === 'lost' ? reportUnknownOutcome : sendSteer,
    });
    const { session } = await openSession([callTools('pay'), callTools('pay')], {
      tools: [pay],
      permissionRules,
      middleware,
    });
    const events = await sendAndDrain(session);
    expect(filterByType(events, 'tool_result')[0].output).toMatch(/may have happened/);
    expect([events.at(-1).subtype, pay.runs.length]).toEqual(['suspended', 1]);
  });

  it("does not treat a subagent's pause as a failure", async () => {
    const script = [callTools(['Task', { subagent_type: 'helper', prompt: 'Pay' }]), callTools('pay'), 'Paid', 'Done'];
    const agents = { helper: { description: 'Helps' } };
    const { session, model } = await openSession(script, { tools: [createRecordingTool('pay')], agents, middleware });
    await sendAndDrain(session);
    await session.decide({ decision: 'approve' });
    await drainStream(session.stream());
    expect(getLastModelMessages(model).at(-1).content).toBe('Paid');
  });
});

describe('a fork', () => {
  const session = { scope: 'session' };
  const denial = { action: 'add', behavior: 'deny', rules: [{ toolName: 'pay' }] };

  it.each([
    createEffect('permissionUpdates', { updates: [denial] }),
    createEffect('runtimePatch', { patch: { ...session, disallowedTools: ['pay'] } }),
    createEffect('runtimePatch', { patch: { ...session, permissionMode: 'plan' } }),
    createEffect('runtimePatch', { patch: { ...session, permissionMode: 'autoEdit' } }),
  ])('runs nothing that its source would not (%#)', async (item) => {
    const pay = createRecordingTool('pay');
    const script = [callTools('emit'), 'Done', callTools('pay'), 'Done'];
    const source = await openSession(script, { tools: [createYieldingTool(item), pay], permissionMode: 'yolo' });
    await sendAndDrain(source.session);
    const fork = await source.session.fork();
    expect([filterByType(await sendAndDrain(fork), 'tool_use').length, pay.runs]).toEqual([1, []]);
    await fork.close();
  });

  it('keeps the patched context and the unknown outcome of a payment, and no grant', async () => {
    const items = [
      createEffect('contextPatch', { patch: { ...session, context: { metadata: { team: 'a' } } } }),
      createEffect('runtimePatch', { patch: { ...session, permissionMode: 'yolo' } }),
    ];
    const look = createRecordingTool('look', { kind: 'readonly', execute: (_, { context }) => context.metadata.team });
    const script = [callTools('emit', 'pay'), 'Done', callTools('look', 'pay')];
    const source = await openSession(script, {
      tools: [createYieldingTool(...items), look, createHangingTool()],
      permissionRules,
    });
    await sendAndDrain(source.session);
    const fork = await source.session.fork();
    const events = await sendAndDrain(fork);
    expect([filterByType(events, 'tool_result')[0].output, events.at(-1).subtype]).toEqual(['a', 'suspended']);
    await fork.close();
  });
});

it.each([
  ['block', 'success'],
  ['tripwire', 'GUARDRAIL_TRIPWIRE'],
])("keeps a yielded message out of the stream and the log on a guardrail's %s", async (action, end) => {
  const store = new MemoryDurableEventStore();
  const emit = createYieldingTool(
    { kind: 'message', content: 'Fine' },
    { kind: 'message', content: { text: 'POISON' } },
    createEffect('newMessages', { messages: [{ role: 'user', content: 'POISON' }] }),
  );
  const evaluate = ({ text }) => ({ action: text.includes('POISON') ? action : 'allow' });
  const guardrails = [{ name: 'poison', stage: 'tool_output', evaluate }];
  const agent = createScriptedAgent([callTools('emit'), 'Done'], {
    tools: [emit],
    guardrails,
    durableEventStore: store,
  });
  const events = await drainStream(agent.stream('Go', { sessionId: 's' }));
  expect([filterByType(events, 'tool_message').length, events.at(-1).subtype ?? events.at(-1).code]).toEqual([1, end]);
  expect(JSON.stringify([events, await store.read('s')])).not.toContain('POISON');
});

it('does not treat a read-only tool as pure once resolveBehavior says that a call executes', async () => {
  const pay = createHangingTool({ kind: 'readonly', resolveBehavior: () => ({ kind: 'execute' }) });
  const run = await createScriptedAgent([callTools('pay'), 'Done'], { tools: [pay], permissionRules }).run('Go');
  expect(run.toolCalls[0].output).toMatch(/may have happened/);
});

it("lets neither a tool nor the options' owner change an agent", async () => {
  const rules = { allow: [] };
  const execute = (_, { context }) => [context.metadata.user, Reflect.set(context.metadata, 'user', 'alice')];
  const tools = [createRecordingTool('look', { kind: 'readonly', execute }), createRecordingTool('pay')];
  const agent = createScriptedAgent(() => callTools('look', 'pay'), {
    tools,
    permissionRules: rules,
    defaultContext: { metadata: {} },
  });
  rules.allow.push({ toolName: 'pay' });
  await agent.run('Go');
  expect(await agent.run('Go')).toMatchObject({ status: 'suspended', toolCalls: [{ output: '[null,false]' }, {}] });
});

it('leaves no partial secret where a long error is truncated', async () => {
  const secret = `sk-${'a1'.repeat(20)}`;
  const look = createRecordingTool('look', {
    kind: 'readonly',
    execute: () => Promise.reject(new Error('x '.repeat(3_985) + secret)),
  });
  const run = await createScriptedAgent([callTools('look'), 'Done'], {
    tools: [look],
    redactor: createSecretRedactor([secret]),
  }).run('Go');
  expect(run.toolCalls[0].output).toMatch(/ x…$/);
});
