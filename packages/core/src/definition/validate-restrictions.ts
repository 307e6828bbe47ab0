import { distance } from 'fastest-levenshtein';
import { SdkError } from '../base/errors.ts';
import type { AgentLogger } from '../base/logger.ts';
import type { AgentOptions } from '../contracts/agent-options.ts';
import type { PermissionRule } from '../contracts/permissions.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { getRulePatterns, parseRule } from './permission-rules.ts';
import { matchesToolName } from './tool-filter.ts';

/** The tools that core adds to a session at run time. */
const SESSION_TOOL_NAMES = ['Task', 'TaskOutput', 'TaskStop', 'DiscoverTools', 'WithdrawCall'];

/** Throws for a deny rule or a `disallowedTools` entry that cannot take effect. Warns of other misspelt tool names. */
export function validateRestrictions(
  options: AgentOptions,
  tools: readonly ToolDefinition[],
  logger: AgentLogger,
): void {
  const { allowedTools = [], disallowedTools = [], permissionRules: { allow = [], deny = [] } = {} } = options;
  for (const rule of deny) validateDenyRule(parseRule(rule), options, tools);
  for (const name of disallowedTools) {
    if (parseRule({ toolName: name }).ruleContent !== undefined) {
      throw new SdkError('CONFIG_INVALID', `disallowedTools takes tool names. Move "${name}" to permissionRules.deny.`);
    }
    const intended = findIntendedName(name, tools);
    if (intended && (differsOnlyInCase(name, intended) || !mayBeDiscovered(name, options))) {
      throw new SdkError('CONFIG_INVALID', describeUnknownName('disallowedTools', name, intended));
    }
  }
  for (const name of [
    ...disallowedTools,
    ...allowedTools,
    ...[...allow, ...deny].map((rule) => parseRule(rule).toolName),
  ]) {
    const intended = findIntendedName(name, tools);
    if (intended) logger.warn(describeUnknownName('A tool filter or rule', name, intended));
  }
}

function validateDenyRule(
  { toolName, ruleContent }: PermissionRule,
  options: AgentOptions,
  tools: readonly ToolDefinition[],
): void {
  const intended = findIntendedName(toolName, tools);
  const matched = tools.filter(({ name }) => matchesToolName(toolName, name));
  const isOpenEnded = (matched.length === 0 || toolName.includes('*')) && mayBeDiscovered(toolName, options);
  if ((matched.length === 0 && !isOpenEnded) || (intended && differsOnlyInCase(toolName, intended))) {
    throw new SdkError('CONFIG_INVALID', describeUnknownName('permissionRules.deny', toolName, intended));
  }
  if (ruleContent === undefined) return;
  if (ruleContent !== '' && (isOpenEnded || matched.some((tool) => canMatchContent(tool, ruleContent)))) return;
  throw new SdkError(
    'CONFIG_INVALID',
    `permissionRules.deny: ruleContent ${JSON.stringify(ruleContent)} can match no call of "${toolName}". Write it ` +
      'as one subject of that tool, such as one command, path or host, or omit ruleContent to deny every call.',
  );
}

function canMatchContent(tool: ToolDefinition, ruleContent: string): boolean {
  const { properties, additionalProperties } = tool.inputSchema;
  const hasNoArguments = properties instanceof Object && Object.keys(properties).length === 0 && !additionalProperties;
  return (tool.checkAccess !== undefined || !hasNoArguments) && getRulePatterns(tool, ruleContent).length > 0;
}

/** True if a tool that appears only at run time could match `pattern`. */
function mayBeDiscovered(pattern: string, { toolSources = [] }: AgentOptions): boolean {
  if (SESSION_TOOL_NAMES.some((name) => matchesToolName(pattern, name))) return true;
  const [start = '', ...rest] = pattern.split('*');
  return toolSources
    .flatMap((source) => source.discoveredToolPrefixes ?? (source.discover ? [''] : []))
    .some(
      (prefix) =>
        start.startsWith(prefix) || matchesToolName(pattern, prefix) || (rest.length > 0 && prefix.startsWith(start)),
    );
}

/** Returns the name of the tool that `name` appears to misspell. */
function findIntendedName(name: string, tools: readonly ToolDefinition[]): string | undefined {
  if (name.includes('*') || tools.some((tool) => tool.name === name)) return undefined;
  // Distinct built-in names are close to each other, as TaskOutput and BashOutput are.
  const getMaxDistance = (tool: ToolDefinition): number => (tool.source === 'builtin' || name.length < 6 ? 0 : 2);
  return tools.find((tool) => distance(name.toLowerCase(), tool.name.toLowerCase()) <= getMaxDistance(tool))?.name;
}

function differsOnlyInCase(name: string, intended: string): boolean {
  return name.toLowerCase() === intended.toLowerCase();
}

function describeUnknownName(option: string, name: string, intended: string | undefined): string {
  const advice = intended ? `Did you mean "${intended}"?` : 'Correct the name, or remove the entry.';
  return `${option} names "${name}", which matches no tool. ${advice}`;
}
