import { createAnthropic } from '@ai-sdk/anthropic';
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, getLastModelMessages } from '@longhaul/test-support/sessions';
import { jsonSchema, tool } from 'ai';
import { expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { z as zod3 } from 'zod/v3';
import { convertAiSdkTools } from '../src/index.ts';

const inputSchema = z.object({ amount: z.number().default(5) });

async function runTool(definition, { input = {}, override = {}, context = {} } = {}) {
  const model = scriptedModel([callTools(['pay', input]), 'Done']);
  const tools = convertAiSdkTools({ pay: tool({ inputSchema, ...definition }) }, { pay: override });
  const agent = createAgent({
    provider: model,
    model: 'test',
    tools,
    permissionRules: { allow: [{ toolName: 'pay' }] },
  });
  onTestFinished(() => agent.close());
  const result = await agent.run('Go', { context });
  return { result, toolMessage: getLastModelMessages(model).at(-1) };
}

it('makes a tool non-idempotent unless it is marked safe to replay or is overridden', () => {
  const base = { inputSchema, execute: () => 'ok' };
  const tools = convertAiSdkTools(
    { pay: tool(base), save: tool({ ...base, replay: 'safe' }), read: tool(base) },
    { read: { kind: 'readonly' } },
  );

  expect(tools.map(({ kind, sideEffect }) => `${kind} ${sideEffect}`)).toEqual([
    'execute non_idempotent',
    'execute idempotent',
    'readonly pure',
  ]);
});

it('passes the parsed input, the call id, the signal and the context', async () => {
  const execute = vi.fn(({ amount }) => ({ paid: amount }));
  const contextSchema = z.object({ tenant: z.string() });
  const { toolMessage } = await runTool({ execute, contextSchema }, { context: { metadata: { tenant: 'acme' } } });

  expect(toolMessage.content).toBe('{"paid":5}');
  expect({ ...execute.mock.calls[0][1] }).toEqual({
    toolCallId: toolMessage.toolCallId,
    abortSignal: expect.any(AbortSignal),
    context: { tenant: 'acme' },
  });
});

it.each([
  ['zod 4', inputSchema],
  ['zod 3', zod3.object({ amount: zod3.number() })],
  ['jsonSchema()', jsonSchema({ type: 'object', properties: { amount: { type: 'number' } } })],
])('does not run a call that violates a %s schema', async (_, schema) => {
  const execute = vi.fn();
  const { toolMessage } = await runTool({ inputSchema: schema, execute }, { input: { amount: 'many' } });

  expect(toolMessage).toMatchObject({ isError: true, content: expect.stringContaining('amount') });
  expect(execute).not.toHaveBeenCalled();
});

it.each([
  [true, 1, 'suspended'],
  [({ amount }) => amount > 100, 101, 'suspended'],
  [({ amount }) => amount > 100, 99, 'succeeded'],
])('honors needsApproval despite an allow rule (case %#)', async (needsApproval, amount, status) => {
  expect((await runTool({ needsApproval, execute: () => 'ok' }, { input: { amount } })).result.status).toBe(status);
});

it("returns a generator's last output, through toModelOutput", async () => {
  const { toolMessage } = await runTool({
    async *execute() {
      yield { state: 'started' };
      yield { state: 'paid' };
    },
    toModelOutput: ({ output }) => ({ type: 'text', value: `It is ${output.state}.` }),
  });

  expect(toolMessage).toMatchObject({ content: 'It is paid.', display: { state: 'paid' } });
});

it('leaves a tool without execute to the client', async () => {
  expect((await runTool({})).result.pendingDecisions).toMatchObject([{ kind: 'client_tool', toolName: 'pay' }]);
});

it('fails a tool that reads the message history, instead of giving it an empty one', async () => {
  const execute = (_, { messages }) => messages.length;
  const { toolMessage } = await runTool({ execute }, { override: { kind: 'readonly' } });

  expect(toolMessage).toMatchObject({ isError: true, content: expect.stringContaining('cannot read "messages"') });
});

it('refuses a provider-defined tool, and an override that matches no tool', () => {
  const search = createAnthropic({ apiKey: 'unused' }).tools.webSearch_20250305();

  expect(() => convertAiSdkTools({ search })).toThrow('"providerTools"');
  expect(() => convertAiSdkTools({ pay: tool({ inputSchema }) }, { pai: {} })).toThrow(
    '"overrides.pai" matches no tool',
  );
});
