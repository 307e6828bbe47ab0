// Encodes messages for the Chat Completions API.
import { type ContentPart, getText, type ToolCallPart, type UserMessage } from '@longhaul/core';
import {
  getArgumentsObject,
  getNonBlankParts,
  joinIfTextOnly,
  type Round,
  toMediaUrl,
  toWellFormedJson,
} from '@longhaul/core/adapter';
import type { BuiltinProviderType } from '@longhaul/core/internal';
import { getReplayData, type HistoryItem } from '../request/protocol.ts';
import { getResultParts } from './openai-shared.ts';

export interface ChatFormat {
  providerType: BuiltinProviderType;
  /** Whether text is sent as a list of parts, which a cache marker requires. Some servers accept only strings. */
  usesTextParts: boolean;
}

// Gemini rejects a call without a signature, and documents this value for calls that another model made.
const PLACEHOLDER_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } };

export function encodeUserMessage({ content }: UserMessage, format: ChatFormat): HistoryItem {
  return { role: 'user', content: encodeContent(getNonBlankParts(content, '(empty message)'), format) };
}

export function encodeRound(round: Round, format: ChatFormat): HistoryItem[] {
  return [...encodeAssistantMessage(round, format), ...encodeToolResults(round, format)];
}

function encodeAssistantMessage({ parts }: Round, { providerType }: ChatFormat): HistoryItem[] {
  const calls = parts.filter((part) => part.type === 'tool_call');
  const text = getText(parts);
  if (!text && calls.length === 0) return [];
  const message: HistoryItem = { role: 'assistant', content: text || null };
  // In thinking mode, DeepSeek requires `reasoning_content` on each assistant message of a tool loop, even another model's.
  if (providerType === 'deepseek') message.reasoning_content = '';
  for (const part of parts) {
    const data = getReplayData(part, 'chat');
    if (part.type !== 'reasoning' || !data) continue;
    if (data.field === 'content') {
      const thinking = { type: 'thinking', thinking: [{ type: 'text', text: part.text }] };
      message.content = text ? [thinking, { type: 'text', text }] : [thinking];
    } else if (typeof data.field === 'string') message[data.field] = part.text;
    message.reasoning_details = data.details;
  }
  // A call's signature belongs to the message's reasoning, and is omitted once the reasoning is removed.
  const hasReasoning = parts.some((part) => part.type === 'reasoning');
  if (calls.length > 0) {
    message.tool_calls = calls.map((call, index) =>
      encodeToolCall(call, hasReasoning, providerType === 'gemini' && index === 0),
    );
  }
  return [message];
}

function encodeToolCall(call: ToolCallPart, hasReasoning: boolean, needsSignature: boolean): object {
  const signature = hasReasoning ? getReplayData(call, 'chat')?.extra : undefined;
  return {
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: toWellFormedJson(getArgumentsObject(call)) },
    extra_content: signature ?? (needsSignature ? PLACEHOLDER_SIGNATURE : undefined),
  };
}

/** A tool message can hold only text, so the round's media follows in one user message. */
function encodeToolResults({ results }: Round, format: ChatFormat): HistoryItem[] {
  const attachments: ContentPart[] = [];
  const messages = results.map((result): HistoryItem => {
    const parts = getResultParts(result);
    const media = parts.filter((part) => part.type !== 'text');
    if (media.length > 0) attachments.push({ type: 'text', text: `From tool call ${result.toolCallId}:` }, ...media);
    const text = parts
      .map((part) => (part.type === 'text' ? part.text : `(${part.type} in the next message)`))
      .join('\n');
    const content = format.usesTextParts ? [{ type: 'text', text }] : text;
    return { role: 'tool', tool_call_id: result.toolCallId, content };
  });
  if (attachments.length > 0) messages.push({ role: 'user', content: encodeContent(attachments, format) });
  return messages;
}

function encodeContent(parts: ContentPart[], { providerType, usesTextParts }: ChatFormat): string | object[] {
  const text = usesTextParts ? undefined : joinIfTextOnly(parts);
  return text ?? parts.map((part) => encodeContentPart(part, providerType));
}

function encodeContentPart(part: ContentPart, providerType: BuiltinProviderType): object {
  if (part.type === 'text') return { type: 'text', text: part.text };
  // Gemini rejects a `file` part, and reads a PDF from `image_url`.
  if (part.type === 'image' || providerType === 'gemini')
    return { type: 'image_url', image_url: { url: toMediaUrl(part) } };
  return { type: 'file', file: { filename: part.name || 'document.pdf', file_data: toMediaUrl(part) } };
}
