// The wall time of the built CLI on a store with 10,000 short sessions and one of 5,000 turns.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import {
  type DurableEvent,
  JsonlDurableEventStore,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
} from 'longhaul';
import { ROOT } from '../../packaging/workspace.ts';
import { createInstantAgent, runInBatches, runTurns } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { measureTime, sampleMedians } from '../statistics.ts';
import { createDatabase } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

type Store = JsonlDurableEventStore | PostgresDurableEventStore;

const CLI_PATH = join(ROOT, 'dist/bin.js');
/** A run commits a few events at a time. */
const EVENTS_PER_APPEND = 5;

export default async function* measureCli({ directory }: SuiteContext): AsyncGenerator<Measurement> {
  yield await measureCommand('node -e 0', 21, () => runNode('-e', '0'));
  yield await measureCommand('--help', 21, () => runNode(CLI_PATH, '--help'));
  yield* measureStore(new JsonlDurableEventStore(directory), directory);
  const connectionString = await createDatabase();
  yield* measureStore(new PostgresDurableEventStore({ connectionString }), connectionString);
}

async function* measureStore(store: Store, address: string): AsyncGenerator<Measurement> {
  await appendEvents(store, 'long', await recordSession(scaleSize(5_000)));
  const shortLog = await recordSession(2);
  await runInBatches(scaleSize(10_000), (index) => appendEvents(store, `short-${index}`, shortLog));
  await store.close();

  const storeArgs = ['--store', address];
  yield await measureCommand(`sessions, ${store.kind}`, 5, () => runNode(CLI_PATH, 'sessions', ...storeArgs));
  yield await measureCommand(`show, ${store.kind}`, 5, () => runNode(CLI_PATH, 'show', 'long', ...storeArgs));
}

async function measureCommand(name: string, sampleCount: number, runCommand: () => unknown): Promise<Measurement> {
  return {
    name,
    figures: await sampleMedians(sampleCount, async () => ({ ms: (await measureTime(runCommand)).wallMs })),
  };
}

function runNode(...args: string[]): void {
  execFileSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
}

async function recordSession(turnCount: number): Promise<DurableEvent[]> {
  const durableEventStore = new MemoryDurableEventStore();
  await runTurns(createInstantAgent({ durableEventStore }), turnCount, 'recorded');
  return durableEventStore.read('recorded');
}

async function appendEvents(store: Store, sessionId: string, events: DurableEvent[]): Promise<void> {
  for (let index = 0; index < events.length; index += EVENTS_PER_APPEND) {
    await store.append(sessionId, events.slice(index, index + EVENTS_PER_APPEND), { expectedLastSequence: index });
  }
}
