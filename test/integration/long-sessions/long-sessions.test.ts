import { describe, expect, it, onTestFinished } from 'vitest';
import {
  createSecretRedactor,
  DurableSessionRecoveryCoordinator,
  forkStoredSession,
  JsonlDurableEventStore,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
  projectSession,
  resumeAgentRun,
} from '@longhaul/sdk';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createRecordingTool, createTempDirectory } from '@longhaul/test-support/sessions';
import { createFixture, readWatchSnapshot, target } from './fixture.ts';

const readMessages = async (store, sessionId = 'chat') =>
  projectSession(sessionId, await store.read(sessionId)).messages;

async function openPostgresStore() {
  const store = new PostgresDurableEventStore({ connectionString: await createTestDatabase() });
  onTestFinished(() => store.close());
  return store;
}

/** A store with only the three required methods. */
function createMinimalStore() {
  const inner = new MemoryDurableEventStore();
  return {
    append: (...args) => inner.append(...args),
    read: (...args) => inner.read(...args),
    getHeadSequence: (...args) => inner.getHeadSequence(...args),
  };
}

const STORES = [
  ['memory', () => new MemoryDurableEventStore(), true],
  ['JSONL', () => new JsonlDurableEventStore(createTempDirectory()), true],
  ['PostgreSQL', openPostgresStore, hasPrerequisite('postgres')],
];

describe.each(STORES)('on the %s store', (_name, openStore, isAvailable) => {
  it.skipIf(!isAvailable)('reads only the snapshot and a short tail for one more message', async () => {
    const { agent, store, run, runRequests, measureReads } = createFixture({}, await openStore());
    await runRequests(100);
    expect(await store.getHeadSequence('chat')).toBeGreaterThan(1_000);
    expect((await measureReads(() => run('Hello'))).events).toBeLessThan(80);
    expect((await measureReads(() => readWatchSnapshot(agent.gateway, { messageLimit: 10 }))).events).toBeLessThan(160);
  });

  it.skipIf(!isAvailable)('reads no image that has left the context', async () => {
    let count = 0;
    const createImage = () => [{ type: 'image', mediaType: 'image/png', data: `${count++}`.padEnd(200_000, 'A') }];
    const tools = [createRecordingTool('screenshot', { kind: 'readonly', execute: createImage })];
    const { model, run, measureReads } = createFixture({ tools, maxContextTokens: 8_000 }, await openStore());
    for (let index = 0; index < 12; index++) await run('/screenshot');
    await run('Thanks');
    const imageCount = model.requests.at(-1).messages.filter(({ content }) => content[0].type === 'image').length;
    expect(imageCount).toBeLessThan(4);
    expect((await measureReads(() => run('Thanks'))).chars).toBeLessThan((imageCount + 0.5) * 200_000);
  });
});

describe.each([...STORES, ['minimal', createMinimalStore, true]])(
  'after many requests on the %s store',
  (_name, openStore, isAvailable) => {
    it.skipIf(!isAvailable)('ignores a repeated commandId, inputId and approval', async () => {
      const { agent, store, pay, run, runRequests } = createFixture({}, await openStore());
      await agent.gateway.send(target, 'First', { commandId: 'command', inputId: 'input' });
      const suspended = await run('/pay {"usd":5}');
      await resumeAgentRun(agent, suspended, { decision: 'approve' });
      await resumeAgentRun(agent, await run('/pay {"usd":6}'), { decision: 'approve' });
      await runRequests(30);
      const messages = await readMessages(store);

      const receipt = await agent.gateway.send(target, 'Again', { commandId: 'command' });
      expect(receipt.inputId).toBe('input');
      await agent.gateway.send(target, 'Again', { commandId: 'other', inputId: 'input' });
      await resumeAgentRun(agent, suspended, { decision: 'approve' });
      await expect(resumeAgentRun(agent, suspended, { decision: 'deny' })).rejects.toMatchObject({
        code: 'DECISION_CONFLICT',
      });
      expect(await readMessages(store)).toEqual(messages);
      expect(pay.runs).toEqual([{ usd: 5 }, { usd: 6 }]);
    });
  },
);

describe('a long session', () => {
  it('still refuses an unbound approval because of a decision that the snapshot omits', async () => {
    const { agent, run, runRequests } = createFixture();
    await resumeAgentRun(agent, await run('/pay'), { decision: 'approve' });
    await runRequests(30);
    await run('/pay {"usd":5000}');
    await expect(resumeAgentRun(agent, target, { decision: 'approve' })).rejects.toMatchObject({
      code: 'DECISION_UNBOUND',
    });
  });

  it('deduplicates on a worker and in the coordinator, and returns the result of an old receipt', async () => {
    const { store, startFleet, measureReads } = createFixture();
    const client = await startFleet();
    const sendInput = async (text, commandId?) => client.result(await client.send(target, text, { commandId }));
    const first = await sendInput('/lookup', 'first');
    await (await DurableSessionRecoveryCoordinator.open(store, 'chat')).abort({ commandId: 'abort' });
    for (let index = 0; index < 60; index++) await sendInput(`Question ${index}`);
    expect((await measureReads(() => sendInput('Hello'))).events).toBeLessThan(200);

    const messages = await readMessages(store);
    expect(await sendInput('Again', 'first')).toEqual({ ...first, version: expect.any(Number) });
    expect(await sendInput('/pay')).toMatchObject({ status: 'suspended' });
    const plan = await (await DurableSessionRecoveryCoordinator.open(store, 'chat')).abort({ commandId: 'abort' });
    expect(plan.action).toBe('resolve_permissions');
    expect(await readMessages(store)).toHaveLength(messages.length + 2);
  });

  it('returns tool outputs and a whole trace for a request that began before the snapshot', async () => {
    const traces = [];
    const steps = ['lookup', 'lookup', 'lookup', 'lookup', 'lookup', 'lookup', 'lookup', 'pay'];
    const middleware = {
      model: [
        (request, next) =>
          traces.length > 0 && steps.length > 0
            ? { content: [{ type: 'tool_call', id: 'c', name: steps.shift(), input: {} }], finishReason: 'tool_calls' }
            : next(request),
      ],
    };
    const { agent, store, run } = createFixture({ middleware, observability: { sink: (trace) => traces.push(trace) } });
    await run('Hello');
    const suspended = await run('Work');
    expect(await store.readSnapshot('chat')).toBeDefined();
    const result = await resumeAgentRun(agent, suspended, { decision: 'approve' });
    expect(result.toolCalls.map(({ output }) => output)).toEqual([...Array(7).fill('lookup done'), 'pay done']);
    expect(traces.at(-1)).toMatchObject({ agentId: 'support', status: 'succeeded', toolCallCount: 8, turnCount: 9 });
  });

  it('answers TaskOutput for a subagent that finished long ago', async () => {
    const { run, runRequests } = createFixture({ agents: { helper: { description: 'Helps' } } });
    const delegated = await run('/Task {"subagent_type":"helper","prompt":"Count"}');
    await runRequests(30);
    const result = await run(`/TaskOutput {"task_id":"sub_${delegated.toolCalls[0].id}"}`);
    expect(result.toolCalls[0].output).toBe('Re: Count');
  });

  it('gives a guardrail its request and the 100 messages before it, and an ISession the whole conversation', async () => {
    const contexts = [];
    const evaluate = (context) => (contexts.push(context), { action: 'allow' });
    const { agent, store, runRequests } = createFixture({ guardrails: [{ name: 'g', stage: 'output', evaluate }] });
    await runRequests(60);
    const messages = await readMessages(store);
    expect(contexts.at(-1)).toMatchObject({ messages: messages.slice(-104, -1), requestStart: 100 });
    await using session = await agent.resumeSession('chat');
    expect(session.messages).toEqual(messages);
  });
});

describe('a snapshot', () => {
  const editSnapshot = (edit) => (store) => {
    const readSnapshot = store.readSnapshot;
    store.readSnapshot = async (sessionId) => {
      const snapshot = await readSnapshot(sessionId);
      return { ...snapshot, body: edit(snapshot.body) };
    };
  };

  it.each([
    ['is missing', (store) => (store.readSnapshot = async () => undefined)],
    ['cannot be read', (store) => (store.readSnapshot = () => Promise.reject(new Error('Unreadable')))],
    ['cannot be written', (store) => (store.writeSnapshot = () => Promise.reject(new Error('Full')))],
    ['is truncated', editSnapshot((body) => body.slice(0, -20))],
    ['has a changed byte', editSnapshot((body) => body.replace('Question', 'Questiom'))],
    ['has another version', editSnapshot((body) => body.replace(/^\[\d+/, '[0'))],
    ['belongs to another log', editSnapshot((body) => body.replace(/"[^"]+"\]\n/, '"other.1"]\n'))],
    ['has lost its index', (store) => (store.readSnapshotIndex = async () => undefined)],
  ])('that %s changes no result', async (_name, damageSnapshot) => {
    const logger = { debug() {}, info() {}, warn() {}, error() {} };
    const [healthy, damaged] = [createFixture(), createFixture({ logger })];
    for (const fixture of [healthy, damaged]) {
      await fixture.agent.gateway.send(target, 'First', { commandId: 'first' });
      await fixture.runRequests(20);
      if (fixture === damaged) damageSnapshot(fixture.store);
      await fixture.agent.gateway.send(target, 'Again', { commandId: 'first' });
      await fixture.runRequests(9);
    }
    const getPrompt = ({ model }) =>
      model.requests.at(-1).messages.map(({ content }) => content[0].text ?? content.length);
    expect(damaged.model.requests).toHaveLength(healthy.model.requests.length);
    expect(getPrompt(damaged)).toEqual(getPrompt(healthy));
  });

  it('is not used for a new session with the id of a deleted one', async () => {
    const { agent, store, run, runRequests } = createFixture();
    await agent.gateway.send(target, 'First', { commandId: 'first' });
    await runRequests(20);
    await store.deleteSession('chat');
    await agent.gateway.send(target, 'New', { commandId: 'first' });
    await run('Second');
    expect((await readMessages(store)).filter(({ role }) => role === 'user')).toHaveLength(2);
  });
});

describe('listMessages', () => {
  async function readAllPages(gateway, sessionId, limit, start?) {
    const pages = [];
    let before = start;
    do {
      const page = await gateway.listMessages({ sessionId }, { limit, before });
      pages.unshift(page.messages);
      before = page.before;
    } while (before);
    return pages;
  }

  it.each([1, 7, 1_000])('returns the whole conversation in pages of %i, also in a fork', async (limit) => {
    const { agent, store, run, runRequests, startFleet } = createFixture({
      redactor: createSecretRedactor(['hunter2']),
    });
    await run('It is hunter2');
    const suspended = await run('/pay');
    await agent.gateway.send(target, 'Queued', { priority: 'later' });
    await resumeAgentRun(agent, suspended, { decision: 'approve' });
    await runRequests(20);
    const messages = await readMessages(store);
    expect(messages[0].content).toBe('It is [REDACTED]');
    const pages = await readAllPages(agent.gateway, 'chat', limit);
    expect(pages.flat()).toEqual(messages);
    expect(pages).toHaveLength(Math.ceil(messages.length / limit));
    expect((await readAllPages(await startFleet(), await forkStoredSession(store, 'chat'), limit)).flat()).toEqual(
      messages,
    );
  });

  it.each([0, 5])('continues from the snapshot of a watch with messageLimit %i', async (messageLimit) => {
    const { agent, store, runRequests } = createFixture();
    await runRequests(20);
    const { messages, messagesBefore } = await readWatchSnapshot(agent.gateway, { messageLimit });
    expect(messages).toHaveLength(messageLimit);
    const earlier = await readAllPages(agent.gateway, 'chat', 30, messagesBefore);
    expect([...earlier.flat(), ...messages]).toEqual(await readMessages(store));
  });

  it('returns no messages for an unknown session, and rejects an invalid cursor or limit', async () => {
    const { gateway } = createFixture().agent;
    expect(await gateway.listMessages(target)).toEqual({ messages: [] });
    for (const before of ['x', '999.0']) {
      await expect(gateway.listMessages(target, { before })).rejects.toMatchObject({ code: 'DURABLE_CURSOR_INVALID' });
    }
    await expect(gateway.listMessages(target, { limit: -1 })).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
  });
});
