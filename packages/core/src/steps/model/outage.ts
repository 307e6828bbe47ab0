import type { ErrorInfo } from '../../base/errors.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import { getRetryOptions } from '../../scope/request-delay.ts';

/** Ends a turn whose attempts have run out, so that its request waits on a durable timer instead of failing. */
export class OutageInterruption extends Error {
  readonly failure: ErrorInfo;

  constructor(failure: ErrorInfo) {
    super(failure.message);
    this.failure = failure;
  }
}

/** True on a worker, until the request has waited `retry.maxOutageMs` without a model response. */
export function canWaitForOutage({ session: { agent, isOnWorker }, state: { delay } }: ActiveRequest): boolean {
  const waitedMs = delay?.cause === 'provider' ? agent.clock.now() - delay.startedAt : 0;
  return isOnWorker && waitedMs < getRetryOptions(agent.options.provider.retry).maxOutageMs;
}
