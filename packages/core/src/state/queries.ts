import { summarizeOpenDecisions } from './open-decisions.ts';
import { getCurrentCalls } from './deferred-calls.ts';
import { stringify } from 'safe-stable-stringify';
import type { DurableEventType, ReportedUsage } from '../contracts/durable-events.ts';
import { SdkError } from '../base/errors.ts';
import type { SessionStatus } from '../contracts/gateway.ts';
import type { RequestEndStatus, SessionSummary } from '../contracts/journal.ts';
import type { JsonValue } from '../base/json.ts';
import type { PendingDecision } from '../contracts/permissions.ts';
import type { ToolAttempt } from '../contracts/recovery.ts';
import type { RuntimePatch } from '../contracts/tool.ts';
import type { Usage } from '../contracts/usage.ts';
import { getUnknownStepAttempts } from './durable-calls.ts';
import { getPendingWaits, getWakeAt } from './waits.ts';
import type { CallState, InputState, RequestState, SessionState } from './state.ts';

/** Returns a key that is equal for two calls of the same tool with the same arguments. */
export function getCallKey(toolName: string, input: JsonValue): string {
  return `${toolName} ${stringify(input)}`;
}

/**
 * Returns the call keys of `call`, for its original and its edited arguments, and of the open calls of its subagents.
 */
export function getPendingCallKeys({ activeSubagents }: SessionState, call: CallState): string[] {
  const subagents = [...activeSubagents.values()].filter((subagent) => subagent.call === call);
  const ownKeys = [call.part.input, call.input].map((input) => getCallKey(call.part.name, input));
  return [...new Set([...ownKeys, ...subagents.flatMap(({ openCallKeys = [] }) => openCallKeys)])];
}

/**
 * Derives a subagent's id from the `toolCallId` of its `Task` call, so that a repeated call reattaches to that
 * subagent.
 */
export function getSubagentId(toolCallId: string): string {
  return `sub_${toolCallId}`;
}

/** Returns the keys of non-idempotent calls whose results the parent did not receive. If the request did not succeed, includes its completed calls. */
export function getUnreportedCallKeys({ unknownOutcomeCallKeys, lastRequest }: SessionState): string[] {
  const calls = lastRequest?.outcome?.status === 'succeeded' ? [] : (lastRequest?.calls ?? []);
  const made = calls.filter(({ sideEffect, error }) => sideEffect === 'non_idempotent' && !error);
  return [...new Set([...unknownOutcomeCallKeys, ...made.map(({ part, input }) => getCallKey(part.name, input))])];
}

/** True if `call` is non-idempotent, and either succeeded or has an unknown outcome. */
export function hasPossibleEffect(state: SessionState, { sideEffect, error, part, input }: CallState): boolean {
  return sideEffect === 'non_idempotent' && (!error || state.unknownOutcomeCallKeys.has(getCallKey(part.name, input)));
}

/** Returns the keys of the calls with a possible effect in the latest request and in the session's subagents. */
export function getEffectCallKeys(state: SessionState): string[] {
  const calls = state.lastRequest?.calls.filter((call) => hasPossibleEffect(state, call)) ?? [];
  const nestedKeys = [...state.subagents.values()].flatMap(({ callKeys = [] }) => callKeys);
  return [...new Set([...calls.map(({ part, input }) => getCallKey(part.name, input)), ...nestedKeys])];
}

/** Returns the calls of the open turn that have no result. */
export function getOpenCalls(state: SessionState): CallState[] {
  const open: CallState[] = [];
  for (const call of getCurrentCalls(state).values()) if (call.status !== 'settled') open.push(call);
  return open;
}

/** Returns the calls of the open turn that were started and have no result. */
export function getStartedAttempts(state: SessionState): ToolAttempt[] {
  return [...(state.request?.turn?.started ?? [])].flatMap(({ sideEffect, part, input }) =>
    sideEffect ? { toolAttemptId: part.id, toolName: part.name, input, sideEffect, sessionId: state.sessionId } : [],
  );
}

/** Returns the started non-idempotent calls and steps, in this session and its subagents, whose outcome is unknown. */
export function getUnknownAttempts(state: SessionState): ToolAttempt[] {
  const own = getStartedAttempts(state).filter((attempt) => attempt.sideEffect === 'non_idempotent');
  const steps = getOpenCalls(state).flatMap((call) => getUnknownStepAttempts(state.sessionId, call));
  return [...own, ...steps, ...Array.from(state.activeSubagents.values(), (child) => child.unknown).flat()];
}

/** Returns copies, so that a host can edit an `input` and pass it as `modifiedArguments`. */
export function getPendingDecisions(state: SessionState): PendingDecision[] {
  return Array.from(state.openDecisions.values(), (decision) => structuredClone(decision.pending));
}

/** Returns the queued inputs of the open request: its first input and its steers. */
export function getRequestInputs(state: SessionState): InputState[] {
  return state.queue.filter((input) => input.requestId !== undefined);
}

export function getWaitingSteers(state: SessionState): InputState[] {
  return state.queue.filter((input) => input.priority !== 'later');
}

export function findInterruptingSteer(state: SessionState): InputState | undefined {
  return state.queue.find((input) => input.priority === 'now');
}

export function hasRunningSubagent(state: SessionState): boolean {
  for (const child of state.activeSubagents.values()) if (child.status === 'running') return true;
  return false;
}

/** True if the open request is suspended until `resolveSession` is tried again. */
export function isDelayedByResolver({ request }: SessionState): boolean {
  return request?.phase === 'suspended' && request.delay?.cause === 'resolve_session';
}

export function canRunSubagents(state: SessionState): boolean {
  return hasRunningSubagent(state) && state.request?.phase !== 'blocked' && !isDelayedByResolver(state);
}

/** True if an open or queued request can make progress. */
export function hasRunnableRequest({ request, queue }: SessionState): boolean {
  if (!request) return queue.length > 0;
  return request.ending !== undefined || (request.phase !== 'suspended' && request.phase !== 'blocked');
}

export function getSessionStatus(state: SessionState): SessionStatus {
  if (hasRunnableRequest(state)) return 'running';
  if (state.request) return state.request.phase === 'blocked' ? 'blocked' : getSuspendedStatus(state);
  if (state.activeSubagents.size === 0) return state.delayedInputs.size > 0 ? 'waiting' : 'idle';
  if (state.openDecisions.size > 0) return 'suspended';
  if (hasRunningSubagent(state)) return 'running';
  return getPendingWaits(state).length > 0 ? 'waiting' : 'blocked';
}

/** Returns the status of a suspended request: `suspended` if a decision is open, and otherwise `waiting`. */
export function getSuspendedStatus(state: SessionState): 'suspended' | 'waiting' {
  return state.openDecisions.size > 0 ? 'suspended' : 'waiting';
}

/** Returns the reason why the session needs an operator, assuming that no process holds its lease. */
function getAttention(state: SessionState): SessionSummary['attention'] {
  const { request, lastRequest } = state;
  if (request ? request.phase === 'running' : hasRunningSubagent(state)) return 'crashed';
  if (request || !lastRequest) return undefined;
  if (hasUnknownOutcome(state, lastRequest)) return 'unknown_outcome';
  return lastRequest.outcome?.status === 'failed' ? 'failed' : undefined;
}

/**
 * True if a non-idempotent call of `request`, or of its subagents, may have run without the model receiving the result.
 */
function hasUnknownOutcome(state: SessionState, { id, calls }: RequestState): boolean {
  if (state.unknownOutcomeCallKeys.size === 0) return false;
  const subagentKeys = [...state.subagents.values()].flatMap(({ requestId, callKeys = [] }) =>
    requestId === id ? callKeys : [],
  );
  return (
    calls.some((call) => call.error && hasPossibleEffect(state, call)) ||
    subagentKeys.some((key) => state.unknownOutcomeCallKeys.has(key))
  );
}

export function summarizeSession(state: SessionState): SessionSummary {
  const parentSessionId = state.identity?.parent?.sessionId;
  const status = getSessionStatus(state);
  const hasWork = status === 'running' || canRunSubagents(state);
  const agentId = state.identity?.definition.agent.id;
  return {
    agentId,
    tenantId: state.identity?.tenantId,
    parentSessionId,
    status,
    lastOutcome: state.lastRequest?.outcome?.status as RequestEndStatus | undefined, // Only an ended request has an outcome.
    attention: getAttention(state),
    runnable: hasWork && parentSessionId === undefined,
    format: state.format,
    openDecisions:
      parentSessionId === undefined && state.openDecisions.size > 0 ? summarizeOpenDecisions(state) : undefined,
    wakeAt: parentSessionId === undefined ? getWakeAt(state) : undefined,
  };
}

/** Returns the length of the whole conversation. */
export function getMessageCount({ messageOffset, messages }: SessionState): number {
  return messageOffset + messages.length;
}

export function getRuntimePatches({ patches }: SessionState): RuntimePatch[] {
  return patches.flatMap(({ effect }) => (effect.type === 'runtimePatch' ? effect.patch : []));
}

/**
 * Returns the usage of a model attempt. If the provider reported none, usage is zero for a failed attempt and otherwise
 * unknown.
 */
export function getAttemptUsage(type: DurableEventType, { usage }: ReportedUsage): Usage | undefined {
  return usage ?? (type === 'model_request_failed' ? undefined : { incomplete: true });
}

/** Throws `SESSION_VERSION_CONFLICT` if `expected` is set and differs from the log's last sequence. */
export function assertVersion({ sessionId, sequence }: SessionState, expected: number | undefined): void {
  if (expected === undefined || expected === sequence) return;
  throw new SdkError(
    'SESSION_VERSION_CONFLICT',
    `Session "${sessionId}" is at version ${sequence}, but "expectedVersion" is ${expected}. Read the session again.`,
  );
}
