import assert from 'node:assert/strict';
import type { SessionSummary } from '@longhaul/core';
import type { SessionCatalog, SessionFilter } from '../ports/session-catalog.ts';
import {
  createLeaseRequest,
  type Checks,
  FIRST_APPEND,
  type LeasedStore,
  assertRejectsWithCode,
  createSampleEvents,
  createLargeEvents,
} from './fixtures.ts';

type Store = LeasedStore & SessionCatalog;

function seedSession(
  store: Store,
  sessionId: string,
  recordedAt: number,
  summary: Partial<SessionSummary> = {},
): Promise<void> {
  const options = { ...FIRST_APPEND, summary: { status: 'idle' as const, runnable: false, ...summary } };
  return store.append(sessionId, createSampleEvents(0, 2, { recordedAt }), options);
}

async function listSessionIds(store: Store, filter?: SessionFilter): Promise<string> {
  return (await store.listSessions(filter)).map((entry) => entry.sessionId).join(' ');
}

export const catalogChecks: Checks<Store> = {
  async 'lists the newest first, by status and agent, and in pages'(store) {
    await seedSession(store, 'a', 1, { agentId: 'x' });
    await seedSession(store, 'b', 2, { agentId: 'x', status: 'suspended' });
    await seedSession(store, 'c', 2, { agentId: 'y', status: 'blocked' });
    await seedSession(store, 'd', 3, { parentSessionId: 'a' });
    assert.equal(await listSessionIds(store), 'c b a');
    assert.equal(await listSessionIds(store, { includeSubagents: true, limit: 2 }), 'd c');
    assert.equal(await listSessionIds(store, { status: ['blocked', 'suspended'] }), 'c b');
    assert.equal(await listSessionIds(store, { after: { sessionId: 'c', updatedAt: 2 } }), 'b a');
    assert.deepEqual(await store.listSessions({ agentId: 'x', status: 'idle' }), [
      { sessionId: 'a', agentId: 'x', status: 'idle', headSequence: 2, updatedAt: 1 },
    ]);
  },

  async 'reports the owner of a running session, and omits a session that was only leased'(store) {
    await seedSession(store, 'a', 1, { status: 'running' });
    assert.equal((await store.listSessions())[0]?.ownerId, undefined);
    await store.acquireExecutionLease('a', createLeaseRequest('one'));
    await store.releaseExecutionLease(await store.acquireExecutionLease('b', createLeaseRequest('one')));
    assert.deepEqual(
      (await store.listSessions()).map((entry) => [entry.sessionId, entry.ownerId]),
      [['a', 'one']],
    );
  },

  async 'deletes a session with its subagents, but not while it is leased'(store) {
    await seedSession(store, 'root', 1);
    await seedSession(store, 'child', 1, { parentSessionId: 'root' });
    await seedSession(store, 'grandchild', 1, { parentSessionId: 'child' });
    await seedSession(store, 'other', 1);
    const lease = await store.acquireExecutionLease('root', createLeaseRequest('one'));
    await assertRejectsWithCode(store.deleteSession('root'), 'DURABLE_EXECUTION_LEASE_CONFLICT');
    await store.releaseExecutionLease(lease);
    assert.deepEqual([await store.deleteSession('root'), await store.deleteSession('root')], [true, false]);
    assert.equal(await listSessionIds(store, { includeSubagents: true }), 'other');
    assert.deepEqual(await store.read('grandchild'), []);
    await seedSession(store, 'root', 2);
  },

  async 'keeps fencing tokens increasing when a deleted or pruned session id is used again'(store) {
    const tokens: number[] = [];
    const leaseOnce = async (sessionId: string): Promise<void> => {
      const lease = await store.acquireExecutionLease(sessionId, createLeaseRequest('one'));
      tokens.push(lease.fencingToken);
      await store.releaseExecutionLease(lease);
    };
    await seedSession(store, 'root', 1);
    await seedSession(store, 'a', 1, { parentSessionId: 'root' });
    for (const removeSession of [
      () => store.deleteSession('root'),
      () => store.deleteSession('a'),
      () => store.pruneSessions({ olderThanMs: 3_600_000 }),
    ]) {
      await leaseOnce('a');
      await leaseOnce('a');
      await removeSession();
      await seedSession(store, 'a', 1);
    }
    await leaseOnce('a');
    assert.deepEqual(
      tokens,
      [...new Set(tokens)].sort((a, b) => a - b),
    );
  },

  async 'keeps a large string that two sessions share until both are deleted'(store) {
    const events = createLargeEvents(['shared'.repeat(20_000)]);
    for (const sessionId of ['source', 'fork']) await store.append(sessionId, events, FIRST_APPEND);
    await store.deleteSession('source');
    assert.deepEqual(await store.read('fork'), events);
    await store.deleteSession('fork');
    await store.append('source', events, FIRST_APPEND);
    assert.deepEqual(await store.read('source'), events);
  },

  async 'deletes a snapshot with its session'(store) {
    await seedSession(store, 'a', 1);
    await store.writeSnapshot?.('a', { sequence: 2, baseSequence: 0, body: '{}', blobs: [], entries: [['key', '1']] });
    await store.deleteSession('a');
    await seedSession(store, 'a', 1);
    assert.deepEqual(
      [await store.readSnapshot?.('a'), await store.readSnapshotIndex?.('a', ['key'])],
      [undefined, undefined],
    );
  },

  async 'lists a running session by its last event'(store) {
    await seedSession(store, 'a', 1, { status: 'running' });
    await seedSession(store, 'b', 2);
    await seedSession(store, 'c', 4);
    const summary = { status: 'running', runnable: true } as const;
    await store.append('a', createSampleEvents(2, 1, { recordedAt: 3 }), { expectedLastSequence: 2, summary });
    assert.equal(await listSessionIds(store), 'c a b');
    assert.equal(await listSessionIds(store, { after: { sessionId: 'c', updatedAt: 4 }, limit: 1 }), 'a');
  },

  async 'prunes only sessions that are old, idle and not leased'(store) {
    await seedSession(store, 'old', 1);
    await seedSession(store, 'old-child', Date.now(), { parentSessionId: 'old' });
    await seedSession(store, 'waiting', 4, { status: 'suspended' });
    await seedSession(store, 'waiting-child', 3, { parentSessionId: 'waiting' });
    await seedSession(store, 'held', 2);
    await seedSession(store, 'new', Date.now());
    await store.acquireExecutionLease('held', createLeaseRequest('one'));
    assert.deepEqual(await store.pruneSessions({ olderThanMs: 3_600_000 }), ['old']);
    assert.equal(await listSessionIds(store, { includeSubagents: true }), 'new waiting waiting-child held');
  },
};
