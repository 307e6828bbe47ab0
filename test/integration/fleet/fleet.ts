import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import { onTestFinished, vi } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import {
  createAgent,
  createClient,
  createWorker,
  defineTool,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

export { waitUntil } from '@longhaul/test-support/wait-until';

export const TARGET = { agentId: 'support', sessionId: 'order-7' };
let database;

/** Each factory creates a store, and returns a function that opens a new connection to it. */
export const STORES = {
  async memory() {
    const store = new MemoryDurableEventStore();
    return () => store;
  },
  async postgres() {
    const options = { connectionString: await (database ??= createTestDatabase()), schema: randomUUID() };
    const opened = [];
    onTestFinished(() => Promise.all(opened.map((store) => store.close())));
    return () => opened[opened.push(new PostgresDurableEventStore(options)) - 1];
  },
};
export const STORE_KINDS = hasPrerequisite('postgres') ? ['memory', 'postgres'] : ['memory'];

export async function startFleet(kind = 'memory') {
  const connect = await STORES[kind]();
  const store = connect();
  const logger = { debug() {}, info() {}, warn: vi.fn(), error: vi.fn() };
  const openClient = (options) => {
    const client = createClient({ store: connect(), ...options });
    onTestFinished(() => client.close());
    return client;
  };
  // Polling is effectively disabled, so that a test passes only if its wake-ups are pushed.
  const startWorker = async (agent, options) => {
    const worker = createWorker({ store: connect(), agents: [agent], pollIntervalMs: 600_000, logger, ...options });
    onTestFinished(() => worker.stop({ timeoutMs: 0 }));
    await worker.start();
    return worker;
  };
  return { store, logger, client: openClient(), openClient, startWorker };
}

/** Creates a latch: `pass()` blocks until `open()` is called, and `reached` resolves at the first `pass()`. */
export function createLatch() {
  const [opened, reached] = [Promise.withResolvers(), Promise.withResolvers()];
  const waitUntilOpen = () => {
    reached.resolve();
    return opened.promise;
  };
  return { open: opened.resolve, reached: reached.promise, pass: waitUntilOpen };
}

/** Calls `refund` once for each user message, then repeats the result. */
export function refundOnce({ messages }) {
  const last = messages.at(-1);
  if (last.role === 'tool')
    return `Result: ${typeof last.content === 'string' ? last.content : JSON.stringify(last.content)}`;
  return { toolCalls: [{ name: 'refund', input: { orderId: '7' } }] };
}

export function createSupportAgent({ execute = () => 'paid', reconcile, script = refundOnce, ...options } = {}) {
  const parameters = v.object({ orderId: v.string() });
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    kind: 'execute',
    parameters,
    execute,
    reconcile,
  });
  return createAgent({
    id: 'support',
    provider: scriptedModel(script),
    model: 'm',
    tools: [refund],
    permissionMode: 'yolo',
    ...options,
  });
}

/** Reads updates up to the first that `isLast` accepts, and leaves the watch open. */
export async function readUntil(watch, isLast) {
  const iterator = watch[Symbol.asyncIterator]();
  const seen = [];
  while (seen.length === 0 || !isLast(seen.at(-1), seen)) {
    const { done, value } = await iterator.next();
    if (done) throw new Error('The watch ended before an update matched "isLast".');
    seen.push(value);
  }
  return seen;
}

export const joinContentDeltas = (updates) =>
  updates.map((update) => (update.type === 'content' ? update.delta : '')).join('');
