import * as v from 'valibot';
import { expect, expectTypeOf, it } from 'vitest';
import { z } from 'zod';
import { createAgent, defineTool, MemoryDurableEventStore, toolResult, NoEffectError } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  rejectOnAbort,
  sendAndDrain,
  callTools,
  drainStream,
  createLatch,
  getLastModelMessages,
  never,
  filterByType,
  openSession,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const yolo = { permissionMode: 'yolo' };
const createEffect = (value) => ({ kind: 'effect', effect: value });
const createYieldingTool = (name, ...items) =>
  createRecordingTool(name, {
    async *execute() {
      yield* items;
      return 'ok';
    },
  });

it.each([
  [
    'valibot',
    v.object({
      n: v.pipe(
        v.number(),
        v.check((n) => n > 0),
      ),
    }),
  ],
  ['zod', z.object({ n: z.number().positive() })],
  [
    'JSON Schema',
    Object.freeze({ type: 'object', properties: { n: { type: 'number', exclusiveMinimum: 0 } }, required: ['n'] }),
  ],
])('sends bad arguments back to the model, with %s', async (_name, parameters) => {
  const count = createRecordingTool('count', { parameters });
  const { session, model } = await openSession(
    [callTools(['count', { n: -1 }], ['count', { n: 2 }], 'cuont'), 'Done'],
    {
      tools: [count],
      ...yolo,
    },
  );
  await sendAndDrain(session);
  expect(model.requests[0].tools[0].inputSchema).toMatchObject({
    properties: { n: { type: 'number' } },
    required: ['n'],
  });
  expect(
    getLastModelMessages(model)
      .slice(2)
      .map(({ content }) => content),
  ).toEqual([expect.stringMatching(/not valid.*n/), 'count done', expect.stringMatching(/Did you mean "count"/)]);
  expect(count.runs).toEqual([{ n: 2 }]);
});

it('infers the input from the schema', () => {
  const parameters = {
    type: 'object',
    properties: { id: { type: 'string' }, n: { type: 'integer' } },
    required: ['id'],
  } as const;
  const defined = defineTool({
    name: 'a',
    description: '',
    kind: 'readonly',
    parameters,
    execute: (input) => expectTypeOf(input.id).toBeString(),
  });
  expect(defined).toMatchObject({ sideEffect: 'pure', isConcurrencySafe: true });
});

it.each([
  v.object({ when: v.date() }),
  v.string(),
  { type: 'objekt' },
  { type: 'object', properties: { a: v.string() } },
  'text',
])('refuses a schema that cannot be converted (%#)', (parameters) => {
  expect(() => createRecordingTool('bad', { parameters })).toThrow(
    expect.objectContaining({ code: 'SCHEMA_INVALID', message: expect.stringContaining('"bad"') }),
  );
});

it('runs read-only calls together, and any other alone and in order', async () => {
  const [log, both] = [[], createLatch()];
  const createTimedTool = (name, kind, wait) =>
    createRecordingTool(name, {
      kind,
      execute: async () => (log.push(`${name}+`), await wait?.(), log.push(`${name}-`)),
    });
  const tools = [
    createTimedTool('a', 'readonly', () => both.opened),
    createTimedTool('b', 'readonly', both.open),
    createTimedTool('w', 'write'),
    createTimedTool('c', 'readonly'),
  ];
  const { session, model } = await openSession([callTools('a', 'b', 'w', 'c'), 'Done'], { tools, ...yolo });
  await sendAndDrain(session);
  expect([...log.slice(0, 2), ...log.slice(4)]).toEqual(['a+', 'b+', 'w+', 'w-', 'c+', 'c-']);
  expect(
    getLastModelMessages(model)
      .slice(2)
      .map(({ toolName }) => toolName),
  ).toEqual(['a', 'b', 'w', 'c']);
});

it("emits a finished call's result without waiting for its sibling", async () => {
  const slow = createLatch();
  const tools = [
    createRecordingTool('slow', { kind: 'readonly', execute: () => slow.opened }),
    createRecordingTool('quick', { kind: 'readonly' }),
  ];
  const { session } = await openSession([callTools('slow', 'quick'), 'Done'], { tools });
  await session.send('Go');
  const events = await drainStream(session.stream(), (event) => event.type === 'tool_result' && slow.open('late'));
  expect(filterByType(events, 'tool_result').map(({ name }) => name)).toEqual(['quick', 'slow']);
});

it.each([
  ['every-turn', 'execute', 2 * 10 + 2],
  ['every-turn', 'readonly', 2 * 10 + 2],
  ['decision', 'readonly', 2],
])('with %s and %s tools, commits ten tool turns in %i appends', async (checkpointPolicy, kind, expected) => {
  const durableEventStore = new MemoryDurableEventStore();
  const append = durableEventStore.append.bind(durableEventStore);
  let appends = 0;
  durableEventStore.append = (...parameters) => (appends++, append(...parameters));
  const provider = scriptedModel([...Array(10).fill(callTools('act')), 'Done']);
  const run = await createAgent({
    provider,
    model: 'm',
    tools: [createRecordingTool('act', { kind })],
    durableEventStore,
    checkpointPolicy,
    ...yolo,
  }).run('Go');
  expect([appends, await durableEventStore.getHeadSequence(run.sessionId)]).toEqual([expected, run.version]);
});

it('bounds the calls that run, and those that wait', async () => {
  let [running, most] = [0, 0];
  const execute = async () => (
    (most = Math.max(most, ++running)), await new Promise((resolve) => setImmediate(resolve)), running--
  );
  const { session } = await openSession([callTools(...Array(8).fill('look')), 'Done'], {
    tools: [createRecordingTool('look', { kind: 'readonly', execute })],
    toolConcurrency: { maxConcurrent: 2, maxQueued: 4 },
  });
  const failed = filterByType(await sendAndDrain(session), 'tool_result').flatMap(({ error }) => error?.code ?? []);
  expect([most, failed]).toEqual([2, ['TOOL_QUEUE_FULL', 'TOOL_QUEUE_FULL']]);
});

it('serializes calls on one file across sessions, with a lock timeout', async () => {
  const [holding, release] = [createLatch(), createLatch()];
  const write = createRecordingTool('write', {
    checkAccess: () => ({ affectedPaths: ['/a'] }),
    execute: () => (holding.open(), release.opened),
  });
  const provider = scriptedModel(({ messages }) => (messages.length === 1 ? callTools('write') : 'Done'));
  const agent = createAgent({
    provider,
    model: 'm',
    tools: [write],
    toolConcurrency: { fileLockTimeoutMs: 10 },
    ...yolo,
  });
  const first = agent.run('Go');
  await holding.opened;
  expect((await agent.run('Go')).toolCalls[0].error.code).toBe('TOOL_LOCK_TIMEOUT');
  release.open('written');
  await first;
  expect((await agent.run('Go')).toolCalls[0].output).toBe('written');
});

const circular = {};
circular.self = circular;
it.each([
  ['throws', () => Promise.reject(new Error('boom')), 'TOOL_OUTCOME_UNKNOWN', /boom. .*may have happened/],
  ['throws NoEffectError', () => Promise.reject(new NoEffectError('boom')), 'TOOL_FAILED', /^boom$/],
  ['throws nothing useful', () => Promise.reject(undefined), 'TOOL_OUTCOME_UNKNOWN', /undefined/],
  ['hangs', () => never, 'TOOL_TIMEOUT', /may have happened/],
  ['honours its deadline', (_, { signal }) => rejectOnAbort(signal), 'TOOL_TIMEOUT', /20 ms/],
  ['returns a cycle', () => circular, 'TOOL_OUTPUT_INVALID', /ran, but/],
  ['returns a Map beside a BigInt', () => ({ n: 1n, rows: new Map() }), 'TOOL_OUTPUT_INVALID', /ran, but.*Map/],
  ['returns 100 MB', () => 'x'.repeat(100e6), 'TOOL_OUTPUT_INVALID', /8 MiB/],
])('continues after a tool that %s', async (_name, execute, code, message) => {
  const { session } = await openSession([callTools('act'), 'Done'], {
    tools: [createRecordingTool('act', { execute, timeoutMs: 20 })],
    ...yolo,
  });
  const events = await sendAndDrain(session);
  expect(filterByType(events, 'tool_result')).toMatchObject([
    { isError: true, error: { code }, output: expect.stringMatching(message) },
  ]);
  expect(events.at(-1).content).toBe('Done');
});

it('separates display from content, and never treats plain JSON as a ToolResult', async () => {
  const image = { type: 'image', mediaType: 'image/png', data: 'aGk=' };
  const returns = [toolResult({ content: 'short', display: { rows: 3 } }), { content: 'x', isError: true }, [image]];
  const { session } = await openSession([callTools('act', 'act', 'act'), 'Done'], {
    tools: [createRecordingTool('act', { execute: () => returns.shift() })],
    ...yolo,
  });
  expect(
    filterByType(await sendAndDrain(session), 'tool_result').map(({ output, display, isError }) => [
      output,
      display,
      isError,
    ]),
  ).toEqual([
    ['short', { rows: 3 }, undefined],
    ['{"content":"x","isError":true}', undefined, undefined],
    [[image], undefined, undefined],
  ]);
});

it("streams a generator's progress, messages and effects in order, and keeps the effects across a resume", async () => {
  const setup = createYieldingTool(
    'setup',
    { kind: 'progress', completed: 1, total: 2 },
    createEffect({
      type: 'runtimePatch',
      patch: {
        scope: 'session',
        model: 'other',
        systemPromptAppend: 'Be brief.',
        disallowedTools: ['setup'],
        environment: { A: '1' },
      },
    }),
    { kind: 'message', content: 'Halfway' },
    createEffect({ type: 'contextPatch', patch: { scope: 'session', context: { metadata: { tenant: 7 } } } }),
    createEffect({ type: 'newMessages', messages: [{ role: 'user', content: 'A note' }] }),
    createEffect({
      type: 'permissionUpdates',
      updates: [{ action: 'add', behavior: 'deny', rules: [{ toolName: 'pay' }] }],
    }),
  );
  const tools = [
    setup,
    createRecordingTool('pay'),
    createRecordingTool('look', { execute: (_, { context }) => context }),
  ];
  const model = scriptedModel([callTools('setup', 'pay'), 'Done', callTools('pay', 'look'), 'Done']);
  const agent = createAgent({
    provider: model,
    model: 'm',
    systemPrompt: 'Help.',
    tools,
    durableEventStore: new MemoryDurableEventStore(),
    ...yolo,
  });
  const events = await drainStream(agent.stream('Go', { sessionId: 's' }));
  expect(events.filter(({ name }) => name === 'setup').map(({ type }) => type.slice(5))).toEqual([
    'use',
    'progress',
    'runtime_patch',
    'message',
    'context_patch',
    'new_messages',
    'permission_updates',
    'result',
  ]);
  expect(getLastModelMessages(model).map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'tool', 'user']);

  const { toolCalls } = await agent.extend({}).run('Again', { sessionId: 's' });
  expect(model.requests[2]).toMatchObject({
    model: 'other',
    system: 'Help.\n\nBe brief.',
    tools: [{ name: 'pay' }, { name: 'look' }],
  });
  expect(JSON.parse(toolCalls[1].output)).toEqual({ environment: { A: '1' }, metadata: { tenant: 7 } });
  expect(tools[1].runs).toEqual([]);
});

it('ends a `turn` patch after the next turn', async () => {
  const patch = createYieldingTool(
    'patch',
    createEffect({ type: 'runtimePatch', patch: { scope: 'turn', model: 'brief' } }),
  );
  const { session, model } = await openSession([callTools('patch'), callTools('act'), 'Done'], {
    tools: [patch, createRecordingTool('act')],
    ...yolo,
  });
  await sendAndDrain(session);
  expect(model.requests.map((request) => request.model)).toEqual(['test', 'brief', 'test']);
});

it('offers a deferred tool, at the end of the list, once it is discovered', async () => {
  const tools = [
    createRecordingTool('weather', { exposure: 'deferred' }),
    createRecordingTool('stocks', { exposure: 'deferred' }),
    createRecordingTool('act'),
  ];
  const script = [
    callTools('weather'),
    callTools(['DiscoverTools', { query: 'the weather' }]),
    callTools('weather'),
    'Done',
  ];
  const { session, model } = await openSession(script, {
    tools: tools.map((each) => ({ ...each, description: each.name })),
    ...yolo,
  });
  const [early] = filterByType(await sendAndDrain(session), 'tool_result');
  expect(early.output).toMatch(/DiscoverTools first/);
  expect(model.requests.map((request) => request.tools.map(({ name }) => name).join())).toEqual([
    'act,DiscoverTools',
    'act,DiscoverTools',
    'act,DiscoverTools,weather',
    'act,DiscoverTools,weather',
  ]);
  expect(tools[0].runs).toHaveLength(1);
});

it('lets resolveBehavior narrow one call', async () => {
  const sql = createRecordingTool('sql', {
    resolveBehavior: ({ text }) => (text === 'select' ? { kind: 'readonly', sideEffect: 'pure' } : {}),
  });
  const { session } = await openSession([callTools(['sql', { text: 'select' }], ['sql', { text: 'drop' }])], {
    tools: [sql],
  });
  expect((await sendAndDrain(session)).at(-1).pendingDecisions).toMatchObject([{ input: { text: 'drop' } }]);
  expect(sql.runs).toEqual([{ text: 'select' }]);
});

it('yields thinking only when asked', async () => {
  const agent = createAgent({ provider: scriptedModel(() => ({ thinking: 'Hmm', text: 'Yes' })), model: 'm' });
  expect(filterByType(await drainStream(agent.stream('Go')), 'thinking')).toEqual([]);
  expect(filterByType(await drainStream(agent.stream('Go', { includeThinking: true })), 'thinking')).toMatchObject([
    { delta: 'Hmm' },
  ]);
});
