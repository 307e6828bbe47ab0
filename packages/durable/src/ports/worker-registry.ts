import type { DefinitionCandidate } from '@longhaul/core/log';

/** One agent of a registered worker. */
export interface RegisteredAgent extends DefinitionCandidate {
  id: string;
  revision?: string;
  /** Equal for agents that can run the same sessions. See `WorkQueue.routeSession`. */
  route: string;
}

/** What a worker publishes about itself with each heartbeat. */
export interface WorkerRecord {
  /** The `ownerId` of the worker's leases, which the workers of one process share by default. */
  id: string;
  /** Unique to each `createWorker()` call. */
  instanceId: string;
  /** In milliseconds since the epoch. */
  startedAt: number;
  concurrency: number;
  activeSessions: number;
  /** The number of requests that the worker has taken over from an owner whose lease expired. */
  takeoverCount: number;
  /** The highest log format that the worker reads. */
  maxFormat: number;
  agents: RegisteredAgent[];
}

export interface RegistryContents {
  /** The workers whose record has neither expired nor been removed. */
  workers: WorkerRecord[];
  /** The id of every agent that a worker has ever registered. */
  knownAgentIds: string[];
}

/** The live workers of a store. Each write also ends the routes that no live worker has, and notifies `WORK_TOPIC`. */
export interface WorkerRegistry {
  /** Adds or replaces the record with this `instanceId`. It expires after `ttlMs`. */
  registerWorker(record: WorkerRecord, ttlMs: number): Promise<void>;
  unregisterWorker(instanceId: string): Promise<void>;
  readRegistry(): Promise<RegistryContents>;
}

export function supportsRegistry<Store extends object>(store: Store): store is Store & WorkerRegistry {
  return 'readRegistry' in store;
}
