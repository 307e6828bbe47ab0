import { join } from 'node:path';
import { compileSqliteDriver, installPeers } from './peers.ts';
import { type ModelServer, getProfileFlags } from './processes.ts';
import { type Outcome, printOutcome, type Row } from './report.ts';
import { type Implementation, getLabel } from './implementations.ts';
import type { Workload } from './workloads.ts';

export interface RunOptions {
  server: ModelServer;
  runs: number;
  /** The output directory for CPU profiles. */
  profile?: string;
}

/** Runs each workload on the implementations that it supports, and prints its table when it finishes. */
export async function runWorkloads(
  workloads: [string, Workload][],
  implementations: Implementation[],
  options: RunOptions,
): Promise<Outcome[]> {
  const selected = implementations.filter((implementation) =>
    workloads.some(([, workload]) => workload.supportsImplementation(implementation)),
  );
  const localDirectory = join(import.meta.dirname, 'measured');
  const peerDirectory = selected.some(({ role }) => role !== 'longhaul') ? installPeers() : localDirectory;
  if (selected.some(({ name }) => name === 'langgraph-sqlite')) compileSqliteDriver();

  const outcomes: Outcome[] = [];
  for (const [name, workload] of workloads) {
    const rows = selected
      .filter(workload.supportsImplementation)
      .map((implementation): Row => ({ implementation, runs: [] }));
    // Round-robin, so that background load affects all implementations equally.
    for (let round = 0; round < (workload.once ? 1 : options.runs); round++) {
      for (const row of rows.filter(({ error }) => !error)) {
        const { implementation } = row;
        const directory = implementation.role === 'longhaul' ? localDirectory : peerDirectory;
        const nodeFlags = getProfileFlags(options.profile, `${name} ${getLabel(implementation)}`);
        try {
          row.runs.push(await workload.runWorkload({ implementation, server: options.server, directory, nodeFlags }));
        } catch (error) {
          row.error = error instanceof Error ? error.message : String(error);
        }
      }
    }
    const outcome = { name, workload, rows };
    if (rows.length > 0) printOutcome(outcome);
    outcomes.push(outcome);
  }
  return outcomes;
}
