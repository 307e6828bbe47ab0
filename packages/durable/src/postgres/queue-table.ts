import type { DurableExecutionLeaseSnapshot as Lease } from '@longhaul/core';
import {
  type ClaimedSession,
  type ClaimReport,
  type ClaimRequest,
  type QueuedCommand,
  WORK_TOPIC,
} from '../ports/work-queue.ts';
import { COUNT_CHANGES, describeCounts } from '../stores/claim-counts.ts';
import { decodeCommand } from '../stores/inbox-rules.ts';
import { MAX_PAGE_BYTES } from '../stores/paging.ts';
import type { Database } from './database.ts';
import { getChannelName, type SchemaNames } from './schema-names.ts';
import { IS_LEASED, LEASE_COLUMNS, prepareStatement, type Statement } from './sql.ts';

const MAX_INTEGER = 2 ** 31 - 1;

interface ClaimRow extends Lease {
  agentId: string;
  claimCount: number;
  failureCount: number;
  bodies: string[] | null;
  cursors: string | null;
}

/** The claims by which workers take sessions from the table `queue`, which queue-schema.ts describes. */
export class QueueTable {
  readonly #database: Database;
  readonly #sql: ReturnType<typeof buildStatements>;
  /** The round-robin positions, as JSON. They are kept here because a shared row would serialize all claims. */
  #cursors = '{}';

  constructor(database: Database) {
    this.#database = database;
    this.#sql = buildStatements(database.settings.names);
  }

  async claimSessions(request: ClaimRequest): Promise<ClaimedSession[]> {
    const { agentIds, routes = [], limit, maxFormat = MAX_INTEGER, now, tenantConcurrency } = request;
    const rows = await this.#database.writeRows<ClaimRow>(this.#sql.claim, [
      agentIds,
      [...agentIds, ...routes],
      Math.min(limit, MAX_INTEGER),
      request.leaseId,
      request.ownerId,
      request.ttlMs,
      maxFormat,
      Math.floor(MAX_PAGE_BYTES / limit),
      now === undefined ? undefined : Math.floor(now),
      tenantConcurrency && Math.min(tenantConcurrency, MAX_INTEGER),
      this.#cursors,
    ]);
    return rows.map(({ agentId, claimCount, failureCount, bodies, cursors, ...lease }) => {
      this.#cursors = cursors ?? this.#cursors;
      const commands = bodies && tryDecodeCommands(lease.sessionId, bodies);
      return {
        agentId,
        lease,
        commands: commands ?? [],
        hasMoreCommands: !commands,
        ...describeCounts({ claimCount, failureCount }),
      };
    });
  }

  async reportClaim({ sessionId, fencingToken }: Lease, report: ClaimReport): Promise<void> {
    const { claimCount, failureCount } = COUNT_CHANGES[report];
    await this.#database.writeRows(this.#sql.report, [sessionId, fencingToken, claimCount, failureCount]);
  }

  async routeSession({ sessionId, fencingToken }: Lease, route: string): Promise<void> {
    await this.#database.writeRows(this.#sql.route, [sessionId, fencingToken, route]);
  }

  async reassignSession(sessionId: string, agentIds: { from: string; to: string }): Promise<void> {
    await this.#database.writeRows(this.#sql.reassign, [sessionId, agentIds.from, agentIds.to]);
  }

  async getNextWakeAt(agentIds: readonly string[], now: number): Promise<number | undefined> {
    const values = [agentIds, Math.floor(now)];
    const [row] = await this.#database.readRows<{ wakeAt: number | null }>(this.#sql.nextWake, values);
    return row?.wakeAt ?? undefined;
  }
}

/** A damaged command must not fail the other sessions of a claim. Its own session reports it when it reads the inbox. */
function tryDecodeCommands(sessionId: string, bodies: string[]): QueuedCommand[] | undefined {
  try {
    return bodies.map((body) => decodeCommand(sessionId, body));
  } catch {
    return undefined;
  }
}

function buildStatements(
  names: SchemaNames,
): Record<'claim' | 'report' | 'route' | 'reassign' | 'nextWake', Statement> {
  const { schema } = names;
  return {
    claim: prepareStatement(`
      SELECT ${LEASE_COLUMNS}, s.agent_id AS "agentId", s.claim_count AS "claimCount", s.failure_count AS "failureCount",
        c.bodies, c.new_cursors::text AS cursors
      FROM ${schema}.claim_sessions($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, '${getChannelName(names, WORK_TOPIC)}') c,
        LATERAL (SELECT (c.session).*) s`),
    report: prepareStatement(`
      UPDATE ${schema}.sessions SET claim_count = greatest(0, claim_count + $3), failure_count = failure_count + $4
      WHERE id = $1 AND fencing_token = $2`),
    route: prepareStatement(`
      UPDATE ${schema}.queue q SET route = $3 FROM ${schema}.sessions s
      WHERE q.session_id = $1 AND s.id = $1 AND s.fencing_token = $2`),
    reassign: prepareStatement(`
      UPDATE ${schema}.sessions s SET agent_id = $3 WHERE s.id = $1 AND s.agent_id = $2 AND s.head = 0 AND NOT ${IS_LEASED}`),
    // One subquery for each agent, so that each reads a single index entry.
    nextWake: prepareStatement(`
      SELECT min(least(
        (SELECT min(time_ms) FROM ${schema}.queue WHERE state = 'sleeping' AND agent_id = agent AND time_ms > $2::bigint),
        (SELECT min(due_at_ms) FROM ${schema}.schedules WHERE agent_id = agent AND due_at_ms > $2::bigint)
      )) AS "wakeAt"
      FROM unnest($1::text[]) agent`),
  };
}
