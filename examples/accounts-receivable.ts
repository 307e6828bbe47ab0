// An agent collects invoices: it sends a reminder, waits three days for a payment webhook, follows up, and asks a
// manager before it writes an invoice off. The model is scripted, and a test clock makes the days pass at once.
import assert from 'node:assert/strict';
import { createAgent, defineTool, resumeAgentRun } from 'longhaul';
import { createTestClock, scriptedModel } from 'longhaul/testing';
import * as v from 'valibot';

const DAY_MS = 24 * 60 * 60 * 1_000;
const payment = v.object({ amountEur: v.number() });

/** The mail service's record of sent messages, by idempotency key. */
const sentEmails = new Map<string, string>();

const collect = defineTool({
  name: 'collect',
  description: 'Collect an overdue invoice',
  parameters: v.object({ invoiceId: v.string() }),
  kind: 'execute',
  durable: true,
  async execute({ invoiceId }, context) {
    for (const subject of ['Reminder', 'Final notice']) {
      await context.runStep(
        'email',
        ({ idempotencyKey }) => {
          console.log(`   email: ${subject} for invoice ${invoiceId}`);
          sentEmails.set(idempotencyKey, subject);
        },
        {
          reconcile: ({ idempotencyKey }) =>
            sentEmails.has(idempotencyKey) ? { status: 'completed', result: undefined } : { status: 'not_started' },
        },
      );
      const result = await context.waitForSignal(`paid:${invoiceId}`, { timeoutMs: 3 * DAY_MS, schema: payment });
      if (result.status === 'received') return `Invoice ${invoiceId} is paid: ${result.payload.amountEur} EUR.`;
    }
    const { outcome } = await context.requestApproval({ reason: `Write off invoice ${invoiceId}` });
    return `Invoice ${invoiceId} ${outcome.startsWith('allow') ? 'is written off' : 'stays open'}.`;
  },
});

const provider = scriptedModel(({ messages }) => {
  const lastText = JSON.stringify(messages.at(-1)?.content);
  const invoiceId = /^"Collect invoice (\d+)/.exec(lastText)?.[1];
  if (invoiceId) return { toolCalls: [{ name: 'collect', input: { invoiceId } }] };
  return /Invoice \d+ [^.]+\./.exec(lastText)?.[0] ?? 'I sent a reminder, and am waiting for the payment.';
});

const clock = createTestClock();
const agent = createAgent({
  id: 'receivables',
  provider,
  model: 'scripted',
  clock,
  tools: [collect],
  permissionRules: { allow: [{ toolName: 'collect' }] },
  approvals: {
    timeoutMs: 7 * DAY_MS,
    onRequested: ({ reason }) => console.log(`   notification: ${reason}`),
    canDecide: ({ actor }) => actor?.id === 'manager',
  },
});

console.log('Invoice 7 is paid after the first reminder.');
const paid = { sessionId: 'invoice-7' };
assert.equal((await agent.run('Collect invoice 7', paid)).status, 'waiting');
console.log(`   "Any news?" ${(await agent.run('Any news?', paid)).text}`);
// The payment provider's webhook handler makes this call. Its event id as the commandId makes a redelivery harmless.
await agent.gateway.sendSignal(paid, 'paid:7', { amountEur: 500 }, { commandId: 'evt_1' });
console.log(`   ${(await resumeAgentRun(agent, paid, { action: 'continue' })).text}`);

console.log('Invoice 8 is never paid.');
const unpaid = { sessionId: 'invoice-8' };
let run = await agent.run('Collect invoice 8', unpaid);
while (run.status === 'waiting') {
  await clock.advance(3 * DAY_MS);
  run = await resumeAgentRun(agent, unpaid, { action: 'continue' });
}
assert.equal(run.status, 'suspended');
console.log(`   ${(await resumeAgentRun(agent, run, { decision: 'approve', actor: { id: 'manager' } })).text}`);

assert.equal(sentEmails.size, 3);
await agent.close();
