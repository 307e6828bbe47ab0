import { isSdkError, type SdkError } from '../base/errors.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { SessionGateway, SessionSnapshot, SessionTarget } from '../contracts/gateway.ts';
import type { Caller } from './authorize.ts';
import { isRetryableFailure } from './create-handler.ts';
import { HttpRequestError, rethrowAsRequestError } from './http-errors.ts';

// One input starts a request, and a session queues at most eight steers.
const MAX_NEW_MESSAGES = 9;

/** The session commands that a chat client can cause. */
export type ThreadCommand = Extract<SessionCommand, { type: 'input' | 'decide' }> & { commandId: string };

/**
 * Returns the `messages` that the session does not have. With `rewindTo`, that message and later messages count as
 * removed, and the first result carries `rewindTo`.
 */
export function selectNewMessages<Message extends { id: string }>(
  snapshot: SessionSnapshot,
  messages: readonly Message[],
  rewindTo?: string,
): (Message & { rewindTo?: string })[] {
  const newMessages = new Map(messages.map((message) => [message.id, message]));
  for (const { id } of snapshot.messages) {
    if (id === rewindTo) break;
    newMessages.delete(id);
  }
  for (const { inputId } of snapshot.pendingInputs) newMessages.delete(inputId);
  if (newMessages.size > MAX_NEW_MESSAGES) {
    throw new HttpRequestError(
      413,
      `"messages" has ${newMessages.size} new user messages; the maximum is ${MAX_NEW_MESSAGES}.`,
    );
  }
  return Array.from(newMessages.values(), (message, index) => (index === 0 ? { ...message, rewindTo } : message));
}

/**
 * Sends the commands of `plan` in order, until the session rejects one. A rejection is returned, to be reported in the
 * stream as it would be in a fleet. Invalid input and retryable failures are thrown, and become HTTP errors.
 */
export async function sendThreadCommands(
  gateway: SessionGateway,
  target: SessionTarget,
  caller: Caller,
  plan: () => Promise<ThreadCommand[]>,
): Promise<{ sent: ThreadCommand[]; rejection?: SdkError }> {
  const sent: ThreadCommand[] = [];
  try {
    for (const command of await plan()) {
      await sendCommand(gateway, target, caller, command).catch(rethrowAsRequestError);
      sent.push(command);
    }
    return { sent };
  } catch (error) {
    if (!isSdkError(error) || isRetryableFailure(error)) throw error;
    return { sent, rejection: error };
  }
}

function sendCommand(
  gateway: SessionGateway,
  target: SessionTarget,
  { actor }: Caller,
  command: ThreadCommand,
): Promise<unknown> {
  const { commandId } = command;
  if (command.type === 'decide')
    return gateway.decide(target, command.answer, { commandId, actor, clientTools: command.clientTools });
  const { content, inputId, priority, rewindTo, settings } = command;
  return gateway.send(target, content, { ...settings, commandId, inputId, priority, rewindTo });
}
