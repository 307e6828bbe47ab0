import assert from 'node:assert/strict';
import type { SessionSummary } from '@longhaul/core';
import type { ClaimedSession, ClaimRequest, WorkQueue } from '../ports/work-queue.ts';
import {
  type Checks,
  createInputCommand,
  createLeaseRequest,
  createSampleEvents,
  FIRST_APPEND,
  type LeasedStore,
} from './fixtures.ts';

type Store = LeasedStore & WorkQueue;

/** Posts an input to each session. The first letter of its id is its tenant. */
async function postInputs(store: Store, sessionIds: string[], agentId = 'x'): Promise<void> {
  for (const sessionId of sessionIds)
    await store.postCommand({ sessionId, agentId, tenantId: sessionId[0] }, createInputCommand('c'));
}

function appendSummary(store: Store, sessionId: string, fields: Partial<SessionSummary>): Promise<void> {
  const summary = { agentId: 'x', tenantId: sessionId[0], status: 'waiting', runnable: false, ...fields } as const;
  return store.append(sessionId, createSampleEvents(0, 1), { ...FIRST_APPEND, summary });
}

function claimSessions(store: Store, limit: number, fields?: Partial<ClaimRequest>): Promise<ClaimedSession[]> {
  return store.claimSessions({ ...createLeaseRequest('one'), agentIds: ['x', 'y'], limit, ...fields });
}

async function claimIds(store: Store, limit: number, fields?: Partial<ClaimRequest>): Promise<string[]> {
  return (await claimSessions(store, limit, fields)).map(({ lease }) => lease.sessionId).sort();
}

export const claimChecks: Checks<Store> = {
  async 'claims interrupted and answered sessions before older inputs'(store) {
    await postInputs(store, ['a1', 'a2', 'b1']);
    await appendSummary(store, 'a3', { status: 'running', runnable: true });
    await appendSummary(store, 'a4', {});
    await store.postCommand({ sessionId: 'a4' }, { type: 'signal', commandId: 'c', name: 'paid' });
    assert.deepEqual(await claimIds(store, 2), ['a3', 'a4']);
  },

  async 'alternates between tenants, within a claim and from one claim to the next'(store) {
    await postInputs(store, ['a1', 'a2', 'a3', 'a4', 'a5', 'a6', 'b1', 'b2', 'c1', 'c2']);
    assert.deepEqual(await claimIds(store, 3), ['a1', 'b1', 'c1']);
    const singles = [await claimIds(store, 1), await claimIds(store, 1), await claimIds(store, 1)];
    assert.deepEqual(singles.flat().sort(), ['a2', 'b2', 'c2']);
    assert.deepEqual(await claimIds(store, 3), ['a3', 'a4', 'a5']);
  },

  async 'alternates between agents, whatever their numbers of tenants'(store) {
    await postInputs(store, ['a1', 'b1', 'c1', 'd1', 'e1', 'f1', 'g1']);
    await postInputs(store, ['z1', 'z2', 'z3'], 'y');
    const claims = [await claimSessions(store, 2), await claimSessions(store, 1), await claimSessions(store, 1)];
    assert.equal(claims.flat().filter(({ agentId }) => agentId === 'y').length, 2);
    assert.equal((await claimSessions(store, 6)).length, 6);
  },

  async "gives a tenant's due timers no more than its share"(store) {
    for (const sessionId of ['a1', 'a2', 'a3']) await appendSummary(store, sessionId, { wakeAt: 1_000 });
    await appendSummary(store, 'b1', { wakeAt: 2_000 });
    await postInputs(store, ['c1']);
    assert.deepEqual(
      (await claimIds(store, 3, { now: 2_000 })).map((id) => id[0]),
      ['a', 'b', 'c'],
    );
  },

  async 'applies tenantConcurrency to concurrent claims, and not to sessions without a tenant'(store) {
    const options = { tenantConcurrency: 2 };
    await postInputs(store, ['a1', 'a2', 'a3']);
    await postInputs(store, ['a4', 'a5', 'b1'], 'y');
    for (const sessionId of ['n1', 'n2', 'n3'])
      await store.postCommand({ sessionId, agentId: 'x' }, createInputCommand('c'));
    const claims = ['one', 'two', 'three'].map((ownerId) => claimSessions(store, 9, { ...options, ownerId }));
    const leases = (await Promise.all(claims)).flat().map(({ lease }) => lease);
    assert.equal(
      leases
        .map(({ sessionId }) => sessionId.charAt(0))
        .sort()
        .join(''),
      'aabnnn',
    );
    assert.deepEqual(await claimIds(store, 9, options), []);
    const released = leases.find(({ sessionId }) => sessionId.startsWith('a'));
    assert.ok(released);
    await store.releaseExecutionLease(released);
    assert.deepEqual(
      (await claimIds(store, 9, options)).map((id) => id[0]),
      ['a'],
    );
  },

  async 'reassigns only a session without a log, if it can reassign'(store) {
    if (!store.reassignSession) return;
    await postInputs(store, ['a1', 'a2'], 'typo');
    await appendSummary(store, 'a3', { agentId: 'typo', status: 'running', runnable: true });
    await store.reassignSession('a1', { from: 'typo', to: 'x' });
    await store.reassignSession('a2', { from: 'other', to: 'x' });
    await store.reassignSession('a3', { from: 'typo', to: 'x' });
    const claimed = (await claimSessions(store, 9)).map(({ lease, agentId, commands }) => [
      lease.sessionId,
      agentId,
      commands.length,
    ]);
    assert.deepEqual(claimed, [['a1', 'x', 1]]);
  },
};
