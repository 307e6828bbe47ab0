import type { DurableEvent, Message } from '@longhaul/core';
import { getStepKey } from '@longhaul/core/log';
import { type Batch, unpackEvent } from './batch.ts';
import { MAX_INLINE_CHARS } from './blobs.ts';
import { computeTerms, packTerms } from './search-terms.ts';

/** Returns the strings and numbers of an event that a search covers. It omits blobs, media, reasoning and the agent's definition. */
export function getSearchableTexts(sessionId: string, event: DurableEvent): string[] {
  const texts: string[] = [];
  collectTexts(selectValues(sessionId, event), texts);
  return texts;
}

function selectValues(sessionId: string, { type, data, toolAttemptId = '' }: DurableEvent): unknown {
  switch (type) {
    case 'session_created':
      return [sessionId, data.tenantId];
    case 'session_labeled':
      return data;
    case 'session_forked':
      return data.messages.map(({ content }) => selectContent(content));
    case 'input_accepted':
    case 'input_delayed':
    case 'input_prepared':
    case 'model_request_completed':
    case 'tool_completed':
      return selectContent(data.content);
    case 'tool_prepared':
    case 'tool_started':
    case 'permission_requested':
      return data.input;
    case 'tool_failed':
    case 'step_failed':
    case 'request_failed':
    case 'request_blocked':
      return [data.error.code, data.error.message];
    case 'step_started':
      return getStepKey(toolAttemptId, data.operationId);
    case 'step_completed':
      return data.result;
    case 'signal_received':
      return [data.name, data.payload];
    default:
      return undefined;
  }
}

function selectContent(content: Message['content'] | undefined): unknown {
  if (!Array.isArray(content)) return content;
  return content.map((part) => {
    if (part.type === 'tool_call') return [part.name, part.input, part.id];
    return part.type === 'text' ? part.text : undefined;
  });
}

function collectTexts(value: unknown, texts: string[]): void {
  if (typeof value === 'number') texts.push(String(value));
  else if (typeof value === 'string' && value.length <= MAX_INLINE_CHARS) texts.push(value);
  else if (value instanceof Object) for (const child of Object.values(value)) collectTexts(child, texts);
}

/** Returns the search terms of one append, as they are stored. */
export function encodeSearchTerms(sessionId: string, events: readonly DurableEvent[]): Buffer {
  const texts: string[] = [];
  for (const event of events) collectTexts(selectValues(sessionId, event), texts);
  return packTerms(computeTerms(texts.map((text) => text.toLowerCase())));
}

/** Returns the runs of letters and digits in `text`. They occur unescaped in the JSON of every event that matches it. */
export function getLiteralFragments(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Returns the events of a stored batch for a search, which reads no blob. */
export function getInlineEvents(batch: Batch): DurableEvent[] {
  return batch.events.map((_, index) => unpackEvent(batch, index));
}
