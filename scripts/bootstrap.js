// @ts-check
// node scripts/bootstrap.js [COMMAND [ARGUMENT...]]
// Installs Node and pnpm if needed, installs the workspace, and runs the command with their binaries on PATH.
// Plain JavaScript with no dependencies, because it must run on the host's Node, which may be version 20.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const cache = join(root, '.cache');
const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

Object.assign(process.env, { DO_NOT_TRACK: '1', TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' });
if (!isHostNodeSupported()) prependToPath(fetchNode());
if (`pnpm@${getVersion('pnpm')}` !== packageManager) prependToPath(fetchFromNpm(packageManager));
runSetupCommand('pnpm', 'install', '--frozen-lockfile', '--loglevel=error');
prependToPath(join(root, 'node_modules', '.bin'));

const [command, ...args] = process.argv.slice(2);
if (command) runCommand(command, args, 'inherit');

/** Checks tsdown's `engines` range, which is the narrowest of all the development tools. */
function isHostNodeSupported() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  return (major === 22 && minor >= 18) || (major === 24 && minor >= 11) || major >= 26;
}

/** @returns {string} the directory that contains a Node 24 binary */
function fetchNode() {
  if (!getVersion('micromamba')) {
    console.error(
      `Node ${process.versions.node} cannot run this project's tools, so they run on the npm package "node", ` +
        "a third party's copy of Node 24. To avoid that, install Node 24 or micromamba.",
    );
    return fetchFromNpm('node@24');
  }
  const prefix = join(cache, 'node-24');
  if (!existsSync(join(prefix, 'bin', 'node'))) {
    console.error(`Node ${process.versions.node} cannot run this project's tools. Fetching Node 24 into .cache.`);
    runSetupCommand(
      'micromamba',
      'create',
      '-qy',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      'nodejs=24',
    );
  }
  return join(prefix, 'bin');
}

/**
 * @param {string} specifier
 * @returns {string} the directory that contains the package's binaries
 */
function fetchFromNpm(specifier) {
  const prefix = join(cache, specifier);
  const binDirectory = join(prefix, 'node_modules', '.bin');
  // An npm command that runs this script exports its flags as npm_config_* variables, so override them.
  const flags = ['--no-global', '--no-dry-run', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!existsSync(binDirectory)) runSetupCommand('npm', 'install', '--prefix', prefix, ...flags, specifier);
  return binDirectory;
}

/** @param {string} program */
function getVersion(program) {
  // Runs outside the project, because inside it pnpm switches to the version in `packageManager`.
  return spawnSync(program, ['--version'], { cwd: '/', encoding: 'utf8' }).stdout?.trim();
}

/** @param {string} directory */
function prependToPath(directory) {
  process.env.PATH = directory + delimiter + process.env.PATH;
}

/**
 * Redirects stdout to stderr, so that stdout contains only the output of COMMAND.
 * @param {string} program
 * @param {string[]} args
 */
function runSetupCommand(program, ...args) {
  runCommand(program, args, ['ignore', 2, 2]);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').StdioOptions} stdio
 */
function runCommand(program, args, stdio) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
