import type { DurableEvent } from '../contracts/durable-events.ts';
import type { SessionEvent, ViewerEventBody } from '../contracts/gateway.ts';
import type { StreamEventBody } from '../contracts/stream-events.ts';
import type { LogListener, SessionLog } from '../log/session-log.ts';
import type { SecretRedactor } from '../base/redactor.ts';
import type { DeltaKind, LiveUpdate } from './follower.ts';
import { projectEvent } from './project-event.ts';

/** `tool_result` was redacted when it was recorded, and the other types contain no text. */
const ALREADY_REDACTED = new Set<SessionEvent['type']>(['tool_result', 'turn_start', 'turn_end', 'usage']);

/** An in-process reader implements `onEvent`. A reader with a `SessionFeed` implements the other two methods. */
export interface SessionListener {
  onEvent?(event: SessionEvent): void;
  onCommitted?(events: readonly DurableEvent[]): void;
  onLiveEvent?(update: LiveUpdate): void;
}

/** Emits a session's events to listeners: deltas and progress immediately, and logged events after their commit. */
export class Broadcaster implements LogListener {
  readonly #log: SessionLog;
  readonly #redactor: SecretRedactor;
  #listeners: readonly SessionListener[] = [];
  /** The projection of each staged event, computed at staging time because it depends on the state at that event. */
  readonly #stagedUpdates: SessionEvent[][] = [];
  #messageCount: number;
  #emitted = { attemptId: '', content: '', thinking: '' };

  constructor(log: SessionLog, redactor: SecretRedactor) {
    this.#log = log;
    this.#redactor = redactor;
    this.#messageCount = log.state.messages.length;
    log.listeners.add(this);
  }

  /** Returns a function that detaches the listener. */
  addListener(listener: SessionListener): () => void {
    this.#listeners = [...this.#listeners, listener];
    return () => {
      this.#listeners = this.#listeners.filter((other) => other !== listener);
    };
  }

  onStaged(event: DurableEvent): void {
    const { state } = this.#log;
    this.#stagedUpdates.push(projectEvent(state, event, this.#messageCount));
    this.#messageCount = state.messages.length;
  }

  onCommitted(events: DurableEvent[]): void {
    for (const listener of this.#listeners) listener.onCommitted?.(events);
    for (const projected of this.#stagedUpdates.splice(0, events.length)) {
      for (const event of projected) {
        // A failed call's tool name comes from the model, and can contain a secret.
        const safe = ALREADY_REDACTED.has(event.type) && !('isError' in event) ? event : this.#redactor.redact(event);
        for (const listener of this.#listeners) listener.onEvent?.(safe);
      }
    }
  }

  /** Emits an event that is not stored. */
  emitEvent(body: StreamEventBody | ViewerEventBody): void {
    const { sessionId, request } = this.#log.state;
    const event = { ...this.#redactor.redact(body), sessionId, requestId: request?.id ?? '' };
    for (const listener of this.#listeners) {
      listener.onEvent?.(event);
      listener.onLiveEvent?.({ type: 'event', event });
    }
  }

  /** Emits a delta of the open model call. `text` must already be redacted. */
  emitDelta(kind: DeltaKind, text: string): void {
    const { sessionId, request } = this.#log.state;
    if (text === '' || !request?.attempt) return;
    const attemptId = request.attempt.id;
    if (this.#emitted.attemptId !== attemptId) this.#emitted = { attemptId, content: '', thinking: '' };
    const offset = this.#emitted[kind].length;
    this.#emitted[kind] += text;
    for (const listener of this.#listeners) {
      listener.onEvent?.({ type: kind, delta: text, sessionId, requestId: request.id });
      listener.onLiveEvent?.({ type: 'delta', attemptId, kind, offset, text });
    }
  }

  /** Returns the text of the open model call that has been emitted so far. */
  getEmittedText(kind: DeltaKind): string {
    return this.#emitted.attemptId === this.#log.state.request?.attempt?.id ? this.#emitted[kind] : '';
  }

  /** Returns the emitted text as deltas, for a viewer that connects during a model call. */
  getBufferedDeltas(): LiveUpdate[] {
    const { attemptId } = this.#emitted;
    const kinds = (['thinking', 'content'] as const).filter((kind) => this.getEmittedText(kind) !== '');
    return kinds.map((kind) => ({ type: 'delta', attemptId, kind, offset: 0, text: this.getEmittedText(kind) }));
  }
}
