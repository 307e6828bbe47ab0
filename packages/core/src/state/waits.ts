import { getCurrentCalls } from './deferred-calls.ts';
import type { ErrorInfo } from '../base/errors.ts';
import type { CallWait, PendingWait, StoredSignal } from '../contracts/waits.ts';
import type { CallState, SessionState } from './state.ts';

/** Returns the oldest stored signal that satisfies `wait`. */
export function findSignal(
  state: SessionState,
  { kind, name, wakeAt = Infinity }: CallWait | PendingWait,
): StoredSignal | undefined {
  return kind === 'signal'
    ? state.signals.find((signal) => signal.name === name && signal.sentAt <= wakeAt)
    : undefined;
}

/**
 * True if `wait` is satisfied. Does not read the clock: `timer_fired` clears the waits of a call whose `wakeAt` has
 * passed.
 */
function isSatisfied(state: SessionState, wait: CallWait): boolean {
  if (wait.kind === 'decision') return !state.openDecisions.has(wait.name ?? '');
  if (wait.kind === 'subagent') return state.activeSubagents.get(wait.name ?? '')?.status !== 'waiting';
  return findSignal(state, wait) !== undefined;
}

/** True if `call` needs a decision, a timer, a signal, a subagent or an operator to continue. */
export function isWaiting(state: SessionState, { status, pause, decision }: CallState): boolean {
  if (status !== 'paused') return decision !== undefined && !decision.resolution;
  return pause !== undefined && !pause.waits.some((wait) => isSatisfied(state, wait));
}

export function getPausedCalls(state: SessionState): CallState[] {
  const paused: CallState[] = [];
  for (const call of getCurrentCalls(state).values()) if (call.pause) paused.push(call);
  return paused;
}

/** Returns the timers and signals that the request, its paused calls and its waiting subagents wait for. */
export function getPendingWaits(state: SessionState): PendingWait[] {
  const waits: PendingWait[] = [];
  const delay = state.request?.phase === 'suspended' ? state.request.delay : undefined;
  if (delay?.wakeAt !== undefined) waits.push({ kind: 'retry', name: delay.cause, wakeAt: delay.wakeAt });
  for (const { pause, part } of getPausedCalls(state)) {
    for (const { kind, ...fields } of pause?.waits ?? []) {
      if (kind === 'timer' || kind === 'signal')
        waits.push({ kind, ...fields, toolCallId: part.id, toolName: part.name });
    }
  }
  for (const child of state.activeSubagents.values()) if (child.status === 'waiting') waits.push(...child.waits);
  return waits;
}

/** True if the open request is suspended only until a retry, and so has no outcome to report. */
export function isRequestDelayed(state: SessionState): boolean {
  return state.request?.phase === 'suspended' && isWaitingForRetry(getPendingWaits(state), state.openDecisions.size);
}

/**
 * True if `waits` has a retry timer. A subagent's retry counts only if no decision is open, since a decision can be
 * answered meanwhile.
 */
export function isWaitingForRetry(waits: readonly PendingWait[], openDecisionCount: number): boolean {
  return waits.some(({ kind, path }) => kind === 'retry' && (!path || openDecisionCount === 0));
}

/** Returns the earliest time at which the session must be opened: for a timer, or to retry a notification. */
export function getWakeAt(state: SessionState): number | undefined {
  let earliest = getNextTimerAt(state) ?? Infinity;
  for (const { notification } of state.openDecisions.values())
    earliest = Math.min(earliest, notification?.retryAt ?? Infinity);
  return earliest === Infinity || state.request?.phase === 'blocked' ? undefined : earliest;
}

/** Returns the earliest time at which `fireDueTimers` has an event to record. */
export function getNextTimerAt(state: SessionState): number | undefined {
  if (state.request?.phase === 'blocked') return undefined;
  let earliest = Infinity;
  for (const { wakeAt = Infinity } of getPendingWaits(state)) earliest = Math.min(earliest, wakeAt);
  for (const { expiresAt = Infinity } of getExpirableDecisions(state)) earliest = Math.min(earliest, expiresAt);
  for (const { runAt } of state.delayedInputs.values()) earliest = Math.min(earliest, runAt);
  return earliest === Infinity ? undefined : earliest;
}

/** Only a root session expires decisions, so that a subagent never contradicts an answer that its root accepted. */
export function getExpirableDecisions({
  identity,
  openDecisions,
}: SessionState): { approvalId: string; expiresAt?: number }[] {
  return identity?.parent || openDecisions.size === 0
    ? []
    : Array.from(openDecisions.values(), ({ pending }) => pending);
}

/** Returns the error of a paused call or a waiting subagent that needs an operator. */
export function findBlockingError(state: SessionState): ErrorInfo | undefined {
  const children = [...state.activeSubagents.values()].filter(({ status }) => status === 'waiting');
  return [...getPausedCalls(state).map(({ pause }) => pause), ...children].find((each) => each?.error)?.error;
}
