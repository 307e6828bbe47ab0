import { type DurableEvent, SdkError } from '@longhaul/core';
import { assertSessionId } from '@longhaul/core/internal';
import type { ReadOptions, SizeLimit } from '../ports/event-store.ts';
import { type Batch, unpackEvent } from './batch.ts';
import { type BlobLoader, loadBlobs, restoreBlob } from './blobs.ts';

/** Collects the events that one `read` requested from the batches that contain them. */
export class EventPage {
  readonly after: number;
  /** The highest sequence requested. */
  readonly until: number;
  readonly #sessionId: string;
  readonly #sizeLimit: SizeLimit | undefined;
  readonly #events: DurableEvent[] = [];
  readonly #blobs: { event: object; path: string[]; digest: string }[] = [];
  #remainingBytes: number;

  constructor(sessionId: string, { after = 0, limit, sizeLimit }: ReadOptions = {}) {
    assertSessionId(sessionId);
    if (![after, limit ?? 0].every((count) => Number.isSafeInteger(count) && count >= 0)) {
      throw new SdkError('INPUT_INVALID', `read(): "after" (${after}) and "limit" (${limit}) must be integers >= 0.`);
    }
    this.after = after;
    this.until = after + (limit ?? Number.POSITIVE_INFINITY);
    this.#sessionId = sessionId;
    this.#sizeLimit = sizeLimit;
    this.#remainingBytes = Math.max(1, sizeLimit?.maxBytes ?? Number.POSITIVE_INFINITY);
  }

  get nextSequence(): number {
    return this.after + this.#events.length + 1;
  }

  get isFull(): boolean {
    return this.nextSequence > this.until || this.#remainingBytes <= 0;
  }

  /** Adds the requested events of a batch whose stored size, without its blobs, is `byteCount`. */
  addBatch(batch: Batch, byteCount: number): void {
    const { sequence: firstSequence, events, blobs } = batch;
    const startIndex = Math.max(0, this.nextSequence - firstSequence);
    for (let index = startIndex; index < events.length && !this.isFull; index++) {
      const event = unpackEvent(batch, index);
      this.#events.push(event);
      if (!blobs) continue;
      for (const { path, digest, size } of blobs) {
        if (Number(path[0]) !== index) continue;
        this.#blobs.push({ event, path: path.slice(1), digest });
        this.#remainingBytes -= size;
      }
    }
    if (startIndex < events.length) this.#remainingBytes -= byteCount;
  }

  /** Returns the collected events with their blobs restored. */
  async resolveEvents(load: BlobLoader): Promise<DurableEvent[]> {
    if (this.#remainingBytes <= 0) this.#sizeLimit?.onReached();
    if (this.#blobs.length === 0) return this.#events;
    const digests = this.#blobs.map(({ digest }) => digest);
    const texts = await loadBlobs(this.#sessionId, digests, load);
    for (const [index, { event, path }] of this.#blobs.entries()) restoreBlob(event, path, texts[index]);
    return this.#events;
  }
}
