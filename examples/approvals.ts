// Two refunds need approval. The approver lowers one and rejects the other. Meanwhile, the request is only in the store.
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAgent, defineTool, type RunDecision, resumeAgentRun } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';
import * as v from 'valibot';

const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  parameters: v.object({ orderId: v.string(), dollars: v.number() }),
  kind: 'execute',
  execute: ({ orderId, dollars }) => `Refunded $${dollars} on order ${orderId}`,
});

const provider = scriptedModel([
  { toolCalls: ['7', '8'].map((orderId) => ({ name: 'refund', input: { orderId, dollars: 80 } })) },
  'I refunded $20 on order 7. Order 8 is past its return date.',
]);
const storagePath = await mkdtemp(join(tmpdir(), 'longhaul-approvals-'));
const agent = createAgent({ provider, model: 'scripted', tools: [refund], storagePath });

const { sessionId, status, pendingDecisions = [] } = await agent.run('Refund orders 7 and 8');
console.log(
  status,
  pendingDecisions.map(({ input }) => input),
);

// The decisions could be answered days later, in another process.
const decisions = pendingDecisions.map(
  ({ approvalId }, index): RunDecision =>
    index === 0
      ? { approvalId, outcome: 'allow_once', modifiedArguments: { orderId: '7', dollars: 20 } }
      : { approvalId, outcome: 'reject_once', reason: 'Past its return date' },
);
const done = await resumeAgentRun(agent, { sessionId }, { decisions });
for (const call of done.toolCalls) console.log('tool:', call.output);
console.log(done.status, done.text);
