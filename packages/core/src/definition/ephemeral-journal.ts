import type { DurableEvent } from '../contracts/durable-events.ts';
import { SdkError } from '../base/errors.ts';
import type { DurableEventSubscription, EventRange, Journal, JournalWriter } from '../contracts/journal.ts';

import type { SnapshotStore } from '../contracts/snapshots.ts';
import { createMemorySnapshots, type SnapshotHolder } from './memory-snapshots.ts';

const MAX_SESSIONS = 10_000;
const MAX_FINISHED = 100;

export function createStoreRequiredError(action: string): SdkError {
  return new SdkError('SESSION_STORE_REQUIRED', `${action} requires a store. Set storagePath or durableEventStore.`);
}

/** The journal of an agent without a store. It retains a log only while a caller can still refer to the session. */
export class EphemeralJournal implements Journal {
  readonly kind = 'none';
  readonly persistent = false;
  readonly fenced = false;
  readonly #sessions = new Map<
    string,
    { events: DurableEvent[]; isNamed: boolean; isIdle: boolean } & SnapshotHolder
  >();
  readonly snapshots: SnapshotStore = createMemorySnapshots((sessionId) => this.#sessions.get(sessionId));
  /** Unnamed sessions that were resumed and have finished, oldest first. Retained so that a duplicate answer is ignored. */
  readonly #finished = new Set<string>();

  /** With `isNamed`, the log is retained even when the session is idle. */
  async open(sessionId: string, isNamed = false): Promise<JournalWriter> {
    const existing = this.#sessions.get(sessionId);
    if (!existing && this.#sessions.size >= MAX_SESSIONS) this.#evictOldestSession();
    const session = existing ?? { events: [], isNamed, isIdle: true };
    session.isNamed ||= isNamed;
    this.#finished.delete(sessionId);
    return {
      lease: null,
      append: async (events, { status }) => {
        for (const event of events) session.events.push(event);
        session.isIdle = status === 'idle';
        if (session.isNamed || !session.isIdle) this.#sessions.set(sessionId, session);
      },
      assertHeld() {},
      onLost() {},
      release: async () => {
        if (session.isNamed || !session.isIdle) return;
        if (existing) this.#finished.add(sessionId);
        else this.#sessions.delete(sessionId);
        if (this.#finished.size > MAX_FINISHED) this.#evictOldestSession();
      },
    };
  }

  async read(sessionId: string): Promise<DurableEvent[]> {
    return [...(this.#sessions.get(sessionId)?.events ?? [])];
  }

  async *readPages(sessionId: string, { after = 0, until }: EventRange = {}): AsyncGenerator<DurableEvent[]> {
    const events = this.#sessions.get(sessionId)?.events.slice(after, until);
    if (events?.length) yield events;
  }

  #evictOldestSession(): void {
    const [oldest] = this.#finished;
    if (oldest === undefined) {
      throw new SdkError(
        'SESSION_LIMIT_REACHED',
        `This agent has no store, and already holds ${MAX_SESSIONS} named or suspended sessions in memory. Set ` +
          'storagePath or durableEventStore.',
      );
    }
    this.#finished.delete(oldest);
    this.#sessions.delete(oldest);
  }

  subscribe(): Promise<DurableEventSubscription> {
    return Promise.reject(createStoreRequiredError('Subscribing to durable events'));
  }
}
