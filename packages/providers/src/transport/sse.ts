import { StringDecoder } from 'node:string_decoder';
import type { HeaderReader, ServerFailure, TransportFailure } from '@longhaul/core/adapter';
import { getErrorMessage } from '@longhaul/core/internal';
import { createParser } from 'eventsource-parser';
import type { Channel, EventSink, Release, EncodedRequest } from './channel.ts';

/** Receives one HTTP response, already decompressed. */
export interface ByteSink {
  onStart(status: number, getHeader: HeaderReader): void;
  onData(bytes: Uint8Array): void;
  onEnd(): void;
  onError(error: unknown): void;
}

export type Sender = (request: EncodedRequest, sink: ByteSink) => Release;

const MAX_ERROR_CHARS = 64_000;
const MAX_STREAM_BYTES = 256 * 1024 * 1024;
const MAX_EVENT_BYTES = 64 * 1024 * 1024;

/** Creates a channel that parses the responses of `send` as server-sent events with JSON data. */
export function createSseChannel(send: Sender): Channel {
  return (request, sink) => send(request, createSseReader(sink));
}

export function createSseReader(sink: EventSink): ByteSink {
  const utf8 = new StringDecoder('utf8');
  let httpError: ServerFailure | undefined;
  let receivedBytes = 0;
  // The event size is measured here, because the parser's size option makes it copy every event.
  let lastEventOffset = 0;
  const parser = createParser({
    onEvent({ data, event }) {
      lastEventOffset = receivedBytes;
      dispatchEvent(sink, data, event);
    },
  });
  return {
    onStart(status, getHeader) {
      const isStream = status >= 200 && status < 300 && !/json|html/.test(getHeader('content-type') ?? '');
      if (!isStream) httpError = { kind: 'server', status, getHeader, body: '' };
      sink.onHeaders(getHeader);
    },
    onData(bytes) {
      receivedBytes += bytes.length;
      if (httpError) {
        httpError.body += utf8.write(bytes);
        if (httpError.body.length > MAX_ERROR_CHARS) sink.onFailure(httpError);
      } else if (receivedBytes > MAX_STREAM_BYTES) {
        sink.onFailure({
          kind: 'transport',
          code: 'RESPONSE_TOO_LARGE',
          reason: `The response exceeds the limit of ${MAX_STREAM_BYTES / 2 ** 20} MiB.`,
        });
      } else if (receivedBytes - lastEventOffset > MAX_EVENT_BYTES) {
        sink.onFailure({
          kind: 'transport',
          code: 'RESPONSE_TOO_LARGE',
          reason: `One event of the response exceeds the limit of ${MAX_EVENT_BYTES / 2 ** 20} MiB.`,
        });
      } else {
        parser.feed(utf8.write(bytes));
        sink.onActivity();
      }
    },
    onEnd() {
      if (httpError) return sink.onFailure(httpError);
      // Some servers omit the blank line after their last event.
      parser.feed('\n\n');
      sink.onEnd();
    },
    onError: (error) => sink.onFailure(httpError ?? toConnectionFailure(error)),
  };
}

function dispatchEvent(sink: EventSink, data: string, name: string | undefined): void {
  if (name === 'error') return sink.onFailure({ kind: 'server', body: data });
  if (data === '[DONE]') return sink.onEnd();
  if (data === '') return;
  let event: unknown;
  try {
    event = JSON.parse(data);
  } catch {
    return sink.onFailure({
      kind: 'transport',
      reason: `A stream event (${data.length} characters) is truncated or is not JSON.`,
    });
  }
  sink.onEvent(event);
}

/** Describes the innermost cause of `error`, because `fetch` and the SDKs wrap the system error. */
export function toConnectionFailure(error: unknown): TransportFailure {
  let root = error;
  for (let depth = 0; depth < 4 && root instanceof Error && root.cause instanceof Error; depth++) root = root.cause;
  const code = root instanceof Error && 'code' in root ? String(root.code) : undefined;
  return {
    kind: 'transport',
    code,
    reason: `The connection failed: ${getErrorMessage(root)}${code ? ` (${code})` : ''}`,
  };
}
