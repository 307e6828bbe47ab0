import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasPrerequisite, getSharedPath } from '@longhaul/test-support/prerequisites';
import { createAgent } from '@longhaul/sdk';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { createChatStream, collectEvents, replyInOrder, setUpAgent, PROTOCOLS } from './fixture.ts';

const createCallDelta = (members, json, name = 'work') => ({
  tool_calls: [{ ...members, function: { name, arguments: json } }],
});

test.each([
  [
    'no index',
    [createCallDelta({ id: 'a' }, '{"n":1}'), createCallDelta({ id: 'b' }, '{"n":'), createCallDelta({}, '2}', null)],
  ],
  [
    'one index',
    [
      createCallDelta({ id: 'a', index: 0 }, '{"n":1}'),
      createCallDelta({ id: 'b', index: 0 }, '{"n":'),
      createCallDelta({ index: 0 }, '2}', null),
    ],
  ],
  [
    'one index and empty ids',
    [createCallDelta({ id: '', index: 0 }, '{"n":1}'), createCallDelta({ id: '', index: 0 }, '{"n":2}')],
  ],
  ['one id', [createCallDelta({ id: 'a', index: 0 }, '{"n":1}'), createCallDelta({ id: 'a', index: 1 }, '{"n":2}')]],
  [
    'id and name on every fragment',
    [
      createCallDelta({ id: 'a', index: 0 }, '{"n"'),
      createCallDelta({ id: 'b', index: 1 }, '{"n":2}'),
      createCallDelta({ id: 'a', index: 0 }, ':1}'),
    ],
  ],
])('runs two calls that come with %s and end in "stop"', async (_name, deltas) => {
  const { agent, runs, server } = await setUpAgent('chat', replyInOrder(createChatStream(deltas)));
  expect((await agent.run('Go')).text).toBe('Done');
  expect([runs.map(({ input }) => input), server.refusals]).toEqual([[{ n: 1 }, { n: 2 }], []]);
});

test.each([
  ['its id', { id: 'a', index: 0 }],
  ['no id', { index: 0 }],
])('runs a call once when the server ends by sending it again whole, with %s', async (_name, members) => {
  const deltas = [
    createCallDelta({ id: 'a', index: 0 }, '{"n":'),
    createCallDelta({ index: 0 }, '1}', null),
    createCallDelta(members, '{"n":1}'),
  ];
  const { agent, runs } = await setUpAgent('chat', replyInOrder(createChatStream(deltas)));
  await agent.run('Go');
  expect(runs.map(({ input }) => input)).toEqual([{ n: 1 }]);
});

test('runs two equal calls that have an id each, and no arguments member', async () => {
  const { agent, runs } = await setUpAgent(
    'chat',
    replyInOrder(createChatStream([createCallDelta({ id: 'a' }), createCallDelta({ id: 'b' })])),
  );
  await agent.run('Go');
  expect(runs.map(({ input }) => input)).toEqual([{}, {}]);
});

test.each([
  [{ reasoning: 'Hmm' }, 'reasoning'],
  [{ reasoning_content: 'Hmm' }, 'reasoning_content'],
  [{ reasoning: 'Hmm', reasoning_content: 'Hmm' }, 'reasoning_content'],
])('counts the reasoning in %j once, and replays it as %s', async (delta, field) => {
  const { agent, server } = await setUpAgent(
    'chat',
    replyInOrder(createChatStream([delta, createCallDelta({ id: 'a' }, '{}')])),
  );
  expect((await collectEvents(agent.stream('Go', { includeThinking: true }))).thinking).toBe('Hmm');
  const { role: _role, content: _content, tool_calls: _calls, ...rest } = server.requests[1].body.messages[1];
  expect(rest).toEqual({ [field]: 'Hmm' });
});

test('returns reasoning and signatures to the model that made them, after a restart too', async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const createReasoningDelta = (members) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...members }] });
  const reply = createChatStream([
    { reasoning_content: 'Hmm' },
    createReasoningDelta({ text: 'H' }),
    createReasoningDelta({ text: 'mm', signature: 's' }),
    createCallDelta({ id: 'a', extra_content }, '{}'),
  ]);
  const { agent, definition, server } = await setUpAgent('chat', replyInOrder(reply), {
    storagePath: createTempDirectory(),
  });
  await agent.run('Go', { sessionId: 's' });
  await createAgent(definition).run('Again', { sessionId: 's' });
  expect(server.requests[2].body.messages[1]).toMatchObject({
    reasoning_content: 'Hmm',
    ...createReasoningDelta({ text: 'Hmm', signature: 's' }),
    tool_calls: [{ id: 'a', extra_content }],
  });
  await createAgent({ ...definition, model: 'another' }).run('Again', { sessionId: 's' });
  expect(server.requests[3].rawBody).not.toMatch(/Hmm|signed/);
});

test('sends the smallest request by default, and applies the compat options', async () => {
  const plain = await setUpAgent('chat', undefined, { systemPrompt: 'Be brief.', toolNames: [] });
  await plain.agent.run('Go');
  expect(Object.keys(plain.server.requests[0].body)).toEqual(['model', 'stream', 'stream_options', 'messages']);
  expect(plain.server.requests[0].body.messages[0].role).toBe('system');

  const compat = { systemRole: 'developer', maxTokensField: 'max_completion_tokens', streamUsage: false };
  const switched = await setUpAgent('chat', undefined, {
    systemPrompt: 'Be brief.',
    toolNames: [],
    maxOutputTokens: 9,
    provider: { compat },
  });
  await switched.agent.run('Go');
  expect(Object.keys(switched.server.requests[0].body)).toEqual([
    'model',
    'stream',
    'max_completion_tokens',
    'messages',
  ]);
  expect(switched.server.requests[0].body.messages[0].role).toBe('developer');
});

test('reports an error body that has no error field, and makes only one probe', async () => {
  const { agent, server } = await setUpAgent('chat', () => ({
    fault: { status: 422, body: { detail: [{ msg: 'Unknown role' }] } },
  }));
  expect((await agent.run('Go')).error).toMatchObject({
    failureClass: 'permanent',
    message: expect.stringContaining('Unknown role'),
  });
  expect(server.requests).toHaveLength(2);
});

test.each([
  [4096, 1],
  [50_000, 0],
])('a long prompt counted as %i tokens gives %i warnings', async (inputTokens, warnings) => {
  const { agent, logs } = await setUpAgent('chat', () => ({ text: 'Done', usage: { inputTokens } }));
  await agent.run('word '.repeat(40_000));
  expect(logs.filter(({ level, message }) => level === 'warn' && message.includes('discarded'))).toHaveLength(warnings);
});

test('still compacts in time when the server counts only what it kept', async () => {
  const chooseReply = (_conversation, index) => ({
    ...(index < 20 ? { toolCalls: [{ name: 'work' }] } : { text: 'Done' }),
    usage: { inputTokens: 500 },
  });
  const { agent, server } = await setUpAgent('chat', chooseReply, {
    maxContextTokens: 16_000,
    output: () => 'abc '.repeat(2_000),
  });
  expect((await agent.run('Go')).text).toBe('Done');
  expect(Math.max(...server.requests.map(({ rawBody }) => rawBody.length / 4))).toBeLessThan(16_000);
});

describe.each(PROTOCOLS)('%s', (wire) => {
  test('runs a call that has no arguments, and keeps {} in the history', async () => {
    const { agent, runs, server } = await setUpAgent(
      wire,
      replyInOrder({ toolCalls: [{ name: 'work', arguments: '' }] }),
    );
    await agent.run('Go');
    expect([runs[0].input, server.requests[1].toolResults[0].input]).toEqual([{}, {}]);
  });

  test('counts cached tokens as input, and prices them as cached', async () => {
    const usage = { inputTokens: 100_000, cacheReadTokens: 99_000, outputTokens: 1000 };
    const provider = { models: { model: { price: { input: 10, cacheRead: 1, output: 20 } } } };
    const { agent } = await setUpAgent(wire, () => ({ text: 'Done', usage }), { provider });
    expect((await agent.run('Go')).usage).toMatchObject({
      ...usage,
      totalTokens: 101_000,
      costUsd: expect.closeTo(0.129, 6),
    });
  });

  const cutOff = { toolCalls: [{ name: 'work', arguments: '{"path":"a","content":"hal' }], finish: 'length' };

  test('never runs arguments that were cut off, and tells the model so', async () => {
    const { agent, runs, server } = await setUpAgent(wire, replyInOrder(cutOff));
    expect([(await agent.run('Go')).text, runs]).toEqual(['Done', []]);
    expect(server.requests[1].toolResults).toMatchObject([
      { isError: true, text: expect.stringMatching(/cut off.*Split the work/) },
    ]);
  });

  test('stops a model that keeps sending the same cut-off call', async () => {
    const { agent, server } = await setUpAgent(wire, () => cutOff);
    expect((await agent.run('Go')).error.code).toBe('OUTPUT_TRUNCATED');
    expect(server.requests.length).toBeLessThan(10);
  });
});

const available = hasPrerequisite('shared');
const readFixture = (file) => readFileSync(getSharedPath('wire', file), 'utf8');
const WIRE_OF = { anthropic: 'anthropic', 'openai-chat': 'chat', 'openai-responses': 'responses' };
const CLASS_OF = {
  invalid_request: 'permanent',
  rate_limit: 'rate_limited',
  quota: 'quota',
  malformed_stream: 'transient',
};
const files = Object.entries(available ? JSON.parse(readFixture('expected.json')) : {}).map(([file, entry]) => ({
  file,
  ...entry,
}));
const streams = files
  .filter(({ format }) => format !== 'error-json')
  .flatMap((entry) =>
    entry.responses.map((expected, index) => ({ ...entry, expected, index, name: `${entry.file} #${index + 1}` })),
  );

// Chunking and truncation do not depend on content, so one response of each file is enough for them.
const firstStreams = streams.filter(({ index }) => index === 0);

function splitEvents({ file, api, format, expected }) {
  const content = readFixture(file);
  if (format === 'sse') return content.split(/(?<=\n\n)/);
  const lines = content
    .split('\n')
    .filter((line) => line.trim())
    .slice(expected.lines[0] - 1, expected.lines[1]);
  if (api === 'openai-chat') return [...lines, '[DONE]'].map((line) => `data: ${line}\n\n`);
  return lines.map((line) => `event: ${JSON.parse(line).type}\ndata: ${line}\n\n`);
}

/** Uses `fetch`, because a socket may coalesce separate writes. */
const createByteFetch = (body) => async () => {
  const bytes = Buffer.from(body);
  const pieces = (async function* () {
    for (let at = 0; at < bytes.length; at++) yield bytes.subarray(at, at + 1);
  })();
  return { status: 200, headers: new Headers(), body: pieces };
};

const DELIVERIES = {
  whole: (frames) => ({ reply: { raw: frames.join('') } }),
  'a byte at a time': (frames) => ({ provider: { fetch: createByteFetch(frames.join('')) } }),
  'with CRLF and comments': (frames) => ({
    reply: { raw: frames.join(': keep-alive\n\n').replaceAll('\n', '\r\n'), chunkBytes: 997 },
  }),
};

async function replayStream(stream, { reply, provider }) {
  const { toolCalls, serverToolCalls } = stream.expected;
  const toolNames = [...new Set([...toolCalls, ...serverToolCalls].map(({ name = 'hosted' }) => name))];
  const options = { toolNames, maxTurns: 1, provider: { retry: { maxAttempts: 1 }, ...provider } };
  const { agent, runs } = await setUpAgent(WIRE_OF[stream.api], replyInOrder(reply), options);
  return { runs, ...(await collectEvents(agent.stream('Go', { includeThinking: true }))) };
}

describe.skipIf(!available)('streams from outside the project', () => {
  describe.each(Object.keys(DELIVERIES))('%s', (delivery) => {
    const chosen = delivery === 'whole' ? streams : firstStreams;
    test.each(chosen.filter(({ expected }) => !expected.error))('$name', async (stream) => {
      const { expected } = stream;
      const { text, thinking, filterByType, last, runs } = await replayStream(
        stream,
        DELIVERIES[delivery](splitEvents(stream)),
      );
      const pickCallFields = ({ name, input }) => ({ name, input });
      expect(last).toMatchObject({ type: 'result', content: expected.text });
      expect([text, thinking]).toEqual([expected.textFromDeltas ?? expected.text, expected.reasoning]);
      expect(filterByType('tool_use').map(pickCallFields)).toEqual(expected.toolCalls.map(pickCallFields));
      expect(runs.map(pickCallFields)).toEqual(expected.toolCalls.filter(({ custom }) => !custom).map(pickCallFields));
      expect(last.stopReason === 'refusal').toBe(expected.finishReason === 'refusal');
      const getTokenCounts = (usage) => [
        usage?.inputTokens,
        usage?.outputTokens,
        usage?.cacheReadTokens ?? 0,
        usage?.cacheWriteTokens ?? 0,
      ];
      expect(getTokenCounts(filterByType('usage').at(-1)?.usage)).toEqual(getTokenCounts(expected.usage));
    });

    test.each(chosen.filter(({ expected }) => expected.error))('$name fails and runs no tool', async (stream) => {
      const { last, filterByType } = await replayStream(stream, DELIVERIES[delivery](splitEvents(stream)));
      expect(last).toMatchObject({
        type: 'error',
        code: 'PROVIDER_ERROR',
        failureClass: CLASS_OF[stream.expected.error.kind],
      });
      expect(filterByType('tool_use')).toEqual([]);
    });
  });

  test.each(firstStreams.filter(({ expected }) => !expected.error))(
    '$name fails when cut before its finish signal',
    async (stream) => {
      const frames = splitEvents(stream);
      const finish = frames.findIndex((frame) => /"finish_reason":"|"message_stop"|"response\.completed"/.test(frame));
      const { last, runs } = await replayStream(stream, { reply: { raw: frames.slice(0, finish).join('') } });
      expect([last.type, last.failureClass, runs]).toEqual(['error', 'transient', []]);
    },
  );

  test.each(files.filter(({ format }) => format === 'error-json'))('$file is classified', async (entry) => {
    const { kind, message, retryAfterMs } = entry.responses[0].error;
    const fault = { status: entry.serveWithStatus, body: readFixture(entry.file) };
    const { agent } = await setUpAgent(WIRE_OF[entry.api], () => ({ fault }), {
      provider: { retry: { maxAttempts: 1 } },
    });
    const { error } = await agent.run('Go');
    expect(error).toMatchObject({ failureClass: CLASS_OF[kind], message: expect.stringContaining(message) });
    expect(error.retryAfterMs).toBe(retryAfterMs);
  });

  // The recorded signatures are real, so these requests are read from `fetch` and not validated by the strict server.
  test.each([
    ['anthropic/anthropic-clear-thinking.1.chunks.txt', ({ signatures }) => signatures],
    [
      'anthropic/anthropic-mcp.1.chunks.txt',
      () => ['"mcp_tool_use"', '"input":{"message":"hello world"}', '"mcp_tool_result"'],
    ],
    [
      'anthropic/anthropic-programmatic-tool-calling.1.chunks.txt',
      ({ toolCalls }) => [toolCalls[0].id, '"caller"', '"container":"container_'],
    ],
    [
      'openai-responses/openai-reasoning-encrypted-content.1.chunks.txt',
      ({ encryptedReasoning }) => encryptedReasoning,
    ],
    ['openai-responses/openai-phase.1.chunks.txt', () => ['"phase":"commentary"', '"phase":"final_answer"']],
  ])('%s is replayed with what only its provider understands', async (file, expected) => {
    const stream = streams.find((each) => each.file === file);
    const bodies = [];
    const fetch = async (_url, { body }) =>
      bodies.push(body) === 1 ? new Response(splitEvents(stream).join('')) : new Response('', { status: 400 });
    const { agent } = await setUpAgent(WIRE_OF[stream.api], undefined, { provider: { fetch } });
    await agent.run('Go', { sessionId: 's' });
    await agent.run('Go on', { sessionId: 's' });
    for (const piece of expected(stream.expected)) expect(bodies[1]).toContain(piece);
  });
});
