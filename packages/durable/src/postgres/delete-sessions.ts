import { assertSessionId } from '@longhaul/core/internal';
import { getRetentionCutoff } from '../stores/catalog-rules.ts';
import { createLeaseConflictError } from '../stores/fencing.ts';
import type { Database } from './database.ts';
import { APPEND_TOPIC, getChannelName, type SchemaNames } from './schema-names.ts';
import type { SessionRows } from './session-rows.ts';
import { buildFromInboxSql, buildHasContentSql, IS_LEASED, type Statement } from './sql.ts';

// These statements are not prepared, because their best plan depends on their arguments.

const PRUNE_BATCH_SIZE = 200;

export async function deleteSession(database: Database, sessions: SessionRows, sessionId: string): Promise<boolean> {
  assertSessionId(sessionId);
  const statement = buildDeleteStatement(database.settings.names, `s.id = $1 AND NOT ${IS_LEASED}`);
  for (;;) {
    const [deleted] = await database.writeRows<{ existed: boolean }>(statement, [sessionId]);
    if (deleted) return deleted.existed;
    const { live, exists } = await sessions.readState(sessionId);
    if (live) throw createLeaseConflictError(live);
    if (!exists) return false;
  }
}

export async function deleteSessions(database: Database, sessionIds: readonly string[]): Promise<string[]> {
  const { names } = database.settings;
  const statement = buildDeleteStatement(
    names,
    `s.id = ANY (ARRAY (SELECT s.id FROM ${names.schema}.sessions s WHERE s.id = ANY ($1) AND NOT ${IS_LEASED} FOR UPDATE SKIP LOCKED))`,
  );
  return (await database.writeRows<{ id: string }>(statement, [sessionIds])).map(({ id }) => id);
}

export async function pruneSessions(database: Database, options: { olderThanMs: number }): Promise<string[]> {
  const cutoff = getRetentionCutoff(options, Date.now());
  const { names } = database.settings;
  const statement = buildDeleteStatement(
    names,
    `s.id = ANY (ARRAY (
      SELECT s.id FROM ${names.schema}.sessions s
      WHERE s.status = 'idle' AND NOT s.runnable AND s.parent_id IS NULL AND s.updated_at_ms <= $1 AND NOT ${IS_LEASED}
        AND NOT EXISTS (SELECT ${buildFromInboxSql(names)})
      LIMIT ${PRUNE_BATCH_SIZE} FOR UPDATE SKIP LOCKED))`,
  );
  const prunedIds: string[] = [];
  for (;;) {
    const rows = await database.writeRows<{ id: string; existed: boolean }>(statement, [cutoff]);
    prunedIds.push(...rows.filter((row) => row.existed).map((row) => row.id));
    if (rows.length < PRUNE_BATCH_SIZE) return prunedIds;
  }
}

/** Deletes the sessions that match `condition` and their subagents, raises the token floor, and notifies followers. */
function buildDeleteStatement(names: SchemaNames, condition: string): Statement {
  const { schema } = names;
  const text = `
    WITH RECURSIVE roots AS (
      DELETE FROM ${schema}.sessions s WHERE ${condition} RETURNING s.id, s.fencing_token, ${buildHasContentSql(names)} AS existed
    ), family AS (
      SELECT id FROM roots UNION SELECT s.id FROM ${schema}.sessions s JOIN family ON s.parent_id = family.id
    ), subagents AS (
      DELETE FROM ${schema}.sessions WHERE id IN (SELECT id FROM family EXCEPT SELECT id FROM roots) RETURNING fencing_token
    ), raised AS (
      UPDATE ${schema}.meta SET token_floor = deleted.token
      FROM (SELECT greatest((SELECT max(fencing_token) FROM roots), (SELECT max(fencing_token) FROM subagents)) AS token) deleted
      WHERE token_floor < deleted.token
    )
    SELECT id, existed, pg_notify('${getChannelName(names, APPEND_TOPIC)}', id) FROM roots`;
  return { text };
}
