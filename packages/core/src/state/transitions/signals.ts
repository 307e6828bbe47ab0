import { getCurrentCalls } from '../deferred-calls.ts';
import type { CallWait, PendingWait, StoredSignal } from '../../contracts/waits.ts';
import type { SessionState } from '../mutable-state.ts';
import { findSignal } from '../waits.ts';
import { assertValid, markRequestDecided, type Transitions } from './transition.ts';

/** Removes a signal from the session's buffer, and returns it. */
export function takeSignal({ signals }: SessionState, signalId: string): StoredSignal {
  const index = signals.findIndex((signal) => signal.signalId === signalId);
  const [signal] = index === -1 ? [] : signals.splice(index, 1);
  assertValid(signal, `signal "${signalId}" is not stored`);
  return signal;
}

/** Makes runnable each paused call and waiting subagent that has a wait for which `isSatisfied` is true. */
function wakeWaiters(state: SessionState, isSatisfied: (wait: CallWait | PendingWait) => boolean): void {
  for (const call of getCurrentCalls(state).values()) {
    if (!call.pause?.waits.some(isSatisfied)) continue;
    call.pause = undefined;
    markRequestDecided(state);
  }
  for (const child of state.activeSubagents.values()) {
    if (child.status !== 'waiting' || !child.waits.some(isSatisfied)) continue;
    child.status = 'running';
    markRequestDecided(state);
  }
}

export function wakeSignalWaiters(state: SessionState): void {
  if (state.signals.length > 0) wakeWaiters(state, (wait) => findSignal(state, wait) !== undefined);
}

export const signalTransitions: Transitions<'signal' | 'timer'> = {
  signal_received(state, { data, eventId }) {
    state.signals.push(Object.freeze({ signalId: eventId, ...data }));
    wakeSignalWaiters(state);
  },
  signal_rejected(state, { data }) {
    takeSignal(state, data.signalId);
  },
  signal_forwarded(state, { data }) {
    const child = state.activeSubagents.get(data.subagentId);
    assertValid(child, 'the subagent is not active');
    const { signalId, ...signal } = takeSignal(state, data.signalId);
    child.pendingCommands.push({ type: 'signal', commandId: signalId, ...signal });
  },
  timer_fired(state, { data }) {
    wakeWaiters(state, ({ wakeAt = Infinity }) => wakeAt <= data.now);
    if ((state.request?.delay?.wakeAt ?? Infinity) <= data.now) markRequestDecided(state);
  },
};
