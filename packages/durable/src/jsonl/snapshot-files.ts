// A snapshot file is one checksummed header line followed by the snapshot's body. It is replaced by rename.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { SnapshotIndexValues, SnapshotWrite, StoredSnapshot } from '@longhaul/core';
import { loadBlobs } from '../stores/blobs.ts';
import { canWriteSnapshot, encodeSnapshotBlobs } from '../stores/snapshot-rules.ts';
import { readBlobs, writeBlobs } from './blob-files.ts';
import { FILE_MODE, ignoreMissingFile, withFile } from './files.ts';
import { decodeChecksummedJson, encodeLine, NEWLINE, readFirstLine } from './line.ts';
import { type IndexRoot, readIndex, writeIndex } from './snapshot-index.ts';

interface SnapshotHeader {
  /** Where file names ignore case, two session ids can have the same path. */
  sessionId: string;
  sequence: number;
  bodyChecksum: number;
  digests: string[];
  index: IndexRoot;
}

const getSnapshotPath = (logPath: string): string => `${logPath}.snapshot`;
const getTemporaryPath = (logPath: string): string => `${logPath}.snapshot.tmp`;
const getIndexPath = (logPath: string): string => `${logPath}.index`;

export async function readSnapshotFile(logPath: string, sessionId: string): Promise<StoredSnapshot | undefined> {
  const bytes = ignoreMissingFile(() => readFileSync(getSnapshotPath(logPath)));
  if (!bytes) return undefined;
  const headerEnd = bytes.indexOf(NEWLINE);
  const header = decodeChecksummedJson<SnapshotHeader>(bytes, 0, headerEnd);
  const body = bytes.subarray(headerEnd + 1);
  if (header?.sessionId !== sessionId || header.bodyChecksum !== crc32(body)) return undefined;
  const blobs = await loadBlobs(sessionId, header.digests, (digests) => readBlobs(logPath, digests));
  return { body: body.toString(), blobs };
}

/** Returns undefined if there is no snapshot, or if the index file does not match it. */
export function readSnapshotIndexFile(logPath: string, keys: readonly string[]): SnapshotIndexValues | undefined {
  const header = readHeader(logPath);
  const values = header && readIndex(getIndexPath(logPath), header.index, keys);
  return header && values && { sequence: header.sequence, values };
}

/** Stores `snapshot` for a log that ends at `head`, and returns whether it did. The caller holds the session lock. */
export async function writeSnapshotFiles(
  sessionId: string,
  logPath: string,
  head: number,
  snapshot: SnapshotWrite,
): Promise<boolean> {
  const base = snapshot.baseSequence > 0 ? readHeader(logPath) : undefined;
  if (!canWriteSnapshot(snapshot, head, base?.sequence)) return false;
  const { digests, bodies } = encodeSnapshotBlobs(snapshot);
  await writeBlobs(logPath, bodies);
  const index = writeIndex(getIndexPath(logPath), base?.index, snapshot.entries);
  if (!index) {
    removeSnapshotFiles(logPath);
    return false;
  }
  const body = Buffer.from(snapshot.body);
  const header: SnapshotHeader = { sessionId, sequence: snapshot.sequence, bodyChecksum: crc32(body), digests, index };
  writeFileSync(getTemporaryPath(logPath), Buffer.concat([encodeLine(JSON.stringify(header)), body]), {
    mode: FILE_MODE,
  });
  renameSync(getTemporaryPath(logPath), getSnapshotPath(logPath));
  return true;
}

export function hasSnapshotFile(logPath: string): boolean {
  return readHeader(logPath) !== undefined;
}

export function removeSnapshotFiles(logPath: string): void {
  for (const getPath of [getSnapshotPath, getTemporaryPath, getIndexPath]) rmSync(getPath(logPath), { force: true });
}

function readHeader(logPath: string): SnapshotHeader | undefined {
  const bytes = ignoreMissingFile(() => withFile(getSnapshotPath(logPath), 'r', readFirstLine));
  return bytes && decodeChecksummedJson<SnapshotHeader>(bytes, 0, bytes.length);
}
