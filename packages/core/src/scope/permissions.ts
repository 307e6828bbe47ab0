import { SdkError } from '../base/errors.ts';
import type { PermissionMode, ToolKind } from '../contracts/permissions.ts';
import type { ToolBehavior } from '../contracts/tool.ts';
import {
  getRulePatterns,
  isInAllowedScope,
  matchesRule,
  matchesSubject,
  parseRule,
  type RuleTarget,
} from '../definition/permission-rules.ts';
import { matchesToolName } from '../definition/tool-filter.ts';
import { getCallKey } from '../state/queries.ts';
import type { SessionScope } from './session-scope.ts';
import { getCurrentMode, getCurrentRules, getNameFilters } from './settings.ts';

/** A call whose arguments are parsed, and whose behaviour and access are resolved. */
export interface ValidatedToolCall extends ToolBehavior, RuleTarget {
  /** `input` as the tool's schema parses it. */
  value: unknown;
  /** The permission mode at the time of validation. */
  mode: PermissionMode;
}

export function createDeniedError(reason: string): SdkError {
  return new SdkError('TOOL_PERMISSION_DENIED', `Permission denied, so the call did not run. ${reason}`);
}

/**
 * Throws if plan mode, a deny rule or a scope in `allowedTools` forbids `call`. No handler or approval overrides such a
 * denial.
 */
export function assertNotForbidden(session: SessionScope, call: ValidatedToolCall): void {
  if (call.kind !== 'readonly' && getCurrentMode(session) === 'plan') {
    throw createDeniedError(
      `Plan mode allows only tools of kind "readonly"; the call to "${call.tool.name}" has kind "${call.kind}".`,
    );
  }
  if (getCurrentRules(session, 'deny').some((rule) => matchesRule(rule, 'deny', call))) {
    throw createDeniedError(`A deny rule forbids this call to tool "${call.tool.name}".`);
  }
  for (const { allowedTools } of getNameFilters(session)) {
    if (allowedTools && !isInAllowedScope(allowedTools, call)) {
      throw createDeniedError(
        `The call to tool "${call.tool.name}" is outside the scopes in allowedTools: ${allowedTools.join(', ')}.`,
      );
    }
  }
}

/** True if a deny rule for `toolName` matches one of the `variants` of a subject. */
export function isDenied(session: SessionScope, toolName: string, variants: string[]): boolean {
  return getCurrentRules(session, 'deny').some((rule) => {
    const { toolName: pattern, ruleContent = '*' } = parseRule(rule);
    if (!matchesToolName(pattern, toolName)) return false;
    return matchesSubject(getRulePatterns(session.agent.definedTools.get(toolName), ruleContent), variants);
  });
}

export function modeAllowsKind(mode: PermissionMode, kind: ToolKind): boolean {
  return kind === 'readonly' || mode === 'yolo' || (mode === 'autoEdit' && kind === 'write');
}

/** True if an allow rule, or an `allow_for_run` answer in this request, allows `call`. */
export function isPreapproved(session: SessionScope, call: ValidatedToolCall): boolean {
  if (session.log.state.request?.grants.get(call.tool.name)?.outcome === 'allow_for_run') return true;
  return getCurrentRules(session, 'allow').some((rule) => matchesRule(rule, 'allow', call));
}

/** Returns the reason why `call` needs an approval even if a rule, the mode or the handler allows it. */
export function getForcedApprovalReason(session: SessionScope, call: ValidatedToolCall): string | undefined {
  if (getCurrentMode(session) === 'yolo') return undefined;
  if (repeatsUnknownOutcome(session, call))
    return 'The same call was made before, and may already have had its effect.';
  return call.access.ask;
}

/** True if the mode has changed, or an approval has become necessary, since `call` was allowed without one. */
export function requiresReauthorization(session: SessionScope, call: ValidatedToolCall): boolean {
  return call.mode !== getCurrentMode(session) || getForcedApprovalReason(session, call) !== undefined;
}

function repeatsUnknownOutcome({ log, parent }: SessionScope, call: ValidatedToolCall): boolean {
  const { unknownOutcomeCallKeys } = log.state;
  if (unknownOutcomeCallKeys.size > 0 && unknownOutcomeCallKeys.has(getCallKey(call.tool.name, call.input)))
    return true;
  return parent !== undefined && repeatsUnknownOutcome(parent.session, call);
}
