import { setImmediate } from 'node:timers/promises';
import { createSystemClock } from '@longhaul/core/internal';

/** A manually advanced clock. `freeze` advances it without running timers, as in a stopped process. */
export function createManualClock() {
  let time = 0;
  const timers = new Set();
  return {
    ...createSystemClock(),
    timers,
    now: () => 1_700_000_000_000 + time,
    monotonic: () => time,
    setTimer(delayMs, callback) {
      const timer = { at: time + delayMs, callback };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    freeze(ms) {
      time += ms;
    },
    async advance(ms) {
      const end = time + ms;
      for (;;) {
        await setImmediate();
        const [due] = [...timers].filter((timer) => timer.at <= end).sort((a, b) => a.at - b.at);
        if (!due) break;
        timers.delete(due);
        time = Math.max(time, due.at);
        due.callback();
      }
      time = end;
    },
  };
}
