import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { callTools, createRecordingTool, startStrictServer } from '@longhaul/test-support/sessions';
import { describe, expect, it } from 'vitest';
import { createAiSdkProvider } from '../src/index.ts';
import {
  createAdaptedAgent,
  createBedrockReply,
  createErrorReply,
  createSseReply,
  startVendorServer,
} from './vendor-servers.ts';

describe('@ai-sdk/google', () => {
  const usageMetadata = { promptTokenCount: 1000, candidatesTokenCount: 10, thoughtsTokenCount: 5 };
  const createReply = (parts, finishReason = 'STOP') =>
    createSseReply({ candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata });
  const createGoogle = ({ url }) => createGoogleGenerativeAI({ baseURL: url, apiKey: 'test-key' });

  it('returns the thought signature of a call, and prices the usage', async () => {
    const server = await startVendorServer([
      createReply([{ functionCall: { name: 'lookup', args: { id: 7 } }, thoughtSignature: 'signature-1' }]),
      createReply([{ text: 'Shipped' }]),
    ]);
    const lookup = createRecordingTool('lookup');
    const result = await createAdaptedAgent(createGoogle(server), 'gemini-2.5-flash', { tools: [lookup] }).run('Go');

    expect(lookup.runs).toEqual([{ id: 7 }]);
    expect(server.bodies[1].contents.slice(1)).toMatchObject([
      { role: 'model', parts: [{ functionCall: { name: 'lookup' }, thoughtSignature: 'signature-1' }] },
      { role: 'user', parts: [{ functionResponse: { name: 'lookup' } }] },
    ]);
    expect(result).toMatchObject({ text: 'Shipped', usage: { inputTokens: 2000, outputTokens: 30 } });
    expect(result.usage.costUsd).toBeCloseTo((2000 * 0.3 + 30 * 2.5) / 1e6, 8);
  });

  it('offers a provider-executed tool, replays its call, and never runs a local tool of the same name', async () => {
    const server = await startVendorServer([
      createReply([
        { executableCode: { language: 'PYTHON', code: 'print(2)' } },
        { codeExecutionResult: { outcome: 'OUTCOME_OK', output: '2' } },
        { text: 'Two' },
      ]),
      createReply([{ text: 'Yes' }]),
    ]);
    const google = createGoogle(server);
    const local = createRecordingTool('code_execution');
    const providerTools = { code_execution: google.tools.codeExecution({}) };
    const agent = createAdaptedAgent(google, 'gemini-3.5-flash', { tools: [local] }, { providerTools });

    const { text, sessionId } = await agent.run('Add');
    await agent.run('Sure?', { sessionId });

    expect([text, local.runs]).toEqual(['Two', []]);
    expect(server.bodies[0].tools).toContainEqual({ codeExecution: {} });
    expect(JSON.stringify(server.bodies[1].contents[1])).toContain('print(2)');
  });

  it.each([
    [
      'a rate limit',
      createErrorReply(429, { error: { code: 429, message: 'Per minute', status: 'RESOURCE_EXHAUSTED' } }),
    ],
    ['a stream without a finish reason', createReply([{ text: 'Half' }], null)],
    ['a malformed function call', createReply([], 'MALFORMED_FUNCTION_CALL')],
  ])('retries after %s', async (_, failure) => {
    const server = await startVendorServer([failure, createReply([{ text: 'Whole' }])]);

    expect((await createAdaptedAgent(createGoogle(server), 'gemini-3.5-flash').run('Go')).text).toBe('Whole');
  });

  it('sends the output schema and provider options', async () => {
    const server = await startVendorServer([createReply([{ text: '{"total":3}' }])]);
    const agent = createAdaptedAgent(createGoogle(server), 'gemini-3.5-flash', {
      outputFormat: { type: 'object', properties: { total: { type: 'number' } } },
      providerOptions: { google: { cachedContent: 'cachedContents/1' } },
    });

    expect((await agent.run('Go')).output).toEqual({ total: 3 });
    expect(server.bodies[0]).toMatchObject({
      cachedContent: 'cachedContents/1',
      generationConfig: { responseMimeType: 'application/json' },
    });
  });
});

describe('@ai-sdk/amazon-bedrock', () => {
  const MODEL = 'global.anthropic.claude-sonnet-4-5-20250929-v1:0';
  const createDelta = (contentBlockIndex, delta) => ({ contentBlockDelta: { contentBlockIndex, delta } });
  const createEnding = (contentBlockIndex, stopReason) => [
    { contentBlockStop: { contentBlockIndex } },
    { messageStop: { stopReason } },
    { metadata: { usage: { inputTokens: 10, cacheReadInputTokens: 90, outputTokens: 5, totalTokens: 105 } } },
  ];
  const answer = createBedrockReply(createDelta(0, { text: 'Shipped' }), ...createEnding(0, 'end_turn'));
  const createBedrock = ({ url }) =>
    createAmazonBedrock({ baseURL: url, region: 'us-east-1', accessKeyId: 'test-id', secretAccessKey: 'test-secret' });

  it('returns the signature of reasoning, and counts cached tokens', async () => {
    const server = await startVendorServer([
      createBedrockReply(
        createDelta(0, { reasoningContent: { text: 'Look it up.' } }),
        createDelta(0, { reasoningContent: { signature: 'signature-1' } }),
        { contentBlockStop: { contentBlockIndex: 0 } },
        { contentBlockStart: { contentBlockIndex: 1, start: { toolUse: { toolUseId: 'use_1', name: 'lookup' } } } },
        createDelta(1, { toolUse: { input: '{"id":7}' } }),
        ...createEnding(1, 'tool_use'),
      ),
      answer,
    ]);
    const agent = createAdaptedAgent(createBedrock(server), MODEL, { tools: [createRecordingTool('lookup')] });
    const result = await agent.run('Go');

    expect(server.bodies[1].messages[1].content).toEqual([
      { reasoningContent: { reasoningText: { text: 'Look it up.', signature: 'signature-1' } } },
      { toolUse: { toolUseId: 'use_1', name: 'lookup', input: { id: 7 } } },
    ]);
    expect(result).toMatchObject({ text: 'Shipped', usage: { inputTokens: 200, cacheReadTokens: 180 } });
    expect(result.usage.costUsd).toBeGreaterThan(0);
  });

  it.each([
    ['rate_limited', createErrorReply(429, { message: 'Too many requests, please wait before trying again.' })],
    ['rate_limited', createBedrockReply({ throttlingException: { message: 'Too many tokens, please wait.' } })],
    ['transient', createBedrockReply({ modelStreamErrorException: { message: 'The stream failed.' } })],
    ['transient', createBedrockReply(createDelta(0, { text: 'Half' }))],
    ['auth', createErrorReply(403, { message: 'The security token included in the request is invalid.' })],
  ])('classifies a failure as %s (case %#)', async (failureClass, reply) => {
    const server = await startVendorServer([reply]);
    const agent = createAdaptedAgent(createBedrock(server), MODEL, {}, { retry: { maxAttempts: 1 } });

    expect((await agent.run('Go')).error).toMatchObject({ code: 'PROVIDER_ERROR', failureClass });
  });

  it('refuses an image URL that the model cannot fetch, does not download it, and continues without it', async () => {
    const server = await startVendorServer([answer]);
    const content = [
      { type: 'text', text: 'Look' },
      { type: 'image', url: `${server.url}/photo.png` },
    ];

    const agent = createAdaptedAgent(createBedrock(server), MODEL);
    const { error, sessionId } = await agent.run(content);

    expect(error.message).toContain('cannot fetch');
    expect((await agent.run('Then guess', { sessionId })).text).toBe('Shipped');
    expect(server.bodies).toHaveLength(1);
    expect(JSON.stringify(server.bodies[0])).not.toContain('photo.png');
  });
});

describe('@ai-sdk/anthropic', () => {
  const createClaude = ({ url }) => createAnthropic({ baseURL: `${url}/v1`, apiKey: 'test-key' });

  it('falls back to another model, with a tool name that the API would reject', async () => {
    const server = await startStrictServer(({ model, tools, toolResults }) => {
      if (model === 'first') return { fault: 'overloaded' };
      return toolResults.length > 0 ? { text: 'Done' } : { reasoning: 'Use it.', ...callTools(tools[0]) };
    });
    const tool = createRecordingTool('orders.lookup');
    const options = { tools: [tool], fallbacks: [{ model: 'second' }] };

    expect((await createAdaptedAgent(createClaude(server), 'first', options).run('Go')).text).toBe('Done');
    expect(tool.runs).toHaveLength(1);
  });

  it('times out a stalled stream, and retries', async () => {
    const replies = [{ text: 'word '.repeat(20), fault: 'stall' }, { text: 'Whole' }];
    const server = await startStrictServer(() => replies.shift() ?? { text: 'Whole' });
    const agent = createAdaptedAgent(createClaude(server), 'test', {}, { streamIdleTimeoutMs: 1000 });

    expect((await agent.run('Go')).text).toBe('Whole');
  });

  it('takes one model, and refuses a call for another', async () => {
    const model = createClaude(await startStrictServer(() => ({ text: 'Hello' })))('test');

    expect((await createAdaptedAgent(model, 'test').run('Go')).text).toBe('Hello');
    expect((await createAdaptedAgent(model, 'other').run('Go')).error).toMatchObject({
      code: 'CONFIG_INVALID',
      message: expect.stringContaining('it has only "test"'),
    });
  });
});

it.each([['google/gemini-3.5-flash'], [undefined], [{}]])('refuses %j as a source', (source) => {
  expect(() => createAiSdkProvider(source)).toThrow('"source" must be an AI SDK provider or language model');
});
