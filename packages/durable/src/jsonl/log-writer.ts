import { closeSync, constants, fstatSync, ftruncateSync, openSync, write, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { SessionSummary } from '@longhaul/core';
import { type EncodedBatch, getLastSequence } from '../stores/batch.ts';
import { assertHead } from '../stores/fencing.ts';
import { syncBlobs, writeBlobs } from './blob-files.ts';
import { FILE_MODE, ignoreMissingFile, MAX_SYNC_IO_BYTES, syncData, syncEntries } from './files.ts';
import { encodeLogLine, NEWLINE } from './line.ts';
import { getLastLinks, getNextLinks, type LastLinks } from './line-links.ts';
import { readLineAt, readTail } from './log-reader.ts';

const writeAsync = promisify(write);

interface LogPosition {
  head: number;
  /** The offset at which the last intact line ends. */
  end: number;
  isUnterminated?: boolean;
  links?: LastLinks;
}

/** The open log file of one session. Its methods are called under the session lock. */
export class LogWriter {
  readonly #sessionId: string;
  readonly #path: string;
  #fd: number | undefined;
  /** Valid while the file's size equals its `end`, which saves reading the last line before each append. */
  #cachedPosition: LogPosition | undefined;
  #rollbackFailure: unknown;

  constructor(sessionId: string, path: string) {
    this.#sessionId = sessionId;
    this.#path = path;
  }

  getHead(): number {
    return this.#inspectFile().head;
  }

  async appendBatch(batch: EncodedBatch, summary: SessionSummary): Promise<void> {
    // After a failed rollback the file may contain an unsynced batch, which a retry would treat as committed.
    if (this.#rollbackFailure) throw this.#rollbackFailure;
    const { head, end, size, isUnterminated, links: lastLinks } = this.#inspectFile();
    assertHead(this.#sessionId, head, batch.sequence - 1);
    if (batch.blobs.size > 0) {
      await writeBlobs(this.#path, batch.blobs);
      await syncBlobs(this.#path);
    }
    const fd = (this.#fd ??= openSync(this.#path, constants.O_RDWR | constants.O_CREAT, FILE_MODE));
    const file = { sessionId: this.#sessionId, path: this.#path, fd };
    const links = getNextLinks(lastLinks, summary, (sequence) => readLineAt(file, end, sequence));
    const line = encodeLogLine(this.#sessionId, batch, summary, links);
    const bytes = isUnterminated ? Buffer.concat([Buffer.of(NEWLINE), line]) : line;
    // The directory entry is synced before the first batch, so a log with a committed batch survives a power failure.
    if (head === 0) await syncEntries(dirname(this.#path));
    try {
      if (size > end) {
        ftruncateSync(fd, end);
        // The truncation is synced first. Otherwise a power failure could leave the new batch followed by the rest of
        // the torn batch.
        await syncData(fd);
      }
      for (let writtenBytes = 0; writtenBytes < bytes.length; ) {
        const remainingBytes = bytes.length - writtenBytes;
        writtenBytes +=
          remainingBytes <= MAX_SYNC_IO_BYTES
            ? writeSync(fd, bytes, writtenBytes, remainingBytes, end + writtenBytes)
            : (await writeAsync(fd, bytes, writtenBytes, remainingBytes, end + writtenBytes)).bytesWritten;
      }
      await syncData(fd);
    } catch (error) {
      this.#rollBack(fd, end, error);
      throw error;
    }
    const nextLinks = getLastLinks({ ...links, sequence: batch.sequence, summary }, lastLinks);
    this.#cachedPosition = { head: batch.lastSequence, end: end + bytes.length, links: nextLinks };
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#fd = this.#cachedPosition = undefined;
  }

  #inspectFile(): LogPosition & { size: number } {
    const fd = (this.#fd ??= ignoreMissingFile(() => openSync(this.#path, 'r+')));
    if (fd === undefined) return { head: 0, end: 0, size: 0 };
    const { size, nlink } = fstatSync(fd);
    if (nlink === 0) {
      // Another program deleted or replaced the file, so writes through this descriptor would be lost.
      this.close();
      return this.#inspectFile();
    }
    if (this.#cachedPosition?.end !== size) {
      const { last, end, isUnterminated } = readTail({ sessionId: this.#sessionId, path: this.#path, fd }, size);
      this.#cachedPosition = {
        head: last ? getLastSequence(last) : 0,
        end,
        isUnterminated,
        links: last && getLastLinks(last),
      };
    }
    return { ...this.#cachedPosition, size };
  }

  #rollBack(fd: number, end: number, failure: unknown): void {
    try {
      ftruncateSync(fd, end);
    } catch {
      this.#rollbackFailure = failure;
    }
  }
}
