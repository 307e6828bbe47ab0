import { createDeferred } from '../base/async.ts';
import type { Clock } from '../base/clock.ts';
import { SdkError } from '../base/errors.ts';
import type { Lifecycle } from './lifecycle.ts';

/** How long a close or handoff without `timeoutMs` waits for cancelled callbacks before it is refused. */
const GRACE_MS = 250;

/** Tracks permission and confirmation callbacks that are still running after their request was cancelled. */
export class PendingCallbacks {
  readonly #running = new Set<Promise<unknown>>();

  trackCallback(callback: Promise<unknown>): void {
    const removeCallback = (): boolean => this.#running.delete(callback);
    this.#running.add(callback);
    callback.then(removeCallback, removeCallback);
  }

  assertNone(): void {
    if (this.#running.size === 0) return;
    throw new SdkError(
      'SESSION_CLEANUP_PENDING',
      `${this.#running.size} permissionHandler or confirmationHandler call(s) ignored the abort signal and are still ` +
        'running. Retry after they return, or close with { timeoutMs }.',
    );
  }

  /**
   * Waits for the running callbacks until the deadline of `lifecycle`. With no deadline, waits `GRACE_MS` and throws
   * `SESSION_CLEANUP_PENDING` if a callback is still running.
   */
  async waitForCallbacks(clock: Clock, lifecycle: Lifecycle): Promise<void> {
    if (this.#running.size === 0) return;
    const grace = createDeferred();
    const cancelTimer = clock.setTimer(GRACE_MS, () => lifecycle.hasDeadline || grace.resolve());
    await Promise.race([Promise.allSettled(this.#running), lifecycle.waitForExpiry(), grace.promise]);
    cancelTimer();
    if (!lifecycle.hasDeadline) this.assertNone();
  }
}
