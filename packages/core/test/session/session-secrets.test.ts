import { describe, expect, it } from 'vitest';
import {
  createAgent,
  createSecretRedactor,
  DurableSessionRecoveryCoordinator,
  forkStoredSession,
  MemoryDurableEventStore,
  projectSession,
  projectTimeline,
  resumeAgentRun,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool, never, sendAndDrain } from '@longhaul/test-support/sessions';

const SECRET = 'PLANTED-0123456789';
const environment = { BILLING_TOKEN: SECRET };
const delegate = callTools(['Task', { subagent_type: 'helper', prompt: 'Print it' }]);

function createFixture(script, options = {}) {
  const received = [];
  const logLines = [];
  const printEnvironment = createRecordingTool('print', {
    kind: 'readonly',
    execute(_input, { context, logger }) {
      received.push(context.environment?.BILLING_TOKEN);
      logger.warn(`token ${context.environment?.BILLING_TOKEN}`);
      return `token ${context.environment?.BILLING_TOKEN}`;
    },
  });
  const store = options.durableEventStore ?? new MemoryDurableEventStore();
  const model = scriptedModel(script);
  const writeLine = (...line) => logLines.push(line);
  const agent = createAgent({
    provider: model,
    model: 'test',
    agents: { helper: { description: 'Helps' } },
    logger: { debug: writeLine, info: writeLine, warn: writeLine, error: writeLine },
    ...options,
    durableEventStore: store,
    tools: [printEnvironment, ...(options.tools ?? [])],
  });
  async function findLeaks(sessionId, other = {}) {
    const events = await store.read(sessionId);
    const views = [projectSession(sessionId, events), projectTimeline(events, { capturePayloads: true })];
    const outputs = { model: model.requests, logLines, views, log: events, ...other };
    return Object.keys(outputs).filter((name) => JSON.stringify(outputs[name]).includes('PLANTED'));
  }
  return { agent, model, store, received, findLeaks };
}

const createPatchTool = (getEffect) =>
  createRecordingTool('login', {
    kind: 'readonly',
    async *execute(_input, { context }) {
      yield { kind: 'effect', effect: getEffect(context) };
      return 'Logged in';
    },
  });

describe('a credential in an environment reaches tools and no other output', () => {
  it('from setDefaultContext, in the session, its subagent and its fork', async () => {
    const script = [callTools('print'), delegate, callTools('print'), 'Printed', 'Done', callTools('print'), 'Done'];
    const { agent, received, findLeaks } = createFixture(script);
    await using session = await agent.createSession({ sessionId: 's' });
    session.setDefaultContext({ environment });
    const events = await sendAndDrain(session);
    await using fork = await session.fork({ newSessionId: 'fork' });
    const forkEvents = await sendAndDrain(fork);
    expect(received).toEqual([SECRET, SECRET, SECRET]);
    expect(await findLeaks('s', { events })).toEqual([]);
    expect(await findLeaks('fork', { forkEvents })).toEqual([]);
  });

  it("from a request's context, after another agent instance resumes the request", async () => {
    const tools = [createRecordingTool('pay')];
    const first = createFixture([callTools('pay')], { tools });
    const suspended = await first.agent.run('Go', { sessionId: 's', context: { environment } });
    const second = createFixture([callTools('print'), 'Done'], { tools, durableEventStore: first.store });
    const result = await resumeAgentRun(second.agent, suspended, { decision: 'approve' });
    expect(second.received).toEqual([SECRET]);
    expect(await second.findLeaks('s', { result })).toEqual(['log']);
  });

  it.each([
    { type: 'runtimePatch', patch: { scope: 'session', environment, systemPromptAppend: `Use ${SECRET}` } },
    { type: 'contextPatch', patch: { scope: 'session', context: { environment } } },
  ])('from a $type, when repeated and in a stored fork', async (effect) => {
    const script = [callTools('login'), callTools('login'), callTools('print'), 'Done', callTools('print'), 'Done'];
    const { agent, store, received, findLeaks } = createFixture(script, { tools: [createPatchTool(() => effect)] });
    await using session = await agent.createSession({ sessionId: 's' });
    const events = await sendAndDrain(session);
    const result = await agent.run('Again', { sessionId: await forkStoredSession(store, 's') });
    expect(received).toEqual([SECRET, SECRET]);
    expect(await findLeaks('s', { events })).toEqual(['log']);
    expect(await findLeaks(result.sessionId, { result })).toEqual(['log']);
  });

  it('from the default context, which a patch copies', async () => {
    const login = createPatchTool((context) => ({
      type: 'contextPatch',
      patch: { scope: 'session', context: { environment: { ...context.environment, REGION: 'eu' } } },
    }));
    const { agent, received, findLeaks } = createFixture([callTools('login'), callTools('print'), 'Done'], {
      tools: [login],
      defaultContext: { environment },
    });
    await agent.run('Go', { sessionId: 's' });
    expect(received).toEqual([SECRET]);
    expect(await findLeaks('s')).toEqual([]);
  });

  it("from a subagent's patch, when the subagent repeats it in its answer", async () => {
    const login = createPatchTool(() => ({ type: 'runtimePatch', patch: { scope: 'session', environment } }));
    const { agent, findLeaks } = createFixture([delegate, callTools('login'), `It is ${SECRET}`, 'Done'], {
      tools: [login],
    });
    const result = await agent.run('Go', { sessionId: 's' });
    expect(result.toolCalls[0].output).toBe('It is [REDACTED]');
    expect(await findLeaks('s', { result })).toEqual([]);
  });
});

it.each([
  { status: 'completed', result: { key: SECRET } },
  { status: 'failed', error: { message: `Bad key ${SECRET}` } },
  { status: 'cancelled', reason: `Revoked ${SECRET}` },
])('redacts a $status outcome that the coordinator stored without the agent', async (outcome) => {
  const pay = createRecordingTool('pay', { execute: () => (void agent.close({ timeoutMs: 0 }), never) });
  const { agent, model, store, findLeaks } = createFixture([callTools('pay'), 'Done'], {
    tools: [pay],
    permissionMode: 'yolo',
    redactor: createSecretRedactor([SECRET]),
  });
  await expect(agent.run('Go', { sessionId: 's' })).rejects.toMatchObject({ code: 'SESSION_HANDED_OFF' });
  const coordinator = await DurableSessionRecoveryCoordinator.open(store, 's');
  const [{ toolAttemptId }] = coordinator.getRecoveryPlan().unknownToolAttempts;
  await coordinator.reconcileToolOutcome({ toolAttemptId, outcome });
  const result = await resumeAgentRun(agent, { sessionId: 's' }, { action: 'continue' });
  expect(model.requests.at(-1).messages.at(-1).content).toContain('[REDACTED]');
  expect(await findLeaks('s', { result })).toEqual(['log']);
});

it('stops sending a stored tool result to the model once its value is a known secret', async () => {
  const first = createFixture([callTools('read'), 'Done'], {
    tools: [createRecordingTool('read', { kind: 'readonly', execute: () => SECRET })],
  });
  await first.agent.run('Go', { sessionId: 's' });
  const second = createFixture(['Done'], { durableEventStore: first.store, redactor: createSecretRedactor([SECRET]) });
  await second.agent.run('Again', { sessionId: 's' });
  expect(await second.findLeaks('s')).toEqual(['log']);
});
