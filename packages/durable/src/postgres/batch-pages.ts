import { SdkError } from '@longhaul/core';
import { assertFormat, type Batch, getLastSequence } from '../stores/batch.ts';
import type { EventPage } from '../stores/event-page.ts';
import { MAX_PAGE_BYTES } from '../stores/paging.ts';
import type { SchemaNames } from './schema-names.ts';

const MAX_PAGE_BATCHES = 2_000;
/** A control character, which JSON never contains unescaped. */
const BATCH_SEPARATOR = '\x1e';

/** The columns of `buildPageSql`. Both are null if there is no batch in the range. */
export interface PageRow {
  bodies: string | null;
  hasMore: boolean | null;
}

/**
 * Selects the batches of session `a.id` after the sequence `after`, up to the one that contains `until` or that fills the
 * session's share of a page. `after` and `until` are SQL expressions.
 */
export function buildPageSql({ schema }: SchemaNames, groupSize: number, after: string, until: string): string {
  const maxBytes = MAX_PAGE_BYTES / groupSize;
  return `
    SELECT string_agg(body, chr(${BATCH_SEPARATOR.charCodeAt(0)}) ORDER BY last_sequence) AS bodies,
      count(*) = ${MAX_PAGE_BATCHES} OR max(total_bytes) >= ${maxBytes} AS "hasMore"
    FROM (
      SELECT body, last_sequence, lag(last_sequence, 1, 0) OVER preceding_rows AS previous_sequence,
        sum(octet_length(body)) OVER preceding_rows AS total_bytes
      FROM ${schema}.batches WHERE session_id = a.id AND last_sequence > ${after}
      WINDOW preceding_rows AS (ORDER BY last_sequence ROWS UNBOUNDED PRECEDING)
      ORDER BY last_sequence LIMIT least(${until} - (${after}), ${MAX_PAGE_BATCHES})
    ) batch
    WHERE previous_sequence < ${until} AND total_bytes - octet_length(body) < ${maxBytes}`;
}

export function addBatches(page: EventPage, sessionId: string, { bodies }: PageRow): void {
  for (const body of bodies?.split(BATCH_SEPARATOR) ?? [])
    if (!page.isFull) page.addBatch(parseBatch(body, sessionId, page.nextSequence), Buffer.byteLength(body));
}

/** Parses a batch, and checks that it contains the event with `expectedSequence`. */
export function parseBatch(body: string, sessionId: string, expectedSequence: number): Batch {
  let batch: Batch | undefined;
  try {
    // Only a row that was edited outside the store has another shape.
    batch = JSON.parse(body) as Batch;
  } catch {
    // Invalid JSON gets the same error as a missing batch, below.
  }
  assertFormat(batch?.format, `Session "${sessionId}"`);
  if (batch?.events && batch.sequence <= expectedSequence && getLastSequence(batch) >= expectedSequence) return batch;
  throw new SdkError(
    'DURABLE_LOG_INVALID',
    `Event ${expectedSequence} of session "${sessionId}" is missing or damaged in the table "batches". Restore it from ` +
      'a backup, or delete the session.',
  );
}
