import { expect, it } from 'vitest';
import { createSystemClock } from '@longhaul/core/internal';
import { createAgent, MemoryDurableEventStore, ProviderError } from '@longhaul/sdk';

const countTokens = ({ messages }) => JSON.stringify(messages.map(({ content }) => content)).length / 4;
const createReply = (usage?) => ({ content: [{ type: 'text', text: 'OK' }], finishReason: 'stop', usage });

/** Returns a function that sends one message through a new agent, so that only the log carries state over. */
function createSender(generate, options = {}) {
  const durableEventStore = new MemoryDurableEventStore();
  const provider = { id: 'test', generate, retry: { maxAttempts: 1 } };
  return (text) =>
    createAgent({ provider, model: 'main', durableEventStore, ...options }).run(text, { sessionId: 's' });
}

it('compacts by the calibrated token count after a reopen', async () => {
  const counts = [];
  const generate = async (request) => {
    const inputTokens = Math.round(countTokens(request) * 2.5);
    if (!request.purpose) counts.push(inputTokens);
    return createReply({ inputTokens, outputTokens: 1 });
  };
  const send = createSender(generate, { maxContextTokens: 10_000 });
  for (let index = 0; index < 20; index++) await send('word '.repeat(300));
  expect(counts).toHaveLength(20);
  expect(Math.max(...counts)).toBeLessThan(10_000);
});

it('stays below the size at which a model overflowed after a reopen', async () => {
  let overflowCount = 0;
  const send = createSender(async (request) => {
    if (countTokens(request) <= 4_000) return createReply();
    overflowCount++;
    throw new ProviderError('Too long', { failureClass: 'context_overflow' });
  });
  for (let index = 0; index < 40; index++) expect((await send('word '.repeat(300))).status).toBe('succeeded');
  expect(overflowCount).toBe(1);
});

it('tries the active fallback first after a reopen, for five minutes', async () => {
  const models = [];
  let now = 0;
  const clock = { ...createSystemClock(), now: () => now };
  const generate = async ({ model }) => {
    models.push(model);
    if (model === 'main') throw new ProviderError('Unavailable', { failureClass: 'transient' });
    return createReply();
  };
  const send = createSender(generate, { fallbacks: [{ model: 'backup' }], clock });
  for (now of [0, 299_000, 301_000]) await send('Hello');
  expect(models).toEqual(['main', 'backup', 'backup', 'main', 'backup']);
});
