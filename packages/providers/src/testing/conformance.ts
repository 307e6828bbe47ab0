import assert from 'node:assert/strict';
import {
  type AssistantPart,
  type Awaitable,
  type Message,
  type ModelProvider,
  type ModelRequest,
  type ModelResponse,
  getText,
} from '@longhaul/core';
import { createCallbackSchema, createOptionsSchema, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';
import { type ModelServer, startModelServer } from './model-server.ts';
import type { ModelServerFault, ModelServerReply } from './script.ts';

export interface ProviderConformanceOptions {
  /** The adapter under test, pointed at `server`, with which it may speak any of the three APIs. */
  createProvider(server: ModelServer): Awaitable<ModelProvider>;
  /** Default `conformance-model`. */
  model?: string;
}

/** One check. Pass `run` to any test runner: it rejects if the adapter fails. */
export interface ProviderConformanceCase {
  name: string;
  run(): Promise<void>;
}

interface CheckContext {
  server: ModelServer;
  /** Every delta so far. */
  streamed: { text: string; thinking: string };
  /** Makes one model call, which the server answers with `reply`. */
  callModel(reply: ModelServerReply, request?: Partial<ModelRequest>, abortOnText?: Error): Promise<ModelResponse>;
  /** The history as the loop stores it after `content`, with every call answered by `output`. */
  createHistory(content: AssistantPart[], output?: string): Message[];
}

const KEY = 'conformance-key-0123456789';
const QUESTION: Message = { id: 'question', role: 'user', content: 'What is the weather in Zürich?' };
const TOOLS = [
  {
    name: 'weather',
    description: 'The weather in a city',
    inputSchema: { type: 'object', properties: { city: { type: 'string' } } },
  },
  { name: 'clock', description: 'The time', inputSchema: { type: 'object' } },
];
const FAILURES: [string, ModelServerFault, object][] = [
  ['a stream with no finish signal', 'cut', { failureClass: 'transient' }],
  ['a dropped connection', 'reset', { failureClass: 'transient' }],
  ['an overload inside the stream', 'error_event', { failureClass: 'transient' }],
  ['HTTP 529', 'overloaded', { failureClass: 'transient' }],
  [
    'HTTP 429 with its delay',
    { status: 429, headers: { 'retry-after': '7' } },
    { failureClass: 'rate_limited', retryAfterMs: 7000 },
  ],
  ['an exhausted quota', { status: 429, body: { error: { type: 'insufficient_quota' } } }, { failureClass: 'quota' }],
  [
    'an overflow',
    { status: 400, body: { error: { message: 'prompt is too long' } } },
    { failureClass: 'context_overflow' },
  ],
  [
    'a bad key, without repeating it',
    { status: 401, body: `Bad key ${KEY}` },
    { failureClass: 'auth', message: new RegExp(`^(?![^]*${KEY})`) },
  ],
];

const getToolCalls = ({ content }: ModelResponse): unknown[] =>
  content.filter((part) => part.type === 'tool_call').map(({ name, input, invalid }) => [name, invalid ?? input]);

const CHECKS: Record<string, (context: CheckContext) => Promise<void>> = {
  async 'streams text and reasoning that arrive a byte at a time'({ callModel, streamed }) {
    const response = await callModel({ reasoning: 'Look it up.', text: 'Sunny ☀️ in Zürich 😀', chunkBytes: 1 });
    assert.deepEqual(streamed, { text: 'Sunny ☀️ in Zürich 😀', thinking: 'Look it up.' });
    assert.deepEqual([getText(response.content), response.finishReason], [streamed.text, 'stop']);
  },
  async 'counts cached tokens as input'({ callModel }) {
    const { usage } = await callModel({
      text: 'Sunny',
      usage: { inputTokens: 1000, cacheReadTokens: 990, outputTokens: 5 },
    });
    assert.deepEqual([usage?.inputTokens, usage?.cacheReadTokens, usage?.outputTokens], [1000, 990, 5]);
  },
  async 'returns parallel calls, with nested and with empty arguments'({ callModel }) {
    const input = { city: 'Zürich', days: [1, 2], units: { wind: 'm/s' }, note: 'long '.repeat(30) };
    const response = await callModel({
      toolCalls: [
        { name: 'weather', input },
        { name: 'clock', arguments: '' },
      ],
    });
    assert.deepEqual(getToolCalls(response), [
      ['weather', input],
      ['clock', {}],
    ]);
  },
  async 'marks arguments that were cut off, and never repairs them'({ callModel }) {
    const response = await callModel({ toolCalls: [{ name: 'weather', arguments: '{"city":"Zü' }], finish: 'length' });
    assert.deepEqual([getToolCalls(response), response.finishReason], [[['weather', 'truncated']], 'length']);
  },
  async 'reports a refusal'({ callModel }) {
    assert.equal((await callModel({ finish: 'refusal' })).finishReason, 'refusal');
  },
  async 'replays reasoning to the model that made it, and to no other'({ callModel, createHistory, server }) {
    const { content } = await callModel({ reasoning: 'Ask the tool.', toolCalls: [{ name: 'clock' }] });
    await callModel({ text: 'Noon' }, { messages: createHistory(content) });
    await callModel({ text: 'Noon' }, { messages: createHistory(content), model: 'another-model' });
    const replayed = server.requests
      .slice(1)
      .map(({ messages }) => messages.find((each) => each.role === 'assistant')?.reasoning);
    assert.deepEqual(replayed, ['Ask the tool.', '']);
  },
  async 'sends a valid history despite empty blocks, broken Unicode and no tool definitions'({
    callModel,
    createHistory,
    server,
  }) {
    const content: AssistantPart[] = [
      { type: 'text', text: '' },
      { type: 'tool_call', id: 'bash:0', name: 'clock', input: {} },
    ];
    await callModel({ text: 'Noon' }, { messages: createHistory(content, 'a😀'.slice(0, 2)), tools: [] });
    assert.equal(server.requests[0]?.toolResults[0]?.text, 'a\ufffd');
  },
  async "rejects with the signal's reason when aborted mid-stream"({ callModel }) {
    const reason = new Error('Stopped by the user.');
    await assert.rejects(
      callModel({ text: 'word '.repeat(20), fault: 'stall' }, {}, reason),
      (error) => error === reason,
    );
  },
};

/** The checks that every `ModelProvider` must pass, each against its own strict loopback server. */
export function providerConformance(options: ProviderConformanceOptions): ProviderConformanceCase[] {
  const schema = createOptionsSchema({
    createProvider: createCallbackSchema<ProviderConformanceOptions['createProvider']>(),
    model: v.optional(v.string(), 'conformance-model'),
  });
  const parsed = parseOptions(schema, options, 'providerConformance');
  const failures = FAILURES.map(
    ([description, fault, expected]): [string, (context: CheckContext) => Promise<void>] => [
      `classifies ${description}, in one attempt`,
      async ({ callModel, server }) => {
        await assert.rejects(callModel({ text: 'word '.repeat(20), fault }), { code: 'PROVIDER_ERROR', ...expected });
        assert.equal(server.requests.length, 1);
      },
    ],
  );
  return [...Object.entries(CHECKS), ...failures].map(([name, check]) => ({
    name,
    run: () => runCheck(parsed, check),
  }));
}

async function runCheck(
  { createProvider, model }: Required<ProviderConformanceOptions>,
  check: (context: CheckContext) => Promise<void>,
): Promise<void> {
  let nextReply: ModelServerReply = {};
  const server = await startModelServer({ apiKey: KEY, script: () => nextReply });
  try {
    const provider = await createProvider(server);
    const streamed = { text: '', thinking: '' };
    const ignoreMessage = (): void => {};
    const callModel: CheckContext['callModel'] = (reply, request, abortOnText) => {
      nextReply = reply;
      const controller = new AbortController();
      return provider.generate(
        { sessionId: 'conformance', model, messages: [QUESTION], tools: TOOLS, ...request },
        {
          signal: controller.signal,
          logger: { debug: ignoreMessage, info: ignoreMessage, warn: ignoreMessage, error: ignoreMessage },
          onText(delta) {
            streamed.text += delta;
            if (abortOnText) controller.abort(abortOnText);
          },
          onThinking: (delta) => void (streamed.thinking += delta),
          onUsage: ignoreMessage,
        },
      );
    };
    await check({
      server,
      streamed,
      callModel,
      createHistory: (content, output) => createStoredHistory(content, { provider: provider.id, model }, output),
    });
    assert.deepEqual(server.refusals, []);
  } finally {
    await server.close();
  }
}

function createStoredHistory(
  response: AssistantPart[],
  origin: { provider: string; model: string },
  output = '12:00',
): Message[] {
  const content = response.map((part, index) =>
    part.type === 'tool_call' ? { ...part, id: `generated-${index}`, providerCallId: part.id } : part,
  );
  const results = content
    .filter((part) => part.type === 'tool_call')
    .map(
      ({ id, name }): Message => ({
        id: `result-${id}`,
        role: 'tool',
        toolCallId: id,
        toolName: name,
        content: output,
      }),
    );
  return [QUESTION, { id: 'answer', role: 'assistant', content, origin }, ...results];
}
