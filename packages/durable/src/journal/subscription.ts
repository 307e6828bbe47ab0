import {
  type DurableEvent,
  type DurableEventCursor,
  type DurableEventSubscription,
  type DurableEventSubscriptionOptions,
  type DurableSubscriptionMessage,
  SdkError,
} from '@longhaul/core';
import { assertSessionId, onAbort, createOptionsSchema, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';
import { callStore } from '../stores/store-call.ts';
import { type LogSource, LogWatcher } from './log-watcher.ts';
import { readPages } from './read-pages.ts';

const sequenceSchema = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const cursorSchema = v.union(
  [sequenceSchema, v.object({ sequence: sequenceSchema, eventId: v.string() })],
  'must be a saved cursor or a sequence number.',
);
const optionsSchema = createOptionsSchema({
  after: v.optional(v.unknown(), 0),
  signal: v.optional(v.instance(AbortSignal)),
});

/** Follows a log. It reads a page only when the consumer asks for more, so a slow consumer causes no buffering. */
export async function subscribeToLog(
  source: LogSource,
  options: DurableEventSubscriptionOptions = {},
): Promise<DurableEventSubscription> {
  const { store, sessionId } = source;
  assertSessionId(sessionId);
  const parsed = parseOptions(optionsSchema, options, 'subscribe');
  const after = parseOptions(cursorSchema, parsed.after, 'subscribe: "after"', 'DURABLE_CURSOR_INVALID');
  let position = await validateCursor(source, after);

  const closed = new AbortController();
  const policy = { ...source.policy, signal: closed.signal };
  onAbort(
    closed.signal,
    onAbort(parsed.signal, () => closed.abort()),
  );

  async function* followLog(): AsyncGenerator<DurableSubscriptionMessage> {
    // The watcher is started by the first read, so that a subscription which is never read does not keep the process
    // alive.
    const watcher = await LogWatcher.startWatching({ store, sessionId, policy });
    for await (const events of readPages(store, sessionId, policy, { after: position })) {
      position += events.length;
      for (const event of events) yield toMessage(event);
    }
    yield { type: 'caught_up', headSequence: position };
    for await (const event of watcher.followEvents(position)) yield toMessage(event);
  }

  const messages = followLog();
  const finished = { done: true, value: undefined } as const;
  const close = async (): Promise<void> => closed.abort();
  return {
    close,
    [Symbol.asyncIterator]: () => ({
      next: async () =>
        closed.signal.aborted
          ? finished
          : messages.next().catch((error: unknown) => {
              if (closed.signal.aborted) return finished;
              closed.abort();
              throw error;
            }),
      // The generator's own `return` would wait for a pending `next`.
      return: () => close().then(() => finished),
    }),
  };
}

/** Returns the sequence of `after`, or throws if the log does not contain that event. */
async function validateCursor(
  { store, sessionId, policy }: LogSource,
  after: DurableEventCursor | number,
): Promise<number> {
  const sequence = typeof after === 'number' ? after : after.sequence;
  if (sequence === 0) return 0;
  const [event] = await callStore(policy, (signal) => store.read(sessionId, { after: sequence - 1, limit: 1, signal }));
  if (event && (typeof after === 'number' || event.eventId === after.eventId)) return sequence;
  throw new SdkError(
    'DURABLE_CURSOR_INVALID',
    `The log of session "${sessionId}" has ${event ? 'another' : 'no'} event at sequence ${sequence}: the cursor in "after" is from a ` +
      'different or deleted log. Subscribe from the start.',
  );
}

function toMessage(event: DurableEvent): DurableSubscriptionMessage {
  return { type: 'event', event, cursor: { sequence: event.sequence, eventId: event.eventId } };
}
