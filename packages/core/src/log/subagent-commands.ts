import type { SessionCommand } from '../contracts/commands.ts';
import type { SubagentReport } from '../contracts/durable-events.ts';
import { subtractUsage } from '../contracts/usage.ts';
import { SUBAGENT_MAY_HAVE_ACTED } from './end-request.ts';
import {
  getEffectCallKeys,
  getOpenCalls,
  getPendingCallKeys,
  getPendingDecisions,
  getUnknownAttempts,
  getUnreportedCallKeys,
} from '../state/queries.ts';
import { findBlockingError, getPendingWaits } from '../state/waits.ts';
import type { SessionLog } from './session-log.ts';
import type { SessionState, SubagentState } from '../state/state.ts';

/** Applies to a subagent's log the commands that its parent received for it. Idempotent. */
export function applyPendingCommands(
  subagentLog: SessionLog,
  { pendingCommands }: SubagentState,
  apply: (command: SessionCommand) => unknown,
): void {
  for (const command of pendingCommands) {
    try {
      apply(command);
    } catch (error) {
      // A rejection means that the decision or call is already settled. Only a log failure is an error.
      if (subagentLog.failure) throw error;
    }
  }
}

/** Records in the parent's log that a subagent has finished or is waiting. `own` is the state of the subagent's log. */
export function reportSubagent(parent: SessionLog, child: SubagentState, own: SessionState): void {
  const request = own.lastRequest;
  if (!request || !parent.state.activeSubagents.has(child.id)) return;
  parent.secrets.addSecrets(own.secrets);
  const report = getUnreportedUsage(child, own, 'usage');
  if (request.outcome) {
    const { status, error, stopReason } = request.outcome;
    const text =
      error?.message ?? (stopReason ? `It stopped (${stopReason}) after saying: ${request.text}` : request.text);
    const unreportedKeys = getUnreportedCallKeys(own);
    const doubtful = unreportedKeys.length > 0 ? unreportedKeys : undefined;
    const textWithWarning = doubtful && status !== 'succeeded' ? `${text} ${SUBAGENT_MAY_HAVE_ACTED}` : text;
    const effectKeys = getEffectCallKeys(own);
    const callKeys = effectKeys.length > 0 ? effectKeys : undefined;
    const signals = own.signals.length > 0 ? [...own.signals] : undefined;
    parent.recordEvent('subagent_finished', { ...report, status, text: textWithWarning, doubtful, callKeys, signals });
  } else if (!request.ending && (request.phase === 'suspended' || request.phase === 'blocked')) {
    const pathEntry = { subagentId: child.id, agent: child.agent };
    const decisions = getPendingDecisions(own).map((pending) => ({
      ...pending,
      path: [pathEntry, ...(pending.path ?? [])],
    }));
    const isBlocked = request.phase === 'blocked';
    const waits = isBlocked
      ? []
      : getPendingWaits(own).map((wait) => ({ ...wait, path: [pathEntry, ...(wait.path ?? [])] }));
    const error = findBlockingError(own);
    parent.recordEvent('subagent_waiting', {
      ...report,
      decisions,
      unknown: getUnknownAttempts(own),
      openCallKeys: getOpenCalls(own).flatMap((call) => getPendingCallKeys(own, call)),
      waits: waits.length > 0 ? waits : undefined,
      error: error?.code === 'DURABLE_TOOL_DIVERGED' ? error : undefined,
    });
  }
}

export function getUnreportedUsage(
  { id, reported }: SubagentState,
  own: SessionState,
  account: 'usage' | 'spent',
): SubagentReport {
  const calls = (own.lastRequest?.calls.length ?? 0) + (own.lastRequest?.subagentCalls ?? 0);
  return { subagentId: id, usage: subtractUsage(own[account], reported.usage), toolCalls: calls - reported.toolCalls };
}
