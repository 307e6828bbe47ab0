import { createProvider, createSession } from '@longhaul/sdk';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { collectEvents, createChatStream, encodeSse, PROTOCOLS, replyInOrder, setUpAgent } from './fixture.ts';

const SOURCE = { url: 'https://example.com/a', title: 'A' };
const RANGE = { start_index: 0, end_index: 2 };

function createAnthropicReply(blocks, initialUsage, finalUsage) {
  return {
    raw: encodeSse(
      { type: 'message_start', message: { id: 'm', content: blocks, usage: initialUsage } },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: finalUsage },
      { type: 'message_stop' },
    ),
  };
}

const CITED_REPLIES = {
  anthropic: createAnthropicReply(
    [{ type: 'text', text: 'Hi', citations: [{ type: 'web_search_result_location', ...SOURCE, cited_text: 'hi' }] }],
    { input_tokens: 5 },
    { output_tokens: 9, output_tokens_details: { thinking_tokens: 7 } },
  ),
  responses: {
    raw: encodeSse({
      type: 'response.completed',
      response: {
        output: [
          { type: 'message', content: [{ type: 'output_text', text: 'Hi', annotations: [{ ...SOURCE, ...RANGE }] }] },
        ],
        usage: { input_tokens: 5, output_tokens: 9, output_tokens_details: { reasoning_tokens: 7 } },
      },
    }),
  },
  chat: {
    raw:
      encodeSse({
        usage: { prompt_tokens: 5, completion_tokens: 9, completion_tokens_details: { reasoning_tokens: 7 } },
      }) + createChatStream([{ content: 'Hi', annotations: [{ url_citation: { ...SOURCE, ...RANGE } }] }]).raw,
  },
};

describe.each(PROTOCOLS)('%s', (protocol) => {
  const headers = { [protocol === 'anthropic' ? 'request-id' : 'x-request-id']: 'req_7' };

  test('stores citations, and reports reasoning tokens and the request id', async () => {
    const { definition } = await setUpAgent(protocol, () => ({ ...CITED_REPLIES[protocol], headers }));
    const session = await createSession(definition);
    onTestFinished(() => session.close());
    await session.send('Go');
    const { filterByType } = await collectEvents(session.stream());
    expect(filterByType('usage').at(-1).usage).toMatchObject({
      outputTokens: 9,
      reasoningTokens: 7,
      providerRequestId: 'req_7',
    });
    const location = protocol === 'anthropic' ? { citedText: 'hi' } : { startIndex: 0, endIndex: 2 };
    expect(session.messages.at(-1).content[0].citations).toEqual([{ ...SOURCE, ...location }]);
  });

  test.each([{ fault: { status: 401, headers } }, { text: 'a b c d', fault: 'error_event', headers }])(
    'reports the request id of the failure %j',
    async (reply) => {
      const { agent } = await setUpAgent(protocol, () => reply);
      expect((await agent.run('Go')).error.providerRequestId).toBe('req_7');
    },
  );

  test("streams each call's arguments under the tool's own name", async () => {
    const inputs = [{ note: 'x'.repeat(200) }, { note: 'y' }];
    const chooseReply = ({ tools, toolResults }) =>
      toolResults.length > 0
        ? 'Done'
        : { text: 'First', toolCalls: inputs.map((input) => ({ name: tools[0], input })) };
    const { agent } = await setUpAgent(protocol, chooseReply, { toolNames: ['notes.add'], streamPartials: true });
    const { filterByType } = await collectEvents(agent.stream('Go'));
    const deltas = filterByType('tool_input_delta');
    const streamed = filterByType('tool_use').map(({ id }) =>
      deltas.flatMap((event) => (event.id === id ? event.delta : [])),
    );
    expect(streamed.map((fragments) => JSON.parse(fragments.join('')))).toEqual(inputs);
    expect(new Set(deltas.map(({ name }) => name))).toEqual(new Set(['notes.add']));
  });
});

test('prices one-hour cache writes, five-minute writes and server-side compaction', async () => {
  const initialUsage = {
    input_tokens: 0,
    cache_creation_input_tokens: 3000,
    cache_creation: { ephemeral_1h_input_tokens: 1000 },
  };
  const iterations = [
    { type: 'compaction', input_tokens: 500, output_tokens: 100 },
    { type: 'message', output_tokens: 10 },
  ];
  const reply = createAnthropicReply([{ type: 'text', text: 'Hi' }], initialUsage, { output_tokens: 10, iterations });
  const { agent } = await setUpAgent('anthropic', () => reply, { model: 'claude-opus-5-5' });
  expect((await agent.run('Go')).usage).toMatchObject({
    inputTokens: 3500,
    outputTokens: 110,
    cacheWrite1hTokens: 1000,
    costUsd: expect.closeTo((1000 * 8 + 2000 * 5 + 500 * 4 + 110 * 20) / 1e6, 9),
  });
});

test("selects the price tier by the prompt's size, and not by the sum over server tool calls", async () => {
  const blocks = [
    { type: 'server_tool_use', id: 's', name: 'web_search', input: {} },
    { type: 'text', text: 'Hi' },
  ];
  const reply = createAnthropicReply(blocks, { input_tokens: 60_000 }, { input_tokens: 180_000, output_tokens: 0 });
  const { agent } = await setUpAgent('anthropic', () => reply, { model: 'claude-haiku-5-5' });
  expect((await agent.run('Go')).usage.costUsd).toBeCloseTo(0.018, 9);
});

test('a time-of-day price changes during the life of an agent', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2027-02-03T03:59:00Z') });
  onTestFinished(() => vi.useRealTimers());
  const chooseReply = () => ({ text: 'Hi', usage: { inputTokens: 0, outputTokens: 1_000_000 } });
  const { agent } = await setUpAgent('chat', chooseReply, { provider: { type: 'deepseek' }, model: 'deepseek-flash' });
  const peakCost = (await agent.run('Go')).usage.costUsd;
  vi.setSystemTime(Date.parse('2027-02-03T04:01:00Z'));
  expect([peakCost, (await agent.run('Go')).usage.costUsd]).toEqual([1.2, 0.6]);
});

test('lists the models that only the model table has, with a long-context tier', async () => {
  const models = await createProvider({ type: 'openai', apiKey: 'unused' }).listModels();
  expect(models.find(({ id }) => id === 'gpt-6.1-terra')).toMatchObject({
    maxContextTokens: 1_050_000,
    price: { input: 1, output: 5, tiers: [{ aboveInputTokens: 272_000, input: 2, output: 7.5 }] },
  });
  expect(models.filter(({ id }) => id.includes('claude'))).toEqual([]);
});

test.each([
  [{ status: 409 }, 2],
  [{ status: 400, body: { error: { code: 'tool_use_failed', failed_generation: 'the prompt is too long' } } }, 2],
  [{ status: 400, headers: { 'x-should-retry': 'true' } }, 2],
  [{ status: 503, headers: { 'x-should-retry': 'false' } }, 1],
  [{ status: 400, body: { error: { message: 'No', param: 'service_tier' } } }, 1],
])('the error %j leads to %i calls', async (fault, callCount) => {
  const { agent, server } = await setUpAgent('chat', replyInOrder({ fault }));
  expect([(await agent.run('Go')).status, server.requests.length]).toEqual([
    callCount === 2 ? 'succeeded' : 'failed',
    callCount,
  ]);
});
