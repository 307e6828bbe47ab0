import { SdkError } from '../base/errors.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { EventRange, LogReader } from '../contracts/journal.ts';
import type { Message } from '../contracts/messages.ts';
import { applyEvent } from '../state/apply-event.ts';
import { getRecordKey, hasRecord, restoreRecords } from '../state/archived-records.ts';
import { getMessageCount } from '../state/queries.ts';
import type { SessionState } from '../state/state.ts';
import { encodeWorkingState } from '../state/working-state.ts';
import { collectEvents, type LoadedState, type LoadOptions, loadState, readIndexEntries } from './load-state.ts';
import { readMessages } from './read-messages.ts';

/** A session's working state and latest events in memory, with on-demand access to the rest of its history. */
export class LoadedLog {
  readonly state: SessionState;
  /** The sequence of the snapshot whose index has the records that `state` lacks, or 0 if `state` is complete. */
  snapshotSequence: number;
  readonly #reader: LogReader;
  /** A contiguous range of events that ends at `state.sequence`. */
  #events: DurableEvent[];
  /** The messages directly before `state.messages` that have been read so far. */
  #earlierMessages: Message[] = [];
  readonly #checkedKeys: Set<string>;
  #lastLookup: Promise<unknown> = Promise.resolve();

  static async loadLog(reader: LogReader, sessionId: string, options: LoadOptions = {}): Promise<LoadedLog> {
    return new LoadedLog(reader, await loadState(reader, sessionId, options));
  }

  private constructor(reader: LogReader, { state, events, snapshotSequence, checkedKeys }: LoadedState) {
    this.#checkedKeys = new Set(checkedKeys);
    this.#reader = reader;
    this.state = state;
    this.#events = events;
    this.snapshotSequence = snapshotSequence;
  }

  /** The number of events before the first event in memory. */
  get eventOffset(): number {
    return this.state.sequence - this.#events.length;
  }

  appendEvent(event: DurableEvent): void {
    applyEvent(this.state, event);
    this.#events.push(event);
    if (event.type === 'session_rewound') this.#earlierMessages = [];
  }

  /** Returns the events in `(after, until]` that are in memory. */
  getEvents(after = 0, until = this.state.sequence): DurableEvent[] {
    const offset = this.eventOffset;
    return this.#events.slice(Math.max(0, after - offset), Math.max(0, until - offset));
  }

  /** Yields the events in `(after, until]`, from the store and then from memory. */
  async *readPages({ after = 0, until = this.state.sequence }: EventRange): AsyncGenerator<DurableEvent[]> {
    const storedUntil = Math.min(until, this.eventOffset);
    const inMemory = this.getEvents(after, until);
    if (after < storedUntil) yield* this.#reader.readPages(this.state.sessionId, { after, until: storedUntil });
    if (inMemory.length > 0) yield inMemory;
  }

  readEvents(range: EventRange): Promise<DurableEvent[]> {
    return collectEvents(this.readPages(range));
  }

  /** Makes every event after the sequence `after` available to `getEvents`. Calls must not overlap. */
  async loadEvents(after: number): Promise<void> {
    if (after >= this.eventOffset) return;
    const earlier = await this.readEvents({ after, until: this.eventOffset });
    this.#events = earlier.concat(this.#events);
  }

  /** Returns the conversation from the message at `index` to the latest message. */
  async readMessagesFrom(index: number): Promise<Message[]> {
    const { state } = this;
    const earlierCount = state.messageOffset - index;
    if (earlierCount <= 0) return state.messages.slice(-earlierCount);
    if (earlierCount > this.#earlierMessages.length) {
      const limit = getMessageCount(state) - index;
      const { messages } = await readMessages(this, { limit, maxChars: Infinity });
      if (earlierCount > this.#earlierMessages.length) this.#earlierMessages = messages.slice(0, earlierCount);
    }
    return [...this.#earlierMessages.slice(-earlierCount), ...state.messages];
  }

  /** Restores the archived records with these keys into `state`. Calls resolve in the order in which they were made. */
  loadRecords(keys: readonly string[], { withAllEvents = false } = {}): Promise<void> {
    let lookup = this.#lastLookup.then(() => this.#lookUpRecords(keys));
    if (withAllEvents) lookup = lookup.then(() => this.loadEvents(0));
    this.#lastLookup = lookup.catch(() => {});
    return lookup;
  }

  /** True if the command with this id has been applied. Throws if that is unknown because `loadRecords` was skipped. */
  hasCommand(commandId: string): boolean {
    if (this.state.commands.has(commandId)) return true;
    if (this.snapshotSequence === 0 || this.#checkedKeys.has(getRecordKey('commands', commandId))) return false;
    throw new SdkError('INTERNAL', `Command "${commandId}" was applied before loadRecords() had looked it up.`);
  }

  async #lookUpRecords(allKeys: readonly string[]): Promise<void> {
    const { state, snapshotSequence } = this;
    const keys = allKeys.filter((key) => !this.#checkedKeys.has(key) && !hasRecord(state, key));
    if (snapshotSequence === 0 || keys.length === 0) return;
    const entries = await readIndexEntries(this.#reader, state.sessionId, snapshotSequence, keys);
    if (!entries) return this.#rebuildRecords();
    restoreRecords(state, entries);
    for (const key of keys) this.#checkedKeys.add(key);
  }

  /** Recomputes the records of a lost index by folding the log up to its snapshot. */
  async #rebuildRecords(): Promise<void> {
    const { state } = await loadState(this.#reader, this.state.sessionId, {
      ignoreSnapshot: true,
      shouldStop: ({ sequence }) => sequence >= this.snapshotSequence,
    });
    restoreRecords(this.state, encodeWorkingState(state).entries);
    this.snapshotSequence = 0;
  }
}
