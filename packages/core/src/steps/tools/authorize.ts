import { getExpiry } from '../../scope/team-approvals.ts';
import { getCallKey, getPendingCallKeys } from '../../state/queries.ts';
import * as v from 'valibot';
import { SdkError } from '../../base/errors.ts';
import { copyJson, type JsonValue } from '../../base/json.ts';
import type { PermissionResult } from '../../contracts/permissions.ts';
import { decodeJsonText } from '../../definition/decode-json-text.ts';
import type { ToolDefinition } from '../../contracts/tool.ts';
import { parseOptions } from '../../base/parse-options.ts';
import { json } from '../../contracts/value-schemas.ts';
import { toStorableCopy } from '../../base/json-serialization.ts';
import type { SessionScope } from '../../scope/session-scope.ts';
import type { CallState, RequestState } from '../../state/state.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { evaluateGuardrails } from '../../request/guardrails.ts';
import { runHooks } from '../../scope/hooks.ts';
import { getCurrentContext, getCurrentMode } from '../../scope/settings.ts';
import {
  assertNotForbidden,
  type ValidatedToolCall,
  createDeniedError,
  isPreapproved,
  modeAllowsKind,
  getForcedApprovalReason,
} from '../../scope/permissions.ts';

const INVALID_ARGUMENTS = {
  truncated:
    'The arguments were cut off by the output limit, so the call did not run. Split the work into smaller calls.',
  inexact_integer: `An integer argument is beyond ±${Number.MAX_SAFE_INTEGER} and would be rounded, so the call did not run. Send it as a string.`,
  malformed: 'The arguments were not valid JSON, so the call did not run.',
};

const permissionResult = v.variant('behavior', [
  v.object({ behavior: v.literal('allow'), updatedInput: v.optional(json) }),
  v.object({ behavior: v.literal('deny'), message: v.optional(v.string(), ''), interrupt: v.optional(v.boolean()) }),
  v.object({ behavior: v.literal('ask'), message: v.optional(v.string()) }),
]);

/** Returns the call to run, or `undefined` if a decision was requested. Throws if the call is refused. */
export async function authorizeCall(
  run: ActiveRequest,
  call: CallState,
  operation: Operation,
): Promise<ValidatedToolCall | undefined> {
  const { session } = run;
  const { name, invalid } = call.part;
  if (invalid) throw new SdkError('TOOL_INPUT_INVALID', INVALID_ARGUMENTS[invalid]);
  const rejection = call.sideEffect ? undefined : getRejectionError(run, call);
  if (rejection) throw rejection;
  if (!call.sideEffect) assertNotPending(session, call);
  const tool = session.toolRegistry.getTool(name);

  const validateArguments = (input: JsonValue): Promise<ValidatedToolCall> =>
    validateCall(run, call, tool, input, operation);
  const links = { toolAttemptId: call.part.id };
  const createHookInput = (input: JsonValue): { toolCallId: string; toolName: string; toolInput: JsonValue } => ({
    toolCallId: call.part.id,
    toolName: name,
    toolInput: copyJson(input),
  });

  // A call that was approved, or that an earlier process started, has already passed the hooks and the permission policy.
  if (call.decision || call.sideEffect) return validateArguments(call.input);

  // The decoded input replaces `call.input`, so that hooks, rules and approvers see the arguments that the tool will
  // receive.
  const decoded = call.prepared ? call.input : decodeJsonText(call.input, tool.inputSchema);
  const decodedInput = decoded === call.input || (await tool.parse(copyJson(call.input))).ok ? undefined : decoded;
  if (!call.prepared && session.agent.hooks.PreToolUse) {
    await parseInput(tool, decodedInput ?? call.input);
    const payload = createHookInput(decodedInput ?? call.input);
    const { skipped, edited } = await runHooks(session, 'PreToolUse', payload, operation.signal);
    if (skipped) throw createDeniedError(skipped);
    run.log.recordEvent('tool_prepared', { input: toStorableArguments(edited) ?? decodedInput }, links);
  } else if (decodedInput !== undefined) run.log.recordEvent('tool_prepared', { input: decodedInput }, links);

  let validated = await validateArguments(call.input);
  const verdict = tool.decision
    ? { behavior: 'ask' as const }
    : await evaluatePermissionPolicy(run, call.part.id, validated, operation);
  if (verdict.behavior === 'deny') {
    if (verdict.interrupt)
      run.endWithError(new SdkError('DENIED', verdict.message || `The call to ${name} was denied.`));
    throw createDeniedError(verdict.message);
  }
  const updated = verdict.behavior === 'allow' ? toStorableArguments(verdict.updatedInput) : undefined;
  if (updated !== undefined) validated = await validateArguments(updated);

  const allowed = verdict.behavior === 'allow' || (!tool.decision && isPreapproved(session, validated));
  const forcedReason = getForcedApprovalReason(session, validated);
  if (allowed && !forcedReason) return validated;

  const kind = tool.decision ?? 'approval';
  const message = 'message' in verdict ? verdict.message : undefined;
  const reason = forcedReason ?? message ?? `${name} needs ${kind === 'approval' ? 'an approval' : 'an answer'}.`;
  if (session.agent.hooks.PermissionRequest && kind === 'approval') {
    const payload = { ...createHookInput(validated.input), reason };
    const { skipped, edited } = await runHooks(session, 'PermissionRequest', payload, operation.signal);
    if (skipped) throw createDeniedError(skipped);
    const input = toStorableArguments(edited);
    if (input !== undefined) validated = await validateArguments(input);
  }
  operation.signal.throwIfAborted();
  const input = validated.input === call.input ? undefined : validated.input;
  const approvalId = run.log.createId('approval');
  run.log.recordEvent(
    'permission_requested',
    { approvalId, kind, reason, input, expiresAt: getExpiry(session, kind) },
    links,
  );
  return undefined;
}

/** Returns an error if this call was rejected, or if it has no answer and its tool has a `reject_for_run` answer. */
export function getRejectionError(run: ActiveRequest, call: CallState): SdkError | undefined {
  const answer = call.decision?.resolution ?? run.state.grants.get(call.part.name);
  if (answer?.outcome === 'expired')
    return createDeniedError(`The approval request for tool "${call.part.name}" expired without an answer.`);
  if (!answer?.outcome.startsWith('reject')) return undefined;
  return createDeniedError(answer.reason ? `The user rejected it: ${answer.reason}` : 'The user rejected it.');
}

/** Throws if a deferred call of this session or an ancestor, or a call of its subagents, has the same tool and arguments. */
function assertNotPending(session: SessionScope, call: CallState, origin = call): void {
  const { state } = session.log;
  const { part } = call;
  // A deferred call, and every call of its subagents, precedes the calls that could repeat it.
  if (origin.deferredTurn !== undefined) return;
  for (const [id, other] of state.request?.deferredCalls ?? []) {
    if (!getPendingCallKeys(state, other).includes(getCallKey(part.name, part.input))) continue;
    throw new SdkError(
      'TOOL_CALL_PENDING',
      `A call to ${part.name} with the same arguments is still pending in call ${id}, so this call did not run.`,
    );
  }
  const parent = session.parent?.session;
  const parentCall = parent?.log.state.activeSubagents.get(state.sessionId)?.call;
  if (parent && parentCall) assertNotPending(parent, call, parentCall);
}

function toStorableArguments(value: unknown): JsonValue | undefined {
  // `toStorableCopy` copies through JSON, so its result is a `JsonValue`.
  return value === undefined ? undefined : toStorableCopy(value as JsonValue, 'The changed input');
}

/** Parses a copy of `input`, so that the tool cannot mutate the logged value. */
export async function parseInput(tool: ToolDefinition, input: JsonValue): Promise<unknown> {
  const parsed = await tool.parse(copyJson(input));
  if (parsed.ok) return parsed.value;
  throw new SdkError('TOOL_INPUT_INVALID', `The arguments for ${tool.name} are not valid. ${parsed.problem}`);
}

/** Runs the schema, guardrail, access and deny checks. Called again whenever a hook or handler changes `input`. */
async function validateCall(
  run: ActiveRequest,
  call: CallState,
  tool: ToolDefinition,
  input: JsonValue,
  operation: Operation,
): Promise<ValidatedToolCall> {
  const value = await parseInput(tool, input);
  if (run.hasGuardrail('tool_input')) {
    const subject = { text: JSON.stringify(input), tool: { id: call.part.id, name: tool.name, input } };
    const block = await evaluateGuardrails(run, 'tool_input', subject, operation.signal);
    if (block) throw block;
  }
  const access = tool.checkAccess
    ? await operation.raceCancellation(tool.checkAccess(value, run.createToolScope(operation)))
    : {};
  const narrowed = tool.resolveBehavior?.(value) ?? {};
  const kind = narrowed.kind ?? tool.kind;
  // If `resolveBehavior` makes a read-only tool's call mutating, the `pure` default must not let it run twice.
  const widened = tool.kind === 'readonly' && kind !== 'readonly' && tool.sideEffect === 'pure';
  const sideEffect = narrowed.sideEffect ?? (widened ? 'non_idempotent' : tool.sideEffect);
  const isConcurrencySafe =
    narrowed.isConcurrencySafe ?? (kind === tool.kind ? tool.isConcurrencySafe : kind === 'readonly');
  const validated = {
    tool,
    input,
    value,
    access,
    kind,
    sideEffect,
    isConcurrencySafe,
    mode: getCurrentMode(run.session),
  };
  assertNotForbidden(run.session, validated);
  return validated;
}

async function evaluatePermissionPolicy(
  run: ActiveRequest,
  toolCallId: string,
  call: ValidatedToolCall,
  operation: Operation,
): Promise<PermissionResult> {
  const handler = run.session.agent.options.permissionHandler;
  if (!handler) return { behavior: modeAllowsKind(getCurrentMode(run.session), call.kind) ? 'allow' : 'ask' };
  const answer = await run.callPermissionCallback(operation, 'permissionHandler', () =>
    handler({
      ...getRootAddress(run),
      context: getCurrentContext(run.session),
      dependencies: run.session.agent.dependencies,
      toolCallId,
      toolName: call.tool.name,
      input: copyJson(call.input),
      toolKind: call.kind,
      sideEffect: call.sideEffect,
      affectedPaths: call.access.affectedPaths ?? [],
      signal: operation.signal,
    }),
  );
  return parseOptions(permissionResult, answer, "The permissionHandler's answer", 'HOOK_FAILED');
}

/**
 * Returns the ids of the root session and request. A subagent's call is attributed to its root, the only session that
 * the host addresses.
 */
function getRootAddress({ session, state, log }: ActiveRequest): {
  sessionId: string;
  requestId: string;
  subagentId?: string;
} {
  let root: { session: SessionScope; request: RequestState } = { session, request: state };
  while (root.session.parent) root = root.session.parent;
  const subagentId = session.parent && log.state.sessionId;
  return { sessionId: root.session.log.state.sessionId, requestId: root.request.id, subagentId };
}
