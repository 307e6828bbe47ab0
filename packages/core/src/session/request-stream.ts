import type { SessionEvent } from '../contracts/gateway.ts';
import type { SessionStreamEvent } from '../contracts/stream-events.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import type { InputState, RequestState } from '../state/state.ts';
import { EventQueue } from '../views/event-queue.ts';
import { isStreamEvent } from '../views/project-event.ts';
import { toTerminalEvent } from '../views/run-result.ts';
import { createHandedOffError } from './handoff.ts';
import type { StreamOptions } from '../contracts/request-options.ts';

/** One caller's request, from the staging of its command until there is an outcome to report. */
export interface RequestHandle {
  /** Returns `undefined` while the caller's input is queued. */
  getRequest(): RequestState | undefined;
  /** Returns the input that the caller sent, if it sent one. */
  getInput?(): InputState;
  /** Runs the session until the request has ended or cannot continue. */
  runRequest(): Promise<void>;
  cancelRequest(): Promise<void>;
}

/** The consumer of a request's events. */
export interface RequestReader {
  /** Aborts when the consumer stops iterating before the last event. */
  readonly signal: AbortSignal;
  /**
   * Runs `handle`, and forwards its request's events except the terminal one. The request is cancelled if the consumer
   * stops iterating.
   */
  followRequest(scope: SessionScope, handle: RequestHandle, options: StreamOptions): Promise<void>;
  /** The latest terminal event that `followRequest` withheld. */
  terminalEvent?: SessionStreamEvent;
}

export function isTerminalEvent({ type }: SessionEvent): boolean {
  return type === 'result' || type === 'error';
}

function shouldEmitEvent(event: SessionEvent, { includeThinking }: StreamOptions): event is SessionStreamEvent {
  return event.type === 'content' || (event.type === 'thinking' ? includeThinking === true : isStreamEvent(event));
}

/** True if `request` has an outcome to report: it has ended, or waits for a decision, a timer or a signal. */
export function hasOutcome({ log, lifecycle }: SessionScope, request: RequestState): boolean {
  if (request.phase === 'ended' || request.phase === 'suspended' || log.state.openDecisions.size > 0) return true;
  // A signal that arrived after the request suspended has woken it again.
  return lifecycle.isOpen && request.phase !== 'blocked';
}

/** Returns the terminal event for a request that this process has stopped running. */
export function createLastEvent(scope: SessionScope, request: RequestState): SessionStreamEvent {
  const { state } = scope.log;
  const { sessionId } = state;
  const address = { sessionId, requestId: request.id };
  if (hasOutcome(scope, request))
    return { ...scope.agent.redactor.redact(toTerminalEvent(state, request)), ...address };
  const { code, message } = createHandedOffError(sessionId);
  return { type: 'error', code, message, ...address };
}

/** Returns a stream of the events that `execute` forwards through its reader, and then of the event that it returns. */
export function streamRequest(
  execute: (reader: RequestReader) => Promise<SessionStreamEvent | undefined>,
): AsyncGenerator<SessionStreamEvent, void, undefined> {
  const controller = new AbortController();
  let followed: RequestHandle | undefined;
  const queue = new EventQueue<SessionStreamEvent>(async () => {
    controller.abort();
    // A suspended request only waits, and the consumer has already seen its open decisions.
    if (followed?.getRequest()?.phase !== 'suspended') await followed?.cancelRequest();
    await finished;
  });
  const reader: RequestReader = {
    signal: controller.signal,
    async followRequest({ broadcaster }, handle, options) {
      const detach = broadcaster.addListener({
        onEvent(event) {
          if (event.requestId !== handle.getRequest()?.id || !shouldEmitEvent(event, options)) return;
          if (isTerminalEvent(event)) reader.terminalEvent = event;
          else queue.push(event);
        },
      });
      followed = handle;
      if (controller.signal.aborted) handle.cancelRequest().catch(() => {});
      try {
        await handle.runRequest();
      } finally {
        followed = undefined;
        detach();
      }
    },
  };
  const finished = execute(reader).then(
    (lastEvent) => {
      if (lastEvent) queue.push(lastEvent);
      queue.endStream();
    },
    (error: unknown) => queue.failStream(error),
  );
  return queue;
}
