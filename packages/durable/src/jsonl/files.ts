import { closeSync, existsSync, fdatasync, mkdirSync, openSync, readSync, writeFileSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { promisify } from 'node:util';
import { isSdkError, SdkError } from '@longhaul/core';
import { getErrorMessage, hasErrorCode, syncDirectory } from '@longhaul/core/internal';

// This store makes page-cache-only calls synchronously, because they take microseconds and a thread pool round trip
// takes far longer. Syncs and bulk reads and writes are asynchronous.
export const syncData: (fd: number) => Promise<void> = promisify(fdatasync);
export const MAX_SYNC_IO_BYTES = 64 * 1024;

export const FILE_MODE = 0o600;
export const DIRECTORY_MODE = 0o700;
export const LOG_SUFFIX = '.jsonl';

export function getLogPath(directory: string, sessionId: string): string {
  return directory + sep + sessionId + LOG_SUFFIX;
}

/** Returns the path of an entry of `.queue`, which contains the files that belong to no single session. */
export function getQueuePath(directory: string, name: string): string {
  return join(directory, '.queue', name);
}

/** Replaces `path` atomically with synced content. The caller holds a lock for it, and syncs the directory. */
export async function writeFileDurably(path: string, content: string): Promise<void> {
  const temporaryPath = `${path}.tmp`;
  const file = await open(temporaryPath, 'w', FILE_MODE);
  try {
    await file.writeFile(content);
    await file.datasync();
  } finally {
    await file.close();
  }
  await rename(temporaryPath, path);
}

/** Returns the result of `work`, or undefined if it fails with ENOENT. */
export function ignoreMissingFile<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** Calls `work` with a descriptor for `path`, and closes it afterwards. */
export function withFile<T>(path: string, flags: string | number, work: (fd: number) => T): T {
  const fd = openSync(path, flags, FILE_MODE);
  try {
    return work(fd);
  } finally {
    closeSync(fd);
  }
}

/** Reads `length` bytes at `position`. Bytes past the end of the file are zeros. */
export function readBytes(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.fill(0, readSync(fd, buffer, 0, length, position));
}

/** Makes the creation and deletion of the entries in a directory durable. */
export function syncEntries(directory: string): Promise<void> {
  return syncDirectory(directory, open);
}

/** Creates a directory and its parents, durably. */
export async function createDirectory(path: string): Promise<void> {
  const firstCreated = mkdirSync(path, { recursive: true, mode: DIRECTORY_MODE });
  if (firstCreated === undefined) return;
  for (let created = path; created.length >= firstCreated.length; created = dirname(created)) {
    await syncEntries(dirname(created));
  }
}

/** Creates the store's directory with a `.gitignore`, so that `git add`, `git clean` and `git stash` skip the logs. */
export async function createStoreDirectory(directory: string): Promise<void> {
  const ignorePath = join(directory, '.gitignore');
  if (existsSync(ignorePath)) return;
  await createDirectory(directory);
  writeFileSync(ignorePath, '*\n', { mode: FILE_MODE });
}

export function toFileError(action: 'read' | 'write', path: string, cause: unknown): SdkError {
  if (isSdkError(cause)) return cause;
  const advice = hasErrorCode(cause, 'ENOSPC') ? 'Free some disk space' : 'Check the directory and its permissions';
  return new SdkError(
    action === 'read' ? 'SESSION_JSONL_READ_FAILED' : 'SESSION_JSONL_WRITE_FAILED',
    `Cannot ${action} ${path}: ${getErrorMessage(cause)}. ${advice}; nothing already committed is lost.`,
    { cause },
  );
}
