// A server on the 2.x packages. Run as a program, it serves only revision 2026-07-28 over stdio.
import { inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

export const requestedSchema = {
  type: 'object',
  properties: { seat: { type: 'string' }, meal: { type: 'string', default: 'none' } },
};

export function createModernServer() {
  const server = new McpServer({ name: 'bookings', version: '2.0.0' });
  server.registerTool('book', { inputSchema: z.object({ flight: z.string() }) }, ({ flight }, { mcpReq }) => {
    const answer = mcpReq.inputResponses?.seat;
    if (answer)
      return { content: [{ type: 'text', text: JSON.stringify({ flight, answer, state: mcpReq.requestState() }) }] };
    const seat = inputRequired.elicit({ message: `Seat on ${flight}?`, requestedSchema });
    return inputRequired({ inputRequests: { seat }, requestState: `held ${flight}` });
  });
  server.registerResource('fares', 'fares://größe', {}, (uri) => ({ contents: [{ uri: uri.href, text: 'Economy' }] }));
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(createModernServer, { legacy: 'reject' });
