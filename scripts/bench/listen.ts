import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Starts an HTTP server on a free loopback port, and returns its origin. It runs until the process exits. */
export async function listenOnLoopback(
  handleRequest: (request: IncomingMessage, response: ServerResponse) => unknown,
): Promise<string> {
  const server = createServer({ keepAliveTimeout: 120_000 }, handleRequest);
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  // A TCP listener's address is never a string or null.
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
