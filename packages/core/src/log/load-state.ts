import { isSdkError } from '../base/errors.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { LogReader } from '../contracts/journal.ts';
import type { SnapshotIndexValues, SnapshotRead } from '../contracts/snapshots.ts';
import { applyEvent, foldEvents } from '../state/apply-event.ts';
import { getLinkedRecordKeys, type IndexEntry, isValidRecordKey, restoreRecords } from '../state/archived-records.ts';
import type { SessionState } from '../state/state.ts';
import { decodeWorkingState, encodeWorkingState } from '../state/working-state.ts';
import { packSnapshot, unpackSnapshot } from './snapshot-format.ts';

/** During a long fold, the owner of a session stores a snapshot each time this many records have accumulated. */
const ENTRIES_PER_SNAPSHOT = 5_000;

export interface LoadOptions {
  /** Fold from the first event without looking for a snapshot. */
  ignoreSnapshot?: boolean;
  /** Keep every event, message and record in memory. Implies `ignoreSnapshot`. */
  keepHistory?: boolean;
  /** True if the caller holds the session's lease, and so may store snapshots. */
  isOwner?: boolean;
  /** The keys of archived records to restore into the state. */
  recordKeys?: readonly string[];
  /** Checked after each event. Ends the fold before the head of the log. */
  shouldStop?(state: SessionState): boolean;
}

export interface LoadedState {
  state: SessionState;
  /** The last events that `state` includes. */
  events: DurableEvent[];
  /** The sequence of the snapshot whose index has the records that `state` lacks, or 0 if `state` is complete. */
  snapshotSequence: number;
  /** The record keys that were looked up, so a key that `state` lacks has no record. */
  checkedKeys?: readonly string[];
}

type UnpackedSnapshot = ReturnType<typeof unpackSnapshot> & Pick<SnapshotRead, 'indexValues' | 'tail'>;

/** Loads a session's state from its snapshot and the events after it. Without a usable snapshot, folds the log. */
export async function loadState(reader: LogReader, sessionId: string, options: LoadOptions): Promise<LoadedState> {
  if (options.keepHistory) {
    const events = await collectEvents(reader.readPages(sessionId));
    return { state: foldEvents(sessionId, events), events, snapshotSequence: 0 };
  }
  const snapshot = options.ignoreSnapshot ? undefined : await readSnapshot(reader, sessionId, options);
  const loaded = snapshot && (await loadFromSnapshot(reader, snapshot, options));
  return loaded ?? foldPages(reader, foldEvents(sessionId), reader.readPages(sessionId), options);
}

export async function collectEvents(pages: AsyncIterable<DurableEvent[]>): Promise<DurableEvent[]> {
  const events: DurableEvent[] = [];
  for await (const page of pages) for (const event of page) events.push(event);
  return events;
}

/**
 * Looks `keys` up in the index of the snapshot at `snapshotSequence` or a later one, with the records that they refer
 * to. Returns `undefined` if the store no longer has that index.
 */
export async function readIndexEntries(
  reader: LogReader,
  sessionId: string,
  snapshotSequence: number,
  keys: readonly string[],
  prefetched?: SnapshotIndexValues,
): Promise<IndexEntry[] | undefined> {
  const validKeys = keys.filter(isValidRecordKey);
  if (validKeys.length === 0) return [];
  const index = prefetched ?? (await reader.snapshots?.readSnapshotIndex(sessionId, validKeys));
  if (!index || index.sequence < snapshotSequence) return undefined;
  const entries = [...index.values];
  const linkedKeys = entries.flatMap(getLinkedRecordKeys).filter((key) => !keys.includes(key));
  const linked = await readIndexEntries(reader, sessionId, snapshotSequence, linkedKeys);
  return linked && [...entries, ...linked];
}

export function isCompaction({ type }: DurableEvent): boolean {
  return type === 'context_compacted';
}

async function readSnapshot(
  reader: LogReader,
  sessionId: string,
  { recordKeys }: LoadOptions,
): Promise<UnpackedSnapshot | undefined> {
  try {
    const stored = await reader.snapshots?.readSnapshot(sessionId, { keys: recordKeys?.filter(isValidRecordKey) });
    if (!stored) return undefined;
    const snapshot = {
      ...unpackSnapshot(stored),
      indexValues: stored.indexValues,
      tail: reader.hasUnstoredEvents ? undefined : stored.tail,
    };
    return snapshot.state.sessionId === sessionId ? snapshot : undefined;
  } catch {
    // A snapshot is only a cache. If the store itself is failing, reading the log reports that.
    return undefined;
  }
}

/** Returns `undefined` if the snapshot does not belong to the stored log, or its index is lost. */
async function loadFromSnapshot(
  reader: LogReader,
  { state, lastEventId, indexValues, tail }: UnpackedSnapshot,
  options: LoadOptions,
): Promise<LoadedState | undefined> {
  const { sessionId, sequence } = state;
  // The index is read before the events, so the events include, and override, any record from a newer snapshot.
  const entries = await readIndexEntries(reader, sessionId, sequence, options.recordKeys ?? [], indexValues);
  if (!entries) return undefined;
  let matchesLog = false;
  async function* readTail(): AsyncGenerator<DurableEvent[]> {
    for await (const page of tail ? [tail] : reader.readPages(sessionId, { after: sequence - 1 })) {
      if (matchesLog) yield page;
      else if ((matchesLog = page[0]?.eventId === lastEventId)) yield page.slice(1);
      else return;
    }
  }
  try {
    const loaded = await foldPages(reader, state, readTail(), options);
    restoreRecords(loaded.state, entries);
    // A snapshot that was stored during the fold may have archived more records.
    if (loaded.snapshotSequence === sequence) loaded.checkedKeys = options.recordKeys;
    return matchesLog ? loaded : undefined;
  } catch (error) {
    if (isSdkError(error, 'DURABLE_LOG_INVALID')) return undefined;
    throw error;
  }
}

/** Applies `pages` to `state`. Between pages it reduces the state to its working part, which bounds the memory used. */
async function foldPages(
  { snapshots }: LogReader,
  state: SessionState,
  pages: AsyncIterable<DurableEvent[]>,
  { isOwner, shouldStop }: LoadOptions,
): Promise<LoadedState> {
  let snapshotSequence = state.sequence;
  let entries: IndexEntry[] = [];
  let events: DurableEvent[] = [];
  let canWrite = isOwner;
  for await (const page of pages) {
    const lastEvent = events.at(-1);
    // Without a compaction, every message is still in the context, so the state is reduced only by record count.
    if (lastEvent && (events.some(isCompaction) || state.inputs.size + state.commands.size >= ENTRIES_PER_SNAPSHOT)) {
      const { graph, entries: added } = encodeWorkingState(state);
      for (const entry of added) entries.push(entry);
      state = decodeWorkingState(graph);
      if (canWrite && entries.length >= ENTRIES_PER_SNAPSHOT) {
        const { sequence, eventId } = lastEvent;
        const snapshot = { ...packSnapshot(graph, eventId), sequence, baseSequence: snapshotSequence, entries };
        canWrite = await snapshots?.writeSnapshot(state.sessionId, snapshot).catch(() => false);
        if (canWrite) [snapshotSequence, entries] = [sequence, []];
      }
    }
    const stopIndex = page.findIndex((event) => {
      applyEvent(state, event);
      return shouldStop?.(state);
    });
    events = stopIndex === -1 ? page : page.slice(0, stopIndex + 1);
    if (stopIndex !== -1) break;
  }
  restoreRecords(state, entries);
  return { state, events, snapshotSequence };
}
