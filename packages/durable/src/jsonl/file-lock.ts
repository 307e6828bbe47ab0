import { closeSync, constants, openSync } from 'node:fs';
import { type Clock, SdkError } from '@longhaul/core';
import { sleep } from '@longhaul/core/internal';
import { FILE_MODE } from './files.ts';
import type { FileLocks } from './lease-file.ts';

export interface LockSettings {
  locks: FileLocks;
  clock: Clock;
  lockTimeoutMs: number;
}

const MAX_LOCK_BACKOFF_MS = 50;

/**
 * Returns a descriptor that holds the exclusive OS lock on `path` until it is closed, or undefined if another
 * descriptor holds the lock.
 */
export function tryLockFile(locks: FileLocks, path: string): number | undefined {
  const fd = openSync(path, constants.O_RDWR | constants.O_CREAT, FILE_MODE);
  if (locks.tryLock(fd)) return fd;
  closeSync(fd);
  return undefined;
}

/** Repeats `tryLock`, which locks `path`, until it returns a descriptor. */
export async function waitForLock(
  { clock, lockTimeoutMs }: LockSettings,
  path: string,
  tryLock: () => number | undefined,
): Promise<number> {
  const deadline = clock.monotonic() + lockTimeoutMs;
  for (let delayMs = 1; ; delayMs = Math.min(delayMs * 2, MAX_LOCK_BACKOFF_MS)) {
    const fd = tryLock();
    if (fd !== undefined) return fd;
    if (clock.monotonic() >= deadline) break;
    await sleep(clock, delayMs);
  }
  throw new SdkError(
    'SESSION_JSONL_LOCK_TIMEOUT',
    `Another process has held ${path} for longer than lockTimeoutMs (${lockTimeoutMs}), and may be ` +
      'paused in the middle of a write. Resume or terminate that process.',
  );
}
