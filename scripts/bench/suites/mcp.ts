// The time of one MCP call through `mcpTools` and through an agent, compared with the MCP SDK's client alone.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type McpServerConfig, mcpTools } from 'longhaul/mcp';
import { scriptedModel } from 'longhaul/testing';
import { ROOT } from '../../packaging/workspace.ts';
import { callTool, createToolContext } from '../call-tool.ts';
import { assertToolCalls, createInstantAgent } from '../instant-agent.ts';
import { startNode } from '../processes.ts';
import { scaleSize } from '../scale.ts';
import { type Figures, measureTime, sampleMedians } from '../statistics.ts';
import type { Measurement } from '../suite.ts';

const TOOL_NAME = 'mcp__server__echo';
const STDIO_SERVER_PATH = createRequire(join(ROOT, 'packages/mcp/package.json')).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
);

export default async function* measureMcp(): AsyncGenerator<Measurement> {
  const httpServer = startNode([join(import.meta.dirname, 'programs/mcp-echo-server.ts')]);
  const url = `${await httpServer.receiveMessage<string>()}/mcp`;
  const stdio = { command: process.execPath, args: [STDIO_SERVER_PATH, 'stdio'] };
  for (const [length, callCount] of [
    [20, scaleSize(100)],
    [scaleSize(500_000), 5],
  ] as const) {
    const message = 'x'.repeat(length);
    yield {
      name: `stdio, ${length} characters`,
      figures: await measureCalls(stdio, new StdioClientTransport({ ...stdio, stderr: 'ignore' }), message, callCount),
    };
    yield {
      name: `HTTP, ${length} characters`,
      figures: await measureCalls({ url }, new StreamableHTTPClientTransport(new URL(url)), message, callCount),
    };
  }
}

async function measureCalls(
  server: McpServerConfig,
  transport: Transport,
  message: string,
  callCount: number,
): Promise<Figures> {
  const input = { message };
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  const source = mcpTools({ server });
  const discovered = await source.discover?.(createToolContext());
  const toolCalls = Array.from({ length: callCount }, () => ({ name: TOOL_NAME, input }));
  const agent = createInstantAgent({
    provider: scriptedModel(({ messages }) => (messages.length === 1 ? { toolCalls } : 'Done')),
    mcpServers: { server },
  });

  const measureSequence = async (makeCall: () => Promise<unknown>): Promise<number> => {
    const { wallMs } = await measureTime(async () => {
      for (let index = 0; index < callCount; index++) await makeCall();
    });
    return wallMs;
  };
  const takeSample = async (): Promise<Record<'sdkMs' | 'sourceMs' | 'agentMs', number>> => ({
    sdkMs: await measureSequence(() => client.callTool({ name: 'echo', arguments: input })),
    sourceMs: await measureSequence(() => callTool(discovered?.tools, TOOL_NAME, input)),
    agentMs: (await measureTime(async () => assertToolCalls(await agent.run('Echo'), callCount))).wallMs,
  });
  await takeSample(); // Warm-up.
  const { sdkMs, sourceMs, agentMs } = await sampleMedians(15, takeSample);
  await Promise.all([client.close(), source.close?.(), agent.close()]);
  return { 'SDK ms a call': sdkMs / callCount, 'mcpTools ratio': sourceMs / sdkMs, 'agent ratio': agentMs / sdkMs };
}
