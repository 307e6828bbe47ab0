import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { getText } from '@longhaul/core';
import { describe, expect, it } from 'vitest';
import { PNG, createFixture } from './fixture.ts';

const createMarkdown = (header, body = 'The steps.') => `---\n${header}\n---\n${body}\n`;

describe('Skills', () => {
  it('are advertised by name and description, in order, and loaded on use', async () => {
    const { source, scope, callForText, root } = createFixture({
      '.agents/skills/zip/SKILL.md': createMarkdown('name:\u00a0zip\ndescription: Packs files'),
      '.claude/skills/zip/SKILL.md': createMarkdown('name: zip\ndescription: Shadowed'),
      '.claude/skills/2048/SKILL.md': `\uFEFF${createMarkdown('description: Use when: asked\n  to play')}`.replaceAll(
        '\n',
        '\r\n',
      ),
      '.claude/skills/deploy/SKILL.md': createMarkdown('description: By hand only\ndisable-model-invocation: true'),
    });
    const { instructions } = await source.discover(scope);
    expect(instructions.split('\n').slice(1)).toEqual(['- 2048: Use when: asked to play', '- zip: Packs files']);
    expect(await callForText('Skill', { skill: 'zip' })).toBe(
      `[Paths in this Skill are relative to ${join(root, '.agents/skills/zip')}]\n\nThe steps.`,
    );
    await expect(callForText('Skill', { skill: 'zipp' })).rejects.toThrow('Did you mean "zip"?');
  });

  it('are scanned again at the next input, and stay the same object until they change', async () => {
    const { source, scope, writeFile } = createFixture();
    const first = await source.discover(scope);
    await source.prepareInput('next', scope);
    expect(await source.discover(scope)).toBe(first);
    writeFile('.longhaul/skills/new/SKILL.md', createMarkdown('description: Fresh'));
    expect(source.discover(scope)).toBe(first);
    await source.prepareInput('next', scope);
    expect((await source.discover(scope)).instructions).toContain('new: Fresh');
  });

  it('that are invalid or outside the roots are skipped with a warning each', async () => {
    const { source, scope, warnings, root, outside, writeFile } = createFixture({
      '.agents/skills/good/SKILL.md': createMarkdown('description: Works'),
      '.agents/skills/bare/SKILL.md': '# No front matter',
      '.agents/skills/yaml/SKILL.md': createMarkdown('description: "unclosed'),
      '.agents/skills/nameless/SKILL.md': createMarkdown('name: x'),
      '.agents/skills/huge/SKILL.md': createMarkdown('description: Big', 'x'.repeat(300_000)),
      '.agents/skills/binary/SKILL.md': PNG,
      '.agents/skills/README.md': 'Not a Skill',
    });
    writeFile('../work-outside/SKILL.md', createMarkdown('description: Outside'));
    symlinkSync(outside, join(root, '.agents/skills/linked'));
    mkdirSync(join(root, '.agents/skills/pipe'));
    execFileSync('mkfifo', [join(root, '.agents/skills/pipe/SKILL.md')]);
    expect((await source.discover(scope)).instructions.split('\n').slice(1)).toEqual(['- good: Works']);
    const skipped = warnings.map((warning) => /skills\/(\w+)/.exec(warning)[1]);
    expect(skipped.sort()).toEqual(['bare', 'binary', 'huge', 'linked', 'nameless', 'pipe', 'yaml']);
  });
});

it('reads agents from Markdown files, and ignores fields that would grant permissions', async () => {
  const { source, scope, warnings } = createFixture({
    '.claude/agents/reviewer.md': createMarkdown(
      'description: Reviews\ntools: Read, Grep\nmodel: inherit\npermissionMode: yolo',
    ),
    '.agents/agents/b.md': createMarkdown(
      'name: fixer\ndescription: Fixes\ntools: [Edit, Bash]\ndisallowedTools: Bash\nmodel: m1',
    ),
    '.agents/agents/open.md': createMarkdown('description: Unbounded\ndisallowedTools: Bash'),
  });
  expect((await source.discover(scope)).agents).toEqual({
    fixer: {
      description: 'Fixes',
      systemPrompt: 'The steps.',
      allowedTools: ['Edit', 'Bash'],
      disallowedTools: ['Bash'],
      model: 'm1',
    },
    open: { description: 'Unbounded', systemPrompt: 'The steps.', disallowedTools: ['Bash'] },
    reviewer: { description: 'Reviews', systemPrompt: 'The steps.', allowedTools: ['Read', 'Grep'] },
  });
  expect(warnings).toEqual([]);
});

describe('attachments', () => {
  const files = { 'a.txt': 'one\ntwo\nthree\n', 'my docs/b c.md': 'spaced\n', 'shot.png': PNG, 'x.bin': '\0' };
  const expandInput = (input, more = {}) => {
    const { source, scope } = createFixture({ ...files, ...more });
    return source.prepareInput(input, scope);
  };

  it.each([
    ['Look at @a.txt, please', '3\tthree'],
    ['(@a.txt#L2-2)', '">\n     2\ttwo\n[More'],
    ['@"my docs/b c.md"#L1', '1\tspaced'],
    ['@"my docs"', '\nmy docs/b c.md\n'],
    ['@x.bin', 'not attached'],
  ])('expand %j', async (input, expected) => {
    const parts = await expandInput(input);
    expect(parts).toEqual([
      { type: 'text', text: input },
      { type: 'text', text: expect.stringContaining(expected) },
    ]);
  });

  it('attach an image once', async () => {
    expect((await expandInput('@shot.png and @shot.png')).map(({ type }) => type)).toEqual(['text', 'text', 'image']);
  });

  it('leave handles, addresses and decorators as they are', async () => {
    const input = `Ask @alice or me@a.txt about @types/node, @Component({}), @... and @${'long'.repeat(100)}`;
    expect(await expandInput(input)).toBe(input);
  });

  it('stop at the size limit with a notice', async () => {
    const names = ['1', '2', '3', '4', '5'];
    const large = Object.fromEntries(names.map((name) => [name, `${'x'.repeat(99)}\n`.repeat(1_000)]));
    const text = getText(await expandInput(names.map((name) => `@${name}`).join(' '), large));
    expect(text.length).toBeLessThan(201_000);
    expect(text).toContain('[@5 was not attached: the attachments are too large');
  });
});
