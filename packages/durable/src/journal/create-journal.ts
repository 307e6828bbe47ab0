import { type Clock, type Journal, SdkError, type SnapshotStore } from '@longhaul/core';
import {
  describeType,
  assertSessionId,
  createOptionsSchema,
  parseOptions,
  createPortSchema,
  positiveInteger,
  createSystemClock,
} from '@longhaul/core/internal';
import * as v from 'valibot';
import { DurableExecutionLease } from '../lease/execution-lease.ts';
import { type DurableExecutionLeaseOptions, leaseOptionsSchema, resolveLeaseOptions } from '../lease/lease-options.ts';
import { requestLease } from '../lease/lease-requests.ts';
import { clockOption } from '../option-schemas.ts';
import { type DurableEventStore, supportsSnapshots } from '../ports/event-store.ts';
import { supportsLeases } from '../ports/lease-store.ts';
import { supportsCatalog } from '../ports/session-catalog.ts';
import { supportsQueue } from '../ports/work-queue.ts';
import { createSessionInbox } from './session-inbox.ts';
import { openWriter } from './journal-writer.ts';
import { type CallPolicy, callStore, callStoreOnce, DEFAULT_STORE_TIMEOUT_MS } from '../stores/store-call.ts';
import { readAllEvents, readPages } from './read-pages.ts';
import { subscribeToLog } from './subscription.ts';

export interface JournalOptions {
  /**
   * Tunes the lease under which each session is opened, if the store offers leases. A lease that you already hold
   * is used for its session instead, and you release it yourself.
   */
  executionLease?: DurableExecutionLeaseOptions | DurableExecutionLease;
  /** The deadline of each store call, and how long an unreachable store is retried. Default 15,000. */
  storeTimeoutMs?: number;
  /** Default: the system clock. */
  clock?: Clock;
}

const storeSchema = createPortSchema<DurableEventStore>('a DurableEventStore', 'append', 'read', 'getHeadSequence');
const optionsSchema = createOptionsSchema({
  executionLease: v.optional(
    v.lazy((value) =>
      value instanceof DurableExecutionLease ? createPortSchema<DurableExecutionLease>('a lease') : leaseOptionsSchema,
    ),
  ),
  storeTimeoutMs: v.optional(positiveInteger, DEFAULT_STORE_TIMEOUT_MS),
  clock: clockOption,
});

/** Adapts a store to the `Journal` interface, adding leases, deadlines and retries. */
export function createJournal(store: DurableEventStore, options: JournalOptions = {}): Journal {
  parseOptions(storeSchema, store, 'The store');
  const {
    executionLease,
    storeTimeoutMs,
    clock = createSystemClock(),
  } = parseOptions(optionsSchema, options, 'createJournal');
  if (executionLease && !supportsLeases(store)) {
    throw new SdkError(
      'CONFIG_INVALID',
      `"executionLease" needs a store that implements DurableExecutionLeaseStore; received ${describeType(store)}, which does not. Use such a store, or omit "executionLease".`,
    );
  }
  const policy = { clock, timeoutMs: storeTimeoutMs };
  const isBorrowed = executionLease instanceof DurableExecutionLease;
  const borrowedLease = isBorrowed ? executionLease : undefined;
  const settings = resolveLeaseOptions(isBorrowed ? undefined : executionLease, policy);
  return {
    kind: store.kind ?? 'custom',
    persistent: store.persistent ?? true,
    fenced: supportsLeases(store),
    snapshots: supportsSnapshots(store) ? applyDeadline(store, policy) : undefined,
    inbox: supportsQueue(store) ? createSessionInbox(store, policy) : undefined,
    async open(sessionId) {
      assertSessionId(sessionId);
      const target = { store, sessionId, policy };
      if (borrowedLease?.snapshot.sessionId === sessionId)
        return openWriter({ ...target, lease: borrowedLease, isLeaseBorrowed: true });
      if (!supportsLeases(store)) return openWriter(target);
      const grant = await requestLease(store, sessionId, settings);
      return openWriter({ ...target, lease: new DurableExecutionLease(store, grant, settings, { reacquire: true }) });
    },
    read: (sessionId) => readAllEvents(store, sessionId, policy),
    readPages: (sessionId, range) => readPages(store, sessionId, { ...policy, signal: range?.signal }, range),
    subscribe: (sessionId, subscription) => subscribeToLog({ store, sessionId, policy }, subscription),
    async listWakeUps(agentId) {
      if (!supportsCatalog(store)) return [];
      const filter = { agentId, status: ['running', 'waiting', 'suspended'] } as const;
      const sessions = await callStore(policy, () => store.listSessions(filter));
      return sessions.flatMap(({ sessionId, status, wakeAt, pendingCommands }) => {
        if (status === 'running' || pendingCommands) return { sessionId, wakeAt: 0 };
        return wakeAt === undefined ? [] : { sessionId, wakeAt };
      });
    },
    secrets: () => store.secrets?.() ?? [],
  };
}

/** A failed read is retried, because its fallback is to fold the whole log. A failed write only delays the snapshot. */
function applyDeadline(store: SnapshotStore, policy: CallPolicy): SnapshotStore {
  return {
    readSnapshot: (sessionId, options) =>
      callStore({ ...policy, ...options }, (signal) => store.readSnapshot(sessionId, { keys: options?.keys, signal })),
    readSnapshotIndex: (sessionId, keys, options) =>
      callStore({ ...policy, ...options }, (signal) => store.readSnapshotIndex(sessionId, keys, { signal })),
    writeSnapshot: (sessionId, snapshot, options) =>
      callStoreOnce({ ...policy, ...options }, (signal) => store.writeSnapshot(sessionId, snapshot, { signal })),
  };
}
