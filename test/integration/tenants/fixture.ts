import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import {
  createAgent,
  createClient,
  createWorker,
  defineTool,
  JsonlDurableEventStore,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';

export const STORE_KINDS = ['memory', 'jsonl', ...(hasPrerequisite('postgres') ? ['postgres'] : [])];
export const CALL_USAGE = { inputTokens: 100, outputTokens: 10, costUsd: 0.25 };
export const logger = { debug() {}, info() {}, warn() {}, error() {} };
let database;

async function createStore(kind) {
  if (kind === 'memory') return new MemoryDurableEventStore();
  if (kind === 'jsonl') return new JsonlDurableEventStore(createTempDirectory());
  return new PostgresDurableEventStore({
    connectionString: await (database ??= createTestDatabase()),
    schema: randomUUID(),
  });
}

/** "Refund X" and "Lookup X" call a tool, "Delegate X" sends X to a subagent, and "Fail" fails. Any other input gets a reply. */
function createReply({ messages }) {
  const { role, content } = messages.at(-1);
  const [, verb, rest] = (role === 'user' && /^(Refund|Lookup|Delegate|Fail) ?(.*)/s.exec(content)) || [];
  if (verb === 'Fail') return { error: new Error('The model is broken.') };
  if (!verb) return { text: 'Done.', usage: CALL_USAGE };
  const call =
    verb === 'Delegate'
      ? { name: 'Task', input: { subagent_type: 'clerk', prompt: rest } }
      : { name: verb.toLowerCase(), input: { order: rest } };
  return { toolCalls: [call], usage: CALL_USAGE };
}

/** Opens a store with a client and an agent. The tool `refund` needs an approval, and both tools run `execute`. */
export async function openFleet(kind, { execute = () => 'ok', ...options } = {}) {
  const store = await createStore(kind);
  const parameters = { type: 'object', properties: { order: { type: 'string' } } };
  const agent = createAgent({
    id: 'support',
    provider: scriptedModel(createReply),
    model: 'large',
    tools: [
      defineTool({ name: 'refund', description: 'Refunds an order', kind: 'execute', parameters, execute }),
      defineTool({ name: 'lookup', description: 'Finds a zeppelin', kind: 'readonly', parameters, execute }),
    ],
    agents: { clerk: { description: 'Does paperwork', model: 'small' } },
    durableEventStore: store,
    logger,
    ...options,
  });
  const client = createClient({ store, logger });
  const worker = createWorker({ store, agents: [agent], logger, pollIntervalMs: 50 });
  onTestFinished(async () => {
    await Promise.all([worker.stop({ timeoutMs: 0 }), agent.close({ timeoutMs: 0 }), client.close()]);
    await store.close();
  });
  return { store, agent, client, worker };
}

export const getSessionIds = (sessions) => sessions.map(({ sessionId }) => sessionId).sort();
