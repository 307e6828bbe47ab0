import type { SnapshotIndexValues, SnapshotRead, SnapshotWrite } from '@longhaul/core';
import { type BlobLoader, loadBlobs } from '../stores/blobs.ts';
import { EventPage } from '../stores/event-page.ts';
import { MAX_PAGE_BYTES } from '../stores/paging.ts';
import { encodeSnapshotBlobs } from '../stores/snapshot-rules.ts';
import { addBatches, buildPageSql, type PageRow } from './batch-pages.ts';
import type { BlobTable } from './blob-table.ts';
import type { Database } from './database.ts';
import { GroupedStatement, type GroupSql } from './grouped-statement.ts';
import type { SchemaNames } from './schema-names.ts';
import { prepareStatement, type Statement } from './sql.ts';

const FIRST_VERSION_WITH_SNAPSHOTS = 2;
const READ_COLUMN_TYPES = { id: 'text', keys: 'text[]' };

interface IndexRow {
  sequence: number;
  entries: [string, string][] | null;
}

type SnapshotRow = IndexRow & PageRow & { body: string | null; digests: string[] };

/** One snapshot for each session, and its index. Deleting a row of `snapshots` also deletes the index. */
export class SnapshotTable {
  readonly #database: Database;
  readonly #blobs: BlobTable;
  readonly #sql: ReturnType<typeof buildStatements>;
  readonly #snapshotRead: GroupedStatement<keyof typeof READ_COLUMN_TYPES, SnapshotRow>;

  constructor(database: Database, blobs: BlobTable) {
    this.#database = database;
    this.#blobs = blobs;
    this.#sql = buildStatements(database.settings.names);
    const buildSql = (group: GroupSql): string => buildReadSql(database.settings.names, group);
    this.#snapshotRead = new GroupedStatement(database, { columnTypes: READ_COLUMN_TYPES, isWrite: false, buildSql });
  }

  async readSnapshot(sessionId: string, keys: readonly string[] = []): Promise<SnapshotRead | undefined> {
    if (!(await this.#hasTables())) return undefined;
    const row = await this.#snapshotRead.runRequest({ id: sessionId, keys: keys.map(encodeKey) });
    if (!row) return undefined;
    if (row.body === null) return this.readSnapshot(sessionId, keys);
    const readBlobs: BlobLoader = (digests) => this.#blobs.readBlobs(digests);
    const page = new EventPage(sessionId, {
      after: row.sequence - 1,
      sizeLimit: { maxBytes: MAX_PAGE_BYTES, onReached() {} },
    });
    if (!row.hasMore) addBatches(page, sessionId, row);
    return {
      body: row.body,
      blobs: await loadBlobs(sessionId, row.digests, readBlobs),
      indexValues: toIndexValues(row),
      tail: row.hasMore || page.isFull ? undefined : await page.resolveEvents(readBlobs),
    };
  }

  async writeSnapshot(sessionId: string, snapshot: SnapshotWrite): Promise<boolean> {
    const { digests, bodies } = encodeSnapshotBlobs(snapshot);
    if (bodies.size > 0) await this.#blobs.storeBlobs(sessionId, bodies);
    // One statement cannot upsert a key twice, so only the last value of each is sent.
    const entries = new Map(snapshot.entries.map(([key, value]) => [encodeKey(key), value]));
    const { sequence, baseSequence, body } = snapshot;
    const values = [
      sessionId,
      sequence,
      baseSequence,
      JSON.stringify(digests),
      body,
      [...entries.keys()],
      [...entries.values()],
    ];
    return (await this.#database.writeRows(this.#sql.write, values)).length > 0;
  }

  async readIndex(sessionId: string, keys: readonly string[]): Promise<SnapshotIndexValues | undefined> {
    if (!(await this.#hasTables())) return undefined;
    const [row] = await this.#database.readRows<IndexRow>(this.#sql.lookUp, [sessionId, keys.map(encodeKey)]);
    return row && toIndexValues(row);
  }

  async #hasTables(): Promise<boolean> {
    return (await this.#database.getServerInfo()).schemaVersion >= FIRST_VERSION_WITH_SNAPSHOTS;
  }
}

/** JSON preserves unpaired surrogates, which would otherwise make different keys equal. */
function encodeKey(key: string): string {
  return JSON.stringify(key);
}

function toIndexValues({ sequence, entries }: IndexRow): SnapshotIndexValues {
  return { sequence, values: new Map(entries?.map(([key, value]) => [String(JSON.parse(key)), value])) };
}

/** Selects the index entries of one session as JSON. `id` and `keys` are SQL expressions. */
function buildEntriesSql(schema: string, id: string, keys: string): string {
  return `(
    SELECT json_agg(json_build_array(k.key, e.value)) FROM unnest(${keys}) k (key),
      LATERAL (SELECT value FROM ${schema}.snapshot_entries WHERE session_id = ${id} AND key = k.key LIMIT 1) e
  )`;
}

/** `body` is null for the snapshots that do not fit in the group's page. The first one always fits. */
function buildReadSql(names: SchemaNames, { requests, size }: GroupSql): string {
  return `
    SELECT slot, sequence, digests, page.*, ${buildEntriesSql(names.schema, 'a.id', 'a.keys')} AS entries,
      CASE WHEN sum(octet_length(body)) OVER (ROWS UNBOUNDED PRECEDING) - octet_length(body) < ${MAX_PAGE_BYTES} THEN body END AS body
    FROM ${requests}, LATERAL (SELECT * FROM ${names.schema}.snapshots WHERE session_id = a.id LIMIT 1) stored,
      LATERAL (${buildPageSql(names, size, 'stored.sequence - 1', String(Number.MAX_SAFE_INTEGER))}) page`;
}

function buildStatements({ schema }: SchemaNames): Record<'write' | 'lookUp', Statement> {
  return {
    // A snapshot can be rebuilt from the log, so its commit does not wait for a sync.
    write: prepareStatement(`
      WITH written AS (
        INSERT INTO ${schema}.snapshots AS stored
        SELECT id, $2::int, $4::json, $5 FROM ${schema}.sessions
        WHERE id = $1 AND head >= greatest($2::int, 1)
          AND ($3::int = 0 OR EXISTS (SELECT FROM ${schema}.snapshots WHERE session_id = $1))
        FOR KEY SHARE SKIP LOCKED
        ON CONFLICT (session_id) DO UPDATE SET sequence = excluded.sequence, digests = excluded.digests, body = excluded.body
        WHERE $3::int = 0 OR stored.sequence BETWEEN $3::int AND $2::int
        RETURNING session_id
      ), removed AS (
        DELETE FROM ${schema}.snapshot_entries WHERE $3::int = 0 AND session_id = (SELECT session_id FROM written)
          AND key IN (SELECT key FROM ${schema}.snapshot_entries WHERE session_id = $1 EXCEPT SELECT unnest($6::text[]))
      ), upserted AS (
        INSERT INTO ${schema}.snapshot_entries SELECT session_id, key, value FROM written, unnest($6::text[], $7::text[]) e (key, value)
        ON CONFLICT (session_id, key) DO UPDATE SET value = excluded.value
      )
      SELECT set_config('synchronous_commit', 'off', true) FROM written`),
    // The subquery hides the keys from the planner, which would otherwise plan each execution again.
    lookUp: prepareStatement(`
      SELECT sequence, ${buildEntriesSql(schema, '$1', '(SELECT $2::text[])')} AS entries
      FROM ${schema}.snapshots WHERE session_id = $1`),
  };
}
