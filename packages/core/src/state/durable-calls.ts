import type { ErrorInfo } from '../base/errors.ts';
import type { ToolAttempt } from '../contracts/recovery.ts';
import type { CallState, OperationState } from './state.ts';

const MAX_LISTED_NAMES = 20;

/** Returns a step's `idempotencyKey`, which is also its `toolAttemptId` in a recovery plan. */
export function getStepKey(toolCallId: string, operationId: string): string {
  return `${toolCallId}:${operationId}`;
}

/** Returns the `non_idempotent` steps of `call` that were started and have no outcome. */
export function getUnknownStepAttempts(sessionId: string, call: CallState): ToolAttempt[] {
  const attempts: ToolAttempt[] = [];
  for (const { id, name: stepName, sideEffect, isRunning } of call.durable?.operations.values() ?? []) {
    if (!isRunning || sideEffect !== 'non_idempotent') continue;
    const { part, input } = call;
    attempts.push({
      toolAttemptId: getStepKey(call.part.id, id),
      toolName: part.name,
      stepName,
      input,
      sideEffect,
      sessionId,
    });
  }
  return attempts;
}

/** Returns the operations of `call` that may have had an effect which a second, identical call would repeat. */
export function getEffectfulOperations({ durable }: CallState): OperationState[] {
  return [...(durable?.operations.values() ?? [])].filter(
    ({ kind, sideEffect, outcome, isRunning }) =>
      kind === 'subagent' || (sideEffect === 'non_idempotent' && (outcome ? !outcome.hadNoEffect : isRunning)),
  );
}

/** If `call` has run steps with side effects, returns `error` with a list of those steps appended to its message. */
export function addEffectsNote(call: CallState, error: ErrorInfo): ErrorInfo {
  const operations = getEffectfulOperations(call);
  if (operations.length === 0) return error;
  const isCompleted = ({ kind, outcome }: OperationState): boolean =>
    kind === 'step' && outcome !== undefined && !outcome.error;
  const listNames = (label: string, listed: OperationState[]): string[] => {
    const names = [...new Set(listed.map(({ kind, name }) => (kind === 'step' ? JSON.stringify(name) : 'a subagent')))];
    const rest = names.length > MAX_LISTED_NAMES ? ` and ${names.length - MAX_LISTED_NAMES} more` : '';
    return names.length === 0 ? [] : [`${label}: ${names.slice(0, MAX_LISTED_NAMES).join(', ')}${rest}.`];
  };
  const message = [
    /[.!?]$/.test(error.message) ? error.message : `${error.message}.`,
    ...listNames('Steps of this call that took effect', operations.filter(isCompleted)),
    ...listNames(
      'Steps that may have happened',
      operations.filter((operation) => !isCompleted(operation)),
    ),
    'A new call would run them again.',
  ].join(' ');
  return { ...error, message };
}
