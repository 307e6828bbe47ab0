import { copyJson, type JsonValue } from '../base/json.ts';
import type { RunResult, ToolCallRecord } from '../contracts/run-result.ts';
import type { StreamEventBody } from '../contracts/stream-events.ts';
import { getPendingDecisions, getSuspendedStatus } from '../state/queries.ts';
import { getPendingWaits } from '../state/waits.ts';
import type { CallState, RequestState, SessionState } from '../state/state.ts';

/** The result of a request that has ended or is suspended. */
export function toRunResult(state: SessionState, request: RequestState): RunResult<JsonValue> {
  const { status = getSuspendedStatus(state), output, ...details } = request.outcome ?? {};
  const result = {
    sessionId: state.sessionId,
    requestId: request.id,
    status,
    text: request.text,
    usage: request.usage,
    toolCalls: request.calls.map(toToolCallRecord),
    turns: request.turns,
    version: state.sequence,
    ...details,
    // The event that ends a request carries the error or stop reason of its status.
  } as RunResult<JsonValue>;
  if (output !== undefined) result.output = output;
  if (state.identity?.tenantId !== undefined) result.tenantId = state.identity.tenantId;
  return request.outcome ? result : Object.assign(result, describeSuspension(state, request));
}

function describeSuspension(
  state: SessionState,
  { replyError: error }: RequestState,
): Pick<RunResult, 'pendingDecisions' | 'waits' | 'error'> {
  const waits = getPendingWaits(state);
  if (state.openDecisions.size === 0) return { waits, ...(error && { error }) };
  return { pendingDecisions: getPendingDecisions(state), ...(waits.length > 0 && { waits }), ...(error && { error }) };
}

function toToolCallRecord({ part, input, result, error }: CallState): ToolCallRecord {
  const record: ToolCallRecord = { id: part.id, name: part.name, input: copyJson(input) };
  if (result) record.output = result.content;
  return error ? { ...record, isError: true, error } : record;
}

/** The last event of a request's stream. */
export function toTerminalEvent(state: SessionState, request: RequestState): StreamEventBody {
  const { outcome, text: content, block } = request;
  const error = outcome?.error ?? block;
  if (error) {
    const { name: _name, cause: _cause, ...fields } = error;
    return { type: 'error', ...fields, ...(outcome ? {} : { blocked: true }) };
  }
  if (!outcome)
    return { type: 'result', subtype: getSuspendedStatus(state), content, ...describeSuspension(state, request) };
  const { status, output, ...stop } = outcome;
  const subtype = status === 'stopped' ? 'stopped' : 'success';
  return { type: 'result', subtype, content, ...stop, ...(output === undefined ? {} : { output }) };
}
