import type { SessionEvent } from '@longhaul/core';
import type { ResponseWriter } from './response-writer.ts';
import { toAssistantParts, toCallPart, toResultPart } from './ui-parts.ts';

/** Applies the model output and tool events of a session to one assistant message. */
export class TurnTranslator {
  readonly #writer: ResponseWriter;
  /** The parts from this index on are streamed output that is not stored yet, and can be retracted. */
  #storedCount: number;

  constructor(writer: ResponseWriter) {
    this.#writer = writer;
    this.#storedCount = writer.parts.length;
  }

  translateEvent(event: SessionEvent): void {
    const writer = this.#writer;
    switch (event.type) {
      case 'content':
        return writer.appendText('text', event.delta);
      case 'thinking':
        return writer.appendText('reasoning', event.delta);
      case 'model_retry':
      case 'turn_discarded':
      case 'turn_interrupted':
        return this.#retractOutput();
      case 'turn_end':
        return this.#markStored();
      case 'message':
        // An assistant `message` event holds the stored part of an interrupted response, or one that was not streamed.
        if (event.message.role !== 'assistant') return;
        this.#retractOutput();
        for (const part of toAssistantParts(event.message)) writer.addPart(part);
        return this.#markStored();
      case 'tool_use':
        writer.addPart(toCallPart(event));
        return this.#markStored();
      case 'tool_progress':
        return writer.updateCall(event.id, ({ type, toolCallId, input }) => {
          const output = event.progress.data ?? event.progress;
          return {
            type,
            toolCallId,
            input,
            providerExecuted: true,
            state: 'output-available',
            preliminary: true,
            output,
          };
        });
      case 'tool_result':
        return writer.updateCall(event.id, (call) =>
          toResultPart(call, { ...event, toolName: event.name, content: event.output }),
        );
      default:
    }
  }

  #markStored(): void {
    this.#writer.endText();
    this.#storedCount = this.#writer.parts.length;
  }

  #retractOutput(): void {
    const { parts } = this.#writer;
    if (parts.length > this.#storedCount) this.#writer.replaceParts(parts.slice(0, this.#storedCount));
  }
}
