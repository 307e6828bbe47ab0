import { areAllSettled, groupCallsByTurn, needsModelResponse } from '../deferred-calls.ts';
import { addPendingCallsNote, toLateResultMessage, toResultMessage } from '../result-messages.ts';
import type { DurableEvent } from '../../contracts/durable-events.ts';
import { type Message, getText } from '../../contracts/messages.ts';
import { toPartialMessage, toResponseMessage } from '../event-messages.ts';
import { getAttemptUsage } from '../queries.ts';
import type { Answer, CallState, RequestState, SessionState, TurnState } from '../mutable-state.ts';
import { deepFreeze } from '../../base/deep-freeze.ts';
import { excludeParts } from '../exclude-parts.ts';
import { compactContext } from './compaction.ts';
import { addReplyTurns, selectCallReplies, setReplyText } from './replies.ts';
import { redactToolResults } from './secrets.ts';
import {
  addMessage,
  addToAccounts,
  applyNextClientTools,
  assertValid,
  addWorkTime,
  getOpenRequest,
  getOpenTurn,
  type Transitions,
} from './transition.ts';

type Settlement = DurableEvent<'model_request_completed' | 'model_request_failed' | 'model_request_aborted'>;

const EMPTY_ANSWER: Answer = Object.freeze({ text: '', finishReason: 'stop' });

function settleAttempt(state: SessionState, event: Settlement): RequestState {
  const request = getOpenRequest(state, event);
  assertValid(request.attempt && request.attempt.id === event.modelAttemptId, 'the model call is not open');
  const reported = getAttemptUsage(event.type, event.data);
  if (reported) addToAccounts(state, request, reported, event.data.estimate ?? reported);
  if (event.type !== 'model_request_aborted' || event.data.reason !== 'abandoned') addWorkTime(request, event);
  request.attempt = undefined;
  return request;
}

function closeTurn(state: SessionState, event: DurableEvent): [RequestState, TurnState] {
  const request = getOpenRequest(state, event);
  const turn = getOpenTurn(state, event);
  assertValid(!request.attempt, 'a model call is still open');
  const mayStayOpen = event.type === 'turn_deferred' || !turn.response;
  for (const call of turn.calls.values()) assertValid(call.result ?? mayStayOpen, 'a tool call has no result');
  if (request.replies) {
    const isUnanswered = !turn.response || turn.response.finishReason === 'pause';
    selectCallReplies(request, groupCallsByTurn(state).filter(areAllSettled).flat(), isUnanswered);
  }
  const results = takeResultMessages(state, request, turn);
  for (const result of redactToolResults(state, results)) state.context.push(deepFreeze(result));
  for (const message of turn.newMessages) addMessage(state, message);
  request.turn = undefined;
  applyNextClientTools(state, request);
  request.boundaryEventId = event.eventId;
  if (turn.response && state.patches.length > 0) {
    state.patches = state.patches.filter(
      ({ effect, turnId }) => effect.patch.scope === 'session' || turnId === turn.id,
    );
    state.revision++;
  }
  return [request, turn];
}

/** Returns the result messages for the calls of `turn`, and defers the calls that have no result. */
function takeResultMessages(state: SessionState, request: RequestState, turn: TurnState): Message[] {
  const { deferredCalls } = request;
  const results: Message[] = [];
  const lateResults: Message[] = [];
  for (const [id, call] of turn.calls) {
    if (call.deferredTurn === undefined) results.push(toResultMessage(call));
    else if (call.result) {
      lateResults.push(toLateResultMessage(call));
      // The model's next response continues from this call's result, so the call's runtime context applies again.
      request.context = call.context;
      state.revision++;
    }
    if (call.result && call.replies) call.replies = undefined;
    if (call.result) deferredCalls.delete(id);
    else deferredCalls.set(id, Object.assign(call, { deferredTurn: call.deferredTurn ?? turn.number }));
  }
  return results.concat(lateResults);
}

export const turnTransitions: Transitions<
  'content' | 'turn' | 'model' | 'context' | 'compaction' | 'token' | 'fallback'
> = {
  turn_started(state, event) {
    const request = getOpenRequest(state, event);
    assertValid(event.turnId && !request.turn, 'another turn is open');
    assertValid(event.data.turn === request.turns + 1, 'the turn is out of order');
    addReplyTurns(request, 1);
    state.totals.turns++;
    request.turn = {
      id: event.turnId,
      number: request.turns,
      response: undefined,
      calls: new Map(request.deferredCalls),
      started: new Set(),
      newMessages: [],
    };
    request.boundaryEventId = event.eventId;
  },
  turn_completed(state, event) {
    assertValid(getOpenTurn(state, event).response, 'the turn has no response');
    const [request, turn] = closeTurn(state, event);
    if (turn.calls.size === 0 && turn.response?.finishReason !== 'pause') request.answer = turn.response;
  },
  turn_deferred(state, event) {
    const turn = getOpenTurn(state, event);
    assertValid(turn.response && turn.started.size === 0, 'the turn has no response, or a call is running');
    // Unless an input joins the conversation next, the model has nothing to respond to.
    if (!needsModelResponse(state, turn)) getOpenRequest(state, event).answer = EMPTY_ANSWER;
    closeTurn(state, event);
    state.revision++;
  },
  turn_unanswered(state, event) {
    const [request, turn] = [getOpenRequest(state, event), getOpenTurn(state, event)];
    assertValid(!request.attempt && request.deferredCalls.size > 0, 'a model call is open, or no call is deferred');
    if (event.data.error) setReplyText(request, turn.response?.text ?? '', event.data.error);
    turn.response = EMPTY_ANSWER;
    request.answer = undefined;
    if (event.data.error && request.delay) request.delay = undefined;
  },
  turn_aborted(state, event) {
    const [request, turn] = closeTurn(state, event);
    // A turn interrupted by a crash or a handoff is repeated under the same number.
    if (turn.response || event.data.inputId || request.ending) return;
    addReplyTurns(request, -1);
    state.totals.turns--;
  },
  model_request_started(state, event) {
    const request = getOpenRequest(state, event);
    assertValid(!getOpenTurn(state, event).response, 'the turn already has a response');
    assertValid(event.modelAttemptId && !request.attempt, 'another model call is open');
    request.attempt = { id: event.modelAttemptId, ...event.data };
    state.promptSent = true;
    addWorkTime(request, event);
  },
  model_request_completed(state, event) {
    const turn = getOpenTurn(state, event);
    const attempt = state.request?.attempt;
    const request = settleAttempt(state, event);
    const { content, finishReason, finishDetail } = event.data;
    if (request.delay) request.delay = undefined;
    if (!content || !attempt) return;
    addMessage(state, toResponseMessage(turn.id, content, attempt));
    setReplyText(request, getText(content));
    const lastText = content.length > 1 ? content.findLast((part) => part.type === 'text')?.text : undefined;
    turn.response = {
      text: request.text,
      lastText: lastText === request.text ? undefined : lastText,
      finishReason,
      finishDetail,
    };
    request.takeovers = 0;
    state.wasLastResponseRefused = finishReason === 'refusal';
    let truncated = false;
    for (const part of content) {
      if (part.type !== 'tool_call') continue;
      truncated ||= part.invalid === 'truncated';
      const call: CallState = {
        part,
        input: part.input,
        status: 'scheduled',
        prepared: false,
        sideEffect: undefined,
        decision: undefined,
        pause: undefined,
        durable: undefined,
        result: undefined,
        error: undefined,
      };
      if (request.context) call.context = request.context;
      if (request.replies) call.replies = request.replies;
      turn.calls.set(part.id, call);
      request.calls.push(call);
      state.totals.toolCalls++;
    }
    request.truncations = truncated ? request.truncations + 1 : 0;
  },
  model_request_failed: settleAttempt,
  model_request_aborted(state, event) {
    getOpenTurn(state, event);
    const request = settleAttempt(state, event);
    const message = toPartialMessage(event);
    if (!message) return;
    state.messages.push(deepFreeze(message));
    setReplyText(request, getText(message.content));
  },
  token_estimate_calibrated(state, { data }) {
    state.tokenScale = data.scale;
  },
  context_ceiling_set(state, { data }) {
    state.contextCeilings.set(data.model, data.maxTokens);
  },
  fallback_activated(state, { data }) {
    state.fallback = data;
  },
  context_compacted(state, event) {
    const request = getOpenRequest(state, event);
    assertValid(!request.turn?.response, 'a tool round is open');
    const { data, eventId } = event;
    const compaction =
      'count' in data ? { ...data, text: addPendingCallsNote(data.text, request.deferredCalls) } : data;
    state.context = compactContext(state.context, compaction, eventId).map(deepFreeze);
    if (event.data.stage === 'summary') request.compactionFailures = 0;
    if ('count' in event.data) {
      // The summary removed the notices about changed instructions, and has invalidated the cached prefix anyway.
      state.instructions.prefix = state.instructions.latest;
      state.revision++;
    }
  },
  content_excluded(state, event) {
    assertValid(!getOpenRequest(state, event).turn?.response, 'a tool round is open');
    state.context = excludeParts(state.context, event.data.parts).map(deepFreeze);
  },
  compaction_failed(state, event) {
    getOpenRequest(state, event).compactionFailures++;
  },
};
