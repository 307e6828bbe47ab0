import { deepFreeze } from '../../base/deep-freeze.ts';
import type { DurableEvent, DurableEventType } from '../../contracts/durable-events.ts';
import type { Message } from '../../contracts/messages.ts';
import { addUsage, type Usage } from '../../contracts/usage.ts';
import type { RequestState, SessionState, TurnState } from '../mutable-state.ts';

/** The transitions for event types with the prefix `Family`. Each validates its event before it changes the state. */
export type Transitions<Family extends string> = {
  [Type in Extract<DurableEventType, `${Family}_${string}`>]: (state: SessionState, event: DurableEvent<Type>) => void;
};

export function assertValid(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Error(problem);
}

export function getOpenRequest(state: SessionState, event: DurableEvent): RequestState {
  assertValid(state.request && state.request.id === event.requestId, 'the request is not open');
  return state.request;
}

export function getOpenTurn(state: SessionState, event: DurableEvent): TurnState {
  const { turn } = getOpenRequest(state, event);
  assertValid(turn && turn.id === event.turnId, 'the turn is not open');
  return turn;
}

export function applyNextClientTools(state: SessionState, request: RequestState): void {
  if (!request.nextClientTools) return;
  request.input.settings = { ...request.input.settings, clientTools: request.nextClientTools };
  request.nextClientTools = undefined;
  state.revision++;
}

export function addMessage(state: SessionState, message: Message): void {
  state.messages.push(deepFreeze(message));
  state.context.push(message);
}

/** Adds `usage` and `spent` to the totals of the session and of `request`. */
export function addToAccounts(
  state: SessionState,
  request: RequestState | undefined,
  usage: Usage,
  spent = usage,
): void {
  for (const account of request ? [state, request] : [state]) {
    const exact = account.spent === account.usage && spent === usage;
    account.usage = Object.freeze(addUsage(account.usage, usage));
    account.spent = exact ? account.usage : Object.freeze(addUsage(account.spent, spent));
  }
}

/** Adds the time between `request.workedUntil` and `event` to `request.workedMs`. */
export function addWorkTime(request: RequestState, event: DurableEvent): void {
  request.workedMs += Math.max(0, event.recordedAt - request.workedUntil);
  request.workedUntil = event.recordedAt;
}

/** Makes a suspended request runnable. */
export function markRequestDecided(state: SessionState): void {
  if (state.request?.phase === 'suspended') state.request.phase = 'decided';
}
