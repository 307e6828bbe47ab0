import * as v from 'valibot';
import { type InferOptions, createOptionsSchema, positiveInteger } from '../base/parse-options.ts';
import { type ProviderFailureClass, SdkError } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import type { AgentLogger } from '../base/logger.ts';
import type { AssistantPart, Message } from './messages.ts';
import type { Usage } from './usage.ts';

/** A tool as a model sees it. */
export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: JsonObject;
}

export const thinkingEffort = v.picklist(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);

/** The reasoning effort of a model. Each vendor accepts its own subset. */
export type ThinkingEffort = InferOptions<typeof thinkingEffort>;

export const toolChoice = v.union(
  [v.picklist(['auto', 'none', 'required']), createOptionsSchema({ name: v.string() })],
  "must be 'auto', 'none', 'required' or { name }.",
);

/** Whether the model may call tools, must not, must call one, or must call the one with this name. */
export type ToolChoice = InferOptions<typeof toolChoice>;

/** One model call. Unset fields are not sent. */
export interface ModelRequest {
  /** Set unless the call is a turn: a compaction's `summary`, or a `probe` that tests which content is refused. */
  purpose?: 'summary' | 'probe';
  sessionId: string;
  model: string;
  system?: string;
  /**
   * Each assistant message with tool calls is followed by exactly one tool message per call, in call order.
   * A message keeps its identity from call to call, so an adapter may cache its encoding in a `WeakMap`.
   */
  messages: readonly Message[];
  /** Keeps its identity for as long as the list is unchanged. */
  tools: readonly ToolSpec[];
  toolChoice?: ToolChoice;
  temperature?: number;
  maxOutputTokens?: number;
  thinking?: { enabled?: boolean; budgetTokens?: number; effort?: ThinkingEffort };
  /** The JSON Schema that the final answer must match. */
  outputSchema?: JsonObject;
  /** Merged into the request body. */
  providerOptions?: JsonObject;
}

/** The signal, logger and streaming callbacks of one model call. */
export interface ModelCallContext {
  signal: AbortSignal;
  logger: AgentLogger;
  onText(delta: string): void;
  onThinking(delta: string): void;
  /** Receives the JSON text of a call's arguments. `index` counts the response's tool calls from 0. */
  onToolInput?(part: { index: number; name: string; delta: string }): void;
  /** The call's usage so far, so that an aborted or failed call is still counted. A later report replaces it. */
  onUsage(usage: Usage): void;
}

/**
 * Why a response ended. The response's tool calls run for every finish reason except `refusal`.
 * `pause` requests another model call with the response in the history.
 */
export type ModelFinishReason = 'stop' | 'tool_calls' | 'length' | 'refusal' | 'pause';

export interface ModelResponse {
  content: AssistantPart[];
  finishReason: ModelFinishReason;
  /** The provider's reason code or explanation for `length` or `refusal`. */
  finishDetail?: string;
  /** The size of the prompt, if `usage.inputTokens` is a sum over several model calls that the server made. */
  contextTokens?: number;
  usage?: Usage;
}

const dollars = v.pipe(v.number(), v.finite(), v.minValue(0));
const rates = {
  input: dollars,
  output: dollars,
  /** Default: `input`. */
  cacheRead: v.optional(dollars),
  /** Default: `input`. */
  cacheWrite: v.optional(dollars),
  /** For writes to a one-hour cache. Default: twice `input`. */
  cacheWrite1h: v.optional(dollars),
};

export const modelPrice = createOptionsSchema({
  ...rates,
  /** Rates that replace the base rates when a call's input is longer than `aboveInputTokens`, lowest threshold first. */
  tiers: v.optional(v.array(createOptionsSchema({ ...rates, aboveInputTokens: positiveInteger }))),
});

/** Prices in US dollars per million tokens. */
export type ModelPrice = InferOptions<typeof modelPrice>;

/** A model's behavior in the conformance fixtures. It is advisory, and an absent field is unknown. */
export interface ModelCapabilities {
  toolCallStrictness?: 'strict' | 'lenient' | 'legacy';
}

/** Metadata about a model. An absent field is unknown. */
export interface ModelInfo {
  id: string;
  provider: string;
  name?: string;
  maxContextTokens?: number;
  price?: ModelPrice;
  /** Set if the catalog has no published price, and `price` is that of the model's predecessor. */
  isPriceEstimated?: true;
  /** When `price` may next change, in milliseconds since the epoch. The agent then calls `describeModel` again. */
  validUntil?: number;
  capabilities?: ModelCapabilities;
}

export interface RetryOptions {
  /** The maximum number of attempts, including the first, before a failure or a fallback. Default 4. */
  maxAttempts?: number;
  /** The first retry delay, which doubles with each attempt, with jitter. Default 1000. */
  baseDelayMs?: number;
  /** The maximum retry delay. A longer `Retry-After` is not waited for. Default 60000. */
  maxDelayMs?: number;
  /** On a worker, how long a request waits on durable timers after its attempts have run out. Default 3600000. */
  maxOutageMs?: number;
}

/** A model adapter. It makes one attempt per call: the loop retries and falls back, and logs each attempt. */
export interface ModelProvider {
  /** Names the logical provider in logs and in `MessageOrigin`. */
  readonly id: string;
  readonly retry?: RetryOptions;
  /** Resolves only for a response that finished. Rejects with a `ProviderError`, or with the signal's reason. */
  generate(request: ModelRequest, context: ModelCallContext): Promise<ModelResponse>;
  describeModel?(model: string): Promise<ModelInfo | undefined>;
  listModels?(): Promise<ModelInfo[]>;
  /** Credentials to keep out of logs, events and errors. */
  secrets?(): readonly string[];
}

export interface ProviderErrorOptions {
  failureClass: ProviderFailureClass;
  status?: number;
  retryAfterMs?: number;
  /** False if the server forbade another attempt. A fallback is still tried. */
  retryable?: boolean;
  /** The vendor's id of the call. */
  providerRequestId?: string;
  /** The cause of a refused request, if it is known. With `configuration`, the loop does not search the history. */
  refused?: 'media' | 'reasoning' | 'size' | 'content' | 'configuration';
  /** The parts that the error names. `partIndex` is an index in that message's `content`. */
  refusedParts?: { messageId: string; partIndex?: number }[];
  cause?: unknown;
}

/** A failed model call. */
export class ProviderError extends SdkError {
  override name = 'ProviderError';
  readonly status: number | undefined;
  readonly retryable: boolean | undefined;
  readonly refused: ProviderErrorOptions['refused'];
  readonly refusedParts: ProviderErrorOptions['refusedParts'];

  constructor(message: string, options: ProviderErrorOptions) {
    super('PROVIDER_ERROR', message, options);
    this.status = options.status;
    this.retryable = options.retryable;
    this.refused = options.refused;
    this.refusedParts = options.refusedParts;
  }
}
