import { toErrorInfo } from '../base/errors.ts';
import type { CommandOutcome, SessionCommand } from '../contracts/commands.ts';
import type { InboxCommand, SessionInbox } from '../contracts/journal.ts';
import { rejectCommand } from '../log/apply-command.ts';
import { parseCommand } from '../log/command-schema.ts';
import type { LiveSession } from './live-session.ts';

/**
 * Submits a command from an inbox. The sender is another process, so the rejection of a malformed command is logged.
 */
export async function submitStoredCommand(
  { scope: { log }, commands }: Pick<LiveSession, 'scope' | 'commands'>,
  command: SessionCommand,
): Promise<CommandOutcome> {
  let parsed: SessionCommand;
  try {
    parsed = parseCommand(command);
  } catch (error) {
    rejectCommand(log, command, error);
    await log.commitEvents();
    throw error;
  }
  return commands.submitCommand(parsed);
}

/**
 * Applies the `posted` commands of other processes. Completes an abort, and leaves all other work to the lease holder.
 */
export async function applyInbox(session: LiveSession, inbox: SessionInbox, posted: InboxCommand[]): Promise<void> {
  if (posted.length === 0) return;
  const { log, lifecycle, agent } = session.scope;
  const { sessionId } = log.state;
  await session.commands.prepareInput(posted);
  // The commands stay in the inbox for the session's next holder.
  if (!lifecycle.isOpen) return;
  const newCommands = posted.filter(({ commandId }) => !log.state.commands.has(commandId));
  // A rejection is logged for the command's sender.
  const submissions = Promise.allSettled(newCommands.map((command) => submitStoredCommand(session, command)));
  session.driver.completeTermination().catch((error: unknown) => {
    const { code, message } = toErrorInfo(error);
    agent.logger.error('An abort from the inbox failed', { sessionId, code, message });
  });
  await submissions;
  await log.flushEvents();
  // An append removes its own commands from the inbox, so only duplicates remain.
  if (newCommands.length === posted.length) return;
  await inbox.discardCommands(
    sessionId,
    posted.map(({ commandId }) => commandId),
  );
}
