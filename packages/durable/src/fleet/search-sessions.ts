import { type DurableEvent, type DurableEventType, isSdkError, type SecretRedactor } from '@longhaul/core';
import { alignToCodePoint, parseOptions } from '@longhaul/core/internal';
import { createLogRedactor, LoadedLog } from '@longhaul/core/log';
import * as v from 'valibot';
import type { SearchCandidate, SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import { parseFilter } from '../stores/catalog-rules.ts';
import { computeTerms } from '../stores/search-terms.ts';
import { getSearchableTexts } from '../stores/search-text.ts';
import type { ClientContext } from './client-context.ts';
import { listSessions } from './list-sessions.ts';

const DEFAULT_LIMIT = 50;
const MAX_TEXT_CHARS = 500;
const EXCERPT_MARGIN_CHARS = 60;
const UNREADABLE_LOG_CODES = ['DURABLE_LOG_INVALID', 'SESSION_JSONL_CORRUPT_LOG', 'DURABLE_FORMAT_UNSUPPORTED'];

/** A session that a search found, with its first matching event. */
export interface SessionSearchResult extends SessionListing {
  match: {
    sequence: number;
    eventType: DurableEventType;
    /** The text around the first word, with secrets redacted. */
    excerpt: string;
  };
}

interface SearchQuery {
  words: string[];
  terms: number[];
}

const textSchema = v.pipe(
  v.string(),
  v.maxLength(
    MAX_TEXT_CHARS,
    ({ received }) => `must be at most ${MAX_TEXT_CHARS} characters long; received ${received}.`,
  ),
);

export async function searchSessions(
  context: ClientContext,
  text: string,
  filter?: SessionFilter,
): Promise<SessionSearchResult[]> {
  const lowerCase = parseOptions(
    v.object({ text: textSchema }),
    { text },
    'search()',
    'INPUT_INVALID',
  ).text.toLowerCase();
  const query = { words: lowerCase.trim().split(/\s+/), terms: [...computeTerms([lowerCase])] };
  const { limit = DEFAULT_LIMIT, includeSubagents = true, ...conditions } = parseFilter(filter, 'search()');
  const scope = { ...conditions, includeSubagents };
  const results: SessionSearchResult[] = [];
  if (query.terms.length === 0) return results;
  for await (const candidate of context.store.findSearchCandidates?.(text, scope) ?? listCandidates(context, scope)) {
    context.policy.signal?.throwIfAborted();
    const match = await findMatch(context, candidate, query).catch((error: unknown) => {
      if (!isSdkError(error) || !UNREADABLE_LOG_CODES.includes(error.code)) throw error;
    });
    if (match && results.push({ ...candidate.session, match }) === limit) break;
  }
  return results;
}

async function* listCandidates(context: ClientContext, filter: SessionFilter): AsyncGenerator<SearchCandidate> {
  for (const session of await listSessions(context, filter))
    yield { session, pages: context.journal.readPages(session.sessionId) };
}

/** A match must also hold in the redacted text. Otherwise a search would show a secret, or confirm a guessed secret. */
async function findMatch(
  context: ClientContext,
  { session: { sessionId }, pages }: SearchCandidate,
  query: SearchQuery,
): Promise<SessionSearchResult['match'] | undefined> {
  let redactor: SecretRedactor | undefined;
  for await (const events of pages) {
    for (const event of events) {
      if (findExcerpt(getSearchableTexts(sessionId, event), query) === undefined) continue;
      redactor ??= createLogRedactor(
        (await LoadedLog.loadLog(context.journal, sessionId)).state.secrets,
        context.redactor,
      );
      const excerpt = findExcerpt(getRedactedTexts(sessionId, event, redactor), query);
      if (excerpt !== undefined) return { sequence: event.sequence, eventType: event.type, excerpt };
    }
  }
  return undefined;
}

/**
 * Returns an event's searchable texts, redacted. If a secret spans two text parts of a response, all of the event's
 * text is omitted.
 */
function getRedactedTexts(sessionId: string, event: DurableEvent, redactor: SecretRedactor): string[] {
  const texts = redactor.redact(getSearchableTexts(sessionId, event));
  const joined = texts.join('');
  return redactor.redact(joined) === joined ? texts : [];
}

/** Returns the text around the first word, if `texts` contain every word and every term. */
function findExcerpt(texts: string[], { words, terms }: SearchQuery): string | undefined {
  const text = texts.join(' ');
  const lowerCase = text.toLowerCase();
  if (!words.every((word) => lowerCase.includes(word))) return undefined;
  const presentTerms = computeTerms([lowerCase]);
  if (!terms.every((term) => presentTerms.has(term))) return undefined;
  const [word = ''] = words;
  const index = lowerCase.indexOf(word);
  const start = alignToCodePoint(text, Math.max(0, index - EXCERPT_MARGIN_CHARS));
  const end = alignToCodePoint(text, index + word.length + EXCERPT_MARGIN_CHARS);
  return `${start > 0 ? '…' : ''}${text.slice(start, end).replaceAll(/\s+/g, ' ')}${end < text.length ? '…' : ''}`;
}
