import type { DurableEventData } from '../contracts/durable-events.ts';
import { type ErrorInfo, SdkError, toErrorInfo } from '../base/errors.ts';
import { getOpenCalls, getRequestInputs, getSubagentId } from '../state/queries.ts';
import { addEffectsNote } from '../state/durable-calls.ts';
import type { SessionLog } from './session-log.ts';
import type { CallState } from '../state/state.ts';

type TerminalEventType = 'request_completed' | 'request_stopped' | 'request_failed' | 'request_interrupted';

export const MAY_HAVE_HAPPENED = 'It had already started, so it may have happened. Check before trying it again.';
export const SUBAGENT_MAY_HAVE_ACTED =
  'The subagent may already have done some of its work. Check before repeating it.';

/** Records `tool_cancelled` for a call that will not run, or whose result will not be awaited. */
export function cancelCall(log: SessionLog, call: CallState, reason: string): void {
  const error = toErrorInfo(
    new SdkError('TOOL_CANCELLED', `This call was cancelled: ${reason} ${describeCancellationOutcome(log, call)}`),
  );
  log.recordEvent('tool_cancelled', { error: addEffectsNote(call, error) }, { toolAttemptId: call.part.id });
}

function describeCancellationOutcome({ state }: SessionLog, { part, status, sideEffect }: CallState): string {
  if (state.subagents.has(getSubagentId(part.id))) return SUBAGENT_MAY_HAVE_ACTED;
  if (status === 'started' && sideEffect === 'non_idempotent') return MAY_HAVE_HAPPENED;
  // An idempotent call is scheduled again after a crash, whatever its earlier attempt did.
  return status === 'scheduled' && sideEffect !== 'idempotent' ? 'It did not run.' : 'It did not finish.';
}

/** Aborts a turn whose model call was interrupted by a crash or a handoff. Deferred calls stay open. */
export function abandonTurn(log: SessionLog): void {
  if (!log.state.request?.turn) return;
  abandonModelCall(log);
  log.recordEvent('turn_aborted', {});
}

/** Returns to the deferred calls without a model response. `error` is set if a required response failed. */
export function skipResponse(log: SessionLog, error?: ErrorInfo): void {
  const { request } = log.state;
  if (request && !request.turn)
    log.recordEvent('turn_started', { turn: request.turns + 1 }, { turnId: log.createId('turn') });
  abandonModelCall(log);
  for (const call of getOpenCalls(log.state))
    if (error && call.deferredTurn === undefined) cancelCall(log, call, error.message);
  log.recordEvent('turn_unanswered', { error });
}

function abandonModelCall(log: SessionLog): void {
  const modelAttemptId = log.state.request?.attempt?.id;
  if (modelAttemptId) log.recordEvent('model_request_aborted', { reason: 'abandoned' }, { modelAttemptId });
}

/** Aborts the open turn. Each open call gets a result, because providers reject a call without a result. */
function cancelOpenCalls(log: SessionLog, reason: string): void {
  const { request } = log.state;
  if (!request?.turn && request?.deferredCalls.size) skipResponse(log);
  abandonModelCall(log);
  for (const call of getOpenCalls(log.state)) cancelCall(log, call, reason);
  abandonTurn(log);
}

/** Stages the request's terminal event. Steers that were not applied become queued inputs. */
export function endRequest<Type extends TerminalEventType>(
  log: SessionLog,
  type: Type,
  data: DurableEventData[Type],
): void {
  if (log.state.request?.deferredCalls.size) cancelOpenCalls(log, 'Its request ended.');
  for (const { id: inputId } of getRequestInputs(log.state)) log.recordEvent('input_retargeted', { inputId });
  log.recordEvent(type, data, { causationEventId: log.state.request?.boundaryEventId });
}

/** Ends the open request with `error`. Its operations and subagents must already have stopped. */
export function failRequest(log: SessionLog, error: ErrorInfo): void {
  const { request } = log.state;
  if (!request) return;
  cancelOpenCalls(log, error.message);
  if (log.state.queue.includes(request.input)) log.recordEvent('input_dropped', { inputId: request.input.id, error });
  endRequest(log, error.code === 'ABORTED' ? 'request_interrupted' : 'request_failed', { error });
}
