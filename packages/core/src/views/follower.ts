import type { DurableEvent } from '../contracts/durable-events.ts';
import type { SessionEvent, SessionSnapshot } from '../contracts/gateway.ts';
import type { AssistantPart, MessagePage } from '../contracts/messages.ts';
import { DEFAULT_MESSAGE_LIMIT } from '../contracts/request-options.ts';
import type { LoadedLog } from '../log/loaded-log.ts';
import { readMessages } from '../log/read-messages.ts';
import { applyEvent } from '../state/apply-event.ts';
import type { SessionState } from '../state/state.ts';
import { createLogRedactor, type SecretRedactor } from '../base/redactor.ts';
import { projectEvent } from './project-event.ts';
import { toSnapshot } from './projection.ts';

export type DeltaKind = 'content' | 'thinking';

/** An update that is not stored. A delta has its `offset`, so lost and duplicate deltas can be detected. */
export type LiveUpdate =
  | { type: 'delta'; attemptId: string; kind: DeltaKind; offset: number; text: string }
  | { type: 'event'; event: SessionEvent };

/** Returns the concatenated text parts or reasoning parts of a response. */
export function joinTextParts(content: readonly AssistantPart[], kind: DeltaKind): string {
  const type = kind === 'content' ? 'text' : 'reasoning';
  return content.reduce((text, part) => (part.type === type ? text + part.text : text), '');
}

/** Projects a log and its best-effort deltas into viewer events. The stored response supplies any lost deltas. */
export class SessionFollower {
  readonly state: SessionState;
  readonly #redactor: SecretRedactor;
  /** The messages that were read at the start, and the index in `state.messages` that follows them. */
  #page: MessagePage;
  #pageEnd: number;
  #emitted = { content: '', thinking: '' };

  /** Starts at the head of a stored log. The snapshot will have its last `messageLimit` messages. */
  static async loadEvents(
    log: LoadedLog,
    redactor: SecretRedactor,
    messageLimit = DEFAULT_MESSAGE_LIMIT,
  ): Promise<SessionFollower> {
    return new SessionFollower(log.state, await readMessages(log, { limit: messageLimit }), redactor);
  }

  private constructor(state: SessionState, page: MessagePage, redactor: SecretRedactor) {
    this.state = state;
    this.#page = page;
    this.#pageEnd = state.messages.length;
    this.#redactor = createLogRedactor(this.state.secrets, redactor);
  }

  getSnapshot(): SessionSnapshot {
    const snapshot = { ...toSnapshot(this.state), messages: this.#getMessages(), messagesBefore: this.#page.before };
    if (snapshot.turn) Object.assign(snapshot.turn, { text: this.#emitted.content, thinking: this.#emitted.thinking });
    return this.#redactor.redact(snapshot);
  }

  /** Applies `event` if it is the next in sequence and otherwise ignores it, so events may come from several sources. */
  applyDurableEvent(event: DurableEvent): SessionEvent[] {
    const { state } = this;
    if (event.sequence !== state.sequence + 1) return [];
    const messagesBefore = state.messages.length;
    if (event.type === 'session_rewound') this.#rewindPage(event.data.messageId);
    applyEvent(state, event);
    if (event.type === 'session_rewound') this.#pageEnd = state.messages.length;
    return [...this.#reconcileText(event), ...this.#redactor.redact(projectEvent(state, event, messagesBefore))];
  }

  applyLiveUpdate(update: LiveUpdate): SessionEvent[] {
    if (update.type === 'event') return [update.event];
    const { attemptId, kind, offset, text } = update;
    const emittedLength = this.#emitted[kind].length;
    if (attemptId !== this.state.request?.attempt?.id || offset > emittedLength) return [];
    return this.#emitDelta(kind, text.slice(emittedLength - offset));
  }

  #getMessages(): MessagePage['messages'] {
    return [...this.#page.messages, ...this.state.messages.slice(this.#pageEnd)];
  }

  #rewindPage(messageId: string): void {
    const messages = this.#getMessages();
    const index = messages.findIndex(({ id }) => id === messageId);
    // If the message precedes the page, the cursor must start again from the end of the conversation.
    this.#page =
      index === -1
        ? { messages: [], before: `${this.state.sequence + 1}.0` }
        : { ...this.#page, messages: messages.slice(0, index) };
  }

  #emitDelta(kind: DeltaKind, delta: string): SessionEvent[] {
    if (delta === '') return [];
    this.#emitted[kind] += delta;
    return [{ type: kind, delta, sessionId: this.state.sessionId, requestId: this.state.request?.id ?? '' }];
  }

  /** At the end of a model call, returns the events that make the emitted text equal to the stored text. */
  #reconcileText(event: DurableEvent): SessionEvent[] {
    let stored: readonly AssistantPart[] = [];
    if (event.type === 'model_request_completed') stored = event.data.content ?? [];
    else if (event.type === 'model_request_aborted') stored = [{ type: 'text', text: event.data.partialText ?? '' }];
    else if (event.type !== 'model_request_failed') return [];

    const events: SessionEvent[] = [];
    const content = this.#redactor.redact(joinTextParts(stored, 'content'));
    const retried = event.type === 'model_request_failed' && event.data.retry !== undefined;
    if (!content.startsWith(this.#emitted.content)) {
      const address = { sessionId: this.state.sessionId, requestId: event.requestId ?? '' };
      if (!retried) events.push({ type: 'turn_discarded', messageId: event.turnId ?? '', ...address });
      this.#emitted = { content: '', thinking: '' };
    }
    const thinking = this.#redactor.redact(joinTextParts(stored, 'thinking'));
    if (thinking.startsWith(this.#emitted.thinking)) {
      events.push(...this.#emitDelta('thinking', thinking.slice(this.#emitted.thinking.length)));
    }
    events.push(...this.#emitDelta('content', content.slice(this.#emitted.content.length)));
    this.#emitted = { content: '', thinking: '' };
    return events;
  }
}
