import { randomUUID } from 'node:crypto';
import { getText, type MessageContent, SdkError, type SessionSnapshot } from '@longhaul/core';
import { type Caller, parseProjection, selectNewMessages, type ThreadCommand } from '@longhaul/core/http';
import type { HandlerConfig } from '../options.ts';
import { planDecisions } from './plan-decisions.ts';
import type { RunInput } from './run-input.ts';
import { appendContext, removeContext } from './user-content.ts';

/** Returns the commands for the messages, edits and answers in `input` that are not yet in `snapshot`. */
export async function planCommands(
  input: RunInput,
  snapshot: SessionSnapshot,
  caller: Caller,
  projector: HandlerConfig['input'],
): Promise<ThreadCommand[]> {
  const messages = selectNewMessages(snapshot, input.userMessages, findRewindTarget(input, snapshot));
  const { decisions, priority } = planDecisions(input, snapshot, caller, messages.length > 0);
  const { tools, ...client } = input.client;
  // A run that only answers an interrupt usually omits `tools`, and keeps the current ones.
  const awaitsTool = snapshot.pendingDecisions.some(({ kind }) => kind === 'client_tool');
  const clientTools = tools.length > 0 || awaitsTool ? tools : undefined;

  const commands: ThreadCommand[] = [];
  if (decisions.length > 0)
    commands.push({ type: 'decide', commandId: randomUUID(), answer: { decisions }, clientTools });
  for (const { id, content, skippedFiles, rewindTo } of messages) {
    const files = skippedFiles.length > 0 ? { skippedFiles } : {};
    const projection = projector
      ? await projector.project({
          ...client,
          ...files,
          ownerId: caller.ownerId,
          tenantId: caller.tenantId,
          threadId: input.threadId,
          content,
        })
      : { content: appendContext(content, client.context) };
    const { content: projected = content, ...settings } = parseProjection(projection);
    // To regenerate, a client resends the projected content, which must not be projected twice.
    const stored = projector && rewindTo === id && snapshot.messages.find((message) => message.id === id);
    const isRegeneration = stored && stored.role === 'user' && hasSameText(stored.content, content);
    commands.push({
      type: 'input',
      commandId: randomUUID(),
      inputId: id,
      content: isRegeneration ? stored.content : projected,
      priority,
      rewindTo,
      settings: { ...settings, clientTools },
    });
  }
  return commands;
}

/** A list that ends with a stored user message asks to edit it or, if its text is unchanged, to regenerate its answer. */
function findRewindTarget(
  { rewindTo, userMessages, clientMessages, resume }: RunInput,
  snapshot: SessionSnapshot,
): string | undefined {
  const last = userMessages.at(-1);
  if (!last || rewindTo === null || last.id !== clientMessages.at(-1)?.id) return undefined;
  const index = snapshot.messages.findIndex(({ id }) => id === last.id);
  const stored = snapshot.messages[index];
  if (stored?.role !== 'user') return rewindTo;
  if (!hasSameText(stored.content, last.content)) return last.id;
  // The client resent the message after losing its connection.
  if (snapshot.status !== 'idle' || resume.length > 0 || (rewindTo ?? last.id) !== last.id) return undefined;
  const later = snapshot.messages.slice(index + 1);
  if (rewindTo === undefined && later.some((message) => message.role === 'user' && !message.synthetic)) {
    // The client's message list may belong to a stale tab, whose reconnection must not remove the newer messages.
    throw new SdkError(
      'SESSION_VERSION_CONFLICT',
      `Message "${last.id}" is not the latest user message. To regenerate its answer, set "forwardedProps.longhaul.rewindTo".`,
    );
  }
  return later.length > 0 || snapshot.lastError ? last.id : undefined;
}

function hasSameText(stored: MessageContent, received: MessageContent): boolean {
  return getText(removeContext(stored)) === getText(received);
}
