// The agent that the tests pass to --agent. Its responses depend only on the messages, so any process can resume it.
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createAgent, createSecretRedactor, defineTool, getText } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

const { PAYMENTS, CRASH, PROMPT = 'You handle refunds.' } = process.env;
const parameters = { type: 'object' };

const lookUp = defineTool({
  name: 'look_up_order',
  description: 'Find an order',
  parameters,
  kind: 'readonly',
  async *execute() {
    yield { kind: 'progress', message: 'searching', completed: 1, total: 2 };
    return 'Delivered on 12 March, 49.00 EUR';
  },
});

const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  parameters,
  kind: 'execute',
  async execute(_input, { idempotencyKey }) {
    if (PAYMENTS) appendFileSync(PAYMENTS, `${idempotencyKey}\n`);
    if (CRASH) process.kill(process.pid, 'SIGKILL');
    return 'Paid';
  },
});

const ask = defineTool({
  name: 'ask',
  description: 'Ask the user',
  parameters,
  kind: 'readonly',
  decision: 'question',
  execute: (_input, { answer }) => answer,
});

const provider = scriptedModel(async ({ messages }) => {
  const at = messages.findLastIndex(({ role }) => role === 'user');
  const userText = getText(messages[at]?.content ?? '');
  const results = messages.slice(at).flatMap((message) => (message.role === 'tool' ? getText(message.content) : []));
  if (userText === 'Think for ever') return { text: 'Thinking it over', until: sleep(3_600_000) };
  if (userText === 'Delegate') {
    const input = { subagent_type: 'clerk', prompt: 'Refund order 7', run_in_background: true };
    return results[0] ? 'Delegated.' : { toolCalls: [{ name: 'Task', input }] };
  }
  if (userText === 'Ask me')
    return results[0] ? `You chose ${results[0]}.` : { toolCalls: [{ name: 'ask', input: { question: 'Which?' } }] };
  if (!userText.startsWith('Refund')) return { text: ['You said: ', ...(userText.match(/.{1,7}/gs) ?? [])] };
  if (results.length === 0)
    return { text: 'Let me check.', toolCalls: [{ name: 'look_up_order', input: { order: 7 } }] };
  if (results.length === 1) return { toolCalls: [{ name: 'refund', input: { order: 7, note: userText } }] };
  return `The refund's outcome: ${results[1]}`;
});

export default createAgent({
  id: 'support',
  provider,
  model: 'scripted',
  systemPrompt: PROMPT,
  tools: [lookUp, refund, ask],
  agents: { clerk: { description: 'Makes refunds' } },
  redactor: createSecretRedactor(['the-agents-own-secret']),
  tokenBudget: { prices: { scripted: { input: 3, output: 15 } } },
});
