// Converts the output items of the Responses API to assistant parts.
import type { AgentLogger, AssistantPart, JsonObject } from '@longhaul/core';
import { parseArguments, toCitationsField } from '@longhaul/core/adapter';
import type { ResponseOutputItem } from 'openai/resources/responses/responses';

export interface OutputState {
  item?: ResponseOutputItem;
  isDone: boolean;
  /** The concatenated deltas. The text of a finished item takes precedence. */
  streamed: string;
  /** For a call of a local tool, its position among the response's calls. */
  callIndex?: number;
}

/** Built-in tools that the client must run or approve. Longhaul answers only function tools. */
const CLIENT_ACTION_TYPE = /^(?:(?:computer|local_shell|shell|apply_patch)_call|mcp_approval_request)$/;

export function toAssistantParts(outputs: OutputState[], isIncomplete: boolean, logger: AgentLogger): AssistantPart[] {
  const parts: AssistantPart[] = [];
  for (const output of outputs) {
    if (output.item && isUnansweredAction(output.item, outputs)) {
      logger.warn(`The model's "${output.item.type}" item is dropped: Longhaul answers only function tools.`);
      continue;
    }
    const part = toPart(output, isIncomplete && output === outputs.at(-1));
    if (part?.type === 'provider' && parts.some(({ type, providerData }) => type === 'reasoning' && providerData)) {
      part.providerData.afterReasoning = true;
    }
    if (part) parts.push(part);
  }
  return parts;
}

export function getItemText(item: ResponseOutputItem): string {
  if (item.type === 'message') return (item.content ?? []).map((part) => ('text' in part ? part.text : '')).join('');
  if (item.type !== 'reasoning') return '';
  return ((item.content?.length ? item.content : item.summary) ?? []).map(({ text }) => text).join('\n\n');
}

/** Whether `call` needs an output from the client. The API rejects a history that has the call without its output. */
function isUnansweredAction(call: ResponseOutputItem, outputs: OutputState[]): boolean {
  if (!CLIENT_ACTION_TYPE.test(call.type)) return false;
  const id = 'call_id' in call ? call.call_id : undefined;
  return !outputs.some(({ item }) => item && item !== call && 'call_id' in item && item.call_id === id);
}

function toPart({ item, isDone, streamed }: OutputState, endsIncompleteResponse: boolean): AssistantPart | undefined {
  if (!item) return streamed ? { type: 'text', text: streamed } : undefined;
  const text = getItemText(item) || streamed;
  const isTruncated = !isDone || ('status' in item && item.status === 'incomplete');
  switch (item.type) {
    case 'message': {
      if (!text) return undefined;
      const annotations = (item.content ?? []).flatMap((part) => ('annotations' in part && part.annotations) || []);
      return {
        type: 'text',
        text,
        ...toCitationsField(annotations),
        ...toReplayField({ id: item.id, phase: item.phase }),
      };
    }
    case 'reasoning': {
      const data = { id: item.id, encrypted: item.encrypted_content, raw: Boolean(item.content?.length) };
      // With `store: false`, an item that has only an id cannot be replayed.
      return { type: 'reasoning', text, ...(isDone && (data.encrypted || data.raw) && toReplayField(data)) };
    }
    case 'function_call':
    case 'custom_tool_call': {
      const { id, call_id, name, namespace, caller } = item;
      const custom = item.type === 'custom_tool_call';
      const call = {
        type: 'tool_call',
        id: call_id,
        name,
        ...toReplayField({ id, namespace, caller, custom }),
      } as const;
      if (isTruncated) return { ...call, input: {}, invalid: 'truncated' };
      return {
        ...call,
        ...(custom ? { input: item.input } : parseArguments(item.arguments ?? '', endsIncompleteResponse)),
      };
    }
    default:
      // `item` was parsed from JSON, and is replayed unchanged.
      return isTruncated ? undefined : { type: 'provider', providerData: { responses: item as object as JsonObject } };
  }
}

function toReplayField(data: object): { providerData: JsonObject } {
  return { providerData: { responses: Object.fromEntries(Object.entries(data).filter(([, value]) => value)) } };
}
