import { buildQueueTables } from './queue-schema.ts';
import type { SchemaNames } from './schema-names.ts';

/** Indexes on `sessions` that a migration builds only if the table is small. Otherwise they are built concurrently. */
const FORMAT_2_INDEXES = {
  sessions_by_update: '(updated_at_ms, id)',
  sessions_by_agent_and_update: '(agent_id, updated_at_ms, id)',
  sessions_with_decisions: '(id) WHERE open_decisions IS NOT NULL',
};
const TENANT_INDEXES = {
  sessions_by_tenant_and_update: '(tenant_id, updated_at_ms, id) WHERE tenant_id IS NOT NULL',
  sessions_by_metadata: 'USING gin (metadata_digests) WHERE metadata_digests IS NOT NULL',
  sessions_by_outcome: "(last_outcome, updated_at_ms, id) WHERE last_outcome <> 'succeeded'",
  sessions_with_attention: '(id) WHERE attention IS NOT NULL',
};
export const CONCURRENT_INDEXES = { ...FORMAT_2_INDEXES, ...TENANT_INDEXES };
const MAX_INLINE_INDEX_TABLE_BYTES = 8 * 1024 * 1024;

/**
 * The SQL that takes a schema from each version to the next. Append to this list, and never edit a released entry.
 * Each runs in one transaction, and must not rewrite or scan a large table.
 *
 * `meta.version` counts the applied migrations. `meta.format` is the oldest format whose code may still use the tables,
 * so a migration that only adds columns leaves it unchanged, and older workers keep running.
 */
export const MIGRATIONS: readonly ((names: SchemaNames) => string)[] = [
  buildInitialTables,
  buildFormat2Tables,
  buildLimiterTable,
  buildTenantTables,
  buildQueueTables,
];
export const QUEUE_SCHEMA_VERSION: number = MIGRATIONS.indexOf(buildQueueTables) + 1;

/** The first version with tenants, labels, usage totals and search terms. */
export const TENANT_SCHEMA_VERSION = MIGRATIONS.indexOf(buildTenantTables) + 1;

function buildInitialTables({ schema }: SchemaNames): string {
  return `
    DO $$ BEGIN IF to_regnamespace('${schema}') IS NULL THEN CREATE SCHEMA ${schema}; END IF; END $$;
    CREATE TABLE ${schema}.meta (format integer NOT NULL);
    INSERT INTO ${schema}.meta VALUES (1);
    CREATE TABLE ${schema}.sessions (
      id text COLLATE "C" PRIMARY KEY,
      agent_id text,
      parent_id text COLLATE "C",
      status text NOT NULL DEFAULT 'idle',
      runnable boolean NOT NULL DEFAULT false,
      head integer NOT NULL DEFAULT 0,
      updated_at_ms bigint NOT NULL,
      fencing_token integer NOT NULL DEFAULT 0,
      lease_id text,
      owner_id text,
      lease_expires_at timestamptz NOT NULL DEFAULT '-infinity'
    ) WITH (fillfactor = 70);
    -- No index covers a column that every append or heartbeat changes, so those updates are heap-only.
    CREATE INDEX ON ${schema}.sessions (agent_id) WHERE runnable;
    CREATE INDEX ON ${schema}.sessions (status) WHERE status <> 'idle';
    CREATE INDEX ON ${schema}.sessions (parent_id) WHERE parent_id IS NOT NULL;
    CREATE TABLE ${schema}.batches (
      session_id text COLLATE "C" REFERENCES ${schema}.sessions ON DELETE CASCADE,
      last_sequence integer,
      body text NOT NULL,
      PRIMARY KEY (session_id, last_sequence)
    );
    CREATE TABLE ${schema}.inbox (
      session_id text COLLATE "C" REFERENCES ${schema}.sessions ON DELETE CASCADE,
      command_id text COLLATE "C",
      position bigint GENERATED ALWAYS AS IDENTITY,
      body text NOT NULL,
      PRIMARY KEY (session_id, command_id)
    );`;
}

function buildLimiterTable({ schema }: SchemaNames): string {
  return `CREATE TABLE ${schema}.limiters (key text COLLATE "C" PRIMARY KEY, revision text NOT NULL, body text NOT NULL);`;
}

function buildFormat2Tables({ schema }: SchemaNames): string {
  const sessionId = `session_id text COLLATE "C" REFERENCES ${schema}.sessions ON DELETE CASCADE`;
  return `
    ALTER TABLE ${schema}.meta
      ADD version integer NOT NULL DEFAULT 2,
      ADD token_floor integer NOT NULL DEFAULT 0,
      ADD index_build_expires_at timestamptz NOT NULL DEFAULT '-infinity';
    UPDATE ${schema}.meta SET format = 2;
    ALTER TABLE ${schema}.sessions
      ADD format integer NOT NULL DEFAULT 1,
      ADD running_at_ms bigint,
      ADD wake_at_ms bigint,
      ADD claim_count integer NOT NULL DEFAULT 0;
    CREATE TABLE ${schema}.blobs (digest text COLLATE "C" PRIMARY KEY, body text NOT NULL);
    CREATE TABLE ${schema}.blob_references (
      ${sessionId},
      digest text COLLATE "C" REFERENCES ${schema}.blobs,
      PRIMARY KEY (session_id, digest)
    );
    CREATE INDEX ON ${schema}.blob_references (digest);
    -- The lock makes concurrent deletions of a blob's last two references see each other.
    CREATE FUNCTION ${schema}.delete_unreferenced_blob() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      PERFORM FROM ${schema}.blobs WHERE digest = OLD.digest FOR UPDATE;
      DELETE FROM ${schema}.blobs WHERE digest = OLD.digest
        AND NOT EXISTS (SELECT FROM ${schema}.blob_references WHERE digest = OLD.digest);
      RETURN NULL;
    END $$;
    CREATE TRIGGER delete_unreferenced_blob AFTER DELETE ON ${schema}.blob_references
      FOR EACH ROW EXECUTE FUNCTION ${schema}.delete_unreferenced_blob();
    ALTER TABLE ${schema}.sessions ADD open_decisions text;
    CREATE TABLE ${schema}.schedules (
      id text COLLATE "C" PRIMARY KEY,
      agent_id text NOT NULL,
      revision text NOT NULL,
      due_at_ms bigint,
      body text NOT NULL
    );
    CREATE INDEX ON ${schema}.schedules (agent_id, due_at_ms);
    CREATE TABLE ${schema}.snapshots (
      ${sessionId} PRIMARY KEY,
      sequence integer NOT NULL,
      digests json NOT NULL,
      body text NOT NULL
    );
    -- A replaced value in the row's own page is reclaimed on the next access. One in the TOAST table waits for a vacuum.
    ALTER TABLE ${schema}.snapshots ALTER body SET STORAGE MAIN;
    CREATE TABLE ${schema}.snapshot_entries (
      session_id text COLLATE "C" REFERENCES ${schema}.snapshots ON DELETE CASCADE,
      key text COLLATE "C",
      value text NOT NULL,
      PRIMARY KEY (session_id, key)
    );
    ${buildInlineIndexes(schema, FORMAT_2_INDEXES)}`;
}

function buildTenantTables({ schema }: SchemaNames): string {
  const tokenNames = ['input', 'output', 'total', 'cacheRead', 'cacheWrite', 'cacheWrite1h', 'reasoning'];
  const sums = [...tokenNames.map((name) => `"${name}Tokens"`), '"costUsd"'];
  return `
    ALTER TABLE ${schema}.sessions
      ADD tenant_id text COLLATE "C", ADD last_outcome text, ADD attention text, ADD labels text,
      ADD metadata_digests text[] COLLATE "C";
    ALTER TABLE ${schema}.batches ADD terms bytea;
    ALTER TABLE ${schema}.schedules ADD tenant_id text COLLATE "C";
    CREATE INDEX ON ${schema}.schedules (tenant_id) WHERE tenant_id IS NOT NULL;
    -- An empty id stands for none. A null count is unknown.
    CREATE TABLE ${schema}.usage_totals (
      tenant_id text COLLATE "C", day integer, agent_id text COLLATE "C", model text COLLATE "C",
      is_priced boolean, backend_pid integer, incomplete boolean,
      ${sums.map((sum) => `${sum} float8`).join(', ')},
      PRIMARY KEY (tenant_id, day, agent_id, model, is_priced, backend_pid)
    ) WITH (fillfactor = 70);
    CREATE INDEX ON ${schema}.usage_totals (day);
    -- Each server process has rows of its own, and runs one transaction at a time, so an append never waits for a row.
    -- It is a function, so that an append without usage does not open the table.
    CREATE FUNCTION ${schema}.add_usage(tenant text, agent text, entries text[]) RETURNS void LANGUAGE plpgsql AS $$
    DECLARE entry text[]; BEGIN FOREACH entry SLICE 1 IN ARRAY entries LOOP
      INSERT INTO ${schema}.usage_totals AS t
      VALUES (coalesce(tenant, ''), entry[1]::int, coalesce(agent, ''), entry[2], entry[11] IS NOT NULL, pg_backend_pid(),
        entry[3]::bool, ${sums.map((_, index) => `entry[${index + 4}]::float8`).join(', ')})
      ON CONFLICT ON CONSTRAINT usage_totals_pkey DO UPDATE SET incomplete = t.incomplete OR excluded.incomplete,
        ${sums.map((sum) => `${sum} = coalesce(t.${sum} + excluded.${sum}, t.${sum}, excluded.${sum})`).join(', ')};
    END LOOP; END $$;
    ${buildInlineIndexes(schema, TENANT_INDEXES)}`;
}

function buildInlineIndexes(schema: string, indexes: Record<string, string>): string {
  const createIndexes = Object.entries(indexes).map(
    ([name, columns]) => `CREATE INDEX ${name} ON ${schema}.sessions ${columns};`,
  );
  return `
    DO $$ BEGIN
      IF pg_relation_size('${schema}.sessions') <= ${MAX_INLINE_INDEX_TABLE_BYTES} THEN ${createIndexes.join(' ')} END IF;
    END $$;`;
}
