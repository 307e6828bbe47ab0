import { createAgent, getText, ProviderError } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool } from '@longhaul/test-support/sessions';
import { expect, it } from 'vitest';

const FILLER = 'filler '.repeat(600);
const serializeMessages = (request) => JSON.stringify(request.messages);
const createError = () => ({ error: new ProviderError('Rejected', { failureClass: 'permanent', status: 400 }) });

/** Sends enough messages to cause several compactions. */
async function runLongSession(summarize, options = {}) {
  const provider = scriptedModel((request) => (request.purpose === 'summary' ? summarize(request) : FILLER));
  const agent = createAgent({ provider, model: 'test', maxContextTokens: 8_000, ...options });
  const runs = [];
  for (let index = 0; index < 14; index++) runs.push(await agent.run(`Step ${index}`, { sessionId: 'long' }));
  const summaries = provider.requests.filter(({ purpose }) => purpose);
  return { runs, summaries, turns: provider.requests.filter(({ purpose }) => !purpose) };
}

it.each([
  ['is cut off', () => ({ text: 'HALF OF A SUMM', finishReason: 'length' })],
  ['is a refusal', () => ({ text: 'HALF OF A SUMM', finishReason: 'refusal' })],
  [
    'is rejected for its transcript',
    (request) => (serializeMessages(request).includes('filler') ? createError() : 'HALF OF A SUMM'),
  ],
])('compacts without the model when the summary %s', async (_, summarize) => {
  const { runs, turns } = await runLongSession(summarize);
  expect(new Set(runs.map(({ status }) => status))).toEqual(new Set(['succeeded']));
  expect(turns.some((request) => serializeMessages(request).includes('HALF OF'))).toBe(false);
  expect(serializeMessages(turns.at(-1))).toContain('were removed to fit');
});

it('drops nothing when every summary request is rejected, which points to the configuration', async () => {
  const { runs, turns } = await runLongSession(createError);
  expect(runs.at(-1).error.code).toBe('COMPACTION_FAILED');
  expect(turns.some((request) => serializeMessages(request).includes('were removed'))).toBe(false);
});

it('sends providerOptions with the summary, and not a low maxOutputTokens', async () => {
  const { summaries } = await runLongSession(() => 'Summary.', {
    providerOptions: { region: 'eu' },
    maxOutputTokens: 1_500,
  });
  expect(summaries[0]).toMatchObject({ providerOptions: { region: 'eu' }, maxOutputTokens: undefined });
});

it('gives the summariser every character of a message that is longer than a chunk', async () => {
  const provider = scriptedModel(({ purpose }) => (purpose ? 'Summary.' : FILLER.repeat(2)));
  const agent = createAgent({ provider, model: 'test', maxContextTokens: 8_000 });
  for (const text of ['𝒳'.repeat(3_500), 'Next', 'Last']) await agent.run(text, { sessionId: 'long' });
  const chunks = provider.requests.filter(({ purpose }) => purpose).map(({ messages }) => getText(messages[0].content));
  expect([chunks.length > 1, chunks.join('').match(/𝒳/gu).length]).toEqual([true, 3_500]);
});

it('keeps a pinned result through the compactions of its request, and not after it', async () => {
  const rules = `${'Check twice. '.repeat(150)}NEVER DELETE. ${'Check twice. '.repeat(150)}`;
  const tools = [
    createRecordingTool('rules', { kind: 'readonly', pinsResult: true, execute: () => rules }),
    createRecordingTool('work', { kind: 'readonly' }),
  ];
  let turn = 0;
  const provider = scriptedModel(({ purpose }) =>
    purpose ? 'Summary.' : ++turn % 20 === 0 ? 'Done.' : { text: FILLER, ...callTools(turn === 1 ? 'rules' : 'work') },
  );
  const agent = createAgent({ provider, model: 'test', maxContextTokens: 10_000, tools });
  await agent.run('Go', { sessionId: 'long' });
  const turns = provider.requests.filter(({ purpose }) => !purpose).slice(1);
  expect(provider.requests.length - turns.length).toBeGreaterThan(2);
  expect(turns.map((request) => serializeMessages(request).split('NEVER DELETE').length - 1)).toEqual(
    turns.map(() => 1),
  );
  await agent.run('Something else', { sessionId: 'long' });
  expect(serializeMessages(provider.requests.at(-1))).not.toContain('NEVER DELETE');
});
