import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { collectEvents, replyInOrder, startServer, setUpAgent, encodeSse, PROTOCOLS } from './fixture.ts';

const PARTIAL = { text: 'half an answer that never ends '.repeat(3), toolCalls: [{ name: 'work' }] };
const createHttpError = (status, error, headers) => ({ fault: { status, body: { error }, headers } });

test.each([
  [
    'a cap that lifts in days',
    createHttpError(429, { message: 'Slow down' }, { 'retry-after': '259200' }),
    259_200_000,
  ],
  [
    'a rate limit that demands payment',
    createHttpError(429, { type: 'rate_limit_error', message: 'Add credits to go on.' }),
    undefined,
  ],
  ['a spent plan', createHttpError(429, { type: 'GoUsageLimitError', message: 'Limit reached' }), undefined],
])('%s is not retried, and falls back', async (_name, reply, retryAfterMs) => {
  const { agent, definition, server } = await setUpAgent('chat', () => reply);
  const { error } = await agent.run('Go');
  expect([error.failureClass, error.retryAfterMs, server.requests.length]).toEqual(['quota', retryAfterMs, 1]);
  const spare = await startServer(() => 'From the spare');
  const withSpare = createAgent({ ...definition, fallbacks: [{ provider: spare.config(), model: 'spare' }] });
  expect([(await withSpare.run('Go')).text, server.requests.length]).toEqual(['From the spare', 2]);
});

test('does not wait for a delay above maxDelayMs, and reports it as retryAfterMs', async () => {
  const limit = createHttpError(429, { message: 'Slow down' }, { 'retry-after': '61' });
  const { agent, server } = await setUpAgent('chat', () => limit, { provider: { retry: undefined } });
  expect((await agent.run('Go')).error).toMatchObject({ failureClass: 'rate_limited', retryAfterMs: 61_000 });
  expect(server.requests).toHaveLength(1);
});

test('a per-minute limit that says "quota" is retried after its delay', async () => {
  const limit = createHttpError(429, {
    message: 'You exceeded your current quota.',
    details: [{ retryDelay: '0.05s' }],
  });
  const { agent } = await setUpAgent('chat', replyInOrder(limit), { provider: { retry: { baseDelayMs: 1 } } });
  const { filterByType, last } = await collectEvents(agent.stream('Go'));
  expect([filterByType('model_retry')[0].failureClass, last.content]).toEqual(['rate_limited', 'Done']);
  expect(filterByType('model_retry')[0].delayMs).toBeGreaterThanOrEqual(50);
});

test.each([
  [502, 'transient', 4],
  [402, 'quota', 1],
])(
  'an error with code %i after comment lines is %s, and never an empty success',
  async (code, failureClass, attempts) => {
    const raw = `: PROCESSING\n\n: PROCESSING\n\n${encodeSse({ error: { code, message: 'Provider returned error' }, choices: [] })}data: [DONE]\n\n`;
    const { agent, server } = await setUpAgent('chat', () => ({ raw }));
    expect(await agent.run('Go')).toMatchObject({ status: 'failed', error: { failureClass } });
    expect(server.requests).toHaveLength(attempts);
  },
);

test('throttling that is labelled an invalid request is retried', async () => {
  const raw = `event: error\n${encodeSse({ type: 'error', error: { type: 'invalid_request_error', message: 'Too many requests, throttled' } })}`;
  const { agent } = await setUpAgent('anthropic', replyInOrder({ raw }));
  expect((await agent.run('Go')).text).toBe('Done');
});

test.each([
  'prompt too long; exceeded max context length by 900 tokens',
  "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens.",
])('compacts after "%s", and never resends the request unchanged', async (message) => {
  let overflowed = false;
  const { agent, server } = await setUpAgent(
    'chat',
    (_conversation, index) => {
      if (index < 6) return { toolCalls: [{ name: 'work' }] };
      if (overflowed) return 'Done';
      overflowed = true;
      return createHttpError(400, { message });
    },
    { output: () => 'line of output\n'.repeat(1000) },
  );
  const { last, filterByType } = await collectEvents(agent.stream('Go'));
  expect([last.content, filterByType('model_retry'), server.refusals]).toEqual(['Done', [], []]);
  expect(server.requests.at(-1).rawBody.length).toBeLessThan(server.requests[6].rawBody.length);
});

test.each([
  [0, 1],
  [6, 2],
])('after %i rounds, fails on an overflow that persists after %i requests', async (rounds, refused) => {
  const overflow = createHttpError(400, { message: 'prompt is too long' });
  const chooseReply = (_conversation, index) => (index < rounds ? { toolCalls: [{ name: 'work' }] } : overflow);
  const { agent, server } = await setUpAgent('chat', chooseReply, { output: () => 'line of output\n'.repeat(1000) });
  expect((await agent.run('Go')).error.failureClass).toBe('context_overflow');
  expect(server.requests).toHaveLength(rounds + refused);
});

test('fails after a bounded number of calls when every signature is refused', async () => {
  const refusal = createHttpError(400, { message: 'Invalid `signature` in `thinking` block' });
  const chooseReply = (_conversation, index) =>
    index === 0 ? { reasoning: 'Hmm', toolCalls: [{ name: 'work' }] } : refusal;
  const { agent, server } = await setUpAgent('anthropic', chooseReply);
  expect([(await agent.run('Go')).error.failureClass, server.requests.length]).toEqual(['permanent', 5]);
});

test('no key or credential header reaches a result, an event, a log line or the store', async () => {
  const provider = { apiKey: 'short-key', headers: { 'x-gateway-token': 'gateway-secret' } };
  const storagePath = createTempDirectory();
  const echo = createHttpError(
    401,
    { message: 'Bad headers: short-key, gateway-secret' },
    { 'set-cookie': 'response-secret' },
  );
  const { agent, logs, server } = await setUpAgent('anthropic', () => echo, { provider, storagePath });
  const { events, last } = await collectEvents(agent.stream('Go'));
  const files = (await readdir(storagePath, { recursive: true, withFileTypes: true })).filter((entry) =>
    entry.isFile(),
  );
  const stored = await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), 'utf8')));
  expect([last.failureClass, server.requests.length]).toEqual(['auth', 1]);
  expect(stored.join()).toContain('Bad headers');
  expect(JSON.stringify([events, logs, stored])).not.toMatch(/short-key|gateway-secret|response-secret/);
});

describe.each(PROTOCOLS)('%s', (wire) => {
  test.each(['error_event', 'cut', 'reset', 'stall'])(
    'after %s, emits model_retry and runs no tool of the failed attempt',
    async (fault) => {
      const provider = fault === 'stall' ? { streamIdleTimeoutMs: 200 } : {};
      const { agent, runs, server } = await setUpAgent(wire, replyInOrder({ ...PARTIAL, fault }), { provider });
      const { events, last } = await collectEvents(agent.stream('Go'));
      const retry = events.findIndex(({ type }) => type === 'model_retry');
      expect(events[retry]).toMatchObject({ failureClass: 'transient' });
      expect([
        (await collectEvents(events.slice(0, retry))).text,
        (await collectEvents(events.slice(retry))).text,
      ]).toEqual([expect.stringMatching(/^half/), 'Done']);
      expect([last.content, runs, server.requests[1].rawBody]).toEqual(['Done', [], server.requests[0].rawBody]);
    },
  );

  test('finishes at the last event although the connection stays open', async () => {
    const { agent } = await setUpAgent(wire, () => ({ text: 'Done', holdOpen: true }));
    expect((await agent.run('Go')).text).toBe('Done');
  });
});

test('a 200-turn run gets the right answer while 30% of calls fail, and runs no tool twice', async () => {
  const FAULTS = ['rate_limit', 'overloaded', 'reset', 'stall', 'cut', 'error_event'];
  let seed = 2027;
  const getRandomNumber = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const injected = [];
  const chooseReply = ({ toolResults }) => {
    const fault = getRandomNumber() < 0.3 ? FAULTS[Math.floor(getRandomNumber() * FAULTS.length)] : undefined;
    if (fault) injected.push(fault);
    if (toolResults.length < 200)
      return { text: 'Next step.', toolCalls: [{ name: 'work', input: { step: toolResults.length } }], fault };
    return { text: `Sum ${toolResults.reduce((sum, { text }) => sum + Number(text), 0)}`, fault };
  };
  // At this test's fault rate, the default `maxAttempts` of 4 would be exhausted on one turn in 120.
  const provider = { streamIdleTimeoutMs: 50, retry: { maxAttempts: 12, baseDelayMs: 1, maxDelayMs: 2 } };
  const { agent, runs, server } = await setUpAgent('anthropic', chooseReply, {
    provider,
    maxTurns: 201,
    output: ({ step }) => String(step),
  });
  expect(await agent.run('Go')).toMatchObject({ status: 'succeeded', text: 'Sum 19900' });
  expect(runs.map(({ input }) => input.step)).toEqual(Array.from({ length: 200 }, (_, step) => step));
  expect([new Set(injected).size, injected.length > 60, server.refusals]).toEqual([6, true, []]);
});
