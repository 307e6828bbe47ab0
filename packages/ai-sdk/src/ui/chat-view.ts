import type { PendingDecision, SessionEvent, SessionSnapshot, UserMessage } from '@longhaul/core';
import {
  type Failure,
  ResponseProgress,
  type StreamTranslator,
  type ThreadCommand,
  toPublicError,
} from '@longhaul/core/http';
import { type ChunkStream, ResponseWriter } from './response-writer.ts';
import { TurnTranslator } from './turn-translator.ts';
import {
  getResponseId,
  getStreamedParts,
  groupExchanges,
  isUserInput,
  toUserMessage,
  type UiMessageMetadata,
} from './ui-messages.ts';
import { applyDecisions } from './ui-parts.ts';

export interface ChatViewOptions {
  snapshot: SessionSnapshot;
  /** The commands that were stored after `snapshot`. */
  sent: ThreadCommand[];
  /** The user message whose response to stream. Default: the latest, and each one after it. */
  inputId?: string;
}

/** Writes one UI message stream: a replay of the response so far, then live events until the session stops running. */
export class ChatView implements StreamTranslator {
  ended = false;
  readonly #stream: ChunkStream;
  readonly #progress: ResponseProgress;
  readonly #inputId: string | undefined;
  /** Undefined until the user message `#inputId` joins the conversation. */
  #response: { writer: ResponseWriter; translator: TurnTranslator } | undefined;

  constructor(stream: ChunkStream, { snapshot, sent, inputId }: ChatViewOptions) {
    this.#stream = stream;
    this.#progress = new ResponseProgress(snapshot, sent);
    const isSent = sent.some((command) => command.type === 'input' && command.inputId === inputId);
    const isPending = isSent || snapshot.pendingInputs.some((input) => input.inputId === inputId);
    const exchanges = isPending ? [] : groupExchanges(snapshot.messages);
    // An `inputId` that the session does not have is from a stale client, which gets the latest response.
    const exchange = exchanges.find(({ id }) => id === inputId) ?? exchanges.at(-1);
    this.#inputId = inputId === undefined ? undefined : (exchange?.id ?? inputId);
    if (!exchange) return;

    const writer = new ResponseWriter(stream, getResponseId(exchange.id));
    writer.replaceParts(exchange.parts);
    this.#response = { writer, translator: new TurnTranslator(writer) };
    if (exchange !== exchanges.at(-1)) this.#writeFinish({ status: sent.length > 0 ? 'running' : snapshot.status });
    else {
      for (const { type, text } of getStreamedParts(snapshot)) writer.appendText(type, text);
      if (snapshot.status === 'waiting') writer.writeMetadata({ status: 'waiting', waits: snapshot.waits });
    }
  }

  translateEvent(event: SessionEvent): void {
    this.#response?.translator.translateEvent(event);
    if (event.type === 'content' || event.type === 'thinking') return;
    const command = this.#progress.applyEvent(event);
    if (command && event.type === 'command_rejected') return this.endWithFailure(event.error);
    if (event.type === 'message' && isUserInput(event.message)) this.#startResponse(event.message);
    const writer = this.#response?.writer;
    if (event.type === 'result' && event.subtype === 'waiting')
      writer?.writeMetadata({ status: 'waiting', waits: event.waits });
    if (event.type === 'request_delayed')
      writer?.writeMetadata({ status: 'waiting', waits: [{ kind: 'retry', name: event.cause, wakeAt: event.wakeAt }] });
    if (event.type === 'request_start' && writer?.hasStarted) writer.writeMetadata({ status: 'running', waits: [] });
    this.finishIfIdle();
  }

  finishIfIdle(): void {
    const { ending, isActive } = this.#progress;
    if (this.ended || !ending) return;
    const status = isActive ? 'running' : 'idle';
    if (ending.type === 'result') {
      const { pendingDecisions = [], waits = [] } = ending;
      // The stream stays open during a wait, because the stock client would not reconnect when the wait ends.
      if (pendingDecisions.length === 0 && waits.length > 0) return;
      return this.#writeFinish({ status: pendingDecisions.length > 0 ? 'suspended' : status, waits }, pendingDecisions);
    }
    if (ending.code !== 'ABORTED') return this.#writeError(ending, ending.blocked ? 'blocked' : status);
    this.#writeFinish({ status, waits: [], error: toPublicError(ending) });
  }

  endWithFailure(failure: Failure): void {
    if (!this.ended) this.#writeError(failure, undefined);
  }

  #startResponse(input: UserMessage): void {
    const inputId = input.id;
    if (this.#response && this.#inputId !== undefined) {
      // Only a resumed stream can start a second message. The request that sent `inputId` streams its response.
      return this.#writeFinish({ status: 'running' });
    }
    if ((this.#inputId ?? inputId) !== inputId) return;
    this.#response?.writer.endText();
    // The protocol has no chunk for a user message, and a client that resumed may lack this user message.
    if (this.#inputId === undefined)
      this.#stream.writeEvent({ type: 'data-userMessage', data: toUserMessage(input), transient: true });
    const writer = new ResponseWriter(this.#stream, getResponseId(inputId));
    this.#response = { writer, translator: new TurnTranslator(writer) };
  }

  // Decisions are written last, because the client sends an answer only after the stream ends, and a replay would
  // discard an unsent answer or call `onToolCall` again.
  #writeFinish(metadata: UiMessageMetadata, decisions: PendingDecision[] = []): void {
    const writer = this.#response?.writer;
    writer?.endText();
    if (decisions.length > 0) writer?.replaceParts(applyDecisions(writer.parts, decisions));
    const messageMetadata = writer?.hasStarted ? metadata : undefined;
    this.#stream.writeEvent({
      type: 'finish',
      finishReason: decisions.length > 0 ? 'tool-calls' : 'stop',
      messageMetadata,
    });
    this.#endStream();
  }

  #writeError(failure: Failure, status: UiMessageMetadata['status']): void {
    const error = toPublicError(failure);
    this.#response?.writer.endText();
    this.#response?.writer.writeMetadata({ status, error });
    this.#stream.writeEvent({ type: 'error', errorText: error.message });
    this.#endStream();
  }

  #endStream(): void {
    this.#stream.writeData('[DONE]');
    this.ended = true;
  }
}
