import type { Compaction } from '../../contracts/durable-events.ts';
import { type ContentPart, type Message, getText } from '../../contracts/messages.ts';
import { clipText } from '../../base/text.ts';
import { isResultMessage } from '../result-messages.ts';
import { assertValid } from './transition.ts';

/** Returns `context` after `compaction`. Unchanged messages keep their identity. */
export function compactContext(context: Message[], compaction: Compaction, eventId: string): Message[] {
  switch (compaction.stage) {
    case 'preview':
    case 'truncate': {
      const ids = new Set(compaction.messageIds);
      return context.map((message) => {
        if (!isResultMessage(message) || !ids.has(message.id)) return message;
        const { content } = message;
        const text = typeof content === 'string' ? content : getText(replaceMedia(content, 'to save space'));
        return { ...message, content: clipText(text, compaction.keepChars) };
      });
    }
    case 'summary':
    case 'essentials': {
      const { count, keepIds, text } = compaction;
      assertValid(
        count <= context.length && context[count]?.role !== 'tool',
        `"count" ${count} is out of range or separates a tool call from its result`,
      );
      const keep = new Set(keepIds);
      const pinned = context.slice(0, count).filter((message) => keep.has(message.id));
      return [...pinned, { id: eventId, role: 'user', content: text, synthetic: true }, ...context.slice(count)];
    }
    case 'media':
      return context.map((message) => {
        if (message.role === 'assistant' || typeof message.content === 'string' || !hasRemovablePart(message, 'media'))
          return message;
        return { ...message, content: replaceMedia(message.content, 'because the provider refused it') };
      });
    case 'reasoning':
      return context.map((message) => {
        if (message.role !== 'assistant' || !hasRemovablePart(message, 'reasoning')) return message;
        return { ...message, content: message.content.filter((part) => part.type !== 'reasoning') };
      });
  }
}

/** True if the compaction `stage` would remove a part from the message. */
function hasRemovablePart({ role, content }: Message, stage: 'media' | 'reasoning'): boolean {
  if (typeof content === 'string') return false;
  return content.some(({ type }) =>
    stage === 'media' ? role !== 'assistant' && type !== 'text' : type === 'reasoning',
  );
}

function replaceMedia(parts: ContentPart[], reason: string): ContentPart[] {
  return parts.map((part) =>
    part.type === 'text' ? part : { type: 'text', text: `[${part.type} removed ${reason}]` },
  );
}
