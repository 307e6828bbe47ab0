// Encodes messages for Anthropic's Messages API.
import type { AssistantPart, ContentPart, JsonValue, ToolMessage, UserMessage } from '@longhaul/core';
import {
  encodeArgumentName,
  getArgumentsObject,
  getMediaType,
  getNonBlankParts,
  joinIfTextOnly,
  renameKeys,
  type Round,
  type ServerToolLink,
} from '@longhaul/core/adapter';
import { isJsonObject } from '@longhaul/core/internal';
import { getReplayData, type HistoryItem } from '../request/protocol.ts';

export function encodeUserMessage({ content }: UserMessage): HistoryItem {
  return { role: 'user', content: getNonBlankParts(content, '(empty message)').map(encodeContentPart) };
}

export function encodeRound({ parts, results }: Round): HistoryItem[] {
  const content = parts.flatMap((part) => encodeAssistantPart(part) ?? []);
  if (content.length === 0) return [];
  const assistant = { role: 'assistant', content };
  const resultBlocks = results.map((result) => {
    const call = parts.find((part) => part.type === 'tool_call' && part.id === result.toolCallId);
    return encodeToolResult(result, call && getReplayData(call, 'anthropic')?.toolset);
  });
  return resultBlocks.length > 0 ? [assistant, { role: 'user', content: resultBlocks }] : [assistant];
}

export function getServerToolLink(part: AssistantPart): ServerToolLink | undefined {
  const data = getReplayData(part, 'anthropic');
  if (!data) return undefined;
  const { type, id, tool_use_id: resultCallId, caller } = data;
  if (part.type === 'tool_call') {
    const callId = isJsonObject(caller) ? caller.tool_id : undefined;
    return typeof callId === 'string' ? { kind: 'nested_call', callId } : undefined;
  }
  if (typeof resultCallId === 'string') return { kind: 'result', callId: resultCallId };
  const isCall = typeof type === 'string' && type.endsWith('_tool_use') && typeof id === 'string';
  return isCall ? { kind: 'call', callId: id } : undefined;
}

function encodeAssistantPart(part: AssistantPart): object | undefined {
  const data = getReplayData(part, 'anthropic');
  switch (part.type) {
    case 'text':
      return { type: 'text', text: part.text, citations: data?.citations };
    case 'reasoning':
      if (data?.redacted) return { type: 'redacted_thinking', data: data.redacted };
      return data && { type: 'thinking', thinking: part.text, signature: data.signature };
    case 'tool_call': {
      const { id, name } = part;
      const input = renameKeys(getArgumentsObject(part), encodeArgumentName);
      return { type: 'tool_use', id, name, input, caller: data?.caller, toolset_name: data?.toolset };
    }
    case 'provider':
      return data;
  }
}

function encodeToolResult({ toolCallId, content, isError }: ToolMessage, toolset: JsonValue | undefined): object {
  const parts = getNonBlankParts(content, '(no output)');
  const blocks = joinIfTextOnly(parts) ?? parts.map(encodeContentPart);
  return { type: 'tool_result', tool_use_id: toolCallId, toolset_name: toolset, is_error: isError, content: blocks };
}

function encodeContentPart(part: ContentPart): object {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if ('url' in part) return { type: 'image', source: { type: 'url', url: part.url } };
  const source = { type: 'base64', media_type: getMediaType(part), data: part.data };
  return part.type === 'image'
    ? { type: 'image', source }
    : { type: 'document', source, title: part.name || undefined };
}
