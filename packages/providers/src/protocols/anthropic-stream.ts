import type { Anthropic } from '@anthropic-ai/sdk';
import type { AssistantPart, JsonObject, ModelCallContext, ModelFinishReason, Usage } from '@longhaul/core';
import {
  createInvalidStreamError,
  createServerEventError,
  parseArguments,
  toCitationsField,
} from '@longhaul/core/adapter';
import { assertPartCount, isJsonObject } from '@longhaul/core/internal';
import type { Decoder } from '../transport/channel.ts';
import { mergeReportedUsage, type ReportedUsage, toUsage } from './anthropic-usage.ts';

type StreamEvent = Anthropic.RawMessageStreamEvent | { type: 'ping' } | { type: 'error'; error: unknown };
type Delta = Anthropic.RawContentBlockDelta | Anthropic.Beta.BetaCompactionContentBlockDelta;
type StopFields = Partial<Pick<Anthropic.Message, 'stop_reason' | 'stop_details' | 'container'>>;

interface Block {
  start: Anthropic.ContentBlock;
  /** The concatenated deltas: text, thinking or the JSON of a call's input. */
  streamed: string;
  signature: string;
  citations: object[];
  /** For a call of a local tool, its position among the response's calls. */
  callIndex?: number;
}

const FINISH_REASONS: Partial<Record<Anthropic.Beta.BetaStopReason, ModelFinishReason>> = {
  tool_use: 'tool_calls',
  max_tokens: 'length',
  pause_turn: 'pause',
  compaction: 'pause',
  refusal: 'refusal',
};

/** The stop reasons of a response that must be discarded. `classifyFailure` reads the code. */
const FAILED_STOP_REASONS: Partial<Record<Anthropic.Beta.BetaStopReason, string>> = {
  schema_enforcement_failed: 'The output did not match its schema.',
  model_context_window_exceeded: 'The context window filled during the response.',
  server_timeout: 'The server stopped the response before it was complete.',
};

export function createAnthropicDecoder(context: ModelCallContext): Decoder {
  const blocks = new Map<number, Block>();
  let callCount = 0;
  let messageId: string | undefined;
  let stopFields: StopFields = {};
  let reportedUsage: ReportedUsage = {};
  let usage: Usage | undefined;
  let promptTokens: number | undefined;
  let hasStopped = false;

  function openBlock(index: number, start: Anthropic.ContentBlock): void {
    const block: Block = { start, streamed: '', signature: '', citations: [] };
    assertPartCount(blocks.set(index, block).size);
    if (start.type === 'text') {
      block.citations.push(...(start.citations ?? []));
      applyDelta(block, { type: 'text_delta', text: start.text });
    } else if (start.type === 'thinking') {
      block.signature = start.signature ?? '';
      applyDelta(block, { type: 'thinking_delta', thinking: start.thinking });
    } else if (start.type === 'tool_use') block.callIndex = callCount++;
  }

  function applyDelta(block: Block, delta: Delta): void {
    if (delta.type === 'text_delta' && delta.text) {
      block.streamed += delta.text;
      context.onText(delta.text);
    } else if (delta.type === 'thinking_delta' && delta.thinking) {
      block.streamed += delta.thinking;
      context.onThinking(delta.thinking);
    } else if (delta.type === 'input_json_delta' && delta.partial_json) {
      block.streamed += delta.partial_json;
      if (block.start.type !== 'tool_use') return;
      context.onToolInput?.({ index: block.callIndex ?? 0, name: block.start.name, delta: delta.partial_json });
    } else if (delta.type === 'signature_delta') block.signature = delta.signature;
    else if (delta.type === 'citations_delta') block.citations.push(delta.citation);
    else if (delta.type === 'compaction_delta') {
      // This delta carries the complete values, not increments.
      Object.assign(block.start, { content: delta.content, encrypted_content: delta.encrypted_content });
    }
  }

  function updateMessage(fields: StopFields, counts: ReportedUsage | undefined): void {
    stopFields = {
      stop_reason: fields.stop_reason ?? stopFields.stop_reason,
      stop_details: fields.stop_details,
      container: fields.container ?? stopFields.container,
    };
    if (!counts) return;
    reportedUsage = mergeReportedUsage(reportedUsage, counts);
    usage = toUsage(reportedUsage);
    context.onUsage(usage);
  }

  return {
    pushEvent(value) {
      // Not validated, for speed: an event of another shape throws, which fails the attempt.
      const event = value as StreamEvent;
      if (event.type === 'content_block_delta') {
        const block = blocks.get(event.index);
        if (!block)
          throw createInvalidStreamError(`The stream has a delta for block ${event.index}, which it never started.`);
        applyDelta(block, event.delta);
      } else if (event.type === 'content_block_start') openBlock(event.index, event.content_block);
      else if (event.type === 'message_delta') updateMessage(event.delta, event.usage);
      else if (event.type === 'message_start') {
        if (messageId === event.message.id && messageId !== undefined) return 'keep_alive';
        if (messageId !== undefined) throw createInvalidStreamError('The stream has a second message_start event.');
        messageId = event.message.id;
        for (const [index, block] of (event.message.content ?? []).entries()) openBlock(index, block);
        updateMessage(event.message, event.message.usage);
        promptTokens = usage?.inputTokens;
      } else if (event.type === 'ping') return 'keep_alive';
      else if (event.type === 'message_stop') hasStopped = true;
      else if ('error' in event) throw createServerEventError(event.error);
      return hasStopped ? 'last' : 'more';
    },

    finishStream() {
      const reason = stopFields.stop_reason;
      if (!hasStopped || !reason) throw createInvalidStreamError();
      const message = FAILED_STOP_REASONS[reason];
      if (message) throw createServerEventError({ code: reason, message });
      const finishReason = FINISH_REASONS[reason] ?? 'stop';
      const isTruncated = finishReason === 'length' || finishReason === 'refusal';
      const content = [...blocks.values()].flatMap(
        (block, index) => toPart(block, isTruncated && index === blocks.size - 1, stopFields.container?.id) ?? [],
      );
      const finishDetail = isTruncated ? (stopFields.stop_details?.explanation ?? reason) : undefined;
      // With server tools, the final `input_tokens` is the sum over several model calls.
      const isCumulative = promptTokens && content.some(({ type }) => type === 'provider');
      return { content, finishReason, finishDetail, usage, ...(isCumulative && { contextTokens: promptTokens }) };
    },
  };
}

function toReplayField(data: object, container?: string): { providerData: JsonObject } {
  // `data` was parsed from JSON.
  return { providerData: { anthropic: data as JsonObject, ...(container && { container }) } };
}

function toPart(block: Block, isTruncated: boolean, container: string | undefined): AssistantPart | undefined {
  const { start, streamed, signature, citations } = block;
  const hasInitialInput = 'input' in start && isJsonObject(start.input) && Object.keys(start.input).length > 0;
  const json = streamed || (hasInitialInput ? JSON.stringify(start.input) : '');
  switch (start.type) {
    case 'text': {
      const citationFields = citations.length > 0 && {
        ...toCitationsField(citations),
        ...toReplayField({ citations }),
      };
      return streamed ? { type: 'text', text: streamed, ...citationFields } : undefined;
    }
    case 'thinking':
      return { type: 'reasoning', text: streamed, ...(signature && toReplayField({ signature })) };
    case 'redacted_thinking':
      return { type: 'reasoning', text: '', ...toReplayField({ redacted: start.data }) };
    case 'tool_use': {
      const { id, name, caller, toolset_name: toolset } = start;
      const isNested = caller && caller.type !== 'direct';
      const data = { ...(isNested && { caller, container }), ...(toolset && { toolset }) };
      const replayField = (isNested || toolset) && toReplayField(data);
      return { type: 'tool_call', id, name, ...parseArguments(json, isTruncated), ...replayField };
    }
    default: {
      if (!('input' in start)) return { type: 'provider', ...toReplayField(start, container) };
      // A truncated server tool call never ran.
      if (isTruncated) return undefined;
      return { type: 'provider', ...toReplayField({ ...start, input: parseArguments(json, false).input }, container) };
    }
  }
}
