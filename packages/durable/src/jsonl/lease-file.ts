import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { type DurableExecutionLeaseSnapshot, isSdkError, SdkError } from '@longhaul/core';
import { getErrorMessage, requireInstalled } from '@longhaul/core/internal';
import * as v from 'valibot';
import { ignoreMissingFile } from './files.ts';

export interface FileLocks {
  tryLock(fd: number, options?: { shared?: boolean }): boolean;
  unlock(fd: number): void;
}

const RECORD_BYTES = 2_560;
const recordSchema = v.object({
  ownerId: v.string(),
  leaseId: v.string(),
  fencingToken: v.number(),
  expiresAt: v.number(),
});

export async function loadFileLocks(): Promise<FileLocks> {
  try {
    // Version 1.5 has no types, and 1.6 needs Node-API 10, so loading it crashes Node 20.
    return requireInstalled('@longhaul/durable', 'fs-native-extensions', import.meta.url) as FileLocks;
  } catch (cause) {
    if (isSdkError(cause)) throw cause;
    throw new SdkError(
      'SESSION_JSONL_LOCK_FAILED',
      `File locks are not available on this host (${getErrorMessage(cause)}). They need macOS, Windows or Linux with ` +
        'glibc. Elsewhere, use PostgresDurableEventStore.',
      { cause },
    );
  }
}

/** Returns the path of the session's lock file, whose first line is the last lease granted. */
export function getLockPath(logPath: string): string {
  return `${logPath}.lock`;
}

/** Returns the path of the file that a lease's owner keeps locked, so that others can detect that its process has exited. */
export function getLivenessLockPath(logPath: string, fencingToken: number): string {
  return `${logPath}.lease-${fencingToken}`;
}

export function readLease(fd: number, sessionId: string): DurableExecutionLeaseSnapshot | undefined {
  const buffer = Buffer.allocUnsafe(RECORD_BYTES);
  const end = buffer.subarray(0, readSync(fd, buffer, 0, RECORD_BYTES, 0)).indexOf('\n');
  try {
    return Object.assign(v.parse(recordSchema, JSON.parse(buffer.toString('utf8', 0, end))), { sessionId });
  } catch {
    // The file is empty or was never synced, and in both cases no lease was granted.
    return undefined;
  }
}

/** Overwrites the lease record with one write. Readers ignore any bytes of a longer record after the newline. */
export function writeLease(
  fd: number,
  { ownerId, leaseId, fencingToken, expiresAt }: DurableExecutionLeaseSnapshot,
): void {
  writeSync(fd, `${JSON.stringify({ ownerId, leaseId, fencingToken, expiresAt })}\n`, 0);
}

export function isHolderAlive(locks: FileLocks, logPath: string, fencingToken: number): boolean {
  const fd = ignoreMissingFile(() => openSync(getLivenessLockPath(logPath, fencingToken), 'r'));
  if (fd === undefined) return false;
  try {
    return !locks.tryLock(fd, { shared: true });
  } finally {
    closeSync(fd);
  }
}

/** Returns the live lease without taking the session lock or creating a file. */
export async function peekLease(
  locks: () => Promise<FileLocks>,
  file: { sessionId: string; path: string },
  now: number,
): Promise<DurableExecutionLeaseSnapshot | null> {
  const fd = ignoreMissingFile(() => openSync(getLockPath(file.path), 'r'));
  if (fd === undefined) return null;
  try {
    const lease = readLease(fd, file.sessionId);
    return lease && lease.expiresAt > now && isHolderAlive(await locks(), file.path, lease.fencingToken) ? lease : null;
  } finally {
    closeSync(fd);
  }
}
