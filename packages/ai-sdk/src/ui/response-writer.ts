import type { EventStream } from '@longhaul/core/http';
import type { ReasoningUIPart, TextUIPart, ToolUIPart, UIMessageChunk } from 'ai';
import type { UiMessageMetadata } from './ui-messages.ts';
import { isToolPart, type ResponsePart } from './ui-parts.ts';

export type ChunkStream = EventStream<UIMessageChunk<UiMessageMetadata>>;

/**
 * Writes one assistant message as chunks, and keeps a copy of its parts. It never writes `start-step`, so `reset-step`
 * clears the whole message. That makes a replay idempotent, whatever the client already has.
 */
export class ResponseWriter {
  readonly #stream: ChunkStream;
  readonly #messageId: string;
  readonly #callIndexes = new Map<string, number>();
  #parts: ResponsePart[] = [];
  #openPart: { id: string; part: TextUIPart | ReasoningUIPart } | undefined;
  #hasStarted = false;

  constructor(stream: ChunkStream, messageId: string) {
    this.#stream = stream;
    this.#messageId = messageId;
  }

  get parts(): ResponsePart[] {
    return this.#parts;
  }

  /** False until a chunk is written, so a user message that gets no response has no empty assistant message. */
  get hasStarted(): boolean {
    return this.#hasStarted;
  }

  replaceParts(parts: readonly ResponsePart[]): void {
    this.#startMessage();
    this.#stream.writeEvent({ type: 'reset-step' });
    this.#parts = [];
    this.#openPart = undefined;
    this.#callIndexes.clear();
    for (const part of parts) this.addPart(part);
  }

  addPart(part: ResponsePart): void {
    this.endText();
    if (!isToolPart(part)) {
      this.appendText(part.type, part.text);
      return this.endText();
    }
    this.#startMessage();
    const { toolCallId, input, providerExecuted } = part;
    this.#callIndexes.set(toolCallId, this.#parts.push(part) - 1);
    this.#stream.writeEvent({
      type: 'tool-input-available',
      toolCallId,
      toolName: part.type.slice('tool-'.length),
      input,
      providerExecuted,
    });
    this.#writeCallState(part);
  }

  /** Does nothing if the message has no such call. */
  updateCall(toolCallId: string, update: (part: ToolUIPart) => ToolUIPart): void {
    const index = this.#callIndexes.get(toolCallId) ?? -1;
    const part = this.#parts[index];
    if (!part || !isToolPart(part)) return;
    const updated = update(part);
    this.#parts[index] = updated;
    this.#writeCallState(updated);
  }

  appendText(type: 'text' | 'reasoning', delta: string): void {
    let open = this.#openPart;
    if (open?.part.type !== type) {
      this.endText();
      this.#startMessage();
      open = this.#openPart = { id: String(this.#parts.length), part: { type, text: '' } };
      this.#parts.push(open.part);
      this.#stream.writeEvent({ type: `${type}-start`, id: open.id });
    }
    open.part.text += delta;
    this.#stream.writeDelta(open.id, { type: type === 'text' ? 'text-delta' : 'reasoning-delta', id: open.id, delta });
  }

  endText(): void {
    if (this.#openPart) this.#stream.writeEvent({ type: `${this.#openPart.part.type}-end`, id: this.#openPart.id });
    this.#openPart = undefined;
  }

  writeMetadata(messageMetadata: UiMessageMetadata): void {
    this.#startMessage();
    this.#stream.writeEvent({ type: 'message-metadata', messageMetadata });
  }

  #startMessage(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    // The client merges metadata, so each field of an earlier response is overwritten.
    const messageMetadata: UiMessageMetadata = { status: 'running', waits: [], error: null };
    this.#stream.writeEvent({ type: 'start', messageId: this.#messageId, messageMetadata });
  }

  #writeCallState(part: ToolUIPart): void {
    const { toolCallId, approval } = part;
    const stream = this.#stream;
    if (approval)
      stream.writeEvent({
        type: 'tool-approval-request',
        toolCallId,
        approvalId: approval.id,
        reason: approval.requestReason,
      });
    if (part.state === 'output-available') {
      stream.writeEvent({
        type: 'tool-output-available',
        toolCallId,
        output: part.output,
        preliminary: part.preliminary,
      });
    } else if (part.state === 'output-error') {
      stream.writeEvent({ type: 'tool-output-error', toolCallId, errorText: part.errorText });
    } else if (part.state === 'output-denied') {
      stream.writeEvent({ type: 'tool-approval-response', approvalId: part.approval.id, approved: false });
      stream.writeEvent({ type: 'tool-output-denied', toolCallId });
    }
  }
}
