import { SdkError, toErrorInfo } from '../base/errors.ts';
import type { SessionEvent, SessionSnapshot, SessionTarget } from '../contracts/gateway.ts';
import { logFailure } from './create-handler.ts';
import type { EventStream } from './event-stream.ts';
import type { HttpHandlerConfig } from './handler-options.ts';
import type { Failure } from './http-errors.ts';

/** Converts a session's events to a protocol's events, for one response. */
export interface StreamTranslator {
  /** True once the response's last event is written. */
  readonly ended: boolean;
  translateEvent(event: SessionEvent): void;
  /** Writes the last event of a response whose subscription failed. The session is unaffected. */
  endWithFailure(failure: Failure): void;
}

/** A subscription to a session for one HTTP request. The caller must call `pipeEvents` or `close`. */
export interface SessionWatch {
  snapshot: SessionSnapshot;
  /** Passes the events after `snapshot` to `translator`, with backpressure, then ends `stream` and unsubscribes. */
  pipeEvents<Event extends object>(translator: StreamTranslator, stream: EventStream<Event>): void;
  close(): void;
}

/** Subscribes to `target` until `signal` aborts. Call it before sending commands, so that none of their events is missed. */
export async function openSessionWatch(
  config: HttpHandlerConfig,
  target: SessionTarget,
  signal: AbortSignal,
): Promise<SessionWatch> {
  const controller = new AbortController();
  const watchSignal = AbortSignal.any([signal, controller.signal]);
  const watchOptions = { signal: watchSignal, messageLimit: config.limits.maxHistoryMessages };
  const updates = config.gateway.watch(target, watchOptions)[Symbol.asyncIterator]();
  const close = (): void => {
    controller.abort();
    updates.return?.().catch(() => {});
  };

  async function relayEvents<Event extends object>(
    translator: StreamTranslator,
    stream: EventStream<Event>,
  ): Promise<void> {
    try {
      while (!translator.ended) {
        if (stream.drained) await stream.drained;
        const { done, value } = await updates.next();
        if (done)
          throw new SdkError('SESSION_CLOSED', `The gateway closed while session "${target.sessionId}" was watched.`);
        if (value.type !== 'snapshot') translator.translateEvent(value);
      }
    } catch (error) {
      if (watchSignal.aborted) return;
      const failure = toErrorInfo(error);
      logFailure(config, failure, target.sessionId);
      translator.endWithFailure(failure);
    } finally {
      stream.endStream();
      close();
    }
  }

  try {
    const first = await updates.next();
    if (first.done || first.value.type !== 'snapshot') {
      throw new SdkError('INTERNAL', `gateway.watch() of session "${target.sessionId}" did not start with a snapshot.`);
    }
    return {
      snapshot: first.value.snapshot,
      close,
      pipeEvents: (translator, stream) => void relayEvents(translator, stream),
    };
  } catch (error) {
    close();
    throw error;
  }
}
