// The result of one input, which differs from the request's result once the request has received a message during a
// wait.
import { SdkError, toErrorInfo } from '../base/errors.ts';
import type { JsonValue } from '../base/json.ts';
import type { RunResult } from '../contracts/run-result.ts';
import type { InputState, RequestState, SessionState } from '../state/state.ts';
import { toRunResult } from './run-result.ts';

const createEmptyFields = (): Pick<RunResult, 'text' | 'usage' | 'toolCalls' | 'turns'> => ({
  text: '',
  usage: {},
  toolCalls: [],
  turns: 0,
});

/**
 * Returns `request` with the reply to `input`. If `input` is undefined, as for a signal or a decision, omits the
 * private replies to messages.
 */
export function getRequestView(request: RequestState, input: InputState | undefined): RequestState {
  if (!input)
    return request.replies?.every(({ isPrivate }) => isPrivate) ? getRequestView(request, request.input) : request;
  const firstReply = request.input.reply;
  const reply = input.status === 'pending' ? { text: '', turns: 0 } : (input.reply ?? firstReply);
  if (!reply) return request;
  // The output was parsed from the request's last response.
  const hasOutput = reply === firstReply || request.replies?.includes(reply);
  const outcome = request.outcome && !hasOutput ? { ...request.outcome, output: undefined } : request.outcome;
  return { ...request, text: reply.text, replyError: reply.error, outcome };
}

/** The result of an input that is queued behind the suspended request `request`. */
export function toQueuedResult(state: SessionState, request: RequestState): RunResult<JsonValue> {
  return { ...toRunResult(state, { ...request, replyError: undefined }), ...createEmptyFields(), isQueued: true };
}

/** The result of cancelling `input` before a request applied it. */
export function toCancelledResult(
  { sessionId, sequence, identity }: SessionState,
  input: InputState,
): RunResult<JsonValue> {
  const error = toErrorInfo(new SdkError('ABORTED', `Input "${input.id}" was cancelled.`));
  const requestId = input.requestId ?? '';
  const tenant = identity?.tenantId && { tenantId: identity.tenantId };
  return { sessionId, ...tenant, requestId, status: 'aborted', error, version: sequence, ...createEmptyFields() };
}
