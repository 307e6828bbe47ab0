import { type Clock, createSecretRedactor, type Journal } from '@longhaul/core';
import { applyCommand, applyPendingCommands, failRequest, reportSubagent, SessionLog } from '@longhaul/core/log';

/** The dependencies needed to change a log without its agent. */
export interface StoredLogs {
  journal: Journal;
  clock: Clock;
}

/** Runs `change` under the session's lease. The events that it stages are stored even if it then throws. */
export async function changeLog<T>(
  { journal, clock }: StoredLogs,
  sessionId: string,
  change: (log: SessionLog) => T | Promise<T>,
): Promise<T> {
  const writer = await journal.open(sessionId);
  try {
    const redactor = createSecretRedactor(journal.secrets?.() ?? []);
    const log = await SessionLog.open(sessionId, writer, { journal, clock, redactor });
    try {
      return await change(log);
    } finally {
      await log.flushEvents();
    }
  } finally {
    await writer.release();
  }
}

/** Terminates a request that has `ending` set. Its subagents are aborted first, since only their logs hold their effects. */
export async function completeTermination(logs: StoredLogs, log: SessionLog): Promise<void> {
  const ending = log.state.request?.ending;
  if (!ending) return;
  await abortSubagents(logs, log);
  if (log.state.activeSubagents.size === 0) failRequest(log, ending);
}

export async function abortSubagents(logs: StoredLogs, parent: SessionLog): Promise<void> {
  for (const child of parent.state.activeSubagents.values()) {
    await parent.flushEvents();
    // The subagent's log may be in another store. In that case the agent aborts it when the session next runs.
    if ((await logs.journal.read(child.id)).length === 0) continue;
    const subagentState = await changeLog(logs, child.id, async (log) => {
      await log.loadCommandRecords(child.pendingCommands);
      applyPendingCommands(log, child, (command) => applyCommand(log, command));
      applyCommand(log, { type: 'abort' });
      await completeTermination(logs, log);
      return log.state;
    });
    reportSubagent(parent, child, subagentState);
  }
}
