import type { UserMessage } from '@ag-ui/client';

/** A user message that is not stored on the server. */
export interface OutboxEntry {
  id: string;
  content: UserMessage['content'];
  /** An `unsent` message is sent again by the next call. A `rejected` one is kept until it is resent or discarded. */
  status: 'sending' | 'unsent' | 'rejected';
  /** The error message of an `unsent` or `rejected` entry. */
  error?: string;
  priority?: 'now' | 'next' | 'later';
  /** The id of the stored message that this entry replaces. */
  rewindTo?: string;
}

/** The part of the Web Storage API that the outbox uses. */
export interface OutboxStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** One thread's unacknowledged messages, mirrored in `storage` so that they survive a reload. */
export class Outbox {
  readonly key: string;
  entries: readonly OutboxEntry[] = [];
  readonly #storage: OutboxStorage | undefined;
  readonly #onChange: () => void;

  constructor(key: string, storage: OutboxStorage | undefined, onChange: () => void) {
    this.key = key;
    this.#onChange = onChange;
    try {
      this.#storage = storage ?? Reflect.get(globalThis, 'window')?.sessionStorage;
      const stored: OutboxEntry[] = JSON.parse(this.#storage?.getItem(key) ?? '[]');
      this.entries = stored.map((entry) => (entry.status === 'sending' ? { ...entry, status: 'unsent' } : entry));
    } catch {
      // The browser blocks storage, or the value is not an outbox. New entries are still kept in memory.
    }
  }

  getEntry(id: string): OutboxEntry | undefined {
    return this.entries.find((entry) => entry.id === id);
  }

  /** Adds `entry`, or replaces the one with its id. */
  putEntry(entry: OutboxEntry): void {
    const index = this.entries.findIndex(({ id }) => id === entry.id);
    this.#saveEntries(index === -1 ? [...this.entries, entry] : this.entries.with(index, entry));
  }

  removeEntry(id: string): void {
    if (this.getEntry(id)) this.#saveEntries(this.entries.filter((entry) => entry.id !== id));
  }

  #saveEntries(entries: readonly OutboxEntry[]): void {
    this.entries = entries;
    try {
      // The stored outbox is removed first, so that a failed write cannot leave an outdated value.
      this.#storage?.removeItem(this.key);
      if (entries.length > 0) this.#storage?.setItem(this.key, JSON.stringify(entries));
    } catch {
      // The storage quota is exceeded, as by a large attachment. The entries are still sent from memory.
    }
    this.#onChange();
  }
}
