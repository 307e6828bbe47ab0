import { alignToCodePoint } from '@longhaul/core/internal';
import type { SequencedUpdate } from '@longhaul/core/log';

/** The topic on which viewers periodically announce the sessions that they watch. */
export const VIEWERS_TOPIC = 'viewers';
export const ANNOUNCE_INTERVAL_MS = 5_000;

export interface Announcement {
  sessionId: string;
  /** True if the viewer has just connected, and needs the deltas streamed so far. */
  joined: boolean;
}

const MAX_MESSAGE_BYTES = 7_900;
/** The maximum number of characters of a delta in one message. A character takes at most six bytes of JSON. */
const MAX_DELTA_CHARS = 1_200;

export function getLiveTopic(sessionId: string): string {
  return `live/${sessionId}`;
}

/** Packs updates into messages that a queue can carry. A long delta is split, and an oversized event is dropped. */
export function packUpdates(updates: readonly SequencedUpdate[]): string[] {
  const messages: string[][] = [];
  let remainingBytes = 0;
  for (const text of updates.flatMap(splitDelta).map((update) => JSON.stringify(update))) {
    const bytes = Buffer.byteLength(text) + 1;
    if (bytes > MAX_MESSAGE_BYTES) continue;
    if (bytes > remainingBytes) {
      messages.push([]);
      remainingBytes = MAX_MESSAGE_BYTES;
    }
    messages.at(-1)?.push(text);
    remainingBytes -= bytes;
  }
  return messages.map((texts) => `[${texts.join(',')}]`);
}

/**
 * Parses `message` without validation, because only Longhaul publishes on the live topics. Invalid JSON is treated as a
 * lost message.
 */
export function parseMessage<Message>(message: string | undefined): Message | undefined {
  try {
    return message === undefined ? undefined : JSON.parse(message);
  } catch {
    return undefined;
  }
}

function splitDelta({ head, update }: SequencedUpdate): SequencedUpdate[] {
  if (update.type !== 'delta') return [{ head, update }];
  const pieces: SequencedUpdate[] = [];
  for (let start = 0; start < update.text.length; ) {
    const end = alignToCodePoint(update.text, start + MAX_DELTA_CHARS);
    pieces.push({ head, update: { ...update, offset: update.offset + start, text: update.text.slice(start, end) } });
    start = end;
  }
  return pieces;
}
