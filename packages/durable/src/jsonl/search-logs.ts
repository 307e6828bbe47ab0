import { closeSync, fstatSync, openSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { DurableEvent } from '@longhaul/core';
import type { SearchCandidate, SessionListing } from '../ports/session-catalog.ts';
import { getInlineEvents, getLiteralFragments } from '../stores/search-text.ts';
import { getLogPath, ignoreMissingFile, readBytes } from './files.ts';
import { decodeLine, NEWLINE } from './line.ts';

const CHUNK_BYTES = 1 << 20;

/**
 * Yields each of `sessions` with the lines of its log that contain the letters and digits of `text`. Only the matching
 * lines are parsed.
 */
export async function* findSearchCandidates(
  directory: string,
  text: string,
  sessions: SessionListing[],
): AsyncGenerator<SearchCandidate> {
  const fragments = getLiteralFragments(text);
  const containsFragments = (json: string): boolean => {
    const lowerCase = json.toLowerCase();
    return fragments.every((fragment) => lowerCase.includes(fragment));
  };
  let bytesSinceYield = 0;
  async function* readMatchingLines(path: string): AsyncGenerator<DurableEvent[]> {
    for (const chunk of readLineChunks(path)) {
      const lines = chunk.toString();
      for (const json of containsFragments(lines) ? lines.split('\n').filter(containsFragments) : []) {
        const bytes = Buffer.from(json);
        const line = decodeLine(bytes, 0, bytes.length, path);
        if (line) yield getInlineEvents(line);
      }
      bytesSinceYield += chunk.length;
      if (bytesSinceYield < CHUNK_BYTES) continue;
      bytesSinceYield = 0;
      await setImmediate();
    }
  }
  for (const session of sessions) yield { session, pages: readMatchingLines(getLogPath(directory, session.sessionId)) };
}

/** Yields a file in chunks of whole lines. */
function* readLineChunks(path: string): Generator<Buffer> {
  const fd = ignoreMissingFile(() => openSync(path, 'r'));
  if (fd === undefined) return;
  try {
    const { size } = fstatSync(fd);
    for (let position = 0, length = CHUNK_BYTES; position < size; ) {
      const bytes = readBytes(fd, position, Math.min(length, size - position));
      const end = position + bytes.length === size ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
      length = end === 0 ? length * 2 : CHUNK_BYTES;
      position += end;
      yield bytes.subarray(0, end);
    }
  } finally {
    closeSync(fd);
  }
}
