import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { NoEffectError } from '@longhaul/core';
import { isPathInside, getErrorMessage, type InferOptions, createOptionsSchema } from '@longhaul/core/internal';
import * as v from 'valibot';
import { statIfPresent } from '../base/open-file.ts';
import { absolutePaths, resolveRealPaths, type Workspace } from '../workspace/workspace.ts';

const PROBE_TIMEOUT_MS = 10_000;
const HOME_SECRETS = [
  '.ssh',
  '.aws',
  '.azure',
  '.gnupg',
  '.kube',
  '.docker',
  '.config/gcloud',
  '.config/gh',
  '.config/anthropic',
  '.netrc',
  '.npmrc',
  '.pypirc',
  '.pgpass',
  '.git-credentials',
];

/** Confines `Bash` with bubblewrap on Linux. If bubblewrap is unavailable, every command is refused. */
export const sandboxSettings = createOptionsSchema({
  enabled: v.boolean(),
  /** Absolute paths that commands may write to, besides the filesystem roots. Default: none. */
  allowWrite: v.optional(absolutePaths),
  /** Whether commands may use the network. Default false. */
  allowNetwork: v.optional(v.boolean()),
});

/** The `sandbox` option. */
export type SandboxSettings = InferOptions<typeof sandboxSettings>;

/** Returns the executable and arguments to prepend to a command to run it in the sandbox. */
export type Sandbox = (workspace: Workspace) => Promise<string[]>;

export function createSandbox({ allowWrite = [], allowNetwork = false }: SandboxSettings): Sandbox {
  let bubblewrapPath: string | undefined;
  return async ({ roots, cwd, excluded }) => {
    // Skip `allowWrite` entries inside a root: they are redundant, and a command could replace one with a symlink.
    const extra = allowWrite.filter((path) => !roots.some((root) => isPathInside(path, root)));
    const writable = [...roots, ...(await resolveRealPaths(extra))];
    const args = [
      ['--unshare-all', '--cap-drop', 'ALL'],
      ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
      // `/tmp` and `/run` contain the sockets of daemons that run commands outside the sandbox.
      ['--tmpfs', '/tmp', '--tmpfs', '/run'],
      ['--setenv', 'TMPDIR', '/dev/shm'],
      allowNetwork ? ['--share-net', ...(await getResolverMount())] : [],
      ...writable.map((path) => ['--bind-try', path, path]),
      await createMaskingMounts([...HOME_SECRETS.map((name) => join(homedir(), name)), ...excluded]),
      // Remount read-only: a write to these tmpfs mounts would succeed and then be discarded silently.
      ...['/tmp', '/run'].map((path) =>
        writable.some((open) => isPathInside(path, open)) ? [] : ['--remount-ro', path],
      ),
      ['--chdir', cwd, '--'],
    ].flat();
    bubblewrapPath ??= await findWorkingBubblewrap(args, writable);
    return [bubblewrapPath, ...args];
  };
}

/** Returns the mount for `/etc/resolv.conf`, which under systemd is a symbolic link into the hidden `/run`. */
async function getResolverMount(): Promise<string[]> {
  const path = await realpath('/etc/resolv.conf').catch(() => undefined);
  return path ? ['--ro-bind', path, path] : [];
}

async function createMaskingMounts(paths: string[]): Promise<string[]> {
  const mounts = paths.map(async (maskedPath) => {
    const path = await realpath(maskedPath).catch(() => undefined);
    if (!path) return [];
    const isDirectory = (await statIfPresent(path))?.isDirectory();
    return isDirectory ? ['--tmpfs', path, '--remount-ro', path] : ['--ro-bind', '/dev/null', path];
  });
  return (await Promise.all(mounts)).flat();
}

async function findWorkingBubblewrap(args: string[], writable: string[]): Promise<string> {
  for (const directory of (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)) {
    const path = await realpath(join(directory, 'bwrap')).catch(() => undefined);
    // Skip writable directories: package managers add the workspace's `node_modules/.bin` to PATH.
    if (!path || writable.some((open) => isPathInside(path, open) || isPathInside(directory, open))) continue;
    try {
      await promisify(execFile)(path, [...args, '/bin/sh', '-c', ':'], { timeout: PROBE_TIMEOUT_MS, env: {} });
      return path;
    } catch (error) {
      throw createUnavailableError(`bubblewrap cannot run here (${getErrorMessage(error).trim().split('\n').at(-1)})`);
    }
  }
  throw createUnavailableError('bubblewrap (bwrap) is not on the PATH, outside the writable directories');
}

function createUnavailableError(problem: string): NoEffectError {
  return new NoEffectError(
    `The command was not run: the sandbox is enabled, and ${problem}. It needs Linux with user namespaces.`,
    { code: 'SANDBOX_UNAVAILABLE' },
  );
}
