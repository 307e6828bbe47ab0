import { randomUUID } from 'node:crypto';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import pg from 'pg';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openConnection, openStore } from './postgres-fixture.ts';
import { createLargeEvents, createLeaseRequest, createSampleEvents, FIRST_APPEND } from './support.ts';

const SESSION_IDS = Array.from({ length: 20 }, (_, index) => `session-${index}`);
const forEachSession = (call) => Promise.all(SESSION_IDS.map(call));

function spyOnQueries() {
  const query = vi.spyOn(pg.Client.prototype, 'query');
  onTestFinished(() => query.mockRestore());
  return query.mock;
}

describe.skipIf(!hasPrerequisite('postgres'))('concurrent calls for many sessions', () => {
  let url;
  beforeAll(async () => {
    url = await createTestDatabase();
  });

  it('share one statement for each kind of call, and each gets its own result', async () => {
    const store = openStore(url);
    const leases = await forEachSession((id) => store.acquireExecutionLease(id, createLeaseRequest('one')));
    const logs = SESSION_IDS.map((_, index) => createSampleEvents(0, index + 2));
    const queries = spyOnQueries();
    await forEachSession((id, index) =>
      store.append(id, logs[index], { ...FIRST_APPEND, executionFence: leases[index] }),
    );
    const pages = await forEachSession((id, index) => store.read(id, { after: index, limit: 1 }));
    await forEachSession((id) => store.readSnapshot(id));
    await forEachSession((_, index) => store.releaseExecutionLease(leases[index]));
    expect(queries.calls).toHaveLength(4);
    expect(pages).toEqual(logs.map((events, index) => [events[index]]));
    expect(await forEachSession((id) => store.getExecutionLease(id))).toEqual(SESSION_IDS.map(() => null));
  });

  it('read logs and snapshots whole, in responses of at most a page of each', async () => {
    const store = openStore(url);
    const events = createLargeEvents(Array(10).fill('x'.repeat(60_000)));
    const getBody = (id) => id.padEnd(600_000, '.');
    await forEachSession(async (id) => {
      for (const [index, event] of events.entries()) await store.append(id, [event], { expectedLastSequence: index });
      await store.writeSnapshot(id, { body: getBody(id), blobs: [], sequence: 1, baseSequence: 0, entries: [] });
    });
    const queries = spyOnQueries();
    for (const stored of await forEachSession((id) => store.read(id))) expect(stored).toEqual(events);
    await forEachSession(async (id) => expect((await store.readSnapshot(id)).body === getBody(id)).toBe(true));
    for (const { value } of queries.settledResults) expect(JSON.stringify(value.rows).length).toBeLessThan(9_000_000);
  });

  it('return the end of the log with a snapshot only if it fits in a page', async () => {
    const store = openStore(url);
    const events = createLargeEvents(['Short', ...['a', 'b', 'c'].map((letter) => letter.repeat(3_000_000))]);
    await store.append('a', events.slice(0, 2), FIRST_APPEND);
    await store.writeSnapshot('a', { body: '{}', blobs: [], sequence: 1, baseSequence: 0, entries: [] });
    expect((await store.readSnapshot('a')).tail).toEqual(events.slice(0, 2));
    await store.append('a', events.slice(2), { expectedLastSequence: 2 });
    expect(await store.readSnapshot('a')).toMatchObject({ body: '{}', tail: undefined });
  });

  it('release the other leases while one row is locked, and that lease afterwards', async () => {
    const schema = randomUUID();
    const store = openStore(url, { schema });
    const leases = await forEachSession((id) => store.acquireExecutionLease(id, createLeaseRequest('one')));
    const blocker = await openConnection(url);
    await blocker.query(`BEGIN; SELECT FROM "${schema}".sessions WHERE id = 'session-0' FOR UPDATE`);
    const [lockedRelease, ...otherReleases] = leases.map((lease) => store.releaseExecutionLease(lease));
    await Promise.all(otherReleases);
    expect(await store.getExecutionLease('session-0')).not.toBeNull();
    await blocker.query('COMMIT');
    await lockedRelease;
    expect(await store.getExecutionLease('session-0')).toBeNull();
  });
});
