import type { Awaitable } from '../base/json.ts';
import { raceSignal } from '../base/async.ts';

/** The events that cancel an operation, in addition to the end of its request. */
export interface CancellationTriggers {
  steer: boolean;
  handoff: boolean;
  /** If true, `maxWallTimeMs` can expire during the operation. */
  timed?: boolean;
}

/**
 * One cancellable unit of a request's work. Each operation has its own `AbortSignal`, so that listeners do not
 * accumulate on a shared signal.
 */
export class Operation {
  readonly triggers: CancellationTriggers;
  /** Set when the operation is cancelled. */
  reason: Error | undefined;
  hasEnded = false;
  readonly #onEnd: () => void;
  #controller: AbortController | undefined;
  #rejectWait: ((reason: Error) => void) | undefined;

  constructor(triggers: CancellationTriggers, onEnd: () => void) {
    this.triggers = triggers;
    this.#onEnd = onEnd;
  }

  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.reason) this.#controller.abort(this.reason);
    }
    return this.#controller.signal;
  }

  cancelOperation(reason: Error): void {
    if (this.reason) return;
    this.reason = reason;
    this.#controller?.abort(reason);
  }

  /** Cancels the operation, and rejects `waitUntilSettled` without waiting for its work. */
  abandonOperation(reason: Error): void {
    this.cancelOperation(reason);
    this.#rejectWait?.(this.reason ?? reason);
  }

  throwIfCancelled(): void {
    if (this.reason) throw this.reason;
  }

  /** Waits for `work` even after cancellation. Only `abandonOperation` ends the wait early. */
  waitUntilSettled<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#rejectWait = reject;
      work.then(resolve, reject);
    });
  }

  /** Waits for `work`, or rejects with `reason` as soon as the operation is cancelled. */
  raceCancellation<T>(work: Awaitable<T>): Promise<T> {
    return raceSignal(Promise.resolve(work), this.signal);
  }

  endOperation(): void {
    if (!this.hasEnded) this.#onEnd();
    this.hasEnded = true;
  }
}
