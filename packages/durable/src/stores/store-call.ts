import { type Clock, isSdkError, SdkError } from '@longhaul/core';
import { getErrorMessage, onAbort, runWithDeadline, sleep } from '@longhaul/core/internal';

export const DEFAULT_STORE_TIMEOUT_MS = 15_000;
const DEFAULT_TIMEOUT_SOURCE = `set by "storeTimeoutMs", or by an agent's "durableStoreTimeoutMs"`;
const MIN_ATTEMPTS = 3;
const INITIAL_BACKOFF_MS = 25;
const MAX_BACKOFF_MS = 500;

export interface CallPolicy {
  clock: Clock;
  /** The deadline of one attempt, and also the period during which an unreachable store is retried. */
  timeoutMs: number;
  /** Tells the reader of a timeout error what sets `timeoutMs`. Default: the store timeout options. */
  timeoutSource?: string;
  /** Rejects the call with the signal's reason. */
  signal?: AbortSignal;
  /** Makes at least three attempts, even if they take longer than `timeoutMs` in total. */
  retryOnTimeout?: boolean;
}

/** Makes an idempotent store call under a deadline, and retries it with backoff after transient failures. */
export async function callStore<T>(
  policy: CallPolicy,
  call: (signal: AbortSignal, attempt: number) => Promise<T>,
): Promise<T> {
  const { clock, timeoutMs, signal, retryOnTimeout } = policy;
  const startedAt = clock.monotonic();
  for (let attempt = 1; ; attempt++) {
    try {
      return await callStoreOnce(policy, (attemptSignal) => call(attemptSignal, attempt));
    } catch (error) {
      signal?.throwIfAborted();
      const hasAttemptsLeft = attempt < MIN_ATTEMPTS;
      const hasTimeLeft = clock.monotonic() - startedAt < timeoutMs;
      const shouldRetry = isOutage(error)
        ? hasTimeLeft || (retryOnTimeout && hasAttemptsLeft)
        : isPossiblyTransient(error) && hasAttemptsLeft;
      if (!shouldRetry) throw toStoreError(error);
    }
    const backoffMs = Math.min(MAX_BACKOFF_MS, INITIAL_BACKOFF_MS * 2 ** (attempt - 1), timeoutMs);
    await sleep(clock, backoffMs * (0.5 + clock.random() / 2), signal);
  }
}

/** Makes one attempt at a store call, under the policy's deadline. */
export function callStoreOnce<T>(
  { clock, timeoutMs, timeoutSource = DEFAULT_TIMEOUT_SOURCE, signal }: CallPolicy,
  call: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const createTimeoutError = (): SdkError => createStoreTimeoutError(timeoutMs, timeoutSource);
  return runWithDeadline({ clock, timeoutMs, signal, createTimeoutError }, call);
}

/** Calls `listen` as a store call. If an attempt succeeds after its deadline or an abort, its listener is removed. */
export function startListening(policy: CallPolicy, listen: () => Promise<() => void>): Promise<() => void> {
  return callStore(policy, async (signal) => {
    const stopListening = await listen();
    onAbort(signal, stopListening);
    return stopListening;
  });
}

/** Gives a custom store's own errors an error code. */
export function toStoreError(cause: unknown): SdkError {
  if (isSdkError(cause)) return cause;
  return new SdkError('DURABLE_STORE_UNAVAILABLE', `The store failed: ${getErrorMessage(cause)}`, { cause });
}

function isOutage(error: unknown): boolean {
  if (isSdkError(error, 'DURABLE_STORE_UNAVAILABLE')) return error.failureClass !== 'permanent';
  return isSdkError(error, 'DURABLE_STORE_TIMEOUT');
}

function isPossiblyTransient(error: unknown): boolean {
  return !isSdkError(error) || error.code === 'SESSION_JSONL_WRITE_FAILED';
}

function createStoreTimeoutError(timeoutMs: number, timeoutSource: string): SdkError {
  return new SdkError(
    'DURABLE_STORE_TIMEOUT',
    `The store did not respond within ${timeoutMs} ms (${timeoutSource}). Check that it is running and not overloaded.`,
  );
}
