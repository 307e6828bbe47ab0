import type { DurableEvent } from '../../contracts/durable-events.ts';
import { NO_USAGE, type RequestPhase, type RequestState, type SessionState } from '../mutable-state.ts';
import { getMessageCount } from '../queries.ts';
import { getPendingWaits } from '../waits.ts';
import { getQueuedInput } from './inputs.ts';
import { selectFirstReply, setReplyText } from './replies.ts';
import { applyNextClientTools, assertValid, getOpenRequest, type Transitions } from './transition.ts';

function enterPhase(state: SessionState, event: DurableEvent, phase: RequestPhase, from?: RequestPhase): RequestState {
  const request = getOpenRequest(state, event);
  assertValid(!from || request.phase === from, `the request is ${request.phase}`);
  request.phase = phase;
  request.block = undefined;
  if (request.delay) request.delay.wakeAt = undefined;
  request.workedUntil = event.recordedAt;
  request.boundaryEventId = event.eventId;
  return request;
}

function endRequest(state: SessionState, event: DurableEvent, outcome: RequestState['outcome']): RequestState {
  const { id, turn, attempt } = getOpenRequest(state, event);
  assertValid(!turn && !attempt, 'a turn is still open');
  assertValid(!state.queue.some((input) => input.requestId === id), 'an input of the request is still waiting');
  const request = enterPhase(state, event, 'ended');
  request.outcome = outcome;
  state.request = undefined;
  if (state.patches.length > 0 && (outcome?.status === 'failed' || outcome?.status === 'stopped'))
    request.endedPatches = state.patches;
  state.patches = state.patches.filter(({ effect }) => effect.patch.scope === 'session');
  state.revision++;
  return request;
}

/** Reopens and returns the request of `event`, if it is the latest and ended with `status`. */
function reopenLastRequest(
  state: SessionState,
  event: DurableEvent,
  status: 'stopped' | 'failed',
): RequestState | undefined {
  const last = state.lastRequest;
  if (state.request || last?.outcome?.status !== status || last.id !== event.requestId) return undefined;
  last.outcome = undefined;
  if (last.endedPatches) [state.patches, last.endedPatches] = [last.endedPatches, undefined];
  state.revision++;
  return (state.request = last);
}

export const requestTransitions: Transitions<'request' | 'limit' | 'guardrail'> = {
  request_accepted(state, event) {
    const input = getQueuedInput(state, event.data.inputId, 'pending');
    assertValid(!state.request, 'another request is open');
    assertValid(event.requestId && !state.requests.has(event.requestId), 'the request id is not new');
    const request: RequestState = {
      id: event.requestId,
      input,
      phase: 'accepted',
      turn: undefined,
      attempt: undefined,
      answer: undefined,
      ending: undefined,
      block: undefined,
      outcome: undefined,
      text: '',
      turns: 0,
      calls: [],
      context: input.settings?.context,
      deferredCalls: new Map(),
      subagentCalls: 0,
      grants: new Map(),
      firstMessage: getMessageCount(state),
      corrections: 0,
      truncations: 0,
      compactionFailures: 0,
      takeovers: 0,
      workedMs: 0,
      workedUntil: event.recordedAt,
      boundaryEventId: event.eventId,
      usage: NO_USAGE,
      spent: NO_USAGE,
    };
    input.requestId = request.id;
    state.requests.set(request.id, request);
    state.totals.requests++;
    state.request = state.lastRequest = request;
    state.revision++;
  },
  request_tools_changed(state, event) {
    const request = getOpenRequest(state, event);
    request.nextClientTools = event.data.clientTools;
    if (!request.turn) applyNextClientTools(state, request);
  },
  request_started(state, event) {
    enterPhase(state, event, 'running', 'accepted');
  },
  request_suspended(state, event) {
    assertValid(state.openDecisions.size > 0 || getPendingWaits(state).length > 0, 'no decision or wait is open');
    enterPhase(state, event, 'suspended', 'running');
  },
  request_delayed(state, event) {
    const { cause, wakeAt } = event.data;
    const request = enterPhase(state, event, 'suspended');
    const previous = request.delay?.cause === cause ? request.delay : { startedAt: event.recordedAt, count: 0 };
    request.delay = { cause, startedAt: previous.startedAt, count: previous.count + 1, wakeAt };
  },
  request_retried(state, event) {
    const request = reopenLastRequest(state, event, 'failed');
    assertValid(request, 'the request is not the latest, or has not failed');
    request.ending = request.delay = undefined;
    request.corrections = request.truncations = request.compactionFailures = 0;
    enterPhase(state, event, 'prepared');
  },
  request_handed_off(state, event) {
    enterPhase(state, event, 'handed_off', 'running');
  },
  request_blocked(state, event) {
    const request = enterPhase(state, event, 'blocked');
    request.block = event.data.error;
    request.takeovers = 0;
    request.delay = undefined;
  },
  request_recovery_prepared(state, event) {
    enterPhase(state, event, 'prepared');
  },
  request_resumed(state, event) {
    reopenLastRequest(state, event, 'stopped');
    // After a provider outage, the current replies still need a model response.
    if (state.request?.phase === 'decided' && state.request.delay?.cause !== 'provider')
      selectFirstReply(state.request);
    const request = enterPhase(state, event, 'running');
    if (request.delay?.cause === 'resolve_session') request.delay = undefined;
    if (event.data.after === 'takeover') request.takeovers++;
    // Blocked calls and subagents run again, since `reconcile()` may now succeed or their code may have been restored.
    for (const call of request.turn?.calls.values() ?? []) if (call.pause?.error) call.pause = undefined;
    for (const child of state.activeSubagents.values()) {
      if (child.unknown.length > 0 || child.error)
        Object.assign(child, { status: 'running', unknown: [], error: undefined });
    }
  },
  request_ending(state, event) {
    getOpenRequest(state, event).ending ??= event.data.error;
  },
  request_completed(state, event) {
    const request = endRequest(state, event, { status: 'succeeded', output: event.data.output });
    if (event.data.text !== undefined) setReplyText(request, event.data.text);
  },
  request_stopped(state, event) {
    endRequest(state, event, { status: 'stopped', ...event.data });
  },
  request_failed(state, event) {
    const { error } = event.data;
    endRequest(state, event, { status: error.code === 'DENIED' ? 'denied' : 'failed', error });
  },
  request_interrupted(state, event) {
    endRequest(state, event, { status: 'aborted', error: event.data.error });
  },
  limit_exceeded: getOpenRequest,
  guardrail_decided: getOpenRequest,
};
