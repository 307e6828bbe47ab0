import type { JsonObject, JsonValue } from '../base/json.ts';
import type { PermissionRule } from '../contracts/permissions.ts';
import type { ToolAccess, ToolDefinition } from '../contracts/tool.ts';
import { matchesToolName, matchesWildcard } from './tool-filter.ts';

/** A subject, or a list of its variants, which matches if one variant matches. */
type Subject = string | string[];

/** The parts of a call that a rule is matched against. */
export interface RuleTarget {
  tool: ToolDefinition;
  input: JsonValue;
  access: ToolAccess;
}

/** Splits a `toolName` written as `Bash(git log:*)` into `toolName` and `ruleContent`. */
export function parseRule(rule: PermissionRule): PermissionRule {
  const [, toolName, ruleContent] =
    (rule.ruleContent === undefined && /^([^\s(]+)\((.*)\)$/s.exec(rule.toolName)) || [];
  return toolName === undefined ? rule : { toolName, ruleContent };
}

/** Returns the wildcard patterns that `ruleContent` stands for. An empty list means that it can match no call. */
export function getRulePatterns(tool: ToolDefinition | undefined, ruleContent: string): string[] {
  return tool?.expandRule?.(ruleContent) ?? [ruleContent];
}

/** True if one of `patterns` matches one of the variants of `subject`. */
export function matchesSubject(patterns: string[], subject: Subject): boolean {
  return [subject].flat().some((variant) => patterns.some((pattern) => matchesWildcard(pattern, variant)));
}

/** An `allow` rule must match every subject of the call, and a `deny` rule at least one subject. */
export function matchesRule(rule: PermissionRule, behavior: 'allow' | 'deny', call: RuleTarget): boolean {
  const { toolName, ruleContent } = parseRule(rule);
  if (!matchesToolName(toolName, call.tool.name)) return false;
  return ruleContent === undefined || matchesPatterns(getRulePatterns(call.tool, ruleContent), behavior, call);
}

/** False if `allowedTools` names the tool only with scopes, as in `Bash(git log:*)`, and a subject matches no scope. */
export function isInAllowedScope(allowedTools: readonly string[], call: RuleTarget): boolean {
  const scopes = allowedTools
    .map((entry) => parseRule({ toolName: entry }))
    .filter(({ toolName }) => matchesToolName(toolName, call.tool.name))
    .map(({ ruleContent }) => ruleContent);
  if (scopes.length === 0 || !scopes.every((scope) => scope !== undefined)) return true;
  return matchesPatterns(
    scopes.flatMap((scope) => getRulePatterns(call.tool, scope)),
    'allow',
    call,
  );
}

function matchesPatterns(patterns: string[], behavior: 'allow' | 'deny', { tool, input, access }: RuleTarget): boolean {
  const subjects: Subject[] =
    access.subjects ?? access.affectedPaths ?? getArgumentSubjects(input, behavior, tool.inputSchema);
  const isMatch = (subject: Subject): boolean => matchesSubject(patterns, subject);
  if (behavior === 'deny') return [...subjects, ...(access.denySubjects ?? [])].some(isMatch);
  return subjects.length > 0 && subjects.every(isMatch);
}

/** Returns the strings at any depth of `input`. A deny rule also sees numbers, booleans, and keys that are data. */
function getArgumentSubjects(input: JsonValue, behavior: 'allow' | 'deny', schema: JsonObject): string[] {
  const subjects: string[] = [];
  const schemaText = behavior === 'deny' ? JSON.stringify(schema) : '';
  const visitValue = (value: JsonValue | undefined, depth: number): void => {
    if (typeof value === 'string') subjects.push(value);
    else if (Array.isArray(value)) for (const item of value) visitValue(item, depth + 1);
    else if (value instanceof Object) {
      for (const [key, child] of Object.entries(value)) {
        // A nested key that the schema never names is data, as in a map from recipient to amount.
        if (behavior === 'deny' && depth > 0 && !schemaText.includes(`${JSON.stringify(key)}:`)) subjects.push(key);
        visitValue(child, depth + 1);
      }
    } else if (behavior === 'deny' && value !== null) subjects.push(String(value));
  };
  visitValue(input, 0);
  return subjects;
}
