import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createSourceDriver } from './source-driver.ts';

export { waitUntil } from '@longhaul/test-support/wait-until';

export { createTempDirectory } from '@longhaul/test-support/temp-directory';

/** Creates a source driver that is closed after the test. */
export function openSource(servers) {
  const driver = createSourceDriver(servers);
  onTestFinished(() => driver.source.close());
  return driver;
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A zombie process still accepts signals.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

export const createStdioConfig = (...args) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, 'stdio-server.ts'), ...args],
});

export async function startHttpServer(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const stopServer = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stopServer);
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    stop: stopServer,
    restart: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
}

export const createListedTool = (name, extra) => ({ name, inputSchema: { type: 'object' }, ...extra });
export const createTextResult = (text) => ({ content: [{ type: 'text', text }] });

/**
 * A Streamable HTTP server of revision 2025-11-25 that can violate the protocol. A method returns its result, or nothing if it
 * uses `reply` or `response` itself.
 */
export async function startMockServer(methods = {}) {
  const mock = {
    tools: [createListedTool('work')],
    sessions: new Set(),
    streams: new Set(),
    received: [],
    deleted: [],
  };
  const writeEvent = (response, message) =>
    response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
  mock.getRequests = (method) => mock.received.filter((message) => message.method === method);
  mock.notify = (message) => mock.streams.forEach((stream) => writeEvent(stream, message));
  const handlers = {
    initialize: () => ({
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'mock', version: '1' },
      instructions: 'Be brief.',
    }),
    'tools/list': () => ({ tools: mock.tools }),
    'tools/call': () => createTextResult('done'),
    ...methods,
  };
  const server = await startHttpServer(async (request, response) => {
    let session = request.headers['mcp-session-id'];
    if (request.headers['mcp-protocol-version'] === '2026-07-28')
      return response.writeHead(400).end('Unsupported version');
    if (session && !mock.sessions.has(session)) return response.writeHead(404).end('Session not found');
    if (request.method === 'DELETE') return (mock.deleted.push(session), response.end());
    response.setHeader('content-type', 'text/event-stream');
    if (request.method === 'GET') {
      if (mock.getStatusCode) return response.writeHead(mock.getStatusCode).end();
      mock.streams.add(response.on('close', () => mock.streams.delete(response)));
      return response.write('retry: 20\n\n');
    }
    const message = await json(request);
    mock.received.push({ ...message, headers: request.headers });
    if (!message.method || message.id === undefined) return response.writeHead(202).end();
    if (!session) mock.sessions.add((session = crypto.randomUUID()));
    response.setHeader('mcp-session-id', session);
    const sendMessage = (other) => writeEvent(response, other);
    const sendReply = (body) => (sendMessage({ id: message.id, ...body }), response.end());
    const result = await handlers[message.method](message.params, { response, send: sendMessage, reply: sendReply });
    if (result) sendReply({ result });
  });
  return Object.assign(mock, server);
}
