import type { Message } from '@ag-ui/client';
import { getHttpStatus } from './connection.ts';
import type { Outbox, OutboxEntry } from './outbox.ts';

/** Tracks the messages of one call, from the outbox until the server stores or rejects them. */
export class Delivery {
  readonly #outbox: Outbox;
  readonly #entries: OutboxEntry[];

  constructor(outbox: Outbox, entries: OutboxEntry[]) {
    this.#outbox = outbox;
    this.#entries = entries;
    for (const entry of entries) outbox.putEntry({ ...entry, status: 'sending', error: undefined });
  }

  /** Returns the call's messages that `messages` lacks. */
  getMissingMessages(messages: readonly Message[]): Message[] {
    const missing = this.#entries.filter((entry) => !messages.some(({ id }) => id === entry.id));
    return missing.map(({ id, content }) => ({ id, role: 'user', content }));
  }

  /** A snapshot lists a message only after the server has stored it. */
  acknowledgeMessages(snapshot: readonly Message[]): void {
    for (const { id } of this.#entries) if (snapshot.some((message) => message.id === id)) this.#outbox.removeEntry(id);
  }

  /** Returns to the outbox each message that a failed or cancelled run removed from `messages`. */
  rejectMissingMessages(messages: readonly Message[], error: string): void {
    for (const entry of this.#entries) {
      if (!messages.some(({ id }) => id === entry.id)) this.#outbox.putEntry({ ...entry, status: 'rejected', error });
    }
  }

  /** Marks the messages that are still unacknowledged when the call ends. Returns the ids of the rejected ones. */
  endDelivery(error?: Error): string[] {
    const status = [400, 413].includes(getHttpStatus(error)) ? 'rejected' : 'unsent';
    const remaining = this.#entries.filter(({ id }) => this.#outbox.getEntry(id)?.status === 'sending');
    for (const entry of remaining) this.#outbox.putEntry({ ...entry, status, error: error?.message });
    return status === 'rejected' ? remaining.map(({ id }) => id) : [];
  }
}

/**
 * Returns the id of the stored user message that `messages` replaces, given the `knownIds` of the user messages that
 * the server has sent. A UI edits or regenerates by removing the end of the list, and appending the message to run.
 */
export function findRewindTarget(messages: readonly Message[], knownIds: readonly string[]): string | undefined {
  const last = messages.at(-1);
  if (last?.role !== 'user') return undefined;
  const ids = new Set(messages.map(({ id }) => id));
  const firstRemovedId = knownIds[knownIds.findLastIndex((id) => ids.has(id)) + 1];
  return firstRemovedId !== undefined && knownIds.includes(last.id) ? last.id : firstRemovedId;
}
