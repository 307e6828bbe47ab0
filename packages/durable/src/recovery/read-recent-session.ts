import type { DurableEvent, DurableSessionProjection } from '@longhaul/core';
import { type InferOptions, createOptionsSchema, parseOptions } from '@longhaul/core/internal';
import { LoadedLog, readProjection } from '@longhaul/core/log';
import * as v from 'valibot';
import { createJournal } from '../journal/create-journal.ts';
import type { DurableEventStore } from '../ports/event-store.ts';

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const recentSessionOptions = createOptionsSchema({
  /** The number of latest messages in `projection.messages`. Default 100. */
  messageLimit: v.optional(count),
  /** The number of latest events to return. If it is not 0, the whole latest request is included too. Default 0. */
  eventCount: v.optional(count, 0),
});

/** The current state of a stored session, and the end of its log. */
export interface RecentSession {
  projection: DurableSessionProjection;
  /** The latest events, not redacted. Includes at least the last event, unless the log is empty. */
  events: DurableEvent[];
}

/** Like `projectSession`, but reads only the session's snapshot and the end of its log. It changes nothing. */
export async function readRecentSession(
  store: DurableEventStore,
  sessionId: string,
  options: InferOptions<typeof recentSessionOptions> = {},
): Promise<RecentSession> {
  const { messageLimit, eventCount } = parseOptions(recentSessionOptions, options, 'readRecentSession()');
  const log = await LoadedLog.loadLog(createJournal(store), sessionId);
  const { sequence, lastRequest } = log.state;
  const firstSequence =
    eventCount === 0 ? sequence : Math.min(sequence - eventCount + 1, lastRequest?.input.sequence ?? 1);
  const after = Math.max(0, firstSequence - 1);
  await log.loadEvents(after);
  return { projection: await readProjection(log, messageLimit), events: log.getEvents(after) };
}
