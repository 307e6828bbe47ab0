import type { UIMessage } from 'ai';

// Unsent messages have one localStorage key each, so two tabs never overwrite each other's.
const getKeyPrefix = (chatId: string): string => `outbox/${encodeURIComponent(chatId)}/`;

function createMessage<Metadata>(id: string, text: string): UIMessage<Metadata> {
  return { id, role: 'user', parts: [{ type: 'text', text }] };
}

export function addToOutbox<Metadata>(chatId: string, text: string): UIMessage<Metadata> {
  // The timestamp orders the messages.
  const id = `${Date.now()}-${crypto.randomUUID()}`;
  localStorage.setItem(getKeyPrefix(chatId) + id, text);
  return createMessage(id, text);
}

export function removeFromOutbox(chatId: string, messageId: string): void {
  localStorage.removeItem(getKeyPrefix(chatId) + messageId);
}

export function readOutbox<Metadata>(chatId: string): UIMessage<Metadata>[] {
  const prefix = getKeyPrefix(chatId);
  return Object.entries<string>(localStorage)
    .filter(([key]) => key.startsWith(prefix))
    .sort(([left], [right]) => left.localeCompare(right))
    .map(([key, text]) => createMessage(key.slice(prefix.length), text));
}
