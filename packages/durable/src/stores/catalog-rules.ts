import { isSdkError, type JsonObject, type RequestEndStatus, type SessionSummary } from '@longhaul/core';
import {
  assertSessionId,
  labelSchemas,
  createOptionsSchema,
  parseOptions,
  positiveInteger,
  stringifyStably,
  tenantIdOption,
} from '@longhaul/core/internal';
import { identifier } from '../option-schemas.ts';
import * as v from 'valibot';
import type { ListedStatus, SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import { computeDigest } from './blobs.ts';

function createListOption<const Value extends string>(
  values: Value[],
): v.GenericSchema<Value | Value[] | undefined, Value[] | undefined> {
  const value = v.picklist(values);
  return v.optional(
    v.pipe(
      v.union([v.array(value), value]),
      v.transform((given) => (Array.isArray(given) ? given : [given])),
    ),
  );
}

const filterSchema = createOptionsSchema({
  sessionIds: v.optional(v.array(v.string())),
  status: createListOption<ListedStatus>(['idle', 'running', 'suspended', 'waiting', 'blocked', 'damaged']),
  lastOutcome: createListOption<RequestEndStatus>(['succeeded', 'stopped', 'denied', 'aborted', 'failed']),
  agentId: v.optional(identifier),
  tenantId: tenantIdOption,
  metadata: labelSchemas.metadata,
  includeSubagents: v.optional(v.boolean()),
  hasOpenDecisions: v.optional(v.boolean()),
  hasPendingCommands: v.optional(v.boolean()),
  needsAttention: v.optional(v.boolean()),
  limit: v.optional(v.pipe(positiveInteger, v.safeInteger())),
  after: v.optional(
    v.object({
      sessionId: identifier,
      updatedAt: v.pipe(v.number(), v.minValue(0), v.maxValue(Number.MAX_SAFE_INTEGER)),
    }),
  ),
});
const retentionSchema = createOptionsSchema({ olderThanMs: v.pipe(v.number(), v.finite(), v.minValue(0)) });

export type ParsedFilter = v.InferOutput<typeof filterSchema>;

export function parseFilter(filter: SessionFilter = {}, subject = 'listSessions'): ParsedFilter {
  const parsed = parseOptions(filterSchema, filter, subject);
  for (const sessionId of parsed.sessionIds ?? []) assertSessionId(sessionId);
  return parsed;
}

/** Returns one digest for each key and value of `metadata`, or undefined if it has none. */
export function getMetadataDigests(metadata: JsonObject = {}): string[] | undefined {
  const entries = Object.entries(metadata).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? entries.map((entry) => computeDigest(stringifyStably(entry)).slice(0, 24)) : undefined;
}

/** Returns the latest `updatedAt` that `pruneSessions` deletes. */
export function getRetentionCutoff(options: { olderThanMs: number }, now: number): number {
  return Math.floor(now - parseOptions(retentionSchema, options, 'pruneSessions').olderThanMs);
}

export function toListing(
  sessionId: string,
  {
    agentId,
    tenantId,
    parentSessionId,
    status,
    lastOutcome,
    attention,
    wakeAt,
    openDecisions,
    labels,
  }: Omit<SessionSummary, 'runnable'>,
  details: Pick<SessionListing, 'headSequence' | 'updatedAt' | 'ownerId' | 'pendingCommands'>,
): SessionListing {
  const listing: SessionListing = {
    sessionId,
    status,
    headSequence: details.headSequence,
    updatedAt: details.updatedAt,
  };
  if (agentId !== undefined) listing.agentId = agentId;
  if (tenantId !== undefined) listing.tenantId = tenantId;
  if (lastOutcome) listing.lastOutcome = lastOutcome;
  if (status === 'blocked') listing.attention = status;
  else if (attention && (attention !== 'crashed' || details.ownerId === undefined)) listing.attention = attention;
  if (parentSessionId !== undefined) listing.parentSessionId = parentSessionId;
  if (details.ownerId !== undefined && status === 'running') listing.ownerId = details.ownerId;
  if (wakeAt !== undefined) listing.wakeAt = wakeAt;
  if (openDecisions) listing.openDecisions = structuredClone(openDecisions);
  if (details.pendingCommands) listing.pendingCommands = details.pendingCommands;
  return Object.assign(listing, labels);
}

/**
 * Returns whether a session may have an open decision. A session that was suspended in format 1 has no `openDecisions`.
 */
export function mayHaveOpenDecisions({ status, openDecisions }: SessionListing): boolean {
  return openDecisions !== undefined || status === 'suspended';
}

type Position = Pick<SessionListing, 'sessionId' | 'updatedAt'>;

function compareNewestFirst(a: Position, b: Position): number {
  return b.updatedAt - a.updatedAt || Number(a.sessionId < b.sessionId) - Number(a.sessionId > b.sessionId);
}

export interface ScanOptions {
  /** The sessions to scan. Default: all sessions. */
  sessionIds?: string[];
  /** Also the sessions that were leased and never written, as idle ones. Default false. */
  includeEmptySessions?: boolean;
}

/** The operations from which a store without a query language gets listing, deletion and retention. */
export interface ScannedStore {
  scanSessions(options?: ScanOptions): Promise<SessionListing[]> | SessionListing[];
  /** Returns at least the sessions with an open decision, at less cost than `scanSessions`. */
  scanDecisionIndex?(): Promise<SessionListing[]>;
  /** Deletes one session. If `idleAtHead` is given, does so only if that is still its head and it has no work. */
  removeSession(sessionId: string, idleAtHead?: number): Promise<boolean> | boolean;
}

export async function listScannedSessions(store: ScannedStore, filter?: SessionFilter): Promise<SessionListing[]> {
  const parsed = parseFilter(filter);
  const indexed = parsed.hasOpenDecisions && !parsed.sessionIds ? store.scanDecisionIndex?.() : undefined;
  const sessions = await (indexed ??
    store.scanSessions({ sessionIds: parsed.sessionIds && [...new Set(parsed.sessionIds)] }));
  return sessions
    .filter((entry) => matchesFilter(entry, parsed))
    .sort(compareNewestFirst)
    .slice(0, parsed.limit);
}

function matchesFilter(entry: SessionListing, filter: ParsedFilter): boolean {
  const { status, lastOutcome, agentId, tenantId, metadata, after } = filter;
  const stored = entry.metadata ?? {};
  return (
    (!status || status.includes(entry.status)) &&
    (!lastOutcome || lastOutcome.some((outcome) => outcome === entry.lastOutcome)) &&
    (agentId === undefined || entry.agentId === agentId) &&
    (tenantId === undefined || entry.tenantId === tenantId) &&
    (!filter.hasOpenDecisions || mayHaveOpenDecisions(entry)) &&
    (!filter.hasPendingCommands || entry.pendingCommands !== undefined) &&
    (!filter.needsAttention || entry.attention !== undefined) &&
    (filter.includeSubagents || entry.parentSessionId === undefined) &&
    (!after || compareNewestFirst(after, entry) < 0) &&
    Object.entries(metadata ?? {}).every(
      ([key, value]) =>
        value === undefined || (Object.hasOwn(stored, key) && stringifyStably(value) === stringifyStably(stored[key])),
    )
  );
}

export async function deleteScannedSession(store: ScannedStore, sessionId: string): Promise<boolean> {
  const existed = await store.removeSession(sessionId);
  await removeSubagents(store, await store.scanSessions(), [sessionId]);
  return existed;
}

export async function deleteScannedSessions(store: ScannedStore, sessionIds: readonly string[]): Promise<string[]> {
  return removeUnleased(
    store,
    await store.scanSessions(),
    sessionIds.map((sessionId) => ({ sessionId })),
  );
}

export async function pruneScannedSessions(store: ScannedStore, cutoff: number): Promise<string[]> {
  const all = await store.scanSessions({ includeEmptySessions: true });
  const expired = all.filter(
    ({ status, parentSessionId, updatedAt }) =>
      status === 'idle' && parentSessionId === undefined && updatedAt <= cutoff,
  );
  return removeUnleased(store, all, expired);
}

/** Removes those of `sessions` that have no live lease, with their subagents, and returns their ids. */
async function removeUnleased(
  store: ScannedStore,
  all: SessionListing[],
  sessions: { sessionId: string; headSequence?: number }[],
): Promise<string[]> {
  const removedIds: string[] = [];
  for (const { sessionId, headSequence } of sessions) {
    try {
      if (await store.removeSession(sessionId, headSequence)) removedIds.push(sessionId);
    } catch (error) {
      if (!isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT')) throw error;
    }
  }
  await removeSubagents(store, all, removedIds);
  return removedIds;
}

async function removeSubagents(store: ScannedStore, all: SessionListing[], parentIds: string[]): Promise<void> {
  const parents = new Set<string | undefined>(parentIds);
  const removed: string[] = [];
  for (const { sessionId, parentSessionId } of all) {
    if (parents.has(parentSessionId) && (await store.removeSession(sessionId))) removed.push(sessionId);
  }
  if (removed.length > 0) await removeSubagents(store, all, removed);
}
