import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createFixture } from './fixture.ts';

const createMarkdown = (header) => `---\n${header}\n---\nPrompt.\n`;

async function loadAgent(header) {
  const { source, scope, warnings } = createFixture({ '.claude/agents/a.md': createMarkdown(header) });
  return { agent: (await source.discover(scope)).agents.a, warnings };
}

describe('the description of an agent file', () => {
  const example =
    'Plans work.\n<example>\nuser: "Plan it"\nname: Sprint 4\n</example>\nContext: afterwards\nassistant: done';

  it.each([
    ['Formats C# code and closes ticket #12', 'Formats C# code and closes ticket #12'],
    [example, example],
    ['Answers.\nuser: "Why?"\nassistant: "Because."', 'Answers.\nuser: "Why?"\nassistant: "Because."'],
    ['[Beta] Use when: {asked}', '[Beta] Use when: {asked}'],
    ['**Bold** and `code`', '**Bold** and `code`'],
    ['"Says \\"hi\\"\\nloudly" # a comment', 'Says "hi"\nloudly'],
    ['"Handles "quoted" words"', 'Handles "quoted" words'],
    ["'Lint' means: check", "'Lint' means: check"],
    ['>-\n  Folded\n  text', 'Folded text'],
    ['|\n  Block.\n<example>\nuser: x\n</example>', 'Block.\n<example>\nuser: x\n</example>'],
    ['Short\n# A comment on the next field', 'Short'],
    ['word '.repeat(2_000).trim(), 'word '.repeat(2_000).trim()],
  ])('reads case %#, and the fields after it', async (source, description) => {
    expect(await loadAgent(`description: ${source}\ncolor: [a] [b]\nmodel: m1 # fast\ntools: Read`)).toEqual({
      agent: { description, systemPrompt: 'Prompt.', model: 'm1', allowedTools: ['Read'] },
      warnings: [],
    });
  });

  it('never absorbs a tool restriction', async () => {
    const { agent } = await loadAgent('description: Opens <example>\nTools: Read\nnote: closes </example>');
    expect(agent.allowedTools).toEqual(['Read']);
  });
});

it.each([
  [
    'tools: Read Bash(npm run test:*), Bash(echo (a, b))',
    { allowedTools: ['Read', 'Bash(npm run test:*)', 'Bash(echo (a, b))'] },
  ],
  ['tools: [Read, Bash(git diff:*)]', { allowedTools: ['Read', 'Bash(git diff:*)'] }],
  ['tools:\n- Read\n# - Bash\n- *_list', { allowedTools: ['Read', '*_list'] }],
  ['tools: "Read", "Agent"', { allowedTools: ['Read', 'Task'] }],
  ['tools: * # everything', { allowedTools: ['*'] }],
  ['tools: All tools', { allowedTools: ['*'] }],
  ['model: inherit\nStray text\ntools: Read,\nGrep', { allowedTools: ['Read', 'Grep'] }],
  ['tools: []', { allowedTools: [] }],
  ['allowed-tools: Grep\ndisallowed_tools: Bash(rm:*)', { allowedTools: ['Grep'], disallowedTools: ['Bash(rm:*)'] }],
  ['tools:\n  write: false\n  read: true', { disallowedTools: ['write'] }],
])('reads %j', async (fields, expected) => {
  expect((await loadAgent(`description: D\n${fields}`)).agent).toEqual({
    description: 'D',
    systemPrompt: 'Prompt.',
    ...expected,
  });
});

it.each([
  ['tools: Bash(git log', 'unbalanced parentheses'],
  ['tools: Read\ntools: Bash', 'sets "tools" 2 times'],
  ['tools:\n  bash: ask', 'must be a list of tool names'],
  ['tools: Read\nNever use Bash', 'neither a field nor indented'],
  ['model: [a, b]', 'model must be text'],
])('skips an agent file with %j, and logs the cause', async (fields, cause) => {
  expect(await loadAgent(`description: D\n${fields}`)).toEqual({
    agent: undefined,
    warnings: [expect.stringContaining(cause)],
  });
});

it('finds definitions in subdirectories, despite a symbolic link cycle, and reports a repeated name', async () => {
  const { source, scope, warnings, root } = createFixture({
    '.claude/agents/team/backend/sql.md': createMarkdown('description: Nested'),
    '.claude/agents/team/README.md': 'About the team',
    '.claude/agents/team/lint.md': createMarkdown('description: Duplicate'),
    '.claude/agents/lint.md': createMarkdown('  description: Indented\n  tools: Grep'),
    '.claude/skills/office/pdf/SKILL.md': createMarkdown(
      'description: Fills forms\nargument-hint: <file> [page] [field]',
    ),
    '.claude/skills/office/pdf/examples/demo/SKILL.md': createMarkdown('description: A resource'),
  });
  symlinkSync('..', join(root, '.claude/agents/team/loop'));
  const { agents, instructions } = await source.discover(scope);
  expect(agents).toMatchObject({
    sql: { description: 'Nested' },
    lint: { description: 'Indented', allowedTools: ['Grep'] },
  });
  expect(instructions.split('\n').slice(1)).toEqual(['- pdf: Fills forms']);
  expect(warnings).toEqual([expect.stringMatching(/team\/lint.md was skipped: .* already has the name "lint"/)]);
});

it('fails discovery for an invalid root, and does not cache the failure', async () => {
  const { source, scope } = createFixture();
  const context = { capabilities: { filesystem: { roots: ['relative'] } } };
  await expect(source.discover({ ...scope, context })).rejects.toMatchObject({ code: 'CONFIG_INVALID' });
  expect((await source.discover(scope)).agents).toEqual({});
});
