import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { MAX_MESSAGE_BYTES } from './transport.ts';

export function isEventStream(response: IncomingMessage): boolean {
  return /^text\/event-stream\b/i.test(response.headers['content-type'] ?? '');
}

export async function readText(response: IncomingMessage): Promise<string> {
  let text = '';
  await readChunks(response, (chunk) => {
    text += chunk;
    return false;
  });
  return text;
}

/** Reads server-sent events until the stream ends, and rejects if it breaks. */
export function readEvents(
  response: IncomingMessage,
  onEvent: (event: EventSourceMessage) => void,
  onRetry?: (retryMs: number) => void,
): Promise<void> {
  let isAtBoundary = false;
  const parser = createParser({
    onRetry,
    onEvent(event) {
      isAtBoundary = true;
      onEvent(event);
    },
  });
  return readChunks(response, (chunk) => {
    // A keep-alive comment must not count towards the size of the next event.
    isAtBoundary = chunk.endsWith('\n\n') || chunk.endsWith('\r\n\r\n');
    parser.feed(chunk);
    return isAtBoundary;
  });
}

/** `onChunk` returns true when a message has ended, which restarts the count towards `MAX_MESSAGE_BYTES`. */
function readChunks(response: IncomingMessage, onChunk: (chunk: string) => boolean): Promise<void> {
  const decoder = new TextDecoder();
  let byteCount = 0;
  response.on('data', (chunk: Buffer) => {
    byteCount += chunk.length;
    if (byteCount > MAX_MESSAGE_BYTES) {
      response.destroy(new Error(`the server sent a message over ${MAX_MESSAGE_BYTES} bytes`));
    } else if (onChunk(decoder.decode(chunk, { stream: true }))) byteCount = 0;
  });
  return finished(response);
}
