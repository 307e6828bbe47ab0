// Timers on a PostgreSQL worker with fsync on: lateness when idle, and throughput compared with DBOS when many are due at
// once. A request always ends with a model call, which is a step in DBOS, so a step count includes that call.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createClient, createWorker, defineTool, type ModelProvider, PostgresDurableEventStore } from 'longhaul';
import { assertCount, createInstantAgent, createInstantModel, runInBatches } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { computeMedian } from '../statistics.ts';
import { createDatabase } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

interface TimerRunner {
  startTimer(dueAt: number): Promise<unknown>;
  waitUntilFinished(): Promise<unknown>;
  close(): Promise<unknown>;
}

/** `onWork` is called in each of the `stepCount` steps after a timer. */
type CreateTimerRunner = (url: string, stepCount: number, onWork: () => void) => Promise<TimerRunner>;

/** The time allowed for starting each timer, so that all are sleeping when they become due. */
const SETUP_MS_PER_TIMER = 4;

const createLonghaulRunner: CreateTimerRunner = async (connectionString, stepCount, onWork) => {
  const store = new PostgresDurableEventStore({ connectionString });
  let nextDueAt = 0;
  let sessionCount = 0;
  const tool = defineTool({
    name: 'work',
    description: 'Sleeps, and runs its steps.',
    kind: 'execute',
    durable: true,
    async execute(_input, context) {
      await context.sleep({ until: nextDueAt });
      for (let index = 1; index < stepCount; index++)
        await context.runStep('work', onWork, { sideEffect: 'idempotent' });
    },
  });
  const model = createInstantModel(() => ({ name: 'work', input: {} }));
  const provider: ModelProvider = {
    ...model,
    generate(request, options) {
      if (request.messages.at(-1)?.role === 'tool') onWork();
      return model.generate(request, options);
    },
  };
  const agent = createInstantAgent({ provider, tools: [tool] });
  const worker = createWorker({ store, agents: [agent] });
  const client = createClient({ store });
  await worker.start();
  return {
    startTimer(dueAt) {
      nextDueAt = dueAt;
      return client.send({ agentId: agent.id, sessionId: `session-${sessionCount++}` }, '1');
    },
    async waitUntilFinished() {
      // The store is queried only when the worker is idle, so that waiting adds no load.
      const filter = { limit: 1, status: ['running', 'waiting'] } as const;
      while (worker.status().activeSessions > 0 || (await client.list(filter)).length > 0) await sleep(20);
    },
    close: () => worker.stop().then(() => store.close()),
  };
};

async function measureTimersPerSecond(
  createRunner: CreateTimerRunner,
  timerCount: number,
  stepCount: number,
): Promise<number> {
  let workCount = 0;
  const runner = await createRunner(await createDatabase(), stepCount, () => {
    workCount++;
  });
  const dueAt = Date.now() + 2_000 + timerCount * SETUP_MS_PER_TIMER;
  await runInBatches(timerCount, () => runner.startTimer(dueAt));
  if (Date.now() > dueAt - 500)
    throw new Error(`Starting a timer took over SETUP_MS_PER_TIMER (${SETUP_MS_PER_TIMER} ms). Use an idle machine.`);
  await sleep(dueAt - Date.now());
  await runner.waitUntilFinished();
  const elapsedMs = Date.now() - dueAt;
  assertCount('steps', workCount, timerCount * stepCount);
  await runner.close();
  return (timerCount * 1_000) / elapsedMs;
}

async function measureLateness(sampleCount: number): Promise<Measurement> {
  const delaysMs: number[] = [];
  let dueAt = 0;
  const runner = await createLonghaulRunner(await createDatabase(), 1, () => void delaysMs.push(Date.now() - dueAt));
  for (let index = 0; index < sampleCount; index++) {
    // The first request also loads code and opens connections.
    dueAt = Date.now() + (index === 0 ? 500 : 50);
    await runner.startTimer(dueAt);
    await sleep(dueAt - Date.now());
    while (delaysMs.length <= index) await sleep(5);
  }
  await runner.close();
  const p99Ms = delaysMs.toSorted((a, b) => a - b)[Math.ceil(sampleCount * 0.99) - 1] ?? NaN;
  return {
    name: `One timer on an idle worker, ${sampleCount} times`,
    figures: { 'median ms late': computeMedian(delaysMs), 'p99 ms late': p99Ms },
    limits: { 'p99 ms late': 50 },
  };
}

export default async function* measureTimers({ peerDirectory = '' }: SuiteContext): AsyncGenerator<Measurement> {
  yield await measureLateness(scaleSize(200));
  const peer: { createTimerRunner: CreateTimerRunner } = await import(
    pathToFileURL(join(peerDirectory, 'implementations/dbos-timers.js')).href
  );
  const timerCount = scaleSize(5_000);
  for (const [stepCount, work] of [
    [1, 'a model call'],
    [2, 'a step and a model call'],
  ] as const) {
    const longhaulRate = await measureTimersPerSecond(createLonghaulRunner, timerCount, stepCount);
    const dbosRate = await measureTimersPerSecond(peer.createTimerRunner, timerCount, stepCount);
    yield {
      name: `${timerCount} timers due at once, each followed by ${work}`,
      figures: {
        'timers a second': longhaulRate,
        'DBOS timers a second': dbosRate,
        "share of DBOS's time": dbosRate / longhaulRate,
      },
      limits: { "share of DBOS's time": 0.5 },
    };
  }
}
