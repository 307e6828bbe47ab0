// An agent that follows a script for each known user message. Its responses depend only on the messages, so any process
// can resume it. Run as a program, it executes one message, and is killed inside its first refund.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createAgent,
  defineTool,
  getText,
  JsonlDurableEventStore,
  PostgresDurableEventStore,
  ProviderError,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

const parameters = { type: 'object' };

export const callTool = (name, input, text?) => ({ text, toolCalls: [{ name, input }] });

export function openStore(address) {
  return address.startsWith('postgres')
    ? new PostgresDurableEventStore({ connectionString: address })
    : new JsonlDurableEventStore(address);
}

/** `scripts` maps a user message to the model's replies. A reply may be `{ fail: message }` or `{ hang: true }`. */
export function createShopAgent({ scripts, onRefund = (_input) => {}, reconcile, delayMs = 0, ...options }) {
  const createTool = (name, kind, execute, more = {}) =>
    defineTool({ name, description: name, parameters, kind, execute, ...more });
  const provider = scriptedModel(async ({ messages }) => {
    const index = messages.findLastIndex(({ role }) => role === 'user');
    const replyCount = messages.slice(index).filter(({ role }) => role === 'assistant').length;
    const reply = scripts[getText(messages[index].content)]?.[replyCount] ?? 'Noted.';
    await sleep(delayMs * (1 + (replyCount % 3)));
    if (reply.fail) throw new ProviderError(reply.fail, { failureClass: 'permanent' });
    return reply.hang ? { until: sleep(3_600_000, undefined, { ref: false }) } : reply;
  });
  const payRefund = (input) => {
    onRefund(input);
    return `Refunded ${input.amount}`;
  };
  const collectInvoice = async ({ invoice }, context) => {
    await context.runStep('remind', () => sleep(delayMs, 'sent'));
    return context.waitForSignal(`paid:${invoice}`, { timeoutMs: 3 * 86_400_000 });
  };
  return createAgent({
    id: 'support',
    provider,
    model: 'scripted',
    tools: [
      createTool('get_order', 'readonly', ({ orderId }) =>
        sleep(delayMs, { orderId, total: 129, status: 'delivered' }),
      ),
      createTool('refund', 'execute', payRefund, { reconcile }),
      createTool('send_email', 'execute', () => 'Sent'),
      createTool('collect', 'readonly', collectInvoice, { durable: true }),
      createTool('AskUserQuestion', 'readonly', (_input, { answer }) => JSON.stringify(answer), {
        decision: 'question',
      }),
    ],
    agents: { clerk: { description: 'Makes refunds' } },
    tokenBudget: { prices: { scripted: { input: 3, output: 15 } } },
    ...options,
  });
}

if (import.meta.main) {
  const { address, message, scripts, delayMs, ...runOptions } = JSON.parse(process.argv[2]);
  const onRefund = () => process.kill(process.pid, 'SIGKILL');
  const durableEventStore = openStore(address);
  await createShopAgent({
    scripts,
    delayMs,
    onRefund,
    durableEventStore,
    permissionMode: 'yolo',
    executionLease: { ttlMs: 1_500 },
  }).run(message, runOptions);
}
