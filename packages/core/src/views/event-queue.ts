import { SdkError } from '../base/errors.ts';
import type { SessionUpdate } from '../contracts/gateway.ts';
import { type Deferred, createDeferred } from '../base/async.ts';

/** Past this backlog, deltas are merged and only the latest progress is kept. */
const MERGE_BACKLOG = 64;

const DONE = { done: true, value: undefined } as const;

/** A single-consumer event queue. `push` never blocks and allocates no promise. */
export class EventQueue<Event extends SessionUpdate> implements AsyncGenerator<Event, void, undefined> {
  readonly #onLeave: () => unknown;
  readonly #maxBacklog: number;
  #items: Event[] = [];
  #readIndex = 0;
  #waiting: Deferred<IteratorResult<Event, void>>[] = [];
  #ended = false;
  #failure: { error: unknown } | undefined;

  /** `onLeave` is called, and awaited, if the reader stops iterating before the end of the stream. */
  constructor(onLeave: () => unknown, maxBacklog = 1_000_000) {
    this.#onLeave = onLeave;
    this.#maxBacklog = maxBacklog;
  }

  push(event: Event): void {
    if (this.#ended) return;
    const reader = this.#waiting.shift();
    if (reader) return reader.resolve({ done: false, value: event });

    const items = this.#items;
    const backlog = items.length - this.#readIndex;
    const merged = backlog >= MERGE_BACKLOG ? mergeEvents(items[items.length - 1], event) : undefined;
    if (merged) items[items.length - 1] = merged;
    else if (backlog < this.#maxBacklog) items.push(event);
    else {
      this.#clearItems();
      this.failStream(
        new SdkError(
          'SUBSCRIBER_TOO_SLOW',
          `The reader's backlog reached the fixed limit of ${backlog} events, so the reader was detached.`,
        ),
      );
      void Promise.resolve(this.#onLeave()).catch(() => {});
    }
  }

  /** Ends the stream after the queued events. */
  endStream(): void {
    this.#ended = true;
    for (const reader of this.#waiting.splice(0)) reader.resolve(DONE);
  }

  /** Ends the stream with `error`, which the reader receives after the queued events. */
  failStream(error: unknown): void {
    if (this.#ended) return;
    const reader = this.#waiting.shift();
    if (reader) reader.reject(error);
    else this.#failure = { error };
    this.endStream();
  }

  next(): Promise<IteratorResult<Event, void>> {
    const value = this.#items[this.#readIndex];
    if (value) {
      if (++this.#readIndex === this.#items.length) this.#clearItems();
      else if (this.#readIndex > 1_024 && this.#readIndex * 2 > this.#items.length) {
        this.#items = this.#items.slice(this.#readIndex);
        this.#readIndex = 0;
      }
      return Promise.resolve({ done: false, value });
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) return Promise.reject(failure.error);
    if (this.#ended) return Promise.resolve(DONE);
    const reader = createDeferred<IteratorResult<Event, void>>();
    this.#waiting.push(reader);
    return reader.promise;
  }

  async return(): Promise<IteratorResult<Event, void>> {
    const leftEarly = !this.#ended;
    this.#clearItems();
    this.endStream();
    if (leftEarly) await this.#onLeave();
    return DONE;
  }

  async throw(error: unknown): Promise<IteratorResult<Event, void>> {
    await this.return();
    throw error;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.return();
  }

  #clearItems(): void {
    this.#items = [];
    this.#readIndex = 0;
  }
}

/** Returns a new event equivalent to `last` followed by `next`, or `undefined` if they cannot be merged. */
function mergeEvents<Event extends SessionUpdate>(last: Event | undefined, next: Event): Event | undefined {
  if (last?.type !== next.type) return undefined;
  if ('delta' in last && 'delta' in next) return { ...next, delta: last.delta + next.delta };
  if (last.type === 'tool_progress' && next.type === 'tool_progress') return last.id === next.id ? next : undefined;
  if (last.type === 'subagent_update' && next.type === 'subagent_update' && last.subagentId === next.subagentId) {
    const update = mergeEvents(last.update, next.update);
    return update && { ...next, update };
  }
  return undefined;
}
