import type { AgentLogger } from '../base/logger.ts';
import type { AgentDefinition } from '../contracts/tool-source.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { getRulePatterns, parseRule } from './permission-rules.ts';
import { matchesToolName } from './tool-filter.ts';

/**
 * Matches the `allowedTools` and `disallowedTools` of subagent `name` against its parent's `tools`. Corrects an entry
 * that differs from a tool's name only in letter case, and logs a warning for one that matches no tool.
 */
export function resolveSubagentTools(
  name: string,
  definition: AgentDefinition,
  tools: readonly ToolDefinition[],
  logger: AgentLogger,
): AgentDefinition {
  const resolveEntry = (option: 'allowedTools' | 'disallowedTools', entry: string): string[] => {
    const { toolName, ruleContent } = parseRule({ toolName: entry });
    const logWarning = (problem: string): void =>
      logger.warn(`Subagent "${name}": the ${option} entry "${entry}" ${problem}.`, { subagent: name });
    const exact = tools.filter((tool) => matchesToolName(toolName, tool.name));
    const matched =
      exact.length > 0
        ? exact
        : tools.filter((tool) => matchesToolName(toolName.toLowerCase(), tool.name.toLowerCase()));
    // The entry is kept, because a tool source may supply the tool later.
    if (matched.length === 0) logWarning('matches no tool of the parent agent');
    const names = exact.length > 0 || matched.length === 0 ? [toolName] : matched.map((tool) => tool.name);
    if (ruleContent === undefined) return names;
    if (ruleContent !== '' && matched.every((tool) => getRulePatterns(tool, ruleContent).length > 0)) {
      return names.map((each) => `${each}(${ruleContent})`);
    }
    logWarning(
      `has a scope that can match no call, so ${option === 'allowedTools' ? 'it allows nothing' : 'it removes the whole tool'}`,
    );
    return option === 'allowedTools' ? [] : names;
  };
  const resolved = { ...definition };
  for (const option of ['allowedTools', 'disallowedTools'] as const) {
    const entries = definition[option];
    if (entries) resolved[option] = entries.flatMap((entry) => resolveEntry(option, entry));
  }
  return resolved;
}
