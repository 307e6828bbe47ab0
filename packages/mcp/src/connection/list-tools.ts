import * as v from 'valibot';
import { isRequestError } from '../transport/request-error.ts';

const MAX_TOOLS = 10_000;
export const MAX_PAGES = 1_000;

// Tools are validated later, one by one, so that an invalid tool does not discard the others.
const pageSchema = v.object({ tools: v.array(v.unknown()), nextCursor: v.nullish(v.string()) });

/** Returns the unvalidated tools of every page. */
export async function listTools(requestPage: (cursor: string | undefined) => Promise<unknown>): Promise<unknown[]> {
  let tools: unknown[] = [];
  const seenCursors = new Set<string>();
  for (let cursor: string | undefined; ; ) {
    let page: unknown;
    try {
      page = await requestPage(cursor);
    } catch (error) {
      // An empty string is a valid cursor, but some servers send it to mark the last page and then refuse it.
      if (cursor === '' && isRequestError(error, 'error_response')) return tools;
      throw error;
    }
    if (!v.is(pageSchema, page)) throw new Error('the result of tools/list has no "tools" array');
    tools = tools.concat(page.tools);
    if (tools.length > MAX_TOOLS || seenCursors.size >= MAX_PAGES) {
      throw new Error(
        `tools/list returned more than ${MAX_TOOLS} tools or ${MAX_PAGES} pages (received ${tools.length} tools in ${seenCursors.size + 1} pages)`,
      );
    }
    cursor = page.nextCursor ?? undefined;
    if (cursor === undefined || seenCursors.has(cursor)) return tools;
    seenCursors.add(cursor);
  }
}
