import { getCurrentCalls } from '../deferred-calls.ts';
import type { DurableEvent } from '../../contracts/durable-events.ts';
import type { SessionState } from '../mutable-state.ts';
import type { RunDecision } from '../../contracts/permissions.ts';
import { getOpenCall } from './tools.ts';
import { assertValid, markRequestDecided, type Transitions } from './transition.ts';

function recordNotification(
  state: SessionState,
  { data }: DurableEvent<'notification_sent' | 'notification_failed'>,
): void {
  const decision = state.openDecisions.get(data.approvalId);
  assertValid(decision, 'the decision is not open');
  const failureCount = decision.notification?.failureCount ?? 0;
  decision.notification =
    'retryAt' in data ? { failureCount: failureCount + 1, retryAt: data.retryAt } : { failureCount };
}

export const decisionTransitions: Transitions<'permission' | 'notification'> = {
  notification_sent: recordNotification,
  notification_failed: recordNotification,
  permission_requested(state, event) {
    const { approvalId, operationId, input: changedInput, ...fields } = event.data;
    const call = getOpenCall(state, event, operationId === undefined ? 'scheduled' : 'started');
    const input = changedInput ?? call.input;
    assertValid(
      (operationId ?? !call.decision) && !state.decisions.has(approvalId),
      'the decision was already asked for',
    );
    call.input = input;
    const pending = { approvalId, toolCallId: call.part.id, toolName: call.part.name, input, ...fields };
    const decision = {
      pending: operationId === undefined ? pending : { ...pending, operationId },
      requestedAt: event.recordedAt,
    };
    if (operationId === undefined) call.decision = decision;
    state.decisions.set(approvalId, decision);
    state.openDecisions.set(approvalId, decision);
  },
  permission_resolved(state, { data: resolution, recordedAt }) {
    const decision = state.openDecisions.get(resolution.approvalId);
    assertValid(decision, 'the decision is not open');
    decision.resolution = resolution;
    state.openDecisions.delete(resolution.approvalId);

    const child = state.activeSubagents.get(decision.subagentId ?? '');
    if (child) {
      child.pendingCommands.push({
        type: 'decide',
        commandId: resolution.approvalId,
        // A parent applies this command without parsing it, so it may also carry the outcome `expired`.
        answer: { decisions: [resolution as RunDecision] },
      });
      child.status = 'running';
    }
    const { request } = state;
    const call = getCurrentCalls(state).get(decision.pending.toolCallId);
    const operation = call?.durable?.operations.get(decision.pending.operationId ?? '');
    if (operation) operation.resolution = resolution;
    else if (call) call.input = resolution.modifiedArguments ?? call.input;
    if (call && !operation && resolution.outcome.endsWith('_for_run')) request?.grants.set(call.part.name, resolution);
    if (request) request.workedUntil = recordedAt;
    markRequestDecided(state);
  },
};
