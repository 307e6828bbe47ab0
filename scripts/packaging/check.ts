// npm run check:packages: lints each packed package, then installs Longhaul outside the checkout by each
// supported method, and runs a durable tool loop there. The git install uses the last commit, not the working tree.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packPackages } from './pack.ts';
import { ROOT } from './workspace.ts';

const getToolPath = (name: string): string => join(ROOT, 'node_modules', '.bin', name);

// Consumer programs run on the host's Node, which may be older than this one, without the workspace's binaries on PATH.
const hostNode = process.env.npm_node_execpath ?? process.execPath;
const hostPath = (process.env.PATH ?? '').split(delimiter).filter((directory) => !directory.startsWith(ROOT));
const consumerEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_(local_)?prefix$/.test(name)),
  ),
  PATH: [dirname(hostNode), ...hostPath].join(delimiter),
};

const tempDirectory = mkdtempSync(join(tmpdir(), 'longhaul-packages-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true, force: true }));
const packages = packPackages(tempDirectory);
const getTarballs = (...names: string[]): string[] =>
  packages.filter(({ manifest }) => names.includes(manifest.name)).map(({ tarball }) => tarball);

for (const { manifest, tarball } of packages) {
  runCommand(getToolPath('publint'), ['run', tarball, '--strict']);
  runCommand(getToolPath('attw'), [tarball, '--profile', 'esm-only']);
  console.log(`${manifest.name} passes publint and attw.`);
}
checkInstall('tarball', getTarballs('longhaul'), 'bundle');
checkInstall('git', [`git+${pathToFileURL(ROOT).href}`], 'bundle');
checkInstall('three-packages', getTarballs('@longhaul/core', '@longhaul/providers', '@longhaul/durable'), 'composed');

function checkInstall(method: string, specifiers: string[], consumer: 'bundle' | 'composed'): void {
  const cwd = join(tempDirectory, method);
  const spawnOptions = { cwd, env: consumerEnv };
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2023',
    outDir: 'out',
    skipLibCheck: false,
    lib: ['es2024', 'esnext.disposable'],
    types: ['node'],
  };
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['main.ts'] }));
  copyFileSync(join(import.meta.dirname, 'consumers', `${consumer}.ts`), join(cwd, 'main.ts'));

  runCommand(
    'npm',
    ['install', '--no-audit', '--no-fund', '--allow-git=root', '@types/node@22', 'valibot', ...specifiers],
    spawnOptions,
  );
  runCommand(getToolPath('tsc'), [], { cwd });
  const output = runCommand(hostNode, ['out/main.js'], spawnOptions);
  if (consumer === 'bundle') runCommand(join(cwd, 'node_modules/.bin/longhaul'), ['--help'], spawnOptions);
  console.log(`Install from ${method}: the types check, and ${output.trim()}`);
}

function runCommand(program: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}): string {
  const { status, signal, stdout, stderr, error } = spawnSync(program, args, {
    ...options,
    encoding: 'utf8',
    timeout: 900_000,
  });
  if (status === 0) return stdout;
  console.error(
    `Failed (${signal ?? status}): ${program} ${args.join(' ')}\n${error?.message ?? ''}${stdout ?? ''}${stderr ?? ''}`,
  );
  process.exit(1);
}
