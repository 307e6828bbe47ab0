// A call is deferred when its turn ends before it has a result, so that the model can answer a message meanwhile. Each
// later turn holds the deferred calls beside its own, until their results have been reported to the model.
import type { CallState, SessionState, TurnState } from './state.ts';

const NO_CALLS: ReadonlyMap<string, never> = new Map<string, never>();

/** The state's calls, read-only for queries and mutable for transitions. */
interface StateWithCalls<Call> {
  request?: { turn?: { calls: ReadonlyMap<string, Call> }; deferredCalls: ReadonlyMap<string, Call> };
}

/** Returns the calls of the open turn, including deferred calls. Between turns, returns only the deferred calls. */
export function getCurrentCalls<Call>({ request }: StateWithCalls<Call>): ReadonlyMap<string, Call> {
  return request?.turn?.calls ?? request?.deferredCalls ?? NO_CALLS;
}

/** Groups the current calls by the turn that made them, latest turn first. */
export function groupCallsByTurn<Call extends CallState>(state: StateWithCalls<Call>): Call[][] {
  const groups = new Map<number | undefined, Call[]>();
  for (const call of getCurrentCalls(state).values()) {
    const group = groups.get(call.deferredTurn);
    if (group) group.push(call);
    else groups.set(call.deferredTurn, [call]);
  }
  return [...groups.values()].toReversed();
}

/** True if the open turn, whose calls can only wait, must end so that the model can respond to a steer or a result. */
export function canConversationContinue(state: SessionState): boolean {
  const turn = state.request?.turn;
  return (
    turn !== undefined && (state.queue.some(({ priority }) => priority === 'next') || needsModelResponse(state, turn))
  );
}

/**
 * True if the model must be called again although calls are open: its response paused the turn, or all calls of one
 * turn have results.
 */
export function needsModelResponse(state: SessionState, turn: TurnState): boolean {
  return turn.response?.finishReason === 'pause' || groupCallsByTurn(state).some(areAllSettled);
}

export function areAllSettled(calls: readonly CallState[]): boolean {
  return calls.every(({ status }) => status === 'settled');
}
