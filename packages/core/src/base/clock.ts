import { randomBytes } from 'node:crypto';

/** The source of time, random numbers and ids. Replacing it makes a run deterministic. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Milliseconds on a monotonic clock. */
  monotonic(): number;
  /** Calls `callback` once after `delayMs`, and returns a function that cancels it. */
  setTimer(delayMs: number, callback: () => void, options?: { unref?: boolean }): () => void;
  /** Calls `callback` once the promise jobs now pending have run, and returns a function that cancels it. */
  defer(callback: () => void): () => void;
  /** Returns a random number in [0, 1). */
  random(): number;
  /** Returns a globally unique alphanumeric id. */
  uniqueId(): string;
}

/** A longer delay overflows Node's timers, which then fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
const ID_BYTES = 10;

/** Creates a clock backed by the system's time, timers and random source. */
export function createSystemClock(): Clock {
  let entropy = '';
  let offset = 0;
  return {
    now: () => Date.now(),
    monotonic: () => performance.now(),
    setTimer(delayMs, callback, options) {
      let timer: NodeJS.Timeout;
      const startTimer = (remainingMs: number): void => {
        const overflowMs = remainingMs - MAX_TIMER_MS;
        timer = overflowMs > 0 ? setTimeout(startTimer, MAX_TIMER_MS, overflowMs) : setTimeout(callback, remainingMs);
        if (options?.unref) timer.unref();
      };
      startTimer(delayMs);
      return () => clearTimeout(timer);
    },
    defer(callback) {
      const immediate = setImmediate(callback);
      return () => clearImmediate(immediate);
    },
    random: () => Math.random(),
    uniqueId() {
      if (offset === entropy.length) {
        entropy = randomBytes(ID_BYTES * 64).toString('hex');
        offset = 0;
      }
      offset += ID_BYTES * 2;
      return entropy.slice(offset - ID_BYTES * 2, offset);
    },
  };
}
