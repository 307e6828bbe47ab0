import { streamOptions, type StreamOptions } from '../contracts/request-options.ts';
import { SdkError } from '../base/errors.ts';
import { parseOptions } from '../base/parse-options.ts';
import type { SessionStreamEvent } from '../contracts/stream-events.ts';
import { fireDueTimers } from '../log/timers.ts';
import type { RequestState } from '../state/state.ts';
import type { LiveSession } from './live-session.ts';
import { createLastEvent, type RequestHandle, type RequestReader, streamRequest } from './request-stream.ts';
import { assertSessionOpen } from './session-commands.ts';
import { isFirstPass } from './session-driver.ts';

type SessionParts = Pick<LiveSession, 'scope' | 'driver' | 'commands'>;

/** Implements `ISession.stream()`: one stream at a time, each of which runs one request. */
export class SessionStreams {
  readonly #session: SessionParts;
  /** The last request whose terminal event a stream has emitted, or that had ended before the session was opened. */
  #reported: RequestState | undefined;
  #streaming: RequestState | undefined;

  constructor(session: SessionParts) {
    const { request, lastRequest } = session.scope.log.state;
    this.#session = session;
    this.#reported = request ? undefined : lastRequest;
  }

  streamNextRequest(options: StreamOptions = {}): AsyncGenerator<SessionStreamEvent, void, undefined> {
    return streamRequest((reader) => this.#runNextRequest(reader, options));
  }

  async #runNextRequest(reader: RequestReader, options: StreamOptions): Promise<SessionStreamEvent | undefined> {
    const { scope, driver, commands } = this.#session;
    const { state } = scope.log;
    parseOptions(streamOptions, options, 'stream()');
    if (this.#streaming?.phase === 'running' && !this.#streaming.ending) {
      throw new SdkError(
        'SESSION_BUSY',
        `Request "${this.#streaming.id}" is already being streamed. Read the first stream().`,
      );
    }
    while (driver.active) await driver.waitForPass();
    if (reader.signal.aborted) return undefined;
    assertSessionOpen(scope);
    fireDueTimers(scope.log);

    if (!state.request && state.queue.length === 0) {
      // A request that was aborted or denied before it was streamed still has a terminal event to emit.
      if (state.lastRequest && state.lastRequest !== this.#reported)
        return createLastEvent(scope, (this.#reported = state.lastRequest));
      throw new SdkError(
        'SESSION_NO_PENDING_REQUEST',
        `Session "${state.sessionId}" has no request to run. Call send() first.`,
      );
    }

    let request: RequestState | undefined;
    const handle: RequestHandle = {
      getRequest: () => request,
      runRequest: () =>
        driver.runSession({
          reopen: state.request,
          shouldRun: isFirstPass,
          onStart: (started) => (this.#streaming = request = started),
        }),
      cancelRequest: async () => request && commands.abortRequest({ requestId: request.id }),
    };
    try {
      await reader.followRequest(scope, handle, options);
    } catch (error) {
      // A blocked request has emitted an `error` event, which ends the stream in place of the rejection.
      if (!reader.terminalEvent) throw error;
    } finally {
      if (this.#streaming === request) this.#streaming = undefined;
    }
    if (request?.phase === 'ended') this.#reported = request;
    return reader.terminalEvent ?? (request && createLastEvent(scope, request));
  }
}
