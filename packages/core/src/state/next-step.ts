import type { ErrorInfo } from '../base/errors.ts';
import { hasRunningSubagent, findInterruptingSteer, getOpenCalls, getRequestInputs } from './queries.ts';
import { isWaiting } from './waits.ts';
import type { Answer, CallState, InputState, RequestState, SessionState } from './state.ts';

export type Step =
  | { kind: 'apply_inputs'; inputs: InputState[] }
  | { kind: 'call_model' }
  | { kind: 'run_tools' }
  | { kind: 'end_turn' }
  /** Tool calls are deferred, and there is no new message or result to send to the model. */
  | { kind: 'skip_response' }
  /** The turn's model call was started by a process that has exited. */
  | { kind: 'abandon_turn' }
  /** `calls` were started by a process that has exited. */
  | { kind: 'recover_tools'; calls: CallState[] }
  /** The request needs a decision, a timer, a signal, an operator or a subagent to continue. */
  | { kind: 'wait' }
  | { kind: 'finish'; answer: Answer }
  | { kind: 'fail'; error: ErrorInfo };

/**
 * Returns the loop's next step. Every step finishes what it starts, so unfinished work in `state` was interrupted by a
 * crash or a handoff, and resuming is the ordinary loop. With `joinSubagents`, background subagents must finish first.
 */
export function getNextStep(state: SessionState, request: RequestState, joinSubagents: boolean): Step {
  if (request.ending) return { kind: 'fail', error: request.ending };

  if (request.turn) {
    if (!request.turn.response) return { kind: 'abandon_turn' };
    const calls = getOpenCalls(state);
    if (calls.length === 0) return { kind: 'end_turn' };
    const started = calls.filter((call) => call.status === 'started');
    if (started.length > 0) return { kind: 'recover_tools', calls: started };
    const steered = findInterruptingSteer(state) !== undefined;
    return steered || !calls.every((call) => isWaiting(state, call)) ? { kind: 'run_tools' } : { kind: 'wait' };
  }

  const hasDeferredCalls = request.deferredCalls.size > 0;
  // An interrupting steer first cancels the deferred calls, which needs an open turn.
  if (hasDeferredCalls && findInterruptingSteer(state)) return { kind: 'skip_response' };
  const inputs = getRequestInputs(state);
  if (inputs.length > 0) return { kind: 'apply_inputs', inputs };
  if (!request.answer) return { kind: 'call_model' };
  if (hasDeferredCalls) return { kind: 'skip_response' };

  const mustWaitForSubagents = state.activeSubagents.size > 0 && (joinSubagents || !hasRunningSubagent(state));
  return mustWaitForSubagents ? { kind: 'wait' } : { kind: 'finish', answer: request.answer };
}
