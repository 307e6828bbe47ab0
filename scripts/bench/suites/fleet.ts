// Latency and throughput of a worker on PostgreSQL with fsync on. The model responds immediately.
// The client and the worker share this process, and have separate connection pools.
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, createWorker, PostgresDurableEventStore } from 'longhaul';
import { createInstantAgent, createInstantModel, runInBatches } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { measureTime, sampleMedians } from '../statistics.ts';
import { createDatabase, getDatabaseCpuMs } from '../stores.ts';
import type { Measurement } from '../suite.ts';

const TURN_COUNT = 20;

export default async function* measureFleet(): AsyncGenerator<Measurement> {
  const connectionString = await createDatabase();
  const workerStore = new PostgresDurableEventStore({ connectionString });
  const clientStore = new PostgresDurableEventStore({ connectionString });
  let modelCalledAt = 0;
  const model = createInstantModel();
  const agent = createInstantAgent({
    provider: {
      ...model,
      generate(...args) {
        modelCalledAt = performance.now();
        return model.generate(...args);
      },
    },
  });
  // Polling is effectively off, so the latencies measure LISTEN/NOTIFY.
  const worker = createWorker({ store: workerStore, agents: [agent], pollIntervalMs: 600_000 });
  const client = createClient({ store: clientStore });
  await worker.start();

  let sessionIndex = 0;
  const sendRequest = (turnCount: number): ReturnType<typeof client.send> =>
    client.send({ agentId: agent.id, sessionId: `session-${sessionIndex++}` }, String(turnCount - 1));
  const runSessions = async (count: number, turnCount = TURN_COUNT): Promise<void> => {
    await runInBatches(count, () => sendRequest(turnCount));
    while (worker.status().activeSessions > 0 || (await client.list({ limit: 1, status: 'running' })).length > 0) {
      await sleep(20);
    }
  };

  await runSessions(scaleSize(200));
  let claimedAt = 0;
  const claimSessions = workerStore.claimSessions.bind(workerStore);
  workerStore.claimSessions = (request) => {
    claimedAt = performance.now();
    return claimSessions(request);
  };
  yield await measureLatency('One round trip', () =>
    clientStore.getHeadSequence('session-0').then(() => performance.now()),
  );
  yield await measureLatency('send() until an idle worker wakes', async () =>
    client.result(await sendRequest(1)).then(() => claimedAt),
  );
  yield await measureLatency('send() until the model is called', async () =>
    client.result(await sendRequest(1)).then(() => modelCalledAt),
  );

  for (const [sessionCount, turnCount] of [
    [scaleSize(1_000), TURN_COUNT],
    [scaleSize(5_000), 1],
  ] as const) {
    const startCpuMs = getDatabaseCpuMs(connectionString);
    const { wallMs } = await measureTime(() => runSessions(sessionCount, turnCount));
    const totalTurnCount = sessionCount * turnCount;
    yield {
      name: `${sessionCount} sessions of ${turnCount} turns`,
      figures: {
        'turns a second': (totalTurnCount * 1_000) / wallMs,
        'database CPU ms a turn': (getDatabaseCpuMs(connectionString) - startCpuMs) / totalTurnCount,
      },
    };
  }

  await client.close();
  await worker.stop();
  await Promise.all([workerStore.close(), clientStore.close()]);
}

/** `operation` resolves with the `performance.now()` time at which the measured interval ended. */
async function measureLatency(name: string, operation: () => Promise<number>): Promise<Measurement> {
  const figures = await sampleMedians(scaleSize(200), async () => {
    await sleep(10);
    const startMs = performance.now();
    return { ms: (await operation()) - startMs };
  });
  return { name, figures };
}
