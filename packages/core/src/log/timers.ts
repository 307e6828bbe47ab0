import { getExpirableDecisions, getPendingWaits } from '../state/waits.ts';
import { acceptDueInputs } from './accept-input.ts';
import type { SessionLog } from './session-log.ts';

/** Resolves as `expired` each open decision whose `expiresAt` has passed. */
export function expireDueDecisions(log: SessionLog): void {
  for (const { approvalId, expiresAt = Infinity } of getExpirableDecisions(log.state)) {
    if (expiresAt <= log.clock.now()) log.recordEvent('permission_resolved', { approvalId, outcome: 'expired' });
  }
}

/** Records the timers and expiries that are due. No other function wakes a session by time. */
export function fireDueTimers(log: SessionLog): void {
  if (log.state.request?.phase === 'blocked') return;
  expireDueDecisions(log);
  if (log.state.delayedInputs.size > 0) acceptDueInputs(log);
  const now = log.clock.now();
  if (getPendingWaits(log.state).some(({ wakeAt = Infinity }) => wakeAt <= now))
    log.recordEvent('timer_fired', { now });
}
