import { type DurableEvent, isSdkError, type RunDecision, SdkError, type ToolOutcome } from '@longhaul/sdk';
import { EXIT } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { getLocalActor } from '../sessions/local-actor.ts';
import { readSession } from '../sessions/read.ts';
import { submitCommand } from '../sessions/submit-command.ts';
import type { Action, SessionStatusView } from '../sessions/types.ts';
import { getNextSteps, printStep } from '../terminal/next-steps.ts';
import { applyStyle } from '../text/output.ts';
import { abbreviateArguments } from '../text/format.ts';
import { type Flags, UsageError } from '../flags.ts';
import { resumeSessionRun } from './run.ts';

/** Returns the action to submit, and the confirmation message to print. */
type PlanAction = (statusView: SessionStatusView, events: DurableEvent[]) => { action: Action; done: string };

export function approveDecisions(invocation: Invocation): Promise<number> {
  const { only, answer, reason } = invocation.flags;
  return runAction(invocation, (statusView) => {
    const { ids, calls } = chooseDecisions(statusView, only);
    const asked = statusView.pendingDecisions.filter(
      ({ approvalId, kind }) => kind !== 'approval' && ids.includes(approvalId),
    );
    if (asked.length > 0 && answer === undefined)
      throw new UsageError(`${calls} is a question, so --answer is required.`);
    if (answer !== undefined && (ids.length > 1 || asked.length === 0)) {
      throw new UsageError(
        `--answer requires exactly one open question; ${calls} is selected. Select one with --only.`,
      );
    }
    // Without --only the answer has no `approvalIds`, and a session accepts such an answer only for its first decisions.
    return {
      action: {
        type: 'decide',
        answer: { decision: 'approve', approvalIds: only, answer, reason },
        actor: getLocalActor(),
      },
      done: `Approved ${calls}`,
    };
  });
}

export function denyDecisions(invocation: Invocation): Promise<number> {
  const { only, reason } = invocation.flags;
  return runAction(invocation, (statusView) => {
    const { ids, calls } = chooseDecisions(statusView, only);
    const decisions = ids.map((approvalId): RunDecision => ({ approvalId, outcome: 'reject_once', reason }));
    const answer = only ? { decisions } : { decision: 'deny' as const, reason };
    return { action: { type: 'decide', answer, actor: getLocalActor() }, done: `Denied ${calls}` };
  });
}

function chooseDecisions(
  { sessionId, pendingDecisions, status }: SessionStatusView,
  only?: string[],
): { ids: string[]; calls: string } {
  const ids = only ?? pendingDecisions.map(({ approvalId }) => approvalId);
  if (ids.length === 0)
    throw new SdkError('DECISION_UNKNOWN', `Session "${sessionId}" is ${status}, with no open decision.`);
  const calls = ids.map((id) => {
    const decision = pendingDecisions.find(({ approvalId }) => approvalId === id);
    return decision ? `${decision.toolName} (${abbreviateArguments(decision.input)})` : id;
  });
  return { ids, calls: calls.join(', ') };
}

export function abortRequest(invocation: Invocation): Promise<number> {
  return runAction(invocation, ({ sessionId, requestId, unknownOutcomes }) => {
    const calls = unknownOutcomes.map(({ toolName, toolAttemptId }) => `${toolName} (${toolAttemptId})`).join(', ');
    const done = `Aborted the request of ${sessionId}${calls && `. The outcome of ${calls} stays unknown`}`;
    if (requestId) return { action: { type: 'abort', requestId }, done };
    throw new SdkError('SESSION_NO_PENDING_REQUEST', `Session "${sessionId}" has no open request to abort.`);
  });
}

export function retryRequest(invocation: Invocation): Promise<number> {
  return runAction(invocation, ({ sessionId }) => ({
    action: { type: 'retry' },
    done: `Reopened the request of ${sessionId}`,
  }));
}

export function reconcileCall(invocation: Invocation): Promise<number> {
  const { call } = invocation.flags;
  const outcome = parseOutcome(invocation.flags);
  const planReconciliation: PlanAction = ({ sessionId, status, unknownOutcomes }, events) => {
    const [selected, another] = unknownOutcomes.filter(
      ({ toolAttemptId }) => (call ?? toolAttemptId) === toolAttemptId,
    );
    const known = unknownOutcomes.map(({ toolName, toolAttemptId }) => `${toolAttemptId} (${toolName})`).join(', ');
    if (!known)
      throw new SdkError('DURABLE_RECOVERY_INVALID', `Session "${sessionId}" is ${status}, with no unknown outcome.`);
    // After an earlier reconciliation, a repeated command without --call could record its outcome for a different call.
    const isUnbound = call === undefined && events.some(isReconciliation);
    if (!selected || another || isUnbound)
      throw new UsageError(`--call must be one of: ${known}; received ${call ?? 'none'}.`);
    const { toolAttemptId, toolName } = selected;
    return {
      action: { type: 'reconcile_tool', toolAttemptId, outcome },
      done: `Reconciled ${toolName} as ${outcome.status}`,
    };
  };
  return runAction(invocation, planReconciliation, call === undefined ? Infinity : undefined);
}

function isReconciliation({ type, data }: DurableEvent): boolean {
  return type === 'subagent_tool_reconciled' || ('reconciled' in data && data.reconciled === true);
}

function parseOutcome({ completed, failed, 'not-run': notRun }: Flags): ToolOutcome {
  const flagCount = [completed, failed, notRun].filter((rawValue) => rawValue !== undefined).length;
  if (flagCount !== 1) {
    throw new UsageError(
      `Pass exactly one of --completed <result>, --failed <message> and --not-run; received ${flagCount}.`,
    );
  }
  if (completed !== undefined) return { status: 'completed', result: completed };
  return failed === undefined ? { status: 'cancelled' } : { status: 'failed', error: { message: failed } };
}

async function runAction(invocation: Invocation, plan: PlanAction, eventCount?: number): Promise<number> {
  const { out, flags, reader, operand: sessionId } = invocation;
  const before = await readSession(reader, sessionId, { eventCount });
  const { action, done } = plan(out.redact(before.statusView), before.events);
  // Throws on an agent mismatch before anything is written.
  if (invocation.hasAgent) invocation.getAgent(before.statusView);
  const delivery = await submitCommand(invocation.writer, sessionId, action).catch((error: unknown) => {
    if (!isSdkError(error, 'DECISION_UNBOUND')) throw error;
    if (!flags.json) for (const step of getNextSteps(invocation, before.statusView)) printStep(out, step);
    throw new SdkError(
      error.code,
      `Session "${sessionId}" has had an earlier decision, so select the decision with --only <approvalId>.`,
    );
  });

  const { statusView } = await readSession(reader, sessionId);
  const shouldResume =
    invocation.hasAgent && statusView.status === 'stalled' && statusView.unknownOutcomes.length === 0;
  const next = shouldResume || delivery === 'sent' ? [] : getNextSteps(invocation, statusView);
  if (flags.json) out.printJson({ type: delivery, sessionId, action, status: statusView.status, next });
  else {
    out.printLine(
      applyStyle('green', '✓ '),
      done,
      delivery === 'sent' ? ': queued for the process that holds it.' : '.',
    );
    for (const step of next) printStep(out, step);
  }
  if (!shouldResume) return EXIT.done;
  return resumeSessionRun(invocation, statusView).catch((error: unknown) => {
    if (!isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT')) throw error;
    out.printDiagnostic('Another process has resumed the session.');
    return EXIT.done;
  });
}
