import type { Clock } from '@longhaul/core';
import type { LiveUpdate, SequencedUpdate } from '@longhaul/core/log';
import type { WorkQueue } from '../ports/work-queue.ts';
import { getLiveTopic, packUpdates } from './live-messages.ts';

const BATCH_INTERVAL_MS = 50;
const MAX_PENDING_UPDATES = 1_000;

/** Sends one session's live updates to its viewers: the first at once, and later ones in batches. It ignores failures. */
export class LiveRelay {
  readonly #queue: WorkQueue;
  readonly #topic: string;
  readonly #clock: Clock;
  #pendingUpdates: SequencedUpdate[] = [];
  #busy = false;
  #closed = false;
  #cancelTimer: (() => void) | undefined;

  constructor(queue: WorkQueue, sessionId: string, clock: Clock) {
    this.#queue = queue;
    this.#topic = getLiveTopic(sessionId);
    this.#clock = clock;
  }

  sendUpdate(head: number, update: LiveUpdate): void {
    const last = this.#pendingUpdates.at(-1);
    const merged = last && mergeUpdates(last.update, update);
    if (merged) last.update = merged;
    else if (this.#pendingUpdates.length < MAX_PENDING_UPDATES) this.#pendingUpdates.push({ head, update });
    if (!this.#busy) void this.#flushUpdates();
  }

  close(): void {
    this.#closed = true;
    this.#cancelTimer?.();
  }

  async #flushUpdates(): Promise<void> {
    this.#busy = this.#pendingUpdates.length > 0 && !this.#closed;
    if (!this.#busy) return;
    try {
      for (const message of packUpdates(this.#pendingUpdates.splice(0)))
        await this.#queue.publishMessage(this.#topic, message);
    } catch {
      // Viewers recover lost deltas from the stored response.
    }
    if (!this.#closed) this.#cancelTimer = this.#clock.setTimer(BATCH_INTERVAL_MS, () => void this.#flushUpdates());
  }
}

function mergeUpdates(last: LiveUpdate, next: LiveUpdate): LiveUpdate | undefined {
  if (last.type === 'delta' && next.type === 'delta') {
    const follows = last.attemptId === next.attemptId && last.kind === next.kind;
    return follows && last.offset + last.text.length === next.offset
      ? { ...last, text: last.text + next.text }
      : undefined;
  }
  if (last.type !== 'event' || next.type !== 'event') return undefined;
  const { event: before } = last;
  const { event: after } = next;
  return before.type === 'tool_progress' && after.type === 'tool_progress' && before.id === after.id ? next : undefined;
}
