import Anthropic from '@anthropic-ai/sdk';
import { describe, expect, test } from 'vitest';
import { connectProvider, PROTOCOLS, QUESTION } from './fixture.ts';

const createTools = (length) =>
  Array.from({ length }, (_, index) => ({
    name: `look.${index}`,
    description: 'Look',
    inputSchema: { type: 'object' },
  }));
const tools = createTools(1);
const outputSchema = { type: 'object', properties: { sum: { type: 'number' } }, required: ['sum'] };
const matchConfigError = (text) => ({ code: 'CONFIG_INVALID', message: expect.stringContaining(text) });

async function connectBedrock() {
  const { server } = await connectProvider('anthropic');
  const client = Object.assign(new Anthropic({ apiKey: 'key', baseURL: server.url }), { awsSecretKey: null });
  return {
    ...(await connectProvider('anthropic', undefined, { client, apiKey: undefined, baseUrl: undefined })),
    server,
  };
}

test.each([
  ['openai/gpt-6.1-terra', 'none', 'low'],
  ['anthropic/claude-fable-5.2', 'none', 'low'],
  ['google/gemini-2.5-pro', 'max', 'high'],
  ['gpt-5.2-pro', 'none', 'medium'],
  ['gpt-5-pro-2025-10-06', 'low', 'high'],
  ['gpt-5-mini', 'minimal', 'minimal'],
  ['gpt-5.4', 'max', 'xhigh'],
  ['gpt-5.6-sol', 'minimal', 'low'],
  ['gpt-35-turbo', 'high', undefined],
  ['ft:gpt-4o-mini:acme::1', 'high', undefined],
  ['gpt-oss-120b', 'max', 'max'],
])('%s is sent effort %s as %s', async (model, effort, expected) => {
  const { captureBody } = await connectProvider('chat');
  expect((await captureBody({ model, thinking: { effort } })).reasoning_effort).toBe(expected);
});

test.each([
  ['responses', 'gpt-6-luna', undefined, false],
  ['responses', 'gpt-6-luna', { enabled: false }, true],
  ['responses', 'gpt-5.1', undefined, true],
  ['chat', 'o3', undefined, false],
  ['chat', 'gpt-4.1', { enabled: true }, true],
  ['anthropic', 'claude-opus-4-8', undefined, false],
  ['anthropic', 'claude-haiku-4-5', { enabled: true }, false],
  ['anthropic', 'claude-haiku-4-5', undefined, true],
])(
  'on %s, %s with thinking %j is sent a temperature: %s, or else one warning is logged',
  async (protocol, model, thinking, isSent) => {
    const { captureBody, logs } = await connectProvider(protocol);
    await captureBody({ model, thinking, temperature: 0.2 });
    expect((await captureBody({ model, thinking, temperature: 0.2 })).temperature).toBe(isSent ? 0.2 : undefined);
    expect(logs.filter(({ message }) => message.includes('"temperature" 0.2'))).toHaveLength(isSent ? 0 : 1);
  },
);

describe.each(PROTOCOLS)('%s', (protocol) => {
  test('encodes each toolChoice, and sends none without tools', async () => {
    const { server, captureBody } = await connectProvider(protocol);
    const choices = [];
    for (const toolChoice of ['auto', 'none', 'required', { name: 'look.0' }]) {
      choices.push((await captureBody({ tools, toolChoice })).tool_choice);
    }
    const [name] = server.requests[0].tools;
    const expected = {
      anthropic: [undefined, { type: 'none' }, { type: 'any' }, { type: 'tool', name }],
      responses: [undefined, 'none', 'required', { type: 'function', name }],
      chat: [undefined, 'none', 'required', { type: 'function', function: { name } }],
    };
    expect(choices).toEqual(expected[protocol]);
    expect((await captureBody({ toolChoice: 'none' })).tool_choice).toBeUndefined();
  });

  test('a summary keeps providerOptions, except tools and output formats', async () => {
    const format = { type: 'json_object' };
    const providerOptions = {
      region: 'eu',
      tools: [{ type: 'web_search', name: 'web_search' }],
      tool_choice: 'required',
      response_format: format,
      text: { format, verbosity: 'low' },
    };
    const body = await (await connectProvider(protocol)).captureBody({ purpose: 'summary', providerOptions });
    expect([body.region, body.text]).toEqual(['eu', { verbosity: 'low' }]);
    expect(JSON.stringify(body)).not.toMatch(/tool|format/);
  });
});

test.each([
  ['anthropic', { model: 'claude-opus-5-6', tools, toolChoice: 'required' }, 'rejects a forced tool call'],
  [
    'anthropic',
    { model: 'claude-haiku-4-5', tools, toolChoice: 'required', thinking: { enabled: true } },
    'thinking budget',
  ],
  [
    'anthropic',
    { model: 'claude-sonnet-4-5', thinking: { budgetTokens: 2000 }, maxOutputTokens: 2000 },
    '"maxOutputTokens" 2000',
  ],
  ['responses', { model: 'gpt-4.1', tools: createTools(129) }, '129 tools'],
])('%s rejects an impossible request without sending it (%#)', async (protocol, request, text) => {
  const { server, callModel } = await connectProvider(
    protocol,
    undefined,
    protocol === 'responses' ? { api: 'chat' } : {},
  );
  await expect(callModel(request)).rejects.toMatchObject(matchConfigError(text));
  expect(server.connections).toBe(0);
});

test("OpenAI's Chat API gets tools with effort none, a warning is logged, and nothing is stored", async () => {
  const { captureBody, logs } = await connectProvider('responses', undefined, { api: 'chat' });
  expect(await captureBody({ model: 'gpt-5.6-terra', tools })).toMatchObject({
    reasoning_effort: 'none',
    store: false,
  });
  expect(logs).toMatchObject([{ message: expect.stringContaining('"responses"') }]);
});

test('an Azure deployment is asked for encrypted reasoning only if thinking is requested', async () => {
  const deployments = { plain: 'gpt-4.1', thinker: 'gpt-5.4' };
  const { captureBody } = await connectProvider('responses', undefined, { type: 'azure-openai' }, { deployments });
  expect((await captureBody({ model: 'plain' })).include).toBeUndefined();
  expect((await captureBody({ model: 'thinker', thinking: { effort: 'low' } })).include).toHaveLength(1);
});

test.each([
  ['gpt-6.1-sol', 'Rules', 'user'],
  ['gpt-6.3-astra', undefined, 'developer'],
])('%s gets instructions %s and a first input with role %s', async (model, instructions, role) => {
  const { server, captureBody } = await connectProvider('responses');
  const body = await captureBody({ model, system: 'Rules' });
  expect([body.instructions, body.input[0].role, server.requests[0].system]).toEqual([instructions, role, 'Rules']);
});

test.each(['anthropic', 'chat'])('on %s, Claude gets three cache markers with the configured TTL', async (protocol) => {
  const { server, callModel } = await connectProvider(protocol, undefined, { promptCaching: { ttl: '1h' } });
  const messages = [
    QUESTION,
    { id: 'a', role: 'assistant', content: [{ type: 'tool_call', id: 'c', name: 'look', input: {} }] },
    { id: 'r', role: 'tool', toolCallId: 'c', toolName: 'look', content: 'ok' },
  ];
  await callModel({ model: 'anthropic/claude-opus-5.5', system: 'Rules', messages });
  const markers = server.requests[0].rawBody.match(/"cache_control":{.*?}/g);
  expect(markers).toEqual(Array(3).fill('"cache_control":{"type":"ephemeral","ttl":"1h"}'));
});

test.each([
  ['claude-haiku-4-5', {}, true],
  ['claude-haiku-4-5', { eagerInputStreaming: false }, undefined],
  ['alias', {}, undefined],
  ['alias', { eagerInputStreaming: true }, true],
])('%s with %j has eager_input_streaming %s', async (model, options, expected) => {
  const { captureBody } = await connectProvider('anthropic', undefined, options);
  expect((await captureBody({ model, tools })).tools[0].eager_input_streaming).toBe(expected);
});

test('a compatible server gets the output schema as a format and in the prompt', async () => {
  const body = await (await connectProvider('chat')).captureBody({ outputSchema });
  expect([body.response_format.type, body.messages[0].content]).toEqual([
    'json_schema',
    expect.stringContaining('"sum"'),
  ]);
});

test('Bedrock gets the output schema of Claude Fable in the prompt, and of Sonnet as a format', async () => {
  const { server, callModel } = await connectBedrock();
  for (const name of ['fable-5-2', 'sonnet-5-6'])
    await callModel({ model: `eu.anthropic.claude-${name}`, outputSchema });
  expect(server.requests.map(({ body, system }) => ['output_config' in body, system.includes('"sum"')])).toEqual([
    [false, true],
    [true, false],
  ]);
});

test.each([
  ['us.anthropic.claude-opus-5-5', 4.4, undefined],
  ['global.anthropic.claude-fable-5-2', 8, undefined],
  ['eu.anthropic.claude-sonnet-5-6', 2.2, true],
])('Bedrock model %s has the input price %d, estimated: %s', async (model, input, isPriceEstimated) => {
  const info = await (await connectBedrock()).provider.describeModel(model);
  expect([info.maxContextTokens, info.price.input, info.isPriceEstimated]).toEqual([
    1_000_000,
    expect.closeTo(input),
    isPriceEstimated,
  ]);
});
