// A minimal Streamable HTTP MCP server with one tool, `echo`. Sends its origin to the parent.
import { json } from 'node:stream/consumers';
import { listenOnLoopback } from '../../listen.ts';

interface JsonRpcRequest {
  id?: number;
  method: string;
  params?: { arguments?: { message: string } };
}

function getResult({ method, params }: JsonRpcRequest): object {
  if (method === 'tools/call') return { content: [{ type: 'text', text: params?.arguments?.message }] };
  if (method === 'tools/list') return { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] };
  return { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'echo', version: '1' } };
}

const origin = await listenOnLoopback(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  // The only clients are the benchmark's own MCP clients.
  const message = (await json(request)) as JsonRpcRequest;
  if (message.id === undefined) return response.writeHead(202).end();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return response.end(`data: ${JSON.stringify({ jsonrpc: '2.0', id: message.id, result: getResult(message) })}\n\n`);
});
process.on('disconnect', () => process.exit());
process.send?.(origin);
