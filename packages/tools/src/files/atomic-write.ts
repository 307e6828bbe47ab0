import { randomUUID } from 'node:crypto';
import { constants, lstatSync, renameSync, type Stats } from 'node:fs';
import { access, mkdir, open, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { NoEffectError } from '@longhaul/core';
import { hasErrorCode, syncDirectory } from '@longhaul/core/internal';
import { hashContent } from '../base/open-file.ts';

export interface Replacement {
  path: string;
  bytes: Buffer;
  /** The stats of the file from which `bytes` was computed, or `undefined` for a new file. */
  previous: Stats | undefined;
  callId: string;
  /** Called after the temporary file is synced and before it is renamed. */
  onStaged(): Promise<void>;
}

/** Atomically replaces or creates a file, preserving its mode and owner. */
export async function replaceFile({ path, bytes, previous, callId, onStaged }: Replacement): Promise<void> {
  const directory = dirname(path);
  // A rename needs only the directory's permission, and would otherwise replace a read-only file.
  if (previous) await access(path, constants.W_OK);
  else await mkdir(directory, { recursive: true });
  const staged = join(directory, `${getStagedPrefix(callId)}${randomUUID()}.tmp`);
  try {
    await writeStagedFile(staged, bytes, previous);
    await onStaged();
    // Synchronous, so that no other task of this process runs between the check and the rename.
    if (!isSameFile(previous, lstatSync(path, { throwIfNoEntry: false }))) throw createStaleReadError(path);
    renameSync(staged, path);
  } catch (error) {
    await rm(staged, { force: true });
    throw error;
  }
  await syncDirectory(directory, open);
}

/** Deletes the temporary files of `callId`, so that a pending rename fails. Returns whether any existed. */
export async function deleteStagedFiles(path: string, callId: string): Promise<boolean> {
  const directory = dirname(path);
  const prefix = getStagedPrefix(callId);
  try {
    const names = (await readdir(directory)).filter((name) => name.startsWith(prefix));
    for (const name of names) await rm(join(directory, name));
    return names.length > 0;
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT', 'ENOTDIR')) return false;
    throw error;
  }
}

export function createStaleReadError(path: string): Error {
  return new NoEffectError(`${path} has changed since it was read, so it was not modified. Read it again first.`);
}

function getStagedPrefix(callId: string): string {
  return `.longhaul-${hashContent(callId)}-`;
}

async function writeStagedFile(path: string, bytes: Buffer, previous: Stats | undefined): Promise<void> {
  const handle = await open(path, 'wx', previous ? 0o600 : 0o666);
  try {
    await handle.writeFile(bytes);
    if (previous) {
      // Only root may change a file's owner. For other users the call fails, and they become the owner.
      await handle.chown(previous.uid, previous.gid).catch(() => {});
      await handle.chmod(previous.mode & 0o7777);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
}

function isSameFile(before: Stats | undefined, now: Stats | undefined): boolean {
  return before?.ino === now?.ino && before?.size === now?.size && before?.mtimeMs === now?.mtimeMs;
}
