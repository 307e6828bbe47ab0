import { type Clock, SdkError } from '@longhaul/core';
import { createPortSchema, positiveInteger } from '@longhaul/core/internal';
import * as v from 'valibot';
import { DEFAULT_STORE_TIMEOUT_MS } from '../stores/store-call.ts';
import { clockOption, loggerOption } from '../option-schemas.ts';
import { JsonlDurableEventStore } from '../jsonl/jsonl-store.ts';
import type { DurableEventStore } from '../ports/event-store.ts';
import type { DurableExecutionLeaseStore } from '../ports/lease-store.ts';
import type { SessionCatalog } from '../ports/session-catalog.ts';
import type { WorkQueue } from '../ports/work-queue.ts';

/** A store that workers and clients can share: PostgreSQL across hosts, JSONL on one host, memory in one process. */
export type FleetStore = DurableEventStore & DurableExecutionLeaseStore & SessionCatalog & WorkQueue;

/** The options that a worker and a client both take. */
export const fleetOptionEntries = {
  storagePath: v.optional(v.string()),
  store: v.optional(
    createPortSchema<FleetStore>(
      'a store with a work queue, such as PostgresDurableEventStore',
      'append',
      'acquireExecutionLease',
      'claimSessions',
      'listSessions',
    ),
  ),
  storeTimeoutMs: v.optional(positiveInteger, DEFAULT_STORE_TIMEOUT_MS),
  logger: loggerOption,
  clock: clockOption,
};

/** Where a worker or a client finds its sessions. Exactly one of the two is required. */
export interface FleetStorageOptions {
  /** The shared store. A worker uses it instead of the stores that its agents are configured with. */
  store?: FleetStore;
  /** The directory of a JSONL store, as in `createAgent()`. */
  storagePath?: string;
}

/**
 * Returns `store`, or opens a JSONL store at `storagePath`. That JSONL store holds files only for its leases, listeners
 * and worker lock, so the caller need not close it.
 */
export function resolveFleetStore(
  { store, storagePath, clock }: FleetStorageOptions & { clock?: Clock },
  caller: string,
): FleetStore {
  if (store && storagePath === undefined) return store;
  if (!store && storagePath !== undefined) return new JsonlDurableEventStore(storagePath, { clock });
  const received = store ? 'both' : 'neither';
  throw new SdkError(
    'CONFIG_INVALID',
    `${caller}: set exactly one of "store" and "storagePath"; received ${received}.`,
  );
}
