import { isDeepStrictEqual } from 'node:util';
import type { Message, UserMessage } from '@ag-ui/core';
import type { HandlerConfig } from '../options.ts';
import type { AgUiStream } from './ag-ui-stream.ts';
import { truncateSnapshot } from './truncate-snapshot.ts';

type ClientMessage = { id: string; role: string };

/** Tracks the messages that one client should display. In AG-UI, only a MESSAGES_SNAPSHOT can remove a message. */
export class Transcript {
  readonly #stream: AgUiStream;
  readonly #limits: HandlerConfig['limits'];
  readonly #messages: Map<string, Message>;
  /** Inputs that are accepted but not applied. They are listed last. */
  readonly #pendingInputs: Map<string, UserMessage>;
  /** The client's current list, in its order. */
  #clientMessages: ClientMessage[];
  /** The messages removed by this run's rewind, until the session applies or rejects it. */
  #rewoundMessages: Message[] | undefined;

  constructor(
    stream: AgUiStream,
    limits: HandlerConfig['limits'],
    start: { stored: Message[]; pendingInputs: UserMessage[]; clientMessages: ClientMessage[]; rewindTo?: string },
  ) {
    this.#stream = stream;
    this.#limits = limits;
    this.#messages = new Map(start.stored.map((message) => [message.id, message]));
    this.#pendingInputs = new Map(start.pendingInputs.map((message) => [message.id, message]));
    this.#clientMessages = start.clientMessages;
    if (start.rewindTo !== undefined) this.#rewoundMessages = this.#removeMessagesFrom(start.rewindTo);
  }

  get hasPendingInputs(): boolean {
    return this.#pendingInputs.size > 0;
  }

  /** Records a message that the client builds from live events. */
  addMessage<Added extends Message>(message: Added): Added {
    this.#messages.set(message.id, message);
    this.#clientMessages.push(message);
    return message;
  }

  /** Takes effect on the client at the next `writeSnapshot`. */
  removeMessage(id: string): void {
    this.#messages.delete(id);
  }

  /** Removes an input that the session dropped or rejected. With `rewindTo`, restores the messages that it replaced. */
  removePendingInput(id: string, rewindTo?: string): void {
    const restored = (rewindTo !== undefined && this.#rewoundMessages) || [];
    for (const message of restored) this.#messages.set(message.id, message);
    if (this.#pendingInputs.delete(id)) this.writeSnapshot();
  }

  applyRewind(messageId: string): void {
    if (this.#rewoundMessages?.[0]?.id === messageId) this.#rewoundMessages = undefined;
    else if (this.#removeMessagesFrom(messageId).length > 0) this.writeSnapshot();
  }

  /** If `messageId` precedes the messages that this client was sent, all of them are removed. */
  #removeMessagesFrom(messageId: string): Message[] {
    const messages = [...this.#messages.values()];
    const removed = messages.slice(
      Math.max(
        0,
        messages.findIndex(({ id }) => id === messageId),
      ),
    );
    for (const { id } of removed) this.#messages.delete(id);
    return removed;
  }

  addPendingInput(message: UserMessage): void {
    if (this.#pendingInputs.has(message.id) || this.#messages.has(message.id)) return;
    this.#pendingInputs.set(message.id, message);
    this.writeSnapshot();
  }

  /** Moves a pending input to the end of the conversation, with any changes that hooks made to it. */
  applyInput(message: UserMessage): void {
    const unchanged =
      this.#clientMessages.at(-1)?.id === message.id && isDeepStrictEqual(this.#pendingInputs.get(message.id), message);
    this.#pendingInputs.delete(message.id);
    this.#messages.set(message.id, message);
    if (!unchanged || this.hasPendingInputs) this.writeSnapshot();
  }

  writeSnapshot(): void {
    const messages = truncateSnapshot([...this.#messages.values(), ...this.#pendingInputs.values()], this.#limits);
    // The stock client retains its reasoning messages if a snapshot has none, so stale ones are replaced with empty ones.
    if (!messages.some(isReasoning))
      messages.push(...this.#clientMessages.filter(isReasoning).map(({ id }) => createEmptyReasoning(id)));
    // The stock client also retains the order of known messages, so reordering requires clearing its list first.
    const ids = new Set(messages.map(({ id }) => id));
    const kept = this.#clientMessages.filter(({ id }) => ids.has(id));
    if (kept.some(({ id }, index) => id !== messages[index]?.id)) {
      this.#stream.writeEvent({
        type: 'MESSAGES_SNAPSHOT',
        messages: messages.some(isReasoning) ? [createEmptyReasoning('clear')] : [],
      });
    }
    this.#stream.writeEvent({ type: 'MESSAGES_SNAPSHOT', messages });
    this.#clientMessages = messages;
  }
}

function isReasoning({ role }: ClientMessage): boolean {
  return role === 'reasoning';
}

function createEmptyReasoning(id: string): Message {
  return { id, role: 'reasoning', content: '' };
}
