import { closeSync, fstatSync, openSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { SdkError } from '@longhaul/core';
import { getLastSequence } from '../stores/batch.ts';
import type { EventPage } from '../stores/event-page.ts';
import { getLogPath, ignoreMissingFile, MAX_SYNC_IO_BYTES, readBytes, toFileError } from './files.ts';
import { decodeLine, type Line, NEWLINE, PREFIX_BYTES, PROBE_BYTES, peekSequence } from './line.ts';

const readAsync = promisify(read);
/** Chunks start small and grow, so that a short read from the middle of a long log reads few bytes. */
const INITIAL_CHUNK_BYTES = 16 * 1024;
const MAX_CHUNK_BYTES = 1 << 20;
const CHECKSUM_MISMATCH = 'the line there does not match its checksum';

export interface LogFile {
  sessionId: string;
  path: string;
  fd: number;
}

/** The last intact line of a log, and the offset at which it ends. */
export interface Tail {
  last?: Line;
  end: number;
  /** True if the last line is complete except for its newline. */
  isUnterminated?: boolean;
}

/** Runs `work` on a session's log, if it has one. It takes no lock, so it ignores a torn last line and does not repair it. */
export async function inspectLog<T>(
  directory: string,
  sessionId: string,
  work: (tail: Tail, file: LogFile) => T | Promise<T>,
): Promise<T | undefined> {
  const path = getLogPath(directory, sessionId);
  let fd: number | undefined;
  try {
    fd = ignoreMissingFile(() => openSync(path, 'r'));
    if (fd === undefined) return undefined;
    const file = { sessionId, path, fd };
    return await work(readTail(file, fstatSync(fd).size), file);
  } catch (error) {
    throw toFileError('read', path, error);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/**
 * Reads the last batch. A crash can tear it in two ways: the line is truncated, or some of its blocks were never
 * written and read as zeros. Any other mismatch is damage to a batch that may have been acknowledged.
 */
export function readTail(file: LogFile, size: number): Tail {
  for (let end = size; end > 0; ) {
    const bytes = readLineBefore(file.fd, end);
    const isTerminated = bytes.at(-1) === NEWLINE;
    const last = decodeLine(bytes, 0, bytes.length - (isTerminated ? 1 : 0), file.path);
    if (last) return { last, end, isUnterminated: !isTerminated };
    const start = end - bytes.length;
    const isTorn = end === size && (!isTerminated || bytes.includes(0));
    // An editor may have left blank lines at the end.
    if (!isTorn && bytes.toString().trim() !== '') throw createCorruptLogError(file, start, CHECKSUM_MISMATCH);
    end = start;
  }
  return { end: 0 };
}

/** Fills `page` from the log's first `end` bytes, in chunks so that a long log never stalls the event loop. */
export async function readPage(file: LogFile, end: number, page: EventPage): Promise<void> {
  let position = page.after === 0 ? 0 : findLineOffset(file.fd, end, page.after + 1);
  let expectedSequence = position === 0 ? 1 : undefined;
  for (let chunkBytes = INITIAL_CHUNK_BYTES; position < end && !page.isFull; ) {
    const requestedBytes = Math.min(chunkBytes, end - position);
    const buffer = Buffer.allocUnsafe(requestedBytes);
    const bytesRead =
      requestedBytes <= MAX_SYNC_IO_BYTES
        ? readSync(file.fd, buffer, 0, requestedBytes, position)
        : (await readAsync(file.fd, buffer, 0, requestedBytes, position)).bytesRead;
    const chunk = buffer.subarray(0, bytesRead);
    const isLastChunk = bytesRead < requestedBytes || position + bytesRead === end;
    let start = 0;
    while (start < bytesRead && !page.isFull) {
      const newlineIndex = chunk.indexOf(NEWLINE, start);
      if (newlineIndex < 0 && !isLastChunk) break;
      const lineEnd = newlineIndex < 0 ? bytesRead : newlineIndex;
      const line = decodeLine(chunk, start, lineEnd, file.path);
      if (!line) throw createCorruptLogError(file, position + start, CHECKSUM_MISMATCH);
      const problem = findProblem(line, expectedSequence, file.sessionId);
      if (problem) throw createCorruptLogError(file, position + start, problem);
      page.addBatch(line, lineEnd - start);
      expectedSequence = getLastSequence(line) + 1;
      start = lineEnd + 1;
    }
    if (isLastChunk) return;
    if (start === 0 || chunkBytes < MAX_CHUNK_BYTES) chunkBytes *= 4;
    position += start;
  }
}

/** Returns the line that starts with event `sequence`, from the log's first `end` bytes. */
export function readLineAt(file: LogFile, end: number, sequence: number): Line {
  let position = findLineOffset(file.fd, end, sequence);
  for (let length = PROBE_BYTES * 2; position < end; ) {
    const bytes = readBytes(file.fd, position, Math.min(length, end - position));
    const newlineIndex = bytes.indexOf(NEWLINE);
    if (newlineIndex < 0 && position + bytes.length < end) {
      length *= 4;
      continue;
    }
    const lineLength = newlineIndex < 0 ? bytes.length : newlineIndex;
    if (peekSequence(bytes.subarray(0, PREFIX_BYTES)) === sequence) {
      const line = decodeLine(bytes, 0, lineLength, file.path);
      if (!line) throw createCorruptLogError(file, position, CHECKSUM_MISMATCH);
      return line;
    }
    position += lineLength + 1;
  }
  throw createCorruptLogError(file, end, `no line starts with event ${sequence}`);
}

function findProblem(line: Line, expectedSequence: number | undefined, sessionId: string): string | undefined {
  if (expectedSequence !== undefined && line.sequence !== expectedSequence) {
    return `expected event ${expectedSequence}, and found event ${line.sequence}`;
  }
  if (line.sequence === 1 && line.sessionId !== sessionId) return `it is the log of session "${line.sessionId}"`;
  return undefined;
}

/**
 * Returns the offset of a line at or shortly before the one that contains `sequence`. The search steps back from the end
 * in growing strides before it bisects, so reading a tail costs the same in a log of any length.
 */
function findLineOffset(fd: number, end: number, sequence: number): number {
  let found = 0;
  for (let low = 0, high = end, stride = PROBE_BYTES; high - low > PROBE_BYTES; stride *= 4) {
    const probe = Math.max(Math.floor((low + high) / 2), high - stride);
    const start = probe - readLineBefore(fd, probe).length;
    if (peekSequence(readBytes(fd, start, PREFIX_BYTES)) <= sequence) {
      found = start;
      low = probe;
    } else high = start;
  }
  return found;
}

/** Returns the bytes from the start of the line that contains offset `end - 1`, up to `end`. */
function readLineBefore(fd: number, end: number): Buffer {
  for (let length = PROBE_BYTES; ; length *= 4) {
    const from = Math.max(0, end - length);
    // If a writer has just truncated a torn line, the missing bytes are zeros, and the line is treated as torn.
    const bytes = readBytes(fd, from, end - from);
    const newlineIndex = bytes.subarray(0, -1).lastIndexOf(NEWLINE);
    if (newlineIndex >= 0 || from === 0) return bytes.subarray(newlineIndex + 1);
  }
}

function createCorruptLogError({ sessionId, path }: LogFile, offset: number, problem: string): SdkError {
  return new SdkError(
    'SESSION_JSONL_CORRUPT_LOG',
    `The log of session "${sessionId}" is damaged at byte ${offset} of ${path}: ${problem}. Nothing was changed. ` +
      'Restore the file from a backup, or delete the session.',
  );
}
