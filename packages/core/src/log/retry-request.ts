import { SdkError } from '../base/errors.ts';
import type { RequestState, SessionState } from '../state/state.ts';

/** Returns the request that a `retry` command reopens, or throws if the latest request is not retryable. */
export function getRetryableRequest({ sessionId, lastRequest }: SessionState, requestId?: string): RequestState {
  if (!lastRequest) throw new SdkError('REQUEST_NOT_RETRYABLE', `Session "${sessionId}" has had no request to retry.`);
  if (requestId !== undefined && requestId !== lastRequest.id) {
    throw new SdkError(
      'SESSION_REQUEST_MISMATCH',
      `"requestId" is "${requestId}", but only the latest request, "${lastRequest.id}", can be retried.`,
    );
  }
  const problem = findRetryProblem(lastRequest);
  if (!problem) return lastRequest;
  throw new SdkError('REQUEST_NOT_RETRYABLE', `Request "${lastRequest.id}" cannot be retried: ${problem}.`);
}

/** Returns why a `retry` command would be refused, or undefined if the request is retryable. */
export function findRetryProblem({ outcome, input, isRewound }: RequestState): string | undefined {
  if (outcome?.status !== 'failed') return `its status is "${outcome?.status ?? 'open'}"; expected "failed"`;
  if (isRewound) return 'the session was rewound after it';
  const isInputMissing = input.status === 'dropped' || outcome.error?.code === 'INPUT_REFUSED';
  return isInputMissing ? "its input is not in the model's context. Send the message again" : undefined;
}
