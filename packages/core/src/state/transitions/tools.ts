import type { DurableEvent } from '../../contracts/durable-events.ts';
import type { ErrorCode } from '../../base/error-codes.ts';
import type { PermissionUpdate } from '../../contracts/permissions.ts';
import { type ToolOutcomeEvent, toEffectMessages, toToolMessage } from '../event-messages.ts';
import { getEffectfulOperations } from '../durable-calls.ts';
import { getCallKey, getUnknownAttempts } from '../queries.ts';
import type { CallState, SessionState } from '../mutable-state.ts';
import { assertValid, addWorkTime, getOpenRequest, getOpenTurn, type Transitions } from './transition.ts';

/** After one of these errors, a started call may have had its effect although the model received no result. */
export const UNKNOWN_OUTCOME_CODES: ReadonlySet<ErrorCode | undefined> = new Set<ErrorCode>([
  'TOOL_TIMEOUT',
  'TOOL_CANCELLED',
  'TOOL_OUTCOME_UNKNOWN',
  'TOOL_OUTPUT_WITHHELD',
  'TOOL_OUTPUT_INVALID',
]);

export function getOpenCall(state: SessionState, event: DurableEvent, status?: CallState['status']): CallState {
  const call = getOpenTurn(state, event).calls.get(event.toolAttemptId ?? '');
  assertValid(call, 'the tool call is not in this turn');
  assertValid(status ? call.status === status : call.status !== 'settled', `the tool call is ${call.status}`);
  return call;
}

function setCallStatus({ request }: SessionState, call: CallState, status: CallState['status']): void {
  call.status = status;
  call.pause = undefined;
  if (status === 'started') request?.turn?.started.add(call);
  else request?.turn?.started.delete(call);
}

/** Marks a blocked request as ready to resume if no call has an unknown outcome. */
export function unblockRequest(state: SessionState): void {
  const { request } = state;
  if (request?.phase !== 'blocked' || getUnknownAttempts(state).length > 0) return;
  request.phase = 'prepared';
  request.block = undefined;
}

function settleCall(state: SessionState, event: ToolOutcomeEvent): void {
  const call = getOpenCall(state, event, event.type === 'tool_completed' ? 'started' : undefined);
  const request = getOpenRequest(state, event);
  const { name } = call.part;
  const error = event.type === 'tool_completed' ? undefined : event.data.error;
  const result = toToolMessage(event, name);

  if (call.status === 'started' && !event.data.reconciled) {
    if (call.sideEffect === 'non_idempotent' && UNKNOWN_OUTCOME_CODES.has(error?.code))
      state.unknownOutcomeCallKeys.add(getCallKey(name, call.input));
    addWorkTime(request, event);
  } else if (request.turn?.started.size === 0) {
    // The time before a rejection may have been spent waiting for a person, so it is not work time.
    request.workedUntil = event.recordedAt;
  }
  if (call.decision) state.openDecisions.delete(call.decision.pending.approvalId);
  if (call.durable) closeDurableCall(state, call, error?.code);
  setCallStatus(state, call, 'settled');
  call.result = Object.freeze(result);
  call.error = error;
  state.messages.push(result);
  request.takeovers = 0;
  if (event.data.reconciled) unblockRequest(state);
}

/** Withdraws the call's open decisions and drops its operations. The call inherits the side effects of its steps. */
function closeDurableCall(state: SessionState, call: CallState, code: ErrorCode | undefined): void {
  for (const { kind, name = '' } of call.durable?.operations.values() ?? [])
    if (kind === 'decision') state.openDecisions.delete(name);
  const hasEffects = getEffectfulOperations(call).length > 0;
  call.durable = undefined;
  if (!hasEffects) return;
  call.sideEffect = 'non_idempotent';
  // `TOOL_FAILED` is an error result that the tool returned, which is a known outcome.
  if (code !== undefined && code !== 'TOOL_FAILED')
    state.unknownOutcomeCallKeys.add(getCallKey(call.part.name, call.input));
}

function updateRules(state: SessionState, { action, behavior, rules }: PermissionUpdate): void {
  const others = state.rules[behavior].filter(
    (existing) =>
      !rules.some((rule) => rule.toolName === existing.toolName && rule.ruleContent === existing.ruleContent),
  );
  state.rules[behavior] = action === 'add' ? [...others, ...rules] : others;
}

export const toolTransitions: Transitions<'tool'> = {
  tool_scheduled(state, event) {
    getOpenCall(state, event, 'scheduled');
  },
  tool_prepared(state, event) {
    const call = getOpenCall(state, event, 'scheduled');
    call.prepared = true;
    call.input = event.data.input ?? call.input;
  },
  tool_started(state, event) {
    const call = getOpenCall(state, event);
    assertValid(call.status !== 'started', 'the tool call is already started');
    assertValid(
      !call.decision || call.decision.resolution?.outcome.startsWith('allow'),
      'the tool call is not approved',
    );
    setCallStatus(state, call, 'started');
    call.sideEffect = event.data.sideEffect;
    if (event.data.durable) call.durable ??= { operations: new Map(), finishedIds: [], effectCount: 0 };
    call.input = event.data.input ?? call.input;
    // The time before the start may have been spent waiting for a person, so it is not work time.
    getOpenRequest(state, event).workedUntil = event.recordedAt;
  },
  tool_reset(state, event) {
    setCallStatus(state, getOpenCall(state, event, 'started'), 'scheduled');
  },
  tool_paused(state, event) {
    const call = getOpenCall(state, event, 'started');
    const { data } = event;
    assertValid('waits' in data || state.subagents.has(data.subagentId), 'the subagent is unknown');
    setCallStatus(state, call, 'paused');
    call.pause = 'waits' in data ? data : { waits: [{ kind: 'subagent', name: data.subagentId }] };
    addWorkTime(getOpenRequest(state, event), event);
  },
  tool_effect_applied(state, event) {
    const { durable } = getOpenCall(state, event, 'started');
    if (durable) durable.effectCount++;
    const turn = getOpenTurn(state, event);
    const { effect } = event.data;
    if (effect.type === 'permissionUpdates') {
      for (const update of effect.updates) updateRules(state, update);
    } else if (effect.type === 'newMessages') {
      for (const message of toEffectMessages(event)) turn.newMessages.push(message);
    } else {
      state.patches.push({ effect, turnId: turn.id });
      state.revision++;
    }
  },
  tool_note_saved(state, { data }) {
    state.notes.set(data.key, data.value);
  },
  tool_completed: settleCall,
  tool_failed: settleCall,
  tool_cancelled: settleCall,
};
