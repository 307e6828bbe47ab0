import type { Database } from './database.ts';
import { GroupedStatement, type GroupSql } from './grouped-statement.ts';
import { APPEND_TOPIC, getChannelName, type SchemaNames } from './schema-names.ts';
import { buildTryLockSql, IS_LEASED, REQUIRE_SYNC } from './sql.ts';

const COLUMN_TYPES = {
  id: 'text',
  expected: 'int',
  head: 'int',
  lease_id: 'text',
  fencing_token: 'int',
  agent_id: 'text',
  tenant_id: 'text',
  parent_id: 'text',
  last_outcome: 'text',
  attention: 'text',
  labels: 'text',
  metadata_digests: 'text[]',
  usage: 'text[]',
  terms: 'bytea',
  status: 'text',
  runnable: 'bool',
  wake_at_ms: 'bigint',
  open_decisions: 'text',
  format: 'int',
  updated_at_ms: 'bigint',
  bucket: 'int',
  command_ids: 'text[]',
  body: 'text',
};

/** The statement's parameters for one append. */
export type AppendRow = Record<keyof typeof COLUMN_TYPES, unknown>;

/**
 * Creates the grouped append statement, which returns no row for an append whose fence or head did not match, or whose
 * session row was locked.
 */
export function createGroupCommit(database: Database): GroupedStatement<keyof AppendRow> {
  const buildSql = (group: GroupSql): string => buildAppendSql(database.settings.names, group);
  return new GroupedStatement(database, { columnTypes: COLUMN_TYPES, isWrite: true, buildSql });
}

/**
 * Appends to several sessions in one commit, and returns the `slot` of each that was stored. The checks, the batch and the
 * inbox change all happen under the session's row lock. A locked row is skipped, so that it cannot delay other sessions.
 */
function buildAppendSql(names: SchemaNames, { requests }: GroupSql): string {
  const { schema } = names;
  return `
    WITH accepted AS (
      UPDATE ${schema}.sessions s
      SET head = a.head, agent_id = coalesce(a.agent_id, s.agent_id), parent_id = a.parent_id, status = a.status,
        tenant_id = a.tenant_id, last_outcome = a.last_outcome, attention = a.attention, labels = coalesce(a.labels, s.labels),
        metadata_digests = CASE WHEN a.labels IS NULL THEN s.metadata_digests ELSE a.metadata_digests END,
        runnable = a.runnable, wake_at_ms = a.wake_at_ms, open_decisions = a.open_decisions,
        format = greatest(s.format, a.format), claim_count = 0,
        running_at_ms = CASE WHEN a.status = 'running' THEN a.updated_at_ms END,
        updated_at_ms = CASE WHEN a.status = 'running' THEN s.updated_at_ms ELSE a.updated_at_ms END
      FROM ${requests}
      WHERE s.id = a.id AND s.head = a.expected AND s.fencing_token = a.fencing_token
        AND CASE WHEN a.lease_id IS NULL THEN s.fencing_token = 0 ELSE s.lease_id = a.lease_id AND ${IS_LEASED} END
        AND ${buildTryLockSql(names, 'a.id')}
      RETURNING a.slot, s.id, a.head, a.bucket, a.command_ids, a.body, a.terms, a.usage, a.tenant_id, a.agent_id
    ), stored AS (
      INSERT INTO ${schema}.batches SELECT id, head, body, terms FROM accepted
    ), removed AS (
      DELETE FROM ${schema}.inbox i USING accepted a
      WHERE a.command_ids IS NOT NULL AND i.session_id = a.id AND i.command_id = ANY (a.command_ids)
    )
    SELECT slot, ${REQUIRE_SYNC}, CASE WHEN usage IS NOT NULL THEN ${schema}.add_usage(tenant_id, agent_id, usage) END, CASE WHEN NOT pg_try_advisory_xact_lock(${names.lockClass}, bucket)
      THEN pg_notify('${getChannelName(names, APPEND_TOPIC)}', id) END
    FROM accepted`;
}
