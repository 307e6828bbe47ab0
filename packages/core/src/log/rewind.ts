import { SdkError } from '../base/errors.ts';
import { clipText } from '../base/text.ts';
import type { DurableEvent, DurableEventData } from '../contracts/durable-events.ts';
import type { Message } from '../contracts/messages.ts';
import { foldEvents } from '../state/apply-event.ts';
import { getCallKey, getSessionStatus, hasPossibleEffect } from '../state/queries.ts';
import { toLateResultMessage } from '../state/result-messages.ts';
import type { SessionState } from '../state/state.ts';
import type { SessionLog } from './session-log.ts';

const MAX_NOTICE_CALLS = 50;
const MAX_CALL_CHARS = 500;

/** Returns the `session_rewound` data that removes user message `messageId` and every later message. */
export function planRewind(log: SessionLog, messageId: string): DurableEventData['session_rewound'] {
  const { state, history } = log;
  if (state.request || state.queue.length > 0 || state.activeSubagents.size > 0) {
    throw new SdkError(
      'SESSION_BUSY',
      `Session "${state.sessionId}" is ${getSessionStatus(state)}, and only an idle session can be rewound. Wait for it, or abort it.`,
    );
  }
  const events = history.getEvents();
  const complete = foldEvents(state.sessionId, events);
  const messageCount = complete.messages.findIndex(
    (message) => message.id === messageId && message.role === 'user' && !message.synthetic,
  );
  if (messageCount === -1) {
    throw new SdkError(
      'INPUT_INVALID',
      `"messageId" must be the id of a user message in session "${state.sessionId}"; received "${messageId}".`,
    );
  }
  // -1 for a message that was copied into the log, as by a fork.
  const eventIndex = events.findLastIndex(({ type, data }) => type === 'input_prepared' && data.inputId === messageId);
  const laterEvents = events.slice(eventIndex + 1);
  const callKeys = getExecutedCallKeys(complete, complete.messages.slice(messageCount), laterEvents);

  const contextIndex = state.context.findIndex(({ id }) => id === messageId);
  // A later summary mixes the removed messages with the kept messages, so the earlier context must be restored.
  const wasSummarized = laterEvents.some(({ type, data }) => type === 'context_compacted' && 'count' in data);
  let context: number | Message[] = contextIndex;
  const pendingIds = getPendingCallIds(complete.messages.slice(0, messageCount));
  if (contextIndex === -1 || wasSummarized || (eventIndex === -1 && pendingIds.size > 0)) {
    context =
      eventIndex === -1
        ? toCopiedContext(complete.messages, messageCount)
        : [...foldEvents(state.sessionId, events.slice(0, eventIndex)).context];
  }
  const lateResults = log.secrets.redactor.redact(getRemovedLateResults(complete, messageId, pendingIds));
  if (lateResults.length > 0) {
    context = [...(typeof context === 'number' ? state.context.slice(0, context) : context), ...lateResults];
  }
  // The notice is redacted before it is truncated, because a hook may have added a secret to a call's arguments.
  const notice = formatNotice(log.secrets.redactor.redact(callKeys));
  return { messageId, messageCount, context, ...(callKeys.length > 0 && { callKeys, notice }) };
}

/** Returns the first `messageCount` messages, with each result directly after its call even if it arrived later. */
function toCopiedContext(messages: readonly Message[], messageCount: number): Message[] {
  const groups: Message[][] = [];
  const groupsByCallId = new Map<string, Message[]>();
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') {
      groupsByCallId.get(message.toolCallId)?.push(message);
      groupsByCallId.delete(message.toolCallId);
    } else if (index < messageCount && !('partial' in message)) {
      const group = [message];
      groups.push(group);
      for (const part of message.role === 'assistant' ? message.content : [])
        if (part.type === 'tool_call') groupsByCallId.set(part.id, group);
    }
  }
  return groups.flat();
}

function getPendingCallIds(messages: readonly Message[]): Set<string> {
  const pendingIds = new Set<string>();
  for (const message of messages) {
    if (message.role === 'tool') pendingIds.delete(message.toolCallId);
    if (message.role !== 'assistant') continue;
    for (const part of message.content) if (part.type === 'tool_call') pendingIds.add(part.id);
  }
  return pendingIds;
}

/** Returns the results of the calls that were pending at message `messageId`, whose placeholders stay in the context. */
function getRemovedLateResults(state: SessionState, messageId: string, pendingIds: Set<string>): Message[] {
  const calls = state.requests.get(state.inputs.get(messageId)?.requestId ?? '')?.calls ?? [];
  return calls.filter(({ part }) => pendingIds.has(part.id)).map(toLateResultMessage);
}

/** Returns the keys of the non-idempotent calls that ran after the rewind point, including those of subagents. */
function getExecutedCallKeys(state: SessionState, removed: Message[], laterEvents: DurableEvent[]): string[] {
  const calls = new Map([...state.requests.values()].flatMap(({ calls }) => calls.map((call) => [call.part.id, call])));
  // The log has no `sideEffect` for a copied call, so it counts as non-idempotent.
  const copiedKeys = removed
    .flatMap((message) => (message.role === 'assistant' ? message.content : []))
    .flatMap((part) => (part.type === 'tool_call' && !calls.has(part.id) ? getCallKey(part.name, part.input) : []));
  const loggedKeys = laterEvents.flatMap((event) => {
    if (event.type === 'subagent_finished') return event.data.callKeys ?? [];
    // Any event of a call counts, because a call that started before the rewind point may have ended after it.
    const call = calls.get(event.toolAttemptId ?? '');
    return call && hasPossibleEffect(state, call) ? getCallKey(call.part.name, call.input) : [];
  });
  return [...new Set([...copiedKeys, ...loggedKeys])];
}

function formatNotice(callKeys: string[]): string {
  const lines = callKeys.slice(-MAX_NOTICE_CALLS).map((key) => `- ${clipText(key, MAX_CALL_CHARS)}`);
  if (callKeys.length > MAX_NOTICE_CALLS) lines.unshift(`- ${callKeys.length - MAX_NOTICE_CALLS} earlier calls`);
  return [
    'The conversation was rewound to this point. These tool calls ran in the removed part, and their effects were not undone. Do not repeat them unless the user asks for that:',
    ...lines,
  ].join('\n');
}
