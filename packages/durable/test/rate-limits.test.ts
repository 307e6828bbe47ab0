import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createAgent, defineTool, ProviderError } from '@longhaul/sdk';
import { createTestClock, scriptedModel } from '@longhaul/sdk/testing';
import { createClient, createWorker, MemoryDurableEventStore } from '../src/index.ts';
import { createRateLimiter } from '../src/rate-limits/fleet-rate-limiter.ts';
import { describeEachStore, waitUntil } from './fleet-fixture.ts';
import { closeAfterTest } from './support.ts';

const NEXT_WINDOW_MS = 61_000;
const logger = { debug() {}, info() {}, warn() {}, error() {} };
const createReply = (inputTokens) => ({ text: 'OK', usage: { inputTokens, outputTokens: 0 } });

/** Runs agent `x` on a clock that moves only in `clock.advance`. `waitForQueued` resolves once a call waits in the store. */
function createFixture(store, script, rateLimits, agentOptions = {}) {
  const clock = createTestClock();
  const model = scriptedModel(script);
  const swap = vi.spyOn(store, 'swapLimiterRecord');
  const client = closeAfterTest(createClient({ store, logger }));
  const startWorker = async () => {
    const agents = [createAgent({ id: 'x', provider: model, model: 'm', ...agentOptions })];
    const worker = createWorker({ store, agents, clock, logger, rateLimits, executionLease: { ttlMs: 3_600_000 } });
    onTestFinished(() => worker.stop());
    await worker.start();
    return worker;
  };
  const sendInput = (sessionId, text = 'Hi') => client.send({ agentId: 'x', sessionId }, text);
  const runInput = async (...input) => client.result(await sendInput(...input));
  const waitForQueued = () => {
    swap.mockClear();
    return waitUntil(() => expect(swap.mock.settledResults.at(-1).value.body).toContain('workerId'));
  };
  return { clock, model, client, swap, startWorker, sendInput, runInput, waitForQueued };
}

describeEachStore((createFleet) => {
  it('delays a call until its tokens fit, counting what an earlier worker used', async () => {
    const limits = [{ provider: 'scripted', model: 'm', tokensPerMinute: 10_000 }];
    const fixture = createFixture(createFleet().openStore(), () => createReply(9_500), limits);
    const first = await fixture.startWorker();
    await fixture.runInput('a');
    await first.stop();

    await fixture.startWorker();
    const result = fixture.runInput('b');
    await fixture.waitForQueued();
    expect(fixture.model.requests).toHaveLength(1);
    await fixture.clock.advance(NEXT_WINDOW_MS);
    expect(await result).toMatchObject({ status: 'succeeded' });
  });
});

describe('a worker with rateLimits', () => {
  const ONE_REQUEST = [{ provider: 'scripted', requestsPerMinute: 1 }];
  const createMemoryFixture = (...parameters) => createFixture(new MemoryDurableEventStore(), ...parameters);
  const countReserved = ({ mock }, unit) =>
    Object.values(JSON.parse(mock.lastCall[1].body))
      .flatMap(({ buckets }) => buckets)
      .reduce((sum, bucket) => sum + bucket[unit], 0);

  it.each([undefined, [{ provider: 'other', requestsPerMinute: 1 }], [{ ...ONE_REQUEST[0], model: 'other' }]])(
    'makes no store call for the limits %j, and warns once if there are any',
    async (limits) => {
      const { startWorker, runInput, swap } = createMemoryFixture(() => 'OK', limits);
      const warn = vi.spyOn(logger, 'warn').mockClear();
      await startWorker();
      await Promise.all([runInput('a'), runInput('b')]);
      expect(warn.mock.calls.map(([message]) => message)).toEqual(
        limits ? [expect.stringContaining('provider "scripted" and model "m"')] : [],
      );
      expect(swap).not.toHaveBeenCalled();
    },
  );

  it('counts subagents, summaries, fallbacks and repeated calls of middleware', async () => {
    const read = defineTool({ name: 'read', description: 'Reads.', kind: 'readonly', execute: () => 'text' });
    const createResponse = ({ model, purpose, messages }) => {
      if (model === 'm') return { error: new ProviderError('No credit.', { failureClass: 'quota' }) };
      const toolCalls = [{ name: 'Task', input: { subagent_type: 'helper', prompt: 'Help' } }];
      if (messages.at(-1).content === 'Delegate') return { toolCalls, usage: { inputTokens: 7, outputTokens: 0 } };
      return { text: purpose ? 'Summary.' : 'word '.repeat(3_000), usage: { inputTokens: 7, outputTokens: 0 } };
    };
    const provider = scriptedModel(createResponse);
    const { startWorker, runInput, swap } = createMemoryFixture([], [{ ...ONE_REQUEST[0], requestsPerMinute: 999 }], {
      provider,
      fallbacks: [{ provider, model: 'fallback' }],
      tools: [read],
      agents: { helper: { description: 'Helps.' } },
      maxContextTokens: 8_000,
      middleware: { model: [(_, next) => next().then(() => next())] },
    });
    const worker = await startWorker();
    for (const text of ['Delegate', ...Array(8).fill('More')]) await runInput('a', text);
    await worker.stop();
    const calls = provider.requests;
    expect(new Set(calls.map(({ sessionId }) => sessionId)).size).toBe(2);
    expect(calls.map(({ purpose }) => purpose)).toContain('summary');
    expect(countReserved(swap, 'requests')).toBe(calls.length);
  });

  it('replaces the estimate with the usage, and refunds a call that middleware answers', async () => {
    const cached = { content: [{ type: 'text', text: 'Cached' }], finishReason: 'stop' };
    const middleware = { model: [(request, next) => (request.sessionId === 'cached' ? cached : next())] };
    const script = [{ text: 'OK', usage: { inputTokens: 70, outputTokens: 7 } }];
    const { startWorker, runInput, swap } = createMemoryFixture(
      script,
      [{ provider: 'scripted', tokensPerMinute: 9_000 }],
      { middleware },
    );
    const worker = await startWorker();
    await Promise.all([runInput('a'), runInput('cached')]);
    await worker.stop();
    expect([countReserved(swap, 'requests'), countReserved(swap, 'tokens')]).toEqual([1, 77]);
  });

  it('aborts a request that waits', async () => {
    const { startWorker, runInput, waitForQueued, client, model } = createMemoryFixture(() => 'OK', ONE_REQUEST);
    await startWorker();
    await runInput('a');
    const result = runInput('b');
    await waitForQueued();
    await client.abort({ sessionId: 'b' });
    expect(await result).toMatchObject({ status: 'aborted' });
    expect((await result).usage.incomplete).toBeUndefined();
    expect(model.requests).toHaveLength(1);
  });

  it('hands off a request that waits', async () => {
    const { startWorker, runInput, waitForQueued, clock } = createMemoryFixture(() => 'OK', ONE_REQUEST);
    const worker = await startWorker();
    await runInput('a');
    const result = runInput('b');
    await waitForQueued();
    await worker.stop();
    await clock.advance(NEXT_WINDOW_MS);
    await startWorker();
    expect(await result).toMatchObject({ status: 'succeeded', turns: 1 });
  });

  it('fails a call that can never fit, and names the limit', async () => {
    const { startWorker, runInput } = createMemoryFixture(['OK'], [{ provider: 'scripted', tokensPerMinute: 500 }]);
    await startWorker();
    expect((await runInput('a', 'word '.repeat(1_000))).error).toMatchObject({
      code: 'RATE_LIMIT_TOO_LOW',
      message: expect.stringContaining('"tokensPerMinute":500'),
    });
    expect(await runInput('b')).toMatchObject({ status: 'succeeded' });
  });

  it.each([
    [[{ provider: 'a' }], '"rateLimits.0" must set "requestsPerMinute" or "tokensPerMinute"'],
    [[{ tokensPerMinute: 1 }], '"rateLimits.0.provider" is required'],
    [[{ provider: 'a', tokensPerMinute: 0 }], '"rateLimits.0.tokensPerMinute"'],
    [[...ONE_REQUEST, ...ONE_REQUEST], '"rateLimits.1" has the same'],
  ])('rejects %j', async (limits, message) => {
    await expect(createMemoryFixture([], limits).startWorker()).rejects.toMatchObject({
      code: 'CONFIG_INVALID',
      message: expect.stringContaining(message),
    });
  });
});

describe('the limiters of two workers', () => {
  /** `reserveTokens` returns an object whose `reservation` is set once the call is admitted. */
  function createLimiters(limits) {
    const [store, clock, controller] = [
      new MemoryDurableEventStore(),
      createTestClock({ now: 1e12 }),
      new AbortController(),
    ];
    onTestFinished(() => controller.abort());
    const limiters = ['a', 'b'].map((workerId) =>
      createRateLimiter({ store, policy: { clock, timeoutMs: 1e9 }, logger, workerId }, limits),
    );
    const advanceTime = async (durationMs) => {
      for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += 1_000) await clock.advance(1_000);
    };
    const reserveTokens = async (index, inputTokens, model = 'm') => {
      const call = {};
      limiters[index]
        .reserveCapacity({ provider: 'p', model, inputTokens, maxOutputTokens: 0 }, controller.signal)
        .then(
          (reservation) => (call.reservation = reservation),
          () => {},
        );
      await limiters[index].flushUpdates();
      await clock.advance(0);
      return call;
    };
    return { store, advanceTime, reserveTokens };
  }
  const countAdmitted = (calls) => calls.filter((call) => call.reservation).length;

  it('both pause after one receives a 429, and then send at an even rate', async () => {
    const { advanceTime, reserveTokens } = createLimiters([{ provider: 'p', requestsPerMinute: 60 }]);
    const error = new ProviderError('Slow down.', { failureClass: 'rate_limited', retryAfterMs: 5_000 });
    (await reserveTokens(0, 1)).reservation.settleCall({ error });
    const calls = [];
    for (let index = 0; index < 20; index++) calls.push(await reserveTokens(1, 1));
    await advanceTime(4_000);
    expect(countAdmitted(calls)).toBe(0);
    await advanceTime(6_000);
    expect(countAdmitted(calls)).toBe(6);
  });

  it('count a call from the time that the provider responded to it', async () => {
    const { advanceTime, reserveTokens } = createLimiters([{ provider: 'p', requestsPerMinute: 1 }]);
    const { reservation } = await reserveTokens(0, 1);
    await advanceTime(4_000);
    reservation.markReceived();
    await advanceTime(20_000);
    reservation.settleCall({});
    const next = await reserveTokens(1, 1);
    await advanceTime(40_000);
    expect(countAdmitted([next])).toBe(0);
    await advanceTime(1_000);
    expect(countAdmitted([next])).toBe(1);
  });

  it("do not let one's small calls overtake the other's large one", async () => {
    const { advanceTime, reserveTokens } = createLimiters([{ provider: 'p', tokensPerMinute: 1_000 }]);
    await reserveTokens(0, 400);
    const large = await reserveTokens(1, 700);
    await advanceTime(1_000);
    const small = await reserveTokens(0, 10);
    await advanceTime(59_000);
    expect(countAdmitted([large, small])).toBe(0);
    await advanceTime(3_000);
    expect(countAdmitted([large, small])).toBe(2);
  });

  it("apply a model's limit and its provider's together, without delaying other models", async () => {
    const { reserveTokens } = createLimiters([
      { provider: 'p', requestsPerMinute: 2 },
      { provider: 'p', model: 'm', requestsPerMinute: 1 },
    ]);
    const calls = [];
    for (const [index, model] of ['m', 'm', 'n', 'n'].entries()) calls.push(await reserveTokens(index % 2, 1, model));
    expect(calls.map((call) => call.reservation !== undefined)).toEqual([true, false, true, false]);
  });

  it('replace a damaged record, and admit nothing while the store fails', async () => {
    const { store, advanceTime, reserveTokens } = createLimiters([{ provider: 'p', requestsPerMinute: 1 }]);
    await store.swapLimiterRecord('p', { revision: 'r', body: '{"null":' }, undefined);
    const swap = vi.spyOn(store, 'swapLimiterRecord').mockRejectedValue(new ProviderError('Down.', {}));
    const call = await reserveTokens(0, 1);
    await advanceTime(2_000);
    expect(countAdmitted([call])).toBe(0);
    swap.mockRestore();
    await advanceTime(1_000);
    expect(countAdmitted([call])).toBe(1);
  });
});
