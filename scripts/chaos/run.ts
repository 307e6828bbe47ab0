import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, PostgresDurableEventStore } from 'longhaul';
import { startPgBouncer } from '@longhaul/test-support/pgbouncer';
import { startPostgres } from '@longhaul/test-support/postgres';
import { auditRun, type ChaosReport, incrementCount } from './audit.ts';
import { planSession, runSession } from './customer.ts';
import { type Fault, Pod } from './pod.ts';
import type { WorkerConfig } from './worker.ts';

export interface ChaosOptions {
  sessions: number;
  /** The period over which the sessions are started. */
  durationMs: number;
  faults: readonly Fault[];
  ttlMs: number;
  restartDatabase: boolean;
  /** Connects every process through PgBouncer in transaction mode, with no direct connection. */
  pgbouncer?: boolean;
}

/** For each worker, the share of `durationMs` after which it is replaced by version 2. */
const DEPLOY_TIMES = [0.3, 0.5, 0.7];
const MAX_FAULT_INTERVAL_MS = 4_000;

/** Runs sessions that each pay two invoices on three workers, under faults and a rolling deploy, and audits the result. */
export async function runChaos(options: ChaosOptions): Promise<ChaosReport> {
  const { sessions, durationMs, faults, ttlMs } = options;
  const report: ChaosReport = { finished: 0, blocked: 0, counts: {}, violations: [] };
  const server = await startPostgres();
  const pooler = options.pgbouncer ? await startPgBouncer(server.url) : undefined;
  const databaseUrl = pooler?.url ?? server.url;
  const bank = mkdtempSync(join(tmpdir(), 'longhaul-chaos-'));
  const store = new PostgresDurableEventStore({ connectionString: databaseUrl });
  const client = createClient({ store, logger: { ...console, warn: () => incrementCount(report, 'client warnings') } });
  const workers = DEPLOY_TIMES.map((deployTime) => {
    const config: WorkerConfig = { databaseUrl, bank, ttlMs, version: 1 };
    const onSessionError = (code: string): void => incrementCount(report, code);
    return {
      deployTime,
      config,
      pod: new Pod({ modulePath: join(import.meta.dirname, 'worker.ts'), config, onSessionError }),
    };
  });
  const pods = workers.map(({ pod }) => pod);
  try {
    await Promise.all([client.list(), ...pods.map((pod) => pod.start())]);
    const startedAt = performance.now();
    const getProgress = (): number => (performance.now() - startedAt) / durationMs;
    const disruptWorker = async (
      { pod, config, deployTime }: (typeof workers)[number],
      index: number,
    ): Promise<void> => {
      for (let round = 0; getProgress() < 1 || config.version === 1; round++) {
        await sleep(Math.random() * Math.min(MAX_FAULT_INTERVAL_MS, durationMs));
        // The first round assigns faults by pod index, so that even a short run covers every fault.
        const fault = faults[(round === 0 ? index : Math.floor(Math.random() * faults.length)) % faults.length];
        if (fault) await pod.injectFault(fault, ttlMs).then(() => incrementCount(report, fault));
        if (config.version === 2 || getProgress() < deployTime) continue;
        config.version = 2;
        await pod.injectFault('SIGTERM', ttlMs).then(() => incrementCount(report, 'workers deployed'));
      }
    };
    const restartDatabase = (): Promise<void> =>
      sleep(durationMs / 2)
        .then(() => server.restart())
        .then(() => incrementCount(report, 'database restarts'));
    const plans = Array.from({ length: sessions }, (_, index) => planSession(index));
    // Replies are slow, so that many waits begin on version 1 and end on version 2.
    const maxReplyDelayMs = Math.max(durationMs / 2, 4 * ttlMs);
    const [outcomes] = await Promise.all([
      Promise.all(
        plans.map((plan, index) =>
          sleep((durationMs * index) / sessions).then(() => runSession(client, plan, maxReplyDelayMs)),
        ),
      ),
      options.restartDatabase && restartDatabase(),
      ...workers.map(disruptWorker),
    ]);
    await Promise.all(pods.map((pod) => pod.stop('SIGTERM')));
    await auditRun({ report, client, store, bank }, plans, outcomes);
    return report;
  } finally {
    await Promise.allSettled([client.close(), ...pods.map((pod) => pod.stop('SIGKILL'))]);
    await store.close();
    await pooler?.stop();
    await server.stop();
    rmSync(bank, { recursive: true });
  }
}
