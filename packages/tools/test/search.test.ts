import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createFixture } from './fixture.ts';

const tree = {
  '.git/HEAD': 'needle',
  '.gitignore': 'node_modules\nbuilt.ts\n',
  '.github/ci.yml': 'on: push',
  'node_modules/lib/index.ts': 'needle',
  'built.ts': 'needle',
  'top.ts': 'before\r\nNeedle\r\nafter\r\n',
  'src/a b.ts': 'needle\nneedle --flag\n',
  'src/(auth)/[id]/page.tsx': 'page',
  'src/日本.py': 'needle',
  'data.bin': 'needle\0',
};

it.each([
  [{ pattern: '*.ts' }, ['top.ts']],
  [{ pattern: '**/*.ts' }, ['src/a b.ts', 'top.ts']],
  [{ pattern: './src/**/*.{py,tsx}' }, ['src/(auth)/[id]/page.tsx', 'src/日本.py']],
  [{ pattern: '**/(auth)/*/page.tsx' }, ['src/(auth)/[id]/page.tsx']],
  [{ pattern: 'src/(auth)/[id]/*' }, ['src/(auth)/[id]/page.tsx']],
  [{ pattern: '{src/*.py,.github/*}' }, ['.github/ci.yml', 'src/日本.py']],
  [{ pattern: '??.py', path: 'src' }, ['src/日本.py']],
  [{ pattern: 'node_modules/lib/*' }, ['node_modules/lib/index.ts']],
  [{ pattern: '**/HEAD' }, ['No files match.']],
])('Glob %j lists %j', async (input, expected) => {
  expect((await createFixture(tree).callForText('Glob', input)).split('\n')).toEqual(expected);
});

it.each([
  [{ pattern: 'needle' }, ['src/a b.ts', 'src/日本.py']],
  [{ pattern: 'needle$', '-i': true, glob: '*.ts' }, ['src/a b.ts', 'top.ts']],
  [{ pattern: 'needle', glob: '!*.ts' }, ['src/日本.py']],
  [{ pattern: 'needle', type: 'py', output_mode: 'count' }, ['src/日本.py:1']],
  [{ pattern: 'needle', type: 'py', glob: '*.ts' }, ['No matches.']],
  [{ pattern: '--flag', output_mode: 'content' }, ['src/a b.ts:2:needle --flag']],
  [{ pattern: 'Needle', path: 'top.ts', output_mode: 'content', '-B': 1 }, ['top.ts:1-before', 'top.ts:2:Needle']],
  [{ pattern: 'before.*after', multiline: true }, ['top.ts']],
  [{ pattern: 'needle', path: 'data.bin', output_mode: 'content' }, [expect.stringContaining('binary file matches')]],
])('Grep %j finds %j', async (input, expected) => {
  expect((await createFixture(tree).callForText('Grep', input)).split('\n')).toEqual(expected);
});

it('pages through results in a stable order', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `f${100 + index}`);
  const { callForText } = createFixture(Object.fromEntries(names.map((name) => [name, 'x\n'.repeat(3)])));
  const seen = [];
  for (let offset = 0; offset < 90; offset += 10) {
    const page = await callForText('Grep', { pattern: 'x', output_mode: 'content', head_limit: 10, offset });
    expect(page.includes(`offset ${offset + 10}`)).toBe(offset < 80);
    seen.push(...page.split('\n').slice(0, 10));
  }
  expect(seen).toEqual(names.flatMap((name) => [1, 2, 3].map((line) => `${name}:${line}:x`)));
});

it('reports an invalid pattern or path, and does not block on a FIFO', async () => {
  const { callForText, root } = createFixture({ long: 'x'.repeat(200_000) });
  execFileSync('mkfifo', [join(root, 'pipe')]);
  await expect(callForText('Grep', { pattern: 'call(' })).rejects.toThrow('unclosed group');
  await expect(callForText('Grep', { pattern: 'x', type: 'nope' })).rejects.toThrow('nope');
  await expect(callForText('Grep', { pattern: 'x', path: 'pipe' })).rejects.toThrow('not a regular file');
  await expect(callForText('Grep', { pattern: 'x', path: 'gone' })).rejects.toThrow('does not exist');
  await expect(callForText('Glob', { pattern: '*.{ts' })).rejects.toThrow('not a valid glob');
  await expect(callForText('Glob', { pattern: `${'*a'.repeat(30)}?` })).rejects.toThrow('at most');
  expect((await callForText('Grep', { pattern: 'x', output_mode: 'content' })).length).toBeLessThan(600);
});

it.each([
  ['pages/[[...path]]/*.js', ['pages/[[...path]]/index.js']],
  ['**/[user-id]/[...rest].js', ['pages/[user-id]/[...rest].js']],
  ['pages/[user-id]/[a-c].js', ['pages/[user-id]/b.js']],
  ["Capture d'écran * PM.png", ['Capture d\u2019e\u0301cran 1.02\u202fPM.png']],
])('Glob %j matches route brackets and macOS names', async (pattern, expected) => {
  const names = [
    'pages/[[...path]]/index.js',
    'pages/p/index.js',
    'pages/[user-id]/[...rest].js',
    'pages/[user-id]/b.js',
    'Capture d\u2019e\u0301cran 1.02\u202fPM.png',
  ];
  const { callForText } = createFixture(Object.fromEntries(names.map((name) => [name, ''])));
  expect((await callForText('Glob', { pattern })).split('\n')).toEqual(expected);
});

it.each(['.', 'lib'])('searches %s despite an invalid .gitignore line, and applies the other lines', async (path) => {
  const { callForText } = createFixture({
    '.git/HEAD': '',
    '.gitignore': '{unclosed\n[z-a]\n*.log\n',
    'lib/a.ts': 'hit',
    'lib/b.log': 'hit',
  });
  for (const output of [
    await callForText('Grep', { pattern: 'hit', path }),
    await callForText('Glob', { pattern: '**/[ab].*', path }),
  ]) {
    expect(output.split('\n[')[0]).toBe('lib/a.ts');
  }
});
