import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toEnforceableSchema } from '../src/request/output-schema.ts';
import { connectProvider, QUESTION, PROTOCOLS } from './fixture.ts';

const PNG = { type: 'image', mediaType: 'image/png', data: 'aGk=' };
const PDF = { type: 'document', mediaType: 'application/pdf', data: 'aGk=', name: 'a.pdf' };
const createToolSpec = (name, inputSchema = { type: 'object' }) => ({ name, description: 'A tool', inputSchema });
const createObjectSchema = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
});
const createRound = (ids, content = 'done') => [
  { id: 'a', role: 'assistant', content: ids.map((id) => ({ type: 'tool_call', id, name: 'look', input: {} })) },
  ...ids.map((id) => ({ id, role: 'tool', toolCallId: id, toolName: 'look', content, display: 'for people' })),
];

describe.each(PROTOCOLS)('%s', (wire) => {
  test('sends images and PDFs from users and from tools, and never what is only for display', async () => {
    const { server, callModel } = await connectProvider(wire);
    const question = {
      ...QUESTION,
      content: [{ type: 'text', text: 'See' }, PNG, { type: 'image', url: 'https://a.test/b.png' }, PDF],
    };
    await callModel({ messages: [question, ...createRound(['one', 'two'], [PNG, PDF])] });
    const [{ messages, rawBody }] = server.requests;
    const fromTool = ['image/png', 'application/pdf'];
    expect(messages.flatMap(({ media = [] }) => media)).toEqual([
      'image/png',
      'https://a.test/b.png',
      'application/pdf',
      ...fromTool,
      ...fromTool,
    ]);
    expect(rawBody).not.toContain('for people');
  });

  test('maps names that the API would refuse, in both directions, without collisions', async () => {
    const names = ['files.read', 'files/read', `mcp__${'x'.repeat(70)}a`, `mcp__${'x'.repeat(70)}b`, '検索'];
    const { callModel } = await connectProvider(wire, ({ tools }) => ({ toolCalls: tools.map((name) => ({ name })) }));
    const { content } = await callModel({ tools: names.map((name) => createToolSpec(name)) });
    expect(content.map(({ name }) => name)).toEqual(names);
  });

  test('flattens a union at the root of a schema, and drops only the tool that takes no object', async () => {
    const union = {
      anyOf: [{ $ref: '#/$defs/byId' }, createObjectSchema({ kind: { const: 'name' }, name: { type: 'string' } })],
      $defs: { byId: createObjectSchema({ kind: { const: 'id' }, id: { type: 'number' } }) },
    };
    const { captureBody, logs } = await connectProvider(wire);
    const { tools } = await captureBody({
      tools: [createToolSpec('find', union), createToolSpec('odd', { type: 'string' })],
    });
    expect(tools.map((each) => each.input_schema ?? (each.function ?? each).parameters)).toMatchObject([
      createObjectSchema(
        { kind: { anyOf: [{ const: 'id' }, { const: 'name' }] }, id: { type: 'number' }, name: { type: 'string' } },
        ['kind'],
      ),
    ]);
    expect(logs).toMatchObject([{ toolName: 'odd' }]);
  });

  test('sends the same bytes for a history whatever was sent before it, and they are always valid', async () => {
    const { server, callModel, provider } = await connectProvider(wire);
    const text = fc.constantFrom('', ' \n', 'plain', 'a\ud83d', '\\ud800', '\\\ud800', '😀"\u0000');
    const turn = fc.record({
      text,
      output: text,
      ids: fc.array(fc.constantFrom('bash:0', 'call_a', 'x'.repeat(70), ''), { maxLength: 3 }),
      own: fc.boolean(),
    });
    let callCount = 0;
    const toMessages = (turns) =>
      turns.flatMap(({ text, output, ids, own }) => {
        const calls = ids.map((providerCallId) => ({
          type: 'tool_call',
          id: `m${callCount++}`,
          providerCallId,
          name: 'a.b',
          input: { [text]: text },
        }));
        const origin = { provider: own ? provider.id : 'other', model: 'model' };
        const assistant = { id: 'a', role: 'assistant', origin, content: [{ type: 'text', text }, ...calls] };
        const results = calls.map(({ id }) => ({ id, role: 'tool', toolCallId: id, toolName: 'a.b', content: output }));
        return [assistant, ...results, { id: 'u', role: 'user', content: output }];
      });
    const turns = fc.array(turn, { maxLength: 4 }).map(toMessages);
    const property = fc.asyncProperty(turns, turns, turns, async (shared, before, after) => {
      await callModel({ messages: [QUESTION, ...shared, ...before] });
      await callModel({ messages: [QUESTION, ...shared, ...after] });
      await callModel({ messages: structuredClone([QUESTION, ...shared, ...after]) });
      expect(server.requests.at(-2).rawBody).toBe(server.requests.at(-1).rawBody);
    });
    await fc.assert(property, { seed: 7, numRuns: 20 });
  });

  test('reads a message only the first time that it is sent', async () => {
    let reads = 0;
    const watched = {
      id: 'u',
      role: 'user',
      get content() {
        reads++;
        return 'Hello';
      },
    };
    const { callModel } = await connectProvider(wire);
    await callModel({ messages: [watched] });
    reads = 0;
    await callModel({ messages: [watched, ...createRound(['one'])] });
    expect(reads).toBe(0);
  });

  test('merges providerOptions into the body, and keeps the conversation read-only', async () => {
    const { captureBody, callModel } = await connectProvider(wire);
    const body = await captureBody({ temperature: 0, providerOptions: { service_tier: 'auto', temperature: null } });
    expect([body.service_tier, 'temperature' in body]).toEqual(['auto', false]);
    await expect(callModel({ providerOptions: { stream: false } })).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
  });

  test('puts in the prompt a schema that the API cannot enforce', async () => {
    const { server, callModel } = await connectProvider(wire);
    await callModel({ system: 'Be brief.', outputSchema: { type: 'array', items: { type: 'number' } } });
    expect(server.requests[0].system).toMatch(/^Be brief\.\n\n.*"type":"array"/);
  });
});

test('maps argument names that Anthropic would refuse, in requests, responses and the history', async () => {
  const input = { $filter: 'a', 'page[size]': 'b', plain: 'c' };
  const tools = [
    createToolSpec(
      'look',
      createObjectSchema(Object.fromEntries(Object.keys(input).map((key) => [key, { type: 'string' }]))),
    ),
  ];
  let sent;
  const { server, callModel } = await connectProvider('anthropic', ({ body }) => {
    sent = Object.fromEntries(body.tools[0].input_schema.required.map((name, index) => [name, 'abc'[index]]));
    return { toolCalls: [{ name: 'look', id: 'one', input: sent }] };
  });
  const { content } = await callModel({ tools });
  expect(content[0].input).toEqual(input);
  const [answer, result] = createRound(['one']);
  await callModel({ tools, messages: [QUESTION, { ...answer, content }, result] });
  expect(server.requests[1].toolResults[0].input).toEqual(sent);
});

test("provider-side tools are added to the agent's own", async () => {
  const { server, callModel } = await connectProvider('anthropic');
  await callModel({
    tools: [createToolSpec('look')],
    providerOptions: { tools: [{ type: 'web_search_20250305', name: 'web_search' }] },
  });
  expect(server.requests[0].tools).toEqual(['look', 'web_search']);
});

test.each([
  [
    'responses',
    {},
    { thinking: { enabled: true }, maxOutputTokens: 99 },
    { reasoning: { effort: 'medium', summary: 'auto' }, max_output_tokens: 99, store: false },
  ],
  [
    'responses',
    { api: 'chat' },
    { thinking: { budgetTokens: 2000 }, maxOutputTokens: 99 },
    { reasoning_effort: 'low', max_completion_tokens: 99 },
  ],
  [
    'chat',
    { type: 'deepseek' },
    { thinking: { enabled: true }, maxOutputTokens: 99 },
    { thinking: { type: 'enabled' }, max_tokens: 99 },
  ],
])('%s %j turns %j into its own parameters', async (wire, options, request, expected) => {
  const { captureBody } = await connectProvider(wire, undefined, options);
  expect(await captureBody(request)).toMatchObject(expected);
});

test.each([
  ['gpt-4o', undefined],
  ['gpt-6-luna', 'none'],
  ['gpt-6.3-astra', 'low'],
  ['o3', 'low'],
  ['gemini-2.5-flash', 'none'],
  ['gemini-3.5-flash', 'low'],
])('turning thinking off asks %s for effort %s', async (model, effort) => {
  const request = { model, thinking: { enabled: false } };
  expect((await (await connectProvider('chat')).captureBody(request)).reasoning_effort).toBe(effort);
  expect((await (await connectProvider('responses')).captureBody(request)).reasoning?.effort).toBe(effort);
});

test.each([
  [{}, 'model', false],
  [{ compat: { structuredOutput: 'json_schema' } }, 'model', true],
  [{ type: 'gemini' }, 'gemini-2.5-flash', false],
  [{ type: 'gemini' }, 'gemini-3.5-flash', true],
  [{ type: 'openai', api: 'chat' }, 'gpt-6-luna', true],
])('with tools, Chat with %j and %s gets a native format: %s', async (options, model, native) => {
  const { captureBody } = await connectProvider('chat', undefined, options);
  const body = await captureBody({
    model,
    tools: [createToolSpec('look')],
    outputSchema: createObjectSchema({ total: { type: 'number' } }),
  });
  expect(['response_format' in body, JSON.stringify(body.messages).includes('total')]).toEqual([native, !native]);
});

const repeatProperty = (count, member) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`m${index}`, member]));
const createNestedSchema = (depth) =>
  depth === 0 ? { type: 'string' } : createObjectSchema({ inner: createNestedSchema(depth - 1) });

test.each([
  ['24 optional members', createObjectSchema(repeatProperty(24, { type: 'string' }), []), [true, false]],
  ['25 optional members', createObjectSchema(repeatProperty(25, { type: 'string' }), []), [false, false]],
  ['16 unions', createObjectSchema(repeatProperty(16, { type: ['string', 'null'] })), [true, true]],
  [
    '17 unions',
    createObjectSchema(repeatProperty(17, { oneOf: [{ type: 'string' }, { type: 'null' }] })),
    [false, true],
  ],
  ['11 levels', createNestedSchema(11), [true, false]],
  ['1,001 literals', createObjectSchema({ code: { enum: Object.keys(repeatProperty(1001)) } }), [true, false]],
  ['a union beside a type', { ...createNestedSchema(1), anyOf: [createNestedSchema(1)] }, [false, false]],
  ['an object as a literal', createObjectSchema({ a: { enum: [{}] } }), [false, false]],
  [
    'a member that is required and not described',
    createObjectSchema({ a: { type: 'string' } }, ['a', 'b']),
    [false, false],
  ],
  ['a member that may be anything', createObjectSchema({ a: true }), [false, false]],
])('a schema with %s is enforced by Anthropic and OpenAI where they take it', (_name, schema, expected) => {
  expect(['anthropic', 'openai'].map((vendor) => toEnforceableSchema(schema, vendor) !== undefined)).toEqual(expected);
});

test('literals have a type for OpenAI, and none for Anthropic', () => {
  const schema = createObjectSchema({ kind: { const: 'a' }, size: { type: ['string', 'null'], enum: ['s', null] } });
  const getTypes = (vendor) => Object.values(toEnforceableSchema(schema, vendor).properties).map(({ type }) => type);
  expect(['openai', 'anthropic'].map(getTypes)).toEqual([
    ['string', ['string', 'null']],
    [undefined, undefined],
  ]);
});

test('structured output is native, and strict only where that forbids no valid answer', async () => {
  const outputSchema = createObjectSchema({ total: { type: 'number', minimum: 0 } });
  const schema = {
    ...createObjectSchema({ total: { type: 'number', description: '{"minimum":0}' } }),
    additionalProperties: false,
  };
  const [anthropic, responses, chat] = await Promise.all(PROTOCOLS.map((wire) => connectProvider(wire)));
  expect((await anthropic.captureBody({ outputSchema })).output_config).toEqual({
    format: { type: 'json_schema', schema },
  });
  expect((await responses.captureBody({ outputSchema })).text.format).toEqual({
    type: 'json_schema',
    name: 'output',
    strict: true,
    schema,
  });
  expect((await chat.captureBody({ outputSchema })).response_format.json_schema).toEqual({
    name: 'output',
    strict: true,
    schema,
  });

  const dictionary = createObjectSchema({ counts: { type: 'object', additionalProperties: { type: 'number' } } });
  expect((await anthropic.captureBody({ outputSchema: dictionary })).output_config).toBeUndefined();
  expect((await responses.captureBody({ outputSchema: dictionary })).text.format).toMatchObject({
    strict: false,
    schema: dictionary,
  });
  const deepseek = await connectProvider('chat', undefined, { type: 'deepseek' });
  expect((await deepseek.captureBody({ outputSchema })).response_format).toEqual({ type: 'json_object' });
});

test('cache markers follow the system prompt, the last prompt and this one, unless caching is off', async () => {
  const request = {
    system: 'Be brief.',
    messages: [QUESTION, ...createRound(['one']), ...createRound(['two', 'three'])],
  };
  const { system, messages } = await (await connectProvider('anthropic')).captureBody(request);
  const marked = [system, ...messages.map(({ content }) => content)].map((blocks) =>
    blocks.map((block) => 'cache_control' in block),
  );
  expect(marked).toEqual([[true], [false], [false], [true], [false, false], [false, true]]);
  expect((await (await connectProvider('responses')).captureBody(request)).prompt_cache_key).toMatch(/^\w{32}$/);
  for (const wire of PROTOCOLS) {
    const body = await (await connectProvider(wire, undefined, { promptCaching: false })).captureBody(request);
    expect(JSON.stringify(body)).not.toContain('cache');
  }
});

test('the marker for the last prompt keeps its position after a steer or a new question, and a summary has none', async () => {
  const { captureBody } = await connectProvider('anthropic');
  const answer = { id: 'b', role: 'assistant', content: [{ type: 'text', text: 'Done' }] };
  const findMarkedIndexes = async (messages) =>
    (await captureBody({ messages })).messages.flatMap(({ content }, index) =>
      content.at(-1).cache_control ? index : [],
    );
  expect(await findMarkedIndexes([QUESTION, ...createRound(['one']), { ...QUESTION }, { ...QUESTION }])).toEqual([
    0, 4,
  ]);
  expect(await findMarkedIndexes([QUESTION, ...createRound(['one']), answer, { ...QUESTION }])).toEqual([2, 4]);
  expect(JSON.stringify(await captureBody({ purpose: 'summary', system: 'Summarise.' }))).not.toContain('cache');
});

test("Gemini and DeepSeek get the members that they require on another model's calls", async () => {
  const messages = [QUESTION, ...createRound(['one'])];
  const gemini = await (await connectProvider('chat', undefined, { type: 'gemini' })).captureBody({ messages });
  expect(gemini.messages[1].tool_calls[0].extra_content.google.thought_signature).toBe(
    'skip_thought_signature_validator',
  );
  const deepseek = await (await connectProvider('chat', undefined, { type: 'deepseek' })).captureBody({ messages });
  expect(deepseek.messages[1].reasoning_content).toBe('');
});
