import { createHash } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { NoEffectError } from '@longhaul/core';
import { hasErrorCode } from '@longhaul/core/internal';

/** The maximum size of a file that is loaded into memory, which every change requires. */
export const MAX_BUFFERED_BYTES = 32 * 1024 * 1024;

export interface OpenFile {
  handle: FileHandle;
  stats: Stats;
}

export interface WholeFile {
  bytes: Buffer;
  stats: Stats;
}

/** Like `stat`, but returns `undefined` if `path` does not exist. */
export async function statIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await stat(path);
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** Opens the regular file at the real path `path`, passes it to `use`, and closes it. */
export async function useRegularFile<T>(path: string, use: (file: OpenFile) => Promise<T>): Promise<T> {
  // Check before opening, because opening a FIFO unblocks its writer.
  assertRegularFile(path, await statIfPresent(path));
  // The flags guard against a symbolic link or FIFO that replaces the file after the check.
  const handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    assertRegularFile(path, stats);
    return await use({ handle, stats });
  } finally {
    await handle.close();
  }
}

export function readWholeFile(path: string, maxBytes = MAX_BUFFERED_BYTES): Promise<WholeFile> {
  return useRegularFile(path, async ({ handle, stats }) => {
    if (stats.size > maxBytes)
      throw new NoEffectError(`${path} has ${stats.size} bytes, over the limit of ${maxBytes}.`);
    return { bytes: await handle.readFile(), stats };
  });
}

/** Returns a content hash, which unlike mtime is the same on another host and after `touch`. */
export function hashContent(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

function assertRegularFile(path: string, stats: Stats | undefined): void {
  if (!stats) throw new NoEffectError(`${path} does not exist.`);
  if (stats.isDirectory()) throw new NoEffectError(`${path} is a directory. Use Glob to list its files.`);
  if (!stats.isFile()) throw new NoEffectError(`${path} is a pipe, socket or device, not a regular file.`);
}
