import type { UsageEntry } from '@longhaul/core';
import { SUMMED_USAGE_FIELDS } from '@longhaul/core/internal';
import type { UsageQuery, UsageRow } from '../ports/usage-store.ts';
import type { Database } from './database.ts';
import { TENANT_SCHEMA_VERSION } from './migrations.ts';

/** With a tenant and an agent of the maximum length, a key must still fit in an index entry. */
const MAX_MODEL_CHARS = 128;
const DIMENSION_COLUMNS = {
  tenantId: "nullif(tenant_id, '')",
  agentId: "nullif(agent_id, '')",
  model: 'model',
  day: 'day',
};

/**
 * Returns the `entries` argument of the SQL function `add_usage`: one array for each entry, in the order of the table's
 * columns.
 */
export function encodeUsage(entries: readonly UsageEntry[]): unknown[][] {
  return entries.map(({ model, day, usage }) => [
    day,
    model.slice(0, MAX_MODEL_CHARS).replaceAll('\0', ''),
    usage.incomplete,
    ...SUMMED_USAGE_FIELDS.map((field) => (Number.isFinite(usage[field]) ? usage[field] : null)),
  ]);
}

/** Priced and unpriced usage are separate rows, so that their sum is marked `incomplete`. */
export async function readUsage(database: Database, query: UsageQuery): Promise<UsageRow[]> {
  if ((await database.getServerInfo()).schemaVersion < TENANT_SCHEMA_VERSION) return [];
  const dimensions = query.groupBy.map((name) => `'${name}', ${DIMENSION_COLUMNS[name]}, `);
  const sums = SUMMED_USAGE_FIELDS.map((field) => `'${field}', sum("${field}")`);
  const text = `
    SELECT json_strip_nulls(json_build_object(${dimensions.join('')}
      'usage', json_build_object('incomplete', bool_or(incomplete), ${sums.join(', ')})))::text AS total
    FROM ${database.settings.names.schema}.usage_totals
    WHERE ($1::text IS NULL OR tenant_id = $1) AND ($2::text IS NULL OR agent_id = $2)
      AND ($3::int IS NULL OR day >= $3) AND ($4::int IS NULL OR day < $4)
    GROUP BY ${['is_priced', ...query.groupBy.map((name) => DIMENSION_COLUMNS[name])].join(', ')}`;
  const rows = await database.readRows<{ total: string }>({ text }, [
    query.tenantId,
    query.agentId,
    query.fromDay,
    query.toDay,
  ]);
  // The statement builds each object from the fields of a `UsageRow`.
  return rows.map(({ total }) => JSON.parse(total) as UsageRow);
}
