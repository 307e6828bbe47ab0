import type { JsonObject, JsonValue } from '@longhaul/core';
import * as v from 'valibot';
import { createDigest, mapSchema } from '@longhaul/core/adapter';
import type { ModelServerReply, ServerConversation, ServerMessage } from './script.ts';

/** A scripted reply with its defaults applied. */
export interface ResolvedReply {
  id: string;
  model: string;
  text: string[];
  reasoning: string[];
  calls: { id: string; name: string; fragments: string[] }[];
  finish: ModelServerReply['finish'];
  usage: { inputTokens: number; outputTokens: number; cacheReadTokens: number };
}

/** The server's side of one API. */
export interface Dialect {
  /** Throws `InvalidRequestError` for a request that the real API would reject. */
  readRequest(body: unknown): Pick<ServerConversation, 'model' | 'system' | 'tools' | 'messages'>;
  encodeEvents(reply: ResolvedReply, request: JsonObject): string[];
  createErrorBody(type: string, message: string, fields?: JsonObject): JsonObject;
  overloadEvent: string;
}

/** Rejects a request with `status`, default 400. `fields` are added to the response's `error` object. */
export class InvalidRequestError extends Error {
  readonly status: number;
  readonly fields: JsonObject | undefined;

  constructor(message: string, { status = 400, fields }: { status?: number; fields?: JsonObject } = {}) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

export function assertRequest(condition: unknown, message: string): asserts condition {
  if (!condition) throw new InvalidRequestError(message);
}

export function parseRequest<Schema extends v.GenericSchema>(schema: Schema, body: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, body, { abortEarly: true });
  if (result.success) return result.output;
  let [issue] = result.issues;
  const path = [v.getDotPath(issue)];
  for (let inner = issue.issues?.at(-1); inner; inner = inner.issues?.at(-1)) path.push(v.getDotPath((issue = inner)));
  throw new InvalidRequestError(`${path.filter(Boolean).join('.')}: ${issue.message}`);
}

/** The signature is stateless, so a conversation stays valid after a restart of the server. */
export function signReasoning(model: string, reasoning: string): string {
  return createDigest(`${model}\n${reasoning}`, 32);
}

export function encodeNamedEvent(type: string, members: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...members })}\n\n`;
}

export function createOpenAiError(type: string, message: string, fields?: JsonObject): JsonObject {
  const code = type === 'rate_limit_error' ? 'rate_limit_exceeded' : null;
  return { error: { message, type, param: null, code, ...fields } };
}

/** Returns the media type of a data URL, and any other URL unchanged. */
export function describeMediaUrl(url: string): string {
  return /^data:([^;]+);base64,./.exec(url)?.[1] ?? url;
}

export const jsonObject = v.custom<JsonObject>(
  (value) => value instanceof Object && !Array.isArray(value),
  'must be an object',
);
export const toolName = v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/));
export const objectSchema = v.pipe(
  v.looseObject({ type: v.literal('object') }),
  v.check(
    (schema) => !(schema.anyOf || schema.oneOf || schema.allOf),
    'must not have oneOf, allOf or anyOf at the top level',
  ),
  v.check((schema) => isDraft2020(schema), 'must match JSON Schema draft 2020-12'),
);
export const argumentsJson = v.pipe(v.string(), v.parseJson(), jsonObject);

/** Detects the tuple and exclusive-bound syntax of older drafts. */
function isDraft2020(schema: Record<string, unknown>): boolean {
  let isValid = true;
  // The schema was parsed from JSON.
  mapSchema(schema as JsonObject, (node) => {
    const hasBooleanBound = [node.exclusiveMinimum, node.exclusiveMaximum].some((bound) => typeof bound === 'boolean');
    isValid &&= !Array.isArray(node.items) && !hasBooleanBound;
    return node;
  });
  return isValid;
}

/** Collects a conversation, and checks the rule of all three APIs that each call is directly followed by one result. */
export class History {
  readonly #messages: ServerMessage[] = [];
  readonly #openCalls = new Map<string, { name: string; input: JsonValue }>();
  readonly #callIds = new Set<string>();

  addUserMessage(text: string, media: string[]): void {
    this.assertNoOpenCalls();
    this.#messages.push({ role: 'user', text, media });
  }

  /** Returns the last message if it is the assistant's, and otherwise appends a new one. */
  getAssistantMessage(): Extract<ServerMessage, { role: 'assistant' }> {
    const last = this.#messages.at(-1);
    if (last?.role === 'assistant') return last;
    this.assertNoOpenCalls();
    const message = { role: 'assistant' as const, text: '', reasoning: '', toolCalls: [] };
    this.#messages.push(message);
    return message;
  }

  addCall(id: string, name: string, input: JsonValue): void {
    assertRequest(!this.#callIds.has(id), `tool call ids must be unique, and ${id} is repeated`);
    this.getAssistantMessage().toolCalls.push({ id, name, input });
    this.#callIds.add(id);
    this.#openCalls.set(id, { name, input });
  }

  addResult(id: string, text: string, media: string[], isError = /^error/i.test(text)): void {
    const call = this.#openCalls.get(id);
    assertRequest(call, `the result for ${id} answers no open tool call of the previous message`);
    this.#openCalls.delete(id);
    this.#messages.push({ role: 'tool', id, ...call, text, media, isError });
  }

  assertNoOpenCalls(): void {
    assertRequest(
      this.#openCalls.size === 0,
      `tool calls were not followed at once by their results: ${[...this.#openCalls.keys()].join(', ')}`,
    );
  }

  finish(): ServerMessage[] {
    this.assertNoOpenCalls();
    assertRequest(this.#messages.length > 0, 'at least one message is required');
    return this.#messages;
  }
}
