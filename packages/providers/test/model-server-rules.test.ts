import { expect, onTestFinished, test } from 'vitest';
import { startModelServer } from '../src/testing.ts';

const PATHS = { anthropic: 'messages', responses: 'responses', chat: 'chat/completions' };
const user = { role: 'user', content: 'Hello' };
const createMessage = (role, ...content) => ({ role, content });
const createChatTool = (name) => ({ type: 'function', function: { name, parameters: { type: 'object' } } });
const createChatRound = (json) => [
  { role: 'assistant', tool_calls: [{ id: 'a', type: 'function', function: { name: 't', arguments: json } }] },
  { role: 'tool', tool_call_id: 'a', content: 'ok' },
];
const serverCall = { type: 'server_tool_use', id: 's' };
const serverResult = { type: 'web_search_tool_result', tool_use_id: 's' };
const mislabelledImage = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: '/9j/4AAQ' } };
const pdf = { type: 'file', file: { filename: 'a.pdf', file_data: 'data:application/pdf;base64,JVBE' } };
const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,aGk=' } };
const tupleTool = { name: 't', input_schema: { type: 'object', properties: { a: { items: [{}] } } } };
const LLAMA = { emulate: 'llama.cpp' };

test.each(
  [
    ['anthropic', 400, 'draft 2020-12', { tools: [tupleTool] }],
    ['anthropic', 400, 'has no result', { messages: [user, createMessage('assistant', serverCall), user] }],
    ['anthropic', 400, 'has no earlier call', { messages: [user, createMessage('assistant', serverResult), user] }],
    ['anthropic', 400, 'image/jpeg', { messages: [createMessage('user', mislabelledImage)] }],
    [
      'anthropic',
      400,
      'content.0.content',
      { messages: [user, createMessage('assistant', { type: 'compaction', content: null })] },
    ],
    ['anthropic', 400, 'budget_tokens', { thinking: { type: 'enabled', budget_tokens: 4096 } }],
    ['anthropic', 400, 'cannot be disabled', { model: 'claude-opus-5-5', thinking: { type: 'disabled' } }],
    ['anthropic', 400, 'temperature', { model: 'claude-opus-4-7', temperature: 0 }],
    ['anthropic', 400, 'forced', { model: 'claude-sonnet-5-5', tool_choice: { type: 'any' } }],
    ['anthropic', 413, 'exceeds 10 bytes', {}, { maxRequestBytes: 10 }],
    ['responses', 400, 'Encrypted', { include: ['reasoning.encrypted_content'] }, { deployments: { model: 'gpt-4o' } }],
    ['responses', 400, 'minimal', { model: 'gpt-6-luna', reasoning: { effort: 'minimal' } }],
    ['responses', 400, 'temperature', { model: 'gpt-6-luna', temperature: 0 }],
    ['responses', 400, 'determine type', { input: [user, { role: 'assistant', content: 'Hi' }, user] }, LLAMA],
    ['chat', 400, 'effort', { model: 'google/gemini-3.5-flash', reasoning_effort: 'none' }],
    ['chat', 400, 'filtered', {}, { filteredText: 'Hello' }],
    ['chat', 400, 'tools require', { model: 'gpt-6-luna', tools: [createChatTool('t')] }],
    [
      'chat',
      400,
      'too long',
      { model: 'gpt-4o', tools: Array.from({ length: 129 }, (_, index) => createChatTool(`t${index}`)) },
    ],
    ['chat', 400, 'must be an object', { messages: [user, ...createChatRound('"{}"')] }],
    ['chat', 400, "after role 'tool'", { model: 'mistral-small', messages: [user, ...createChatRound('{}'), user] }],
    ['chat', 400, 'part type: file', { model: 'gemini-3.5-flash', messages: [createMessage('user', pdf)] }],
    ['chat', 400, 'content[].type', { messages: [createMessage('user', pdf)] }, LLAMA],
    ['chat', 500, 'image input', { messages: [createMessage('user', image)] }, LLAMA],
  ].map(([protocol, status, text, fields, options]) => ({ protocol, status, text, fields, options })),
)('$protocol answers $status with $text', async ({ protocol, status, text, fields, options }) => {
  const server = await startModelServer(options);
  onTestFinished(() => server.close());
  const history = protocol === 'responses' ? { input: [user] } : { messages: [user] };
  const response = await fetch(`${server.url}/v1/${PATHS[protocol]}`, {
    method: 'POST',
    headers: { 'anthropic-version': '2023-06-01' },
    body: JSON.stringify({ model: 'model', stream: true, max_tokens: 2048, ...history, ...fields }),
  });
  expect([response.status, server.refusals]).toEqual([status, [expect.stringContaining(text)]]);
});
