import { Topics } from '../stores/topics.ts';
import { ignoreError } from './connections.ts';
import type { Database } from './database.ts';
import { prepareStatement, type Statement } from './sql.ts';

export const POLL_INTERVAL_MS = 100;

/** Replaces `LISTEN` where it does not work. One query per interval covers all the sessions that the process follows. */
export class Poller {
  readonly #database: Database;
  readonly #statement: Statement;
  readonly #sessionListeners = new Topics();
  readonly #workListeners = new Topics();
  /** The head of each followed session at the last poll, or -1 if it did not exist. */
  #heads = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(database: Database) {
    this.#database = database;
    this.#statement = prepareStatement(
      `SELECT id, head FROM ${database.settings.names.schema}.sessions WHERE id = ANY ($1)`,
    );
  }

  watchSession(sessionId: string, onChange: () => void): () => void {
    return this.#addListener(this.#sessionListeners, sessionId, onChange);
  }

  /** Calls `listener` without a message at each interval, which makes a worker look for work. */
  watchWork(listener: () => void): () => void {
    return this.#addListener(this.#workListeners, '', listener);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#sessionListeners.emitAll();
  }

  #addListener(listeners: Topics, topic: string, listener: () => void): () => void {
    const removeListener = listeners.addListener(topic, listener);
    this.#schedulePoll();
    return removeListener;
  }

  #schedulePoll(): void {
    if (this.#isClosed || this.#sessionListeners.size + this.#workListeners.size === 0) return;
    this.#timer ??= setTimeout(() => {
      this.#workListeners.emitAll();
      // A failed poll is covered by the next one, and followers report an outage through their own reads.
      void this.#pollHeads()
        .catch(ignoreError)
        .finally(() => {
          this.#timer = undefined;
          this.#schedulePoll();
        });
    }, POLL_INTERVAL_MS);
  }

  async #pollHeads(): Promise<void> {
    const heads = new Map(this.#sessionListeners.getNames().map((sessionId) => [sessionId, -1]));
    if (heads.size > 0) {
      const rows = await this.#database.readRows<{ id: string; head: number }>(this.#statement, [[...heads.keys()]]);
      for (const { id, head } of rows) heads.set(id, head);
    }
    for (const [sessionId, head] of heads)
      if (this.#heads.get(sessionId) !== head) this.#sessionListeners.emitMessage(sessionId);
    this.#heads = heads;
  }
}
