import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Awaitable, JsonObject } from '@longhaul/core';
import { toWellFormedJson } from '@longhaul/core/adapter';
import { createCallbackSchema, getErrorMessage, createOptionsSchema, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';
import type { ProviderConnectionConfig } from '../options.ts';
import { anthropicDialect } from './anthropic-dialect.ts';
import { chatDialect } from './chat-dialect.ts';
import { type Dialect, assertRequest, InvalidRequestError } from './dialect.ts';
import { assertLlamaCppRules, assertModelRules } from './model-rules.ts';
import { responsesDialect } from './responses-dialect.ts';
import type { ModelServerReply, ModelServerWire, ServerConversation } from './script.ts';
import { sendError, sendReply } from './send-reply.ts';

export interface ModelServerOptions {
  /** Decides each reply. `index` counts accepted requests from 0. Default: answers "OK". */
  script?: (conversation: ServerConversation, index: number) => Awaitable<ModelServerReply | string>;
  /** The only API key to accept. Default: the key is not checked. */
  apiKey?: string;
  /** The pause between events. Default 0, which sends a reply in one write. */
  paceMs?: number;
  /** Whether to record `requests`, whose size is quadratic in the length of a conversation. Default true. */
  record?: boolean;
  /** Maps a deployment name to the model whose rules apply to it. Default: the request's `model` is the model. */
  deployments?: Record<string, string>;
  /** Adds the rules of llama.cpp's server with a text-only model. Default: none. */
  emulate?: 'llama.cpp';
  /** A request that has a message containing this text gets a `content_filter` error. Default: none. */
  filteredText?: string;
  /** A larger request gets HTTP 413. Default: no limit. */
  maxRequestBytes?: number;
  /** The port to listen on. Default: a free port. */
  port?: number;
  /** A PEM key and certificate, to serve HTTPS. */
  tls?: { key: string; cert: string };
}

/** An accepted request. */
export interface RecordedRequest extends ServerConversation {
  path: string;
  headers: http.IncomingHttpHeaders;
  /** The exact text of the body. */
  rawBody: string;
}

export interface ModelServer {
  /** The server's origin, which is the `baseUrl` for Anthropic. For OpenAI, append `/v1`. */
  url: string;
  /** Returns a `provider` option that connects to this server. Default wire `anthropic`. */
  config(wire?: ModelServerWire): ProviderConnectionConfig & { apiKey: string; baseUrl: string };
  requests: RecordedRequest[];
  /** The error message of each rejected request, including errors that `script` threw. Empty for a correct client. */
  refusals: string[];
  /** How many connections have been opened. */
  readonly connections: number;
  close(): Promise<void>;
}

const DIALECTS: Record<ModelServerWire, Dialect> = {
  anthropic: anthropicDialect,
  responses: responsesDialect,
  chat: chatDialect,
};
const ROUTES: [string, ModelServerWire][] = [
  ['/v1/messages', 'anthropic'],
  ['/responses', 'responses'],
  ['/chat/completions', 'chat'],
];
const REMOVED_IN_2026 = ['temperature', 'top_p', 'top_k'];

const optionsSchema = createOptionsSchema({
  script: v.optional(createCallbackSchema<NonNullable<ModelServerOptions['script']>>()),
  apiKey: v.optional(v.string()),
  paceMs: v.optional(v.pipe(v.number(), v.minValue(0))),
  record: v.optional(v.boolean(), true),
  deployments: v.optional(v.record(v.string(), v.string()), {}),
  emulate: v.optional(v.literal('llama.cpp')),
  filteredText: v.optional(v.string()),
  maxRequestBytes: v.optional(v.number(), Infinity),
  port: v.optional(v.number(), 0),
  tls: v.optional(createOptionsSchema({ key: v.string(), cert: v.string() })),
});

/** Starts a scripted model on 127.0.0.1 that speaks all three APIs, and answers 400 to what they would refuse. */
export async function startModelServer(options: ModelServerOptions = {}): Promise<ModelServer> {
  const { script, apiKey, paceMs, record, deployments, emulate, filteredText, maxRequestBytes, port, tls } =
    parseOptions(optionsSchema, options, 'startModelServer');
  const requests: RecordedRequest[] = [];
  const refusals: string[] = [];
  let acceptedCount = 0;
  let connections = 0;

  async function handleRequest(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { url: path = '', headers } = request;
    const bytes = await buffer(request);
    const wire = ROUTES.find(([suffix]) => path.split('?')[0]?.endsWith(suffix))?.[1];
    const dialect = DIALECTS[wire ?? 'chat'];
    const rejectRequest = (status: number, type: string, message: string, fields?: JsonObject): void => {
      refusals.push(message);
      sendError(response, { status, body: dialect.createErrorBody(type, message, fields) });
    };
    if (!wire) return rejectRequest(404, 'not_found_error', `No API is served at ${path}.`);
    const keys = [headers.authorization?.replace(/^Bearer /, ''), headers['x-api-key'], headers['api-key']];
    if (apiKey !== undefined && !keys.includes(apiKey))
      return rejectRequest(401, 'authentication_error', 'The API key is invalid.');
    if (bytes.length > maxRequestBytes)
      return rejectRequest(413, 'request_too_large', `The request exceeds ${maxRequestBytes} bytes.`);
    try {
      assertRequest(wire !== 'anthropic' || headers['anthropic-version'], 'anthropic-version: header is required');
      const rawBody = bytes.toString();
      const conversation = readConversation(wire, rawBody);
      const removed = wire === 'anthropic' && REMOVED_IN_2026.find((name) => name in conversation.body);
      assertRequest(
        !removed || headers['anthropic-version'] === '2023-06-01',
        `${removed}: removed in this API version`,
      );
      assertModelRules(conversation, deployments[conversation.model] ?? conversation.model);
      if (emulate) assertLlamaCppRules(conversation);
      if (filteredText && conversation.messages.some(({ text }) => text.includes(filteredText))) {
        throw new InvalidRequestError('The prompt was filtered.', { fields: { code: 'content_filter' } });
      }
      if (record) requests.push({ ...conversation, path, headers, rawBody });
      const scripted = script ? await script(conversation, acceptedCount++) : 'OK';
      const reply = typeof scripted === 'string' ? { text: scripted } : scripted;
      await sendReply({ response, dialect, conversation, requestBytes: bytes.length }, { paceMs, ...reply });
    } catch (error) {
      const { status = 400, fields } = error instanceof InvalidRequestError ? error : {};
      rejectRequest(status, 'invalid_request_error', getErrorMessage(error), fields);
    }
  }

  const handleHttpRequest: http.RequestListener = (request, response) =>
    void handleRequest(request, response).catch(() => response.destroy());
  const server = tls ? https.createServer(tls, handleHttpRequest) : http.createServer(handleHttpRequest);
  server.keepAliveTimeout = 120_000;
  server.on('connection', () => connections++);
  await once(server.listen({ host: '127.0.0.1', port, backlog: 4096 }), 'listening');
  // A server that listens on a port has an address of this form.
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    config: (wire = 'anthropic') => ({
      type: ({ anthropic: 'anthropic', responses: 'openai', chat: 'openai-compatible' } as const)[wire],
      apiKey: apiKey ?? 'loopback-model-key',
      baseUrl: wire === 'anthropic' ? url : `${url}/v1`,
    }),
    requests,
    refusals,
    get connections() {
      return connections;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function readConversation(wire: ModelServerWire, rawBody: string): ServerConversation {
  const body: JsonObject = JSON.parse(rawBody);
  const isWellFormed = !/\\ud[89a-f]/i.test(rawBody) || toWellFormedJson(body) === JSON.stringify(body);
  assertRequest(isWellFormed, 'The request body is not valid JSON: a string has an unpaired surrogate.');
  const { messages, ...rest } = DIALECTS[wire].readRequest(body);
  assertRequest(new Set(rest.tools).size === rest.tools.length, 'tool names must be unique');
  const toolResults = messages.filter((message) => message.role === 'tool');
  const lastUserText = messages.findLast((message) => message.role === 'user')?.text ?? '';
  return { wire, ...rest, messages, toolResults, lastUserText, body };
}
