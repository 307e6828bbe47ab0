import type { SessionCatalog, SessionListing } from '../ports/session-catalog.ts';
import type { SessionCountQuery, SessionCounts, StatsStore } from '../ports/stats-store.ts';

/** The state of a set of root sessions. */
export interface SessionStats {
  /** Sessions that have work, a due timer included, and no worker. */
  backlog: number;
  /** How long the oldest session of the backlog has waited, or 0. */
  oldestWaitMs: number;
  /** How late the most overdue timer of the backlog is, or 0. */
  timerLagMs: number;
  running: number;
  blocked: number;
  /** On PostgreSQL, counting stops at 10,000, as it does for `waiting` and `failed`. */
  suspended: number;
  waiting: number;
  /** Sessions whose last request failed. */
  failed: number;
}

const COUNT_NAMES = ['backlog', 'running', 'blocked', 'suspended', 'waiting', 'failed'] as const;

/** Returns counts for `sumSessionCounts`. An agent may have several entries. */
export async function readSessionCounts(
  store: SessionCatalog & StatsStore,
  query: SessionCountQuery,
): Promise<Partial<SessionCounts>[]> {
  const { tenantId, now } = query;
  const counts = await store.countSessions?.(query);
  if (counts) return counts;
  // A custom store may ignore the filter.
  const listings = (await store.listSessions({ tenantId })).filter(
    (each) => (tenantId ?? each.tenantId) === each.tenantId,
  );
  return listings
    .map((listing) => countListing(listing, now))
    .filter((entry) => COUNT_NAMES.some((name) => entry[name]));
}

export function sumSessionCounts(entries: readonly Partial<SessionCounts>[], now: number): SessionStats {
  const stats = {
    backlog: 0,
    oldestWaitMs: 0,
    timerLagMs: 0,
    running: 0,
    blocked: 0,
    suspended: 0,
    waiting: 0,
    failed: 0,
  };
  for (const entry of entries) {
    for (const name of COUNT_NAMES) stats[name] += entry[name] ?? 0;
    stats.oldestWaitMs = Math.max(stats.oldestWaitMs, now - (entry.oldestReadyAt ?? now));
    stats.timerLagMs = Math.max(stats.timerLagMs, now - (entry.oldestDueAt ?? now));
  }
  return stats;
}

function countListing(listing: SessionListing, now: number): Partial<SessionCounts> {
  const { agentId, status, ownerId, pendingCommands, wakeAt = Infinity, updatedAt, lastOutcome } = listing;
  if (ownerId !== undefined) return { agentId, running: 1 };
  const counts: Partial<SessionCounts> = { agentId, failed: Number(lastOutcome === 'failed') };
  if (status === 'blocked' || status === 'suspended' || status === 'waiting') counts[status] = 1;
  const hasWork = status === 'running' || pendingCommands !== undefined;
  if (agentId === undefined || !(hasWork || wakeAt <= now)) return counts;
  const oldestDueAt = wakeAt <= now ? wakeAt : undefined;
  return { ...counts, backlog: 1, oldestReadyAt: Math.min(hasWork ? updatedAt : Infinity, wakeAt), oldestDueAt };
}
