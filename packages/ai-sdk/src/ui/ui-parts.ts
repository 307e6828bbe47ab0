import {
  type AssistantMessage,
  getText,
  type JsonValue,
  type MessageContent,
  type PendingDecision,
  type ToolMessage,
} from '@longhaul/core';
import { getPublicToolContent, isDeniedResult } from '@longhaul/core/http';
import type { FileUIPart, ReasoningUIPart, TextUIPart, ToolUIPart } from 'ai';

export type ResponsePart = TextUIPart | ReasoningUIPart | ToolUIPart;

export function toUserParts(content: MessageContent): (TextUIPart | FileUIPart)[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return content.map((part) => {
    if (part.type === 'text') return { type: 'text', text: part.text };
    if ('url' in part) return { type: 'file', mediaType: 'image/*', url: part.url };
    const url = `data:${part.mediaType};base64,${part.data}`;
    return { type: 'file', mediaType: part.mediaType, url, filename: part.type === 'document' ? part.name : undefined };
  });
}

export function toAssistantParts({ content, superseded }: AssistantMessage): ResponsePart[] {
  return (superseded ? [] : content).flatMap((part): ResponsePart | [] => {
    if (part.type === 'tool_call') return toCallPart(part);
    return part.type === 'provider' || part.text === '' ? [] : { type: part.type, text: part.text, state: 'done' };
  });
}

/** `providerExecuted` stops the client from passing the call to `onToolCall`, and from resubmitting its result. */
export function toCallPart({ id, name, input }: { id: string; name: string; input: JsonValue }): ToolUIPart {
  return { type: `tool-${name}`, toolCallId: id, input, state: 'input-available', providerExecuted: true };
}

export function toResultPart(
  { type, toolCallId, input }: ToolUIPart,
  result: Pick<ToolMessage, 'toolName' | 'content' | 'display' | 'isError'>,
): ToolUIPart {
  const call = { type, toolCallId, input, providerExecuted: true };
  const content = getPublicToolContent(result);
  if (!result.isError) return { ...call, state: 'output-available', output: result.display ?? parseOutput(content) };
  if (isDeniedResult(content))
    return { ...call, state: 'output-denied', approval: { id: toolCallId, approved: false } };
  return { ...call, state: 'output-error', errorText: getText(content) };
}

/** A tool's JSON result is stored as text, and the client expects the value. */
function parseOutput(content: MessageContent): unknown {
  if (typeof content !== 'string' || !/^[[{]/.test(content)) return content;
  try {
    return JSON.parse(content);
  } catch {
    return content;
  }
}

export function isToolPart(part: ResponsePart): part is ToolUIPart {
  return 'toolCallId' in part;
}

/**
 * Returns `parts` with the calls that wait for `decisions`, including those of subagents. Other unfinished calls are
 * omitted, because the client's `sendAutomaticallyWhen` predicates do not send an answer while one is present.
 */
export function applyDecisions(parts: ResponsePart[], decisions: readonly PendingDecision[]): ResponsePart[] {
  if (decisions.length === 0) return parts;
  const isUnfinished = (part: ResponsePart): boolean =>
    isToolPart(part) &&
    (part.state === 'input-available' || (part.state === 'output-available' && part.preliminary === true));
  const decisionParts = decisions.map(({ approvalId: id, kind, toolCallId, toolName, input, reason }): ToolUIPart => {
    const call = { type: `tool-${toolName}`, toolCallId, input } as const;
    if (kind !== 'approval') return { ...call, state: 'input-available' };
    return { ...call, state: 'approval-requested', providerExecuted: true, approval: { id, requestReason: reason } };
  });
  return [...parts.filter((part) => !isUnfinished(part)), ...decisionParts];
}
