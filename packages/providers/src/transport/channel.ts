import type { ModelResponse } from '@longhaul/core';
import type { Failure, HeaderReader } from '@longhaul/core/adapter';

/** Receives the events of one response. Calls made after the attempt has ended are ignored. */
export interface EventSink {
  onHeaders(getHeader: HeaderReader): void;
  /** Called after each network chunk, keep-alives included. */
  onActivity(): void;
  onEvent(event: unknown): void;
  onEnd(): void;
  onFailure(failure: Failure): void;
}

/** Ends an exchange. If `isFinished`, the connection returns to the pool; otherwise it is closed. */
export type Release = (isFinished: boolean) => void;

export interface EncodedRequest {
  /** The JSON body, in consecutive segments. */
  body: readonly Buffer[];
  /** Headers that override the endpoint's. */
  headers?: Record<string, string>;
}

/** Sends `request`, and passes the events of its response to `sink`. */
export type Channel = (request: EncodedRequest, sink: EventSink) => Release;

/** Builds one response from its events. Both methods throw `StreamFailure`. */
export interface Decoder {
  pushEvent(event: unknown): 'more' | 'keep_alive' | 'last';
  finishStream(): ModelResponse;
}

/** How long a connection may stay open after the last event of its response. */
export const DRAIN_TIMEOUT_MS = 1_000;
