import { createDeferred, type Deferred } from '../base/async.ts';

const BUFFER_BYTES = 64 * 1024;
// A socket write costs several times as much as a delta, and 25 updates a second look continuous.
const DELTA_MERGE_MS = 40;

/** A server-sent event stream of JSON events. Events are flushed once per tick, and deltas are merged for up to 40 ms. */
export class EventStream<Event extends object> {
  readonly #body: ReadableStream<Uint8Array>;
  readonly #keepAliveTimer: NodeJS.Timeout;
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #buffer = '';
  #pendingDelta: (Event & { delta: string }) | undefined;
  #pendingDeltaKey: string | undefined;
  #flushImmediate: NodeJS.Immediate | undefined;
  #mergeTimer: NodeJS.Timeout | undefined;
  #drained: Deferred<void> | undefined;

  /** `onCancel` is called when the client disconnects. */
  constructor(keepAliveMs: number, onCancel: () => void) {
    this.#body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#controller = controller;
        },
        pull: () => this.#resumeWriter(),
        cancel: () => {
          this.#releaseResources();
          onCancel();
        },
      },
      { highWaterMark: BUFFER_BYTES, size: (chunk) => chunk.length },
    );
    this.#keepAliveTimer = setInterval(() => {
      if (!this.#drained) this.#enqueueText(': keep-alive\n\n');
    }, keepAliveMs).unref();
  }

  /** Defined while the buffer is full. The writer awaits it, so the backlog stays in the gateway's bounded queue. */
  get drained(): Promise<void> | undefined {
    return this.#drained?.promise;
  }

  toResponse(headers?: Record<string, string>): Response {
    return new Response(this.#body, {
      headers: {
        'content-type': 'text/event-stream',
        // `no-transform` and `x-accel-buffering` disable buffering in proxies and compression middleware.
        'cache-control': 'no-store, no-transform',
        'x-accel-buffering': 'no',
        ...headers,
      },
    });
  }

  writeEvent(event: Event): void {
    this.writeData(JSON.stringify(event));
  }

  /** Writes an event whose data is one line of raw text. */
  writeData(data: string): void {
    this.#bufferPendingDelta();
    this.#buffer += `data: ${data}\n\n`;
    this.#flushImmediate ??= setImmediate(this.#flushBuffer);
    this.#flushIfFull();
  }

  /** Consecutive events with the same `key` are merged into the first, whose `delta` is modified. */
  writeDelta(key: string, event: Event & { delta: string }): void {
    if (this.#pendingDelta && this.#pendingDeltaKey === key) this.#pendingDelta.delta += event.delta;
    else {
      this.#bufferPendingDelta();
      this.#pendingDelta = event;
      this.#pendingDeltaKey = key;
    }
    this.#mergeTimer ??= setTimeout(this.#flushBuffer, DELTA_MERGE_MS);
    this.#flushIfFull();
  }

  endStream(): void {
    this.#flushBuffer();
    this.#controller?.close();
    this.#releaseResources();
  }

  #flushIfFull(): void {
    if (this.#buffer.length + (this.#pendingDelta?.delta.length ?? 0) > BUFFER_BYTES) this.#flushBuffer();
  }

  readonly #flushBuffer = (): void => {
    clearImmediate(this.#flushImmediate);
    clearTimeout(this.#mergeTimer);
    this.#flushImmediate = this.#mergeTimer = undefined;
    this.#bufferPendingDelta();
    if (this.#buffer) this.#enqueueText(this.#buffer);
    this.#buffer = '';
  };

  #bufferPendingDelta(): void {
    if (this.#pendingDelta) this.#buffer += `data: ${JSON.stringify(this.#pendingDelta)}\n\n`;
    this.#pendingDelta = undefined;
  }

  #enqueueText(text: string): void {
    this.#controller?.enqueue(Buffer.from(text));
    if ((this.#controller?.desiredSize ?? 1) <= 0) this.#drained ??= createDeferred();
  }

  #resumeWriter(): void {
    this.#drained?.resolve();
    this.#drained = undefined;
  }

  #releaseResources(): void {
    clearInterval(this.#keepAliveTimer);
    this.#controller = undefined;
    this.#resumeWriter();
  }
}
