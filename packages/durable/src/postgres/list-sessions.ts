import type { ListedLabels, SessionSummary } from '@longhaul/core';
import type { SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import { getMetadataDigests, type ParsedFilter, parseFilter, toListing } from '../stores/catalog-rules.ts';
import type { Database } from './database.ts';
import { TENANT_SCHEMA_VERSION } from './migrations.ts';
import { buildFromInboxSql, buildHasContentSql, IS_LEASED, UPDATED_AT } from './sql.ts';

/** Adds a value to a statement's parameters, and returns its placeholder. */
export type BindParameter = (value: unknown) => string;

/** The columns that each version added. A read-only store does not migrate, so it reads them as null in an older schema. */
const ADDED_COLUMNS: [version: number, columns: string][] = [
  [2, 'NULL::bigint AS running_at_ms, NULL::bigint AS wake_at_ms, NULL AS open_decisions'],
  [
    TENANT_SCHEMA_VERSION,
    'NULL AS tenant_id, NULL AS last_outcome, NULL AS attention, NULL AS labels, NULL::text[] AS metadata_digests',
  ],
];

interface ListingRow {
  id: string;
  /** The summary's fields that have a column each, as JSON. */
  summary: string;
  labels: string | null;
  open_decisions: string | null;
  head: number;
  updated_at: number;
  owner_id: string | null;
  pending_count: number;
}

/**
 * Merges a page of running sessions, found by the index on `status`, with a page of the others, found in index order.
 * `buildIdQuery` restricts both to the ids that its SQL selects. It is not prepared, because the plan depends on the filter.
 */
export async function listSessions(
  database: Database,
  filter?: SessionFilter,
  buildIdQuery?: (bind: BindParameter) => string,
): Promise<SessionListing[]> {
  const parsed = parseFilter(filter);
  const { names } = database.settings;
  const { schemaVersion } = await database.getServerInfo();
  const values: unknown[] = [];
  const bindParameter: BindParameter = (value) => `$${values.push(value)}`;
  const missingColumns = ADDED_COLUMNS.flatMap(([version, columns]) => (schemaVersion < version ? columns : []));
  const conditions = [buildHasContentSql(names), ...buildConditions(parsed, bindParameter)];
  if (parsed.hasPendingCommands) conditions.push(`EXISTS (SELECT ${buildFromInboxSql(names)})`);
  if (buildIdQuery) conditions.push('s.id IN (SELECT * FROM selected)');
  const limit = bindParameter(parsed.limit);
  const position =
    parsed.after &&
    `(${bindParameter(Math.floor(parsed.after.updatedAt))}::bigint, ${bindParameter(parsed.after.sessionId)})`;
  const selectPage = (condition: string, updatedAt: string): string => `(
    SELECT s.*, ${updatedAt} AS updated_at FROM (SELECT ${['*', ...missingColumns].join(', ')} FROM ${names.schema}.sessions) s
    WHERE ${[condition, ...conditions].join(' AND ')} ${position ? `AND (${updatedAt}, s.id) < ${position}` : ''}
    ORDER BY ${updatedAt} DESC, s.id DESC LIMIT ${limit})`;
  const text = `
    ${buildIdQuery ? `WITH selected AS MATERIALIZED (${buildIdQuery(bindParameter)})` : ''}
    SELECT s.id, s.labels, s.open_decisions, s.head, s.updated_at, CASE WHEN ${IS_LEASED} THEN s.owner_id END AS owner_id,
      (SELECT count(*)::int ${buildFromInboxSql(names)}) AS pending_count,
      json_strip_nulls(json_build_object('agentId', s.agent_id, 'tenantId', s.tenant_id, 'parentSessionId', s.parent_id,
        'status', s.status, 'wakeAt', s.wake_at_ms, 'lastOutcome', s.last_outcome, 'attention', s.attention))::text AS summary
    FROM (${selectPage("s.status = 'running'", UPDATED_AT)} UNION ALL ${selectPage("s.status <> 'running'", 's.updated_at_ms')}) s
    ORDER BY s.updated_at DESC, s.id DESC LIMIT ${limit}`;
  return (await database.readRows<ListingRow>({ text }, values)).map(decodeRow);
}

function buildConditions(filter: ParsedFilter, bind: BindParameter): string[] {
  const { sessionIds, status, lastOutcome, agentId, tenantId, metadata } = filter;
  const metadataDigests = getMetadataDigests(metadata);
  return [
    sessionIds && `s.id = ANY (${bind(sessionIds)}::text[])`,
    status && `s.status = ANY (${bind(status)}::text[])`,
    lastOutcome && `s.last_outcome = ANY (${bind(lastOutcome)}::text[])`,
    agentId !== undefined && `s.agent_id = ${bind(agentId)}`,
    tenantId !== undefined && `s.tenant_id = ${bind(tenantId)}`,
    metadataDigests && `s.metadata_digests @> ${bind(metadataDigests)}::text[]`,
    !filter.includeSubagents && 's.parent_id IS NULL',
    filter.hasOpenDecisions && "(s.open_decisions IS NOT NULL OR s.status = 'suspended')",
    filter.needsAttention &&
      `(s.status = 'blocked' OR (s.attention IS NOT NULL AND NOT (s.attention = 'crashed' AND ${IS_LEASED})))`,
  ].filter((condition) => typeof condition === 'string');
}

function decodeRow(row: ListingRow): SessionListing {
  // The append statement wrote these columns from a summary.
  const summary = JSON.parse(row.summary) as SessionSummary;
  if (row.open_decisions) summary.openDecisions = JSON.parse(row.open_decisions) as SessionSummary['openDecisions'];
  if (row.labels) summary.labels = JSON.parse(row.labels) as ListedLabels;
  return toListing(row.id, summary, {
    headSequence: row.head,
    updatedAt: row.updated_at,
    ownerId: row.owner_id ?? undefined,
    pendingCommands: row.pending_count,
  });
}
