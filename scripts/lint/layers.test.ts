import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { expect, test } from 'vitest';
import { ROOT } from '../packaging/workspace.ts';

const LAYERS = ['base', 'options.ts', 'steps/model', 'steps', 'agent'];

/** Lints a package that has one source file. */
function lintFile(path, code) {
  const directory = createTempDirectory();
  const file = join(directory, 'packages/example/src', path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, code);
  writeFileSync(join(directory, 'packages/example/layers.json'), JSON.stringify(LAYERS));
  const args = ['--config', join(import.meta.dirname, 'layers.oxlintrc.json'), '--format=json', 'packages'];
  const { status, stdout } = spawnSync(join(ROOT, 'node_modules/.bin/oxlint'), args, {
    cwd: directory,
    encoding: 'utf8',
  });
  return { status, messages: JSON.parse(stdout).diagnostics.map(({ message }) => message) };
}

test.each([
  ['a value import', 'base/a.ts', "import { b } from '../agent/b.ts';"],
  ['a type import', 'base/a.ts', "import type { B } from '../agent/b.ts';"],
  ['an inline type import', 'base/a.ts', "type B = import('../agent/b.ts').B;"],
  ['a dynamic import', 'base/a.ts', "await import('../agent/b.ts');"],
  ['a named re-export', 'base/a.ts', "export type { B } from '../agent/b.ts';"],
  ['a wildcard re-export', 'base/a.ts', "export * from '../agent/b.ts';"],
  ['an import from a nested directory', 'base/nested/a.ts', "import '../../agent/b.ts';"],
  ['an import of the parent of a declared subdirectory', 'steps/model/a.ts', "import '../b.ts';"],
  ['an import of an entry point', 'agent/a.ts', "import '../index.ts';"],
  ['an import from a declared file', 'options.ts', "import './agent/b.ts';"],
])('rejects %s that points to a higher layer', (_name, path, code) => {
  expect(lintFile(path, code)).toEqual({ status: 1, messages: [expect.stringContaining('Upward import')] });
});

test('rejects an undeclared directory', () => {
  expect(lintFile('baseline/a.ts', 'export {};')).toEqual({
    status: 1,
    messages: [expect.stringContaining('"baseline" is not declared')],
  });
});

test('rejects a relative import of another package', () => {
  expect(lintFile('index.ts', "import '../../core/src/index.ts';")).toEqual({
    status: 1,
    messages: [expect.stringContaining('Import another package by its name')],
  });
});

test.each([
  ['steps/a.ts', "import './b.ts'; import './model/c.ts'; import '../options.ts'; import '../base/d.ts';"],
  ['index.ts', "import './agent/b.ts'; import './testing.ts'; import '../package.json'; import 'node:os';"],
])('accepts imports from the same layer and lower layers in %s', (path, code) => {
  expect(lintFile(path, code)).toEqual({ status: 0, messages: [] });
});
