import { createAgent, SdkError } from '@longhaul/core';
import { scriptedModel } from '@longhaul/core/testing';
import { describe, expect, it, vi } from 'vitest';
import {
  createJournal,
  createWorker,
  DurableExecutionLease,
  MemoryDurableEventStore,
  WorkerId,
  withExecutionLease,
} from '../src/index.ts';
import { createManualClock } from './manual-clock.ts';
import { createLeaseRequest, FIRST_APPEND, RUNNING, createSampleEvents } from './support.ts';

const neverSettle = () => new Promise(() => {});
const getErrorCode = (promise) =>
  promise.then(
    () => 'resolved',
    (error) => error.code,
  );

function setUp(options = {}) {
  const clock = createManualClock();
  const store = new MemoryDurableEventStore({ clock });
  const append = store.append.bind(store);
  return { clock, store, append, journal: createJournal(store, { clock, storeTimeoutMs: 1_000, ...options }) };
}

describe('an append with an unknown outcome', () => {
  const createOutageError = () => new SdkError('DURABLE_STORE_UNAVAILABLE', 'away');
  it.each([
    ['fails before it is stored', () => Promise.reject(createOutageError())],
    ['fails after it is stored', (commit) => commit().then(() => Promise.reject(createOutageError()))],
    ['hangs before it is stored', neverSettle],
    ['hangs after it is stored', (commit) => commit().then(neverSettle)],
  ])('is stored once when it %s', async (_, fault) => {
    const { clock, store, append, journal } = setUp();
    const writer = await journal.open('a');
    vi.spyOn(store, 'append').mockImplementationOnce((...args) => fault(() => append(...args)));
    const events = createSampleEvents(0, 3);
    await Promise.all([writer.append(events, RUNNING), clock.advance(2_000)]);
    expect(await journal.read('a')).toEqual(events);
  });

  it("is not mistaken for another writer's batch", async () => {
    const { clock, store, append, journal } = setUp();
    const writer = await journal.open('a');
    vi.spyOn(store, 'append').mockImplementationOnce(async (id, _, options) => {
      await append(id, createSampleEvents(0, 1, { eventId: 'other.1' }), options);
      throw createOutageError();
    });
    const outcome = getErrorCode(writer.append(createSampleEvents(0, 1), RUNNING));
    await clock.advance(100);
    expect(await outcome).toBe('DURABLE_SEQUENCE_CONFLICT');
  });

  it('fails in bounded time, and cannot be stored after the release', async () => {
    const { clock, store, append, journal } = setUp();
    const writer = await journal.open('a');
    const hung = vi.spyOn(store, 'append').mockImplementation(neverSettle);
    const outcome = getErrorCode(writer.append(createSampleEvents(0, 1), RUNNING));
    await clock.advance(3_200);
    expect(await outcome).toBe('DURABLE_STORE_TIMEOUT');
    await writer.release();
    expect(await getErrorCode(append(...hung.mock.calls[0]))).toBe('DURABLE_EXECUTION_LEASE_LOST');
  });
});

describe('the lease', () => {
  it('is on by default, is kept by its heartbeat, and leaves no timer or listing behind', async () => {
    const { clock, store, journal } = setUp();
    const writer = await journal.open('a');
    await clock.advance(300_000);
    writer.assertHeld();
    expect(await getErrorCode(journal.open('a'))).toBe('DURABLE_EXECUTION_LEASE_CONFLICT');
    await writer.release();
    expect([clock.timers.size, await store.listSessions()]).toEqual([0, []]);
    expect((await journal.open('a')).lease.fencingToken).toBe(2);
  });

  it('is known to be lost by a frozen owner before any timer has run', async () => {
    const { clock, journal } = setUp();
    const writer = await journal.open('a');
    const lost = vi.fn();
    writer.onLost(lost);
    clock.freeze(30_000);
    expect(() => writer.assertHeld()).toThrow(expect.objectContaining({ code: 'DURABLE_EXECUTION_LEASE_LOST' }));
    expect(lost).toHaveBeenCalledOnce();
  });

  it('is lost at its deadline while a heartbeat hangs', async () => {
    const { clock, store } = setUp();
    const lease = await DurableExecutionLease.acquire(store, 'a', { clock, ttlMs: 3_000, ownerId: WorkerId('w') });
    vi.spyOn(store, 'renewExecutionLease').mockImplementation(neverSettle);
    await clock.advance(2_999);
    expect(lease.signal.aborted).toBe(false);
    await clock.advance(1);
    expect([lease.signal.reason.code, clock.timers.size]).toEqual(['DURABLE_EXECUTION_LEASE_LOST', 0]);
  });

  it('is lost as soon as the store refuses its fence', async () => {
    const { store, journal } = setUp();
    const writer = await journal.open('a');
    const lost = vi.fn();
    writer.onLost(lost);
    await store.releaseExecutionLease(writer.lease);
    await store.acquireExecutionLease('a', createLeaseRequest('successor'));
    expect(await getErrorCode(writer.append(createSampleEvents(0, 1), RUNNING))).toBe('DURABLE_EXECUTION_LEASE_LOST');
    expect(lost).toHaveBeenCalledOnce();
  });

  it('can be passed to a journal, and is released when its work throws', async () => {
    const { store } = setUp();
    const work = withExecutionLease(store, 'a', async (executionLease) => {
      const writer = await createJournal(store, { executionLease }).open('a');
      await writer.append(createSampleEvents(0, 1), RUNNING);
      await writer.release();
      executionLease.assertHeld();
      throw new Error('mine');
    });
    await expect(work).rejects.toThrow('mine');
    expect([await store.getHeadSequence('a'), await store.getExecutionLease('a')]).toEqual([1, null]);
  });

  it('takes a ttlMs that three does not divide, on a worker too', () => {
    const agents = [createAgent({ id: 'a', provider: scriptedModel([]), model: 'm' })];
    const worker = createWorker({ store: new MemoryDurableEventStore(), agents, executionLease: { ttlMs: 5_000 } });
    expect(worker.status().state).toBe('new');
  });

  it('refuses a worker whose agent is not from createAgent()', () => {
    const options = { store: new MemoryDurableEventStore(), agents: [{ id: 'a', run() {} }] };
    expect(() => createWorker(options)).toThrow(/returned by createAgent/);
  });

  it('refuses invalid options', () => {
    expect(() => setUp({ executionLease: { ttlMs: 10, heartbeatIntervalMs: 10 } })).toThrow(/must be under/);
    expect(() => setUp({ executionLease: { ttlMS: 10 } })).toThrow(/Did you mean "ttlMs"/);
    expect(() => createJournal({})).toThrow(/must be a DurableEventStore/);
  });
});

describe('a subscription', () => {
  const readNext = async (iterator) => {
    const { value } = await iterator.next();
    return value.type === 'event' ? value.event.sequence : `caught up at ${value.headSequence}`;
  };

  it('replays after a cursor, marks the head, then is pushed new events without a rescan', async () => {
    const { clock, store, journal } = setUp();
    await store.append('a', createSampleEvents(0, 3), FIRST_APPEND);
    const subscription = await journal.subscribe('a', { after: { sequence: 2, eventId: 'w.2' } });
    const iterator = subscription[Symbol.asyncIterator]();
    expect([await readNext(iterator), await readNext(iterator)]).toEqual([3, 'caught up at 3']);
    const read = vi.spyOn(store, 'read');
    const pushed = readNext(iterator);
    await store.append('a', createSampleEvents(3, 1), { expectedLastSequence: 3 });
    expect([await pushed, read.mock.calls.map(([, options]) => options.after)]).toEqual([4, [3]]);
    const pending = iterator.next();
    await subscription.close();
    expect([(await pending).done, clock.timers.size]).toEqual([true, 0]);
  });

  it.each([[{ sequence: 1, eventId: 'other.1' }], [9], [-1], ['1']])('refuses the cursor %j', async (after) => {
    const { store, journal } = setUp();
    await store.append('a', createSampleEvents(0, 3), FIRST_APPEND);
    expect(await getErrorCode(journal.subscribe('a', { after }))).toBe('DURABLE_CURSOR_INVALID');
  });

  it('holds nothing open until it is read, nor once it is closed', async () => {
    const { store, journal } = setUp();
    const unwatch = vi.fn();
    const watch = vi.spyOn(store, 'watch').mockResolvedValue(unwatch);
    const subscription = await journal.subscribe('a');
    expect(watch).not.toHaveBeenCalled();
    await subscription[Symbol.asyncIterator]().next();
    await subscription.close();
    expect([watch.mock.calls.length, unwatch.mock.calls.length]).toEqual([1, 1]);
  });

  it('stops watching at whatever moment of its start it is closed', async () => {
    const { store, journal } = setUp();
    const watching = new Set();
    for (let ticks = 0; ticks < 20; ticks++) {
      store.watch = async () => (watching.add(ticks), () => watching.delete(ticks));
      const subscription = await journal.subscribe('a');
      const first = subscription[Symbol.asyncIterator]().next();
      for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
      await Promise.all([subscription.close(), first]);
    }
    expect([...watching]).toEqual([]);
  });

  it('rejects when its session is deleted', async () => {
    const { store, journal } = setUp();
    await store.append('a', createSampleEvents(0, 1), FIRST_APPEND);
    const iterator = (await journal.subscribe('a', { after: 1 }))[Symbol.asyncIterator]();
    await iterator.next();
    await store.deleteSession('a');
    expect(await getErrorCode(iterator.next())).toBe('SESSION_NOT_FOUND');
  });
});

it('works on a store with only three methods and errors of its own', async () => {
  const clock = createManualClock();
  const log = [];
  const store = {
    async append(_, events, { expectedLastSequence }) {
      if (expectedLastSequence !== log.length) throw new Error('stale');
      log.push(...events);
      throw new Error('the reply was lost');
    },
    read: async (_, { after = 0, limit = Infinity } = {}) => log.slice(after, after + limit),
    getHeadSequence: async () => log.length,
  };
  const journal = createJournal(store, { clock });
  const iterator = (await journal.subscribe('a'))[Symbol.asyncIterator]();
  await iterator.next();
  const next = iterator.next();
  const writer = await journal.open('a');
  await writer.append(createSampleEvents(0, 2), RUNNING);
  await clock.advance(250);
  expect([log.length, (await next).value.event.sequence]).toEqual([2, 1]);
  expect([journal.kind, journal.persistent, journal.fenced, writer.lease]).toEqual(['custom', true, false, null]);
  expect(() => createJournal(store, { executionLease: {} })).toThrow(/needs a store that implements/);
});
