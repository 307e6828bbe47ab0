import { type DurableEvent, SdkError, type SessionSummary } from '@longhaul/core';
import { assertSessionId } from '@longhaul/core/internal';
import type { AppendOptions } from '../ports/event-store.ts';
import { type BlobBodies, type BlobReference, extractBlobs, MAX_INLINE_CHARS } from './blobs.ts';

/** The newest version of a stored batch and of the PostgreSQL tables that this code reads. See docs/log-format.md. */
export const FORMAT = 2;
const BASIC_BATCH_FORMAT = 1;
/** The first format with blobs, and with events that omit a shared field. */
const COMPACT_BATCH_FORMAT = 2;

export const IDLE_SUMMARY: SessionSummary = { status: 'idle', runnable: false };

const SHAREABLE_FIELDS = ['schemaVersion', 'recordedAt', 'requestId', 'turnId'] as const;
type SharedFields = Partial<Pick<DurableEvent, (typeof SHAREABLE_FIELDS)[number]>>;

/** The stored form of one append. */
export interface Batch {
  /** The oldest format whose reader can decode this batch. */
  format: number;
  /** The sequence of the first event. */
  sequence: number;
  /** An event with no stored id has the id `writer.sequence`. */
  writer: string;
  /** Defaults for the fields of each event. An event that lacks such a field has `null` for it. */
  shared: SharedFields;
  events: Partial<DurableEvent>[];
  /** The long strings that were removed from `events`. Each path starts with the event's index. */
  blobs?: BlobReference[];
}

export interface EncodedBatch {
  /** The `Batch` as JSON. */
  body: string;
  /** Must be stored durably before `body`. */
  blobs: BlobBodies;
  sequence: number;
  lastSequence: number;
  lastRecordedAt: number;
}

/** Validates the arguments of an append, and serializes its events. */
export function encodeBatch(sessionId: string, events: readonly DurableEvent[], options: AppendOptions): EncodedBatch {
  assertSessionId(sessionId);
  const batch = packEvents(events, options);
  const blobs: BlobBodies = new Map();
  let body = JSON.stringify(batch);
  if (body.length > MAX_INLINE_CHARS) {
    // Parsed again, because extraction mutates the events and the caller still uses them.
    const copy = JSON.parse(body) as Batch;
    const references = extractBlobs(copy.events, blobs);
    if (references.length > 0) body = JSON.stringify({ ...copy, format: COMPACT_BATCH_FORMAT, blobs: references });
  }
  const { sequence } = batch;
  return { body, blobs, sequence, lastSequence: getLastSequence(batch), lastRecordedAt: getLastRecordedAt(batch) };
}

function packEvents(events: readonly DurableEvent[], { expectedLastSequence, summary }: AppendOptions): Batch {
  const [first] = events;
  const sequence = expectedLastSequence + 1;
  const isConsecutive = events.every((event, index) => event.sequence === sequence + index);
  if (!first || !Number.isSafeInteger(sequence) || sequence < 1 || !isConsecutive) {
    throw new SdkError(
      'INPUT_INVALID',
      `append(): "events" must be one or more consecutive events after "expectedLastSequence" (${expectedLastSequence}); received ${events.length} events, starting at sequence ${first?.sequence}.`,
    );
  }
  const writer = first.eventId.slice(0, Math.max(0, first.eventId.lastIndexOf('.')));
  const shared: Record<string, unknown> = {};
  // Fields are omitted only if the log already needs format 2, so that a format 1 log stays readable by format 1
  // readers.
  const canOmitFields = (summary?.format ?? BASIC_BATCH_FORMAT) >= COMPACT_BATCH_FORMAT;
  // Equal values are consecutive, so a value that most events have is the middle event's.
  const middle = events[(events.length - 1) >> 1] ?? first;
  for (const key of SHAREABLE_FIELDS) {
    const isShareable = canOmitFields || events.every((event) => event[key] !== undefined);
    if (isShareable && middle[key] !== undefined) shared[key] = middle[key];
  }
  let format = BASIC_BATCH_FORMAT;
  const packed = events.map((event) => {
    const ownFields: Record<string, unknown> = {};
    let key: keyof DurableEvent;
    for (key in event) {
      const value = event[key];
      if (value === undefined || key === 'sequence' || value === shared[key]) continue;
      if (key !== 'eventId' || value !== `${writer}.${event.sequence}`) ownFields[key] = value;
    }
    for (const sharedKey of SHAREABLE_FIELDS) {
      if (event[sharedKey] !== undefined || shared[sharedKey] === undefined) continue;
      ownFields[sharedKey] = null;
      format = COMPACT_BATCH_FORMAT;
    }
    return ownFields;
  });
  return { format, sequence, writer, shared, events: packed };
}

/** Returns the event at `index`, with `null` in place of each blob. */
export function unpackEvent({ sequence: firstSequence, writer, shared, events }: Batch, index: number): DurableEvent {
  const { schemaVersion, recordedAt, requestId, turnId } = shared;
  const sequence = firstSequence + index;
  // Assigned field by field, because spreading `shared` costs as much as parsing the batch.
  const event: Partial<DurableEvent> = { schemaVersion, sequence, eventId: `${writer}.${sequence}`, recordedAt };
  if (requestId !== undefined) event.requestId = requestId;
  if (turnId !== undefined) event.turnId = turnId;
  Object.assign(event, events[index]);
  if (event.turnId === null) delete event.turnId;
  if (event.requestId === null) delete event.requestId;
  // The cast holds because the fields that `packEvents` removed have been restored.
  return event as DurableEvent;
}

export function getLastSequence(batch: Batch): number {
  return batch.sequence + batch.events.length - 1;
}

export function getLastRecordedAt(batch: Batch): number {
  return Math.round(batch.events.at(-1)?.recordedAt ?? batch.shared.recordedAt ?? 0);
}

export function assertFormat(format: unknown, subject: string): void {
  if (typeof format !== 'number' || format <= FORMAT) return;
  throw new SdkError(
    'DURABLE_FORMAT_UNSUPPORTED',
    `${subject} is stored in format ${format}, and this version of Longhaul reads format ${FORMAT}. Upgrade Longhaul.`,
  );
}
