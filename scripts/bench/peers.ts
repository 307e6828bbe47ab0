import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import versions from './peers.json' with { type: 'json' };

const CACHE = process.env.BENCH_CACHE ?? join(homedir(), '.cache', 'longhaul-bench');

/** Installs peers.json in `CACHE` if it changed. Returns the path of a copy of `measured` that can import the peers. */
export function installPeers(): string {
  const manifest = JSON.stringify({ private: true, type: 'module', dependencies: versions });
  const installedManifestPath = join(CACHE, 'installed.json');
  if (!existsSync(installedManifestPath) || readFileSync(installedManifestPath, 'utf8') !== manifest) {
    console.error(`Installing the peers in ${CACHE}.`);
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(join(CACHE, 'package.json'), manifest);
    runNpm('install', '--ignore-scripts', '--no-audit', '--no-fund');
    writeFileSync(installedManifestPath, manifest);
  }
  const copy = join(CACHE, 'measured');
  rmSync(copy, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, 'measured'), copy, { recursive: true });
  return copy;
}

/** LangGraph's SQLite driver is a native addon, so it must be rebuilt for each Node version. */
export function compileSqliteDriver(): void {
  const probe = spawnSync(process.execPath, ['--eval', "require('better-sqlite3')(':memory:')"], { cwd: CACHE });
  if (probe.status !== 0) runNpm('rebuild', 'better-sqlite3');
}

function runNpm(...args: string[]): void {
  const env = {
    ...process.env,
    npm_config_build_from_source: 'true',
    npm_config_nodedir: join(process.execPath, '../..'),
  };
  execFileSync('npm', [...args, '--prefix', CACHE], { cwd: CACHE, env, stdio: ['ignore', 2, 2] });
}
