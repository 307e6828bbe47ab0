import { createSystemClock } from '@longhaul/core/internal';
import { describe, expect, it, vi } from 'vitest';
import { createJournal, DurableExecutionLease, JsonlDurableEventStore, MemoryDurableEventStore } from '../src/index.ts';
import { createManualClock } from './manual-clock.ts';
import { closeAfterTest, createLeaseRequest, createSampleEvents, createTempDirectory, RUNNING } from './support.ts';

const LEASE_LOST = { code: 'DURABLE_EXECUTION_LEASE_LOST' };

describe.each([
  ['memory', (clock) => new MemoryDurableEventStore({ clock })],
  ['JSONL', (clock) => new JsonlDurableEventStore(createTempDirectory(), { clock })],
])('an expired lease on the %s store', (_, createStore) => {
  async function openWriter() {
    const clock = createManualClock();
    // Only leases expire on the manual clock. Waiting for a file lock uses real timers.
    const store = closeAfterTest(createStore({ ...createSystemClock(), now: clock.now }));
    const writer = await createJournal(store, { clock }).open('a');
    const onLost = vi.fn();
    writer.onLost(onLost);
    return { clock, store, writer, onLost };
  }

  it('is replaced by the next append after a stall', async () => {
    const { clock, store, writer, onLost } = await openWriter();
    clock.freeze(31_000);
    await writer.append(createSampleEvents(0, 1), RUNNING);
    writer.assertHeld();
    expect([await store.getHeadSequence('a'), writer.lease.fencingToken, onLost.mock.calls]).toEqual([1, 2, []]);
  });

  it('is replaced by the heartbeat after a stall, without aborting the work in progress', async () => {
    const { clock, writer, onLost } = await openWriter();
    clock.freeze(31_000);
    await clock.advance(0);
    await vi.waitFor(() => expect(writer.leaseRecovery.isNeeded).toBe(false));
    expect([writer.lease.fencingToken, onLost.mock.calls]).toEqual([2, []]);
  });

  it.each([
    ['still holds the session', false],
    ['has released it again', true],
  ])('is lost if a successor %s', async (_, isReleased) => {
    const { clock, store, writer, onLost } = await openWriter();
    clock.freeze(31_000);
    const successor = await store.acquireExecutionLease('a', createLeaseRequest('successor'));
    if (isReleased) await store.releaseExecutionLease(successor);
    await expect(writer.append(createSampleEvents(0, 1), RUNNING)).rejects.toMatchObject(LEASE_LOST);
    expect([await store.getHeadSequence('a'), onLost.mock.calls.length]).toEqual([0, 1]);
    await vi.waitFor(async () => expect(await store.getExecutionLease('a')).toEqual(isReleased ? null : successor));
  });

  it('is not replaced if the caller acquired it, because the caller has passed its fence on', async () => {
    const { clock, store } = await openWriter();
    const executionLease = await DurableExecutionLease.acquire(store, 'b', { clock });
    const writer = await createJournal(store, { clock, executionLease }).open('b');
    clock.freeze(31_000);
    await expect(writer.append(createSampleEvents(0, 1), RUNNING)).rejects.toMatchObject(LEASE_LOST);
  });
});

it('aborts running work at the deadline when the store is unreachable, and still commits a pending append', async () => {
  const clock = createManualClock();
  const store = new MemoryDurableEventStore({ clock });
  const writer = await createJournal(store, { clock, storeTimeoutMs: 2_000, executionLease: { ttlMs: 3_000 } }).open(
    'a',
  );
  const onLost = vi.fn();
  writer.onLost(onLost);
  const spies = ['append', 'renewExecutionLease'].map((name) =>
    vi.spyOn(store, name).mockReturnValue(new Promise(() => {})),
  );
  const append = writer.append(createSampleEvents(0, 1), RUNNING);
  await clock.advance(3_000);
  expect(onLost).toHaveBeenCalledOnce();
  for (const spy of spies) spy.mockRestore();
  await Promise.all([append, writer.release(), clock.advance(3_000)]);
  expect([await store.getHeadSequence('a'), await store.getExecutionLease('a')]).toEqual([1, null]);
});
