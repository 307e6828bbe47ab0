// Runs an agent that calls one MCP tool, and sends itself SIGKILL at the first stream event that matches a pattern.
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

/** Creates an agent that calls the tool that the prompt names, and answers with its result. */
export function createBookingAgent({ server, ...options }) {
  const provider = scriptedModel(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === 'tool' ? content : { toolCalls: [{ name: `mcp__air__${content}`, input: { flight: 'LH1' } }] };
  });
  const mcpServers = { air: { startupWaitMs: 30_000, ...server } };
  return createAgent({ provider, model: 'test', mcpServers, permissionMode: 'yolo', ...options });
}

if (process.argv[1] === import.meta.filename) {
  const { toolName, killAt, ...options } = JSON.parse(process.argv[2]);
  for await (const event of createBookingAgent(options).stream(toolName, { sessionId: 's' })) {
    if (new RegExp(killAt).test(JSON.stringify(event))) process.kill(process.pid, 'SIGKILL');
  }
}
