// The time of one step of a durable tool on PostgreSQL with fsync on, compared with one step of a DBOS workflow.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defineTool, PostgresDurableEventStore, type SideEffect } from 'longhaul';
import { createInstantAgent, createInstantModel, runTurns } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { measureTime, sampleMedians } from '../statistics.ts';
import { createDatabase } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

interface DbosSteps {
  createStepRunner(url: string): Promise<{ runSteps(stepCount: number): Promise<void>; close(): Promise<void> }>;
}

export default async function* measureSteps({ peerDirectory = '' }: SuiteContext): AsyncGenerator<Measurement> {
  const stepCount = scaleSize(500);
  const peer: DbosSteps = await import(pathToFileURL(join(peerDirectory, 'implementations/dbos-steps.js')).href);
  const dbos = await peer.createStepRunner(await createDatabase());
  const store = new PostgresDurableEventStore({ connectionString: await createDatabase() });

  const measureStepMs = async (runSteps: () => Promise<void>): Promise<number> =>
    (await measureTime(runSteps)).wallMs / stepCount;
  const runDurableTool = (sideEffect: SideEffect): Promise<void> => {
    const tool = defineTool({
      name: 'work',
      description: 'Runs steps.',
      kind: 'execute',
      durable: true,
      async execute(_input, context) {
        for (let index = 0; index < stepCount; index++) await context.runStep('work', () => index, { sideEffect });
      },
    });
    const provider = createInstantModel(() => ({ name: 'work', input: {} }));
    return runTurns(createInstantAgent({ provider, tools: [tool], durableEventStore: store }), 1);
  };
  const { dbosMs, ...longhaulMs } = await sampleMedians(7, async () => ({
    dbosMs: await measureStepMs(() => dbos.runSteps(stepCount)),
    non_idempotent: await measureStepMs(() => runDurableTool('non_idempotent')),
    idempotent: await measureStepMs(() => runDurableTool('idempotent')),
  }));
  await Promise.all([dbos.close(), store.close()]);
  for (const [sideEffect, stepMs] of Object.entries(longhaulMs)) {
    yield {
      name: `${stepCount} ${sideEffect} steps`,
      figures: { 'ms a step': stepMs, 'ms a DBOS step': dbosMs, 'ratio to DBOS': stepMs / dbosMs },
      limits: { 'ratio to DBOS': sideEffect === 'idempotent' ? 0.5 : 1 },
    };
  }
}
