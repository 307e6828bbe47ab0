import type { ErrorInfo, Message, PendingWait, SessionSnapshot, SessionStatus, UserMessage } from '@longhaul/core';
import type { UIMessage } from 'ai';
import { isToolPart, type ResponsePart, toAssistantParts, toResultPart, toUserParts } from './ui-parts.ts';

/** The `metadata` of the latest assistant message, and of a user message that is still queued. */
export interface UiMessageMetadata {
  /** The session's status when the message was last updated. */
  status?: SessionStatus;
  /** The timers and signals that the response waits for. */
  waits?: PendingWait[];
  /** The failure that ended the response. */
  error?: Pick<ErrorInfo, 'code' | 'message'> | null;
  /** The user message is stored, and the model has not received it yet. */
  isQueued?: boolean;
}

/** A user message, and everything that the agent produced before the next one. */
export interface Exchange {
  /** The id of `input`, or of the first message if the page starts after `input`. */
  id: string;
  input?: UserMessage;
  parts: ResponsePart[];
}

const RESPONSE_SUFFIX = '_response';

/** The id is derived, so every replica and every reconnection updates the same message on the client. */
export function getResponseId(inputId: string): string {
  return inputId + RESPONSE_SUFFIX;
}

/** Reverses `getResponseId`. */
export function getInputId(responseId: string): string | undefined {
  return responseId.endsWith(RESPONSE_SUFFIX) ? responseId.slice(0, -RESPONSE_SUFFIX.length) : undefined;
}

export function isUserInput(message: Message): message is UserMessage {
  return message.role === 'user' && !message.synthetic;
}

export function groupExchanges(messages: readonly Message[]): Exchange[] {
  const exchanges: Exchange[] = [];
  // A call that waited can have its result in a later exchange.
  const callLocations = new Map<string, { parts: ResponsePart[]; index: number }>();
  for (const message of messages) {
    if (isUserInput(message)) exchanges.push({ id: message.id, input: message, parts: [] });
    else if (exchanges.length === 0) exchanges.push({ id: message.id, parts: [] });
    const parts = exchanges.at(-1)?.parts ?? [];
    if (message.role === 'assistant') {
      for (const part of toAssistantParts(message)) {
        if (isToolPart(part)) callLocations.set(part.toolCallId, { parts, index: parts.length });
        parts.push(part);
      }
    } else if (message.role === 'tool') {
      const location = callLocations.get(message.toolCallId);
      const call = location?.parts[location.index];
      if (location && call && isToolPart(call)) location.parts[location.index] = toResultPart(call, message);
    }
  }
  return exchanges;
}

/** Returns the parts that have been streamed of the turn in progress. */
export function getStreamedParts({ turn }: SessionSnapshot): { type: 'reasoning' | 'text'; text: string }[] {
  const parts = [
    { type: 'reasoning', text: turn?.thinking ?? '' },
    { type: 'text', text: turn?.text ?? '' },
  ] as const;
  return parts.filter(({ text }) => text !== '');
}

export function toUserMessage({ id, content }: Pick<UserMessage, 'id' | 'content'>): UIMessage<UiMessageMetadata> {
  return { id, role: 'user', parts: toUserParts(content) };
}

export function toUiMessages(
  { id, input, parts }: Exchange,
  metadata?: UiMessageMetadata,
): UIMessage<UiMessageMetadata>[] {
  const messages = input ? [toUserMessage(input)] : [];
  if (parts.length > 0 || metadata) messages.push({ id: getResponseId(id), role: 'assistant', parts, metadata });
  return messages;
}
