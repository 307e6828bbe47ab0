import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { getText } from '@longhaul/core';
import { describe, expect, it } from 'vitest';
import { localTools } from '../src/index.ts';
import { createFixture } from './fixture.ts';

const OUTSIDE = { code: 'PATH_OUTSIDE_ROOTS' };
const createCallsForPath = (path) => [
  ['Read', { file_path: path }],
  ['Write', { file_path: path, content: 'x' }],
  ['Edit', { file_path: path, old_string: 'outside', new_string: 'x' }],
  ['NotebookEdit', { notebook_path: path, edit_mode: 'insert', new_source: 'x' }],
  ['Grep', { pattern: 'outside', path }],
  ['Glob', { pattern: '*', path }],
  ['Glob', { pattern: `${path}/*` }],
];

function createLinkedFixture() {
  const fixture = createFixture({ 'inside.txt': 'inside text\n' });
  symlinkSync(fixture.outside, join(fixture.root, 'directory-link'));
  symlinkSync(join(fixture.outside, 'private.txt'), join(fixture.root, 'file-link'));
  symlinkSync('../work-outside/new.txt', join(fixture.root, 'dangling'));
  symlinkSync('dangling', join(fixture.root, 'chain'));
  return fixture;
}

describe('the roots', () => {
  it.each([
    '..',
    '../work-outside/private.txt',
    'missing/../../work-outside/private.txt',
    'directory-link',
    'directory-link/private.txt',
    'directory-link/new/deep/file.txt',
    'file-link',
    'dangling',
    'chain',
  ])('deny every tool, attachment and summary access to %s', async (path) => {
    const { checkAccess, getTool, scope, source, outside, root } = createLinkedFixture();
    for (const [name, input] of [...createCallsForPath(path), ...createCallsForPath(`${root}/${path}`)]) {
      await expect(checkAccess(name, input), name).rejects.toMatchObject(OUTSIDE);
      await expect(getTool(name).execute(input, scope), name).rejects.toMatchObject(OUTSIDE);
    }
    expect(getText(await source.prepareInput(`See @${path}/`, scope))).toMatch(/not attached: .* is outside/);
    expect(await source.readFiles([path], 1_000, scope)).toEqual([]);
    expect(readdirSync(outside)).toEqual(['private.txt']);
  });

  it('confine a search with symbolic links or ".." in its glob', async () => {
    const { callForText } = createLinkedFixture();
    expect(await callForText('Glob', { pattern: '**/*' })).toBe('inside.txt');
    expect(await callForText('Glob', { pattern: '{..,directory-link}/**' })).toBe('No files match.');
    await expect(callForText('Glob', { pattern: '*/../../*' })).rejects.toThrow('".."');
    expect(await callForText('Grep', { pattern: 'text' })).toBe('inside.txt');
    expect(await callForText('Grep', { pattern: 'text', glob: '../**' })).toBe('No matches.');
  });

  it('may themselves be reached through a link', async () => {
    const { callForText, base, root } = createLinkedFixture();
    symlinkSync(root, join(base, 'alias'));
    const context = { capabilities: { filesystem: { roots: [join(base, 'alias')] } } };
    expect(await callForText('Read', { file_path: join(base, 'alias/inside.txt') }, { context })).toContain(
      'inside text',
    );
  });

  it('cannot be widened by a context past confineTo', async () => {
    const { callForText, base, outside } = createFixture({ 'a.txt': 'a' }, ({ root }) => ({ confineTo: [root] }));
    const createOverrides = (filesystem) => ({ context: { capabilities: { filesystem } } });
    const read = { file_path: join(outside, 'private.txt') };
    await expect(callForText('Read', read, createOverrides({ roots: [base] }))).rejects.toMatchObject(OUTSIDE);
    await expect(callForText('Read', read, createOverrides({ roots: [outside] }))).rejects.toMatchObject(OUTSIDE);
    await expect(
      callForText('Bash', { command: 'ls' }, createOverrides({ roots: [base], cwd: outside })),
    ).rejects.toMatchObject(OUTSIDE);
    expect(await callForText('Glob', { pattern: '**' }, createOverrides({ roots: [base] }))).toBe('a.txt');
  });

  it('are never taken from the directory of the process', async () => {
    const { callForText, source, scope } = createFixture();
    const context = { capabilities: { filesystem: { roots: ['.'] } } };
    await expect(callForText('Read', { file_path: 'package.json' }, { context })).rejects.toThrow('absolute');
    const offered = source.tools.filter((tool) => tool.isAvailable?.({}) ?? true).map(({ name }) => name);
    expect(offered).toEqual(['WebFetch', 'TodoWrite', 'AskUserQuestion', 'ExitPlanMode']);
    expect(await source.discover({ ...scope, context: {} })).toEqual({});
    expect(await source.prepareInput('@package.json', { ...scope, context: {} })).toBe('@package.json');
  });
});

describe('key and .env files', () => {
  const secrets = [
    '.env',
    'app/.env.local',
    'prod.env',
    'tls/server.KEY',
    'a.pem',
    'id_ed25519',
    '.aws/credentials',
    '.longhaul/sessions/a.jsonl',
  ];
  const files = Object.fromEntries([...secrets, '.env.example', 'env.ts'].map((name) => [name, 'TOKEN=1\n']));

  it('require an approval for reading, also through a symbolic link', async () => {
    const { checkAccess, root } = createFixture(files);
    symlinkSync('.env', join(root, 'notes.txt'));
    for (const path of [...secrets, 'notes.txt']) {
      expect((await checkAccess('Read', { file_path: path })).ask, path).toContain('keys or passwords');
      expect((await checkAccess('Grep', { pattern: '.', path })).ask, path).toContain('keys or passwords');
    }
    rmSync(join(root, 'notes.txt'));
    expect((await checkAccess('Read', { file_path: '.env.example' })).ask).toBeUndefined();
  });

  it('are excluded from searches, summaries and attachments', async () => {
    const { callForText, source, scope } = createFixture(files);
    expect(await callForText('Glob', { pattern: '**/*' })).toBe('.env.example\nenv.ts');
    expect(await callForText('Grep', { pattern: 'TOKEN' })).toBe('.env.example\nenv.ts');
    expect(await callForText('Grep', { pattern: 'TOKEN', glob: '.env', output_mode: 'content' })).toBe('No matches.');
    expect(await callForText('Grep', { pattern: 'TOKEN', path: '.aws' })).toBe('No matches.');
    expect(await source.readFiles([...secrets, 'env.ts', '.env.example'], 10, scope)).toEqual([
      { path: 'env.ts', text: 'TOKEN=1\n' },
    ]);
    expect(getText(await source.prepareInput('@.env', scope))).not.toContain('TOKEN');
  });
});

it('requires an approval for a change inside .git', async () => {
  const { checkAccess } = createFixture();
  expect((await checkAccess('Write', { file_path: '.git/hooks/pre-commit' })).ask).toContain('git');
  expect((await checkAccess('Write', { file_path: '.gitignore' })).ask).toBeUndefined();
});

it.each([
  [{ sandbox: { enabled: true, allowWrites: [] } }, 'Did you mean "allowWrite"?'],
  [{ confineTo: ['work'] }, 'absolute path'],
  [{ webFetch: { blockedHosts: ['https://example.com'] } }, 'must be a host'],
  [{ webFetch: { blockedHosts: ['example.com:8080'] } }, 'must be a host'],
])('refuses the options %j', (options, message) => {
  expect(() => localTools(options)).toThrow(message);
});
