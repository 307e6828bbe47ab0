import type { LogListener } from '../log/session-log.ts';
import { fireDueTimers } from '../log/timers.ts';
import type { ActiveRequest } from '../request/active-request.ts';
import { getNextTimerAt } from '../state/waits.ts';

/** Fires the timers that become due while the loop is busy with other work. Returns a function that stops watching. */
export function watchTimers(run: ActiveRequest): () => void {
  const { log, session } = run;
  let cancelTimer: (() => void) | undefined;
  const scheduleTimer = (): void => {
    cancelTimer?.();
    const wakeAt = getNextTimerAt(log.state);
    cancelTimer =
      wakeAt === undefined ? undefined : log.clock.setTimer(Math.max(0, wakeAt - log.clock.now()), fireTimer);
  };
  const fireTimer = (): void => {
    if (run.haltReason || run.state.ending) return;
    fireDueTimers(log);
    session.subagents.startRunnable();
    run.cancelInterruptedOperations();
    scheduleTimer();
  };
  const listener: LogListener = {
    onStaged({ type, data }) {
      const mayAddTimer =
        type === 'permission_requested'
          ? data.expiresAt !== undefined
          : type === 'tool_paused' || type === 'input_delayed' || type === 'subagent_waiting';
      if (mayAddTimer) scheduleTimer();
    },
  };
  log.listeners.add(listener);
  scheduleTimer();
  return () => {
    log.listeners.delete(listener);
    cancelTimer?.();
  };
}
