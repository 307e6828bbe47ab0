import type { Clock } from '@longhaul/core';

/** Calls `onDue` at the earliest time that was passed to `scheduleWakeUp` since the last call of `onDue`. */
export class WakeTimer {
  readonly #clock: Clock;
  readonly #onDue: () => void;
  #wakeAt = Infinity;
  #cancel: (() => void) | undefined;

  constructor(clock: Clock, onDue: () => void) {
    this.#clock = clock;
    this.#onDue = onDue;
  }

  scheduleWakeUp(wakeAt: number, minDelayMs = 0): void {
    if (!(wakeAt < this.#wakeAt)) return;
    this.clearTimer();
    this.#wakeAt = wakeAt;
    this.#cancel = this.#clock.setTimer(Math.max(minDelayMs, wakeAt - this.#clock.now()), () => {
      this.clearTimer();
      this.#onDue();
    });
  }

  clearTimer(): void {
    this.#cancel?.();
    this.#wakeAt = Infinity;
  }
}
