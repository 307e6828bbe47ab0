import type { DurableEvent } from '../contracts/durable-events.ts';
import type { SessionSnapshot } from '../contracts/gateway.ts';
import type { JsonValue } from '../base/json.ts';
import type { DurableSessionRecoveryPlan } from '../contracts/recovery.ts';
import type { RunResult } from '../contracts/run-result.ts';
import { foldEvents } from '../state/apply-event.ts';
import { getPendingDecisions, getSessionStatus } from '../state/queries.ts';
import { getPendingWaits } from '../state/waits.ts';
import { getRecoveryPlan } from '../state/recovery-plan.ts';
import type { SessionState } from '../state/state.ts';
import { createLogRedactor } from '../base/redactor.ts';
import { getDelayedInputs, toPendingInput } from './project-event.ts';
import { toRunResult } from './run-result.ts';

/** The state of a session, computed from its log. */
export interface DurableSessionProjection extends SessionSnapshot {
  agentId?: string;
  parentSessionId?: string;
  /** The fingerprint of the agent definition that last ran the session. */
  fingerprint?: string;
  closed: boolean;
  /** Counts over the whole session, without its subagents. */
  totals: { requests: number; turns: number; toolCalls: number };
  /** The recovery that the session needs if no process is running it. */
  recoveryPlan: DurableSessionRecoveryPlan;
  /** The result of the latest request, if it has ended or is suspended. */
  lastResult?: RunResult<JsonValue>;
}

export function toSnapshot(state: SessionState): SessionSnapshot {
  const { request } = state;
  const turn = request?.turn;
  const waits = getPendingWaits(state);
  return {
    sessionId: state.sessionId,
    status: getSessionStatus(state),
    version: state.sequence,
    requestId: request?.id,
    messages: [...state.messages],
    turn: turn && { turn: turn.number, messageId: turn.id, text: '', thinking: '' },
    pendingInputs: [...state.queue.map(toPendingInput), ...getDelayedInputs(state)],
    pendingDecisions: getPendingDecisions(state),
    waits: waits.length > 0 ? waits : undefined,
    subagents: Array.from(state.activeSubagents.values(), ({ id, agent, call }) => ({
      subagentId: id,
      agent,
      toolCallId: call.part.id,
    })),
    usage: state.usage,
    ...(request && { requestUsage: request.usage }),
    error: request?.block,
    lastError: state.lastRequest?.outcome?.error,
  };
}

export function toProjection(state: SessionState): DurableSessionProjection {
  const { identity, lastRequest } = state;
  const settled = lastRequest?.phase === 'ended' || lastRequest?.phase === 'suspended';
  return createLogRedactor(state.secrets).redact({
    ...toSnapshot(state),
    agentId: identity?.definition.agent.id,
    parentSessionId: identity?.parent?.sessionId,
    fingerprint: identity?.fingerprint,
    closed: state.closed,
    totals: { ...state.totals },
    recoveryPlan: getRecoveryPlan(state),
    lastResult: settled ? toRunResult(state, lastRequest) : undefined,
  });
}

/** Projects a whole log, with secrets redacted. Throws `DURABLE_LOG_INVALID` if the events are inconsistent. */
export function projectSession(sessionId: string, events: readonly DurableEvent[]): DurableSessionProjection {
  return toProjection(foldEvents(sessionId, events));
}
