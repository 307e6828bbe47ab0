import type { JsonObject, JsonValue } from '@longhaul/core';

/** Anthropic Messages, OpenAI Responses or OpenAI Chat Completions. */
export type ModelServerWire = 'anthropic' | 'responses' | 'chat';

/** A tool's result, with the call that it answers. */
export interface ServerToolResult {
  role: 'tool';
  id: string;
  name: string;
  input: JsonValue;
  text: string;
  isError: boolean;
  /** The media type, or URL, of each image and document. On Chat they arrive in the next user message. */
  media: string[];
}

/** A message in the same form on every wire. */
export type ServerMessage =
  | { role: 'user'; text: string; media: string[] }
  | { role: 'assistant'; text: string; reasoning: string; toolCalls: { id: string; name: string; input: JsonValue }[] }
  | ServerToolResult;

/** One accepted request. A script that depends only on it stays correct after retries and restarts. */
export interface ServerConversation {
  wire: ModelServerWire;
  model: string;
  system: string;
  /** The names of the tools that the model may call. */
  tools: string[];
  messages: ServerMessage[];
  /** Every tool result in `messages`. */
  toolResults: ServerToolResult[];
  lastUserText: string;
  /** The request as it was sent. */
  body: JsonObject;
}

/**
 * `rate_limit` and `overloaded` are HTTP 429 and 529, and `hang` never answers. The others occur halfway through the
 * reply: `reset` closes the connection, `stall` stops sending, `cut` ends the body and `error_event` reports an overload.
 */
export type ModelServerFault =
  | 'rate_limit'
  | 'overloaded'
  | 'hang'
  | 'reset'
  | 'stall'
  | 'cut'
  | 'error_event'
  | { status: number; body?: JsonValue; headers?: Record<string, string> };

/** A scripted response. An array of strings is sent as one delta each, and a string as one delta for each word. */
export interface ModelServerReply {
  text?: string | string[];
  /** Signed on Anthropic's wire and encrypted on Responses, and verified when a request replays it. */
  reasoning?: string | string[];
  /** `arguments` is sent in place of the JSON of `input`. */
  toolCalls?: { name: string; input?: JsonValue; id?: string; arguments?: string }[];
  /** The finish reason. Default: a normal completion. */
  finish?: 'length' | 'refusal';
  /** `inputTokens` includes cache reads. Default: one token per four request bytes, and one per output delta. */
  usage?: { inputTokens?: number; outputTokens?: number; cacheReadTokens?: number };
  /** The delay between events. Default: the server's `paceMs`. */
  paceMs?: number;
  fault?: ModelServerFault;
  /** Extra headers of the streamed response, such as `request-id`. */
  headers?: Record<string, string>;
  /** A body to send, as it is, in place of the events. */
  raw?: string;
  /** Sends the body this many bytes at a time. Default: whole. */
  chunkBytes?: number;
  /** Leaves the connection open after the last event. */
  holdOpen?: boolean;
  gzip?: boolean;
}
