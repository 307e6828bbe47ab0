import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { WorkerRecord } from '../ports/worker-registry.ts';
import { addWorker, EMPTY_REGISTRY, type StoredRegistry } from '../stores/registry-rules.ts';
import { createDirectory, getQueuePath, ignoreMissingFile, writeFileDurably } from './files.ts';

const FILE_NAME = 'workers.json';

export function readRegistryFile(directory: string): StoredRegistry {
  const text = ignoreMissingFile(() => readFileSync(getQueuePath(directory, FILE_NAME), 'utf8'));
  // `writeRegistryFile` replaces the file atomically.
  return text === undefined ? EMPTY_REGISTRY : (JSON.parse(text) as StoredRegistry);
}

/** Replaces the record, or removes it without `entry`. The caller holds the worker lock, so no other worker is live. */
export async function writeRegistryFile(
  directory: string,
  entry?: [record: WorkerRecord, ttlMs: number, now: number],
): Promise<void> {
  const emptied = { ...readRegistryFile(directory), entries: [] };
  const path = getQueuePath(directory, FILE_NAME);
  await createDirectory(dirname(path));
  await writeFileDurably(path, JSON.stringify(entry ? addWorker(emptied, ...entry) : emptied));
}
