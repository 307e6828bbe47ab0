import { SdkError } from '../base/errors.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { EventRange } from '../contracts/journal.ts';
import type { Message, MessagePage } from '../contracts/messages.ts';
import { type PositionedMessage, projectMessages } from '../state/project-messages.ts';

const MIN_WINDOW_EVENTS = 32;
const MAX_WINDOW_EVENTS = 50_000;
const MAX_INDEX = 2 ** 32;
const DEFAULT_MAX_CHARS = 4 * 2 ** 20;

interface EventSource {
  readonly state: { readonly sequence: number };
  readEvents(range: EventRange): Promise<DurableEvent[]>;
}

export interface ReadMessagesOptions {
  limit: number;
  /** The `before` of the previous page. Default: the end of the conversation. */
  before?: string;
  /** The page ends early once its text and media have this many characters. Default 4 MiB. */
  maxChars?: number;
}

/** Returns the last `limit` messages before a cursor. It reads the log backwards, only as far as the page needs. */
export async function readMessages(source: EventSource, options: ReadMessagesOptions): Promise<MessagePage> {
  const { limit, before, maxChars = DEFAULT_MAX_CHARS } = options;
  const end = parseCursor(before, source.state.sequence);
  if (limit === 0)
    return { messages: [], before: before ?? (end.sequence > 0 ? `${end.sequence}.${MAX_INDEX}` : undefined) };
  let events: DurableEvent[] = [];
  let messages: PositionedMessage[] = [];
  let windowSize = MIN_WINDOW_EVENTS;
  let after = end.sequence;
  while (after > 0) {
    const until = after;
    after = Math.max(0, until - windowSize);
    events = (await source.readEvents({ after, until })).concat(events);
    messages = projectMessages(events).filter(({ sequence, index }) => sequence < end.sequence || index < end.index);
    const chars = messages.reduce((sum, { message }) => sum + countChars(message), 0);
    const filledShare = Math.max(messages.length / (limit + 1), chars / maxChars);
    if (filledShare >= 1) break;
    // Extrapolates from the density of messages so far, with a margin, so that the next read is usually the last.
    const estimate = filledShare > 0 ? events.length * (1.1 / filledShare - 1) : events.length;
    windowSize = Math.min(MAX_WINDOW_EVENTS, Math.max(MIN_WINDOW_EVENTS, Math.ceil(estimate)));
  }
  const page = takeLastMessages(messages, limit, maxChars);
  const [first] = page;
  const hasMore = after > 0 || page.length < messages.length;
  return {
    messages: page.map(({ message }) => message),
    before: first && hasMore ? `${first.sequence}.${first.index}` : undefined,
  };
}

function parseCursor(cursor: string | undefined, headSequence: number): { sequence: number; index: number } {
  if (cursor === undefined) return { sequence: headSequence, index: MAX_INDEX };
  const [, sequence, index] = /^(\d{1,15})\.(\d{1,15})$/.exec(cursor) ?? [];
  if (Number(sequence) <= headSequence) return { sequence: Number(sequence), index: Number(index) };
  throw new SdkError(
    'DURABLE_CURSOR_INVALID',
    `"before" must be a cursor from a page of this session; received ${JSON.stringify(cursor.slice(0, 100))}.`,
  );
}

function takeLastMessages(messages: PositionedMessage[], limit: number, maxChars: number): PositionedMessage[] {
  let count = 0;
  let chars = 0;
  for (const { message } of messages.toReversed()) {
    if (count === limit || chars >= maxChars) break;
    count++;
    chars += countChars(message);
  }
  return messages.slice(messages.length - count);
}

function countChars({ content }: Message): number {
  if (typeof content === 'string') return content.length;
  let chars = 0;
  for (const part of content) chars += 'data' in part ? part.data.length : 'text' in part ? part.text.length : 0;
  return chars;
}
