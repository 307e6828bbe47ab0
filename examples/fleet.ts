// A refund that continues across a deploy: one worker starts it, a person approves it later, and another worker pays it.
// With DATABASE_URL set it runs on PostgreSQL, where each part could run on a separate host. The model is scripted.
import { randomUUID } from 'node:crypto';
import {
  createAgent,
  createClient,
  createWorker,
  defineTool,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
  type Worker,
} from 'longhaul';
import { scriptedModel } from 'longhaul/testing';
import * as v from 'valibot';

const connectionString = process.env.DATABASE_URL;
const store = connectionString ? new PostgresDurableEventStore({ connectionString }) : new MemoryDurableEventStore();
console.log(`Using the ${store.kind} store.`);

async function startWorker(ownerId: string): Promise<Worker> {
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    parameters: v.object({ orderId: v.string() }),
    kind: 'execute',
    execute({ orderId }, { executionFence }) {
      console.log(`${ownerId} pays order ${orderId}, under fencing token ${executionFence?.fencingToken}.`);
      return 'Paid.';
    },
  });
  const provider = scriptedModel(({ messages }) =>
    messages.at(-1)?.role === 'tool'
      ? 'Order 7 is refunded.'
      : { toolCalls: [{ name: 'refund', input: { orderId: '7' } }] },
  );
  const agent = createAgent({ id: 'support', provider, model: 'scripted', tools: [refund] });
  const worker = createWorker({ store, agents: [agent], executionLease: { ownerId } });
  await worker.start();
  return worker;
}

// The client has no agent code and no API key.
const client = createClient({ store });
const session = { agentId: 'support', sessionId: `order-7-${randomUUID()}` };

const oldWorker = await startWorker('worker-v1');
const receipt = await client.send(session, 'Refund order 7', { commandId: 'ticket-123' });
const suspended = await client.result(receipt);
const { status, pendingDecisions } = suspended;
console.log(`The request is ${status}, and waits for a decision on ${pendingDecisions?.[0]?.toolName}.`);

// Simulates a deploy. In production, call `worker.stop()` on SIGTERM.
await oldWorker.stop();
const newWorker = await startWorker('worker-v2');

for await (const update of client.watch(session)) {
  if (update.type === 'snapshot') await client.decide(suspended, { decision: 'approve' });
  if (update.type === 'content') process.stdout.write(update.delta);
  if (update.type === 'result' || update.type === 'error') break;
}
console.log(`\nThe request ${(await client.result(receipt)).status}.`);

await client.delete(session);
await client.close();
await newWorker.stop();
await store.close();
