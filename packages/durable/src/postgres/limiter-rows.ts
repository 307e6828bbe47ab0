import type { LimiterRecord } from '../ports/limiter-store.ts';
import type { Database } from './database.ts';
import { prepareStatement } from './sql.ts';

export async function swapLimiterRecord(
  database: Database,
  key: string,
  record: LimiterRecord,
  expectedRevision: string | undefined,
): Promise<LimiterRecord> {
  // A mismatch also updates the row, so that the statement returns its latest version and not that of its snapshot.
  const statement = prepareStatement(`
    INSERT INTO ${database.settings.names.schema}.limiters AS l VALUES ($1, $2, $3)
    ON CONFLICT (key) DO UPDATE SET revision = CASE WHEN l.revision = $4 THEN $2 ELSE l.revision END,
      body = CASE WHEN l.revision = $4 THEN $3 ELSE l.body END
    RETURNING revision, body, set_config('synchronous_commit', 'off', true)`);
  const values = [key, record.revision, record.body, expectedRevision];
  // An upsert without a condition always returns its row.
  const [{ revision, body }] = (await database.writeRows(statement, values)) as [LimiterRecord];
  return { revision, body };
}
