import type { DurableSessionRecoveryPlan, RecoveryAction } from '../contracts/recovery.ts';
import { getPendingDecisions, getStartedAttempts, getUnknownAttempts } from './queries.ts';
import type { SessionState } from './state.ts';

/** Returns the recovery action that the session needs if no process is running it. */
export function getRecoveryPlan(state: SessionState): DurableSessionRecoveryPlan {
  const work = {
    unknownToolAttempts: getUnknownAttempts(state),
    retryableToolAttempts: getStartedAttempts(state).filter((attempt) => attempt.sideEffect !== 'non_idempotent'),
    pendingPermissions: getPendingDecisions(state),
  };
  const { request } = state;
  return { action: chooseAction(state, work), requestId: request?.id, modelAttemptId: request?.attempt?.id, ...work };
}

function chooseAction(state: SessionState, work: Omit<DurableSessionRecoveryPlan, 'action'>): RecoveryAction {
  const { request } = state;
  // Terminating a request repeats no effect, so it is safe in every state.
  if (request?.ending) return 'resume_request';
  if (work.unknownToolAttempts.length > 0) return 'reconcile_tool_outcomes';
  if (work.pendingPermissions.length > 0 && !request?.attempt) return 'resolve_permissions';
  if (!request) return 'none';
  if (['accepted', 'prepared', 'decided', 'suspended'].includes(request.phase)) {
    return 'resume_request';
  }
  if (request.attempt) return 'reconcile_model_outcome';
  if (state.queue.some((input) => input.status === 'claimed')) return 'reconcile_request_inputs';
  return request.answer ? 'reconcile_request_outcome' : 'resume_turn';
}

/** True if a session with this plan can be opened without `action: 'continue'`. */
export function canOpenWithoutRecovery({ action }: DurableSessionRecoveryPlan): boolean {
  return action === 'none' || action === 'resume_request' || action === 'resolve_permissions';
}
