import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { getErrorMessage, isJsonObject, MAX_TIMER_MS, onAbort } from '@longhaul/core/internal';
import { type HttpEndpoint, type HttpRequest, sendHttpRequest } from './http-endpoint.ts';
import { parseMessages } from './parse-messages.ts';
import { RequestError } from './request-error.ts';
import { isEventStream, readEvents, readText } from './response-body.ts';
import type { OutgoingMessage, SendOptions, Transport } from './transport.ts';

export const PROTOCOL_VERSION_META_KEY = 'io.modelcontextprotocol/protocolVersion';

const TERMINATE_TIMEOUT_MS = 1_000;
const RESUME_DELAY_MS = 100;
const REOPEN_DELAY_MS = 1_000;
const PLAIN_HEADER_VALUE = /^(?!=\?base64\?.*\?=$)[!-~]([\t -~]*[!-~])?$/;

/** One response stream, across its resumptions. */
interface Stream {
  controller: AbortController;
  /** The id of the request whose response has not arrived yet. */
  requestId?: string | number;
  lastEventId?: string;
  retryMs: number;
}

/** Streamable HTTP, in all revisions. `send` rejects as soon as a request can no longer get its response. */
export class StreamableHttpTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  onstale?: Transport['onstale'];
  /** Makes the 2.x client cancel a request through `requestSignal`. */
  readonly hasPerRequestStream = true;
  readonly #endpoint: HttpEndpoint;
  readonly #streams = new Set<Stream>();
  readonly #streamsByRequestId = new Map<unknown, Stream>();
  #sessionId: string | undefined;
  #protocolVersion: string | undefined;
  #closing: Promise<void> | undefined;

  constructor(endpoint: HttpEndpoint) {
    this.#endpoint = endpoint;
  }

  async start(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.#protocolVersion = version;
  }

  async send(message: OutgoingMessage, options: SendOptions = {}): Promise<void> {
    if (this.#closing) throw new RequestError('not_delivered', 'the connection was closed');
    const stream = this.#addStream(RESUME_DELAY_MS, message.method === undefined ? undefined : message.id);
    const detach = onAbort(options.requestSignal, () => stream.controller.abort());
    try {
      await this.#postMessage(message, options, stream);
    } finally {
      detach();
      this.#streams.delete(stream);
      this.#streamsByRequestId.delete(stream.requestId);
      // A server does not answer a cancelled request, so its socket would stay open.
      if (message.method === 'notifications/cancelled') {
        this.#streamsByRequestId.get(message.params?.requestId)?.controller.abort();
      }
    }
    if (message.method === 'notifications/initialized') void this.#listenForNotifications();
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#terminateSession().then(() => {
      for (const { controller } of this.#streams) controller.abort();
      this.onclose?.();
    }));
  }

  #addStream(retryMs: number, requestId?: string | number): Stream {
    const stream = { controller: new AbortController(), requestId, retryMs };
    this.#streams.add(stream);
    if (requestId !== undefined) this.#streamsByRequestId.set(requestId, stream);
    return stream;
  }

  async #postMessage(message: OutgoingMessage, options: SendOptions, stream: Stream): Promise<void> {
    const routingHeaders = getRoutingHeaders(message);
    const headers = {
      ...options.headers,
      ...routingHeaders,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const response = await this.#sendRequest('POST', headers, stream.controller.signal, message);
    if (message.method === 'initialize') this.#sessionId = response.headersDistinct['mcp-session-id']?.[0];
    if (stream.requestId === undefined || response.statusCode === 202) return void response.resume();
    let cause = await this.#readResponse(response, stream);
    // Resumption does not resend the request. Revision 2026-07-28, identified by routing headers, has no resumption.
    while (stream.requestId !== undefined && stream.lastEventId !== undefined && !routingHeaders) {
      try {
        await sleep(stream.retryMs, undefined, { ref: false, signal: stream.controller.signal });
        cause = await this.#readResponse(await this.#openEventStream(stream), stream);
      } catch (error) {
        throw new RequestError('interrupted', `the response stream cannot be resumed (${getErrorMessage(error)})`);
      }
    }
    if (stream.requestId === undefined) return;
    throw new RequestError('interrupted', `the response ended before the result${cause ? ` (${cause})` : ''}`);
  }

  /** Dispatches the response's messages. Returns the error message if reading failed. */
  async #readResponse(response: IncomingMessage, stream: Stream): Promise<string | undefined> {
    let cause: string | undefined;
    const dispatchMessages = (json: string): void => {
      try {
        this.#dispatchMessage(json);
      } catch {
        cause = `the "${response.headers['content-type']}" body holds invalid JSON`;
      }
    };
    try {
      if (!isEventStream(response)) dispatchMessages(await readText(response));
      else {
        await readEvents(
          response,
          ({ id, event = 'message', data }) => {
            if (id) stream.lastEventId = id;
            if (data && event === 'message') dispatchMessages(data);
          },
          (retryMs) => (stream.retryMs = Math.min(retryMs, MAX_TIMER_MS)),
        );
      }
    } catch (error) {
      return getErrorMessage(error);
    }
    return cause;
  }

  #dispatchMessage(json: string): void {
    for (const message of parseMessages(json)) {
      const stream = 'method' in message ? undefined : this.#streamsByRequestId.get(message.id);
      if (stream) {
        this.#streamsByRequestId.delete(stream.requestId);
        stream.requestId = undefined;
        // A resumed stream stays open after the response.
        if (stream.lastEventId !== undefined) setTimeout(() => stream.controller.abort(), RESUME_DELAY_MS).unref();
      }
      this.onmessage?.(message);
    }
  }

  /** Reads the optional notification stream. A failure marks the transport stale only if the stream had opened before. */
  async #listenForNotifications(): Promise<void> {
    if (this.#closing) return;
    const stream = this.#addStream(REOPEN_DELAY_MS);
    let hasOpened = false;
    try {
      for (;;) {
        const response = await this.#openEventStream(stream);
        hasOpened = true;
        await this.#readResponse(response, stream);
        await sleep(stream.retryMs, undefined, { ref: false, signal: stream.controller.signal });
      }
    } catch (error) {
      if (hasOpened) this.onstale?.(`the notification stream cannot be reopened (${getErrorMessage(error)})`);
    }
  }

  async #openEventStream({ lastEventId, controller }: Stream): Promise<IncomingMessage> {
    const headers = { accept: 'text/event-stream', ...(lastEventId && { 'last-event-id': lastEventId }) };
    const response = await this.#sendRequest('GET', headers, controller.signal);
    if (isEventStream(response)) return response;
    response.destroy();
    throw new Error(`expected text/event-stream, received ${response.headers['content-type']}`);
  }

  async #terminateSession(): Promise<void> {
    if (this.#sessionId === undefined) return;
    // Not `AbortSignal.timeout`, whose unreferenced timer would let the process exit inside `close()`.
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), TERMINATE_TIMEOUT_MS);
    await this.#sendRequest('DELETE', {}, controller.signal)
      .then(readText)
      .catch(() => {});
    clearTimeout(timer);
  }

  #sendRequest(
    method: HttpRequest['method'],
    requestHeaders: Record<string, string>,
    signal: AbortSignal,
    message?: OutgoingMessage,
  ): Promise<IncomingMessage> {
    const headers = {
      ...(this.#sessionId && { 'mcp-session-id': this.#sessionId }),
      ...(this.#protocolVersion && { 'mcp-protocol-version': this.#protocolVersion }),
      ...requestHeaders,
    };
    return sendHttpRequest(this.#endpoint, {
      method,
      headers,
      body: message && JSON.stringify(message),
      signal,
      hasSession: this.#sessionId !== undefined,
      isIdempotent: message?.method !== 'tools/call',
    });
  }
}

/** Revision 2026-07-28 repeats a request's version, method and target in headers, for gateways to route on. */
function getRoutingHeaders({ method, params = {} }: OutgoingMessage): Record<string, string> | undefined {
  const version = isJsonObject(params._meta) ? params._meta[PROTOCOL_VERSION_META_KEY] : undefined;
  if (method === undefined || typeof version !== 'string') return undefined;
  const headers = { 'mcp-protocol-version': version, 'mcp-method': method };
  const name = params.name ?? params.uri ?? params.taskId;
  if (typeof name !== 'string') return headers;
  const encodedName = PLAIN_HEADER_VALUE.test(name) ? name : `=?base64?${Buffer.from(name).toString('base64')}?=`;
  return { ...headers, 'mcp-name': encodedName };
}
