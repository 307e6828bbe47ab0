import type { ExcludedPart } from '../contracts/excluded-content.ts';
import type { AssistantPart, Message, TextPart } from '../contracts/messages.ts';

/** Lists every part of `message`. */
export function listParts({ id: messageId, content }: Message): ExcludedPart[] {
  if (typeof content === 'string') return [{ messageId, partIndex: 0, type: 'text' }];
  return content.map(({ type }, partIndex) => ({ messageId, partIndex, type }));
}

/**
 * Returns `context` with each of `parts` removed or replaced by placeholder text. Unchanged messages keep their
 * identity.
 */
export function excludeParts(context: readonly Message[], parts: readonly ExcludedPart[]): Message[] {
  const indexesById = new Map<string, Set<number>>();
  const removedIds = new Set<string>();
  for (const { messageId, partIndex, type } of parts) {
    if (type === 'message') removedIds.add(messageId);
    else indexesById.set(messageId, (indexesById.get(messageId) ?? new Set<number>()).add(partIndex));
  }
  return context.flatMap((message) => {
    if (removedIds.has(message.id)) return [];
    const indexes = indexesById.get(message.id);
    return indexes ? replaceParts(message, indexes) : message;
  });
}

function replaceParts(message: Message, indexes: ReadonlySet<number>): Message {
  if (message.role === 'assistant') {
    return {
      ...message,
      content: message.content.flatMap((part, index) => (indexes.has(index) ? replaceAssistantPart(part) : part)),
    };
  }
  if (typeof message.content === 'string') return { ...message, content: createNote('text').text };
  return {
    ...message,
    content: message.content.map((part, index) => (indexes.has(index) ? createNote(part.type) : part)),
  };
}

function replaceAssistantPart(part: AssistantPart): AssistantPart[] {
  // A tool call is kept without its arguments, because a tool result must follow its call.
  if (part.type === 'tool_call') return [{ type: 'tool_call', id: part.id, name: part.name, input: {} }];
  return part.type === 'text' ? [createNote('text')] : [];
}

function createNote(type: string): TextPart {
  return { type: 'text', text: `[${type} removed because the provider refused it]` };
}
