import { setMaxListeners } from 'node:events';
import { createDeferred, getErrorMessage } from '@longhaul/core/internal';
import { type HttpEndpoint, sendHttpRequest } from './http-endpoint.ts';
import { parseMessages } from './parse-messages.ts';
import { RequestError } from './request-error.ts';
import { readEvents } from './response-body.ts';
import type { OutgoingMessage, Transport } from './transport.ts';

/** The HTTP+SSE transport of revision 2024-11-05. One event stream carries every response, and the session ends with it. */
export class SseTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  closeReason: string | undefined;
  readonly #endpoint: HttpEndpoint;
  readonly #controller = new AbortController();
  readonly #messageUrl = createDeferred<URL>();

  constructor(endpoint: HttpEndpoint) {
    this.#endpoint = endpoint;
    setMaxListeners(0, this.#controller.signal);
  }

  async start(): Promise<void> {
    const { signal } = this.#controller;
    const headers = { accept: 'text/event-stream' };
    const response = await sendHttpRequest(this.#endpoint, { method: 'GET', headers, signal, hasSession: false });
    void readEvents(response, ({ event = 'message', data }) => this.#onEvent(event, data)).then(
      () => this.#closeWithReason('the event stream ended'),
      (error: unknown) => this.#closeWithReason(`the event stream broke (${getErrorMessage(error)})`),
    );
    await this.#messageUrl.promise;
  }

  async send(message: OutgoingMessage): Promise<void> {
    const endpoint = { ...this.#endpoint, url: await this.#messageUrl.promise };
    const response = await sendHttpRequest(endpoint, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(message),
      signal: this.#controller.signal,
      hasSession: true,
    });
    response.resume();
  }

  async close(): Promise<void> {
    this.#closeWithReason('the connection was closed');
  }

  #onEvent(event: string, data: string): void {
    const { url } = this.#endpoint;
    if (event === 'endpoint') {
      const target = URL.canParse(data, url.href) ? new URL(data, url) : undefined;
      if (target?.origin === url.origin) this.#messageUrl.resolve(target);
      else this.#closeWithReason(`the message endpoint "${data}" is outside the origin of "url"`);
    } else if (event === 'message') {
      try {
        for (const message of parseMessages(data)) this.onmessage?.(message);
      } catch {
        // An event that is not JSON cannot be matched to a request.
      }
    }
  }

  #closeWithReason(reason: string): void {
    if (this.closeReason !== undefined) return;
    this.closeReason = reason;
    this.#messageUrl.promise.catch(() => {});
    this.#messageUrl.reject(new RequestError('rejected', reason));
    this.#controller.abort();
    this.onclose?.();
  }
}
