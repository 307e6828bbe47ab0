import { createAgent, createSecretRedactor } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool, drainStream, filterByType } from '@longhaul/test-support/sessions';
import { expect, it } from 'vitest';

const tools = [createRecordingTool('look', { kind: 'readonly' })];
const outputFormat = {
  type: 'object',
  properties: { title: { type: 'string' }, total: { type: 'number' } },
  required: ['total'],
};

it.each([
  ['required', ['required', undefined]],
  [{ name: 'look' }, [{ name: 'look' }, undefined]],
  ['none', ['none', 'none']],
])('sends toolChoice %j on two turns as %j', async (toolChoice, expected) => {
  const provider = scriptedModel([callTools('look'), 'Done.']);
  await createAgent({ provider, model: 'test', tools, toolChoice }).run('Go');
  expect(provider.requests.map((request) => request.toolChoice)).toEqual(expected);
});

it('fails a request whose toolChoice names no offered tool', async () => {
  const { error } = await createAgent({
    provider: scriptedModel([]),
    model: 'test',
    tools,
    toolChoice: { name: 'pay' },
  }).run('Go');
  expect(error).toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringContaining('pay') });
});

it('streams redacted tool arguments under the id of the call, and the partial output', async () => {
  const secret = 'key-0123456789abcdef';
  const streamCall = (_, { onToolInput }) => {
    for (const delta of ['{"q":"key-01234', '56789abcdef"}']) onToolInput({ index: 0, name: 'look', delta });
    return callTools(['look', { q: secret }]);
  };
  const provider = scriptedModel([streamCall, { text: ['{"title":"Inv', 'oice","total":1', '2}'] }]);
  const agent = createAgent({
    provider,
    model: 'test',
    tools,
    outputFormat,
    streamPartials: true,
    redactor: createSecretRedactor([secret]),
  });
  const events = await drainStream(agent.stream('Go'));

  const deltas = filterByType(events, 'tool_input_delta');
  expect(deltas.map(({ delta }) => delta).join('')).toBe('{"q":"[REDACTED]"}');
  expect(new Set(deltas.map(({ id }) => id))).toEqual(new Set([filterByType(events, 'tool_use')[0].id]));
  expect(filterByType(events, 'output_partial').map(({ output }) => output)).toEqual([
    { title: 'Inv' },
    { title: 'Invoice' },
    { title: 'Invoice', total: 12 },
  ]);
});

it.each([
  ['a preamble part', ['Let me add it up.', '{"total":7}']],
  ['a think block', ['<think>{"total":1}?</think>\n```json\n{"total":7}\n```']],
  ['a split between parts', ['{"total"', ':7}']],
])('parses structured output with %s', async (_, texts) => {
  const provider = {
    id: 'test',
    generate: async () => ({ content: texts.map((text) => ({ type: 'text', text })), finishReason: 'stop' }),
  };
  expect(await createAgent({ provider, model: 'test', outputFormat }).run('Go')).toMatchObject({
    output: { total: 7 },
    turns: 1,
  });
});
