import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { DurableExecutionLeaseSnapshot } from '@longhaul/core';
import { assertSessionId, toErrorInfo } from '@longhaul/core/internal';
import type { SessionListing } from '../ports/session-catalog.ts';
import { getLastRecordedAt, getLastSequence, IDLE_SUMMARY } from '../stores/batch.ts';
import { mayHaveOpenDecisions, type ScanOptions, toListing } from '../stores/catalog-rules.ts';
import type { WorkState } from '../stores/work-index.ts';
import { FILE_MODE, getLogPath, getQueuePath, ignoreMissingFile, LOG_SUFFIX, toFileError, withFile } from './files.ts';
import { isBlockedByClaims } from './claim-file.ts';
import { containsAnswer, getInboxPath, listCommandFiles, readInboxSummary } from './inbox-files.ts';
import { getLockPath } from './lease-file.ts';
import { readSummary } from './line-links.ts';
import { decodeLine, readFirstLine } from './line.ts';
import { inspectLog, readLineAt } from './log-reader.ts';
import { MarkerSet } from './markers.ts';

export type FindLease = (sessionId: string) => Promise<DurableExecutionLeaseSnapshot | null>;

const FILES_PER_TICK = 200;

/** Lists a directory's sessions from their last lines. With `includeEmptySessions`, also those that have only a lock file. */
export function scanDirectory(
  directory: string,
  { includeEmptySessions = false, sessionIds }: ScanOptions,
  findLease: FindLease,
): Promise<SessionListing[]> {
  for (const sessionId of sessionIds ?? []) assertSessionId(sessionId);
  return mapSessionIds(sessionIds ?? listSessionIds(directory, includeEmptySessions), async (sessionId) => {
    const listing = await readListing(directory, sessionId, findLease);
    if (listing || !includeEmptySessions) return listing;
    const updatedAt = getModificationTime(getLockPath(getLogPath(directory, sessionId)));
    return { sessionId, status: 'idle', headSequence: 0, updatedAt };
  });
}

/** Lists a superset of the sessions with an open decision. The first call indexes the logs that format 1 wrote. */
export async function scanDecisionIndex(
  directory: string,
  readOnly: boolean,
  findLease: FindLease,
): Promise<SessionListing[]> {
  const markers = new MarkerSet(directory, 'decisions');
  const completedPath = getQueuePath(directory, 'decisions.indexed');
  const isIndexed = existsSync(completedPath) && markers.exists;
  const sessionIds = isIndexed ? markers.listIds() : listSessionIds(directory, false);
  const listings = await mapSessionIds(sessionIds, (sessionId) => readListing(directory, sessionId, findLease));
  if (!isIndexed && !readOnly) {
    await markers.addDurably(listings.filter(mayHaveOpenDecisions).map(({ sessionId }) => sessionId));
    writeFileSync(completedPath, '', { mode: FILE_MODE });
  }
  return listings;
}

/** Returns the defined results of `read`, and lets other work run in between. */
export async function mapSessionIds<Result>(
  sessionIds: string[],
  read: (sessionId: string) => Promise<Result | undefined>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, sessionId] of sessionIds.entries()) {
    if (index % FILES_PER_TICK === FILES_PER_TICK - 1) await setImmediate();
    const result = await read(sessionId);
    if (result) results.push(result);
  }
  return results;
}

export function listSessionIds(directory: string, includeEmptySessions: boolean): string[] {
  const suffixes = [LOG_SUFFIX, getInboxPath(LOG_SUFFIX), ...(includeEmptySessions ? [getLockPath(LOG_SUFFIX)] : [])];
  try {
    const names = ignoreMissingFile(() => readdirSync(directory)) ?? [];
    const getIdsWithSuffix = (suffix: string): string[] =>
      names.filter((name) => name.endsWith(suffix)).map((name) => name.slice(0, -suffix.length));
    return [...new Set(suffixes.flatMap(getIdsWithSuffix))];
  } catch (error) {
    throw toFileError('read', directory, error);
  }
}

/** Reads a session's last line and inbox. Returns undefined if it has neither. */
export async function readSessionState(
  directory: string,
  sessionId: string,
  withLabels = false,
): Promise<(WorkState & { headSequence: number; isBlocked: boolean }) | undefined> {
  const logPath = getLogPath(directory, sessionId);
  // The inbox is read first, because commands move from it to the log.
  const commandFiles = listCommandFiles(logPath);
  const last = await inspectLog(directory, sessionId, ({ last: line, end }, file) =>
    line && withLabels ? { ...line, summary: readSummary(line, (sequence) => readLineAt(file, end, sequence)) } : line,
  );
  if (!last && commandFiles.length === 0) return undefined;
  const inboxSummary = last?.summary.agentId === undefined ? readInboxSummary(commandFiles) : undefined;
  const summary = last?.summary ?? { ...IDLE_SUMMARY, ...inboxSummary };
  const headSequence = last ? getLastSequence(last) : 0;
  const isBlocked = isBlockedByClaims(logPath, headSequence);
  return {
    summary: {
      ...summary,
      agentId: summary.agentId ?? inboxSummary?.agentId,
      status: isBlocked ? 'blocked' : summary.status,
    },
    commandCount: commandFiles.length,
    hasAnswer: containsAnswer(commandFiles),
    headSequence,
    isBlocked,
    updatedAt: Math.max(last ? getLastRecordedAt(last) : 0, getModificationTime(commandFiles[0])),
  };
}

async function readListing(
  directory: string,
  sessionId: string,
  findLease: FindLease,
): Promise<SessionListing | undefined> {
  try {
    const state = await readSessionState(directory, sessionId, true);
    if (!state) return undefined;
    const lease = state.summary.status === 'running' ? await findLease(sessionId).catch(() => null) : null;
    return toListing(sessionId, state.summary, {
      ...state,
      ownerId: lease?.ownerId,
      pendingCommands: state.commandCount,
    });
  } catch (error) {
    const path = getLogPath(directory, sessionId);
    const details = { headSequence: 0, updatedAt: getModificationTime(path), error: toErrorInfo(error) };
    return { sessionId, ...findTenant(path), status: 'damaged', attention: 'damaged', ...details };
  }
}

/** Reads the tenant of a damaged log from its first line, so that the tenant can still list and delete it. */
function findTenant(path: string): { tenantId: string } | undefined {
  try {
    const bytes = withFile(path, 'r', readFirstLine);
    const tenantId = bytes && decodeLine(bytes, 0, bytes.length, path)?.summary.tenantId;
    return tenantId === undefined ? undefined : { tenantId };
  } catch {
    return undefined;
  }
}

function getModificationTime(path: string | undefined): number {
  return path === undefined ? 0 : Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}
