import type { RegistryContents, WorkerRecord } from '../ports/worker-registry.ts';

/** The registry of a store without a query language, as plain data. */
export interface StoredRegistry {
  entries: { record: WorkerRecord; expiresAt: number }[];
  knownAgentIds: string[];
}

export const EMPTY_REGISTRY: StoredRegistry = { entries: [], knownAgentIds: [] };

/** Removes a worker's entry, and also the entries that have expired at `now`. */
export function removeWorker(registry: StoredRegistry, instanceId: string, now: number): StoredRegistry {
  const entries = registry.entries.filter(
    ({ record, expiresAt }) => record.instanceId !== instanceId && expiresAt > now,
  );
  return { ...registry, entries };
}

export function addWorker(registry: StoredRegistry, record: WorkerRecord, ttlMs: number, now: number): StoredRegistry {
  const { entries, knownAgentIds } = removeWorker(registry, record.instanceId, now);
  return {
    entries: [...entries, { record, expiresAt: now + ttlMs }],
    knownAgentIds: [...new Set([...knownAgentIds, ...record.agents.map(({ id }) => id)])].sort(),
  };
}

export function getRegistryContents({ entries, knownAgentIds }: StoredRegistry, now: number): RegistryContents {
  const workers = entries.filter(({ expiresAt }) => expiresAt > now).map(({ record }) => record);
  return structuredClone({ workers, knownAgentIds });
}
