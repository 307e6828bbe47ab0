import { type ErrorInfo, SdkError, toErrorInfo } from '../base/errors.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { ToolOutcome } from '../contracts/recovery.ts';
import { getStepKey } from '../state/durable-calls.ts';
import { getOpenCalls, getUnknownAttempts } from '../state/queries.ts';
import type { CallState, SessionState } from '../state/state.ts';
import type { SessionLog } from './session-log.ts';

/** Stages the outcome that an operator reports for a call or a step, in this session or in one of its subagents. */
export function reconcileTool(
  log: SessionLog,
  { toolAttemptId, outcome }: Extract<SessionCommand, { type: 'reconcile_tool' }>,
  isExecuting?: (toolCallId: string) => boolean,
): void {
  const { state } = log;
  const child = [...state.activeSubagents.values()].find(({ unknown }) =>
    unknown.some((attempt) => attempt.toolAttemptId === toolAttemptId),
  );
  if (child) return log.recordEvent('subagent_tool_reconciled', { subagentId: child.id, toolAttemptId, outcome });

  const { call, operationId } = findStartedAttempt(state, toolAttemptId) ?? {};
  if (isExecuting?.(call?.part.id ?? toolAttemptId)) {
    throw new SdkError(
      'DURABLE_RECOVERY_INVALID',
      `Call "${toolAttemptId}" is still running, so it cannot be reconciled. Wait for it, or abort the request.`,
    );
  }
  if (!call) {
    const unknownIds = getUnknownAttempts(state).map((attempt) => attempt.toolAttemptId);
    throw new SdkError(
      'DURABLE_RECOVERY_INVALID',
      `Call "${toolAttemptId}" is not waiting for an outcome. Unknown now: ${unknownIds.join(', ') || 'none'}.`,
    );
  }
  const links = { toolAttemptId: call.part.id };
  if (outcome.status !== 'completed') {
    const failure = { error: toOutcomeError(outcome), reconciled: true } as const;
    if (operationId) log.recordEvent('step_failed', { operationId, ...failure, hadNoEffect: true }, links);
    else log.recordEvent(outcome.status === 'failed' ? 'tool_failed' : 'tool_cancelled', failure, links);
  } else if (operationId) {
    log.recordEvent('step_completed', { operationId, result: outcome.result, reconciled: true }, links);
  } else {
    const content = typeof outcome.result === 'string' ? outcome.result : JSON.stringify(outcome.result);
    log.recordEvent('tool_completed', { content, reconciled: true }, links);
  }
}

function findStartedAttempt(
  state: SessionState,
  toolAttemptId: string,
): { call: CallState; operationId?: string } | undefined {
  for (const call of getOpenCalls(state)) {
    if (call.part.id === toolAttemptId && call.status === 'started' && !call.durable) return { call };
    for (const { id, isRunning } of call.durable?.operations.values() ?? []) {
      if (isRunning && getStepKey(call.part.id, id) === toolAttemptId) return { call, operationId: id };
    }
  }
  return undefined;
}

function toOutcomeError(outcome: Exclude<ToolOutcome, { status: 'completed' }>): ErrorInfo {
  return toErrorInfo(
    outcome.status === 'failed'
      ? new SdkError('TOOL_FAILED', outcome.error?.message ?? 'An operator reported that the call failed.')
      : new SdkError('TOOL_CANCELLED', outcome.reason ?? 'An operator reported that the call never ran.'),
  );
}
