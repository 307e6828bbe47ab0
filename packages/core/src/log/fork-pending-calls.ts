import type { Message, ToolMessage } from '../contracts/messages.ts';
import { getCurrentCalls } from '../state/deferred-calls.ts';
import { getPendingCallKeys } from '../state/queries.ts';
import { toLateResultMessage, toResultMessage } from '../state/result-messages.ts';
import type { CallState, SessionState } from '../state/state.ts';

/** The data that a fork adds to its copy of a waiting request, whose calls continue only in the source. */
interface PendingRound {
  messages: Message[];
  context: Message[];
  /** The keys of the pending calls. Each may still have its effect in the source. */
  callKeys: string[];
}

/** Gives each current call of `source` a result, because providers reject a call without a result. */
export function closePendingRound(source: SessionState): PendingRound {
  const round: PendingRound = { messages: [], context: [], callKeys: [] };
  const lateResults: Message[] = [];
  for (const call of getCurrentCalls(source).values()) {
    const notice = call.result ? undefined : toPendingNotice(call);
    if (notice) round.messages.push(notice);
    if (notice) round.callKeys.push(...getPendingCallKeys(source, call));
    if (call.deferredTurn === undefined) round.context.push(notice ?? toResultMessage(call));
    else if (notice) lateResults.push({ id: notice.id, role: 'user', content: notice.content, synthetic: true });
    else lateResults.push(toLateResultMessage(call));
  }
  const toolMessages = source.request?.turn?.newMessages ?? [];
  round.messages.push(...toolMessages);
  round.context.push(...lateResults, ...toolMessages);
  return round;
}

function toPendingNotice({ part: { id, name: toolName } }: CallState): ToolMessage {
  const content =
    `Call ${id} to ${toolName} was pending when this conversation was forked. It may have had effects, and may still ` +
    'finish in the original conversation. Its result will not arrive here.';
  return { id: `${id}_forked`, role: 'tool', toolCallId: id, toolName, content, isError: true };
}
