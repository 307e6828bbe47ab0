import { estimateMessage } from '../scope/token-meter.ts';
import type { Awaitable, JsonValue } from '../base/json.ts';
import type { AssistantPart } from '../contracts/messages.ts';
import {
  type ModelCallContext,
  type ModelFinishReason,
  type ModelProvider,
  type ModelRequest,
  type ModelResponse,
  ProviderError,
  type RetryOptions,
} from '../contracts/provider.ts';
import type { Usage } from '../contracts/usage.ts';
import { raceSignal } from '../base/async.ts';

/** One answer of a scripted model. A string is an answer of only text. */
export interface ScriptedReply {
  /** A list is streamed piece by piece, and a string word by word. */
  text?: string | string[];
  thinking?: string;
  toolCalls?: { name: string; input?: JsonValue }[];
  /** Default `tool_calls` or `stop`. */
  finishReason?: ModelFinishReason;
  /** Default: an estimate. */
  usage?: Usage;
  /** Awaited after the text has streamed, so the call stays open until it settles. */
  until?: Promise<unknown>;
  /** Thrown after the text has streamed. */
  error?: Error;
}

export type ScriptedStep =
  string | ScriptedReply | ((request: ModelRequest, context: ModelCallContext) => Awaitable<string | ScriptedReply>);

export interface ScriptedModel extends ModelProvider {
  /** Every call that was made, in order. */
  readonly requests: ModelRequest[];
  /** Throws if a step of the script was never used. */
  assertDone(): void;
}

/**
 * A model for tests. A list gives one step to each call, and fails a call that comes after its end. A function
 * answers every call, which suits a test that restarts its process. Retries have no delay by default.
 */
export function scriptedModel(
  script: readonly ScriptedStep[] | Extract<ScriptedStep, (...parameters: never[]) => unknown>,
  { id = 'scripted', retry = { baseDelayMs: 0 } }: { id?: string; retry?: RetryOptions } = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    id,
    retry,
    requests,
    async generate(request, context) {
      const step = typeof script === 'function' ? script : script[requests.length];
      requests.push(request);
      if (step === undefined) {
        throw new ProviderError(`The script has no step for model call ${requests.length}.`, {
          failureClass: 'permanent',
        });
      }
      const reply =
        typeof step === 'function' ? await raceSignal(Promise.resolve(step(request, context)), context.signal) : step;
      return streamReply(typeof reply === 'string' ? { text: reply } : reply, request, context);
    },
    assertDone() {
      const unused = typeof script === 'function' ? 0 : script.length - requests.length;
      if (unused > 0) throw new Error(`${unused} of the script's ${script.length} steps were never used.`);
    },
  };
}

async function streamReply(
  reply: ScriptedReply,
  request: ModelRequest,
  context: ModelCallContext,
): Promise<ModelResponse> {
  const { text = '', thinking, toolCalls = [] } = reply;
  const pieces = typeof text === 'string' ? text.split(/(?<=\s)(?=\S)/) : text;
  const content: AssistantPart[] = [];
  if (thinking) {
    context.onThinking(thinking);
    content.push({ type: 'reasoning', text: thinking });
  }
  for (const piece of pieces) context.onText(piece);
  if (pieces.join('') !== '') content.push({ type: 'text', text: pieces.join('') });
  for (const [index, { name, input = {} }] of toolCalls.entries()) {
    content.push({ type: 'tool_call', id: `scripted_${index}`, name, input });
  }
  if (reply.usage) context.onUsage(reply.usage);
  if (reply.until) await raceSignal(reply.until, context.signal);
  if (reply.error) throw reply.error;

  const usage = reply.usage ?? {
    inputTokens: request.messages.reduce((sum, message) => sum + estimateMessage(message), 0),
    outputTokens: estimateMessage({ id: '', role: 'assistant', content }),
  };
  return { content, finishReason: reply.finishReason ?? (toolCalls.length > 0 ? 'tool_calls' : 'stop'), usage };
}
