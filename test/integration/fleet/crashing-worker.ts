// A worker process that the session "poison" crashes, in a tool or while it is being opened.
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import {
  createAgent,
  createWorker,
  defineTool,
  JsonlDurableEventStore,
  PostgresDurableEventStore,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

const { storeOptions, crashPoint } = JSON.parse(process.argv[2]);
const store = storeOptions.path
  ? new JsonlDurableEventStore(storeOptions.path)
  : new PostgresDurableEventStore(storeOptions);

function exhaustHeap() {
  for (const rows = []; ; ) rows.push(Array(1e6).fill(0));
}

if (crashPoint === 'load') {
  const readSnapshot = store.readSnapshot.bind(store);
  const readLog = store.read.bind(store);
  store.readSnapshot = (sessionId) => (sessionId === 'poison' ? exhaustHeap() : readSnapshot(sessionId));
  store.read = (sessionId, options) => (sessionId === 'poison' ? exhaustHeap() : readLog(sessionId, options));
}

// Healthy sessions take longer than the crash does, so none finishes beside the session "poison".
const work = defineTool({
  name: 'work',
  description: 'Work',
  kind: 'readonly',
  parameters: v.object({}),
  execute: (_, { sessionId }) =>
    sleep(sessionId === 'poison' ? 50 : 400).then(() => (sessionId === 'poison' ? exhaustHeap() : 'ok')),
});
const provider = scriptedModel(({ sessionId, messages }) => {
  if (sessionId.startsWith('model')) return sleep(400, 'Done');
  return messages.at(-1).role === 'tool' ? 'Done' : { toolCalls: [{ name: 'work', input: {} }] };
});
const agents = [createAgent({ id: 'support', provider, model: 'm', tools: [work] })];
await createWorker({ store, agents, executionLease: { ttlMs: 1_500 }, pollIntervalMs: 50 }).start();
