// Each session has its own directory of blobs, named by digest. Sessions with the same blob share one inode through a
// hard link in `.blobs`, so the file system's link count is the reference count.
import { existsSync, linkSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type BlobBodies, computeDigest } from '../stores/blobs.ts';
import { createDirectory, DIRECTORY_MODE, FILE_MODE, ignoreMissingFile, syncEntries, toFileError } from './files.ts';

function getBlobDirectory(logPath: string): string {
  return `${logPath}.blobs`;
}

function getSharedPath(logPath: string, digest: string): string {
  return join(dirname(logPath), '.blobs', digest);
}

/** Stores the blobs that the session does not have yet. The caller holds the session lock, and calls `syncBlobs`. */
export async function writeBlobs(logPath: string, bodies: BlobBodies): Promise<void> {
  for (const [digest, body] of bodies) {
    const path = join(getBlobDirectory(logPath), digest);
    if (existsSync(path)) continue;
    await createDirectory(dirname(path));
    const sharedPath = getSharedPath(logPath, digest);
    if (tryLink(sharedPath, path)) continue;
    // Synced before the rename, so a file that is named by a digest is always complete.
    await writeFile(`${path}.tmp`, body, { mode: FILE_MODE, flush: true });
    await rename(`${path}.tmp`, path);
    mkdirSync(dirname(sharedPath), { recursive: true, mode: DIRECTORY_MODE });
    tryLink(path, sharedPath);
  }
}

/** Makes the names of the session's blobs durable, including those that an interrupted writer left. */
export function syncBlobs(logPath: string): Promise<void> {
  return syncEntries(getBlobDirectory(logPath));
}

/** Reads the session's blobs, and omits those that are missing or do not match their digest. */
export async function readBlobs(logPath: string, digests: string[]): Promise<BlobBodies> {
  const bodies: BlobBodies = new Map();
  for (const digest of digests) {
    const path = join(getBlobDirectory(logPath), digest);
    if (!existsSync(path)) continue;
    const bytes = await readFile(path).catch((error: unknown) => Promise.reject(toFileError('read', path, error)));
    if (computeDigest(bytes) === digest) bodies.set(digest, bytes.toString());
  }
  return bodies;
}

/** Removes the session's blobs, and the shared link of each that no other session references. */
export function removeBlobs(logPath: string): void {
  const directory = getBlobDirectory(logPath);
  for (const name of ignoreMissingFile(() => readdirSync(directory)) ?? []) {
    rmSync(join(directory, name));
    const sharedPath = getSharedPath(logPath, name);
    if (statSync(sharedPath, { throwIfNoEntry: false })?.nlink === 1) rmSync(sharedPath, { force: true });
  }
  rmSync(directory, { recursive: true, force: true });
}

/** Linking only saves space, so any failure is tolerated, such as a file system without hard links. */
function tryLink(existingPath: string, newPath: string): boolean {
  try {
    linkSync(existingPath, newPath);
    return true;
  } catch {
    return false;
  }
}
