import { expect, it, vi } from 'vitest';
import { STORE_KINDS, startFleet, createSupportAgent, TARGET } from '../fleet/fleet.ts';

it.each(STORE_KINDS)('takes over a lease on the %s store that expires after the worker has started', async (kind) => {
  const { client, store, startWorker } = await startFleet(kind);
  const execute = vi.fn(() => 'paid');
  const lease = await store.acquireExecutionLease(TARGET.sessionId, { ownerId: 'dead', leaseId: 'a', ttlMs: 600_000 });
  const receipt = await client.send(TARGET, 'Refund order 7');
  await startWorker(createSupportAgent({ execute }), { pollIntervalMs: 5 });
  await client.result(await client.send({ ...TARGET, sessionId: 'other' }, 'Refund order 8'));
  expect(execute).toHaveBeenCalledOnce();
  // Unlike a release, a lease expiry sends no notification.
  await store.renewExecutionLease(lease, { ttlMs: 1 });
  expect([(await client.result(receipt)).text, execute.mock.calls.length]).toEqual(['Result: paid', 2]);
});
