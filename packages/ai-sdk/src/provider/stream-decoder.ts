import type {
  AssistantPart,
  AssistantTextPart,
  Citation,
  JsonObject,
  ModelCallContext,
  ModelFinishReason,
  ModelResponse,
  ReasoningPart,
  ToolCallPart,
} from '@longhaul/core';
import { createInvalidStreamError, createServerEventError, createUsage, parseArguments } from '@longhaul/core/adapter';
import { assertPartCount } from '@longhaul/core/internal';
import type { PromptPart, ProviderMetadata, StreamPart } from './model-types.ts';

interface PendingCall {
  part: ToolCallPart;
  index: number;
  /** The concatenated deltas, if the arguments were streamed. */
  streamedJson?: string;
  /** The arguments of the `tool-call` part, if it has arrived. */
  finalJson?: string;
}

/** Builds a `ModelResponse` from the parts of an AI SDK model stream. */
export class StreamDecoder {
  readonly #context: ModelCallContext;
  readonly #toolNames: ReadonlyMap<string, string>;
  readonly #reportWarning: (warning: string) => void;
  readonly #content: AssistantPart[] = [];
  readonly #openBlocks = { text: new Map<string, AssistantTextPart>(), reasoning: new Map<string, ReasoningPart>() };
  readonly #calls: PendingCall[] = [];
  readonly #openCalls = new Map<string, PendingCall>();
  readonly #sources: Citation[] = [];
  #finish: StreamPart<'finish'> | undefined;

  constructor(context: ModelCallContext, toolNames: ReadonlyMap<string, string>, warn: (warning: string) => void) {
    this.#context = context;
    this.#toolNames = toolNames;
    this.#reportWarning = warn;
  }

  decodePart(part: StreamPart): void {
    switch (part.type) {
      case 'text-delta':
        this.#updateBlock('text', part).text += part.delta;
        return part.delta ? this.#context.onText(part.delta) : undefined;
      case 'reasoning-delta':
        this.#updateBlock('reasoning', part).text += part.delta;
        return part.delta ? this.#context.onThinking(part.delta) : undefined;
      case 'text-start':
        return void this.#updateBlock('text', part);
      case 'reasoning-start':
        return void this.#updateBlock('reasoning', part);
      case 'text-end': {
        const block = this.#updateBlock('text', part);
        const citations = part.citations?.map(({ source, ...range }) => ({ ...toCitation(source), ...range }));
        if (citations?.length) Object.assign(block, { citations });
        return void this.#openBlocks.text.delete(part.id);
      }
      case 'reasoning-end':
        this.#updateBlock('reasoning', part);
        return void this.#openBlocks.reasoning.delete(part.id);
      case 'source':
        return assertPartCount(this.#sources.push(toCitation(part)));
      case 'stream-start':
        for (const warning of part.warnings) this.#reportWarning(JSON.stringify(warning));
        return;
      case 'finish':
        this.#finish = part;
        return this.#context.onUsage(toUsage(part));
      case 'error':
        throw part.error;
      default:
        return this.#decodeToolPart(part);
    }
  }

  getResponse(): ModelResponse {
    const finish = this.#finish;
    if (!finish) throw createInvalidStreamError();
    const finishReason = toFinishReason(finish);
    for (const { part, index, streamedJson, finalJson } of this.#calls) {
      const isTruncated = finishReason === 'length' && index === this.#calls.length - 1;
      // Some providers replace arguments that were truncated before their first delta with "{}".
      const json = (isTruncated ? (streamedJson ?? finalJson) : (finalJson ?? streamedJson)) ?? '';
      Object.assign(part, parseArguments(json, isTruncated || finalJson === undefined));
    }
    const texts = this.#content.filter((part) => part.type === 'text');
    const lastText = texts.at(-1);
    if (lastText && this.#sources.length > 0 && !texts.some((text) => text.citations))
      lastText.citations = this.#sources;
    const finishDetail = finishReason === 'length' || finishReason === 'refusal' ? finish.finishReason.raw : undefined;
    return { content: this.#content, finishReason, finishDetail, usage: toUsage(finish) };
  }

  #decodeToolPart(part: StreamPart): void {
    switch (part.type) {
      case 'tool-input-start':
        if (!part.providerExecuted) this.#getCall(part.id, part.toolName).streamedJson = '';
        return;
      case 'tool-input-delta': {
        const call = this.#openCalls.get(part.id);
        if (!call || !part.delta) return;
        call.streamedJson += part.delta;
        return this.#context.onToolInput?.({ index: call.index, name: call.part.name, delta: part.delta });
      }
      case 'tool-call': {
        const { type, toolCallId, toolName, providerExecuted, providerMetadata: providerOptions } = part;
        if (providerExecuted) {
          const { input } = parseArguments(part.input, false);
          return this.#addProviderPart({ type, toolCallId, toolName, input, providerExecuted, providerOptions });
        }
        const call = this.#getCall(toolCallId, toolName);
        call.finalJson = part.input;
        if (providerOptions) call.part.providerData = toJsonObject(providerOptions);
        return void this.#openCalls.delete(toolCallId);
      }
      case 'tool-result': {
        const { type, toolCallId, toolName, result: value, providerMetadata: providerOptions } = part;
        const output = { type: part.isError ? 'error-json' : 'json', value } as const;
        return part.preliminary
          ? undefined
          : this.#addProviderPart({ type, toolCallId, toolName, output, providerOptions });
      }
      case 'custom':
        return this.#addProviderPart({ type: 'custom', kind: part.kind, providerOptions: part.providerMetadata });
      case 'file':
      case 'reasoning-file': {
        if (part.data.type !== 'data')
          return this.#reportWarning('A generated file that has only a URL is not stored.');
        const { type, mediaType, providerMetadata: providerOptions } = part;
        const { data } = part.data;
        const base64 = typeof data === 'string' ? data : Buffer.from(data).toString('base64');
        return this.#addProviderPart({ type, mediaType, data: { type: 'data', data: base64 }, providerOptions });
      }
      case 'tool-approval-request':
        return this.#reportWarning('A provider-executed tool asked for an approval, which is never granted.');
      default:
    }
  }

  #updateBlock(
    type: 'text' | 'reasoning',
    { id, providerMetadata }: { id: string; providerMetadata?: ProviderMetadata },
  ): AssistantTextPart | ReasoningPart {
    const blocks: Map<string, AssistantTextPart | ReasoningPart> = this.#openBlocks[type];
    const block: AssistantTextPart | ReasoningPart = blocks.get(id) ?? { type, text: '' };
    if (!blocks.has(id)) {
      blocks.set(id, block);
      assertPartCount(this.#content.push(block));
    }
    if (providerMetadata) block.providerData = toJsonObject(providerMetadata);
    return block;
  }

  #getCall(id: string, toolName: string): PendingCall {
    let call = this.#openCalls.get(id);
    if (!call) {
      const part: ToolCallPart = { type: 'tool_call', id, name: this.#toolNames.get(toolName) ?? toolName, input: {} };
      call = { part, index: this.#calls.length };
      this.#calls.push(call);
      this.#openCalls.set(id, call);
      assertPartCount(this.#content.push(part));
    }
    return call;
  }

  /** Stores a part that is only replayed to the model, and never run. */
  #addProviderPart(part: PromptPart<'assistant'>): void {
    assertPartCount(this.#content.push({ type: 'provider', providerData: toJsonObject(part) }));
  }
}

function toJsonObject(value: object): JsonObject {
  return JSON.parse(JSON.stringify(value));
}

function toCitation(source: StreamPart<'source'>): Citation {
  return source.sourceType === 'url' ? { url: source.url, title: source.title } : { title: source.title };
}

function toUsage({ usage: { inputTokens, outputTokens } }: StreamPart<'finish'>): ReturnType<typeof createUsage> {
  return createUsage({
    inputTokens: inputTokens.total,
    cacheReadTokens: inputTokens.cacheRead,
    cacheWriteTokens: inputTokens.cacheWrite,
    outputTokens: outputTokens.total,
    reasoningTokens: outputTokens.reasoning,
  });
}

function toFinishReason({ finishReason: { unified, raw } }: StreamPart<'finish'>): ModelFinishReason {
  if (raw === 'pause_turn') return 'pause';
  if (raw === 'model_context_window_exceeded') throw createServerEventError({ message: raw });
  switch (unified) {
    case 'stop':
    case 'length':
      return unified;
    case 'tool-calls':
      return 'tool_calls';
    case 'content-filter':
      return 'refusal';
    case 'other':
      // Providers report a truncated stream as finish reason `other` with no raw reason.
      if (raw === undefined) throw createInvalidStreamError();
      return 'stop';
    case 'error':
    case 'interrupted':
      throw createInvalidStreamError(`The stream ended with the finish reason "${raw ?? unified}".`);
  }
}
