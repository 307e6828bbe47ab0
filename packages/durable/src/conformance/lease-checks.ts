import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import {
  createLeaseRequest,
  type Checks,
  FIRST_APPEND,
  type LeasedStore,
  assertRejectsWithCode,
  createSampleEvents,
  countFulfilled,
} from './fixtures.ts';

export const leaseChecks: Checks<LeasedStore> = {
  async 'grants one live lease, and a higher token after each release'(store) {
    const first = await store.acquireExecutionLease('a', createLeaseRequest('one'));
    await assertRejectsWithCode(
      store.acquireExecutionLease('a', createLeaseRequest('two')),
      'DURABLE_EXECUTION_LEASE_CONFLICT',
    );
    assert.deepEqual(await store.getExecutionLease('a'), first);
    await store.releaseExecutionLease(first);
    assert.equal(await store.getExecutionLease('a'), null);
    assert.ok((await store.acquireExecutionLease('a', createLeaseRequest('two'))).fencingToken > first.fencingToken);
  },

  async 'grants exactly one of many concurrent acquisitions'(store) {
    const owners = Array.from({ length: 8 }, (_, index) => createLeaseRequest(`owner-${index}`));
    assert.equal(await countFulfilled(owners.map((owner) => store.acquireExecutionLease('a', owner))), 1);
  },

  async 'treats a repeated acquisition as the same one'(store) {
    const { fencingToken } = await store.acquireExecutionLease('a', createLeaseRequest('one'));
    assert.equal((await store.acquireExecutionLease('a', createLeaseRequest('one'))).fencingToken, fencingToken);
    const sameOwner = store.acquireExecutionLease('a', { ...createLeaseRequest('one'), leaseId: 'another' });
    await assertRejectsWithCode(sameOwner, 'DURABLE_EXECUTION_LEASE_CONFLICT');
  },

  async 'extends a lease under the same token'(store) {
    const lease = await store.acquireExecutionLease('a', createLeaseRequest('one'));
    const renewed = await store.renewExecutionLease(lease, { ttlMs: 600_000 });
    assert.equal(renewed.fencingToken, lease.fencingToken);
    assert.ok(renewed.expiresAt > lease.expiresAt);
    await store.append('a', createSampleEvents(0, 1), { ...FIRST_APPEND, executionFence: lease });
  },

  async 'refuses an owner whose lease expired, before and after a takeover'(store) {
    const stale = await store.acquireExecutionLease('a', createLeaseRequest('one', 1));
    while (await store.getExecutionLease('a')) await setTimeout(5);
    const assertStaleOwnerRejected = async (): Promise<void> => {
      const append = store.append('a', createSampleEvents(0, 1), { ...FIRST_APPEND, executionFence: stale });
      await assertRejectsWithCode(append, 'DURABLE_EXECUTION_LEASE_LOST');
      await assertRejectsWithCode(store.renewExecutionLease(stale, { ttlMs: 60_000 }), 'DURABLE_EXECUTION_LEASE_LOST');
    };
    await assertStaleOwnerRejected();
    // The successor has the first lease's `ownerId` and `leaseId`, so the two leases differ only in their fencing
    // token.
    const successor = await store.acquireExecutionLease('a', createLeaseRequest('one'));
    await assertStaleOwnerRejected();
    await store.releaseExecutionLease(stale);
    await store.append('a', createSampleEvents(0, 1), { ...FIRST_APPEND, executionFence: successor });
  },

  async 'always requires a fence once a session has been leased'(store) {
    const lease = await store.acquireExecutionLease('a', createLeaseRequest('one'));
    await assertRejectsWithCode(
      store.append('a', createSampleEvents(0, 1), FIRST_APPEND),
      'DURABLE_EXECUTION_LEASE_REQUIRED',
    );
    await store.releaseExecutionLease(lease);
    await assertRejectsWithCode(
      store.append('a', createSampleEvents(0, 1), FIRST_APPEND),
      'DURABLE_EXECUTION_LEASE_REQUIRED',
    );
    const released = store.append('a', createSampleEvents(0, 1), { ...FIRST_APPEND, executionFence: lease });
    await assertRejectsWithCode(released, 'DURABLE_EXECUTION_LEASE_LOST');
    assert.equal(await store.getHeadSequence('a'), 0);
  },
};
