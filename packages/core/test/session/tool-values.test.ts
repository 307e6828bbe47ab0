import * as v from 'valibot';
import { expect, it } from 'vitest';
import { createAgent, defineTool, toolResult } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

const parameters = v.object({ paths: v.array(v.string()) });
const jsonTextInput = { paths: '["secrets/key.pem"]' };

async function runTool(input, toolOptions, agentOptions) {
  const provider = scriptedModel([{ toolCalls: [{ name: 'act', input }] }, 'Done']);
  const tool = defineTool({
    name: 'act',
    description: '',
    kind: 'readonly',
    execute: (value) => value,
    ...toolOptions,
  });
  const run = await createAgent({ provider, model: 'test', tools: [tool], ...agentOptions }).run('Act');
  return { run, content: provider.requests.at(-1).messages.at(-1).content };
}

it('gives the tool an array that was sent as JSON text', async () => {
  expect((await runTool(jsonTextInput, { parameters })).content).toBe('{"paths":["secrets/key.pem"]}');
});

it('shows the decoded input to the approver', async () => {
  const { run } = await runTool(jsonTextInput, { parameters, kind: 'execute' });
  expect(run.pendingDecisions).toMatchObject([{ input: { paths: ['secrets/key.pem'] } }]);
});

it('applies a deny rule to the decoded input', async () => {
  const permissionRules = { deny: [{ toolName: 'act', ruleContent: 'secrets/*' }] };
  const { run } = await runTool(jsonTextInput, { parameters }, { permissionRules });
  expect(run.toolCalls).toMatchObject([{ error: { code: 'TOOL_PERMISSION_DENIED' } }]);
});

it('sends a BigInt in a result to the model without rounding it', async () => {
  const rows = [{ count: 7n, id: 2n ** 63n - 1n }];
  const { content } = await runTool({}, { execute: () => toolResult({ content: rows, display: rows }) });
  expect(content).toBe('[{"count":7,"id":"9223372036854775807"}]');
});
