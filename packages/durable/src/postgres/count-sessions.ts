import type { SessionCountQuery, SessionCounts } from '../ports/stats-store.ts';
import type { Database } from './database.ts';
import { MIGRATIONS } from './migrations.ts';
import type { SchemaNames } from './schema-names.ts';
import { buildFromInboxSql, IS_LEASED } from './sql.ts';

/** Returns undefined for a read-only store whose tables are not migrated. */
export async function countSessions(
  database: Database,
  { tenantId, now, maxInactiveCount }: SessionCountQuery,
): Promise<Partial<SessionCounts>[] | undefined> {
  if ((await database.getServerInfo()).schemaVersion < MIGRATIONS.length) return undefined;
  // The statement is not prepared, because the best plan depends on the arguments.
  const statement = { text: buildCountSql(database.settings.names) };
  const values = [tenantId, Math.floor(now), maxInactiveCount];
  const rows = await database.readRows<{ counts: Partial<SessionCounts> }>(statement, values);
  return rows.map(({ counts }) => counts);
}

/**
 * Builds the count query. Each subquery reads an index, and no subquery visits an idle session or a timer that is not
 * due.
 */
function buildCountSql(names: SchemaNames): string {
  const { schema } = names;
  const isOfTenant = (alias: string): string => `($1::text IS NULL OR ${alias}.tenant_id = $1)`;
  const countStatus = (name: keyof SessionCounts, condition: string, limit: string): string => `
    SELECT json_build_object('agentId', agent_id, '${name}', count(*)) FROM (
      SELECT agent_id FROM ${schema}.sessions s WHERE ${condition} AND s.parent_id IS NULL AND ${isOfTenant('s')} LIMIT ${limit}
    ) s GROUP BY agent_id`;
  const selectSleepingAgent = (condition: string): string =>
    `(SELECT min(agent_id) FROM ${schema}.queue WHERE state = 'sleeping' AND ${condition})`;
  return `
    WITH RECURSIVE sleeping_agents (id) AS (
      SELECT ${selectSleepingAgent('true')}
      UNION ALL SELECT ${selectSleepingAgent('agent_id > a.id')} FROM sleeping_agents a WHERE a.id IS NOT NULL
    ), leases AS (
      SELECT q.agent_id, q.time_ms, s.* FROM ${schema}.queue q, LATERAL (
        SELECT ${IS_LEASED} AS is_live, s.status, s.runnable OR EXISTS (SELECT ${buildFromInboxSql(names)}) AS has_work
        FROM ${schema}.sessions s WHERE s.id = q.session_id OFFSET 0
      ) s WHERE q.state IN ('claimed', 'held') AND ${isOfTenant('q')}
    ), backlog AS (
      SELECT agent_id, time_ms, is_timer FROM ${schema}.queue q WHERE state = 'ready' AND ${isOfTenant('q')}
      UNION ALL SELECT q.* FROM sleeping_agents a, LATERAL (
        SELECT agent_id, time_ms, true FROM ${schema}.queue q
        WHERE state = 'sleeping' AND agent_id = a.id AND time_ms <= $2::bigint AND ${isOfTenant('q')} OFFSET 0
      ) q
      UNION ALL SELECT agent_id, time_ms, false FROM leases WHERE has_work AND NOT is_live
    )
    SELECT json_strip_nulls(counts) AS counts FROM (
      SELECT json_build_object('agentId', agent_id, 'backlog', count(*), 'oldestReadyAt', min(time_ms),
        'oldestDueAt', min(time_ms) FILTER (WHERE is_timer)) AS counts
      FROM backlog GROUP BY agent_id
      UNION ALL SELECT json_build_object('agentId', agent_id, 'running', count(*))
      FROM leases WHERE is_live AND status = 'running' GROUP BY agent_id
      UNION ALL ${countStatus('blocked', "s.status = 'blocked'", 'ALL')}
      UNION ALL ${countStatus('suspended', "s.status = 'suspended'", '$3')}
      UNION ALL ${countStatus('waiting', "s.status = 'waiting'", '$3')}
      UNION ALL ${countStatus('failed', "s.last_outcome = 'failed'", '$3')}
    ) parts`;
}
