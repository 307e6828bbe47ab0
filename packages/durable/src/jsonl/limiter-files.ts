import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { LimiterRecord } from '../ports/limiter-store.ts';
import { computeDigest } from '../stores/blobs.ts';
import { DIRECTORY_MODE, FILE_MODE, getQueuePath, ignoreMissingFile, toFileError } from './files.ts';

/**
 * A file contains the revision, a line break and the body. The swap is atomic because it is synchronous, and because
 * one worker at a time holds the directory.
 */
export function swapLimiterFile(
  directory: string,
  key: string,
  record: LimiterRecord,
  expectedRevision: string | undefined,
): LimiterRecord {
  const path = getQueuePath(directory, `limiter-${computeDigest(key)}`);
  try {
    const [revision, ...lines] = ignoreMissingFile(() => readFileSync(path, 'utf8'))?.split('\n') ?? [];
    if (revision && revision !== expectedRevision) return { revision, body: lines.join('\n') };
    mkdirSync(dirname(path), { recursive: true, mode: DIRECTORY_MODE });
    writeFileSync(`${path}.tmp`, `${record.revision}\n${record.body}`, { mode: FILE_MODE });
    renameSync(`${path}.tmp`, path);
    return record;
  } catch (error) {
    throw toFileError('write', path, error);
  }
}
