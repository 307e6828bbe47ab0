import { once } from 'node:events';
import { copyFileSync, appendFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { forkStoredSession } from '@longhaul/sdk';
import { createTestClock, scriptedModel } from '@longhaul/sdk/testing';
import { getSessionIds, openFleet, STORE_KINDS } from './fixture.ts';

const DAY_MS = 86_400_000;
const createUsage = (callCount) => ({
  inputTokens: 100 * callCount,
  outputTokens: 10 * callCount,
  totalTokens: 110 * callCount,
  costUsd: 0.25 * callCount,
});

describe.each(STORE_KINDS)('on %s', (kind) => {
  it('sums usage by tenant, model and day, counts a subagent once and a fork never, and keeps it after a deletion', async () => {
    const clock = createTestClock({ now: Date.parse('2030-01-01T12:00:00Z') });
    const { agent, client, store } = await openFleet(kind, { clock });
    expect((await agent.run('Delegate Lookup 7', { sessionId: 'a', tenantId: 'acme' })).usage).toMatchObject(
      createUsage(4),
    );
    for (let day = 0; day < 2; day++) {
      await clock.advance(DAY_MS);
      await agent.run('Hello', { sessionId: 'a' });
    }
    await agent.run('Hello');
    await forkStoredSession(store, 'a');
    const checkTotals = async () => {
      expect(await client.getUsage()).toEqual([{ usage: createUsage(7) }]);
      expect(await client.getUsage({ groupBy: ['tenantId', 'agentId', 'model'] })).toEqual([
        { agentId: 'support', model: 'large', usage: createUsage(1) },
        { tenantId: 'acme', agentId: 'support', model: 'large', usage: createUsage(4) },
        { tenantId: 'acme', agentId: 'support', model: 'small', usage: createUsage(2) },
      ]);
      expect(
        await client.getUsage({
          tenantId: 'acme',
          since: new Date('2030-01-01T18:00:00Z'),
          until: '2030-01-03',
          groupBy: ['day'],
        }),
      ).toEqual([
        { day: '2030-01-01', usage: createUsage(4) },
        { day: '2030-01-02', usage: createUsage(1) },
      ]);
    };
    await checkTotals();
    expect(await client.deleteTenant('acme')).toEqual({ sessionCount: 2, scheduleCount: 0 });
    await checkTotals();
  });

  it('loses nothing under concurrent appends, and marks a sum with an unpriced call as incomplete', async () => {
    const provider = scriptedModel(({ sessionId }) => ({
      text: 'Hi',
      usage: { inputTokens: 1, outputTokens: 1, ...(sessionId !== '0' && { costUsd: 1 }) },
    }));
    const { agent, client } = await openFleet(kind, { provider });
    await Promise.all(
      Array.from({ length: 60 }, (_, index) => agent.run('Hello', { sessionId: String(index), tenantId: 'acme' })),
    );
    expect(await client.getUsage()).toEqual([
      { usage: { inputTokens: 60, outputTokens: 60, totalTokens: 120, costUsd: 59, incomplete: true } },
    ]);
  });

  it("deletes a tenant's running, suspended and queued sessions and its schedules, and nothing else", async () => {
    const started = Promise.withResolvers();
    const waitForAbort = (_, { signal }) => (
      started.resolve(), new Promise((resolve) => signal.addEventListener('abort', () => resolve('aborted')))
    );
    const { agent, client, store, worker } = await openFleet(kind, { execute: waitForAbort });
    const largeText = 'word '.repeat(20_000);
    await agent.run(largeText, { sessionId: 'kept', tenantId: 'globex' });
    await agent.run(largeText, { sessionId: 'large', tenantId: 'acme' });
    await agent.run('Delegate Refund 7', { sessionId: 'suspended', tenantId: 'acme' });
    await client.send({ agentId: 'absent', sessionId: 'queued', tenantId: 'acme' }, 'Hello');
    await client.send({ agentId: 'support', sessionId: 'running', tenantId: 'acme' }, 'Delegate Lookup 7');
    for (const tenantId of ['acme', 'globex'])
      await client.upsertSchedule({ id: tenantId, tenantId, agentId: 'support', cron: '0 0 1 1 *', input: 'Hi' });
    await worker.start();
    await started.promise;

    expect(await client.deleteTenant('acme')).toEqual({ sessionCount: 4, scheduleCount: 1 });
    expect(getSessionIds(await client.list({ includeSubagents: true }))).toEqual(['kept']);
    expect(await client.listSchedules()).toMatchObject([{ id: 'globex' }]);
    expect([await client.listDecisions(), (await store.readCommands(['queued'])).size]).toEqual([[], 0]);
    expect((await client.listMessages({ sessionId: 'kept' })).messages[0].content).toBe(largeText);
    await client.deleteTenant('globex');
    if (kind !== 'jsonl') return;
    const sizes = readdirSync(store.directory, { recursive: true }).map(
      (name) => statSync(join(store.directory, name)).size,
    );
    expect(Math.max(...sizes)).toBeLessThan(largeText.length);
  });
});

it('rejects deleteTenant() without a tenant, and getUsage() with an invalid time', async () => {
  const { client } = await openFleet('memory');
  await expect(client.deleteTenant()).rejects.toMatchObject({
    code: 'INPUT_INVALID',
    message: expect.stringContaining('"tenantId"'),
  });
  for (const since of ['yesterday', '2030-13-01', new Date(NaN)])
    await expect(client.getUsage({ since })).rejects.toThrow('"since"');
});

describe('on JSONL', () => {
  it('counts a log once after a crash between the ledger write and the removal, and after a torn ledger line', async () => {
    const { agent, client, store } = await openFleet('jsonl');
    const [logPath, copyPath] = [join(store.directory, 'a.jsonl'), join(store.directory, 'copy')];
    await agent.run('Hello', { sessionId: 'a' });
    copyFileSync(logPath, copyPath);
    await client.delete('a');
    copyFileSync(copyPath, logPath);
    appendFileSync(join(store.directory, '.queue', 'deleted-usage'), '\n{"crc":"0000');
    await agent.run('Hello', { sessionId: 'a' });
    expect(await client.getUsage()).toEqual([{ usage: createUsage(2) }]);
    await client.delete('a');
    await agent.run('Hello', { sessionId: 'a' });
    expect(await client.getUsage()).toEqual([{ usage: createUsage(3) }]);
  });

  it("deletes a tenant's damaged log", async () => {
    const { agent, client, store } = await openFleet('jsonl');
    await agent.run('Hello', { sessionId: 'a', tenantId: 'acme' });
    writeFileSync(join(store.directory, 'a.jsonl'), 'damage\n', { flag: 'a' });
    expect(await client.list({ tenantId: 'acme', needsAttention: true })).toMatchObject([{ attention: 'damaged' }]);
    expect(await client.deleteTenant('acme')).toMatchObject({ sessionCount: 1 });
  });
});

describe.each(STORE_KINDS)('deleteTenant() on the %s store', (kind) => {
  const target = { agentId: 'support', sessionId: 's', tenantId: 'acme' };

  it("starts none of a running session's queued messages", async () => {
    const started = Promise.withResolvers();
    const execute = vi.fn((_input, { signal }) => {
      started.resolve();
      return once(signal, 'abort');
    });
    const { client, worker } = await openFleet(kind, { execute });
    for (let index = 0; index < 5; index++) await client.send(target, 'Lookup 7', { priority: 'later' });
    await worker.start();
    await started.promise;
    expect(await client.deleteTenant('acme')).toEqual({ sessionCount: 1, scheduleCount: 0 });
    expect(execute).toHaveBeenCalledOnce();
  });

  it('deletes the session of an occurrence that is being posted', async () => {
    const { client, store } = await openFleet(kind);
    await client.upsertSchedule({ id: 'daily', agentId: 'support', tenantId: 'acme', cron: '0 9 * * *', input: 'Hi' });
    const [posting, released] = [Promise.withResolvers(), Promise.withResolvers()];
    const [postCommand, readSchedules] = [store.postCommand.bind(store), store.readSchedules.bind(store)];
    vi.spyOn(store, 'postCommand').mockImplementationOnce(async (...args) => {
      posting.resolve();
      await released.promise;
      return postCommand(...args);
    });
    const trigger = client.triggerSchedule('daily');
    await posting.promise;

    // The post completes when deleteTenant() reads the schedules a second time, or has returned.
    let readCount = 0;
    vi.spyOn(store, 'readSchedules').mockImplementation((query) => {
      if (!query.id && ++readCount === 2) released.resolve();
      return readSchedules(query);
    });
    const deleted = await client.deleteTenant('acme').finally(released.resolve);
    await trigger;
    expect([deleted, await client.list()]).toEqual([{ sessionCount: 1, scheduleCount: 1 }, []]);
  });
});
