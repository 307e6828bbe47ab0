// A suite is a module in `suites` that measures one part of Longhaul. Its file name selects it on the command line.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { RunOptions } from './compare.ts';
import { installPeers } from './peers.ts';
import { getProfileFlags, startNode } from './processes.ts';
import type { Figures } from './statistics.ts';
import { withTempDirectory } from './stores.ts';

export interface SuiteContext {
  /** An empty temporary directory. */
  directory: string;
  /** The origin of the loopback model server. */
  origin: string;
  /** The copy of `measured` that can import the peers. Set only for the suites in `SUITES_WITH_PEERS`. */
  peerDirectory?: string;
}

export interface Measurement {
  name: string;
  figures: Figures;
  /** Targets: the highest acceptable value of some of the figures. */
  limits?: Figures;
}

/** A suite's default export. It runs in a new process that has `gc()` and imports `longhaul` as built. */
export type Suite = (context: SuiteContext) => AsyncIterable<Measurement>;

const SUITE_TIMEOUT_MS = 1_800_000;
/**
 * The suites whose peers the parent process installs, because a suite's process has neither the user's home directory
 * nor npm's settings.
 */
const SUITES_WITH_PEERS = ['steps', 'long-sessions', 'stored-bytes', 'timers'];

export const SUITE_NAMES: string[] = readdirSync(join(import.meta.dirname, 'suites'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));

export function runSuite(name: string, { server, profile }: RunOptions): Promise<Measurement[]> {
  return withTempDirectory((directory) => {
    const peerDirectory = SUITES_WITH_PEERS.includes(name) ? installPeers() : undefined;
    const context: SuiteContext = { directory, origin: server.origin, peerDirectory };
    const args = ['--expose-gc', join(import.meta.dirname, 'suite-process.ts'), name, JSON.stringify(context)];
    const child = startNode([...getProfileFlags(profile, name), ...args], { timeoutMs: SUITE_TIMEOUT_MS });
    return child.receiveMessage<Measurement[]>().finally(() => child.exited);
  });
}
