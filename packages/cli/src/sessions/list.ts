import { createClient, type FleetStore, type JsonObject, type SessionFilter, type SessionListing } from '@longhaul/sdk';
import { getOperatorStatus, needsAttention } from './status.ts';
import type { OperatorStatus, SessionRow } from './types.ts';

export interface SessionQuery {
  /** Words that must all occur in one event of a session. */
  search?: string;
  attention?: boolean;
  status?: OperatorStatus;
  tenantId?: string;
  agentId?: string;
  metadata?: JsonObject;
  /** Default: all. */
  limit?: number;
}

const MAX_PAGE_SIZE = 100_000;

/** Returns the matching sessions, most recently updated first. */
export async function findSessions(
  store: FleetStore,
  { search, attention, status, limit = Infinity, ...scope }: SessionQuery,
): Promise<{ sessions: SessionRow[]; hasMore: boolean }> {
  const client = createClient({ store });
  // A store without indexes reads every session for each page, so it is asked once, and its rows are filtered here.
  const isIndexed = store.kind === 'postgres';
  const rows = new Map<string, SessionRow>();
  for (const filter of isIndexed ? getIndexFilters(status, attention) : [{}]) {
    let pageSize = Math.min(MAX_PAGE_SIZE, isIndexed || search ? limit + 1 : Infinity);
    let after: SessionFilter['after'];
    for (let matchCount = 0; matchCount <= limit; pageSize = Math.min(MAX_PAGE_SIZE, pageSize * 4)) {
      const options = { ...scope, ...filter, limit: pageSize, after };
      const page = await (search ? client.search(search, options) : client.list(options));
      for (const row of page.map(toSessionRow)) {
        after = { sessionId: row.sessionId, updatedAt: row.updatedAt };
        if ((status ?? row.status) !== row.status || (attention && !needsAttention(row))) continue;
        rows.set(row.sessionId, row);
        matchCount++;
      }
      if (page.length < pageSize) break;
    }
  }
  const sessions = [...rows.values()].sort((a, b) => b.updatedAt - a.updatedAt);
  return { sessions: sessions.slice(0, limit), hasMore: sessions.length > limit };
}

/** Returns filters whose results together include every session that matches. */
function getIndexFilters(status: OperatorStatus | undefined, attention: boolean | undefined): SessionFilter[] {
  if (status === 'failed') return [{ status: 'idle', lastOutcome: 'failed' }];
  const unclaimed: SessionFilter = { status: 'idle', hasPendingCommands: true };
  if (status) return status === 'stalled' ? [{ status: 'running' }, unclaimed] : [{ status }];
  return attention ? [{ needsAttention: true }, { status: ['suspended', 'running'] }, unclaimed] : [{}];
}

function toSessionRow({ openDecisions: _openDecisions, ...listing }: SessionListing): SessionRow {
  return { ...listing, status: getOperatorStatus(listing) };
}
