// Each trial measures one implementation once, in a new process, and returns named figures.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DELTA } from './measured/shared/fixture.js';
import type { Script } from './model-server.ts';
import { type Child, type ModelServer, startNode } from './processes.ts';
import type { Implementation } from './implementations.ts';
import type { Figures } from './statistics.ts';
import { countRoundTrips, type Store, withTempDirectory, withStore } from './stores.ts';

export interface Trial {
  implementation: Implementation;
  server: ModelServer;
  /** The copy of `measured` from which this implementation's imports resolve. */
  directory: string;
  nodeFlags: string[];
}

interface Usage {
  cpuMs: number;
  wallMs: number;
  rssMb: number;
}

interface Job {
  script: Script;
  sessions?: number;
}

/** A job that runs longer than this is stopped and reported as timed out. */
const JOB_TIMEOUT_MS = 60_000;

function startWorker(trial: Trial, store: Store['location'], job: object, wrapper?: string[]): Child {
  const { implementation, server, directory, nodeFlags } = trial;
  const config = JSON.stringify({ implementation, origin: server.origin, store, job });
  return startNode([...nodeFlags, join(directory, 'worker.js'), config], { wrapper });
}

/** Runs a job after a warm-up, and fails unless its model calls, tool calls and text match the script. */
async function runJob(trial: Trial, store: Store, job: Job, wrapper?: string[]): Promise<Usage & { bytes: number }> {
  const worker = startWorker(
    trial,
    store.location,
    { mode: 'measureThroughput', timeoutMs: JOB_TIMEOUT_MS, ...job },
    wrapper,
  );
  await worker.receiveMessage();
  const before = await trial.server.getStats();
  // SQLite shrinks when it closes, so a directory's size includes the warm-up turns.
  const bytesBefore = store.location?.url ? store.getSizeBytes() : 0;
  worker.process.send('go');
  const observed = await worker.receiveMessage<Usage & { toolCalls: number; chars: number; timedOut?: true }>();
  const after = await trial.server.getStats();
  await worker.exited;
  if (observed.timedOut)
    throw new Error(`Timed out after JOB_TIMEOUT_MS (${JOB_TIMEOUT_MS} ms) and ${observed.toolCalls} tool calls.`);

  const { script, sessions = 1 } = job;
  const turns = sessions * (script.tools + 1);
  const expected = JSON.stringify({
    requests: turns,
    toolCalls: turns - sessions,
    chars: turns * script.text * DELTA.length,
  });
  const actual = JSON.stringify({
    requests: after.requests - before.requests,
    toolCalls: observed.toolCalls,
    chars: observed.chars,
  });
  if (actual !== expected) throw new Error(`Expected the counts ${expected}; received ${actual}.`);
  if (after.lastRequestBytes < script.tools * 1024) {
    throw new Error(`The last request had ${after.lastRequestBytes} bytes, too few for ${script.tools} tool results.`);
  }
  return { ...observed, bytes: store.getSizeBytes() - bytesBefore };
}

export async function measureThroughput(trial: Trial, job: Job): Promise<Figures> {
  const { cpuMs, wallMs, rssMb, bytes } = await withStore(trial.implementation.store, (store) =>
    runJob(trial, store, job),
  );
  const turns = (job.sessions ?? 1) * (job.script.tools + 1);
  return {
    'CPU µs a delta': (cpuMs * 1000) / (turns * job.script.text),
    'CPU ms a turn': cpuMs / turns,
    'wall ms a turn': wallMs / turns,
    'turns a second': (turns * 1000) / wallMs,
    'peak MB': rssMb,
    'MB stored': bytes / 1e6,
    'KB stored a turn': bytes / turns / 1000,
  };
}

export async function measureColdStart(trial: Trial): Promise<Figures> {
  const worker = startWorker(trial, undefined, { mode: 'measureColdStart' });
  const { wallMs, rssMb } = await worker.receiveMessage<Usage>();
  await worker.exited;
  return { 'ms to first token': wallMs, 'peak MB': rssMb };
}

/** Measures the store's marginal cost of a tool turn, as the difference between runs of 50 and 0 tool turns. */
export async function measureStoreCosts(trial: Trial): Promise<Figures> {
  const turns = 50;
  const measureTotals = (tools: number): Promise<{ operationCount: number; bytes: number }> =>
    withStore(trial.implementation.store, async (store) => {
      const job = { script: { tools, text: 5 } };
      const url = store.location?.url;
      const operationCount = url
        ? await countRoundTrips(url, (proxyUrl) =>
            runJob(trial, { location: { url: proxyUrl }, getSizeBytes: () => 0 }, job),
          )
        : await countSyncs((wrapper) => runJob(trial, store, job, wrapper));
      return { operationCount, bytes: store.getSizeBytes() };
    });
  const [withTools, withoutTools] = [await measureTotals(turns), await measureTotals(0)];
  const operationCount = (withTools.operationCount - withoutTools.operationCount) / turns;
  if (trial.implementation.store === 'postgres') return { 'SQL round trips a turn': operationCount };
  return { 'syncs a turn': operationCount, 'bytes a turn': (withTools.bytes - withoutTools.bytes) / turns };
}

function countSyncs(run: (wrapper: string[]) => Promise<unknown>): Promise<number> {
  return withTempDirectory(async (directory) => {
    const log = join(directory, 'strace.log');
    await run(['strace', '-f', '--seccomp-bpf', '-e', 'trace=fsync,fdatasync', '-o', log]);
    return readFileSync(log, 'utf8').match(/sync\(/g)?.length ?? 0;
  });
}

/** Sends SIGKILL during the second of three tool calls, after its side effect, then resumes in a new process. */
export function measureCrashRecovery(trial: Trial): Promise<Figures> {
  return withStore(trial.implementation.store, ({ location }) =>
    withTempDirectory(async (directory) => {
      const job = { mode: 'crashOrResume', script: { tools: 3, text: 5 }, effects: join(directory, 'effects.txt') };
      const killedWorker = startWorker(trial, location, { ...job, hangAt: 1 });
      await killedWorker.receiveMessage();
      killedWorker.process.kill('SIGKILL');
      await killedWorker.exited;
      const resumingWorker = startWorker(trial, location, job);
      await resumingWorker.receiveMessage();
      await resumingWorker.exited;
      const steps = readFileSync(job.effects, 'utf8').trim().split('\n');
      if (!steps.includes('2'))
        throw new Error(`The resumed run did not reach step 2; it ran steps ${steps.join(', ')}.`);
      return { 'times the effect ran': steps.filter((step) => step === '1').length };
    }),
  );
}
