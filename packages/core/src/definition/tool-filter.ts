import type { ToolSourcePolicy } from '../contracts/agent-options.ts';
import type { ToolDefinition } from '../contracts/tool.ts';

export interface ToolFilter {
  allowedTools?: readonly string[];
  disallowedTools?: readonly string[];
  toolSourcePolicy?: ToolSourcePolicy;
}

/** Matches all of `text` against `pattern`, in which `*` stands for any characters. Linear in the length of `text`. */
export function matchesWildcard(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let offset = first.length;
  for (const piece of pieces) {
    offset = text.indexOf(piece, offset);
    if (offset === -1) return false;
    offset += piece.length;
  }
  return text.length - last.length >= offset && text.endsWith(last);
}

/** Like `matchesWildcard`. A namespace, such as `mcp__github`, also matches every tool in it. */
export function matchesToolName(pattern: string, name: string): boolean {
  return matchesWildcard(pattern, name) || (name.startsWith(`${pattern}__`) && pattern.split('__').length === 2);
}

export function isNameAllowed({ allowedTools, disallowedTools }: ToolFilter, name: string): boolean {
  const isMatch = (pattern: string): boolean => matchesToolName(pattern, name);
  // A scoped entry, such as `Bash(git log:*)`, offers its tool. The scope is checked for each call.
  const isAllowed = allowedTools?.some((entry) => isMatch(entry) || isMatch(entry.replace(/\(.*\)$/s, ''))) ?? true;
  return isAllowed && !disallowedTools?.some(isMatch);
}

export function isToolAllowed(filter: ToolFilter, tool: ToolDefinition): boolean {
  const { allowedSources, allowedTrustLevels } = filter.toolSourcePolicy ?? {};
  const isSourceAllowed = allowedSources?.includes(tool.source) ?? true;
  return isSourceAllowed && (allowedTrustLevels?.includes(tool.trustLevel) ?? true) && isNameAllowed(filter, tool.name);
}
