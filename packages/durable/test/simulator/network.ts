import { SdkError } from '@longhaul/core';
import { type FleetStore, MemoryDurableEventStore } from '../../src/index.ts';
import { loadHeapLibrary } from '../../src/stores/heap.ts';
import { appendWithBlobBoundary } from './blobs.ts';
import type { Oracle } from './oracle.ts';
import { LEASE_TTL_MS, STORE_TIMEOUT_MS } from './scenario.ts';
import { SimulatedSnapshots } from './snapshots.ts';
import { SimulatedProcess } from './scheduler.ts';
import type { World } from './world.ts';

// A dynamic import takes real time, which would make the first run of a process differ from later ones.
await loadHeapLibrary();

const STORE_FAULTS = ['fails', 'fails after executing', 'hangs', 'hangs after executing', 'executes late'] as const;

/** Called at each point where a process may crash, freeze or start to drain. */
export type Boundary = (name: string, mustCrash?: boolean) => void;

/** The memory store, behind a simulated network that drops, delays and reorders calls. */
export class Network {
  readonly store: MemoryDurableEventStore;
  readonly snapshots: SimulatedSnapshots;
  /** Calls that have been sent and have not reached the store. */
  inFlight = 0;
  faults = 0;
  readonly #world: World;
  readonly #oracle: Oracle;
  #outageEndsAt = 0;

  constructor(world: World, oracle: Oracle) {
    this.#world = world;
    this.#oracle = oracle;
    const { clock } = new SimulatedProcess('store', world.scheduler, world.random);
    this.store = new MemoryDurableEventStore({ clock });
    this.snapshots = new SimulatedSnapshots(world, this.store);
  }

  /** Returns the store client of `process`. */
  connectStore(process: SimulatedProcess, boundary: Boundary = () => {}): FleetStore {
    const { store, snapshots } = this;
    const [world, oracle] = [this.#world, this.#oracle];
    const callStore = <T>(name: string, execute: () => Promise<T>): Promise<T> =>
      this.#callStore(process, boundary, name, execute);
    const wrapListener = (listener: (message?: string) => void) => (message?: string) => {
      if (!world.shouldInjectFault('lostNotification'))
        process.deliverLater(world.sampleLatencyMs(), () => listener(message));
    };
    const acquireLease = async (name: string, ask: () => ReturnType<FleetStore['acquireExecutionLease']>) =>
      callStore(name, async () => {
        const lease = await ask();
        oracle.onLeaseGranted(process, lease);
        return lease;
      });
    const passBlobBoundary = (): void => {
      boundary('between a blob and its event', world.shouldInjectFault('blobCrash'));
      if (!process.alive) throw new SdkError('DURABLE_STORE_UNAVAILABLE', 'The process was killed during an append.');
    };
    return {
      append: (sessionId, events, options) =>
        callStore('append', async () => {
          await appendWithBlobBoundary(() => store.append(sessionId, events, options), passBlobBoundary);
          const stored = await store.read(sessionId, { after: options.expectedLastSequence });
          const serializeData = (list) => JSON.stringify(list.map(({ data }) => data));
          if (world.scenario.blobs && serializeData(stored) !== serializeData(events))
            world.reportViolation('a blob was not read back', sessionId);
          oracle.onAppend(process, sessionId, stored, options);
          snapshots.onCommit(oracle.states.get(sessionId), events.at(-1).eventId);
        }),
      acquireExecutionLease: (...args) => acquireLease('acquire', () => store.acquireExecutionLease(...args)),
      renewExecutionLease: (...args) => acquireLease('renew', () => store.renewExecutionLease(...args)),
      releaseExecutionLease: (lease) =>
        callStore('release', async () => {
          await store.releaseExecutionLease(lease);
          oracle.onLeaseReleased(lease);
        }),
      claimSessions: (request) =>
        callStore('claim', async () => {
          const claimed = await store.claimSessions(request);
          for (const { lease } of claimed) oracle.onLeaseGranted(process, lease);
          return claimed;
        }),
      read: (...args) => callStore('read', () => store.read(...args)),
      readSnapshot: (sessionId) => callStore('read', () => snapshots.readSnapshot(sessionId)),
      readSnapshotIndex: (sessionId, keys) => callStore('read', () => snapshots.readSnapshotIndex(sessionId, keys)),
      writeSnapshot: (sessionId, snapshot) => callStore('snapshot', () => snapshots.writeSnapshot(sessionId, snapshot)),
      getHeadSequence: (sessionId) => callStore('read', () => store.getHeadSequence(sessionId)),
      getExecutionLease: (sessionId) => callStore('read', () => store.getExecutionLease(sessionId)),
      listSessions: (filter) => callStore('read', () => store.listSessions(filter)),
      readCommands: (sessionIds) => callStore('read', () => store.readCommands(sessionIds)),
      getNextWakeAt: (...args) => callStore('read', () => store.getNextWakeAt(...args)),
      ...(world.scenario.schedule && {
        readSchedules: (query) => callStore('read', () => store.readSchedules(query)),
        writeSchedule: (...args) => callStore('schedule', () => store.writeSchedule(...args)),
        deleteSchedule: (id) => callStore('delete', () => store.deleteSchedule(id)),
      }),
      swapLimiterRecord: (...args) => callStore('limit', () => store.swapLimiterRecord(...args)),
      postCommand: (...args) => callStore('post', () => store.postCommand(...args)),
      discardCommands: (...args) => callStore('discard', () => store.discardCommands(...args)),
      deleteSession: (sessionId) => callStore('delete', () => store.deleteSession(sessionId)),
      pruneSessions: (options) => callStore('delete', () => store.pruneSessions(options)),
      publishMessage: (...args) => callStore('publishMessage', () => store.publishMessage(...args)),
      watch: (sessionId, onChange) => store.watch(sessionId, wrapListener(onChange)),
      listenForMessages: (topic, listener) => store.listenForMessages(topic, wrapListener(listener)),
    };
  }

  #callStore<T>(process: SimulatedProcess, boundary: Boundary, name: string, execute: () => Promise<T>): Promise<T> {
    const world = this.#world;
    const sendRequest = (resolve: (value: T) => void, reject: (error: Error) => void): void => {
      const fault = this.#chooseFault(process, name);
      const sendResponse = (settle: () => void): void => process.deliverLater(world.sampleLatencyMs(), settle);
      const sendFailure = (): void => sendResponse(() => reject(this.#createFailure()));
      if (fault === 'fails') return sendFailure();
      if (fault === 'hangs') return;

      const handleCall = async (): Promise<void> => {
        const settle = await execute().then(
          (value) => () => resolve(value),
          (error: Error) => {
            world.addTraceLine(process.name, () => `${name} is refused: ${error.message}`);
            if (name === 'append') world.countCoverage(`append refused: ${(error as SdkError).code}`);
            return () => reject(error);
          },
        );
        this.inFlight--;
        boundary(`after ${name}`);
        if (fault === 'fails after executing') sendFailure();
        else if (fault !== 'hangs after executing') sendResponse(settle);
      };
      const lateMs = fault === 'executes late' ? world.random.nextInteger(STORE_TIMEOUT_MS / 2, LEASE_TTL_MS * 2) : 0;
      this.inFlight++;
      world.scheduler.schedule(lateMs + world.sampleLatencyMs(), () => void handleCall());
    };
    boundary(`before ${name}`);
    return new Promise((resolve, reject) => process.runWhenAwake(() => sendRequest(resolve, reject)));
  }

  #chooseFault(process: SimulatedProcess, name: string): (typeof STORE_FAULTS)[number] | undefined {
    const world = this.#world;
    const { now } = world.scheduler;
    if (now >= this.#outageEndsAt && world.shouldInjectFault('outage')) {
      this.#outageEndsAt = now + world.random.nextInteger(100, LEASE_TTL_MS * 1.5);
      world.countCoverage('fault: a store outage');
    }
    const fault =
      now < this.#outageEndsAt ? 'fails' : world.shouldInjectFault('store') && world.random.pickItem(STORE_FAULTS);
    if (!fault) return undefined;
    this.faults++;
    world.addTraceLine(process.name, () => `${name} ${fault}`);
    if (name === 'append') world.countCoverage(`fault: an append ${fault}`);
    return fault;
  }

  /** Creates either an `SdkError`, as a bundled store throws, or an untyped error, as a custom store may throw. */
  #createFailure(): Error {
    const message = 'The connection was reset.';
    return this.#world.random.nextBoolean(0.7)
      ? new SdkError('DURABLE_STORE_UNAVAILABLE', message)
      : new Error(message);
  }
}
