import {
  createAgent,
  forkSession,
  MemoryDurableEventStore,
  prompt,
  resumeAgentRun,
  resumeSession,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createLatch, createRecordingTool, getUserContents, never } from '@longhaul/test-support/sessions';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { describe, expect, it } from 'vitest';

const createOptions = (store, options = {}) => ({
  provider: scriptedModel(() => 'Noted.'),
  model: 'test',
  durableEventStore: store,
  ...options,
});

describe('agents with different ids on one store', () => {
  const sessionId = 'ticket-9';

  it.each([['billing'], [undefined]])('refuses every way to open the session as %s', async (id) => {
    const store = new MemoryDurableEventStore();
    await createAgent(createOptions(store, { id: 'support' })).run('My card is 4242.', { sessionId });
    const headSequence = await store.getHeadSequence(sessionId);
    const options = createOptions(store, { id, onDefinitionChange: 'adopt' });
    const agent = createAgent(options);

    for (const open of [
      () => agent.run('What did they say?', { sessionId }),
      () => agent.resumeSession(sessionId),
      () => resumeAgentRun(agent, { sessionId }, { action: 'continue' }),
      () => agent.gateway.send({ sessionId }, 'Hello'),
      () => agent.gateway.abort({ sessionId }),
      () => agent.gateway.watch({ sessionId })[Symbol.asyncIterator]().next(),
      () => resumeSession({ ...options, sessionId }),
      () => forkSession({ ...options, sessionId }),
      () => prompt('Hello', { ...options, sessionId }),
    ]) {
      await expect(open()).rejects.toMatchObject({
        code: 'INPUT_INVALID',
        message: expect.stringContaining('"support"'),
      });
    }
    expect(options.provider.requests).toEqual([]);
    expect(await store.getHeadSequence(sessionId)).toBe(headSequence);
  });

  it('lets an agent that has gained an id continue the sessions that it ran without one', async () => {
    const store = new MemoryDurableEventStore();
    await createAgent(createOptions(store)).run('First', { sessionId });
    expect((await createAgent(createOptions(store, { id: 'support' })).run('Second', { sessionId })).status).toBe(
      'succeeded',
    );
  });
});

describe('agent.run on a session that another owner holds', () => {
  async function holdSession() {
    const storagePath = createTempDirectory();
    const options = createOptions(undefined, { storagePath });
    const session = await createAgent(options).createSession({ sessionId: 'chat' });
    return { session, agent: createAgent(options), model: options.provider };
  }

  it('waits for the lease, and runs its inputs in order', async () => {
    const { session, agent, model } = await holdSession();
    const inputs = ['One', 'Two', 'Three', 'Four'];
    const runs = inputs.map((text) => agent.run(text, { sessionId: 'chat' }));
    await expect(agent.resumeSession('chat')).rejects.toMatchObject({
      code: expect.stringMatching(/LEASE_CONFLICT|BUSY/),
    });
    await session.close();
    expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(inputs.map(() => 'succeeded'));
    expect(getUserContents(model.requests.at(-1).messages)).toEqual(inputs);
  });

  it('reports the conflict after leaseTimeoutMs, and at once for resumeAgentRun', async () => {
    const { session, agent } = await holdSession();
    const conflict = { code: 'DURABLE_EXECUTION_LEASE_CONFLICT' };
    await expect(agent.run('Hello', { sessionId: 'chat', leaseTimeoutMs: 30 })).rejects.toMatchObject(conflict);
    await expect(resumeAgentRun(agent, { sessionId: 'chat' }, { action: 'continue' })).rejects.toMatchObject(conflict);
    await session.close();
  });

  it('stops waiting when its signal aborts or the agent closes, and stores nothing', async () => {
    const { session, agent } = await holdSession();
    const signal = AbortSignal.timeout(30);
    await expect(agent.run('Hello', { sessionId: 'chat', signal })).rejects.toMatchObject({ code: 'ABORTED' });
    const waiting = expect(agent.run('Hello', { sessionId: 'chat' })).rejects.toMatchObject({ code: 'SESSION_CLOSED' });
    await agent.close();
    await waiting;
    await session.close();
    const reopened = await agent.resumeSession('chat');
    expect([reopened.messages, reopened.getPendingInputs()]).toEqual([[], []]);
    await reopened.close();
  });
});

describe('agent.close()', () => {
  it('cancels a run and a gateway command whose sessions are still opening', async () => {
    const deploy = createRecordingTool('deploy');
    const options = { storagePath: createTempDirectory(), tools: [deploy], permissionMode: 'yolo' };
    const agent = createAgent(
      createOptions(undefined, { ...options, provider: scriptedModel(() => callTools('deploy')) }),
    );
    const outcomes = Promise.allSettled([
      agent.run('Go', { sessionId: 'a' }),
      agent.gateway.send({ sessionId: 'b' }, 'Go'),
    ]);
    await agent.close();
    expect((await outcomes).map(({ reason }) => reason?.code)).toEqual(['SESSION_CLOSED', 'SESSION_CLOSED']);
    expect(deploy.runs).toEqual([]);
  });

  it('rejects if one handoff is not stored, after handing off the others', async () => {
    const store = new MemoryDurableEventStore();
    const append = store.append.bind(store);
    const called = { a: createLatch(), b: createLatch() };
    const provider = scriptedModel(({ sessionId }) => (called[sessionId].open(), { until: never }));
    const agent = createAgent(createOptions(store, { provider }));
    for (const sessionId of ['a', 'b']) await agent.gateway.send({ sessionId }, 'Go');
    await Promise.all([called.a.opened, called.b.opened]);
    store.append = (sessionId, ...rest) =>
      sessionId === 'a' ? Promise.reject(new Error('quota')) : append(sessionId, ...rest);

    await expect(agent.close()).rejects.toThrow('quota');
    expect((await store.read('b')).at(-1).type).toBe('request_handed_off');
  });

  it('applies the shorter timeout of a second call', async () => {
    const started = createLatch();
    const tools = [createRecordingTool('export', { execute: () => (started.open(), never) })];
    const provider = scriptedModel([callTools('export')]);
    const store = new MemoryDurableEventStore();
    const agent = createAgent(createOptions(store, { provider, tools, permissionMode: 'yolo' }));
    await agent.gateway.send({ sessionId: 'a' }, 'Go');
    await started.opened;
    await Promise.all([agent.close({ timeoutMs: 3_600_000 }), agent.close({ timeoutMs: 1 })]);
    expect((await store.read('a')).at(-1).type).toBe('request_handed_off');
  });
});
