import { contentToText, type Interrupt, type ToolCall, type ToolMessage } from '@ag-ui/client';
import type { LonghaulAgent, OutboxEntry } from 'longhaul/ag-ui/client';

export type Decision = 'approve' | 'deny';

interface Thread {
  agent: LonghaulAgent;
  /** The user's answers that the server has not applied yet, by interrupt id. */
  decisions: ReadonlyMap<string, Decision>;
  recordDecision(interruptId: string, decision: Decision): void;
  resendMessage(entry: OutboxEntry): void;
}

/** `key` changes whenever the result of `render` would change. */
interface Row {
  key: string;
  render(): HTMLElement;
}

const OUTBOX_LABELS = { sending: 'Sending…', unsent: 'Not sent yet', rejected: 'Not sent' };
const renderedKeys = new WeakMap<Element, string>();

/** Replaces only the rows that changed, so that streaming does not interrupt a text selection or a click. */
export function renderThread(list: HTMLElement, thread: Thread): void {
  const rows = createRows(thread);
  rows.forEach(({ key, render }, index) => {
    const current = list.children[index];
    if (current && renderedKeys.get(current) === key) return;
    const row = render();
    renderedKeys.set(row, key);
    if (current) current.replaceWith(row);
    else list.append(row);
  });
  while (list.children.length > rows.length) list.lastElementChild?.remove();
}

function createRows(thread: Thread): Row[] {
  const { messages, pendingInterrupts, outbox } = thread.agent;
  const results = new Map(
    messages.filter((message) => message.role === 'tool').map((result) => [result.toolCallId, result]),
  );
  const rows: Row[] = [];
  for (const message of messages) {
    if (message.role === 'tool' || message.role === 'activity' || outbox.some(({ id }) => id === message.id)) continue;
    const text = contentToText(message.content ?? '');
    const className = `${message.role}${message.metadata?.partial ? ' partial' : ''}`;
    if (text) rows.push({ key: `${className} ${text}`, render: () => createElement('p', className, text) });
    for (const call of (message.role === 'assistant' && message.toolCalls) || []) {
      if (pendingInterrupts.some(({ toolCallId }) => toolCallId === call.id)) continue;
      const result = results.get(call.id);
      const state = getCallState(thread.agent, call, result);
      rows.push({
        key: `${call.id} ${call.function.arguments} ${state}`,
        render: () => renderToolCard(call, state, result),
      });
    }
  }
  for (const interrupt of pendingInterrupts) {
    rows.push({
      key: `${interrupt.id} ${thread.decisions.get(interrupt.id)}`,
      render: () => renderApprovalCard(interrupt, thread),
    });
  }
  for (const entry of outbox)
    rows.push({ key: `${entry.id} ${entry.status}`, render: () => renderOutboxEntry(entry, thread) });
  return rows;
}

function getCallState({ status, waits }: LonghaulAgent, { id }: ToolCall, result: ToolMessage | undefined): string {
  if (result) return result.metadata?.denied ? 'denied' : result.metadata?.isError ? 'failed' : 'done';
  if (waits.some(({ toolCallId, kind }) => toolCallId === id && kind === 'approval')) return 'waiting for approval';
  return status === 'running' || status === 'waiting' || status === 'blocked' ? status : 'unknown';
}

function renderToolCard(call: ToolCall, state: string, result: ToolMessage | undefined): HTMLElement {
  const title = createElement(
    'div',
    'title',
    createElement('code', '', call.function.name),
    createElement('span', state, state),
  );
  const card = createElement('section', 'card tool', title, renderFields(call.function.arguments));
  if (result) card.append(createElement('div', 'result', renderFields(contentToText(result.content))));
  return card;
}

/** An answered card keeps its size and position, so that another card does not move under the pointer. */
function renderApprovalCard({ id, metadata }: Interrupt, { decisions, recordDecision }: Thread): HTMLElement {
  const decision = decisions.get(id);
  const state = decision ? { approve: 'approved', deny: 'denied' }[decision] : 'needs your approval';
  const buttons = [
    renderButton('Deny', '', () => recordDecision(id, 'deny')),
    renderButton('Approve', 'primary', () => recordDecision(id, 'approve')),
  ].map((button) => Object.assign(button, { disabled: decision !== undefined }));
  return createElement(
    'section',
    'card approval',
    createElement('div', 'title', createElement('code', '', metadata?.toolName), createElement('span', '', state)),
    renderFields(JSON.stringify(metadata?.input)),
    createElement('div', 'actions', ...buttons),
  );
}

function renderOutboxEntry(entry: OutboxEntry, { agent, resendMessage }: Thread): HTMLElement {
  const state = createElement('small', '', [OUTBOX_LABELS[entry.status], entry.error].filter(Boolean).join(': '));
  if (entry.status === 'rejected') {
    state.append(
      renderButton('Resend', '', () => resendMessage(entry)),
      renderButton('Discard', '', () => agent.discardMessage(entry.id)),
    );
  }
  return createElement(
    'div',
    `outgoing ${entry.status}`,
    createElement('p', 'user', contentToText(entry.content)),
    state,
  );
}

/** Ignores the second click of a double click, which could reach a button that was rendered after the first. */
function renderButton(label: string, className: string, onClick: () => void): HTMLElement {
  const handleClick = ({ detail }: MouseEvent): void => (detail > 1 ? undefined : onClick());
  return Object.assign(createElement('button', className, label), { onclick: handleClick });
}

/** Renders a JSON object as a table of its fields, and any other text as a paragraph. */
function renderFields(text: string): HTMLElement {
  try {
    const entries = text.startsWith('{') ? Object.entries(JSON.parse(text)) : [];
    const cells = entries.flatMap(([name, value]) => [
      createElement('dt', '', name),
      createElement('dd', '', typeof value === 'string' ? value : JSON.stringify(value)),
    ]);
    if (cells.length > 0) return createElement('dl', '', ...cells);
  } catch {
    // The text is not JSON.
  }
  return createElement('p', '', text);
}

// `append` converts strings to text nodes, so model and tool output is never parsed as HTML.
function createElement(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}
