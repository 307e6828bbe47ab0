// Records a refund, then replays it against a version of the agent that no longer requires approval.
import { createAgent, defineTool, isSdkError, MemoryDurableEventStore, resumeAgentRun } from 'longhaul';
import { replaySession, scriptedModel } from 'longhaul/testing';

let refunds = 0;
const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  parameters: { type: 'object', properties: { orderId: { type: 'string' } }, required: ['orderId'] },
  kind: 'execute',
  execute: () => `Refund ${++refunds} is paid.`,
});

const agent = createAgent({
  provider: scriptedModel([{ toolCalls: [{ name: 'refund', input: { orderId: '7' } }] }, 'Order 7 is refunded.']),
  model: 'scripted',
  tools: [refund],
  durableEventStore: new MemoryDurableEventStore(),
});
const run = await agent.run('Refund order 7');
const { sessionId } = run;
await resumeAgentRun(agent, run, { decision: 'approve' });

console.log('Unchanged:', await replaySession(agent, { sessionId }));
try {
  await replaySession(agent.extend({ permissionMode: 'yolo' }), { sessionId });
} catch (error) {
  if (!isSdkError(error, 'REPLAY_DIVERGED')) throw error;
  console.log(error.message);
}
console.log(`Refunds paid: ${refunds}`);
