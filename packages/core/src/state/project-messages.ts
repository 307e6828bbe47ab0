import { deepFreeze } from '../base/deep-freeze.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { Message, MessageContent, MessageOrigin } from '../contracts/messages.ts';
import {
  toEffectMessages,
  toInputMessage,
  toNoticeMessage,
  toPartialMessage,
  toResponseMessage,
  toToolMessage,
} from './event-messages.ts';

/** A message, and its position: the sequence of the event that added it, and its index among that event's messages. */
export interface PositionedMessage {
  message: Message;
  sequence: number;
  index: number;
}

/** The data from earlier events of a range that the messages of later events depend on. */
interface ProjectionContext {
  inputContents: Map<string, MessageContent>;
  toolNames: Map<string, string>;
  origin?: MessageOrigin;
  /** Undefined until the range has included the start of a turn. */
  effectMessages?: Message[];
}

/**
 * Returns the messages that a contiguous range of events adds to the conversation, without the state before it. If an
 * event refers to one before the range, the result starts after that event, so it never has a gap.
 */
export function projectMessages(events: readonly DurableEvent[]): PositionedMessage[] {
  const context: ProjectionContext = { inputContents: new Map(), toolNames: new Map() };
  let projected: PositionedMessage[] = [];
  for (const event of events) {
    const messages = getEventMessages(event, context);
    if (!messages) projected = [];
    if (event.type === 'session_rewound') {
      // If the message precedes the range, every message of the range so far follows it.
      projected.length = Math.max(
        0,
        projected.findLastIndex(({ message }) => message.id === event.data.messageId),
      );
    }
    for (const [index, message] of messages?.entries() ?? []) {
      projected.push({ message: deepFreeze(message), sequence: event.sequence, index });
    }
  }
  return projected;
}

/** Returns `undefined` if `context` lacks an earlier event that the messages depend on. */
function getEventMessages(event: DurableEvent, context: ProjectionContext): Message[] | undefined {
  switch (event.type) {
    case 'session_forked':
      return event.data.messages;
    case 'input_accepted':
      context.inputContents.set(event.data.inputId, event.data.content);
      return [];
    case 'input_prepared': {
      const content = event.data.content ?? context.inputContents.get(event.data.inputId);
      return content === undefined ? undefined : [toInputMessage(event, content)];
    }
    case 'notice_added':
      return [toNoticeMessage(event)];
    case 'turn_started':
      context.effectMessages = [];
      return [];
    case 'model_request_started':
      context.origin = event.data;
      return [];
    case 'model_request_completed': {
      const { content } = event.data;
      if (!content) return [];
      for (const part of content) if (part.type === 'tool_call') context.toolNames.set(part.id, part.name);
      return context.origin && [toResponseMessage(event.turnId ?? '', content, context.origin)];
    }
    case 'model_request_aborted': {
      const message = toPartialMessage(event);
      return message ? [message] : [];
    }
    case 'tool_effect_applied':
      context.effectMessages?.push(...toEffectMessages(event));
      return [];
    case 'tool_completed':
    case 'tool_failed':
    case 'tool_cancelled': {
      const toolName = context.toolNames.get(event.toolAttemptId ?? '');
      return toolName === undefined ? undefined : [toToolMessage(event, toolName)];
    }
    case 'turn_completed':
    case 'turn_deferred':
    case 'turn_aborted':
      return context.effectMessages;
    default:
      return [];
  }
}
