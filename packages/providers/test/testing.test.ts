import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { describe, expect, test } from 'vitest';
import { anthropic, createProvider, openai } from '../src/index.ts';
import { providerConformance } from '../src/testing.ts';
import { connectProvider } from './fixture.ts';

const toSdkOptions = ({ apiKey, baseUrl }) => ({ apiKey, baseURL: baseUrl });
const ADAPTERS = {
  'Anthropic Messages': (server) => createProvider(server.config('anthropic')),
  'OpenAI Responses': (server) => createProvider(server.config('responses')),
  'a compatible server': (server) => createProvider(server.config('chat')),
  "a host's fetch": (server) => createProvider({ ...server.config(), fetch }),
  "a host's Anthropic client": (server) => anthropic({ client: new Anthropic(toSdkOptions(server.config())) }),
  "a host's OpenAI client": (server) =>
    openai({ api: 'chat', client: new OpenAI(toSdkOptions(server.config('chat'))) }),
};

describe.each(Object.keys(ADAPTERS))('%s', (adapter) => {
  for (const { name, run } of providerConformance({ createProvider: ADAPTERS[adapter] })) {
    test(name, () => expect(run()).resolves.toBeUndefined());
  }
});

test('the suite fails an adapter that ignores its server', async () => {
  const generate = async () => ({ content: [], finishReason: 'stop' });
  const cases = providerConformance({ createProvider: () => ({ id: 'idle', generate }) });
  const outcomes = await Promise.allSettled(cases.map(({ run }) => run()));
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toEqual([]);
});

const user = { role: 'user', content: 'Hi' };
const createAssistantMessage = (...content) => ({ role: 'assistant', content });
const createChatCall = (id) => ({
  role: 'assistant',
  tool_calls: [{ id, type: 'function', function: { name: 'a', arguments: '{}' } }],
});
const tools = [{ name: 'a', input_schema: { type: 'object' } }];
const PATHS = { anthropic: '/v1/messages', responses: '/v1/responses', chat: '/v1/chat/completions' };

test.each([
  [
    'anthropic',
    'not followed at once',
    { tools, messages: [user, createAssistantMessage({ type: 'tool_use', id: 't', name: 'a', input: {} }), user] },
  ],
  [
    'anthropic',
    'answers no open',
    { messages: [{ role: 'user', content: [{ type: 'tool_result', tool_use_id: 't' }] }] },
  ],
  ['anthropic', 'non-whitespace', { messages: [user, createAssistantMessage({ type: 'text', text: '' }), user] }],
  ['anthropic', 'non-empty content', { messages: [user, createAssistantMessage(), user] }],
  [
    'anthropic',
    'Invalid `signature`',
    {
      messages: [
        user,
        createAssistantMessage({ type: 'thinking', thinking: 'a', signature: 'b' }, { type: 'text', text: 'c' }),
      ],
    },
  ],
  ['anthropic', 'surrogate', { messages: [{ role: 'user', content: 'a\ud83d' }] }],
  ['chat', 'not followed at once', { messages: [user, createChatCall('t'), user] }],
  ['chat', '<=40', { messages: [user, createChatCall('t'.repeat(41))] }],
  ['chat', 'either content or tool_calls', { messages: [user, { role: 'assistant', content: '' }] }],
  ['chat', 'tools', { tools: [], messages: [user] }],
  [
    'responses',
    'not followed at once',
    { input: [user, { type: 'function_call', call_id: 't', name: 'a', arguments: '{}' }] },
  ],
  ['responses', 'not persisted', { input: [user, { type: 'reasoning', id: 'rs_1', summary: [] }] }],
  [
    'responses',
    'could not be verified',
    { input: [user, { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'x' }] },
  ],
  ['responses', "required 'reasoning' item", { input: [user, { role: 'assistant', id: 'msg_1_r', content: 'a' }] }],
])('the %s server refuses with "%s"', async (wire, reason, members) => {
  const { server } = await connectProvider(wire);
  const body = JSON.stringify({ model: 'm', max_tokens: 1, stream: true, ...members });
  const response = await fetch(server.url + PATHS[wire], {
    method: 'POST',
    body,
    headers: { 'anthropic-version': '2023-06-01' },
  });
  expect([response.status, (await response.json()).error.message]).toEqual([400, expect.stringContaining(reason)]);
  expect([server.refusals.length, server.requests.length]).toEqual([1, 0]);
});
