import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createLatch, drainStream, never } from '@longhaul/test-support/sessions';
import { expect, it } from 'vitest';

const price = { input: 2, output: 4 };
const reply = { text: 'Done.', usage: { inputTokens: 500_000, outputTokens: 0 } };
const createProvider = (describeModel) => ({ ...scriptedModel(() => reply), describeModel });

it('asks describeModel again after it failed, and caches its first success', async () => {
  let callCount = 0;
  const provider = createProvider(async (id) => {
    if (++callCount === 1) throw new Error('catalog offline');
    return { id, provider: 'test', price };
  });
  const agent = createAgent({ provider, model: 'test', limits: { maxCostUsd: 5 } });

  const { error } = await agent.run('First');
  expect(error).toMatchObject({ code: 'PROVIDER_ERROR', message: expect.stringContaining('catalog offline') });
  expect((await agent.run('Second')).usage.costUsd).toBe(1);
  await agent.run('Third');
  expect(callCount).toBe(2);
});

it('succeeds without a cost when describeModel throws synchronously and no cost limit is set', async () => {
  const provider = createProvider(() => {
    throw new Error('not implemented by this gateway');
  });
  const { status, usage } = await createAgent({ provider, model: 'test' }).run('Go');
  expect([status, usage.inputTokens, usage.costUsd]).toEqual(['succeeded', 500_000, undefined]);
});

it.each([
  ['before the call, for compaction', { maxContextTokens: 1_000_000 }],
  ['before the call, for a cost limit', { limits: { maxCostUsd: 5 } }],
  ['after the call, for its cost', {}],
])('aborts while describeModel hangs %s', async (_, options) => {
  const called = createLatch();
  const provider = createProvider(() => (called.open(), never));
  const controller = new AbortController();
  const stream = createAgent({ provider, model: 'test', ...options }).stream('Go', { signal: controller.signal });
  await called.opened;
  controller.abort();
  expect((await drainStream(stream)).at(-1).code).toBe('ABORTED');
});
