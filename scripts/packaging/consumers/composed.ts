// A user's program, compiled and run where only core, providers and durable are installed.
import assert from 'node:assert/strict';
import { type Agent, createAgent, defineTool, resumeAgentRun } from '@longhaul/core';
import { createJournal, JsonlDurableEventStore } from '@longhaul/durable';
import { anthropic } from '@longhaul/providers';
import { startModelServer } from '@longhaul/providers/testing';
import * as v from 'valibot';

const refunded: string[] = [];
const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  parameters: v.object({ orderId: v.string() }),
  kind: 'execute',
  execute: async ({ orderId }) => refunded.push(orderId),
});
const server = await startModelServer({
  script: ({ toolResults }) =>
    toolResults.length > 0 ? 'Refunded.' : { toolCalls: [{ name: 'refund', input: { orderId: '7' } }] },
});
const createRefundAgent = (): Agent =>
  createAgent({
    provider: anthropic({ apiKey: 'loopback-model-key', baseUrl: server.url }),
    model: 'test',
    tools: [refund],
    journal: createJournal(new JsonlDurableEventStore('store')),
  });

const { sessionId, status } = await createRefundAgent().run('Refund order 7');
assert.equal(status, 'suspended');
assert.equal((await resumeAgentRun(createRefundAgent(), { sessionId }, { decision: 'approve' })).text, 'Refunded.');
assert.deepEqual(refunded, ['7']);
await server.close();
console.log(`a durable tool loop ran on Node ${process.versions.node}.`);
