import { randomUUID } from 'node:crypto';
import { beforeAll, describe, onTestFinished, vi } from 'vitest';
import { createSystemClock } from '@longhaul/core/internal';
import { createAgent, defineTool } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import {
  createClient,
  createWorker,
  JsonlDurableEventStore,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
} from '../src/index.ts';
import { closeAfterTest, createTempDirectory } from './support.ts';

export const waitUntil = (assertion) => vi.waitFor(assertion, { timeout: 20_000, interval: 20 });

/** Defines tests for each store. `openStore` returns another handle on one test's storage, as another process would have. */
export function describeEachStore(defineTests) {
  const defineAgent = (createOpener) =>
    defineTests((execute) => {
      const open = createOpener();
      return createFleet(() => closeAfterTest(open()), execute);
    });
  describe('the memory store', () =>
    defineAgent(() => {
      const store = new MemoryDurableEventStore();
      return () => store;
    }));
  describe('the JSONL store', () =>
    defineAgent(() => {
      const directory = createTempDirectory();
      return () => new JsonlDurableEventStore(directory);
    }));
  describe.skipIf(!hasPrerequisite('postgres'))('the PostgreSQL store', () => {
    let connectionString;
    beforeAll(async () => {
      connectionString = await createTestDatabase();
    });
    defineAgent(() => {
      const schema = randomUUID();
      return () => new PostgresDurableEventStore({ connectionString, schema });
    });
  });
}

/** The agent calls its durable tool for the input "Go", and answers any other input directly. */
export function createTestAgent(execute, options = {}) {
  const tool = defineTool({
    name: 'work',
    description: 'Works.',
    kind: 'execute',
    durable: true,
    execute: (_, context) => execute(context),
  });
  const provider = scriptedModel(({ messages }) => {
    const last = messages.at(-1);
    if (last.role === 'tool') return last.content;
    return last.content === 'Go' ? { toolCalls: [{ name: 'work' }] } : 'Hello.';
  });
  return createAgent({
    id: 'x',
    provider,
    model: 'scripted',
    tools: [tool],
    permissionRules: { allow: [{ toolName: 'work' }] },
    ...options,
  });
}

/** The fleet's clock runs in real time, and `setTime` moves it. */
function createFleet(openStore, execute) {
  let offsetMs = 0;
  const clock = { ...createSystemClock(), now: () => Date.now() + offsetMs };
  const logger = { debug() {}, info() {}, warn: vi.fn(), error: vi.fn() };
  return {
    openStore,
    logger,
    client: closeAfterTest(createClient({ store: openStore(), clock })),
    setTime(time) {
      offsetMs = Date.parse(time) - Date.now();
    },
    createDirectAgent: (options) =>
      closeAfterTest(createTestAgent(execute, { durableEventStore: openStore(), ...options })),
    async startWorker(options) {
      const agents = [createTestAgent(execute, { clock })];
      const worker = createWorker({ store: openStore(), agents, clock, logger, pollIntervalMs: 50, ...options });
      onTestFinished(() => worker.stop());
      await worker.start();
      return worker;
    },
  };
}
