import { SdkError } from '../base/errors.ts';
import type { JsonValue } from '../base/json.ts';
import type { PendingDecision, SideEffect } from './permissions.ts';

export type RecoveryAction =
  | 'none'
  | 'resume_request'
  | 'resume_turn'
  | 'resolve_permissions'
  | 'reconcile_model_outcome'
  | 'reconcile_tool_outcomes'
  | 'reconcile_request_inputs'
  | 'reconcile_request_outcome';

/** A call that was started and has no stored result. */
export interface ToolAttempt {
  /** The `idempotencyKey` of the call, which is its id, or of the step. */
  toolAttemptId: string;
  toolName: string;
  /** Set if the attempt is a step of a durable tool. `input` is then the tool call's input. */
  stepName?: string;
  input: JsonValue;
  sideEffect: SideEffect;
  /** The session that made the call: the recovered session, or one of its subagents. */
  sessionId: string;
}

/** The point at which a session stopped, and the action that it needs to continue. */
export interface DurableSessionRecoveryPlan {
  action: RecoveryAction;
  requestId?: string;
  modelAttemptId?: string;
  unknownToolAttempts: ToolAttempt[];
  retryableToolAttempts: ToolAttempt[];
  pendingPermissions: PendingDecision[];
}

/** The outcome of a tool call, as determined by an operator. */
export type ToolOutcome =
  | { status: 'completed'; result: JsonValue }
  | { status: 'failed'; error?: { message: string } }
  | { status: 'cancelled'; reason?: string };

/** The session stopped in the middle of a request, and needs an explicit recovery action. */
export class DurableSessionRecoveryRequiredError extends SdkError {
  override name = 'DurableSessionRecoveryRequiredError';
  readonly recoveryPlan: DurableSessionRecoveryPlan;

  constructor(sessionId: string, recoveryPlan: DurableSessionRecoveryPlan) {
    const calls = recoveryPlan.unknownToolAttempts.map(
      ({ toolName, stepName, toolAttemptId }) =>
        `${stepName ? `step "${stepName}" of ` : ''}${toolName} (${toolAttemptId})`,
    );
    super(
      'DURABLE_SESSION_RECOVERY_REQUIRED',
      calls.length > 0
        ? `Session "${sessionId}" stopped inside ${calls.join(', ')}, which may or may not have happened. Find out, ` +
            "then settle it with reconcileToolOutcome() or `longhaul reconcile`. A tool's own reconcile() is asked " +
            "when you resume with { action: 'continue' }."
        : `Session "${sessionId}" stopped in the middle of a request (${recoveryPlan.action}). Resume it with ` +
            "{ action: 'continue' }, or abort it.",
    );
    this.recoveryPlan = recoveryPlan;
  }
}
