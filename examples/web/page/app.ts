import { LonghaulAgent, type OutboxEntry, type ThreadStatus } from 'longhaul/ag-ui/client';
import { type Decision, renderThread } from './thread.ts';

const STATUS_LABELS: Record<ThreadStatus, string> = {
  idle: 'Ready',
  running: 'Working',
  waiting: 'Waiting',
  blocked: 'Blocked',
  reconnecting: 'Reconnecting',
  disconnected: 'Disconnected',
};

function getElement<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found; // Each id is in index.html.
}

// The URL fragment is the thread id, so a reload or a second tab opens the same thread.
if (!location.hash) history.replaceState(null, '', `#${crypto.randomUUID()}`);
addEventListener('hashchange', () => location.reload());
const agent = new LonghaulAgent({ url: '/agent', threadId: location.hash.slice(1), maxReconnects: Infinity });

const input = getElement<HTMLInputElement>('message');
const decisions = new Map<string, Decision>();
let callError: string | undefined;
let animationFrame = 0;

function reportFailure(call: Promise<unknown>): void {
  callError = undefined;
  call.catch((error: Error) => {
    callError = error.message;
    scheduleRender();
  });
}

function sendMessage(content: OutboxEntry['content']): void {
  // A failure is displayed on the message, through the outbox.
  agent.send(content, { priority: 'now' }).catch(() => {});
  getElement('scroller').scrollTop = 0;
}

function resendMessage({ id, content }: OutboxEntry): void {
  agent.discardMessage(id);
  sendMessage(content);
}

// The protocol answers all of a run's interrupts in one request.
function recordDecision(interruptId: string, decision: Decision): void {
  decisions.set(interruptId, decision);
  const interruptIds = agent.pendingInterrupts.map(({ id }) => id);
  if (interruptIds.every((id) => decisions.has(id))) {
    const call = agent.decide(({ id }) => decisions.get(id) ?? 'deny');
    reportFailure(
      call.finally(() => {
        for (const id of interruptIds) decisions.delete(id);
        scheduleRender();
      }),
    );
  }
  scheduleRender();
}

function scheduleRender(): void {
  animationFrame ||= requestAnimationFrame(() => {
    animationFrame = 0;
    const { status, pendingInterrupts, messages, outbox } = agent;
    const isBusy = status === 'running' || status === 'reconnecting';
    const label = status === 'waiting' && pendingInterrupts.length > 0 ? 'Waiting for you' : STATUS_LABELS[status];
    const notice = callError ?? agent.errorMessage;
    Object.assign(getElement('status'), { textContent: label, className: status });
    Object.assign(getElement('notice'), { textContent: notice ?? '', hidden: !notice });
    getElement('welcome').hidden = messages.length + outbox.length > 0;
    getElement('stop').hidden = !isBusy;
    getElement('send').textContent = status === 'running' ? 'Steer' : 'Send';
    input.placeholder = status === 'running' ? 'Steer the answer…' : 'Ask about an order…';
    renderThread(getElement('thread'), { agent, decisions, recordDecision, resendMessage });
  });
}

getElement('composer').addEventListener('submit', (event) => {
  event.preventDefault();
  if (input.value.trim()) sendMessage(input.value.trim());
  input.value = '';
});
getElement('stop').addEventListener('click', () => reportFailure(agent.stop()));
for (const button of getElement('welcome').querySelectorAll('button')) {
  button.addEventListener('click', () => sendMessage(button.textContent));
}
agent.subscribe({ onMessagesChanged: scheduleRender });
agent.subscribeToStatus(scheduleRender);
agent.watch();
