import { createAgent, getText, MemoryDurableEventStore, ProviderError } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool, drainStream, filterByType } from '@longhaul/test-support/sessions';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';

const logger = { debug() {}, info() {}, warn() {}, error() {} };
const sessionId = 'chat';
const createText = (text) => ({ type: 'text', text });
const createImage = (label) => ({ type: 'image', mediaType: 'image/png', data: `iVBORw0KGgoA${label}` });
const createRefusal = (options = {}) => ({
  error: new ProviderError('E7719 upstream rejected the request', {
    failureClass: 'permanent',
    status: 400,
    ...options,
  }),
});
const serializeMessages = ({ messages }) => JSON.stringify(messages);

function createFixture(respond, options = {}) {
  const provider = scriptedModel(respond);
  const agent = createAgent({
    provider,
    model: 'test',
    logger,
    durableEventStore: new MemoryDurableEventStore(),
    ...options,
  });
  return {
    agent,
    provider,
    send: (content) => agent.run(content, { sessionId }),
    getLastPrompt: () => serializeMessages(provider.requests.at(-1)),
  };
}

it('answers a plain message wherever refused parts lie in the history, and drops only those', async () => {
  const position = fc.constantFrom(
    'userText',
    'userImage',
    'reasoning',
    'preamble',
    'arguments',
    'resultText',
    'resultImage',
    'answer',
  );
  const planted = fc.uniqueArray(fc.tuple(fc.nat(5), position), { minLength: 1, maxLength: 3, selector: String });
  const property = fc.asyncProperty(planted, fc.constantFrom(400, 422), async (positions, status) => {
    const refusedLabels = positions.map(([round, name]) => `${name}${round}X`);
    const labels = [];
    let round = 0;
    let isRefusing = false;
    const createLabel = (name) => labels[labels.push(`${name}${round}X`) - 1];
    const tools = [
      createRecordingTool('look', {
        kind: 'readonly',
        execute: () => [createText(createLabel('resultText')), createImage(createLabel('resultImage'))],
      }),
    ];
    const { send, provider, getLastPrompt } = createFixture(
      (request) => {
        if (isRefusing)
          return refusedLabels.some((label) => serializeMessages(request).includes(label))
            ? createRefusal({ status })
            : 'Fine.';
        if (request.messages.at(-1).role === 'tool') return createLabel('answer');
        return {
          thinking: createLabel('reasoning'),
          text: createLabel('preamble'),
          ...callTools(['look', { query: createLabel('arguments') }]),
        };
      },
      { tools },
    );
    for (; round <= 5; round++)
      await send([createText(createLabel('userText')), createImage(createLabel('userImage'))]);

    isRefusing = true;
    const callCountBefore = provider.requests.length;
    expect((await send('Hello')).status).toBe('succeeded');
    expect(new Set(labels.filter((label) => !getLastPrompt().includes(label)))).toEqual(new Set(refusedLabels));
    expect(provider.requests.length - callCountBefore).toBeLessThanOrEqual(4 + 7 * refusedLabels.length);

    const callCountAfter = provider.requests.length;
    await send('Again');
    expect(provider.requests.length).toBe(callCountAfter + 1);
  });
  await fc.assert(property, { seed: 20270108, numRuns: 100 });
});

describe('the current input', () => {
  it.each([
    ['text', 'forbidden words'],
    ['image', [createText('Describe it'), createImage('forbidden')]],
  ])('fails its request when its %s is refused, and no later one', async (type, content) => {
    const { agent, send, getLastPrompt } = createFixture((request) =>
      serializeMessages(request).includes('forbidden') ? createRefusal() : 'Fine.',
    );
    await send('First');
    const events = await drainStream(agent.stream(content, { sessionId }));
    expect(events.at(-1)).toMatchObject({ code: 'INPUT_REFUSED', message: expect.stringContaining(`the ${type} of`) });
    expect(filterByType(events, 'content_excluded')).toMatchObject([
      { parts: [{ type }], reason: expect.stringContaining('E7719') },
    ]);
    expect([(await send('Third')).status, getLastPrompt()]).toEqual(['succeeded', expect.stringContaining('First')]);
  });

  it.each([
    [['GOOD', 'BAD'], 'succeeded'],
    [['BAD'], 'failed'],
  ])('with the attachments %j, of which the error names one, ends as %s', async (labels, status) => {
    const { send, provider } = createFixture((request) => {
      const refusedParts = [{ messageId: request.messages[0].id, partIndex: labels.length }];
      return serializeMessages(request).includes('BAD') ? createRefusal({ refused: 'media', refusedParts }) : 'Fine.';
    });
    expect((await send([createText('Compare'), ...labels.map(createImage)])).status).toBe(status);
    expect(provider.requests.filter(({ purpose }) => purpose)).toEqual([]);
  });
});

it.each([
  ['unexplained', {}, 4],
  ['marked as configuration', { refused: 'configuration' }, 1],
])('excludes nothing after a refusal of every request that is %s', async (_, options, callCount) => {
  let isMisconfigured = false;
  const { send, provider, getLastPrompt } = createFixture(() => (isMisconfigured ? createRefusal(options) : 'Fine.'));
  await send([createText('Keep me'), createImage('KEPT')]);
  isMisconfigured = true;
  expect((await send('Second')).error).toMatchObject({
    code: 'PROVIDER_ERROR',
    message: expect.stringContaining('E7719'),
  });
  expect(provider.requests).toHaveLength(1 + callCount);
  isMisconfigured = false;
  await send('Third');
  expect(getLastPrompt()).toMatch(/Keep me.*KEPT.*Second/);
});

it.each([413, 400])('drops the oldest media first when a %d refuses the size of the request', async (status) => {
  let maxImages = Infinity;
  const getLabels = (prompt) => prompt.match(/SHOT\d/g) ?? [];
  const { send, getLastPrompt } = createFixture((request) =>
    getLabels(serializeMessages(request)).length > maxImages ? createRefusal({ status }) : 'Fine.',
  );
  for (let index = 0; index < 6; index++) await send([createImage(`SHOT${index}`)]);
  maxImages = 4;
  expect((await send([createImage('SHOT6')])).status).toBe('succeeded');
  expect(getLabels(getLastPrompt())).toEqual(['SHOT3', 'SHOT4', 'SHOT5', 'SHOT6']);
});

it('drops 150 images for a text-only model in a bounded number of calls, and keeps the text', async () => {
  let isTextOnly = false;
  const { send, provider, getLastPrompt } = createFixture(
    (request) => (isTextOnly && serializeMessages(request).includes('"image"') ? createRefusal() : 'Fine.'),
    { compaction: false },
  );
  await send([createText('Album'), ...Array.from({ length: 150 }, () => createImage('AAAA'))]);
  isTextOnly = true;
  expect([(await send('Hello')).status, getLastPrompt()]).toEqual(['succeeded', expect.stringContaining('Album')]);
  expect(provider.requests.length).toBeLessThan(80);
});

it('removes the oldest messages when the sequence is refused and no part is', async () => {
  let maxMessages = Infinity;
  const { send, provider } = createFixture(({ messages }) =>
    messages.length > maxMessages ? createRefusal() : 'Fine.',
  );
  for (const text of ['One', 'Two', 'Three']) await send(text);
  maxMessages = 5;
  await send('Four');
  expect(provider.requests.at(-1).messages.map(({ content }) => getText(content))).toEqual([
    'Two',
    'Fine.',
    'Three',
    'Fine.',
    'Four',
  ]);
});

it('excludes nothing when a 500 ends during the search', async () => {
  let failureCount = 0;
  const { send, getLastPrompt } = createFixture(() =>
    failureCount-- > 0 ? createRefusal({ status: 500, failureClass: 'transient' }) : 'Fine.',
  );
  await send([createImage('KEPT')]);
  failureCount = 4;
  expect([(await send('Hello')).status, getLastPrompt()]).toEqual(['succeeded', expect.stringContaining('KEPT')]);
});

describe('a response that is a refusal', () => {
  const refuseIfPresent = (request) =>
    serializeMessages(request).includes('forbidden') ? { text: 'No.', finishReason: 'refusal' } : 'Fine.';

  it('stops its own request, and is isolated when it would stop the next', async () => {
    const { send, getLastPrompt } = createFixture(refuseIfPresent);
    await send('First');
    for (const text of ['forbidden', 'still forbidden'])
      expect(await send(text)).toMatchObject({ stopReason: 'refusal', text: 'No.' });
    expect([(await send('Hello')).text, getLastPrompt()]).toEqual(['Fine.', expect.stringContaining('First')]);
  });

  it('goes to the first fallback that has onRefusal, with the settings of that fallback', async () => {
    const [skipped, chosen] = [scriptedModel([]), { ...scriptedModel(['Answered.']), id: 'other' }];
    const fallbacks = [
      { provider: skipped, model: 'a' },
      { provider: chosen, model: 'b', onRefusal: true, thinkingEffort: 'low', providerOptions: { region: 'eu' } },
    ];
    const { send } = createFixture(refuseIfPresent, {
      fallbacks,
      temperature: 0,
      thinkingBudget: 2_000,
      maxOutputTokens: 9_000,
    });
    expect((await send('forbidden')).text).toBe('Answered.');
    expect(chosen.requests).toMatchObject([
      {
        temperature: undefined,
        maxOutputTokens: 9_000,
        thinking: { effort: 'low', budgetTokens: undefined },
        providerOptions: { region: 'eu' },
      },
    ]);
  });
});
