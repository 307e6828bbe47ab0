import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ClaimedSession, WorkQueue } from '../ports/work-queue.ts';
import type { WorkerRecord, WorkerRegistry } from '../ports/worker-registry.ts';
import { type Checks, createInputCommand, createLeaseRequest, type LeasedStore } from './fixtures.ts';

function createRecord(agentId: string, activeSessions = 0): WorkerRecord {
  const model = { provider: 'p', name: 'm' };
  const definition = { agent: { id: agentId }, model, tools: {}, subagents: {}, guardrails: [], sources: {} };
  const agents = [{ id: agentId, fingerprint: 'f', route: `route-${agentId}`, definition }];
  const counts = { concurrency: 1, activeSessions, takeoverCount: 0 };
  return { id: 'host', instanceId: agentId, startedAt: 1, maxFormat: 2, agents, ...counts };
}

export const registryChecks: Checks<LeasedStore & WorkQueue & WorkerRegistry> = {
  async 'lists a worker until it unregisters or expires, and remembers its agents'(store) {
    await store.registerWorker(createRecord('x'), 60_000);
    await store.registerWorker(createRecord('x', 1), 60_000);
    assert.deepEqual(await store.readRegistry(), { workers: [createRecord('x', 1)], knownAgentIds: ['x'] });
    await store.unregisterWorker('x');
    await store.registerWorker(createRecord('y'), 1);
    await sleep(20);
    assert.deepEqual(await store.readRegistry(), { workers: [], knownAgentIds: ['x', 'y'] });
  },

  async 'offers a routed session only on its route, while a live worker has that route'(store) {
    if (!store.routeSession) return;
    const claimOn = (...routes: string[]): Promise<ClaimedSession[]> =>
      store.claimSessions({ ...createLeaseRequest('one'), agentIds: ['x'], routes, limit: 1 });
    const routeClaim = async ([claimed]: ClaimedSession[]): Promise<void> => {
      assert.ok(claimed);
      await store.routeSession?.(claimed.lease, 'route-x');
      await store.releaseExecutionLease(claimed.lease);
    };
    await store.registerWorker(createRecord('x'), 60_000);
    await store.postCommand({ sessionId: 'a', agentId: 'x' }, createInputCommand('c1'));
    await routeClaim(await claimOn());
    await store.postCommand({ sessionId: 'a' }, createInputCommand('c2'));
    await store.registerWorker(createRecord('y'), 60_000);
    assert.deepEqual(await claimOn('route-y'), []);
    await routeClaim(await claimOn('route-x'));
    await store.unregisterWorker('x');
    assert.equal((await claimOn()).length, 1);
  },
};
