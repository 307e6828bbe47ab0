import { setTimeout as sleep } from 'node:timers/promises';
import { assertFormat } from '../stores/batch.ts';
import { createUnusableStoreError } from '../stores/store-errors.ts';
import type { Client, Connections } from './connections.ts';
import { getSqlState } from './errors.ts';
import { CONCURRENT_INDEXES, MIGRATIONS } from './migrations.ts';
import type { SchemaNames } from './schema-names.ts';

/** Other statements queue behind a migration that waits for a table lock, so it waits briefly and then retries. */
const LOCK_TIMEOUT_MS = 250;
/** The second key of the advisory lock that serializes migrations. Watch buckets are never negative. */
const MIGRATION_LOCK_KEY = -1;
const MISSING_TABLE_STATES = /^(42P01|3F000)$/;
const LOCK_FAILURE_STATES = /^(55P03|40P01)$/;
const DUPLICATE_OBJECT_STATES = /^(23505|42P06|42P07|42701|42710|42723)$/;
const INSUFFICIENT_PRIVILEGE_STATE = '42501';

export interface MigrationSettings {
  names: SchemaNames;
  readOnly: boolean;
  timeoutMs: number;
}

/** Applies the missing migrations, unless the store is read-only, and returns the schema's version. */
export async function migrateSchema(connections: Connections, settings: MigrationSettings): Promise<number> {
  const { names, readOnly, timeoutMs } = settings;
  const deadline = performance.now() + timeoutMs;
  let version = await readVersion(connections, names);
  if (readOnly && version === 0) {
    throw createUnusableStoreError(
      `There is no store here: the database has no tables in schema ${names.schema}. Check "schema" and the connection string.`,
    );
  }
  while (!readOnly && version < MIGRATIONS.length) {
    const previousVersion = version;
    const failure = await connections.runStatement({ text: buildMigrationSql(names, version) }).then(
      () => undefined,
      (error: unknown) => error,
    );
    version = await readVersion(connections, names);
    // A failure is irrelevant if another process has applied the same migration.
    if (version > previousVersion) continue;
    if (!LOCK_FAILURE_STATES.test(getSqlState(failure) ?? '') || performance.now() > deadline) {
      throw describeMigrationFailure(names, failure);
    }
    await sleep(LOCK_TIMEOUT_MS * (0.5 + Math.random()));
  }
  return version;
}

/** A query string with several statements is one transaction, so this also works through a transaction-mode pooler. */
function buildMigrationSql(names: SchemaNames, fromVersion: number): string {
  const pending = MIGRATIONS.slice(fromVersion).map((buildSql) => buildSql(names));
  const versionCheck = `
    DO $$ BEGIN
      IF (SELECT coalesce((to_json(m) ->> 'version')::int, 1) FROM ${names.schema}.meta m) <> ${fromVersion} THEN
        RAISE duplicate_object;
      END IF;
    END $$;`;
  return `
    SELECT pg_advisory_xact_lock(${names.lockClass}, ${MIGRATION_LOCK_KEY});
    SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS};
    ${fromVersion > 0 ? versionCheck : ''}
    ${pending.join('\n')}
    UPDATE ${names.schema}.meta SET version = ${MIGRATIONS.length};`;
}

/** Returns 0 if the schema has no store. Format 1 has no `version` column, and is version 1. */
async function readVersion(connections: Connections, { schema }: SchemaNames): Promise<number> {
  try {
    const { rows } = await connections.runStatement<{ format?: number; version?: number }>({
      text: `SELECT * FROM ${schema}.meta`,
    });
    const [meta] = rows;
    assertFormat(meta?.format, `Schema ${schema}`);
    return meta?.format === undefined ? 0 : (meta.version ?? 1);
  } catch (error) {
    if (MISSING_TABLE_STATES.test(getSqlState(error) ?? '')) return 0;
    throw error;
  }
}

function describeMigrationFailure({ schema }: SchemaNames, failure: unknown): unknown {
  const sqlState = getSqlState(failure) ?? '';
  if (DUPLICATE_OBJECT_STATES.test(sqlState)) {
    return createUnusableStoreError(`Schema ${schema} contains other tables. Set "schema" to another name.`, failure);
  }
  if (sqlState !== INSUFFICIENT_PRIVILEGE_STATE) return failure;
  return createUnusableStoreError(
    `The tables of schema ${schema} must be created or upgraded, and this role may not do so (${sqlState}). ` +
      'Open the store once with a role that owns the schema.',
    failure,
  );
}

/**
 * Builds the indexes that a migration left out because the table was large, without blocking writes. A lease in `meta`
 * selects one process. If that process dies, the next one to start after the lease has expired repeats the build.
 */
export async function buildMissingIndexes(
  connections: Connections,
  { schema }: SchemaNames,
  openClient: () => Promise<Client>,
): Promise<void> {
  const { rows } = await connections.runStatement<{ names: string[] }>(
    {
      text: `
        UPDATE ${schema}.meta SET index_build_expires_at = clock_timestamp() + interval '10 minutes'
        FROM (
          SELECT json_agg(name) AS names FROM unnest($1::text[]) name
          WHERE NOT EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass('${schema}.' || name) AND indisvalid)
        ) missing
        WHERE missing.names IS NOT NULL AND index_build_expires_at < clock_timestamp()
          AND NOT EXISTS (SELECT FROM pg_stat_progress_create_index WHERE relid = '${schema}.sessions'::regclass)
        RETURNING missing.names`,
    },
    [Object.keys(CONCURRENT_INDEXES)],
  );
  const missingNames = rows[0]?.names;
  if (!missingNames) return;
  const client = await openClient();
  client.unref();
  try {
    for (const [name, columns] of Object.entries(CONCURRENT_INDEXES)) {
      if (!missingNames.includes(name)) continue;
      // An interrupted concurrent build leaves an invalid index.
      await client.query(`DROP INDEX CONCURRENTLY IF EXISTS ${schema}.${name}`);
      await client.query(`CREATE INDEX CONCURRENTLY ${name} ON ${schema}.sessions ${columns}`);
    }
  } finally {
    await client.end();
  }
}
