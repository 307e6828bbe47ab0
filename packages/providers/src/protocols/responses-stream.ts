import type { ModelCallContext, ModelFinishReason, Usage } from '@longhaul/core';
import { createInvalidStreamError, createServerEventError, createUsage } from '@longhaul/core/adapter';
import { assertPartCount } from '@longhaul/core/internal';
import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';
import type { Decoder } from '../transport/channel.ts';
import { getItemText, type OutputState, toAssistantParts } from './responses-items.ts';

type IncompleteReason = NonNullable<Response.IncompleteDetails['reason']>;

const INCOMPLETE_REASONS: Record<IncompleteReason, ModelFinishReason> = {
  max_output_tokens: 'length',
  max_messages: 'length',
  reasoning_deadline_exceeded: 'length',
  content_filter: 'refusal',
  steered: 'pause',
};

export function createResponsesDecoder(context: ModelCallContext): Decoder {
  const outputs = new Map<number | string | undefined, OutputState>();
  let callCount = 0;
  let finalResponse: Response | undefined;
  let usage: Usage | undefined;

  /** llama.cpp omits `output_index`, so its items are keyed by id. */
  function getOutput(index: number | undefined, itemId?: string | null): OutputState {
    const key = index ?? itemId ?? undefined;
    let output = outputs.get(key);
    if (!output) assertPartCount(outputs.set(key, (output = { isDone: false, streamed: '' })).size);
    return output;
  }

  function setItem(index: number | undefined, item: ResponseOutputItem): OutputState {
    const output = getOutput(index, item.id ?? ('call_id' in item ? item.call_id : undefined));
    if (!output.isDone) output.item = item;
    if (item.type === 'function_call' || item.type === 'custom_tool_call') output.callIndex ??= callCount++;
    return output;
  }

  function appendReasoning(output: OutputState, delta: string): void {
    output.streamed += delta;
    if (delta) context.onThinking(delta);
  }

  function appendArguments(output: OutputState, delta: string): void {
    if (!context.onToolInput || !delta || output.item?.type !== 'function_call') return;
    output.streamed += delta;
    context.onToolInput({ index: output.callIndex ?? 0, name: output.item.name, delta });
  }

  function closeItem(index: number | undefined, item: ResponseOutputItem): void {
    const output = setItem(index, item);
    if (output.isDone) return;
    output.isDone = true;
    if (output.streamed) return;
    // Some servers send a complete item and no deltas.
    const text = getItemText(item);
    if (item.type === 'function_call') appendArguments(output, item.arguments);
    else if (text && item.type === 'message') context.onText(text);
    else if (text) context.onThinking(text);
  }

  function completeResponse(response: Response): 'last' {
    if (response.usage) {
      usage = createUsage({
        inputTokens: response.usage.input_tokens,
        outputTokens: response.usage.output_tokens,
        cacheReadTokens: response.usage.input_tokens_details?.cached_tokens,
        cacheWriteTokens: response.usage.input_tokens_details?.cache_write_tokens,
        reasoningTokens: response.usage.output_tokens_details?.reasoning_tokens,
      });
      context.onUsage(usage);
    }
    if (response.error) throw createServerEventError(response.error);
    if (response.status === 'failed' || response.status === 'cancelled') {
      throw createInvalidStreamError(`The response ended with status "${response.status}".`);
    }
    if (![...outputs.values()].some(({ isDone }) => isDone)) {
      for (const [index, item] of (response.output ?? []).entries()) closeItem(index, item);
    }
    finalResponse = response;
    return 'last';
  }

  return {
    pushEvent(value) {
      // Not validated, for speed: an event of another shape throws, which fails the attempt.
      const event = value as ResponseStreamEvent;
      switch (event.type) {
        case 'response.output_text.delta':
          getOutput(event.output_index, event.item_id).streamed += event.delta;
          if (event.delta) context.onText(event.delta);
          break;
        case 'response.function_call_arguments.delta':
          appendArguments(getOutput(event.output_index, event.item_id), event.delta);
          break;
        case 'response.reasoning_summary_part.added':
          if (event.summary_index > 0) appendReasoning(getOutput(event.output_index, event.item_id), '\n\n');
          break;
        case 'response.reasoning_summary_text.delta':
        case 'response.reasoning_text.delta':
          appendReasoning(getOutput(event.output_index, event.item_id), event.delta);
          break;
        case 'response.output_item.added':
          setItem(event.output_index, event.item);
          break;
        case 'response.output_item.done':
          closeItem(event.output_index, event.item);
          break;
        case 'response.completed':
          return completeResponse(event.response);
        case 'response.incomplete':
          return completeResponse({ ...event.response, status: 'incomplete' });
        case 'response.failed':
          return completeResponse({ ...event.response, status: 'failed' });
        default:
          if ('error' in event && event.error) throw createServerEventError(event.error);
          if (event.type === 'error') throw createServerEventError(event);
          if (/keep_?alive|ping/.test(event.type)) return 'keep_alive';
      }
      return 'more';
    },

    finishStream() {
      if (!finalResponse) throw createInvalidStreamError();
      const { status, incomplete_details: details } = finalResponse;
      const reason = status === 'incomplete' ? (details?.reason ?? 'max_output_tokens') : undefined;
      const states = [...outputs.values()];
      const content = toAssistantParts(states, reason !== undefined, context.logger);
      const refusal = states
        .flatMap(({ item }) => (item?.type === 'message' ? (item.content ?? []) : []))
        .find((part) => part.type === 'refusal');
      if (refusal) return { content, finishReason: 'refusal', finishDetail: refusal.refusal, usage };
      if (reason) return { content, finishReason: INCOMPLETE_REASONS[reason] ?? 'length', finishDetail: reason, usage };
      return { content, finishReason: content.some(({ type }) => type === 'tool_call') ? 'tool_calls' : 'stop', usage };
    },
  };
}
