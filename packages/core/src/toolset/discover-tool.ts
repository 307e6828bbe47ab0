import * as v from 'valibot';
import type { ToolSpec } from '../contracts/provider.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { defineTool } from '../definition/define-tool.ts';

const MAX_RESULTS = 8;
const MAX_LISTED_NAMES = 200;

export function describeDeferredTools(tools: readonly ToolSpec[]): string {
  if (tools.length === 0) return '';
  const names = tools.slice(0, MAX_LISTED_NAMES).map((tool) => tool.name);
  return `More tools can be loaded with DiscoverTools, among them: ${names.join(', ')}.`;
}

/** The part of the tool registry that `DiscoverTools` uses. */
interface DeferredTools {
  getSearchableTools(): ToolDefinition[];
  advertiseTools(tools: Iterable<ToolSpec>): void;
}

export function createDiscoverTool(registry: DeferredTools): ToolDefinition {
  return defineTool({
    name: 'DiscoverTools',
    description: 'Finds more tools by name or keywords, and makes them available from your next turn on.',
    parameters: v.object({ query: v.pipe(v.string(), v.description('Tool names, or words for what you need')) }),
    kind: 'readonly',
    source: 'builtin',
    execute({ query }) {
      const words =
        query
          .toLowerCase()
          .match(/[\p{L}\p{N}_-]+/gu)
          ?.slice(0, 50) ?? [];
      const matches = registry
        .getSearchableTools()
        .map((tool) => ({ tool, score: scoreRelevance(tool, words) }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, MAX_RESULTS)
        .map(({ tool }) => tool);
      if (matches.length === 0) return 'No tool matches. Try other words.';
      registry.advertiseTools(matches);
      return `Now available:\n${matches.map((tool) => `- ${tool.name}: ${tool.description}`).join('\n')}`;
    },
  });
}

function scoreRelevance(tool: ToolSpec, words: string[]): number {
  const name = tool.name.toLowerCase();
  const description = tool.description.toLowerCase();
  const scoreWord = (word: string): number =>
    (name === word ? 10 : 0) + (name.includes(word) ? 3 : 0) + (description.includes(word) ? 1 : 0);
  return words.reduce((score, word) => score + scoreWord(word), 0);
}
