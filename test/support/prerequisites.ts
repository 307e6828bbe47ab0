import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findPgBouncer, findPostgresPrograms, findProgram } from './programs.ts';

export type Prerequisite =
  'bun' | 'next' | 'postgres' | 'pgbouncer' | 'chromium' | 'sandbox' | 'shared' | 'tmux' | 'llama-server';

const PREREQUISITES: Record<Prerequisite, { description: string; isMet: () => boolean; isOptionalInCi?: true }> = {
  'llama-server': {
    description: "llama.cpp's llama-server (on PATH, or named by LLAMA_SERVER_PATH)",
    isMet: () => findLlamaServer() !== undefined,
    // It comes from conda-forge, and a CI machine may have no micromamba.
    isOptionalInCi: true,
  },
  postgres: {
    description: 'PostgreSQL (a server in `pg_config --bindir`)',
    isMet: () => findPostgresPrograms() !== undefined,
  },
  pgbouncer: {
    description: 'PgBouncer (on PATH or in /usr/sbin) and PostgreSQL',
    isMet: () => findPgBouncer() !== undefined && findPostgresPrograms() !== undefined,
  },
  chromium: {
    description: 'Chromium (on PATH, or named by CHROMIUM_PATH)',
    isMet: () => findChromium() !== undefined,
  },
  sandbox: {
    description: 'the sandbox (bubblewrap, on a kernel that allows namespaces)',
    // Runs bwrap, because a container may have the binary and still forbid creating namespaces.
    isMet: () => spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']).status === 0,
  },
  bun: {
    description: 'Bun (on PATH, or named by BUN_PATH)',
    isMet: () => findBun() !== undefined,
  },
  next: {
    description: 'Next.js (run `npm install` in examples/next)',
    isMet: () => existsSync(resolve(import.meta.dirname, '../../examples/next/node_modules/next')),
  },
  tmux: {
    description: 'tmux (on PATH)',
    isMet: () => findProgram('tmux') !== undefined,
  },
  shared: {
    description: 'the reference files in ../shared',
    isMet: () => existsSync(getSharedPath('wire')),
  },
};

/**
 * Whether `prerequisite` is available, for `describe.skipIf(!hasPrerequisite(...))`.
 * A missing one is listed in the summary of `npm test`. When CI is set, this function throws instead,
 * unless the prerequisite is optional there.
 */
export function hasPrerequisite(prerequisite: Prerequisite): boolean {
  const { description, isMet, isOptionalInCi } = PREREQUISITES[prerequisite];
  if (isMet()) return true;
  if (process.env.CI && !isOptionalInCi)
    throw new Error(`This test requires ${description}, and cannot be skipped when CI is set.`);

  const notice = `Skipped the tests that need ${description}.\n`;
  const notices = process.env.LONGHAUL_TEST_SKIP_NOTICES;
  if (notices) appendFileSync(notices, notice);
  else process.stderr.write(notice);
  return false;
}

/** Resolves `segments` in the reference directory `../shared`, a sibling of the checkout. */
export function getSharedPath(...segments: string[]): string {
  return resolve(import.meta.dirname, '../../../shared', ...segments);
}

/** Chromium's executable, for Playwright's `executablePath`. Throws unless `hasPrerequisite('chromium')`. */
export function getChromiumPath(): string {
  const path = findChromium();
  if (!path) throw new Error(`This test needs ${PREREQUISITES.chromium.description}.`);
  return path;
}

export function findLlamaServer(): string | undefined {
  return process.env.LLAMA_SERVER_PATH || findProgram('llama-server');
}

export function findBun(): string | undefined {
  return process.env.BUN_PATH || findProgram('bun');
}

function findChromium(): string | undefined {
  return process.env.CHROMIUM_PATH || findProgram('chromium', 'chromium-browser', 'google-chrome');
}
