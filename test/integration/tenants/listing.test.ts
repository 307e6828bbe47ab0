import { describe, expect, it } from 'vitest';
import { createSecretRedactor, forkStoredSession, resumeAgentRun } from '@longhaul/sdk';
import { getSessionIds, openFleet, STORE_KINDS } from './fixture.ts';

const TARGET = { agentId: 'support', sessionId: 'a', tenantId: 'acme' };

describe.each(STORE_KINDS)('listings on %s', (kind) => {
  it('shows the labels before and after a worker runs the session, and merges later ones', async () => {
    const { client, worker } = await openFleet(kind);
    const metadata = { plan: 'pro', seats: 3, region: { code: 'eu', zone: 1 }, note: 'nul\0 \ud800' };
    const receipt = await client.send(TARGET, 'Hello', { title: 'First', metadata });
    expect(await client.list({ tenantId: 'acme', metadata: { plan: 'pro' } })).toMatchObject([
      { title: 'First', metadata },
    ]);
    await worker.start();
    await client.result(receipt);
    await client.result(await client.send(TARGET, 'Fail', { metadata: { plan: 'free' } }));
    expect(await client.list({ lastOutcome: 'failed', needsAttention: true })).toMatchObject([
      {
        ...TARGET,
        title: 'First',
        firstMessage: 'Hello',
        metadata: { ...metadata, plan: 'free' },
        attention: 'failed',
      },
    ]);
    const countMatches = async (filter) => (await client.list({ metadata: filter })).length;
    expect(await countMatches({ plan: 'free', seats: 3, region: { zone: 1, code: 'eu' } })).toBe(1);
    expect([await countMatches({ plan: 'pro' }), await countMatches({ seats: '3' })]).toEqual([0, 0]);
    await client.result(await client.send(TARGET, 'Hello'));
    expect(await client.list({ needsAttention: true })).toEqual([]);
    expect(await client.list({ lastOutcome: ['succeeded'] })).toHaveLength(1);
  });

  it('rejects a message whose merged metadata is too large, and keeps the earlier labels', async () => {
    const { agent, client } = await openFleet(kind);
    await agent.run('Hello', { sessionId: 'a', metadata: { first: 'a'.repeat(10_000) } });
    await expect(agent.run('Again', { sessionId: 'a', metadata: { second: 'a'.repeat(10_000) } })).rejects.toThrow(
      '"metadata"',
    );
    expect(Object.keys((await client.list())[0].metadata)).toEqual(['first']);
    expect((await client.listMessages({ sessionId: 'a' })).messages).toHaveLength(2);
  });

  it('passes the tenant and the labels to subagents, forks, tools and scheduled sessions', async () => {
    const toolTenants = [];
    const { agent, client, store, worker } = await openFleet(kind, {
      execute: (_, { tenantId }) => String(toolTenants.push(tenantId)),
    });
    const attributes = { tenantId: 'acme', title: 'Audit', metadata: { plan: 'pro' } };
    await agent.run('Delegate Lookup 7', { sessionId: 'a', ...attributes });
    const session = await agent.resumeSession('a');
    const fork = await session.fork({ newSessionId: 'b' });
    expect({ tenantId: fork.tenantId, title: fork.title, metadata: fork.metadata }).toEqual(attributes);
    await Promise.all([
      session.close(),
      fork.close(),
      forkStoredSession(store, 'a', { newSessionId: 'c' }),
      worker.start(),
    ]);
    await client.upsertSchedule({ id: 's', agentId: 'support', cron: '0 0 1 1 *', input: 'Report', ...attributes });
    await client.result(await client.triggerSchedule('s', { tenantId: 'acme' }));
    const sessions = await client.list({ includeSubagents: true });
    expect(sessions).toMatchObject(Array(5).fill(attributes));
    expect(getSessionIds(sessions.filter(({ forkedFrom }) => forkedFrom === 'a'))).toEqual(['b', 'c']);
    expect(toolTenants).toEqual(['acme']);
  });

  it('keeps the labels of a running session, and shows no part of a secret', async () => {
    const secret = 'test-secret-0123456789';
    let running;
    const fleet = await openFleet(kind, {
      redactor: createSecretRedactor([secret]),
      execute: async () => ((running = await fleet.client.list()), 'Listed'),
    });
    await fleet.agent.run(`${'a'.repeat(110)}${secret}`, { sessionId: 'a', title: secret, metadata: { key: secret } });
    await fleet.agent.run('Lookup 7', { sessionId: 'a' });
    expect(running).toMatchObject([
      { status: 'running', title: '[REDACTED]', firstMessage: expect.stringMatching(/^a{110}\[/) },
    ]);
    expect(running[0]).not.toHaveProperty('attention');
    expect(JSON.stringify([running, await fleet.client.list()])).not.toContain('test-sec');
  });

  it.each(['Refund 7', 'Delegate Refund 7'])(
    'marks a crash during "%s", and the unknown outcome after an abort',
    async (input) => {
      const started = Promise.withResolvers();
      const executeForever = () => (started.resolve(), new Promise(() => {}));
      const { agent, store } = await openFleet(kind, { execute: executeForever, permissionMode: 'yolo' });
      // The appends are copied to a second store, which then looks as it would after a crash.
      const crashed = await openFleet(kind, { permissionMode: 'yolo' });
      const appendBatch = store.append.bind(store);
      store.append = async (sessionId, events, options) => {
        await crashed.store.append(sessionId, events, { ...options, executionFence: undefined });
        return appendBatch(sessionId, events, options);
      };
      agent.run(input, { sessionId: 'a' }).catch(() => {});
      await started.promise;
      store.append = appendBatch;
      const listAttention = async () =>
        (await crashed.client.list({ needsAttention: true })).map(({ attention }) => attention);
      expect(await store.listSessions({ needsAttention: true })).toEqual([]);
      expect(await listAttention()).toEqual(['crashed']);
      await crashed.worker.start();
      await expect.poll(listAttention, { timeout: 10_000 }).toEqual(['blocked']);
      await crashed.worker.stop();
      await resumeAgentRun(crashed.agent, { sessionId: 'a' }, { action: 'abort' });
      expect(await listAttention()).toEqual(['unknown_outcome']);
    },
  );
});

describe.each(STORE_KINDS)('a filter on the %s store', (kind) => {
  it('is refused with the name of a value that no session can have', async () => {
    const { client } = await openFleet(kind);
    const cases = [
      [{ agentId: 'a\0' }, /"agentId"/],
      [{ sessionIds: ['a\0'] }, /"sessionId"/],
      [{ sessionIds: ['../a'] }, /"sessionId"/],
      [{ limit: 1e21 }, /"limit"/],
      [{ after: { sessionId: 'a\0', updatedAt: 1 } }, /"after.sessionId"/],
      [{ after: { sessionId: 'a', updatedAt: Infinity } }, /"after.updatedAt"/],
    ];
    for (const [filter, message] of cases) await expect(client.list(filter)).rejects.toThrow(message);
    expect(await client.list({ after: { sessionId: 'a', updatedAt: 1.5 } })).toEqual([]);
  });

  it('matches no inherited metadata key', async () => {
    const { agent, client } = await openFleet(kind);
    await agent.run('Hi', { metadata: { plan: 'pro' } });
    expect(await client.list({ metadata: JSON.parse('{"__proto__":{}}') })).toEqual([]);
  });
});

it('refuses a day that does not exist, and an oversized cron expression', async () => {
  const { client } = await openFleet('memory');
  await expect(client.getUsage({ until: '2030-02-31' })).rejects.toThrow(/"until"/);
  const schedule = { id: 's', agentId: 'support', input: 'Hi', cron: `${'1,'.repeat(500)}1 * * * *` };
  await expect(client.upsertSchedule(schedule)).rejects.toThrow(/"cron" must be at most 1000 characters/);
});

it('shows no part of a credential that was resolved after the first message was imported', async () => {
  const apiKey = 'sk-resolvedcredential';
  const { client, worker } = await openFleet('memory', { resolveSession: () => ({ dependencies: { apiKey } }) });
  const target = { agentId: 'support', sessionId: 's' };
  await client.importSession(target, [{ id: 'm', role: 'user', content: 'x'.repeat(105) + apiKey }]);
  const receipt = await client.send(target, 'Hi');
  await worker.start();
  await client.result(receipt);
  expect((await client.list())[0].firstMessage).toBe(`${'x'.repeat(105)}[REDACTED]`);
});
