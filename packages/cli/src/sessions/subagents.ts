import { addUsage, subtractUsage } from '@longhaul/core/internal';
import { createLogRedactor, getRecoveryPlan, type SessionState } from '@longhaul/core/log';
import type { ToolAttempt, Usage } from '@longhaul/sdk';
import type { LogCache } from './log-cache.ts';

export interface SessionTreeTotals {
  usage: Usage;
  /** The non-idempotent calls and steps that were started and have no result. */
  openAttempts: ToolAttempt[];
}

/** Returns a session's usage and open attempts, including those that its running subagents have not yet reported. */
export async function readSessionTree(logs: LogCache, state: SessionState): Promise<SessionTreeTotals> {
  let { usage } = state;
  const attempts = getRecoveryPlan(state).unknownToolAttempts;
  for (const { id, status, reported, pendingCommands } of state.activeSubagents.values()) {
    if (status !== 'running') continue;
    const child = await readSessionTree(logs, (await logs.loadLog(id)).state);
    usage = addUsage(usage, subtractUsage(child.usage, reported.usage));
    // The parent holds an operator's reconciliation until the subagent next runs.
    const reconciledIds = pendingCommands.map((command) => command.type === 'reconcile_tool' && command.toolAttemptId);
    attempts.push(...child.openAttempts.filter(({ toolAttemptId }) => !reconciledIds.includes(toolAttemptId)));
  }
  const attemptsById = new Map(attempts.map((attempt) => [attempt.toolAttemptId, attempt]));
  return { usage, openAttempts: createLogRedactor(state.secrets).redact([...attemptsById.values()]) };
}
