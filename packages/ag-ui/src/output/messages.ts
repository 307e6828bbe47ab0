import type * as AgUi from '@ag-ui/core';
import { type ContentPart, type JsonValue, type Message, type MessageContent, getText } from '@longhaul/core';
import { getPublicToolContent, isDeniedResult } from '@longhaul/core/http';
import { removeContext } from '../input/user-content.ts';

/** Returns the id of the reasoning message that belongs to assistant message `messageId`. */
export function getReasoningId(messageId: string): string {
  return `${messageId}_reasoning`;
}

/** Converts a stored message to AG-UI messages. Synthetic and superseded messages are omitted. */
export function toAgUiMessages(message: Message): AgUi.Message[] {
  if (message.role === 'user') return message.synthetic ? [] : [toUserMessage(message.id, message.content)];
  if (message.role === 'tool') return [toToolMessage(message)];
  if (message.superseded) return [];
  const { id, content: parts } = message;
  const converted: AgUi.Message[] = [];
  const reasoning = parts.map((part) => (part.type === 'reasoning' ? part.text : '')).join('');
  if (reasoning) converted.push({ id: getReasoningId(id), role: 'reasoning', content: reasoning });
  const answer: AgUi.AssistantMessage = { id, role: 'assistant' };
  const text = getText(parts);
  const calls = parts.filter((part) => part.type === 'tool_call');
  if (text) answer.content = text;
  if (calls.length > 0) answer.toolCalls = calls.map(toToolCall);
  if (message.partial) answer.metadata = { partial: true };
  if (text || calls.length > 0) converted.push(answer);
  return converted;
}

export function toUserMessage(id: string, content: MessageContent): AgUi.UserMessage {
  return { id, role: 'user', content: toAgUiContent(removeContext(content)) };
}

export function toToolCall({ id, name, input }: { id: string; name: string; input: JsonValue }): AgUi.ToolCall {
  return { id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
}

// TOOL_CALL_RESULT has no error field, so both that event and the snapshot report `isError` in `metadata`.
export function toToolMessage(result: {
  id: string;
  toolCallId: string;
  toolName: string;
  content: MessageContent;
  display?: JsonValue;
  isError?: true;
}): AgUi.ToolMessage {
  const { id, toolCallId, display, isError } = result;
  const content = toAgUiContent(getPublicToolContent(result));
  const message: AgUi.ToolMessage = { id, role: 'tool', toolCallId, content };
  if (isError || display !== undefined) message.metadata = { isError, display };
  if (isError && isDeniedResult(result.content)) message.metadata = { ...message.metadata, denied: true };
  return message;
}

function toAgUiContent(content: MessageContent): string | AgUi.ContentPart[] {
  return typeof content === 'string' ? content : content.map(toAgUiPart);
}

function toAgUiPart(part: ContentPart): AgUi.ContentPart {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if ('url' in part) return { type: 'image', source: { type: 'url', value: part.url } };
  return { type: part.type, source: { type: 'data', value: part.data, mimeType: part.mediaType } };
}
