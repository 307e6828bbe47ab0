import { createTestClock } from '@longhaul/sdk/testing';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { expect } from 'vitest';
import { startInspector } from './fixture.ts';
import { callTool } from './shop-agent.ts';

const withUsage = (reply, inputTokens, outputTokens) => ({
  ...(typeof reply === 'string' ? { text: reply } : reply),
  usage: {
    inputTokens,
    outputTokens,
    totalTokens: inputTokens + outputTokens,
    cacheReadTokens: Math.max(0, inputTokens - 2_400),
  },
});

const DOUBLE_CHARGE = 'I was charged twice for order A-7731. Can you fix it?';
const DAMAGED = 'The lamp from order B-2209 arrived broken. I would like my money back.';
const EXCHANGE = 'Can I exchange the boots from order C-1180?';
const INVOICE = 'Collect invoice 3057.';
const EXPORT = 'Summarize my orders of last year.';
const WHERE = 'Where is my order D-5512?';

const scripts = {
  [DOUBLE_CHARGE]: [
    withUsage(callTool('get_order', { orderId: 'A-7731' }, 'I will look at the order and its payments.'), 2_460, 210),
    withUsage(
      callTool(
        'Task',
        { subagent_type: 'clerk', prompt: 'Check the gateway log of A-7731.' },
        'There are two charges, 41 seconds apart. I will have the gateway log checked.',
      ),
      4_020,
      260,
    ),
    withUsage(
      callTool(
        'refund',
        { chargeId: 'ch_9f27', amount: 129, currency: 'EUR' },
        'A timeout made the checkout retry, so the second charge is a duplicate. I will refund it.',
      ),
      6_310,
      180,
    ),
  ],
  'Check the gateway log of A-7731.': [withUsage('The gateway timed out, and the checkout retried.', 1_900, 90)],
  [DAMAGED]: [
    withUsage(
      callTool('get_order', { orderId: 'B-2209' }, 'I am sorry about the lamp. Let me find the order.'),
      2_380,
      120,
    ),
    withUsage(
      callTool(
        'refund',
        { orderId: 'B-2209', amount: 84.5, currency: 'EUR', items: [{ sku: 'LAMP-22', reason: 'damaged' }] },
        'It was delivered last week, so I can refund it in full.',
      ),
      3_900,
      190,
    ),
  ],
  'Wait, do not refund. Please send a replacement.': [
    withUsage('Understood. A colleague will review the refund first.', 4_300, 60),
  ],
  [EXCHANGE]: [
    withUsage(
      callTool('AskUserQuestion', {
        questions: [
          {
            header: 'Exchange',
            question: 'The boots are past the 30-day limit. What should I offer?',
            options: [
              { label: 'Exchange them', description: 'As an exception' },
              { label: 'Store credit', description: '80% of the price' },
            ],
          },
        ],
      }),
      2_700,
      140,
    ),
  ],
  [INVOICE]: [
    withUsage(callTool('collect', { invoice: 3057 }, 'I will send a reminder, and wait for the payment.'), 2_100, 70),
  ],
  [EXPORT]: [{ fail: 'The provider rejected the request: the key has no access to this model (HTTP 403).' }],
  [WHERE]: [
    withUsage(callTool('get_order', { orderId: 'D-5512' }), 2_200, 60),
    withUsage('It was delivered on Tuesday.', 2_900, 40),
  ],
  'Refund the shipping of order E-3304.': [
    withUsage(callTool('refund', { orderId: 'E-3304', amount: 6.9 }), 2_300, 80),
    withUsage('The shipping is refunded.', 2_800, 30),
  ],
};

/** Starts an inspector on a store that has sample data for every screen. */
export async function startSampleInspector({ delayMs = 0, dayCount = 2 } = {}) {
  const agentOptions = { delayMs, approvals: { timeoutMs: 4 * 3_600_000 } };
  const inspector = await startInspector({ scripts, runsAgent: true, agentOptions });
  const { agent, client } = inspector;
  const tenantIds = ['acme', 'globex', 'initech', 'acme', 'umbrella', 'acme', 'globex'];
  let ticket = 4_700;
  for (let daysAgo = dayCount - 1; daysAgo > 0; daysAgo--) {
    const clock = createTestClock({ now: Date.now() - daysAgo * 86_400_000 });
    await using pastAgent = agent.extend({ clock });
    const runs = tenantIds.slice(0, 2 + ((daysAgo * 5) % 6)).map((tenantId, index) => {
      const message = daysAgo % 5 === 1 && index === 1 ? EXPORT : WHERE;
      return pastAgent.run(message, { sessionId: `ticket-${ticket++}`, tenantId });
    });
    await Promise.all(runs);
  }
  const runTicket = (message, number, tenantId, title) =>
    agent.run(message, { sessionId: `ticket-${number}`, tenantId, title });
  const shipping = await runTicket('Refund the shipping of order E-3304.', 4_802, 'acme', 'Shipping refund');
  await runTicket(INVOICE, 4_809, 'initech', 'Overdue invoice 3057');
  await runTicket(EXPORT, 4_811, 'globex', 'Yearly summary');
  await runTicket(DAMAGED, 4_815, 'globex', 'Broken lamp, order B-2209');
  await agent.run('Wait, do not refund. Please send a replacement.', { sessionId: 'ticket-4815' });
  await runTicket(EXCHANGE, 4_818, 'initech', 'Late exchange of boots');

  await client.upsertSchedule({
    id: 'daily-digest',
    agentId: 'support',
    cron: '0 7 * * 1-5',
    timeZone: 'Europe/Berlin',
    input: 'Write the digest of open tickets.',
    tenantId: 'acme',
  });
  await client.upsertSchedule({
    id: 'overdue-invoices',
    agentId: 'support',
    cron: '30 2 * * *',
    input: 'Find the overdue invoices.',
  });
  await client.pauseSchedule('overdue-invoices');
  const worker = await inspector.startWorker();
  const approvalIds = [shipping.pendingDecisions[0].approvalId];
  const answer = { decision: 'approve', approvalIds, reason: 'Delivered five days late' };
  await client.result(await client.decide(shipping, answer, { actor: { id: 'team-lead' } }));
  await client.result(await client.triggerSchedule('daily-digest'));
  await worker.stop();
  const labels = { tenantId: 'acme', title: 'Charged twice for order A-7731', metadata: { plan: 'business' } };
  await inspector.crashSession('ticket-4821', DOUBLE_CHARGE, { ...labels, delayMs });
  await client.send(
    { agentId: 'billing', sessionId: 'invoice-run-12', tenantId: 'acme' },
    'Close the books for December.',
  );
  await inspector.startWorker({ agents: [agent.extend({ id: 'research', revision: 'v42' })] });
  await waitUntil(async () => expect((await client.getStats()).workers).toHaveLength(1));
  return inspector;
}
