import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools } from '@longhaul/test-support/sessions';
import { expect, it } from 'vitest';
import { createWorkspace } from './workspace.ts';

/** Runs `commands` with Bash in a subagent whose file has `fields`, in yolo mode. */
async function runSubagent(fields, commands = []) {
  const { defaultContext } = createWorkspace({
    '.claude/agents/child.md': `---\ndescription: Works\n${fields}\n---\nWork.`,
  });
  const calls = commands.map((command) => callTools(['Bash', { command }]));
  const provider = scriptedModel([
    callTools(['Task', { subagent_type: 'child', prompt: 'Go' }]),
    ...calls,
    'Finished.',
    'Done.',
  ]);
  const warnings = [];
  const logger = { debug() {}, info() {}, error() {}, warn: (message) => warnings.push(message) };
  const agent = createAgent({ provider, model: 'test', defaultContext, logger, permissionMode: 'yolo' });
  await agent.run('Go');
  await agent.close();
  const { tools, messages } = provider.requests.at(-2);
  const outcomes = messages.filter(({ role }) => role === 'tool').map(({ isError }) => (isError ? 'denied' : 'ran'));
  return { toolNames: tools.map(({ name }) => name), outcomes, warnings };
}

it('restricts a subagent to the scopes in its tools, even in yolo mode', async () => {
  expect(
    await runSubagent('tools: bash(echo:*), Bash(pwd)', ['echo "a;b" && pwd', 'ls', 'echo a; ls', 'echo a > b']),
  ).toEqual({
    toolNames: ['Bash'],
    outcomes: ['ran', 'denied', 'denied', 'denied'],
    warnings: [],
  });
});

it('treats a scoped disallowedTools entry as a deny rule', async () => {
  expect((await runSubagent('disallowedTools: Bash(ls:*)', ['pwd', 'pwd; ls -a'])).outcomes).toEqual(['ran', 'denied']);
});

it('matches tool names in any letter case, and reports an entry that matches no tool', async () => {
  const { toolNames, warnings } = await runSubagent('tools: glob, WEBFETCH, edit, Browser\ndisallowedTools: EDIT');
  expect(toolNames).toEqual(['Glob', 'WebFetch']);
  expect(warnings).toEqual([expect.stringContaining('"Browser" matches no tool')]);
});

it.each(['tools: Read, Bash(ls | wc)', 'tools: Read, Bash\ndisallowedTools: Bash(curl * | sh)'])(
  'removes the tool and warns for %j, whose scope can match no call',
  async (fields) => {
    expect(await runSubagent(fields)).toMatchObject({
      toolNames: ['Read'],
      warnings: [expect.stringContaining('can match no call')],
    });
  },
);

it.each([
  ['tools: Task(reviewer, test*)', ['reviewer', 'tester']],
  ['tools: Read, Agent(reviewer)', ['reviewer']],
  ['disallowedTools: Task(tester)', ['reviewer', 'deployer']],
  ['disallowedTools: Task(*deployer now*)', ['reviewer', 'tester']],
])('lets a subagent with %j start only %j', async (fields, expectedNames) => {
  const names = ['reviewer', 'tester', 'deployer'];
  const { defaultContext } = createWorkspace({
    '.claude/agents/child.md': `---\ndescription: Works\n${fields}\n---\nWork.`,
    ...Object.fromEntries(names.map((name) => [`.claude/agents/${name}.md`, '---\ndescription: Works\n---\nWork.'])),
  });
  const startedNames = [];
  const provider = scriptedModel(({ messages }) => {
    const [{ content: prompt }] = messages;
    if (messages.length > 1) return 'Done.';
    if (prompt === 'Go') return callTools(['Task', { subagent_type: 'child', prompt: 'Delegate' }]);
    if (prompt !== 'Delegate') return (startedNames.push(prompt.split(' ')[0]), 'Done.');
    // `description` is an allowed name, which must not satisfy the scope.
    return callTools(
      ...names.map((name) => ['Task', { subagent_type: name, prompt: `${name} now`, description: 'reviewer' }]),
    );
  });
  const agent = createAgent({ provider, model: 'test', defaultContext });
  await agent.run('Go');
  await agent.close();
  expect(new Set(startedNames)).toEqual(new Set(expectedNames));
});
