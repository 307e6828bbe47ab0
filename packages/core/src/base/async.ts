import type { Clock } from './clock.ts';

/** Calls `listener` when `signal` aborts, or at once if already aborted. Returns a function that removes `listener`. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener('abort', listener, { once: true });
  return () => signal?.removeEventListener('abort', listener);
}

/** Settles as `work` does, or rejects with the reason of `signal` if it aborts first. */
export function raceSignal<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const detach = onAbort(signal, () => reject(signal.reason));
    void work.then(resolve, reject).finally(detach);
  });
}

/** Waits for `delayMs`, or rejects with the signal's reason. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = clock.setTimer(delayMs, () => {
      detach();
      resolve();
    });
    const detach = onAbort(signal, () => {
      cancel();
      reject(signal?.reason);
    });
  });
}

export interface Deadline {
  clock: Clock;
  timeoutMs: number;
  /** Creates the error to reject with after `timeoutMs`. */
  createTimeoutError(): Error;
  signal?: AbortSignal;
}

/** Runs `work` with its own signal. Rejects after `timeoutMs` or on abort, even if `work` ignores the signal. */
export async function runWithDeadline<T>(
  deadline: Deadline,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  deadline.signal?.throwIfAborted();
  const controller = new AbortController();
  const outcome = createDeferred<T>();
  const abandonWork = (reason: unknown): void => {
    controller.abort(reason);
    outcome.reject(reason);
  };
  const detach = onAbort(deadline.signal, () => abandonWork(deadline.signal?.reason));
  const cancel = deadline.clock.setTimer(deadline.timeoutMs, () => abandonWork(deadline.createTimeoutError()));
  try {
    Promise.resolve(work(controller.signal)).then(outcome.resolve, outcome.reject);
  } catch (error) {
    outcome.reject(error);
  }
  try {
    return await outcome.promise;
  } finally {
    cancel();
    detach();
  }
}

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function createDeferred<T = void>(): Deferred<T> {
  let resolve!: Deferred<T>['resolve'];
  let reject!: Deferred<T>['reject'];
  const promise = new Promise<T>((onValue, onError) => {
    resolve = onValue;
    reject = onError;
  });
  return { promise, resolve, reject };
}

/**
 * Returns a function that runs `task` with at most one run in progress and one queued. All calls made during a run share
 * the next one, and each settles with the run that started after it.
 */
export function coalesceCalls(task: () => Promise<void>): () => Promise<void> {
  let latest: Promise<void> = Promise.resolve();
  let queued: Promise<void> | undefined;
  const startQueued = (): Promise<void> => {
    queued = undefined;
    return task();
  };
  return () => (queued ??= latest = latest.then(startQueued, startQueued));
}
