// The cost of a claim at several sizes of backlog, and the wait of one tenant's message behind another tenant's backlog.
import {
  createClient,
  createWorker,
  type FleetStore,
  JsonlDurableEventStore,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
} from 'longhaul';
import { assertCount, createInstantAgent, createInstantModel, runInBatches } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { computeMedian, measureTime } from '../statistics.ts';
import { createDatabase, runSql } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

type Store = FleetStore & { close(): Promise<void> };
type StoreKind = 'postgres' | 'memory' | 'jsonl';

interface Backlog {
  sessionCount: number;
  tenantCount: number;
  /** Further sessions that wait for a timer. */
  timers?: { count: number; isDue: boolean };
}

const COMMAND = { type: 'input', commandId: 'c', inputId: 'c', content: 'Hello' } as const;
const SAMPLE_COUNT = 100;
const WORKER_CONCURRENCY = 100;
const CLAIMS = {
  'a claim of 1': { limit: 1 },
  'a claim of 10': { limit: 10 },
  'a claim of 100': { limit: 100 },
  'a claim of 10 with tenantConcurrency': { limit: 10, tenantConcurrency: 20 },
};

export default async function* measureClaims({ directory }: SuiteContext): AsyncGenerator<Measurement> {
  for (const kind of ['postgres', 'memory', 'jsonl'] as const) {
    // Each JSONL command is synced, so that store gets a smaller backlog.
    const sessionCount = scaleSize(kind === 'jsonl' ? 5_000 : 200_000);
    const backlogs: Backlog[] = [
      { sessionCount: 200, tenantCount: 1 },
      { sessionCount, tenantCount: 1 },
      { sessionCount, tenantCount: Math.min(sessionCount, 10_000) },
    ];
    if (kind === 'postgres') {
      backlogs.push({ sessionCount: 0, tenantCount: 1, timers: { count: sessionCount, isDue: true } });
      backlogs.push({ sessionCount: 200, tenantCount: 1, timers: { count: scaleSize(1_000_000), isDue: false } });
    }
    const stores: Store[] = [];
    for (const backlog of backlogs) stores.push(await createStore(kind, `${directory}/${stores.length}`, backlog));
    for (const [name, request] of Object.entries(CLAIMS))
      yield await compareStores(`${kind}: ${name}`, backlogs, stores, (store) => measureClaim(store, request));
    if (kind === 'postgres') yield await compareStores(`${kind}: an idle poll`, backlogs, stores, measureIdlePoll);
    await Promise.all(stores.map((store) => store.close()));
  }
  yield await measureQuietTenant(
    await createStore('postgres', directory, { sessionCount: scaleSize(20_000), tenantCount: 1 }),
  );
}

async function createStore(kind: StoreKind, path: string, backlog: Backlog): Promise<Store> {
  if (kind === 'postgres') return createPostgresStore(backlog);
  const store = kind === 'jsonl' ? new JsonlDurableEventStore(path) : new MemoryDurableEventStore();
  await runInBatches(backlog.sessionCount, (index) =>
    store.postCommand(
      { agentId: 'bench', sessionId: `s${index}`, tenantId: `t${index % backlog.tenantCount}` },
      COMMAND,
    ),
  );
  return store;
}

/** Inserts the rows that `postCommand` would, in one statement. The store's triggers build the queue. */
async function createPostgresStore({ sessionCount, tenantCount, timers }: Backlog): Promise<Store> {
  const connectionString = await createDatabase();
  const store = new PostgresDurableEventStore({ connectionString, schema: 'bench' });
  await store.listSessions();
  const nowMs = Date.now();
  const firstWakeAt = timers?.isDue ? 0 : nowMs + 365 * 86_400_000;
  runSql(
    connectionString,
    `WITH created AS (
      INSERT INTO bench.sessions (id, agent_id, tenant_id, updated_at_ms)
      SELECT 's' || n, 'bench', 't' || n % ${tenantCount}, ${nowMs} FROM generate_series(1, ${sessionCount}) n RETURNING id, tenant_id
    )
    INSERT INTO bench.inbox (session_id, command_id, body)
    SELECT id, 'c', ('${JSON.stringify(COMMAND)}'::jsonb || jsonb_build_object('tenantId', tenant_id))::text FROM created;
    INSERT INTO bench.sessions (id, agent_id, tenant_id, updated_at_ms, status, wake_at_ms)
    SELECT 'z' || n, 'bench', 't' || n % 10000, ${nowMs}, 'waiting', ${firstWakeAt} + n FROM generate_series(1, ${timers?.count ?? 0}) n`,
  );
  return store;
}

/** Alternates between the stores, so that a change in the machine's load affects all of them. */
async function compareStores(
  name: string,
  backlogs: Backlog[],
  stores: Store[],
  measure: (store: Store) => Promise<number>,
): Promise<Measurement> {
  const samples = stores.map((): number[] => []);
  for (let round = 0; round < scaleSize(SAMPLE_COUNT); round++)
    for (const [index, store] of stores.entries()) samples[index]?.push(await measure(store));
  const medians = samples.map(computeMedian);
  const entries = backlogs.map(({ sessionCount, tenantCount, timers }, index) => [
    timers
      ? `ms with ${timers.count} ${timers.isDue ? 'due timers' : 'sleepers'}`
      : `ms at ${sessionCount} from ${tenantCount} tenants`,
    medians[index],
  ]);
  const ratio = Math.max(...medians) / Math.min(...medians);
  return {
    name,
    figures: { ...Object.fromEntries(entries), 'slowest / fastest': ratio },
    limits: { 'slowest / fastest': 2 },
  };
}

function claimSessions(
  store: Store,
  options: { limit: number; agentIds?: string[] },
): ReturnType<Store['claimSessions']> {
  return store.claimSessions({
    ownerId: 'bench',
    leaseId: 'lease',
    ttlMs: 30_000,
    agentIds: ['bench'],
    now: Date.now(),
    ...options,
  });
}

/** Times a claim, and then releases the claimed sessions, so that the backlog keeps its size. */
async function measureClaim(store: Store, options: { limit: number }): Promise<number> {
  const startMs = performance.now();
  const claimed = await claimSessions(store, options);
  const durationMs = performance.now() - startMs;
  assertCount('claimed sessions', claimed.length, options.limit);
  await Promise.all(claimed.map(({ lease }) => store.releaseExecutionLease(lease)));
  return durationMs;
}

/** Times a claim that returns no session, because the backlog is another agent's, and the query for the next timer. */
async function measureIdlePoll(store: Store): Promise<number> {
  const { wallMs } = await measureTime(async () => {
    assertCount('claimed sessions', (await claimSessions(store, { limit: 100, agentIds: ['idle'] })).length, 0);
    await store.getNextWakeAt?.(['bench'], Date.now());
  });
  return wallMs;
}

/** Sends one message while a worker drains the backlog, and then measures the rate of that drain. */
async function measureQuietTenant(store: Store): Promise<Measurement> {
  const model = createInstantModel();
  const quiet = { agentId: 'bench', tenantId: 'quiet', sessionId: 'quiet' };
  const [warmedUp, drained] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const sessionCount = scaleSize(20_000);
  let startedCount = 0;
  let quietStart = { startedCount: 0, timeMs: 0 };
  const generate: typeof model.generate = (request, context) => {
    if (request.sessionId === quiet.sessionId) quietStart = { startedCount, timeMs: performance.now() };
    else if (++startedCount === sessionCount) drained.resolve();
    if (startedCount >= sessionCount / 20) warmedUp.resolve();
    return model.generate(request, context);
  };
  const worker = createWorker({
    store,
    agents: [createInstantAgent({ provider: { ...model, generate } })],
    concurrency: WORKER_CONCURRENCY,
  });
  const client = createClient({ store });
  await worker.start();
  await warmedUp.promise;
  const receipt = await client.send(quiet, 'Hello');
  const sent = { startedCount, timeMs: performance.now() };
  await Promise.all([client.result(receipt), drained.promise]);
  const figures = {
    'sessions that started before it': quietStart.startedCount - sent.startedCount,
    'ms until it started': quietStart.timeMs - sent.timeMs,
    'backlog messages a second': ((sessionCount - sent.startedCount) * 1_000) / (performance.now() - sent.timeMs),
  };
  await Promise.all([client.close(), worker.stop()]);
  await store.close();
  // The limit allows one batch of sessions that were already claimed, and the batch that includes the measured message.
  const limits = { 'sessions that started before it': WORKER_CONCURRENCY * 2 };
  return { name: `postgres: a message behind another tenant's ${sessionCount}`, figures, limits };
}
