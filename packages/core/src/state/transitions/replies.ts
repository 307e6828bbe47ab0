// A message during a wait joins the waiting request, but has a reply of its own. `request.replies` holds the replies
// that the model's next response belongs to, and `call.replies` holds the replies of the response that made the call.
import type { ErrorInfo } from '../../base/errors.ts';
import { getCurrentCalls } from '../deferred-calls.ts';
import type { CallState, InputState, ReplyState, RequestState } from '../mutable-state.ts';

/** Sets the text of the request and of its current replies. `error` is the reason that the model did not respond. */
export function setReplyText(request: RequestState, text: string, error?: ErrorInfo): void {
  request.text = text;
  request.replyError = error;
  for (const reply of request.replies ?? []) Object.assign(reply, { text, error });
}

export function addReplyTurns(request: RequestState, turnCount: number): void {
  request.turns += turnCount;
  for (const reply of request.replies ?? []) reply.turns += turnCount;
}

/**
 * Sets `input.reply` when `input` joins the conversation. Unless `isDuringWait`, the input shares the current reply.
 */
export function assignReply(request: RequestState, input: InputState, isDuringWait: boolean): void {
  if (!isDuringWait) {
    if (request.replies) input.reply = request.replies[0];
    return;
  }
  request.input.reply ??= { text: request.text, turns: request.turns };
  input.reply = { text: '', turns: 0, isPrivate: true };
  // Without an `answer`, the next response also covers a result or an earlier message.
  const unanswered = request.answer ? [] : (request.replies ?? [request.input.reply]);
  selectReplies(request, [input.reply, ...unanswered]);
}

/** Assigns the next model response to the replies that made `calls` and, with `keepCurrent`, to the current replies. */
export function selectCallReplies(request: RequestState, calls: CallState[], keepCurrent: boolean): void {
  const { replies, input } = request;
  if (!replies || calls.length === 0) return;
  const owners = calls.flatMap((call) => call.replies ?? input.reply ?? []);
  selectReplies(request, [...new Set(keepCurrent ? [...replies, ...owners] : owners)]);
}

/** Selects the reply to the request's first input, because the replies to later messages have been reported. */
export function selectFirstReply(request: RequestState): void {
  if (!request.input.reply) return;
  // The caller that ends a call's wait receives the model's response to the result, so the call's replies are no longer
  // private.
  for (const call of getCurrentCalls({ request }).values())
    for (const reply of call.replies ?? []) reply.isPrivate = false;
  selectReplies(request, [request.input.reply]);
}

function selectReplies(request: RequestState, replies: ReplyState[]): void {
  request.replies = replies;
  request.text = replies[0]?.text ?? '';
  request.replyError = undefined;
}
