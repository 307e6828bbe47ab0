import type { AssistantPart, ContentPart, Message } from '../contracts/messages.ts';
import type { ModelRequest, ToolSpec } from '../contracts/provider.ts';
import type { SessionState } from '../state/state.ts';

export const BYTES_PER_TOKEN = 4;
const IMAGE_TOKENS = 1_600;
/** A PDF page costs about 2,000 tokens, and is seldom under 60 KB of base64. */
const PDF_CHARS_PER_TOKEN = 30;
const MESSAGE_OVERHEAD_TOKENS = 4;

/** Counts bytes, so that scripts with several bytes per character are not undercounted. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function estimateMessage({ content }: Message): number {
  if (typeof content === 'string') return MESSAGE_OVERHEAD_TOKENS + estimateTokens(content);
  const parts: readonly (ContentPart | AssistantPart)[] = content;
  return parts.reduce((sum, part) => sum + estimatePart(part), MESSAGE_OVERHEAD_TOKENS);
}

function estimatePart(part: ContentPart | AssistantPart): number {
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return estimateTokens(part.text);
    case 'image':
      return IMAGE_TOKENS;
    case 'document':
      return IMAGE_TOKENS + Math.ceil(part.data.length / PDF_CHARS_PER_TOKEN);
    case 'tool_call':
      return estimateTokens(part.name + JSON.stringify(part.input));
    case 'provider':
      return estimateTokens(JSON.stringify(part.providerData));
  }
}

/** Estimates the size of requests, and caches the size of each message and tool list. */
export class TokenMeter {
  /** The estimate of the last request that was sized, before scaling. */
  lastEstimate = 0;
  readonly #state: Pick<SessionState, 'tokenScale'>;
  readonly #sizes = new WeakMap<Message | readonly ToolSpec[], number>();
  /** The message list that was last estimated. A context array is append-only, since compaction creates a new array. */
  #history: { messages: readonly Message[]; counted: number; tokens: number } = { messages: [], counted: 0, tokens: 0 };

  constructor(state: Pick<SessionState, 'tokenScale'>) {
    this.#state = state;
  }

  get scale(): number {
    return this.#state.tokenScale;
  }

  estimateMessageTokens(message: Message): number {
    return this.#measureMessages(message, estimateMessage) * this.scale;
  }

  estimateRequestTokens({ system = '', tools, messages }: Pick<ModelRequest, 'system' | 'tools' | 'messages'>): number {
    const history = this.#history.messages === messages ? this.#history : { messages, counted: 0, tokens: 0 };
    for (const message of messages.slice(history.counted))
      history.tokens += this.#measureMessages(message, estimateMessage);
    history.counted = messages.length;
    this.#history = history;
    this.lastEstimate = estimateTokens(system) + this.#measureMessages(tools, estimateTools) + history.tokens;
    return this.lastEstimate * this.scale;
  }

  #measureMessages<T extends Message | readonly ToolSpec[]>(subject: T, estimate: (subject: T) => number): number {
    let size = this.#sizes.get(subject);
    if (size === undefined) this.#sizes.set(subject, (size = estimate(subject)));
    return size;
  }
}

function estimateTools(tools: readonly ToolSpec[]): number {
  return tools.reduce(
    (sum, tool) => sum + estimateTokens(tool.name + tool.description + JSON.stringify(tool.inputSchema)),
    0,
  );
}
