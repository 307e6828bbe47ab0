import type { Clock } from 'longhaul';
import { createTestClock } from 'longhaul/testing';

export interface TimeScale {
  startedAt: number;
  /** How many times faster than real time the clock runs. */
  speed: number;
}

/** Processes that pass the same `TimeScale` agree on the time. */
export function createScaledClock({ startedAt, speed }: TimeScale): Clock {
  const system = createTestClock();
  return {
    ...system,
    now: () => startedAt + (Date.now() - startedAt) * speed,
    setTimer: (delayMs, callback, options) => system.setTimer(delayMs / speed, callback, options),
  };
}
