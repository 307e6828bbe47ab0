import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { localTools } from '@longhaul/sdk/tools';
import { callTools, createRecordingTool } from '@longhaul/test-support/sessions';
import { expect, it } from 'vitest';
import { createWorkspace } from './workspace.ts';

const FILES = { 'private/keys/a.txt': 'needle', 'b.lock': 'needle', 'privateer.txt': 'needle' };

async function runCall(call, options) {
  const { defaultContext, root } = createWorkspace(FILES);
  const agent = createAgent({
    provider: scriptedModel([callTools(call), 'Done.']),
    model: 'test',
    defaultContext,
    ...options(root),
  });
  const { toolCalls } = await agent.run('Go');
  await agent.close();
  return toolCalls[0];
}
const createDenyOptions = (rule) => (root) => ({
  permissionMode: 'yolo',
  permissionRules: { deny: [{ toolName: rule.replace('ROOT', root) }] },
});

it.each([
  ['Read(./private/**)', ['Read', { file_path: 'private/keys/a.txt' }], true],
  ['Read(private/)', ['Read', { file_path: 'private/keys/a.txt' }], true],
  ['Read(private/)', ['Read', { file_path: 'privateer.txt' }], false],
  ['Read(private/**/keys/*.txt)', ['Read', { file_path: 'private/keys/a.txt' }], true],
  ['Read(/ROOT/private/**)', ['Read', { file_path: 'private/keys/a.txt' }], true],
  ['Write(./**/*.lock)', ['Write', { file_path: 'c.lock', content: '' }], true],
  ['Edit(./private/**)', ['Write', { file_path: 'private/new.txt', content: '' }], true],
  ['Edit(./private/**)', ['Write', { file_path: 'new.txt', content: '' }], false],
  ['Bash(mkdir:*)', ['Bash', { command: 'true && mkdir out' }], true],
  ['Bash(pwd:*)', ['Bash', { command: 'pwd' }], true],
  ['Bash(tr:*)', ['Bash', { command: 'true' }], false],
])('applies the deny rule %s to %j', async (rule, call, isDenied) => {
  const { error } = await runCall(call, createDenyOptions(rule));
  expect(error?.code).toBe(isDenied ? 'TOOL_PERMISSION_DENIED' : undefined);
});

it('hides from Grep the files that a relative Read rule denies', async () => {
  const { output } = await runCall(['Grep', { pattern: 'needle' }], createDenyOptions('Read(./private/**)'));
  expect([output.includes('b.lock'), output.includes('a.txt')]).toEqual([true, false]);
});

it.each(['Bash(curl * | sh)', 'WebFetch(https://example.com/*)', 'Read(../other/**)', 'Bsh'])(
  'refuses the deny rule %s',
  async (rule) => {
    await expect(runCall('Read', createDenyOptions(rule))).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
  },
);

it("applies a wildcard in an agent file's disallowedTools", async () => {
  const { defaultContext } = createWorkspace({
    '.claude/agents/auditor.md': '---\ndescription: Audits\ntools: ledger_*\ndisallowedTools: "*_write"\n---\nAudit.',
  });
  const provider = scriptedModel([
    callTools(['Task', { subagent_type: 'auditor', prompt: 'Check' }]),
    'Fine.',
    'Done.',
  ]);
  const tools = ['ledger_read', 'ledger_write'].map((name) => createRecordingTool(name));
  await createAgent({ provider, model: 'test', defaultContext, tools }).run('Go');
  expect(provider.requests[1].tools.map(({ name }) => name)).toEqual(['ledger_read']);
});

it('translates a domain rule into the host that WebFetch names as its subject', () => {
  const webFetch = localTools().tools.find(({ name }) => name === 'WebFetch');
  expect(webFetch.expandRule('domain:*.Example.COM')).toEqual(['*.example.com']);
});
