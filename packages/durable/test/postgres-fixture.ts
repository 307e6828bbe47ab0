import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { PostgresDurableEventStore } from '../src/index.ts';
import { closeAfterTest } from './support.ts';

export function openStore(connectionString, options) {
  return closeAfterTest(new PostgresDurableEventStore({ connectionString, schema: randomUUID(), ...options }));
}

export async function openConnection(connectionString) {
  const client = new pg.Client({ connectionString }).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** Starts a TCP proxy. `stallConnections` makes the existing connections half-open, and leaves new ones working. */
export async function startProxy(connectionString) {
  const url = new URL(connectionString);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set();
  const server = createServer((downstream) => {
    const upstream = connect(target);
    for (const socket of [downstream, upstream]) sockets.add(socket.on('error', () => {}));
    downstream.pipe(upstream).pipe(downstream);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = server.address().port;
  return { url: url.href, stallConnections: () => sockets.forEach((socket) => socket.unpipe()) };
}
