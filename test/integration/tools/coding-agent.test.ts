import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createWorkspace } from './workspace.ts';

it.each(['between-turns', 'before-rename', 'after-rename'])(
  'fixes a failing test in a git repository, killed %s and continued with no operator',
  (crashPoint) => {
    const { root, storagePath, readFile } = createWorkspace({
      'total.mjs': 'export const total = (price, count) => price;\n',
      'total.test.mjs':
        "import { total } from './total.mjs';\nif (total(3, 2) !== 6) throw new Error('wrong total');\n",
    });
    const runGit = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
    runGit('init', '-q');
    runGit('config', 'user.name', 'Test');
    runGit('config', 'user.email', 'test@example.test');
    runGit('config', 'commit.gpgsign', 'false');
    runGit('add', '.');
    runGit('commit', '-qm', 'Start');
    const program = ['--conditions=longhaul-source', join(import.meta.dirname, 'crashing-agent.ts'), root, storagePath];
    const runAgent = (mode) => spawnSync(process.execPath, [...program, mode], { encoding: 'utf8' });

    const killed = runAgent(crashPoint);
    expect(killed.signal, killed.stderr).toBe('SIGKILL');
    expect(readFile('total.mjs').includes('* count')).toBe(crashPoint === 'after-rename');

    const continued = runAgent('continue');
    expect(continued.status, continued.stderr).toBe(0);
    const run = JSON.parse(continued.stdout);
    expect(run).toMatchObject({ status: 'succeeded', text: 'The test passes.' });
    expect(run.toolCalls.map(({ name, isError }) => (isError ? `${name} failed` : name))).toEqual([
      'Bash failed',
      'Grep',
      'Read',
      'Edit',
      'Bash',
    ]);
    expect(run.toolCalls[0].output).toContain('wrong total');
    expect(readFile('total.mjs')).toBe('export const total = (price, count) => price * count;\n');
    expect(readFile('../runs')).toBe('run\nrun\n');
    expect(runGit('log', '--format=%s')).toBe('Count items\nStart\n');
    expect(runGit('status', '--porcelain')).toBe('');
  },
);
