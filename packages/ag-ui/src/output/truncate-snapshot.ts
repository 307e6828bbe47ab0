import type { Message } from '@ag-ui/core';
import type { HandlerConfig } from '../options.ts';

// The stock client refuses an event of more than 10 MiB.
const MAX_SNAPSHOT_BYTES = 8 * 1024 * 1024;

/**
 * Truncates `thread` so that a client can receive it and resend it within `limits`. Removes the oldest media first,
 * then the oldest messages. The log and the model's context are unaffected.
 */
export function truncateSnapshot(thread: Message[], limits: HandlerConfig['limits']): Message[] {
  const messages = thread.slice(-Math.ceil(limits.maxMessages * 0.9));
  let excess = getJsonSize(messages) - Math.min(MAX_SNAPSHOT_BYTES, limits.maxBodyBytes / 2);
  for (const [index, message] of messages.entries()) {
    if (excess <= 0) break;
    if ((message.role !== 'user' && message.role !== 'tool') || typeof message.content === 'string') continue;
    const content = message.content.map((part) =>
      part.type === 'text' ? part : { type: 'text' as const, text: `[${part.type}]` },
    );
    excess -= getJsonSize(message.content) - getJsonSize(content);
    messages[index] = { ...message, content };
  }
  let first = 0;
  // Also drop leading tool results, whose calls were removed.
  while (first < messages.length && (excess > 0 || messages[first]?.role === 'tool')) {
    excess -= getJsonSize(messages[first++]) + 1;
  }
  return messages.slice(first);
}

function getJsonSize(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
