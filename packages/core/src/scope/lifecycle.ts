import { createDeferred, type Deferred } from '../base/async.ts';
import type { Clock } from '../base/clock.ts';

/**
 * `open` accepts work. `draining` accepts none, and waits for running work. `failed` cannot append to the log.
 * `released` is final: the session is giving up, or has given up, its lease.
 */
export type LifecycleStatus = 'open' | 'draining' | 'failed' | 'released';

interface Deadline {
  /** The expiry time, in milliseconds on the monotonic clock. */
  expiresAt: number;
  cancelTimer(): void;
}

/** The shutdown state of one open session, and the one deadline after which running work is abandoned. */
export class Lifecycle {
  readonly #clock: Clock;
  readonly #onChange: () => void;
  #status: LifecycleStatus = 'open';
  #haltReason: Error | undefined;
  #deadline: Deadline | 'expired' | undefined;
  #expiry: Deferred<void> | undefined;
  #waiterCount = 0;

  /** `onChange` is called when work is halted and when the deadline expires. */
  constructor(clock: Clock, onChange: () => void) {
    this.#clock = clock;
    this.#onChange = onChange;
  }

  get status(): LifecycleStatus {
    return this.#status;
  }

  get isOpen(): boolean {
    return this.#status === 'open';
  }

  /** Set once this process must stop working on the open request without ending it: a handoff, or a failed log. */
  get haltReason(): Error | undefined {
    return this.#haltReason;
  }

  get hasDeadline(): boolean {
    return this.#deadline !== undefined;
  }

  get isExpired(): boolean {
    return this.#deadline === 'expired';
  }

  /** Stops accepting work. Running work continues. */
  beginDraining(): void {
    if (this.isOpen) this.#status = 'draining';
  }

  /** Stops accepting work, and cancels the running work that another process can safely repeat. */
  haltExecution(reason: Error): void {
    this.beginDraining();
    this.#haltReason ??= reason;
    this.#onChange();
  }

  markFailed(error: Error): void {
    if (this.#status !== 'released') this.#status = 'failed';
    this.haltExecution(error);
  }

  markReleased(): void {
    this.#status = 'released';
  }

  /**
   * Runs `work` with the deadline at most `timeoutMs` from now. Concurrent callers share the deadline, so a later
   * caller can shorten it. It is cleared when the last of them returns.
   */
  async waitWithTimeout<T>(timeoutMs: number | undefined, work: () => Promise<T>): Promise<T> {
    this.#waiterCount++;
    if (timeoutMs !== undefined) this.#shortenDeadline(timeoutMs);
    try {
      return await work();
    } finally {
      if (--this.#waiterCount === 0) this.#setDeadline(undefined);
    }
  }

  /** Resolves when the deadline expires. */
  async waitForExpiry(): Promise<void> {
    if (!this.isExpired) await (this.#expiry ??= createDeferred()).promise;
  }

  /** Expires the deadline now. A subagent's session has no timer of its own, and expires with its parent. */
  expireDeadline(): void {
    this.#setDeadline('expired');
    this.#expiry?.resolve();
    this.#expiry = undefined;
    this.#onChange();
  }

  #shortenDeadline(timeoutMs: number): void {
    const expiresAt = this.#clock.monotonic() + timeoutMs;
    if (this.#deadline === 'expired' || (this.#deadline && this.#deadline.expiresAt <= expiresAt)) return;
    this.#setDeadline({ expiresAt, cancelTimer: this.#clock.setTimer(timeoutMs, () => this.expireDeadline()) });
  }

  #setDeadline(deadline: Deadline | 'expired' | undefined): void {
    if (typeof this.#deadline === 'object') this.#deadline.cancelTimer();
    this.#deadline = deadline;
  }
}
