import type { AssistantPart, JsonObject, ModelCallContext, ModelFinishReason, Usage } from '@longhaul/core';
import {
  createInvalidStreamError,
  createServerEventError,
  createUsage,
  parseArguments,
  toCitationsField,
} from '@longhaul/core/adapter';
import type { CompletionUsage } from 'openai/resources/completions';
import type { Decoder } from '../transport/channel.ts';
import { applyCallDelta, type CallDelta, type PartialCall } from './chat-tool-calls.ts';

/** OpenAI's chunk, with the fields that compatible servers add, and optional where they omit one. */
interface Chunk {
  error?: unknown;
  object?: string;
  choices?: { index?: number; delta?: Delta; finish_reason?: string | null; error?: unknown }[];
  usage?: ChatUsage | null;
}

type ChatUsage = Partial<CompletionUsage> & { prompt_cache_hit_tokens?: number };

interface Delta {
  content?: string | { text?: string; thinking?: { text?: string }[] }[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: JsonObject[] | null;
  annotations?: { url_citation?: object }[] | null;
  tool_calls?: CallDelta[] | null;
  function_call?: CallDelta['function'];
}

// Compatible servers use their own values, and Gemini appends a cause, as in "content_filter: RECITATION".
const FINISH_REASONS: [RegExp, ModelFinishReason][] = [
  [/length|max_tokens|context_window/, 'length'],
  [/content_filter|safety|recitation|prohibited|blocklist|sensitive|refusal/, 'refusal'],
  [/^(?:tool_calls|function_call)$/, 'tool_calls'],
];
const FAILED_FINISH_REASON = /error|abort|insufficient_system_resource|malformed/;

export function createChatDecoder(context: ModelCallContext): Decoder {
  const calls: PartialCall[] = [];
  const details: JsonObject[] = [];
  const citations: object[] = [];
  let text = '';
  let refusal = '';
  let reasoning = '';
  let reasoningField: string | undefined;
  let rawFinishReason = '';
  let usage: Usage | undefined;

  function appendText(delta: string | undefined): void {
    if (!delta) return;
    text += delta;
    context.onText(delta);
  }

  function appendReasoning(delta: string | undefined, field: string): void {
    if (!delta) return;
    reasoning += delta;
    reasoningField ??= field;
    context.onThinking(delta);
  }

  function applyDelta(delta: Delta): void {
    if (delta.reasoning_content) appendReasoning(delta.reasoning_content, 'reasoning_content');
    else if (delta.reasoning) appendReasoning(delta.reasoning, 'reasoning');
    if (typeof delta.content === 'string') appendText(delta.content);
    else if (delta.content) {
      for (const part of delta.content) {
        for (const thought of part.thinking ?? []) appendReasoning(thought.text, 'content');
        appendText(part.text);
      }
    }
    if (delta.refusal) refusal += delta.refusal;
    if (delta.annotations) for (const { url_citation } of delta.annotations) citations.push(url_citation ?? {});
    if (delta.reasoning_details) for (const detail of delta.reasoning_details) appendDetail(details, detail);
    if (delta.tool_calls) for (const call of delta.tool_calls) applyCallDelta(calls, call, context);
    else if (delta.function_call) applyCallDelta(calls, { function: delta.function_call }, context);
  }

  return {
    pushEvent(value) {
      // Not validated, for speed: a chunk of another shape throws, which fails the attempt.
      const chunk = value as Chunk;
      const choice = chunk.choices?.[0];
      const error = chunk.error ?? choice?.error ?? (chunk.object === 'error' && chunk);
      if (error) throw createServerEventError(error);
      if (chunk.usage) {
        usage = toUsage(chunk.usage);
        context.onUsage(usage);
      }
      if (!choice || choice.index) return 'keep_alive';
      if (choice.delta) applyDelta(choice.delta);
      if (choice.finish_reason) rawFinishReason = choice.finish_reason.toLowerCase();
      return 'more';
    },

    finishStream() {
      if (!rawFinishReason) throw createInvalidStreamError();
      if (FAILED_FINISH_REASON.test(rawFinishReason)) {
        throw createInvalidStreamError(`The server failed with finish_reason "${rawFinishReason}".`);
      }
      const mappedReason = FINISH_REASONS.find(([pattern]) => pattern.test(rawFinishReason))?.[1];
      const finishReason = refusal ? 'refusal' : (mappedReason ?? (calls.length > 0 ? 'tool_calls' : 'stop'));
      const isTruncated = finishReason === 'length' || finishReason === 'refusal';
      const content: AssistantPart[] = [];
      if (reasoning || details.length > 0 || calls.some(({ extra }) => extra)) {
        const chat = { ...(reasoningField && { field: reasoningField }), ...(details.length > 0 && { details }) };
        content.push({ type: 'reasoning', text: reasoning, providerData: { chat } });
      }
      if (text) content.push({ type: 'text', text, ...toCitationsField(citations) });
      for (const [index, { id, name, json, extra }] of calls.entries()) {
        const input = parseArguments(json, isTruncated && index === calls.length - 1);
        content.push({ type: 'tool_call', id, name, ...input, ...(extra && { providerData: { chat: { extra } } }) });
      }
      return { content, finishReason, finishDetail: isTruncated ? refusal || rawFinishReason : undefined, usage };
    },
  };
}

/** OpenRouter streams signed reasoning in fragments, and requires each block to be replayed as one item. */
function appendDetail(details: JsonObject[], fragment: JsonObject): void {
  const last = details.at(-1);
  const key = fragment.type === 'reasoning.summary' ? 'summary' : 'text';
  if (!last || last.type !== fragment.type || last.index !== fragment.index || last.signature || 'data' in fragment) {
    details.push(fragment);
    return;
  }
  const joined = [last[key], fragment[key]].filter((value) => typeof value === 'string').join('');
  Object.assign(last, fragment, { [key]: joined });
}

function toUsage(usage: ChatUsage): Usage {
  const { prompt_tokens: inputTokens, completion_tokens: completionTokens, total_tokens: totalTokens } = usage;
  // xAI and Gemini exclude reasoning from `completion_tokens`, and include it in `total_tokens`.
  const nonInputTokens =
    typeof totalTokens === 'number' && typeof inputTokens === 'number' ? totalTokens - inputTokens : 0;
  return createUsage({
    inputTokens,
    outputTokens: typeof completionTokens === 'number' ? Math.max(completionTokens, nonInputTokens) : undefined,
    cacheReadTokens: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    cacheWriteTokens: usage.prompt_tokens_details?.cache_write_tokens,
    reasoningTokens: usage.completion_tokens_details?.reasoning_tokens,
  });
}
