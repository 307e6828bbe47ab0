// A hash table on disk: a fixed array of slots, followed by append-only records that form one chain for each slot.
// It is never synced. Instead every pointer carries the CRC-32 of its target, up to the page checksums in the snapshot's
// header, so a lookup detects any lost or torn write and never reports a stored key as absent.
import { constants, ftruncateSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { SnapshotWrite } from '@longhaul/core';
import { ignoreMissingFile, readBytes, withFile } from './files.ts';

/** A pointer is the offset of a record header (0 for none) and the header's checksum, as two 32-bit integers. */
const POINTER_BYTES = 8;
const PAGE_BYTES = 1_024;
const PAGE_COUNT = 32;
const SLOTS_PER_PAGE = PAGE_BYTES / POINTER_BYTES;
/** A record header is a pointer to the previous record of the chain, followed by these three 32-bit fields. */
const KEY_HASH_OFFSET = 8;
const ENTRY_LENGTH_OFFSET = 12;
const ENTRY_CHECKSUM_OFFSET = 16;
const HEADER_BYTES = 20;

/** Identifies one version of an index file. */
export interface IndexRoot {
  size: number;
  pageChecksums: number[];
}

const EMPTY_ROOT: IndexRoot = {
  size: PAGE_COUNT * PAGE_BYTES,
  pageChecksums: Array.from({ length: PAGE_COUNT }, () => crc32(Buffer.alloc(PAGE_BYTES))),
};

/** Adds `entries` to the index at `base`, or to an empty one. Returns undefined if the file does not match `base`. */
export function writeIndex(
  path: string,
  base: IndexRoot | undefined,
  entries: SnapshotWrite['entries'],
): IndexRoot | undefined {
  return withFile(path, constants.O_RDWR | constants.O_CREAT, (fd) => {
    if (!base) ftruncateSync(fd, 0);
    const root = base ?? EMPTY_ROOT;
    const pages = new Map<number, Buffer>();
    const records: Buffer[] = [];
    let { size } = root;
    for (const entry of entries) {
      const { keyHash, pageIndex, slotOffset } = locateKey(entry[0]);
      const page = pages.get(pageIndex) ?? readPage(fd, root, pageIndex);
      if (!page) return undefined;
      pages.set(pageIndex, page);
      const record = encodeRecord(page.subarray(slotOffset, slotOffset + POINTER_BYTES), keyHash, entry);
      page.writeUInt32LE(size, slotOffset);
      page.writeUInt32LE(crc32(record.subarray(0, HEADER_BYTES)), slotOffset + 4);
      records.push(record);
      size += record.length;
    }
    writeSync(fd, Buffer.concat(records), 0, size - root.size, root.size);
    const pageChecksums = [...root.pageChecksums];
    for (const [pageIndex, page] of pages) {
      writeSync(fd, page, 0, PAGE_BYTES, pageIndex * PAGE_BYTES);
      pageChecksums[pageIndex] = crc32(page);
    }
    return { size, pageChecksums };
  });
}

/** Returns the latest value of each of `keys` that exists, or undefined if the file does not match `root`. */
export function readIndex(path: string, root: IndexRoot, keys: readonly string[]): Map<string, string> | undefined {
  return ignoreMissingFile(() =>
    withFile(path, 'r', (fd) => {
      const values = new Map<string, string>();
      for (const key of keys) {
        const found = findValue(fd, root, key);
        if (!found) return undefined;
        if (found.value !== undefined) values.set(key, found.value);
      }
      return values;
    }),
  );
}

/** Returns `{}` if `key` is absent, and undefined if a checksum does not match. */
function findValue(fd: number, root: IndexRoot, key: string): { value?: string } | undefined {
  const { keyHash, pageIndex, slotOffset } = locateKey(key);
  let pointer = readPage(fd, root, pageIndex)?.subarray(slotOffset);
  while (pointer) {
    const offset = pointer.readUInt32LE(0);
    if (offset === 0) return {};
    const header = readVerifiedBytes(fd, offset, HEADER_BYTES, pointer.readUInt32LE(4));
    if (header?.readUInt32LE(KEY_HASH_OFFSET) === keyHash) {
      const length = header.readUInt32LE(ENTRY_LENGTH_OFFSET);
      const entry = readVerifiedBytes(fd, offset + HEADER_BYTES, length, header.readUInt32LE(ENTRY_CHECKSUM_OFFSET));
      if (!entry) return undefined;
      // The checksum shows that `encodeRecord` wrote these bytes.
      const [storedKey, value] = JSON.parse(entry.toString()) as [string, string];
      if (storedKey === key) return { value };
    }
    pointer = header;
  }
  return undefined;
}

function locateKey(key: string): { keyHash: number; pageIndex: number; slotOffset: number } {
  const keyHash = crc32(key);
  const pageIndex = Math.floor(keyHash / SLOTS_PER_PAGE) % PAGE_COUNT;
  return { keyHash, pageIndex, slotOffset: (keyHash % SLOTS_PER_PAGE) * POINTER_BYTES };
}

function encodeRecord(previous: Buffer, keyHash: number, entry: readonly [string, string]): Buffer {
  const record = Buffer.from('\0'.repeat(HEADER_BYTES) + JSON.stringify(entry));
  previous.copy(record);
  record.writeUInt32LE(keyHash, KEY_HASH_OFFSET);
  record.writeUInt32LE(record.length - HEADER_BYTES, ENTRY_LENGTH_OFFSET);
  record.writeUInt32LE(crc32(record.subarray(HEADER_BYTES)), ENTRY_CHECKSUM_OFFSET);
  return record;
}

function readPage(fd: number, root: IndexRoot, pageIndex: number): Buffer | undefined {
  return readVerifiedBytes(fd, pageIndex * PAGE_BYTES, PAGE_BYTES, root.pageChecksums[pageIndex]);
}

function readVerifiedBytes(
  fd: number,
  position: number,
  length: number,
  checksum: number | undefined,
): Buffer | undefined {
  const bytes = readBytes(fd, position, length);
  return crc32(bytes) === checksum ? bytes : undefined;
}
