import type { DurableEvent, ExecutionFence, SessionSummary, SnapshotStore } from '@longhaul/core';

export interface StoreCallOptions {
  /** Aborts when the caller stops waiting. A store may ignore it. */
  signal?: AbortSignal;
}

export interface AppendOptions extends StoreCallOptions {
  /** The sequence of the log's last event before this batch: 0 for a new session. */
  expectedLastSequence: number;
  /** The lease to check in the same transaction. Required once a session has been leased. */
  executionFence?: ExecutionFence;
  /** The session's metadata after this batch, for listings and claims. Default: idle. */
  summary?: SessionSummary;
}

/** Bounds a result in bytes. A store may ignore it, and always returns at least one item if one exists. */
export interface SizeLimit {
  /** The store adds no further item once the result has about this size. */
  maxBytes: number;
  /** The store calls this before it returns, if it may have omitted items because of `maxBytes`. */
  onReached(): void;
}

export interface ReadOptions extends StoreCallOptions {
  /** Only events with a higher sequence. Default 0. */
  after?: number;
  /** The maximum number of events. Default: no limit. */
  limit?: number;
  /** Default: no limit. */
  sizeLimit?: SizeLimit;
}

/** Append-only logs, one for each session. A custom store needs only `append`, `read` and `getHeadSequence`. */
export interface DurableEventStore extends Partial<SnapshotStore> {
  /** Stores all of `events` durably, or none. Throws `DURABLE_SEQUENCE_CONFLICT` if the head is not the expected one. */
  append(sessionId: string, events: readonly DurableEvent[], options: AppendOptions): Promise<void>;
  /** Returns events in order, in an array that the caller may keep. Empty for an unknown session. */
  read(sessionId: string, options?: ReadOptions): Promise<DurableEvent[]>;
  /** Returns the sequence of the last event, or 0. */
  getHeadSequence(sessionId: string, options?: StoreCallOptions): Promise<number>;
  /**
   * Calls `onChange` whenever the log may have changed. Resolves to a function that stops the calls, and that must be
   * idempotent. Without this method, subscriptions poll.
   */
  watch?(sessionId: string, onChange: () => void): Promise<() => void>;
  /** Returns credentials to redact from logs, events and errors. */
  secrets?(): readonly string[];
  /** The store's name in reports. Default `custom`. */
  readonly kind?: string;
  /** The local directory that contains the logs, if any. An agent's file and shell tools are denied access to it. */
  readonly directory?: string;
  /** Whether logs outlive the process. Default true. */
  readonly persistent?: boolean;
}

export function supportsSnapshots(store: DurableEventStore): store is DurableEventStore & SnapshotStore {
  return store.readSnapshot !== undefined && store.writeSnapshot !== undefined && store.readSnapshotIndex !== undefined;
}
