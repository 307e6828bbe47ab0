import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import * as v from 'valibot';
import type { ClaimReport } from '../ports/work-queue.ts';
import { type ClaimCounts, COUNT_CHANGES, describeCounts } from '../stores/claim-counts.ts';
import { FILE_MODE, ignoreMissingFile, withFile } from './files.ts';
import { getLockPath, readLease } from './lease-file.ts';

// A session has a claim file only after a lease on the session ended without a release. The counts apply while the log
// ends at `head`.
const recordSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ head: v.number(), claimCount: v.number(), failureCount: v.number() }),
);
type ClaimRecord = v.InferOutput<typeof recordSchema>;

function getClaimPath(logPath: string): string {
  return `${logPath}.claims`;
}

function readClaimFile(logPath: string): ClaimRecord | undefined {
  const path = getClaimPath(logPath);
  if (!existsSync(path)) return undefined;
  // The file is not synced, so a power failure can leave it empty.
  const parsed = v.safeParse(
    recordSchema,
    ignoreMissingFile(() => readFileSync(path, 'utf8')),
  );
  return parsed.success ? parsed.output : undefined;
}

function writeClaimFile(logPath: string, record: ClaimRecord): void {
  const path = getClaimPath(logPath);
  writeFileSync(`${path}.tmp`, JSON.stringify(record), { mode: FILE_MODE });
  renameSync(`${path}.tmp`, path);
}

export function removeClaimFile(logPath: string): void {
  const path = getClaimPath(logPath);
  if (existsSync(path)) rmSync(path, { force: true });
}

export function hasUnreleasedLease(sessionId: string, logPath: string): boolean {
  const lease = ignoreMissingFile(() => withFile(getLockPath(logPath), 'r', (fd) => readLease(fd, sessionId)));
  return (lease?.expiresAt ?? 0) > 0;
}

/** Counts a claim that follows an unreleased lease. The first claim after an append is not in the file, and is not counted. */
export function countTakeover(logPath: string, head: number): ClaimCounts {
  const stored = readClaimFile(logPath);
  const record =
    stored?.head === head ? { ...stored, claimCount: stored.claimCount + 1 } : { head, claimCount: 1, failureCount: 0 };
  writeClaimFile(logPath, record);
  return record;
}

export function applyClaimReport(logPath: string, report: ClaimReport): void {
  const stored = readClaimFile(logPath);
  if (!stored) return;
  const { claimCount, failureCount } = COUNT_CHANGES[report];
  writeClaimFile(logPath, {
    ...stored,
    claimCount: stored.claimCount + claimCount,
    failureCount: stored.failureCount + failureCount,
  });
}

export function isBlockedByClaims(logPath: string, head: number): boolean {
  const stored = readClaimFile(logPath);
  return stored?.head === head && describeCounts(stored).isBlocked === true;
}
