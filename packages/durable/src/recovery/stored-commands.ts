import { SdkError, type SessionCommand } from '@longhaul/core';
import { createSystemClock } from '@longhaul/core/internal';
import { applyCommand, getRecoveryPlan, parseCommand, type SessionLog, type SessionState } from '@longhaul/core/log';
import { createJournal } from '../journal/create-journal.ts';
import type { DurableEventStore } from '../ports/event-store.ts';
import { abortSubagents, changeLog, completeTermination, type StoredLogs } from './stored-logs.ts';

/**
 * Applies `command` to a stored session under its lease, without its agent, so `approvals.canDecide` does not run.
 * Throws `DURABLE_EXECUTION_LEASE_CONFLICT` if another process holds the session.
 */
export async function applyStoredCommand(
  store: DurableEventStore,
  sessionId: string,
  command: SessionCommand,
): Promise<void> {
  const parsed = parseCommand(command);
  const logs = { journal: createJournal(store), clock: createSystemClock() };
  await changeLog(logs, sessionId, async (log) => {
    assertRootSession(log.state);
    await applySessionCommand(logs, log, parsed);
  });
}

export async function applySessionCommand(logs: StoredLogs, log: SessionLog, command: SessionCommand): Promise<void> {
  await log.loadCommandRecords([command]);
  const isNew = !log.state.commands.has(command.commandId ?? '');
  if (isNew && command.type === 'reconcile_tool' && (await reconcileInSubagent(logs, log, command))) return;
  const { requestId } = applyCommand(log, command);
  await completeTermination(logs, log);
  // Background subagents can outlive their request. A repeated abort must not stop the subagents of a later request.
  const abortsAll = command.type === 'abort' && command.requestId === undefined;
  if (abortsAll && log.state.lastRequest?.id === requestId && !log.state.request) await abortSubagents(logs, log);
}

/** A subagent that crashed has not reported its unknown outcome to `parent`, so the command goes to its own log. */
async function reconcileInSubagent(
  logs: StoredLogs,
  parent: SessionLog,
  command: Extract<SessionCommand, { type: 'reconcile_tool' }>,
): Promise<boolean> {
  const hasAttempt = ({ state }: SessionLog): boolean =>
    getRecoveryPlan(state).unknownToolAttempts.some(({ toolAttemptId }) => toolAttemptId === command.toolAttemptId);
  if (hasAttempt(parent)) return false;
  for (const { id, status, pendingCommands } of parent.state.activeSubagents.values()) {
    const isReconciled = pendingCommands.some(({ commandId }) => commandId === command.toolAttemptId);
    if (status !== 'running' || isReconciled || (await logs.journal.read(id)).length === 0) continue;
    const isApplied = await changeLog(logs, id, async (log) => {
      if (!hasAttempt(log)) return reconcileInSubagent(logs, log, command);
      return applyCommand(log, { ...command, commandId: undefined }).changed;
    });
    if (isApplied) return true;
  }
  return false;
}

export function assertRootSession({ identity, sessionId }: SessionState): void {
  if (!identity) throw new SdkError('SESSION_NOT_FOUND', `There is no session "${sessionId}" in this store.`);
  const parentId = identity.parent?.sessionId;
  if (parentId === undefined) return;
  throw new SdkError(
    'INPUT_INVALID',
    `"sessionId" ("${sessionId}") is a subagent's session. Recover it through its parent session "${parentId}".`,
  );
}
