// The heap, file descriptors and timers that a process retains for sessions that wait for an approval or a timer.
import { createHook } from 'node:async_hooks';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapSpaceStatistics } from 'node:v8';
import {
  createAgent,
  createClient,
  createWorker,
  defineTool,
  type ModelProvider,
  PostgresDurableEventStore,
  type RunResult,
} from 'longhaul';
import { createInstantAgent, createLookupCall, createLookupTool, runInBatches } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { createDatabase } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

// Tracked with a hook, because `process.getActiveResourcesInfo()` omits unref'd timers.
const timerIds = new Set<number>();
createHook({
  init(id, type) {
    if (type === 'Timeout') timerIds.add(id);
  },
  destroy: (id) => void timerIds.delete(id),
}).enable();

/** Stateless, so that all heap growth is the runtime's. */
const provider: ModelProvider = {
  id: 'instant',
  generate: async () => ({
    content: [{ type: 'tool_call', id: 'call', ...createLookupCall(1) }],
    finishReason: 'tool_calls',
  }),
};

export default async function* measureSuspended({ directory }: SuiteContext): AsyncGenerator<Measurement> {
  const agent = createAgent({ provider, model: 'instant', tools: [createLookupTool()], storagePath: directory });
  yield await measureRetention('suspended', (sessionId) => agent.run('Look it up', { sessionId }));
  // Closed after the sample, so that the agent is still reachable during it.
  await agent.close();

  const store = new PostgresDurableEventStore({ connectionString: await createDatabase(), maxConnections: 2 });
  const sleepTool = defineTool({
    name: 'look_up',
    description: 'Sleeps for a day.',
    parameters: { type: 'object' },
    kind: 'execute',
    durable: true,
    execute: (_input, context) => context.sleep({ durationMs: 86_400_000 }),
  });
  const sleeper = createInstantAgent({ provider, tools: [sleepTool] });
  const [worker, client] = [createWorker({ store, agents: [sleeper] }), createClient({ store })];
  await worker.start();
  yield await measureRetention('waiting', async (sessionId) =>
    client.result(await client.send({ agentId: sleeper.id, sessionId }, 'Wait')),
  );
  await worker.stop();
  await store.close();
}

async function measureRetention(
  expectedStatus: RunResult['status'],
  runSession: (sessionId: string) => Promise<RunResult>,
): Promise<Measurement> {
  const sessionCount = scaleSize(10_000);
  const runSessions = (prefix: string, count: number): Promise<void> =>
    runInBatches(count, async (index) => {
      const { status } = await runSession(`${prefix}-${index}`);
      if (status !== expectedStatus) throw new Error(`Expected status "${expectedStatus}"; received "${status}".`);
    });
  await runSessions('warm-up', 2_000);
  const before = await sampleResources();
  await runSessions('measured', sessionCount);
  const after = await sampleResources();
  return {
    name: `${sessionCount} ${expectedStatus} sessions`,
    figures: {
      'heap bytes a session': (after.heapBytes - before.heapBytes) / sessionCount,
      'open descriptors': after.descriptorCount - before.descriptorCount,
      'active timers': after.timerCount - before.timerCount,
    },
    // 50 bytes allows for heap noise from JIT compilation. One map entry per session would exceed it.
    limits: { 'heap bytes a session': 50, 'open descriptors': 0, 'active timers': 0 },
  };
}

async function sampleResources(): Promise<Record<'heapBytes' | 'descriptorCount' | 'timerCount', number>> {
  // Finalizers run between collections.
  for (let round = 0; round < 3; round++) {
    globalThis.gc?.();
    await sleep(100);
  }
  const dataSpaces = getHeapSpaceStatistics().filter((space) => !/code|trusted/.test(space.space_name));
  const heapBytes = dataSpaces.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().arrayBuffers);
  return { heapBytes, descriptorCount: readdirSync('/proc/self/fd').length, timerCount: timerIds.size };
}
