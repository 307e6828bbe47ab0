import type { SessionSnapshot } from '../contracts/gateway.ts';
import type { InputPriority } from '../contracts/inputs.ts';
import type { PendingDecision, RunDecision } from '../contracts/permissions.ts';
import type { Caller } from './authorize.ts';

/** Returns the decisions that `caller` may answer. An approval requires `mayApprove`. */
export function getAnswerableDecisions(decisions: PendingDecision[], { mayApprove }: Caller): PendingDecision[] {
  return decisions.filter(({ kind }) => mayApprove || kind !== 'approval');
}

/** Returns the answers to send before a new message, and that message's priority. `answers` are for open decisions. */
export function planSteering(
  { pendingDecisions: open, waits }: SessionSnapshot,
  { mayApprove }: Caller,
  answers: RunDecision[],
  priority: InputPriority | undefined,
): { decisions: RunDecision[]; priority?: InputPriority } {
  // Priority `now` rejects every open decision, so it is used only if the caller has rejected them all.
  // It also cancels every timer and signal wait, which a caller with `mayApprove` must request explicitly.
  const mayInterrupt =
    (!waits?.length || (mayApprove && priority === 'now')) &&
    open.every(({ approvalId }) => answers.some((answer) => answer.approvalId === approvalId)) &&
    answers.every(({ outcome }) => outcome === 'reject_once');
  if (!mayInterrupt) return { decisions: answers, priority: priority === 'now' ? 'next' : priority };
  // Priority `now` rejects and steers in one commit, so the model receives the rejections with the message.
  return open.length > 0 ? { decisions: [], priority: 'now' } : { decisions: answers, priority };
}
