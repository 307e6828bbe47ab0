import {
  createAgent,
  createClient,
  createJournal,
  createWorker,
  MemoryDurableEventStore,
} from '@longhaul/sdk/advanced';
import { onTestFinished } from 'vitest';
import { createRecordingTool } from '@longhaul/test-support/sessions';

export const target = { agentId: 'support', sessionId: 'chat' };

/** A model that calls the tool named by a message of the form `/tool json`, and otherwise echoes the message. */
export function createEchoModel() {
  const requests = [];
  async function generate(request) {
    requests.push(request);
    const { role, content } = request.messages.at(-1);
    const [, name, json] = (role === 'user' && /^\/(\w+) ?(.*)/.exec(content)) || [];
    if (name) {
      const call = { type: 'tool_call', id: 'call', name, input: JSON.parse(json || '{}') };
      return { content: [call], finishReason: 'tool_calls' };
    }
    const text = request.purpose ? 'Summary.' : `Re: ${typeof content === 'string' ? content : 'media'}`;
    return { content: [{ type: 'text', text }], finishReason: 'stop' };
  }
  return { id: 'echo', generate, requests };
}

/** An agent with a small context window, on a store that counts the events and characters that are read from it. */
export function createFixture(options = {}, store = new MemoryDurableEventStore()) {
  const reads = { events: 0, chars: 0 };
  const [read, readSnapshot] = [store.read.bind(store), store.readSnapshot?.bind(store)];
  store.read = async (...args) => {
    const events = await read(...args);
    reads.events += events.length;
    reads.chars += JSON.stringify(events).length;
    return events;
  };
  if (readSnapshot) {
    store.readSnapshot = async (...args) => {
      const snapshot = await readSnapshot(...args);
      reads.chars += JSON.stringify(snapshot ?? '').length;
      return snapshot;
    };
  }
  const pay = createRecordingTool('pay');
  const model = createEchoModel();
  const agent = createAgent({
    id: target.agentId,
    provider: model,
    model: 'test',
    maxContextTokens: 1_500,
    durableEventStore: store,
    ...options,
    tools: [pay, createRecordingTool('lookup', { kind: 'readonly' }), ...(options.tools ?? [])],
  });
  onTestFinished(() => agent.close({ timeoutMs: 0 }));
  const runMessage = (text) => agent.run(text, { sessionId: target.sessionId });
  return {
    agent,
    store,
    model,
    pay,
    run: runMessage,
    journal: createJournal(store),
    async runRequests(count) {
      for (let index = 0; index < count; index++) await runMessage(index % 5 === 4 ? '/lookup' : `Question ${index}`);
    },
    async measureReads(work) {
      Object.assign(reads, { events: 0, chars: 0 });
      await work();
      return { ...reads };
    },
    async startFleet() {
      const [worker, client] = [createWorker({ store, agents: [agent] }), createClient({ store })];
      await worker.start();
      onTestFinished(() => worker.stop().then(() => client.close()));
      return client;
    },
  };
}

export async function readWatchSnapshot(gateway, options = {}) {
  for await (const { snapshot } of gateway.watch(target, options)) return snapshot;
  return undefined;
}
