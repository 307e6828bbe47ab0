import { type AssistantPart, type JsonValue, type Message, SdkError } from '@longhaul/core';
import { getErrorMessage } from '@longhaul/core/internal';
import type { ModelMessage, UIMessage } from 'ai';
import { convertContentPart, convertToolOutput, simplifyContent } from './content.ts';
import { toModelMessages } from './ui-to-model-messages.ts';

const MISSING_RESULT = 'The imported history has no result for this call. It may or may not have run.';

/** Converts a stored history of `UIMessage`s or `ModelMessage`s for `importSession`. User messages keep their ids. */
export function convertAiSdkMessages(history: readonly (UIMessage | ModelMessage)[]): Message[] {
  if (!Array.isArray(history)) {
    throw new SdkError(
      'INPUT_INVALID',
      `convertAiSdkMessages(): "history" must be an array; received ${typeof history}.`,
    );
  }
  const converter = new HistoryConverter();
  for (const [index, message] of history.entries()) {
    try {
      if ('parts' in message) for (const each of toModelMessages(message)) converter.addMessage(each, message.id);
      else converter.addMessage(message);
    } catch (cause) {
      const problem = `"history[${index}]" is not a valid UIMessage or ModelMessage: ${getErrorMessage(cause)}`;
      throw new SdkError('INPUT_INVALID', `convertAiSdkMessages(): ${problem}`, { cause });
    }
  }
  return converter.messages;
}

class HistoryConverter {
  readonly messages: Message[] = [];
  readonly #userIds = new Set<string>();
  /** The index in `messages` of the result of each call, by the call's original id. Providers reuse ids across turns. */
  readonly #resultIndexes = new Map<string, number>();

  addMessage(message: ModelMessage, originalId?: string): void {
    const id = `imported_${this.messages.length}`;
    switch (message.role) {
      case 'system':
        this.messages.push({ id, role: 'user', content: message.content, synthetic: true });
        return;
      case 'user': {
        const { content } = message;
        const userId = originalId && !this.#userIds.has(originalId) ? originalId : id;
        this.#userIds.add(userId);
        const converted = typeof content === 'string' ? content : simplifyContent(content.map(convertContentPart));
        this.messages.push({ id: userId, role: 'user', content: converted });
        return;
      }
      case 'assistant':
        this.#addAssistantMessage(id, message.content);
        break;
      case 'tool':
        break;
      default:
        throw new TypeError(`"role" is ${JSON.stringify(Object(message).role)}.`);
    }
    for (const part of typeof message.content === 'string' ? [] : message.content) {
      if (part.type !== 'tool-result') continue;
      const index = this.#resultIndexes.get(part.toolCallId) ?? -1;
      const placeholder = this.messages[index];
      // A truncated history can start with tool results whose calls were removed. No model accepts such results.
      if (placeholder?.role !== 'tool') continue;
      const { content, isError } = convertToolOutput(part.output);
      this.messages[index] = { ...placeholder, content, isError: isError || undefined };
    }
  }

  #addAssistantMessage(id: string, parts: Extract<ModelMessage, { role: 'assistant' }>['content']): void {
    const content: AssistantPart[] = [];
    const messageIndex = this.messages.push({ id, role: 'assistant', content }) - 1;
    for (const part of typeof parts === 'string' ? [{ type: 'text', text: parts } as const] : parts) {
      if (part.type === 'text' || part.type === 'reasoning') content.push({ type: part.type, text: part.text });
      else if (part.type === 'file')
        content.push({ type: 'text', text: `[A generated ${part.mediaType} file is omitted.]` });
      else if (part.type === 'tool-call') {
        const { toolName } = part;
        const toolCallId = `imported_call_${this.messages.length}`;
        // `importSession` validates that the input is JSON.
        content.push({ type: 'tool_call', id: toolCallId, name: toolName, input: (part.input ?? {}) as JsonValue });
        this.#resultIndexes.set(part.toolCallId, this.messages.length);
        this.messages.push({
          id: `${toolCallId}_result`,
          role: 'tool',
          toolCallId,
          toolName,
          content: MISSING_RESULT,
          isError: true,
        });
      }
    }
    if (content.length === 0) this.messages.length = messageIndex;
  }
}
