import { anthropic, createAgent, createClient, createWorker, getText, MemoryDurableEventStore } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createRecordingTool, getLastModelMessages, startStrictServer } from '@longhaul/test-support/sessions';
import { convertToModelMessages } from 'ai';
import { expect, it, onTestFinished } from 'vitest';
import { convertAiSdkMessages } from '../src/index.ts';

const CSV = { type: 'file', mediaType: 'text/csv', filename: 'a.csv', url: `data:text/csv;base64,${btoa('id,7')}` };
const createCallPart = (toolCallId, fields) => ({ type: 'tool-refund', toolCallId, input: { id: 7 }, ...fields });
const HISTORY = [
  { id: 'u1', role: 'user', parts: [{ type: 'text', text: 'Refund 7' }, CSV] },
  {
    id: 'a1',
    role: 'assistant',
    parts: [
      { type: 'step-start' },
      { type: 'reasoning', text: 'Check it.' },
      createCallPart('call_0', { state: 'output-error', errorText: 'Timeout' }),
      { type: 'step-start' },
      createCallPart('call_0', { state: 'output-available', output: { paid: true } }),
      { type: 'step-start' },
      { type: 'text', text: 'Refunded.' },
    ],
  },
];
const summarizeMessages = (messages) => messages.map(({ role, content, isError }) => [role, getText(content), isError]);

function createTestAgent(options) {
  const agent = createAgent({ model: 'test', ...options });
  onTestFinished(() => agent.close());
  return agent;
}

it('converts UI messages and model messages to the same conversation', async () => {
  const expected = [
    ['user', expect.stringMatching(/^Refund 7.*a\.csv.*id,7$/s), undefined],
    ['assistant', '', undefined],
    ['tool', 'Timeout', true],
    ['assistant', '', undefined],
    ['tool', '{"paid":true}', undefined],
    ['assistant', 'Refunded.', undefined],
  ];
  const stored = JSON.parse(JSON.stringify(await convertToModelMessages(HISTORY)));

  expect(summarizeMessages(convertAiSdkMessages(HISTORY))).toEqual(expected);
  expect(summarizeMessages(convertAiSdkMessages(stored))).toEqual(expected);
});

it('continues an imported history on a strict server, and runs none of its calls', async () => {
  const server = await startStrictServer(() => ({ text: 'Yes' }));
  const refund = createRecordingTool('refund');
  const agent = createTestAgent({ provider: anthropic({ baseUrl: server.url, apiKey: 'test' }), tools: [refund] });
  const unanswered = { id: 'a2', role: 'assistant', parts: [createCallPart('call_1', { state: 'input-available' })] };

  await agent.gateway.importSession({ sessionId: 'chat' }, convertAiSdkMessages([...HISTORY, unanswered]));

  expect((await agent.run('Sure?', { sessionId: 'chat' })).text).toBe('Yes');
  expect(server.requests[0].toolResults.at(-1).text).toContain('may or may not have run');
  expect(refund.runs).toEqual([]);
});

it('imports through a fleet client, and rewinds to an imported message', async () => {
  const store = new MemoryDurableEventStore();
  const model = scriptedModel(['Yes', 'No']);
  const worker = createWorker({ store, agents: [createTestAgent({ id: 'support', provider: model })] });
  await worker.start();
  onTestFinished(() => worker.stop());
  const client = createClient({ store });
  const target = { agentId: 'support', sessionId: 'chat' };

  await client.importSession(target, convertAiSdkMessages(HISTORY));
  await client.result(await client.send(target, 'Sure?'));
  expect(getLastModelMessages(model)).toHaveLength(7);

  await client.result(await client.send(target, 'Refund 8', { rewindTo: 'u1' }));
  expect(JSON.stringify(getLastModelMessages(model))).not.toContain('Refunded.');
});

it('refuses to import into a session that has messages, and a history with an unpaired call', async () => {
  const { gateway } = createTestAgent({ provider: scriptedModel([]) });
  const messages = convertAiSdkMessages(HISTORY);
  await gateway.importSession({ sessionId: 'chat' }, messages, { commandId: 'first' });
  await gateway.importSession({ sessionId: 'chat' }, messages, { commandId: 'first' });

  await expect(gateway.importSession({ sessionId: 'chat' }, messages)).rejects.toThrow('already has a conversation');
  await expect(gateway.importSession({ sessionId: 'other' }, messages.slice(0, 2))).rejects.toThrow('has no result');
  await expect(gateway.importSession({ sessionId: 'other' }, messages.slice(2))).rejects.toThrow('"messages[0]"');
  expect((await gateway.listMessages({ sessionId: 'chat' })).messages).toEqual(messages);
});

it('names the entry that is not a message', () => {
  expect(() => convertAiSdkMessages([HISTORY[0], { role: 'robot', content: 'Hi' }])).toThrow(
    expect.objectContaining({ code: 'INPUT_INVALID', message: expect.stringContaining('"history[1]"') }),
  );
});
