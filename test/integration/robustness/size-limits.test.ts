import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { readEvents } from '../../../packages/mcp/src/transport/response-body.ts';
import { createAgent, MemoryDurableEventStore, projectSession } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  callTools,
  createLatch,
  getLastModelMessages,
  never,
  createRecordingTool,
} from '@longhaul/test-support/sessions';
import { createFuzzCases, silentLogger } from './mutate.ts';

const MIB = 2 ** 20;
const createToolCalls = (count) => ({ toolCalls: Array.from({ length: count }, () => ({ name: 'look' })) });

it.each([
  ['text', { text: 'x'.repeat(33 * MIB) }],
  ['calls', createToolCalls(4_001)],
])('refuses a response with too much %s, stores none of it, and accepts the next request', async (_, reply) => {
  const look = createRecordingTool('look', { kind: 'readonly' });
  const store = new MemoryDurableEventStore();
  const agent = createAgent({
    provider: scriptedModel([reply, 'Fine']),
    model: 'test',
    tools: [look],
    durableEventStore: store,
  });
  const { error } = await agent.run('Go', { sessionId: 's' });
  expect(error).toMatchObject({ code: 'PROVIDER_ERROR', failureClass: 'permanent' });
  expect(JSON.stringify(await store.read('s')).length).toBeLessThan(10_000);
  expect(look.runs).toEqual([]);
  expect((await agent.run('Go', { sessionId: 's' })).text).toBe('Fine');
});

it('answers every call of a round that overflows the queue', async () => {
  const look = createRecordingTool('look', { kind: 'readonly' });
  const provider = scriptedModel([createToolCalls(1_200), 'Done']);
  expect((await createAgent({ provider, model: 'test', tools: [look] }).run('Go')).text).toBe('Done');
  expect(look.runs).toHaveLength(1_016);
  expect(getLastModelMessages(provider).filter(({ role }) => role === 'tool')).toHaveLength(1_200);
});

it('times out tools that hang, and ignores their late results', async () => {
  const late = createLatch();
  const tools = [
    createRecordingTool('stuck', { execute: () => never }),
    createRecordingTool('spins', {
      async *execute() {
        for (;;) yield { kind: 'progress', completed: 1 };
      },
    }),
    createRecordingTool('throws', { execute: () => late.opened.then(() => Promise.reject(new Error('Late'))) }),
    createRecordingTool('yields', {
      async *execute(_, { notes }) {
        await late.opened;
        notes.set('late', true);
        yield { kind: 'effect', effect: { type: 'newMessages', messages: [{ role: 'user', content: 'Late' }] } };
      },
    }),
  ];
  const store = new MemoryDurableEventStore();
  const provider = scriptedModel([callTools('stuck', 'spins', 'throws', 'yields'), 'Done']);
  const options = { tools, toolTimeoutMs: 10, permissionMode: 'yolo', durableEventStore: store };
  const run = await createAgent({ provider, model: 'test', ...options }).run('Go');
  expect(run.toolCalls.map(({ error }) => error.code)).toEqual(Array(4).fill('TOOL_TIMEOUT'));
  const stored = await store.read(run.sessionId);
  late.open();
  await sleep(0);
  expect(await store.read(run.sessionId)).toEqual(stored);
});

it('pays at most once and reports only what is stored, on a store that answers after its deadline', async () => {
  const runCase = async ({ random }) => {
    const store = new MemoryDurableEventStore();
    const append = store.append.bind(store);
    const inFlight = [];
    const delayRandomly = () => (random.nextBoolean(0.25) ? sleep(60) : undefined);
    const appendWithDelay = async (...batch) => {
      await delayRandomly();
      await append(...batch);
      await delayRandomly();
    };
    store.append = (...batch) => inFlight[inFlight.push(appendWithDelay(...batch)) - 1];
    const pay = createRecordingTool('pay');
    const options = {
      permissionMode: 'yolo',
      durableEventStore: store,
      durableStoreTimeoutMs: 20,
      logger: silentLogger,
    };
    const agent = createAgent({
      provider: scriptedModel([callTools('pay'), 'Paid']),
      model: 'test',
      tools: [pay],
      ...options,
    });
    const run = await agent.run('Go', { sessionId: 's' }).catch((error) => error);
    await Promise.allSettled(inFlight);
    const events = await store.read('s');
    const { lastResult } = projectSession('s', events);
    expect(pay.runs.length).toBeLessThanOrEqual(events.filter(({ type }) => type === 'tool_started').length);
    if (run instanceof Error) expect(run.code).toBe('DURABLE_STORE_TIMEOUT');
    else expect([run.text, lastResult.text, pay.runs.length]).toEqual(['Paid', 'Paid', 1]);
  };
  await Promise.all(createFuzzCases(30).map(runCase));
});

it.each([
  ['drops an MCP event stream at one endless event', '', /over 67108864 bytes/],
  ['keeps an MCP event stream of many events', '\r\n\r\n', /^ended$/],
])('%s', async (_, ending, outcome) => {
  const piece = Buffer.from(`data: ${'x'.repeat(MIB)}${ending}`);
  const server = createServer((_request, response) => {
    for (let sent = 0; sent < 66; sent++) response.write(piece);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = new URL(`http://127.0.0.1:${server.address().port}`);
  const [response] = await once(
    get(url).on('error', () => {}),
    'response',
  );
  expect(await readEvents(response, () => {}).then(() => 'ended', String)).toMatch(outcome);
});
