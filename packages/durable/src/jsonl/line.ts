import { crc32 } from 'node:zlib';
import type { SessionSummary } from '@longhaul/core';
import type { UsageRow } from '../ports/usage-store.ts';
import { assertFormat, type Batch, type EncodedBatch } from '../stores/batch.ts';
import { readBytes } from './files.ts';

/** The usage of one log on its latest day. */
export interface UsageRecord {
  /** Identifies the log, so that its totals count once if its deletion is interrupted. */
  id: string;
  rows: UsageRow[];
  /** The sequence of the line with the totals of the previous day. */
  earlierAt?: number;
}

/** Where a line's reader finds the log's labels and usage. See `line-links.ts`. */
export interface LineLinks {
  labelsAt?: number;
  usageAt?: number;
  totals?: UsageRecord;
}

/** One line of a log file. */
export interface Line extends Batch, LineLinks {
  /** On the first line only, to detect a file that was copied to another session's name. */
  sessionId?: string;
  summary: SessionSummary;
}

export const NEWLINE = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BOM_BYTES = 3;
const CRC_OFFSET = '{"crc":"'.length;
const BODY_OFFSET = '{"crc":"00000000",'.length;
const PREFIX_PATTERN = /^(?:\uFEFF)?\{"crc":"\w{8}","format":\d+,"sequence":(\d+)/;

/** The number of bytes at the start of a line that `peekSequence` needs. */
export const PREFIX_BYTES = 80;
/** The size of the first read when searching for the end of a line. */
export const PROBE_BYTES = 4_096;

/** Inserts a checksum of the rest of the line as the first field of the JSON object `json`, and adds a newline. */
export function encodeLine(json: string): Buffer {
  const bytes = Buffer.from(`{"crc":"00000000",${json.slice(1)}\n`);
  bytes.write(crc32(bytes.subarray(BODY_OFFSET, -1)).toString(16).padStart(8, '0'), CRC_OFFSET, 'latin1');
  return bytes;
}

export function encodeLogLine(
  sessionId: string,
  batch: EncodedBatch,
  summary: SessionSummary,
  links?: LineLinks,
): Buffer {
  const extraFields = JSON.stringify({
    summary: summary.usage ? { ...summary, usage: undefined } : summary,
    ...links,
    sessionId: batch.sequence === 1 ? sessionId : undefined,
  });
  return encodeLine(`${batch.body.slice(0, -1)},${extraFields.slice(1)}`);
}

/**
 * Parses the bytes from `start` up to the newline at `end`. Returns undefined unless they are JSON with a matching
 * checksum. `inspect` receives the value before the checksum is verified.
 */
export function decodeChecksummedJson<Value>(
  bytes: Buffer,
  start: number,
  end: number,
  inspect?: (value: Value | null) => void,
): Value | undefined {
  // An editor or a checkout may have added a byte order mark and carriage returns.
  const from = bytes[start] === 0xef ? start + BOM_BYTES : start;
  const to = bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end;
  const text = bytes.toString('utf8', from, to);
  let value: Value | null;
  try {
    // A matching checksum shows that this store wrote the value.
    value = JSON.parse(text) as Value | null;
  } catch {
    return undefined;
  }
  inspect?.(value);
  const checksum = Number.parseInt(text.slice(CRC_OFFSET, CRC_OFFSET + 8), 16);
  return value && checksum === crc32(bytes.subarray(from + BODY_OFFSET, to)) ? value : undefined;
}

/** Returns the log line from `start` up to its newline at `end`, or undefined if it is damaged. */
export function decodeLine(bytes: Buffer, start: number, end: number, path: string): Line | undefined {
  // The format is checked first, because a later format may compute the checksum differently.
  const line = decodeChecksummedJson<Line>(bytes, start, end, (value) => assertFormat(value?.format, path));
  return line?.events && line;
}

/** Returns the sequence of the first event in the line that starts with `prefix`, or NaN. */
export function peekSequence(prefix: Buffer): number {
  return Number(PREFIX_PATTERN.exec(prefix.toString())?.[1]);
}

/** Returns the file's bytes before its first newline, or undefined if it has none. */
export function readFirstLine(fd: number): Buffer | undefined {
  for (let length = PROBE_BYTES; ; length *= 4) {
    const bytes = readBytes(fd, 0, length);
    const newlineIndex = bytes.indexOf(NEWLINE);
    if (newlineIndex >= 0) return bytes.subarray(0, newlineIndex);
    if (bytes.at(-1) === 0) return undefined;
  }
}
