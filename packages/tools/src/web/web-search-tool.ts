import { defineTool, type ToolDefinition } from '@longhaul/core';
import { clipText, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';

const MAX_RESULTS = 20;
const MAX_RESULT_CHARS = 2_000;

/** One result of a web search. */
export interface WebSearchResult {
  title: string;
  url: string;
  snippet?: string;
}

/** Implements `WebSearch`. Returns results in order of relevance, of which the model receives the first 20. */
export type WebSearchFunction = (
  query: string,
  options: { signal: AbortSignal; sessionId: string },
) => WebSearchResult[] | Promise<WebSearchResult[]>;

export function createWebSearchTool(search: WebSearchFunction): ToolDefinition {
  const results = v.array(v.object({ title: v.string(), url: v.string(), snippet: v.nullish(v.string()) }));
  return defineTool({
    name: 'WebSearch',
    description: 'Searches the web, and returns titles, URLs and snippets.',
    parameters: v.object({ query: v.pipe(v.string(), v.minLength(1)) }),
    kind: 'readonly',
    source: 'builtin',
    interruptBehavior: 'cancel',
    async execute({ query }, { signal, sessionId }) {
      const answer = await search(query, { signal, sessionId });
      const hits = parseOptions(results, answer, 'What webSearch returned', 'TOOL_FAILED').slice(0, MAX_RESULTS);
      const texts = hits.map(({ title, url, snippet }) => [title, url, snippet].filter(Boolean).join('\n'));
      return texts.map((text) => clipText(text, MAX_RESULT_CHARS)).join('\n\n') || 'No results.';
    },
  });
}
