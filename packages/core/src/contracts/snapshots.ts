import type { DurableEvent } from './durable-events.ts';

/** A session's working state in serialized form. A store treats it as opaque. */
export interface StoredSnapshot {
  body: string;
  /** The strings over 64 KiB that `body` refers to by index. A store keeps each once, by digest. */
  blobs: readonly string[];
}

/** A snapshot to store, with the index entries for the records that it omits. */
export interface SnapshotWrite extends StoredSnapshot {
  /** The sequence of the last event that the snapshot includes. */
  sequence: number;
  /** The sequence of the snapshot that this one extends. If 0, `entries` replace the index; otherwise they update it. */
  baseSequence: number;
  entries: readonly (readonly [key: string, value: string])[];
}

/** The result of an index lookup. */
export interface SnapshotIndexValues {
  /** The sequence of the stored snapshot. */
  sequence: number;
  /** The values of the requested keys that exist. */
  values: ReadonlyMap<string, string>;
}

/** A snapshot, with the reads that follow it when a session is opened. A store includes them to save round trips. */
export interface SnapshotRead extends StoredSnapshot {
  /** The result of `readSnapshotIndex` for the requested `keys`. */
  indexValues?: SnapshotIndexValues;
  /** The whole end of the log, from the snapshot's last event. */
  tail?: DurableEvent[];
}

/** Keeps one snapshot and its index for each session. Both are derived from the log, and may be discarded together. */
export interface SnapshotStore {
  readSnapshot(
    sessionId: string,
    options?: { keys?: readonly string[]; signal?: AbortSignal },
  ): Promise<SnapshotRead | undefined>;
  /**
   * Replaces the snapshot, without a sync. Stores nothing and returns false if the log's head is below `sequence`, or
   * if `baseSequence` is not 0 and there is no stored snapshot between `baseSequence` and `sequence`.
   */
  writeSnapshot(sessionId: string, snapshot: SnapshotWrite, options?: { signal?: AbortSignal }): Promise<boolean>;
  /** Returns `undefined` if there is no snapshot, or if its index may have lost an entry. */
  readSnapshotIndex(
    sessionId: string,
    keys: readonly string[],
    options?: { signal?: AbortSignal },
  ): Promise<SnapshotIndexValues | undefined>;
}
