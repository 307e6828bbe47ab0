import { setImmediate } from 'node:timers/promises';
import * as v from 'valibot';
import { type Clock, createSystemClock } from '../base/clock.ts';
import { parseOptions } from '../base/parse-options.ts';
import { milliseconds, timestamp } from '../contracts/durable-tool.ts';

/** A clock whose `now()` changes only in `advance`. */
export interface TestClock extends Clock {
  /** Moves `now()` forward, and fires the timers that become due, in order. It does not wait for the work that they start. */
  advance(durationMs: number): Promise<void>;
}

interface Timer {
  dueAt: number;
  fireTimer(): void;
}

/**
 * Creates a clock for the `clock` option of agents, stores, workers and clients. Its timers also fire in real time, so
 * polling and lease renewal keep working between calls of `advance`. `now` defaults to the current time.
 */
export function createTestClock({ now = Date.now() }: { now?: Date | number } = {}): TestClock {
  const system = createSystemClock();
  const timers = new Set<Timer>();
  let time = parseOptions(v.object({ now: timestamp }), { now }, 'createTestClock()').now;
  return {
    ...system,
    now: () => time,
    setTimer(delayMs, callback, options) {
      const cancelTimer = (): void => {
        timers.delete(timer);
        cancelSystemTimer();
      };
      const fireTimer = (): void => {
        cancelTimer();
        callback();
      };
      const timer = { dueAt: time + delayMs, fireTimer };
      const cancelSystemTimer = system.setTimer(delayMs, fireTimer, options);
      timers.add(timer);
      return cancelTimer;
    },
    async advance(durationMs) {
      parseOptions(milliseconds, durationMs, 'The durationMs of advance()', 'INPUT_INVALID');
      await setImmediate();
      time += durationMs;
      const dueTimers = [...timers].filter(({ dueAt }) => dueAt <= time).sort((a, b) => a.dueAt - b.dueAt);
      for (const timer of dueTimers) {
        if (timers.has(timer)) timer.fireTimer();
        await setImmediate();
      }
    },
  };
}
