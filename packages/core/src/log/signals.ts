import { SdkError } from '../base/errors.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { SubagentState } from '../state/state.ts';
import { findSignal, getPendingWaits } from '../state/waits.ts';
import type { SessionLog } from './session-log.ts';

const MAX_STORED_SIGNALS = 1_000;

/** Stages `signal_received`, or throws `SIGNAL_QUEUE_FULL`. */
export function acceptSignal(
  log: SessionLog,
  { name, payload = null, sentAt = Infinity }: Extract<SessionCommand, { type: 'signal' }>,
): void {
  const { state } = log;
  // A full queue of unconsumed signals must not block a signal that a call is waiting for.
  const isAwaited = (): boolean =>
    getPendingWaits(state).some((wait) => wait.kind === 'signal' && wait.name === name && !findSignal(state, wait));
  if (state.signals.length >= MAX_STORED_SIGNALS && !isAwaited()) {
    throw new SdkError(
      'SIGNAL_QUEUE_FULL',
      `Signal "${name}" was not stored: session "${state.sessionId}" already holds ${MAX_STORED_SIGNALS} signals that no wait has consumed.`,
    );
  }
  log.recordEvent('signal_received', { name, payload, sentAt: Math.min(sentAt, log.clock.now()) });
}

/** Moves to `subagent` one stored signal for each of its waits. Unconsumed signals return when the subagent finishes. */
export function forwardSignals(log: SessionLog, subagent: SubagentState): void {
  for (const wait of subagent.waits) {
    const signal = findSignal(log.state, wait);
    if (signal) log.recordEvent('signal_forwarded', { signalId: signal.signalId, subagentId: subagent.id });
  }
}
