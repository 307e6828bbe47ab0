'use client';

import { getToolName, isToolUIPart, type ToolUIPart } from 'ai';
import type { ReactNode } from 'react';
import { type ChatMessage, useDurableChat } from './use-durable-chat';

const STATUS_LABELS = {
  idle: 'Ready',
  running: 'Working',
  suspended: 'Waiting for your approval',
  waiting: 'Waiting for the payment to settle',
  blocked: 'Blocked: an operator must check a call',
};

const CALL_LABELS: Partial<Record<ToolUIPart['state'], string>> = {
  'approval-requested': 'needs approval',
  'output-available': 'done',
  'output-denied': 'denied',
  'output-error': 'failed',
};

export function Chat({ id }: { id: string }): ReactNode {
  const { messages, unsent, queued, isConnected, sendText, answerApproval, stopRequest } = useDurableChat(id);
  const { status = 'idle', error } = messages.at(-1)?.metadata ?? {};

  const renderPart = (part: ChatMessage['parts'][number], index: number): ReactNode => {
    if (part.type === 'text') return <p key={index}>{part.text}</p>;
    if (!isToolUIPart(part)) return null;
    return (
      <div key={part.toolCallId} className="call">
        <code>{getToolName(part)}</code> <small>{JSON.stringify(part.input)}</small>{' '}
        {CALL_LABELS[part.state] ?? 'in progress'}
        {part.state === 'approval-requested' && (
          <div>
            <button type="button" disabled={!isConnected} onClick={() => answerApproval(part.approval.id, true)}>
              Approve
            </button>
            <button type="button" disabled={!isConnected} onClick={() => answerApproval(part.approval.id, false)}>
              Deny
            </button>
          </div>
        )}
      </div>
    );
  };
  const renderMessage = (message: ChatMessage, note?: string): ReactNode => (
    <article key={message.id} className={message.role}>
      {message.parts.map(renderPart)}
      {note && <small>{note}</small>}
    </article>
  );

  return (
    <main>
      <h1>Support</h1>
      {messages.map((message) => renderMessage(message))}
      {queued.map((message) => renderMessage(message, 'Queued'))}
      {unsent.map((message) => renderMessage(message, 'Not sent yet'))}
      <p role="status">{isConnected ? (error?.message ?? STATUS_LABELS[status]) : 'Connecting'}</p>
      <form action={(form) => sendText(form.get('text') as string)}>
        <input
          name="text"
          aria-label="Message"
          placeholder="Refund order 1042"
          autoComplete="off"
          maxLength={10_000}
          required
          pattern=".*\S.*"
        />
        <button type="submit">Send</button>
        <button type="button" disabled={!isConnected || status === 'idle'} onClick={stopRequest}>
          Stop
        </button>
      </form>
    </main>
  );
}
