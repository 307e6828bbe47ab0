import type { ScheduleQuery, ScheduleRecord } from '../ports/schedule-store.ts';
import type { Database } from './database.ts';
import { TENANT_SCHEMA_VERSION } from './migrations.ts';
import { prepareStatement, REQUIRE_SYNC } from './sql.ts';

export async function readSchedules(database: Database, query: ScheduleQuery): Promise<ScheduleRecord[]> {
  // A read-only store may see format 1 tables, which have no schedules.
  if ((await database.getServerInfo()).schemaVersion < TENANT_SCHEMA_VERSION) return [];
  // The statement is not prepared, because the best plan depends on the arguments.
  const text = `
    SELECT id, agent_id AS "agentId", revision, due_at_ms::float8 AS "dueAt", body
    FROM ${database.settings.names.schema}.schedules
    WHERE ($1::text IS NULL OR id = $1) AND ($2::text[] IS NULL OR agent_id = ANY ($2))
      AND ($3::bigint IS NULL OR due_at_ms <= $3) AND ($5::text IS NULL OR tenant_id = $5)
    ORDER BY due_at_ms LIMIT $4`;
  const values = [query.id, query.agentIds, query.dueBy && Math.floor(query.dueBy), query.limit, query.tenantId];
  const rows = await database.readRows<Omit<ScheduleRecord, 'dueAt'> & { dueAt: number | null }>({ text }, values);
  return rows.map(({ dueAt, ...record }) => (dueAt === null ? record : { ...record, dueAt }));
}

export async function writeSchedule(
  database: Database,
  { id, agentId, tenantId, revision, dueAt, body }: ScheduleRecord,
  expectedRevision: string | undefined,
): Promise<boolean> {
  const table = `${database.settings.names.schema}.schedules`;
  const values = [id, agentId, revision, dueAt, body, tenantId];
  const text =
    expectedRevision === undefined
      ? `INSERT INTO ${table} (id, agent_id, revision, due_at_ms, body, tenant_id) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`
      : `UPDATE ${table} SET agent_id = $2, revision = $3, due_at_ms = $4, body = $5, tenant_id = $6 WHERE id = $1 AND revision = $7`;
  const statement = prepareStatement(`${text} RETURNING ${REQUIRE_SYNC}`);
  return (
    (await database.writeRows(statement, expectedRevision === undefined ? values : [...values, expectedRevision]))
      .length > 0
  );
}

export async function deleteSchedule(database: Database, id: string): Promise<boolean> {
  const text = `DELETE FROM ${database.settings.names.schema}.schedules WHERE id = $1 RETURNING ${REQUIRE_SYNC}`;
  return (await database.writeRows({ text }, [id])).length > 0;
}
