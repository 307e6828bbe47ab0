import { createDeferred, raceSignal } from '../base/async.ts';
import type { Clock } from '../base/clock.ts';
import { SdkError } from '../base/errors.ts';
import { DEFAULT_LEASE_TIMEOUT_MS, isLeaseConflict, retryOnLeaseConflict } from '../scope/lease-wait.ts';

export interface LeaseQueueOptions {
  /** Default `DEFAULT_LEASE_TIMEOUT_MS`. */
  timeoutMs?: number;
  /** The wait rejects with `ABORTED` when one of these signals aborts. */
  signals: (AbortSignal | undefined)[];
}

/** Orders this process's callers while another process holds a session's lease, so their inputs keep their order. */
export class LeaseQueue {
  readonly #clock: Clock;
  /** By session id, a promise that resolves when every caller now in the queue has left it. */
  readonly #tails = new Map<string, Promise<unknown>>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Calls `open`. After a lease conflict, or behind earlier callers, retries in turn until `closeSignal` aborts. */
  async openInTurn<T>(
    sessionId: string,
    { timeoutMs = DEFAULT_LEASE_TIMEOUT_MS, signals }: LeaseQueueOptions,
    closeSignal: AbortSignal,
    open: () => Promise<T>,
  ): Promise<T> {
    try {
      if (!this.#tails.has(sessionId)) return await open();
    } catch (error) {
      if (!isLeaseConflict(error)) throw error;
    }
    const signal = AbortSignal.any([closeSignal, ...signals.filter((each) => each !== undefined)]);
    try {
      return await this.#waitAndOpen(sessionId, timeoutMs, signal, open);
    } catch (error) {
      if (closeSignal.aborted || error !== signal.reason) throw error;
      throw new SdkError('ABORTED', `The run was aborted while it waited for the lease of session "${sessionId}".`);
    }
  }

  async #waitAndOpen<T>(sessionId: string, timeoutMs: number, signal: AbortSignal, open: () => Promise<T>): Promise<T> {
    const clock = this.#clock;
    const deadline = clock.monotonic() + timeoutMs;
    const previous = this.#tails.get(sessionId);
    const finished = createDeferred();
    const tail: Promise<unknown> = Promise.all([previous, finished.promise]).then(
      () => this.#tails.get(sessionId) === tail && this.#tails.delete(sessionId),
    );
    this.#tails.set(sessionId, tail);
    // A caller that times out in the queue still calls `open` once, so that the error names the lease holder.
    const timeout = createDeferred();
    const cancelTimer = clock.setTimer(timeoutMs, timeout.resolve);
    try {
      await raceSignal(Promise.race([previous, timeout.promise]), signal);
      return await retryOnLeaseConflict(clock, { timeoutMs: deadline - clock.monotonic(), signal }, open);
    } finally {
      cancelTimer();
      finished.resolve();
    }
  }
}
