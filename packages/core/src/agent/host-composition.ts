import { SdkError } from '../base/errors.ts';
import { isJsonObject } from '../base/json.ts';
import type { RunLimits, TokenBudgetConfig } from '../contracts/limits.ts';
import type { PermissionMode, SideEffect, ToolKind } from '../contracts/permissions.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { modeAllowsKind } from '../scope/permissions.ts';
import { parseRule } from '../definition/permission-rules.ts';
import { matchesToolName } from '../definition/tool-filter.ts';
import { type Agent, getAgentInternals } from './agent.ts';
import type { AgentOptions } from '../contracts/agent-options.ts';
import { type RunBundleSnapshot, snapshotRunBundle } from './run-bundle.ts';

/** A problem in an agent's configuration that matters in production. */
export interface HostFinding {
  code:
    | 'storage_not_durable'
    | 'shell_unconfined'
    | 'storage_not_fenced'
    | 'irreversible_unasked'
    | 'no_reconcile'
    | 'no_spending_limit';
  message: string;
}

/** The safety-related configuration of an agent. Tools discovered at run time, such as MCP tools, are not covered. */
export interface HostCompositionReport {
  storage: RunBundleSnapshot['storage'];
  permissionMode: PermissionMode;
  /** Tools whose calls can run without an approval, and the setting that allows it. */
  unaskedTools: { name: string; kind: ToolKind; sideEffect: SideEffect; allowedBy: 'mode' | 'rule' | 'handler' }[];
  sandbox: 'enabled' | 'disabled' | 'no_shell';
  /** The limits of each request. */
  limits: RunLimits;
  /** The limits of a whole session. */
  sessionLimits: Omit<TokenBudgetConfig, 'prices'>;
  errors: HostFinding[];
  warnings: HostFinding[];
}

type HostSettings = Omit<HostCompositionReport, 'errors' | 'warnings'>;

const SPENDING_LIMITS = ['maxCostUsd', 'maxTotalTokens', 'maxInputTokens', 'maxOutputTokens'] as const;

/** Reports on an agent's setup without reading a store, the network or the environment. */
export function inspectHostComposition(agent: Agent): HostCompositionReport {
  const { options, tools } = getAgentInternals(agent).runtime;
  const { storage, permissionMode, limits, sources } = snapshotRunBundle({ agent });
  const { prices: _prices, ...sessionLimits } = options.tokenBudget ?? {};
  const usable = tools.filter((tool) => !isForbidden(options, tool));
  const sandboxed = Object.values(sources).some(({ sandbox }) => isJsonObject(sandbox) && sandbox.enabled === true);
  const shellSandbox = sandboxed ? 'enabled' : 'disabled';
  const settings: HostSettings = {
    storage,
    permissionMode,
    unaskedTools: usable.flatMap((tool) => {
      const allowedBy = findAllowingSetting(options, tool);
      return allowedBy ? { name: tool.name, kind: tool.kind, sideEffect: tool.sideEffect, allowedBy } : [];
    }),
    sandbox: usable.some((tool) => tool.runsShellCommands) ? shellSandbox : 'no_shell',
    limits,
    sessionLimits,
  };
  return { ...settings, errors: findErrors(settings, usable), warnings: findWarnings(settings, usable) };
}

/** `inspectHostComposition`, for a host's start-up: it throws `HOST_NOT_READY` if the report has errors. */
export function assertHostCompositionReadiness(agent: Agent): HostCompositionReport {
  const report = inspectHostComposition(agent);
  if (report.errors.length === 0) return report;
  const lines = report.errors.map(({ message }) => `- ${message}`);
  throw new SdkError('HOST_NOT_READY', ['The agent is not ready for production:', ...lines].join('\n'));
}

function isForbidden({ permissionMode, permissionRules }: AgentOptions, { name, kind }: ToolDefinition): boolean {
  if (permissionMode === 'plan' && kind !== 'readonly') return true;
  const rules = permissionRules?.deny?.map(parseRule) ?? [];
  return rules.some((rule) => rule.ruleContent === undefined && matchesToolName(rule.toolName, name));
}

function findAllowingSetting(options: AgentOptions, tool: ToolDefinition): 'mode' | 'rule' | 'handler' | undefined {
  if (tool.decision) return undefined;
  if (options.permissionRules?.allow?.some((rule) => matchesToolName(parseRule(rule).toolName, tool.name)))
    return 'rule';
  if (options.permissionHandler) return 'handler';
  return modeAllowsKind(options.permissionMode ?? 'default', tool.kind) ? 'mode' : undefined;
}

function findErrors({ storage, sandbox, unaskedTools }: HostSettings, tools: ToolDefinition[]): HostFinding[] {
  const errors: HostFinding[] = [];
  if (!storage.persistent) {
    const message = 'Sessions are lost when the process ends. Set storagePath, or a persistent durableEventStore.';
    errors.push({ code: 'storage_not_durable', message });
  }
  const shellNames = new Set(tools.filter((tool) => tool.runsShellCommands).map((tool) => tool.name));
  if (
    sandbox === 'disabled' &&
    unaskedTools.some(({ name, allowedBy }) => shellNames.has(name) && allowedBy === 'mode')
  ) {
    const message = 'Shell commands run with no approval and no sandbox. Enable the sandbox, or change permissionMode.';
    errors.push({ code: 'shell_unconfined', message });
  }
  return errors;
}

function findWarnings(
  { storage, unaskedTools, limits, sessionLimits }: HostSettings,
  tools: ToolDefinition[],
): HostFinding[] {
  const warnings: HostFinding[] = [];
  const warnAboutTools = (
    code: HostFinding['code'],
    candidates: { name: string; sideEffect: SideEffect }[],
    text: string,
  ): void => {
    const names = candidates.filter((tool) => tool.sideEffect === 'non_idempotent').map((tool) => tool.name);
    if (names.length > 0) warnings.push({ code, message: `${text}: ${names.join(', ')}.` });
  };
  if (storage.persistent && !storage.fenced) {
    const message = 'The store offers no leases, so two processes may work on one session. Run only one.';
    warnings.push({ code: 'storage_not_fenced', message });
  }
  warnAboutTools('irreversible_unasked', unaskedTools, 'These non-idempotent tools can run with no approval');
  const unreconciled = tools.filter((tool) => !tool.reconcile && !tool.durable && tool.source === 'custom');
  warnAboutTools(
    'no_reconcile',
    unreconciled,
    'A crash inside these tools leaves an unknown outcome. Give them a reconcile()',
  );
  if (SPENDING_LIMITS.every((name) => (limits[name] ?? sessionLimits[name]) === undefined)) {
    warnings.push({ code: 'no_spending_limit', message: 'Nothing caps tokens or cost. Set limits or tokenBudget.' });
  }
  return warnings;
}
