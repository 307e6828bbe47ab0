import { findDueNotifications, sendNotifications } from '../scope/team-approvals.ts';
import { canConversationContinue } from '../state/deferred-calls.ts';
import * as v from 'valibot';
import { toErrorInfo } from '../base/errors.ts';
import type { ConfirmationHandler, PendingDecision } from '../contracts/permissions.ts';
import { DurableSessionRecoveryRequiredError } from '../contracts/recovery.ts';
import { parseOptions } from '../base/parse-options.ts';
import { confirmationEntries } from '../contracts/value-schemas.ts';
import { toStorableCopy } from '../base/json-serialization.ts';
import { hasRunningSubagent, getPendingDecisions, getUnknownAttempts } from '../state/queries.ts';
import { findBlockingError, getPendingWaits } from '../state/waits.ts';
import { getRecoveryPlan } from '../state/recovery-plan.ts';
import { type ActiveRequest, SteerInterruption } from '../request/active-request.ts';

const confirmation = v.object(confirmationEntries);

/** For a request with no runnable call: asks `confirmationHandler`, waits for a subagent, suspends, or blocks. */
export async function waitOrSuspend(run: ActiveRequest): Promise<void> {
  const { log, session } = run;
  const dueDecisions = findDueNotifications(session);
  if (dueDecisions.length > 0) {
    return run.runOperation({ steer: false, handoff: true }, ({ signal }) =>
      sendNotifications(session, dueDecisions, signal),
    );
  }
  const handler = session.agent.options.confirmationHandler;
  const [decision] = getPendingDecisions(log.state);
  if (decision && handler) return askConfirmationHandler(run, handler, decision);
  if (hasRunningSubagent(log.state) && (session.joinsSubagents || !decision)) return run.waitForChange();
  if (decision) return suspendOrContinue(run);
  const error = findBlockingError(log.state);
  if (error?.code === 'DURABLE_TOOL_DIVERGED') return log.recordEvent('request_blocked', { error });
  if (getUnknownAttempts(log.state).length > 0 || getPendingWaits(log.state).length === 0) return blockRequest(run);
  suspendOrContinue(run);
}

function suspendOrContinue({ log }: ActiveRequest): void {
  log.recordEvent(canConversationContinue(log.state) ? 'turn_deferred' : 'request_suspended', {});
}

/** Records that the request cannot continue until an operator settles its unknown outcomes. */
export function blockRequest({ log }: ActiveRequest): void {
  const error = new DurableSessionRecoveryRequiredError(log.state.sessionId, getRecoveryPlan(log.state));
  log.recordEvent('request_blocked', { error: toErrorInfo(error) });
}

async function askConfirmationHandler(
  run: ActiveRequest,
  handler: ConfirmationHandler,
  pending: PendingDecision,
): Promise<void> {
  const { log, session } = run;
  const { approvalId } = pending;
  const isOpen = (): boolean => log.state.openDecisions.has(approvalId);
  const operation = run.beginOperation({ steer: true, handoff: true });
  // Cancels the handler if a `decide` command answers the decision first.
  void (async () => {
    while (!operation.hasEnded && isOpen()) await run.waitForChange();
    if (!operation.hasEnded) operation.cancelOperation(new SteerInterruption());
  })();
  try {
    const { redactor, dependencies } = session.agent;
    const details = { ...redactor.redact(pending), abortSignal: operation.signal, dependencies };
    Object.defineProperty(details, 'dependencies', { enumerable: false });
    const answer = await run.callPermissionCallback(operation, 'confirmationHandler', () => handler(details));
    const subject = "The confirmationHandler's answer";
    const parsed = toStorableCopy(parseOptions(confirmation, answer, subject, 'HOOK_FAILED'), subject);
    if (isOpen()) log.recordEvent('permission_resolved', { approvalId, ...parsed });
  } catch (error) {
    if (operation.reason || log.failure) return;
    // Fails closed: the call is rejected, with the handler's error as the reason.
    const reason = toErrorInfo(error).message;
    if (isOpen()) log.recordEvent('permission_resolved', { approvalId, outcome: 'reject_once', reason });
  } finally {
    operation.endOperation();
    if (!log.failure) session.subagents.startRunnable();
    run.notifyChange();
  }
}
