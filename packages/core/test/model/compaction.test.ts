import { expect, it } from 'vitest';
import { createAgent, MemoryDurableEventStore, ProviderError } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  callTools,
  drainStream,
  filterByType,
  getUserContents,
  startStrictServer,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const createText = (tokens) => 'abc '.repeat(tokens);
const createOverflowStep = () => ({ error: new ProviderError('Too long', { failureClass: 'context_overflow' }) });
const estimateRequestTokens = ({ messages }) => JSON.stringify(messages.map(({ content }) => content)).length / 4;

/** Creates an agent that writes text and calls a read tool for `rounds` turns. */
function createReadingAgent({ rounds, resultTokens = 5, sayTokens = 1, summarize = () => 'The summary', ...options }) {
  let turn = 0;
  const model = scriptedModel((request) => {
    if (request.purpose) return summarize(request);
    return ++turn > rounds ? 'Done' : { text: [createText(sayTokens)], ...callTools('read') };
  });
  const store = new MemoryDurableEventStore();
  const tools = [createRecordingTool('read', { kind: 'readonly', execute: () => createText(resultTokens) })];
  const agent = createAgent({
    provider: model,
    model: 'm',
    tools,
    durableEventStore: store,
    maxContextTokens: 32_000,
    maxTurns: 5_000,
    ...options,
  });
  const readCompactionStages = async () =>
    filterByType(await store.read('s'), 'context_compacted').map(({ data }) => data.stage);
  return {
    agent,
    model,
    store,
    readCompactionStages,
    run: (text = 'Never commit.') => agent.run(text, { sessionId: 's' }),
  };
}

it.each(['anthropic', 'responses', 'chat'])(
  'fits forty rounds of huge results under one user message (%s)',
  async (wire) => {
    let turn = 0;
    const server = await startStrictServer(({ system }) =>
      /summarise/.test(system) ? 'Summary' : ++turn > 40 ? 'Done' : { text: [createText(900)], ...callTools('read') },
    );
    const { run, readCompactionStages } = createReadingAgent({ resultTokens: 20_000, provider: server.config(wire) });
    expect((await run()).text).toBe('Done');
    expect(Math.max(...server.requests.map(({ rawBody }) => rawBody.length / 4))).toBeLessThan(32_000);
    expect(new Set(await readCompactionStages())).toEqual(new Set(['truncate', 'preview', 'summary']));
  },
);

it("pins the user's message outside the summary, and separates the summary instructions from the transcript", async () => {
  const { run, model, agent } = createReadingAgent({ rounds: 30, sayTokens: 2_000 });
  await run();
  const summaries = model.requests.filter(({ purpose }) => purpose);
  expect(summaries.length).toBeGreaterThan(1);
  for (const request of summaries) {
    expect([request.tools, request.messages.length]).toEqual([[], 1]);
    expect(request.messages[0].content).not.toContain(request.system.slice(0, 30));
    expect(estimateRequestTokens(request)).toBeLessThan(16_000);
  }
  expect(getUserContents(model.requests.at(-1).messages)).toEqual([
    'Never commit.',
    expect.stringContaining('The summary'),
  ]);

  // The log keeps the whole conversation, and a reopen makes no new summary.
  const session = await agent.resumeSession('s');
  expect(session.messages).toHaveLength(62);
  await session.close();
  await run('And?');
  expect(model.requests.filter(({ purpose }) => purpose)).toHaveLength(summaries.length);
});

it('stops with a typed error, and keeps the history, when summaries keep overflowing', async () => {
  const { run, store, readCompactionStages, model } = createReadingAgent({
    rounds: 30,
    sayTokens: 2_000,
    summarize: createOverflowStep,
  });
  expect((await run()).error.code).toBe('COMPACTION_FAILED');
  expect([filterByType(await store.read('s'), 'compaction_failed').length, await readCompactionStages()]).toEqual([
    3,
    [],
  ]);
  const sizes = model.requests.filter(({ purpose }) => purpose).map(estimateRequestTokens);
  expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
});

it('makes progress even when the summary is too long', async () => {
  const { run, model } = createReadingAgent({
    rounds: 30,
    sayTokens: 2_000,
    summarize: () => ({ text: [createText(40_000)] }),
  });
  expect((await run()).text).toBe('Done');
  expect(Math.max(...model.requests.map(estimateRequestTokens))).toBeLessThan(32_000);
});

it('keeps only essentials when there is too little to summarise', async () => {
  const { run, readCompactionStages, model } = createReadingAgent({
    rounds: 3,
    sayTokens: 1_200,
    systemPrompt: createText(20_000),
  });
  expect((await run()).text).toBe('Done');
  expect([await readCompactionStages(), getUserContents(model.requests.at(-1).messages)[0]]).toEqual([
    ['essentials'],
    'Never commit.',
  ]);
});

it('refuses a message that cannot fit, and recovers with the next', async () => {
  const { run } = createReadingAgent({ rounds: 0 });
  expect((await run(createText(50_000))).error.code).toBe('COMPACTION_FAILED');
  expect((await run('Shorter')).text).toBe('Done');
});

it('compacts and retries without an error when the provider reports a context overflow', async () => {
  let turn = 0;
  const provider = scriptedModel((request) => {
    if (request.purpose) return 'Summary';
    return estimateRequestTokens(request) > 8_000
      ? createOverflowStep()
      : ++turn > 20
        ? 'Done'
        : { text: [createText(1_000)], ...callTools('read') };
  });
  const events = await drainStream(createReadingAgent({ provider, maxContextTokens: undefined }).agent.stream('Go'));
  expect([events.at(-1).content, filterByType(events, 'model_retry')]).toEqual(['Done', []]);
  expect(provider.requests.filter((request) => estimateRequestTokens(request) > 8_000)).toHaveLength(1);
});

it('does not change the history when it is disabled', async () => {
  const { run, readCompactionStages } = createReadingAgent({ rounds: 5, resultTokens: 20_000, compaction: false });
  await run();
  expect(await readCompactionStages()).toEqual([]);
});

it('does the same work per turn at turn 2,000 as at turn 200', async () => {
  const { run, model, store } = createReadingAgent({ rounds: 2_000, sayTokens: 30, resultTokens: 250 });
  expect(await run()).toMatchObject({ status: 'succeeded', turns: 2_001 });
  const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const sent = model.requests.map(estimateRequestTokens);
  expect(computeMean(sent.slice(-500))).toBeLessThan(computeMean(sent.slice(100, 600)) * 1.1);
  const stored = (await store.read('s')).map((event) => JSON.stringify(event).length);
  expect(computeMean(stored.slice(-3_000))).toBeLessThan(computeMean(stored.slice(1_000, 4_000)) * 1.1);
});

it('keeps its token calibration when one count shows a truncated prompt', async () => {
  const measureRequestSizes = async (droppedAt) => {
    let turn = 0;
    const model = scriptedModel((request) => {
      const usage = { inputTokens: ++turn === droppedAt ? 100 : estimateRequestTokens(request) * 2, outputTokens: 1 };
      return { usage, ...(turn > 3 ? { text: 'Done' } : callTools('read')) };
    });
    await createReadingAgent({ rounds: 0, resultTokens: 2_500, provider: model, maxContextTokens: 24_000 }).run();
    return model.requests.map(estimateRequestTokens);
  };
  const sizes = await measureRequestSizes(undefined);
  expect(sizes[3]).toBeLessThan(sizes[2]);
  expect(await measureRequestSizes(3)).toEqual(sizes);
});
