// npm run check:upgrade [-- COMMIT]: builds a released commit, lets it write stores with suspended and interrupted
// requests, kills it, and continues those requests with the current source.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Agent,
  type CommandReceipt,
  createClient,
  createWorker,
  type DurableEvent,
  projectSession,
  resumeAgentRun,
  type RunResult,
} from 'longhaul';
import { startNode } from '../bench/processes.ts';
import { type Store, withStore, withTempDirectory } from '../bench/stores.ts';
import { createScenarioAgent, openStore } from './scenario/agent.js';

type OpenedStore = ReturnType<typeof openStore>;

interface WrittenStore {
  projections: { sessionId: string; events: DurableEvent[]; messages: unknown[] }[];
  receipt?: CommandReceipt;
}

/** One way to continue a session. With `shouldApprove`, it first approves the open decision. */
interface Runner {
  close(): Promise<void>;
  continueSession(sessionId: string, shouldApprove: boolean): Promise<RunResult>;
}

const COMMIT = process.argv[2] ?? '4778b36';
const ROOT = join(import.meta.dirname, '../..');
/** The number of runs of each tool in both processes together. */
const EXPECTED_RUN_COUNTS = { read_report: 1, refund: 1, delete_account: 1, set_address: 2, charge: 1, send_email: 1 };

/** Returns the directory of a copy of the scenario that imports the build of `COMMIT`. */
function buildRelease(): string {
  const directory = join(ROOT, '.cache', 'releases', COMMIT);
  if (!existsSync(join(directory, 'dist', 'index.js'))) {
    mkdirSync(directory, { recursive: true });
    const archive = execFileSync('git', ['archive', COMMIT], { cwd: ROOT, maxBuffer: Infinity });
    execFileSync('tar', ['-x', '-C', directory], { input: archive });
    const options = { cwd: directory, stdio: 'inherit' } as const;
    execFileSync('pnpm', ['install', '--frozen-lockfile', '--ignore-scripts', '--loglevel=error'], options);
    execFileSync(join(directory, 'node_modules/.bin/tsdown'), ['--no-dts', '--logLevel=error'], options);
  }
  cpSync(join(import.meta.dirname, 'scenario'), join(directory, 'scenario'), { recursive: true });
  return join(directory, 'scenario');
}

async function startDirectRunner(agent: Agent, store: OpenedStore): Promise<Runner> {
  return {
    async continueSession(sessionId, shouldApprove) {
      while (await store.getExecutionLease(sessionId)) await sleep(100);
      const expectedVersion = await store.getHeadSequence(sessionId);
      const action = shouldApprove
        ? ({ decision: 'approve', expectedVersion } as const)
        : ({ action: 'continue' } as const);
      return resumeAgentRun(agent, { sessionId }, action);
    },
    close: () => agent.close(),
  };
}

async function startWorkerRunner(agent: Agent, store: OpenedStore): Promise<Runner> {
  const [worker, client] = [createWorker({ store, agents: [agent] }), createClient({ store })];
  await worker.start();
  return {
    async continueSession(sessionId, shouldApprove) {
      const expectedVersion = await store.getHeadSequence(sessionId);
      const receipt = shouldApprove
        ? await client.decide({ sessionId }, { decision: 'approve', expectedVersion })
        : await client.send({ sessionId }, 'Are you done?');
      return client.result(receipt);
    },
    close: () => worker.stop(),
  };
}

async function checkUpgrade(
  { location }: Store,
  startRunner: typeof startDirectRunner,
  effectsPath: string,
): Promise<void> {
  const child = startNode([join(buildRelease(), 'write-store.js'), JSON.stringify({ location, effectsPath })]);
  const { projections, receipt } = await child.receiveMessage<WrittenStore>();
  child.process.kill('SIGKILL');
  await child.exited;

  const store = openStore({ dir: location?.dir, url: location?.url });
  for (const { sessionId, events, messages } of projections) {
    const stored = await store.read(sessionId);
    assert.deepEqual(stored, events, `The events of "${sessionId}" differ.`);
    const projected: unknown = JSON.parse(JSON.stringify(projectSession(sessionId, stored).messages));
    assert.deepEqual(projected, messages, `The messages of "${sessionId}" differ.`);
  }

  const agent = createScenarioAgent({ store, effectsPath });
  const runner = await startRunner(agent, store);
  const sessionIds = [
    'finished',
    'suspended',
    'suspended-subagent',
    'interrupted-Think',
    'interrupted-set_address',
    'interrupted-charge',
  ];
  for (const sessionId of sessionIds) {
    const { status, text } = await runner.continueSession(sessionId, sessionId.startsWith('suspended'));
    assert.deepEqual({ sessionId, status, text }, { sessionId, status: 'succeeded', text: 'Finished' });
  }
  await assert.rejects(runner.continueSession('interrupted-send_email', false), {
    code: 'DURABLE_SESSION_RECOVERY_REQUIRED',
  });
  if (receipt && startRunner === startWorkerRunner)
    assert.equal((await createClient({ store }).result(receipt)).text, 'Finished');
  await runner.close();
  await store.close();

  const lines = readFileSync(effectsPath, 'utf8').trim().split('\n');
  const runCounts: Record<string, number> = {};
  for (const line of lines) runCounts[JSON.parse(line).name] = lines.filter((other) => other === line).length;
  assert.deepEqual(runCounts, EXPECTED_RUN_COUNTS, 'A tool ran again, or ran with another idempotencyKey.');
  assert.equal(new Set(lines).size, Object.keys(EXPECTED_RUN_COUNTS).length);
}

for (const [storeName, kind] of [
  ['JSONL', 'dir'],
  ['PostgreSQL', 'postgres'],
] as const) {
  for (const [runnerName, startRunner] of [
    ['resumeAgentRun', startDirectRunner],
    ['a worker', startWorkerRunner],
  ] as const) {
    await withTempDirectory((directory) =>
      withStore(kind, (store) => checkUpgrade(store, startRunner, join(directory, 'effects.jsonl'))),
    );
    console.log(`A ${storeName} store of commit ${COMMIT} opens whole, and continues through ${runnerName}.`);
  }
}
