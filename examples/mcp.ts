// An agent with two MCP servers: one in this process, and one that cannot start and is reported by mcpServerStatus().
import { createAgent, defineTool, resumeAgentRun } from 'longhaul';
import { createSdkMcpServer } from 'longhaul/mcp';
import { scriptedModel } from 'longhaul/testing';

const closeTicket = defineTool({
  name: 'close',
  description: 'Close a ticket',
  parameters: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
  kind: 'write',
  execute: ({ id }) => `Ticket ${id} is closed.`,
});

const agent = createAgent({
  provider: scriptedModel([{ toolCalls: [{ name: 'mcp__tickets__close', input: { id: 7 } }] }, 'I closed ticket 7.']),
  model: 'scripted',
  mcpServers: {
    tickets: createSdkMcpServer({ tools: [closeTicket] }),
    wiki: { command: 'wiki-server-that-is-not-installed', args: ['--stdio'] },
  },
});

const session = await agent.createSession();
console.table(await session.mcpServerStatus());

const suspended = await agent.run('Close ticket 7');
console.log(suspended.status, suspended.pendingDecisions?.[0]?.toolName);

const done = await resumeAgentRun(agent, suspended, { decision: 'approve' });
console.log(done.status, done.text);

await agent.close();
