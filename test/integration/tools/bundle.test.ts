import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { createWorkspace } from './workspace.ts';

it.each(['esm', 'cjs'])(
  'runs the local tools and Skills from an esbuild bundle in %s format, and names a missing ripgrep package',
  async (format) => {
    const { base, root } = createWorkspace({
      '.agents/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: "Tidies"\n---\nSteps.',
      'n.ipynb': '{"cells":[]}',
    });
    const file = join(base, format === 'esm' ? 'app.mjs' : 'app.cjs');
    await build({
      entryPoints: [join(import.meta.dirname, 'bundled-agent.ts')],
      bundle: true,
      platform: 'node',
      format,
      outfile: file,
      conditions: ['longhaul-source'],
      logLevel: 'silent',
    });
    const runBundle = () =>
      JSON.parse(execFileSync(process.execPath, [file, root], { encoding: 'utf8', env: { PATH: process.env.PATH } }));

    expect(runBundle()).toEqual({
      outcomes: ['ok', 'ok', 'ok', 'ok', 'CONFIG_INVALID'],
      errors: [expect.stringContaining('npm install @vscode/ripgrep')],
    });
    mkdirSync(join(base, 'node_modules/@vscode'), { recursive: true });
    const ripgrepDirectory = realpathSync(join(import.meta.dirname, '../../../node_modules/@vscode/ripgrep'));
    symlinkSync(ripgrepDirectory, join(base, 'node_modules/@vscode/ripgrep'));
    expect(runBundle()).toEqual({ outcomes: ['ok', 'ok', 'ok', 'ok', 'ok'], errors: [] });
  },
);
