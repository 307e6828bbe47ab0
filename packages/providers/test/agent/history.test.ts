import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { createAgent, createProvider } from '@longhaul/sdk';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import {
  createChatStream,
  collectEvents,
  replyInOrder,
  createRecordingTool,
  FAST_RETRY,
  setUpAgent,
  encodeSse,
  PROTOCOLS,
} from './fixture.ts';

const WORK = { toolCalls: [{ name: 'work' }] };
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const getReasoning = ({ messages }) => messages.flatMap(({ reasoning }) => reasoning || []);

function createAnthropicStream(blocks, stop_reason) {
  const events = blocks.map((content_block, index) => ({ type: 'content_block_start', index, content_block }));
  return encodeSse(
    { type: 'message_start', message: { id: 'm' } },
    ...events,
    { type: 'message_delta', delta: { stop_reason } },
    { type: 'message_stop' },
  );
}

test('replays interleaved signed blocks unchanged and in order, from the log, whatever is redacted or hooked', async () => {
  const apiKey = 'a-key-that-the-model-repeats';
  const blocks = [
    { type: 'thinking', thinking: ` first ${apiKey} `, signature: 'one' },
    { type: 'text', text: 'Looking. ' },
    { type: 'redacted_thinking', data: 'opaque' },
    { type: 'thinking', thinking: '', signature: 'two' },
    { type: 'tool_use', id: 'toolu_1', name: 'work', input: { b: 1, a: 2 } },
  ];
  const sent = [];
  const fetch = async (_url, { body }) =>
    new Response(
      sent.push(JSON.parse(body)) === 1
        ? createAnthropicStream(blocks, 'tool_use')
        : createAnthropicStream([{ type: 'text', text: 'Done' }], 'end_turn'),
    );
  const { agent, definition } = await setUpAgent('anthropic', undefined, {
    provider: { fetch, apiKey },
    hooks: { PreToolUse: [() => ({ action: 'continue', modifiedInput: { edited: true } })] },
    storagePath: createTempDirectory(),
  });
  await agent.run('Go', { sessionId: 's' });
  await createAgent(definition).run('Again', { sessionId: 's' });
  expect(sent.slice(1).map(({ messages }) => JSON.stringify(messages[1].content))).toEqual([
    JSON.stringify(blocks),
    JSON.stringify(blocks),
  ]);
});

test('continues a paused turn with the provider-side call in the history, and never runs it', async () => {
  const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'work', input: { query: 'a' } };
  const { agent, server, runs } = await setUpAgent(
    'anthropic',
    replyInOrder({ raw: createAnthropicStream([search], 'pause_turn') }),
  );
  expect([(await agent.run('Go')).text, runs]).toEqual(['Done', []]);
  expect(server.requests[1].body.messages.at(-1)).toEqual({ role: 'assistant', content: [search] });
});

test('one conversation falls back from Anthropic to Responses to Chat, and returns to Anthropic', async () => {
  let live = 'anthropic';
  const NEXT = { anthropic: 'responses', responses: 'chat', chat: 'anthropic' };
  const answered = [];
  const chooseReply = (conversation) => {
    const { wire, messages } = conversation;
    if (wire !== live) return { fault: { status: 402 } };
    answered.push(conversation);
    if (messages.at(-1).role === 'user') {
      return {
        reasoning: `${wire} plans`,
        text: 'Working.',
        toolCalls: [{ name: conversation.tools[0], input: { wire } }, { name: conversation.tools[0] }],
      };
    }
    live = NEXT[wire];
    return { reasoning: `${wire} concludes`, text: `Done by ${wire}` };
  };
  const { definition, server, runs } = await setUpAgent('anthropic', chooseReply, {
    storagePath: createTempDirectory(),
  });
  const fallbacks = ['responses', 'chat'].map((wire) => ({ provider: server.config(wire), model: `${wire}-model` }));
  const agent = createAgent({ ...definition, fallbacks });
  const texts = [];
  for (let hop = 0; hop < 4; hop++) texts.push((await agent.run('Go', { sessionId: 's' })).text);

  expect(texts).toEqual(['anthropic', 'responses', 'chat', 'anthropic'].map((wire) => `Done by ${wire}`));
  expect([server.refusals, runs.length, answered.at(-1).toolResults.length]).toEqual([[], 8, 8]);
  expect([3, 5, 7].map((index) => getReasoning(answered[index]))).toEqual([
    ['responses plans'],
    ['chat plans'],
    ['anthropic plans', 'anthropic concludes', 'anthropic plans'],
  ]);
});

test("another vendor's long call id reaches Chat as nine letters and digits, and is unchanged for the vendor that issued it", async () => {
  const id = `toolu_${'x'.repeat(37)}`;
  const { agent, definition, server } = await setUpAgent(
    'anthropic',
    replyInOrder({ toolCalls: [{ name: 'work', id }] }),
    {
      storagePath: createTempDirectory(),
    },
  );
  await agent.run('Go', { sessionId: 's' });
  for (const wire of ['chat', 'chat', 'anthropic']) {
    await createAgent({ ...definition, provider: server.config(wire) }).run('Again', { sessionId: 's' });
  }
  const [, ...ids] = server.requests.map(({ toolResults }) => toolResults[0]?.id);
  expect(ids).toEqual([id, expect.stringMatching(/^[a-zA-Z0-9]{9}$/), ids[1], id]);
});

describe.each(PROTOCOLS)('%s', (wire) => {
  test("setModel omits the previous model's reasoning", async () => {
    const { agent, server } = await setUpAgent(wire, replyInOrder({ reasoning: 'Hmm', ...WORK }));
    const session = await agent.createSession();
    for (const model of ['model', 'another']) {
      await session.setModel(model);
      await session.send('Go');
      await collectEvents(session.stream());
    }
    await session.close();
    expect([server.requests.map(getReasoning), server.refusals]).toEqual([[[], ['Hmm'], []], []]);
  });

  test('drops reasoning permanently once its signature is refused', async () => {
    const refusal = { fault: { status: 400, body: { error: { message: 'Invalid `signature` in `thinking` block' } } } };
    const { agent, server } = await setUpAgent(wire, (conversation, index) => {
      if (index === 0) return { reasoning: 'Hmm', text: 'Working.', ...WORK };
      return getReasoning(conversation).length > 0 ? refusal : 'Done';
    });
    for (const input of ['Go', 'Again']) expect((await agent.run(input, { sessionId: 's' })).text).toBe('Done');
    expect([server.requests.length, server.refusals]).toEqual([4, []]);
  });

  test('continues after an empty block, an empty turn, reasoning alone and empty tool output', async () => {
    const script = replyInOrder({ text: [' \n'], ...WORK }, {}, { reasoning: 'Hmm', finish: 'length' });
    const { agent, server } = await setUpAgent(wire, script, { output: () => '' });
    for (const input of ['Go', 'Again']) await agent.run(input, { sessionId: 's' });
    expect((await agent.run('Once more', { sessionId: 's' })).text).toBe('Done');
    expect([server.requests.at(-1).toolResults[0].text, server.refusals]).toEqual([expect.stringMatching(/\S/), []]);
  });

  test('keeps neither a call nor its result when it is aborted in the middle of its arguments', async () => {
    const stalled = {
      text: 'Paying.',
      toolCalls: [{ name: 'work', input: { note: 'x'.repeat(2_000) } }],
      fault: 'stall',
    };
    const { agent, server, runs } = await setUpAgent(wire, replyInOrder(stalled));
    await using session = await agent.createSession();
    await session.send('Go');
    // The text and the first half of the arguments are one write.
    for await (const { type } of session.stream()) if (type === 'content') await session.abort();
    await session.send('Again');
    expect((await collectEvents(session.stream())).last.content).toBe('Done');
    expect([runs, server.refusals, server.requests[1].toolResults]).toEqual([[], [], []]);
    expect(server.requests[1].rawBody).not.toMatch(/xxx|Paying/);
  });

  test('sends an unpaired surrogate as U+FFFD', async () => {
    const script = replyInOrder({ text: ['b\ud83d'], toolCalls: [{ name: 'work', input: { cut: '\ud83d' } }] });
    const { agent, server } = await setUpAgent(wire, script, {
      output: () => 'a😀'.slice(0, 2),
      systemPrompt: '\udc00',
    });
    expect((await agent.run('Go')).text).toBe('Done');
    expect(server.requests[1].toolResults).toMatchObject([{ text: 'a\ufffd', input: { cut: '\ufffd' } }]);
  });

  test('treats a call id that the server issues twice as two calls', async () => {
    const calls = [1, 2].map((n) => ({ toolCalls: [{ name: 'work', id: 'bash:0', input: { n } }] }));
    const { agent, server, runs } = await setUpAgent(wire, replyInOrder(...calls), { output: ({ n }) => `ran ${n}` });
    await agent.run('Go');
    expect(new Set(runs.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(2);
    expect(server.requests[2].toolResults).toMatchObject([1, 2].map((n) => ({ input: { n }, text: `ran ${n}` })));
  });

  test('replaces an image that the provider refuses, durably, and continues', async () => {
    const createOutput = () => [{ type: 'image', mediaType: 'image/png', data: PNG }];
    const chooseReply = ({ messages }, index) => {
      if (index === 0) return WORK;
      return messages.some(({ media }) => media?.length) ? { fault: { status: 413 } } : 'Done';
    };
    const { agent, definition, server } = await setUpAgent(wire, chooseReply, {
      output: createOutput,
      storagePath: createTempDirectory(),
    });
    expect((await agent.run('Go', { sessionId: 's' })).text).toBe('Done');
    expect((await createAgent(definition).run('Again', { sessionId: 's' })).text).toBe('Done');
    expect(server.requests).toHaveLength(4);
  });

  test('fails after one probe when the refused request has no image to exclude', async () => {
    const { agent, server } = await setUpAgent(wire, () => ({ fault: { status: 413 } }));
    expect([(await agent.run('Go')).status, server.requests.length]).toEqual(['failed', 2]);
  });
});

test('each request starts with the one before it, byte for byte, across processes', async () => {
  const chooseReply = ({ messages }) =>
    messages.at(-1).role === 'user'
      ? { reasoning: 'Hmm', toolCalls: [{ name: 'work', id: 'same', input: { z: 1, a: 'é' } }] }
      : 'Done';
  const { server } = await setUpAgent('anthropic', chooseReply);
  const options = JSON.stringify({ provider: server.config(), storagePath: createTempDirectory() });
  const args = ['--conditions=longhaul-source', `${import.meta.dirname}/one-request.ts`, options];
  for (let restart = 0; restart < 2; restart++) await promisify(execFile)(process.execPath, args);
  const bodies = server.requests.map(({ rawBody }) =>
    rawBody.replaceAll(',"cache_control":{"type":"ephemeral"}', '').slice(0, -2),
  );
  expect(bodies.slice(1).map((body, index) => body.startsWith(bodies[index]))).toEqual([true, true, true]);
});

test("keeps the prefix when subagents come in another order and a source's instructions change", async () => {
  const { definition, server } = await setUpAgent('chat', replyInOrder(), { storagePath: createTempDirectory() });
  for (const [day, names] of Object.entries({ Monday: ['a', 'b'], Tuesday: ['b', 'a'] })) {
    const agents = Object.fromEntries(names.map((name) => [name, { description: `Helper ${name}` }]));
    const toolSources = [{ name: 'calendar', discover: () => ({ instructions: `Today is ${day}.` }) }];
    await createAgent({ ...definition, agents, toolSources }).run('Go', { sessionId: 's' });
  }
  const [before, after] = server.requests.map(({ rawBody }) => rawBody.slice(0, -2));
  expect([after.startsWith(before), after.match(/Monday|Tuesday|Helper a/g)]).toEqual([
    true,
    ['Monday', 'Helper a', 'Tuesday'],
  ]);
});

test('truncates a long result at a code point boundary', async () => {
  // One of the two offsets puts a surrogate pair across each truncation point.
  for (const pad of ['', 'a']) {
    const createOutput = () => `${pad}${'😀'.repeat(30_000)}${pad}`;
    const { agent, server } = await setUpAgent('chat', replyInOrder(WORK), {
      output: createOutput,
      maxContextTokens: 16_000,
    });
    await agent.run('Go');
    expect(server.requests[1].toolResults[0].text).toMatch(/^a?😀+\n.*characters cut.*\n😀+a?$/u);
  }
});

test('a 6 MB image from a tool never breaks the session', async () => {
  const data = Buffer.concat([Buffer.from(PNG, 'base64'), Buffer.alloc(6_000_000)]).toString('base64');
  const { agent, server } = await setUpAgent('anthropic', replyInOrder(WORK), {
    output: () => [{ type: 'image', mediaType: 'image/png', data }],
  });
  for (const input of ['Go', 'Again']) expect((await agent.run(input, { sessionId: 's' })).text).toBe('Done');
  expect([server.refusals, server.requests[1].toolResults[0].text]).toEqual([[], expect.stringContaining('left out')]);
});

test('asks Responses for encrypted reasoning, and sends it inline before the item that followed it', async () => {
  const { agent, server } = await setUpAgent('responses', replyInOrder({ reasoning: 'Hmm', ...WORK }));
  await agent.run('Go');
  expect(server.requests[1].body).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    input: [
      { role: 'user' },
      { type: 'reasoning', encrypted_content: expect.any(String) },
      { type: 'function_call' },
      { type: 'function_call_output' },
    ],
  });
});

const createResponsesStream = (...output) => ({ raw: encodeSse({ type: 'response.completed', response: { output } }) });
const createRefusal = (message) => ({ fault: { status: 400, body: { error: { message } } } });

test('never replays an item that waits for an answer that Longhaul cannot give', async () => {
  const approval = { type: 'mcp_approval_request', id: 'mcpr_1', name: 'work' };
  const { agent, server, logs } = await setUpAgent('responses', replyInOrder(createResponsesStream(approval)));
  for (const input of ['Go', 'Again']) await agent.run(input, { sessionId: 's' });
  expect(server.requests[1].rawBody).not.toContain('mcpr_1');
  expect(logs).toContainEqual(
    expect.objectContaining({ level: 'warn', message: expect.stringContaining(approval.type) }),
  );
});

test('drops a provider-side call together with the refused reasoning that led to it', async () => {
  const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'stale' };
  const { agent, server } = await setUpAgent(
    'responses',
    replyInOrder(createResponsesStream(reasoning, { type: 'web_search_call', id: 'ws_1' })),
  );
  await agent.run('Go', { sessionId: 's' });
  expect((await agent.run('Again', { sessionId: 's' })).text).toBe('Done');
  expect([server.refusals.length, server.requests[1].rawBody]).toEqual([1, expect.not.stringContaining('ws_1')]);
});

test("replaces a call's signature once Gemini has refused it", async () => {
  const call = { id: 'a', function: { name: 'work' }, extra_content: { google: { thought_signature: 'stale' } } };
  const script = replyInOrder(
    createChatStream([{ tool_calls: [call] }]),
    createRefusal('Corrupted thought signature.'),
  );
  const { agent, server } = await setUpAgent('chat', script, { provider: { type: 'gemini' } });
  expect((await agent.run('Go')).text).toBe('Done');
  const signatures = server.requests.slice(1).map(({ rawBody }) => /"thought_signature":"(\w+)"/.exec(rawBody)[1]);
  expect(signatures).toEqual(['stale', 'skip_thought_signature_validator']);
});

test("names a call's toolset on the call and on its result", async () => {
  const use = { type: 'tool_use', id: 'toolu_1', name: 'work', input: {}, toolset_name: 'computer' };
  const { agent, server } = await setUpAgent(
    'anthropic',
    replyInOrder({ raw: createAnthropicStream([use], 'tool_use') }),
  );
  await agent.run('Go');
  expect(server.requests[1].body.messages.slice(1).map(({ content }) => content[0].toolset_name)).toEqual([
    'computer',
    'computer',
  ]);
});

test('takes a provider that the host built, or a type from its registry', async () => {
  const { definition, server } = await setUpAgent('chat', replyInOrder());
  const buildProvider = () =>
    createProvider({ ...server.config('chat'), retry: FAST_RETRY, models: { house: { maxContextTokens: 50_000 } } });
  expect((await createAgent({ ...definition, provider: buildProvider() }).run('Go')).text).toBe('Done');
  const session = await createAgent({
    ...definition,
    provider: { type: 'mine' },
    providerRegistry: { mine: buildProvider },
  }).createSession();
  expect(await session.supportedModels()).toContainEqual(
    expect.objectContaining({ id: 'house', maxContextTokens: 50_000 }),
  );
  await session.close();
});

test('keeps offering a disconnected tool, fails its calls, and reports a changed prefix', async () => {
  const runs = [];
  const [work, extra] = ['work', 'extra'].map((name) => createRecordingTool(name, runs));
  let found;
  const toolSources = [{ name: 'changing', discover: () => found }];
  const chooseReply = ({ messages }) => (messages.at(-1).role === 'user' ? WORK : 'Done');
  const { agent, server, logs } = await setUpAgent('anthropic', chooseReply, { toolNames: [], toolSources });
  const session = await agent.createSession();
  const getPrefixChanges = async (tools) => {
    found = { tools };
    await session.send('Go');
    await collectEvents(session.stream());
    return logs.flatMap(({ changed = [] }) => changed);
  };
  for (const tools of [[work], [], [work]]) expect(await getPrefixChanges(tools)).toEqual([]);
  expect(new Set(server.requests.map(({ body }) => JSON.stringify(body.tools))).size).toBe(1);
  expect(server.requests.at(-1).toolResults.map(({ isError }) => isError)).toEqual([false, true, false]);
  expect(await getPrefixChanges([work, extra])).toEqual(['tools']);
  await session.close();
});
