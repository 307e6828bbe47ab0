import { computeDigest } from '../stores/blobs.ts';
import type { SchemaNames } from './schema-names.ts';

/** A statement with a name is prepared once on each connection, unless the connection goes through a pooler. */
export interface Statement {
  name?: string;
  text: string;
}

/** Names a statement after its text, so that two versions of Longhaul on one pool never use the same name for different SQL. */
export function prepareStatement(text: string): Statement {
  return { name: `longhaul_${computeDigest(text).slice(0, 32)}`, text };
}

// In these SQL fragments, `s` is a row of the table `sessions` and `i` a row of `inbox`.

export const NOW_MS = '(extract(epoch FROM clock_timestamp()) * 1000)::bigint';
export const IS_LEASED = 's.lease_expires_at > clock_timestamp()';
export const LEASE_COLUMNS = `s.id AS "sessionId", s.owner_id AS "ownerId", s.lease_id AS "leaseId",
  s.fencing_token AS "fencingToken", floor(extract(epoch FROM s.lease_expires_at) * 1000)::float8 AS "expiresAt"`;
/** While a session is running, its appends set `running_at_ms` and leave the indexed `updated_at_ms` unchanged. */
export const UPDATED_AT = 'coalesce(s.running_at_ms, s.updated_at_ms)';

/** Makes the transaction's commit wait for a sync, even if the server or the role has `synchronous_commit` off. */
export const REQUIRE_SYNC = `CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END`;

export function buildExpirySql(ttlParameter: string): string {
  return `clock_timestamp() + ${ttlParameter}::float8 * interval '1 millisecond'`;
}

/** A session's first token follows the highest token of any deleted session. */
export function buildNextTokenSql({ schema }: SchemaNames): string {
  return `1 + coalesce(nullif(s.fencing_token, 0), (SELECT token_floor FROM ${schema}.meta))`;
}

/** A condition that locks the row of session `id`. It is false, without waiting, if another transaction has that lock. */
export function buildTryLockSql({ schema }: SchemaNames, id: string): string {
  return `EXISTS (SELECT FROM ${schema}.sessions WHERE id = ${id} FOR NO KEY UPDATE SKIP LOCKED)`;
}

export function buildFromInboxSql({ schema }: SchemaNames): string {
  return `FROM ${schema}.inbox i WHERE i.session_id = s.id`;
}

/** Builds an SQL condition that is false for a session that was leased and never written. */
export function buildHasContentSql(names: SchemaNames): string {
  return `(s.head > 0 OR EXISTS (SELECT ${buildFromInboxSql(names)}))`;
}
