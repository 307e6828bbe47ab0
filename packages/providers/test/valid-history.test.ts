import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { connectProvider, PROTOCOLS, QUESTION } from './fixture.ts';

const createImage = (hex, mediaType = 'image/png') => ({
  type: 'image',
  mediaType,
  data: Buffer.from(hex, 'hex').toString('base64'),
});
const createPng = (width) =>
  createImage(`89504e470d0a1a0a0000000d49484452${width.toString(16).padStart(8, '0')}00000001`);
const createUserMessage = (content, id = 'user') => ({ id, role: 'user', content });
const createRound = (content = 'ok', input = {}) => [
  { id: 'assistant', role: 'assistant', content: [{ type: 'tool_call', id: 'call', name: 'look', input }] },
  { id: 'result', role: 'tool', toolCallId: 'call', toolName: 'look', content },
];

describe.each(PROTOCOLS)('%s', (protocol) => {
  test.each(['{"a":1}', [1], 7, false])('replays the arguments %j as an object', async (input) => {
    const { server, callModel } = await connectProvider(protocol);
    await callModel({ messages: [QUESTION, ...createRound('ok', input)] });
    expect(server.requests[0].toolResults[0].input).toEqual({ input });
  });

  test("takes an image's media type from its bytes", async () => {
    const { server, callModel } = await connectProvider(protocol);
    const images = [
      createImage('474946383961', 'image/webp'),
      createImage('ffd8ffe0'),
      createImage('0102', 'image/webp'),
    ];
    await callModel({ messages: [createUserMessage(images)] });
    expect(server.requests[0].messages[0].media).toEqual(['image/gif', 'image/jpeg', 'image/webp']);
  });

  test('converts the keywords of older drafts to 2020-12, at any depth', async () => {
    const pair = {
      type: 'array',
      items: [{ type: 'string' }, { type: 'number' }],
      additionalItems: { type: 'boolean' },
    };
    const properties = {
      pair,
      rows: { type: 'array', contains: { anyOf: [{ ...pair, additionalItems: false }] } },
      first: { $ref: '#/properties/pair/items/0' },
      ratio: {
        type: 'number',
        minimum: 0,
        exclusiveMinimum: true,
        maximum: 1,
        exclusiveMaximum: false,
        required: true,
      },
      items: { $id: '#label', type: 'string' },
    };
    const { captureBody } = await connectProvider(protocol);
    const [tool] = (await captureBody({ tools: [{ name: 't', description: 'T', inputSchema: { properties } }] })).tools;
    const tuple = { type: 'array', prefixItems: pair.items };
    expect((tool.input_schema ?? (tool.function ?? tool).parameters).properties).toEqual({
      pair: { ...tuple, items: { type: 'boolean' } },
      rows: { type: 'array', items: {}, contains: { anyOf: [{ ...tuple, items: {}, maxItems: 2 }] } },
      first: { $ref: '#/properties/pair/prefixItems/0' },
      ratio: { type: 'number', exclusiveMinimum: 0, maximum: 1 },
      items: { $anchor: 'label', type: 'string' },
    });
  });
});

test.each(['devstral-medium-latest', 'mistralai/Mixtral-8x22B'])(
  '%s gets no user message after a tool message',
  async (model) => {
    const { captureBody } = await connectProvider('chat');
    const messages = [QUESTION, ...createRound(), createUserMessage('More'), ...createRound([createPng(1)])];
    const roles = (await captureBody({ model, messages })).messages.map(({ role }) => role).join(' ');
    expect(roles).toBe('user assistant tool assistant user assistant tool assistant user');
  },
);

test('Gemini gets a PDF from a tool as an image_url part', async () => {
  const { server, callModel } = await connectProvider('chat', undefined, { type: 'gemini' });
  const pdf = { type: 'document', mediaType: 'application/pdf', data: btoa('%PDF-1.7') };
  await callModel({ model: 'gemini-2.5-pro', messages: [QUESTION, ...createRound([pdf])] });
  expect(server.requests[0].messages.at(-1).media).toEqual(['application/pdf']);
});

test('a replayed Responses message has the type that llama.cpp requires', async () => {
  const { captureBody } = await connectProvider('responses', undefined, {}, { emulate: 'llama.cpp' });
  const answer = { id: 'answer', role: 'assistant', content: [{ type: 'text', text: 'Hi' }] };
  expect((await captureBody({ messages: [QUESTION, answer, createUserMessage('More')] })).input[1].type).toBe(
    'message',
  );
});

describe('server tools', () => {
  const origin = { provider: 'anthropic', model: 'model' };
  const createBlockPart = (block) => ({ type: 'provider', providerData: { anthropic: block } });

  /** Each response finishes the server call of the previous one, and starts the next. */
  function createHistory(steps) {
    let responseCount = 0;
    return steps.flatMap((step) => {
      if (step === 'user') return [createUserMessage('More')];
      const index = responseCount++;
      const content = [
        createBlockPart({ type: 'web_search_tool_result', tool_use_id: `srv_${index - 1}`, content: [] }),
        createBlockPart({ type: 'server_tool_use', id: `srv_${index}`, name: 'web_search', input: {} }),
      ];
      const response = { id: `a${index}`, role: 'assistant', content, origin: step === 'foreign' ? undefined : origin };
      if (step === 'pause') return [response];
      content.push({ type: 'tool_call', id: `c${index}`, name: 'look', input: {} });
      return [response, { id: `r${index}`, role: 'tool', toolCallId: `c${index}`, toolName: 'look', content: 'ok' }];
    });
  }

  test('keeps each pair and a pending call, and omits an interrupted call and a result without a call', async () => {
    const { captureBody } = await connectProvider('anthropic');
    const { messages } = await captureBody({
      messages: [QUESTION, ...createHistory(['pause', 'tool', 'user', 'pause'])],
    });
    const ids = messages.flatMap(({ content }) => content.map((block) => block.tool_use_id ?? block.id));
    expect(ids.filter((id) => id?.startsWith('srv'))).toEqual(['srv_0', 'srv_0', 'srv_2']);
  });

  test('any history is valid, and its bytes do not depend on earlier calls', async () => {
    const { server, callModel } = await connectProvider('anthropic');
    const steps = fc.array(fc.constantFrom('pause', 'tool', 'user', 'foreign'), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(steps, async (kinds) => {
      const history = [{ ...QUESTION }, ...createHistory(kinds)];
      const prefixes = history.map((_, index) => history.slice(0, index + 1));
      const complete = prefixes.filter(({ length }) => history[length]?.role !== 'tool');
      for (const messages of [...complete, ...complete.toReversed()]) {
        await callModel({ messages });
        await callModel({ messages: structuredClone(messages) });
        expect(server.requests.at(-2).rawBody).toBe(server.requests.at(-1).rawBody);
      }
    });
    await fc.assert(property, { seed: 16, numRuns: 25 });
  });

  test('names the container while its turn continues, and not after a new user message', async () => {
    const { captureBody } = await connectProvider('anthropic');
    const [response] = createHistory(['pause']);
    response.content[1].providerData.container = 'box';
    const providerOptions = { container: { skills: [] } };
    expect((await captureBody({ messages: [QUESTION, response], providerOptions })).container).toEqual({
      id: 'box',
      skills: [],
    });
    expect(
      (await captureBody({ messages: [QUESTION, response, createUserMessage('More')] })).container,
    ).toBeUndefined();
  });
});

describe('refusedParts', () => {
  const blank = { type: 'text', text: ' ' };
  const messages = [
    createUserMessage([blank, createPng(1), createPng(9000)]),
    ...createRound([createPng(9001), createPng(2)]),
  ];

  test("holds the parts at Anthropic's paths, although blank parts were omitted", async () => {
    const { callModel } = await connectProvider('anthropic');
    await expect(callModel({ messages })).rejects.toMatchObject({
      refused: 'media',
      refusedParts: [
        { messageId: 'user', partIndex: 2 },
        { messageId: 'result', partIndex: 0 },
      ],
    });
  });

  test.each([
    ['responses', 'input[2].output[1].image_url', [{ messageId: 'result', partIndex: 1 }]],
    ['chat', 'messages.[1].content.[0].image_url.url', [{ messageId: 'user', partIndex: 1 }]],
    ['chat', 'messages[4].content[1]', [{ messageId: 'result', partIndex: 0 }]],
    ['chat', 'messages[1].content', undefined],
    ['chat', 'messages[99].content[0]', undefined],
  ])('on %s, maps the param %s to %j', async (protocol, param, expected) => {
    const fault = { status: 400, body: { error: { message: 'No', param } } };
    const { callModel } = await connectProvider(protocol, () => ({ fault }));
    const error = await callModel({ system: 'Be brief.', messages }).catch((rejection) => rejection);
    expect([error.failureClass, error.refusedParts]).toEqual(['permanent', expected]);
  });
});
