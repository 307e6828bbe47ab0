// Runs many short sessions on JSONL, and prints the process's resource use before and after.
import { readdirSync } from 'node:fs';
import { createAgent, defineTool } from '@longhaul/sdk';

const [storagePath, count] = [process.argv[2], Number(process.argv[3])];
const provider = {
  id: 'brief',
  generate: async ({ messages }) =>
    messages.length === 1
      ? { content: [{ type: 'tool_call', id: '', name: messages[0].content, input: {} }], finishReason: 'tool_calls' }
      : { content: [{ type: 'text', text: 'Done' }], finishReason: 'stop' },
};
const tools = ['readonly', 'execute'].map((kind) =>
  defineTool({ name: kind, description: '', kind, execute: () => 'x'.repeat(1_000) }),
);
const agent = createAgent({ provider, model: 'm', tools, storagePath });
const { signal } = new AbortController();

// Every other session is left suspended.
async function runSessions(total) {
  let started = 0;
  const runSessionsSerially = async () => {
    while (started < total) await agent.run(tools[started++ % 2].name, { signal });
  };
  await Promise.all(Array.from({ length: 16 }, runSessionsSerially));
  await new Promise((resolve) => setImmediate(resolve));
  globalThis.gc();
  const { getEventListeners } = await import('node:events');
  return {
    heapBytes: process.memoryUsage().heapUsed,
    descriptors: readdirSync('/dev/fd').length,
    listeners: getEventListeners(signal, 'abort').length + process.eventNames().length,
    resources: process.getActiveResourcesInfo(),
  };
}
console.log(JSON.stringify({ before: await runSessions(1_000), after: await runSessions(count) }));
