import type { DurableEvent } from '@longhaul/core';
import { assertSessionId } from '@longhaul/core/internal';
import type { DurableEventStore } from '../ports/event-store.ts';
import { readWithSizeLimit } from '../stores/paging.ts';
import { type CallPolicy, callStore } from '../stores/store-call.ts';

const MAX_PAGE_EVENTS = 2_000;

/** Yields the events in the range (`after`, `until`] in non-empty pages. Each page is one store call with its own deadline. */
export async function* readPages(
  store: DurableEventStore,
  sessionId: string,
  policy: CallPolicy,
  { after = 0, until = Number.POSITIVE_INFINITY }: { after?: number; until?: number } = {},
): AsyncGenerator<DurableEvent[]> {
  assertSessionId(sessionId);
  for (let position = after; position < until; ) {
    const range = { after: position, limit: Math.min(MAX_PAGE_EVENTS, until - position) };
    const { result: events, isTruncated } = await callStore(policy, (signal) =>
      readWithSizeLimit((sizeLimit) => store.read(sessionId, { ...range, sizeLimit, signal })),
    );
    const eventCount = events.length;
    if (eventCount === 0) return;
    position += eventCount;
    yield events;
    if (!isTruncated && eventCount < range.limit) return;
  }
}

export async function readAllEvents(
  store: DurableEventStore,
  sessionId: string,
  policy: CallPolicy,
): Promise<DurableEvent[]> {
  const events: DurableEvent[] = [];
  for await (const page of readPages(store, sessionId, policy)) for (const event of page) events.push(event);
  return events;
}
