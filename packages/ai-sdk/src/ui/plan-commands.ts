import { randomUUID } from 'node:crypto';
import { type PendingDecision, type RunDecision, SdkError, type SessionSnapshot } from '@longhaul/core';
import {
  assertMayApprove,
  type Caller,
  getAnswerableDecisions,
  parseProjection,
  planSteering,
  selectNewMessages,
  type ThreadCommand,
} from '@longhaul/core/http';
import { type ChatRequest, findAnsweredPart } from './chat-request.ts';
import type { HandlerConfig } from './options.ts';
import { isUserInput } from './ui-messages.ts';

/** Returns the commands for the messages, edits and answers in `chat` that are not yet in `snapshot`. */
export async function planCommands(
  chat: ChatRequest,
  snapshot: SessionSnapshot,
  caller: Caller,
  projector: HandlerConfig['input'],
): Promise<ThreadCommand[]> {
  const rewindTo = findRewindTarget(chat, snapshot);
  const inputs = selectNewMessages(snapshot, rewindTo === undefined ? chat.inputs : chat.inputs.slice(-1), rewindTo);
  const { decisions, priority } = planDecisions(chat, snapshot, caller, inputs.length > 0 && rewindTo === undefined);
  const clientTools = chat.tools.length > 0 ? chat.tools : undefined;
  const commands: ThreadCommand[] = [];
  if (decisions.length > 0)
    commands.push({ type: 'decide', commandId: randomUUID(), answer: { decisions }, clientTools });
  for (const { id: inputId, content, skippedFiles } of inputs) {
    const { threadId, body } = chat;
    const { content: projected = content, ...settings } = projector
      ? parseProjection(
          await projector.project({
            ownerId: caller.ownerId,
            tenantId: caller.tenantId,
            threadId,
            content,
            skippedFiles,
            body,
          }),
        )
      : {};
    const stored =
      chat.trigger === 'regenerate-message' ? snapshot.messages.find(({ id }) => id === inputId) : undefined;
    commands.push({
      type: 'input',
      commandId: randomUUID(),
      inputId,
      content: stored?.role === 'user' ? stored.content : projected,
      priority,
      rewindTo,
      settings: { ...settings, clientTools },
    });
  }
  return commands;
}

/** Returns the id of the stored user message that `chat` edits, or whose response it regenerates. */
function findRewindTarget({ trigger, messageId, inputs }: ChatRequest, snapshot: SessionSnapshot): string | undefined {
  const inputId = inputs.at(-1)?.id;
  const storedIds = snapshot.messages.filter(isUserInput).map(({ id }) => id);
  if (inputId === undefined) return undefined;
  // A message that the snapshot lacks is either older than the snapshot, or was never received.
  if (!storedIds.includes(inputId) && !(messageId && snapshot.messagesBefore)) return undefined;
  if (trigger === 'submit-message') return messageId === inputId ? inputId : undefined;
  // Applications call `regenerate()` to retry after a network error. It then attaches to the request that is still open.
  if (inputId === storedIds.at(-1)) return snapshot.status === 'idle' ? inputId : undefined;
  if (messageId) return inputId;
  throw new SdkError(
    'SESSION_VERSION_CONFLICT',
    `Message "${inputId}" is not the latest user message. Reload the history, or pass "messageId" to regenerate().`,
  );
}

function planDecisions(
  chat: ChatRequest,
  snapshot: SessionSnapshot,
  caller: Caller,
  hasNewInputs: boolean,
): ReturnType<typeof planSteering> {
  const { pendingDecisions } = snapshot;
  const answers = pendingDecisions.flatMap((decision) => getAnswer(chat, decision, caller) ?? []);
  if (!hasNewInputs || chat.priority === 'later') return { decisions: answers, priority: chat.priority };
  // A message that is sent in place of an answer rejects the decision, if the caller could have rejected it.
  const rejections = getAnswerableDecisions(pendingDecisions, caller)
    .filter(({ approvalId }) => !answers.some((answer) => answer.approvalId === approvalId))
    .map(({ approvalId }): RunDecision => ({ approvalId, outcome: 'reject_once' }));
  return planSteering(snapshot, caller, [...answers, ...rejections], chat.priority);
}

function getAnswer(
  chat: ChatRequest,
  { approvalId, kind, toolCallId }: PendingDecision,
  caller: Caller,
): RunDecision | undefined {
  const part = findAnsweredPart(chat, toolCallId);
  if (kind === 'approval') {
    // A tool call can request two approvals, and the response to the first must not answer the second.
    if (part?.state !== 'approval-responded' || part.approval.id !== approvalId) return undefined;
    assertMayApprove(caller, 'answer an approval');
    return { approvalId, outcome: part.approval.approved ? 'allow_once' : 'reject_once', reason: part.approval.reason };
  }
  if (part?.state === 'output-error') return { approvalId, outcome: 'reject_once', reason: part.errorText };
  return part?.state === 'output-available'
    ? { approvalId, outcome: 'allow_once', answer: part.output ?? null }
    : undefined;
}
