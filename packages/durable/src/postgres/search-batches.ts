import type { DurableEvent } from '@longhaul/core';
import type { SearchCandidate, SessionFilter } from '../ports/session-catalog.ts';
import { computeTerms, packTerms } from '../stores/search-terms.ts';
import { getInlineEvents, getLiteralFragments } from '../stores/search-text.ts';
import type { Database } from './database.ts';
import { type BindParameter, listSessions } from './list-sessions.ts';
import { parseBatch } from './batch-pages.ts';
import { TENANT_SCHEMA_VERSION } from './migrations.ts';

const SESSIONS_PER_PAGE = 2_000;
const BATCHES_PER_PAGE = 8;

type BuildCondition = (bind: BindParameter) => string;

/**
 * Yields the sessions that have a batch with every term of `text`. The newest sessions are probed by id, which answers
 * a search for a common word or within a small tenant. The other sessions take one scan of `batches.terms` for each
 * page.
 */
export async function* findSearchCandidates(
  database: Database,
  text: string,
  filter: SessionFilter,
): AsyncGenerator<SearchCandidate> {
  const table = `${database.settings.names.schema}.batches`;
  const hasTerms = (await database.getServerInfo()).schemaVersion >= TENANT_SCHEMA_VERSION;
  const buildMatch: BuildCondition = (bind) => buildMatchSql(text, hasTerms, bind);
  const buildScan: BuildCondition = (bind) => `SELECT session_id FROM ${table} WHERE ${buildMatch(bind)}`;
  let page = await listSessions(database, { ...filter, limit: SESSIONS_PER_PAGE });
  const values: unknown[] = [page.map(({ sessionId }) => sessionId)];
  const probe = `SELECT id FROM unnest($1::text[]) id, LATERAL (${buildScan(createBinder(values))} AND session_id = id LIMIT 1) first_match`;
  const matchingIds = new Set((await database.readRows<{ id: string }>({ text: probe }, values)).map(({ id }) => id));
  let sessions = page.filter(({ sessionId }) => matchingIds.has(sessionId));
  for (;;) {
    for (const session of sessions)
      yield { session, pages: readMatchingBatches(database, session.sessionId, buildMatch) };
    if (page.length < SESSIONS_PER_PAGE) return;
    sessions = page = await listSessions(
      database,
      { ...filter, limit: SESSIONS_PER_PAGE, after: page.at(-1) },
      buildScan,
    );
  }
}

function createBinder(values: unknown[]): BindParameter {
  return (value) => `$${values.push(value)}`;
}

/** A batch that was written before the column `terms` existed is matched by its text, which is slower. */
function buildMatchSql(text: string, hasTerms: boolean, bind: BindParameter): string {
  // Only ASCII letters and digits are matched, because the server's case conversion of other letters depends on its
  // locale.
  const fragments = getLiteralFragments(text).flatMap((fragment) => fragment.match(/[a-z\d]+/g) ?? []);
  const inBody = [
    'true',
    ...fragments.map((fragment) => `strpos(lower(body COLLATE "C"), ${bind(fragment)}) > 0`),
  ].join(' AND ');
  if (!hasTerms) return inBody;
  const inTerms = Array.from(
    computeTerms([text.toLowerCase()]),
    (term) => `position(${bind(packTerms(new Set([term])))}::bytea IN terms) > 0`,
  );
  return `CASE WHEN terms IS NULL THEN ${inBody} ELSE ${inTerms.join(' AND ')} END`;
}

async function* readMatchingBatches(
  database: Database,
  sessionId: string,
  buildMatch: BuildCondition,
): AsyncGenerator<DurableEvent[]> {
  for (let after = 0; ; ) {
    const values: unknown[] = [sessionId, after];
    const text = `
      SELECT body, last_sequence FROM ${database.settings.names.schema}.batches
      WHERE session_id = $1 AND last_sequence > $2 AND ${buildMatch(createBinder(values))}
      ORDER BY last_sequence LIMIT ${BATCHES_PER_PAGE}`;
    const rows = await database.readRows<{ body: string; last_sequence: number }>({ text }, values);
    for (const row of rows) {
      yield getInlineEvents(parseBatch(row.body, sessionId, row.last_sequence));
      after = row.last_sequence;
    }
    if (rows.length < BATCHES_PER_PAGE) return;
  }
}
