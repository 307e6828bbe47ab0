import type { ErrorInfo } from '../base/errors.ts';
import type { RetryOptions } from '../contracts/provider.ts';
import type { DelayCause } from '../contracts/waits.ts';
import type { RequestState } from '../state/state.ts';
import type { SessionScope } from './session-scope.ts';

const DEFAULT_RETRY: Required<RetryOptions> = {
  maxAttempts: 4,
  baseDelayMs: 1_000,
  maxDelayMs: 60_000,
  maxOutageMs: 3_600_000,
};
/** Each delay appends to the log, so this minimum prevents a busy loop when the `retry` delays are 0. */
const MIN_DELAY_MS = 25;

const LOG_MESSAGES: Record<DelayCause, string> = {
  provider: 'The model provider is unavailable, so the request waits and is retried',
  resolve_session: 'resolveSession() failed, so the request waits and is retried',
};

/** Returns `options` with the defaults filled in. */
export function getRetryOptions(options: RetryOptions | undefined): Required<RetryOptions> {
  return {
    maxAttempts: options?.maxAttempts ?? DEFAULT_RETRY.maxAttempts,
    baseDelayMs: options?.baseDelayMs ?? DEFAULT_RETRY.baseDelayMs,
    maxDelayMs: options?.maxDelayMs ?? DEFAULT_RETRY.maxDelayMs,
    maxOutageMs: options?.maxOutageMs ?? DEFAULT_RETRY.maxOutageMs,
  };
}

/** Returns the number of consecutive delays that `cause` has caused. */
export function getDelayCount(request: RequestState | undefined, cause: DelayCause): number {
  return request?.delay?.cause === cause ? request.delay.count : 0;
}

/** Suspends the open request on a durable timer. The delay doubles each time, with jitter, up to `retry.maxDelayMs`. */
export function delayRequest({ agent, log }: SessionScope, cause: DelayCause, error: ErrorInfo): void {
  const { clock, logger, options } = agent;
  const { maxAttempts, baseDelayMs, maxDelayMs } = getRetryOptions(options.provider.retry);
  const { retryAfterMs = 0 } = error;
  const delayCount = getDelayCount(log.state.request, cause);
  // An outage continues the backoff of the attempts that preceded it.
  const exponent = delayCount + (cause === 'provider' ? maxAttempts - 1 : 0);
  const backoffMs = Math.max(Math.max(baseDelayMs, MIN_DELAY_MS) * 2 ** exponent, retryAfterMs * 2);
  const longestMs = Math.max(MIN_DELAY_MS, Math.min(maxDelayMs, backoffMs));
  // The jitter range is never empty, so that requests that failed together do not retry together.
  const shortestMs = Math.max(longestMs / 2, retryAfterMs < longestMs ? retryAfterMs : 0);
  const delayMs = Math.round(shortestMs + clock.random() * (longestMs - shortestMs));
  log.recordEvent('request_delayed', { cause, error, wakeAt: Math.ceil(clock.now() + delayMs) });
  const fields = { sessionId: log.state.sessionId, delayMs, delayCount: delayCount + 1, error: error.message };
  logger[delayCount === 0 ? 'warn' : 'info'](LOG_MESSAGES[cause], fields);
}
