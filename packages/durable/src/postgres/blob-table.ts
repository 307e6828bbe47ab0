import type { BlobBodies } from '../stores/blobs.ts';
import { MAX_PAGE_BYTES } from '../stores/paging.ts';
import type { Database } from './database.ts';
import type { SchemaNames } from './schema-names.ts';
import { prepareStatement, type Statement } from './sql.ts';

/** Blobs, stored once by digest. A trigger deletes a blob with its last reference. */
export class BlobTable {
  readonly #database: Database;
  readonly #sql: ReturnType<typeof buildStatements>;

  constructor(database: Database) {
    this.#database = database;
    this.#sql = buildStatements(database.settings.names);
  }

  /** Gives the session a reference to each blob, and uploads only those that the database does not have. */
  async storeBlobs(sessionId: string, bodies: BlobBodies): Promise<void> {
    const missing = await this.#database.writeRows<{ digest: string }>(this.#sql.link, [sessionId, [...bodies.keys()]]);
    for (const { digest } of missing)
      await this.#database.writeRows(this.#sql.upload, [sessionId, digest, bodies.get(digest)]);
  }

  /** Reads the blobs that exist, with one statement for each page of bytes. */
  async readBlobs(digests: string[]): Promise<BlobBodies> {
    const bodies: BlobBodies = new Map();
    for (let remaining = digests; remaining.length > 0; remaining = remaining.filter((digest) => !bodies.has(digest))) {
      const rows = await this.#database.readRows<{ digest: string; body: string }>(this.#sql.read, [remaining]);
      if (rows.length === 0) break;
      for (const { digest, body } of rows) bodies.set(digest, body);
    }
    return bodies;
  }
}

function buildStatements({ schema }: SchemaNames): Record<'link' | 'upload' | 'read', Statement> {
  const session = `session AS (SELECT id FROM ${schema}.sessions WHERE id = $1)`;
  return {
    link: prepareStatement(`
      WITH ${session}, unreferenced AS (
        SELECT d.digest FROM session, unnest($2::text[]) d (digest)
        WHERE NOT EXISTS (SELECT FROM ${schema}.blob_references r WHERE r.session_id = $1 AND r.digest = d.digest)
      ), existing AS (
        SELECT digest FROM ${schema}.blobs WHERE digest = ANY (ARRAY (SELECT digest FROM unreferenced)) FOR KEY SHARE
      ), linked AS (
        INSERT INTO ${schema}.blob_references SELECT $1, digest FROM existing ON CONFLICT DO NOTHING
      )
      SELECT digest FROM unreferenced WHERE digest NOT IN (SELECT digest FROM existing)`),
    // On a conflict, the update locks the existing blob, so that it cannot be deleted before the reference is inserted.
    upload: prepareStatement(`
      WITH ${session}, uploaded AS (
        INSERT INTO ${schema}.blobs SELECT $2, $3 FROM session
        ON CONFLICT (digest) DO UPDATE SET digest = excluded.digest RETURNING digest
      )
      INSERT INTO ${schema}.blob_references SELECT $1, digest FROM uploaded ON CONFLICT DO NOTHING`),
    read: prepareStatement(`
      SELECT digest, body FROM (
        SELECT digest, body, sum(octet_length(body)) OVER (ORDER BY digest) - octet_length(body) AS preceding_bytes
        FROM ${schema}.blobs WHERE digest = ANY ($1)
      ) page WHERE preceding_bytes < ${MAX_PAGE_BYTES}`),
  };
}
