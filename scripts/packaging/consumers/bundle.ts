// A user's program, compiled and run where only `longhaul` is installed.
import assert from 'node:assert/strict';
import { createAgent, defineTool, resumeAgentRun } from 'longhaul';
import { JsonlDurableEventStore } from 'longhaul/advanced';
import { createAgUiHandler } from 'longhaul/ag-ui';
import { createInspectorHandler } from 'longhaul/inspector';
import { createSdkMcpServer } from 'longhaul/mcp';
import { startModelServer } from 'longhaul/testing';
import * as v from 'valibot';
import 'longhaul/tools';

const refunded: string[] = [];
const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  parameters: v.object({ orderId: v.string() }),
  kind: 'execute',
  execute: async (input) => {
    // @ts-expect-error Verifies that the published input type is not `any`.
    assert.equal(input.noSuchField, undefined);
    return refunded.push(input.orderId);
  },
});
const server = await startModelServer({
  script: ({ toolResults }) =>
    toolResults.length > 0 ? 'Refunded.' : { toolCalls: [{ name: 'refund', input: { orderId: '7' } }] },
});

const inspector = createInspectorHandler({
  store: new JsonlDurableEventStore('store'),
  authorize: () => ({ actor: { id: 'operator' }, role: 'viewer', allTenants: true }),
});
assert.equal((await inspector(new Request('http://localhost/inspector?file=main.js'))).status, 200);

const protocols = ['anthropic', 'responses', 'chat'] as const;
for (const sessionId of protocols) {
  const options = { provider: server.config(sessionId), model: 'test', tools: [refund], storagePath: 'store' };
  const first = await createAgent(options).run('Refund order 7', { sessionId });
  assert.equal(first.status, 'suspended');
  const second = await resumeAgentRun(createAgent(options), { sessionId }, { decision: 'approve' });
  assert.equal(second.text, 'Refunded.');
}
assert.deepEqual(refunded, ['7', '7', '7']);
assert.equal((await new JsonlDurableEventStore('store').listSessions()).length, protocols.length);
assert.deepEqual([typeof createAgUiHandler, typeof createSdkMcpServer], ['function', 'function']);
await server.close();
console.log(`a durable tool loop ran on Node ${process.versions.node}.`);
