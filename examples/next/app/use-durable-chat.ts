import { Chat, useChat } from '@ai-sdk/react';
import { lastAssistantMessageIsCompleteWithApprovalResponses, type UIMessage } from 'ai';
import type { UiMessageMetadata } from 'longhaul/ai-sdk';
import { useEffect, useRef, useState } from 'react';
import { fetchHistory, queueMessage, requestStop } from './chat-api';
import { addToOutbox, readOutbox, removeFromOutbox } from './outbox';

export type ChatMessage = UIMessage<UiMessageMetadata>;

interface DurableChat {
  messages: ChatMessage[];
  /** The messages that the server has queued behind the open request. */
  queued: ChatMessage[];
  /** The messages that are stored only in this browser's outbox. */
  unsent: ChatMessage[];
  isConnected: boolean;
  sendText: (text: string) => void;
  answerApproval: (approvalId: string, approved: boolean) => void;
  stopRequest: () => void;
}

const POLL_INTERVAL_MS = 1_000;

const hasMessage = (messages: ChatMessage[], { id }: ChatMessage): boolean => messages.some((each) => each.id === id);

function createChat(id: string): Chat<ChatMessage> {
  const chat: Chat<ChatMessage> = new Chat<ChatMessage>({
    id,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
    onData({ type, data }) {
      const message = data as ChatMessage; // The handler sends each user message as a `data-userMessage` part.
      if (type === 'data-userMessage' && !hasMessage(chat.messages, message))
        chat.messages = [...chat.messages, message];
    },
  });
  return chat;
}

/** The stock `useChat`, plus an outbox and a poll of the history that recover from outages and follow other tabs. */
export function useDurableChat(id: string): DurableChat {
  const [chat] = useState(() => createChat(id));
  const { messages } = useChat({ chat });
  const [storedInputs, setStoredInputs] = useState<ChatMessage[]>([]);
  const [outbox, setOutbox] = useState<ChatMessage[]>([]);
  const [isConnected, setConnected] = useState(false);
  const shownVersion = useRef<number>(undefined);
  const activeSync = useRef<Promise<void>>(undefined);

  async function synchronizeChat(): Promise<void> {
    const isBusy = (): boolean => chat.status === 'submitted' || chat.status === 'streaming';
    // The outbox is read before the history, because another tab removes a message as soon as its own history has it.
    const pending = readOutbox<UiMessageMetadata>(id);
    const wasBusy = isBusy();
    const history = await fetchHistory(id);
    setConnected(history !== undefined);
    setOutbox((shown) => [...shown, ...pending.filter((message) => !hasMessage(shown, message))]);
    // The stream may use the connection on which the history request failed. `chat.stop()` does not abort the request.
    if (!history) return chat.stop();
    const inputs = history.messages.filter(({ role }) => role === 'user');
    const isUnsent = (message: ChatMessage): boolean => !hasMessage(inputs, message);
    for (const message of inputs) removeFromOutbox(id, message.id);
    setStoredInputs(inputs);
    setOutbox((shown) => shown.filter(isUnsent));

    const next = pending.find(isUnsent);
    if (!wasBusy && !isBusy()) {
      if (history.version !== shownVersion.current || chat.status === 'error' || next) {
        shownVersion.current = history.version;
        chat.messages = history.messages.filter(({ metadata }) => !metadata?.isQueued);
        chat.clearError();
      }
      // Priority `later` leaves an approval unanswered, if another tab has opened one meanwhile.
      if (next && history.status === 'idle') return void chat.sendMessage(next, { body: { priority: 'later' } });
      if (history.status === 'running' || history.status === 'waiting') void chat.resumeStream();
    }
    if (next) await queueMessage(id, next);
  }

  /** Runs one synchronization at a time, so that an older history never replaces a newer one. */
  function startSync(): void {
    activeSync.current ??= synchronizeChat().finally(() => (activeSync.current = undefined));
  }

  useEffect(() => {
    setOutbox(readOutbox(id));
    startSync();
    const timer = setInterval(startSync, POLL_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [chat]);

  // `sendMessage` appends a message before the server has it. Until it is stored or answered, it is shown as unsent.
  const shown = messages.filter((message) => message !== messages.at(-1) || !hasMessage(outbox, message));
  return {
    messages: shown,
    queued: storedInputs.filter((message) => !hasMessage(shown, message)),
    unsent: outbox.filter((message) => !hasMessage(shown, message)),
    isConnected,
    sendText(text) {
      const message = addToOutbox<UiMessageMetadata>(id, text);
      setOutbox((earlier) => [...earlier, message]);
      startSync();
    },
    answerApproval: (approvalId, approved) => void chat.addToolApprovalResponse({ id: approvalId, approved }),
    stopRequest: () => void requestStop(id).then((isReceived) => setConnected(isReceived === true)),
  };
}
