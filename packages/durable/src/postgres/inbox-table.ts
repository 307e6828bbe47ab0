import type { SessionTarget } from '@longhaul/core';
import type { SizeLimit } from '../ports/event-store.ts';
import { type InboxStatus, type QueuedCommand, WORK_TOPIC } from '../ports/work-queue.ts';
import {
  assertPostable,
  decodeCommand,
  encodeCommand,
  getInboxSummary,
  isAnswer,
  MAX_PENDING_COMMANDS,
  mayCreateSession,
} from '../stores/inbox-rules.ts';
import { getMetadataDigests } from '../stores/catalog-rules.ts';
import { MAX_FAILED_CLAIMS, resetsClaimCounts } from '../stores/claim-counts.ts';
import type { Database } from './database.ts';
import { getChannelName, type SchemaNames } from './schema-names.ts';
import type { SessionRows } from './session-rows.ts';
import {
  buildFromInboxSql,
  buildHasContentSql,
  NOW_MS,
  prepareStatement,
  REQUIRE_SYNC,
  type Statement,
} from './sql.ts';

/** Writes to and reads from the table `inbox`. */
export class InboxTable {
  readonly #database: Database;
  readonly #sessions: SessionRows;
  readonly #sql: ReturnType<typeof buildStatements>;

  constructor(database: Database, sessions: SessionRows) {
    this.#database = database;
    this.#sessions = sessions;
    this.#sql = buildStatements(database.settings.names);
  }

  async postCommand(target: SessionTarget, command: QueuedCommand): Promise<void> {
    const body = encodeCommand(target, command);
    const { sessionId, agentId } = target;
    const { tenantId, labels } = getInboxSummary(target, command);
    const attributes = [tenantId, labels && JSON.stringify(labels), getMetadataDigests(labels?.metadata)];
    const values = [
      sessionId,
      agentId,
      command.commandId,
      body,
      mayCreateSession(target, command),
      command.type,
      ...attributes,
      isAnswer(command),
      resetsClaimCounts(command),
    ];
    await this.#sessions.writeConditionally(
      sessionId,
      async () => (await this.#database.writeRows(this.#sql.post, values)).length > 0,
      (state) => assertPostable(state, target, command),
    );
  }

  async readCommands(sessionIds: readonly string[], sizeLimit?: SizeLimit): Promise<Map<string, QueuedCommand[]>> {
    type Row = { sessionId: string; body: string; isTruncated: boolean };
    const rows = await this.#database.readRows<Row>(this.#sql.read, [
      sessionIds,
      sizeLimit?.maxBytes ?? Number.MAX_SAFE_INTEGER,
    ]);
    const inboxes = new Map<string, QueuedCommand[]>();
    for (const { sessionId, body } of rows) {
      const commands = inboxes.get(sessionId) ?? [];
      commands.push(decodeCommand(sessionId, body));
      inboxes.set(sessionId, commands);
    }
    if (rows.at(-1)?.isTruncated) sizeLimit?.onReached();
    return inboxes;
  }

  async getStatus(sessionId: string): Promise<InboxStatus> {
    type Row = { agentId: string | null; commandIds: string[] | null; isBlocked: boolean | null };
    const [row] = await this.#database.readRows<Row>(this.#sql.status, [sessionId]);
    return {
      agentId: row?.agentId ?? undefined,
      commandIds: row?.commandIds ?? [],
      isBlocked: row?.isBlocked ?? false,
    };
  }

  async discardCommands(sessionId: string, commandIds: readonly string[]): Promise<void> {
    await this.#database.writeRows(this.#sql.discard, [sessionId, commandIds]);
  }
}

function buildStatements(names: SchemaNames): Record<'post' | 'read' | 'status' | 'discard', Statement> {
  const { schema } = names;
  const fromInbox = buildFromInboxSql(names);
  const hasCommands = `EXISTS (SELECT ${fromInbox})`;
  // `isUnused` is tested on the locked row, which shows a concurrent first command that the statement's snapshot of the
  // inbox lacks.
  const isUnused = '(s.head = 0 AND s.agent_id IS NULL)';
  const setAttributes = ['labels', 'metadata_digests'].map(
    (column) => `${column} = CASE WHEN ${isUnused} THEN excluded.${column} ELSE s.${column} END`,
  );
  return {
    // The first command updates `updated_at_ms`, so that a concurrent prune which waits for this row then skips it.
    post: prepareStatement(`
      WITH accepted AS (
        INSERT INTO ${schema}.sessions AS s (id, agent_id, updated_at_ms, tenant_id, labels, metadata_digests)
        SELECT $1::text, CASE WHEN $6::text <> 'signal' THEN $2::text END, ${NOW_MS}, $7::text, $8::text, $9::text[]
        WHERE $5 OR EXISTS (SELECT FROM ${schema}.sessions s WHERE s.id = $1 AND ${buildHasContentSql(names)})
        ON CONFLICT (id) DO UPDATE SET ${setAttributes.join(', ')},
          agent_id = CASE WHEN ${isUnused} THEN excluded.agent_id ELSE coalesce(s.agent_id, $2) END,
          tenant_id = coalesce(s.tenant_id, $7),
          updated_at_ms = CASE WHEN ${hasCommands} THEN s.updated_at_ms ELSE excluded.updated_at_ms END,
          running_at_ms = CASE WHEN ${hasCommands} THEN s.running_at_ms END,
          claim_count = CASE WHEN $11 THEN 0 ELSE s.claim_count END
        WHERE s.parent_id IS NULL AND coalesce(coalesce(s.agent_id, $2) = coalesce($2, s.agent_id), $6::text <> 'input')
          AND (NOT ($6::text = 'signal' OR ($6::text = 'input' AND NOT ${isUnused}))
            OR (SELECT count(*) ${fromInbox} AND i.command_id <> $3) < ${MAX_PENDING_COMMANDS})
          AND ($7::text IS NULL OR s.tenant_id = $7 OR (${isUnused} AND s.tenant_id IS NULL))
        RETURNING s.id
      ), posted AS (
        INSERT INTO ${schema}.inbox (session_id, command_id, body, is_answer) SELECT id, $3, $4, $10 FROM accepted ON CONFLICT DO NOTHING
      )
      SELECT ${REQUIRE_SYNC}, pg_notify('${getChannelName(names, WORK_TOPIC)}', id) FROM accepted`),
    read: prepareStatement(`
      SELECT session_id AS "sessionId", body, has_next AS "isTruncated" FROM (
        SELECT session_id, body, position, lead(position) OVER by_position IS NOT NULL AS has_next,
          sum(octet_length(body)) OVER by_position - octet_length(body) AS preceding_bytes
        FROM ${schema}.inbox WHERE session_id = ANY ($1) WINDOW by_position AS (ORDER BY position)
      ) page WHERE preceding_bytes < greatest($2::bigint, 1) ORDER BY position`),
    // `to_json` lets a read-only store run this on format 1 tables, which have no `claim_count`.
    status: prepareStatement(`
      SELECT s.agent_id AS "agentId", (SELECT json_agg(i.command_id) ${fromInbox}) AS "commandIds",
        (to_json(s) ->> 'claim_count')::int > ${MAX_FAILED_CLAIMS} AS "isBlocked"
      FROM ${schema}.sessions s WHERE s.id = $1`),
    discard: prepareStatement(`DELETE FROM ${schema}.inbox WHERE session_id = $1 AND command_id = ANY ($2)`),
  };
}
