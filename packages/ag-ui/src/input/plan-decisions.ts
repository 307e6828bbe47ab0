import {
  getText,
  type InputPriority,
  type PendingDecision,
  type RunDecision,
  SdkError,
  type SessionSnapshot,
} from '@longhaul/core';
import {
  assertMayApprove,
  type Caller,
  getAnswerableDecisions,
  HttpRequestError,
  planSteering,
} from '@longhaul/core/http';
import type { RunInput } from './run-input.ts';
import { convertContent } from './user-content.ts';

/** Returns the answers in `input`, and the priority of its new messages if it has any. */
export function planDecisions(
  input: RunInput,
  snapshot: SessionSnapshot,
  caller: Caller,
  hasMessages: boolean,
): { decisions: RunDecision[]; priority?: InputPriority } {
  if (snapshot.version === 0 && input.resume.length > 0) {
    throw new SdkError('DECISION_UNKNOWN', `"resume" was sent to thread "${input.threadId}", which does not exist.`);
  }
  const open = snapshot.pendingDecisions;
  const decisions = [...getInterruptAnswers(input, open, caller, hasMessages), ...getFrontendToolAnswers(input, open)];
  if (!hasMessages) return { decisions };

  const answeredIds = new Set(decisions.map(({ approvalId }) => approvalId));
  const unanswered = open.filter(({ approvalId }) => !answeredIds.has(approvalId));
  const interrupts = unanswered.filter(({ kind }) => kind !== 'client_tool');
  if (snapshot.status === 'suspended' && !input.priority && getAnswerableDecisions(interrupts, caller).length > 0) {
    throw new SdkError(
      'AG_UI_INTERRUPT_OPEN',
      `Thread "${input.threadId}" has ${interrupts.length} open interrupts (${interrupts.map(({ approvalId }) => approvalId).join(', ')}). Resend the message with a "resume" entry for each.`,
    );
  }
  decisions.push(
    ...unanswered.flatMap(({ approvalId, kind }) => (kind === 'client_tool' ? createRejection(approvalId) : [])),
  );
  return planSteering(snapshot, caller, decisions, input.priority);
}

// Entries for decisions that are not open are forwarded too: only the log can distinguish duplicate, conflicting and unknown ids.
function getInterruptAnswers(
  { resume }: RunInput,
  open: PendingDecision[],
  caller: Caller,
  hasMessages: boolean,
): RunDecision[] {
  const kinds = new Map(open.map(({ approvalId, kind }) => [approvalId, kind]));
  return resume.flatMap((entry): RunDecision | [] => {
    const approvalId = entry.interruptId;
    const kind = kinds.get(approvalId);
    if (kind === 'approval') assertMayApprove(caller, 'answer an approval');
    // A message must not fail because another client has answered the interrupt that it cancels.
    if (!kind && (!caller.mayApprove || (hasMessages && entry.status === 'cancelled'))) return [];
    if (entry.status === 'cancelled' || entry.payload.decision === 'deny') return createRejection(approvalId);
    const { answer } = entry.payload;
    if (kind && kind !== (answer === undefined ? 'approval' : 'question')) {
      throw new HttpRequestError(
        400,
        `The "resume" payload for interrupt "${approvalId}" does not match its responseSchema: "answer" is ${answer === undefined ? 'required' : 'not allowed'} for an interrupt of kind "${kind}".`,
      );
    }
    return { approvalId, outcome: 'allow_once', ...(answer !== undefined && { answer }) };
  });
}

function getFrontendToolAnswers({ toolResults }: RunInput, open: PendingDecision[]): RunDecision[] {
  return open.flatMap(({ approvalId, kind, toolCallId }): RunDecision | [] => {
    const result = kind === 'client_tool' && toolResults.findLast((message) => message.toolCallId === toolCallId);
    if (!result) return [];
    if (result.error) return { ...createRejection(approvalId), reason: result.error };
    const { content } = convertContent(result.content);
    const isText = typeof content === 'string' || content.every(({ type }) => type === 'text');
    return {
      approvalId,
      outcome: 'allow_once',
      answer: isText ? getText(content) : content.map((part) => ({ ...part })),
    };
  });
}

function createRejection(approvalId: string): RunDecision {
  return { approvalId, outcome: 'reject_once' };
}
