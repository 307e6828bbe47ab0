// Features reached through AG-UI, the CLI and workers.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createClient } from 'longhaul';
import { PostgresDurableEventStore } from 'longhaul/advanced';
import { createAgUiHandler } from 'longhaul/ag-ui';
import { ROOT } from '../../packaging/workspace.ts';
import { createProviderConfig } from '../measured/shared/longhaul-provider.js';
import { type Agent, assertToolCalls, runInBatches, createInstantAgent, runTurns } from '../instant-agent.ts';
import { startNode } from '../processes.ts';
import type { Feature } from './feature.ts';

/** Returns a function that posts `prompts` as the thread's messages and reads the whole response. */
function createAgUiClient(agent: Agent): (...prompts: string[]) => Promise<void> {
  const handler = createAgUiHandler({ agent, authorize: async () => ({ ownerId: 'bench' }) });
  return async (...prompts) => {
    const messages = prompts.map((content, index) => ({ id: `message-${index}`, role: 'user', content }));
    const body = JSON.stringify({
      threadId: 'thread',
      runId: `run-${prompts.length}`,
      messages,
      tools: [],
      context: [],
    });
    const response = await handler(
      new Request('http://127.0.0.1/', { method: 'POST', headers: { 'content-type': 'application/json' }, body }),
    );
    const events = await response.text();
    if (!events.includes('"RUN_FINISHED"'))
      throw new Error(`The response has no RUN_FINISHED event. It ends with: ${events.slice(-300)}`);
  };
}

const runCli = (...args: string[]): Promise<unknown> =>
  promisify(execFile)(process.execPath, [join(ROOT, 'dist/bin.js'), ...args], { maxBuffer: 2 ** 30 });

const createCliFeature = (name: string, ...args: string[]): Feature => ({
  name: `longhaul ${name}`,
  baseSize: 500,
  unit: 'turns',
  async prepareRun({ size, directory }) {
    await runTurns(createInstantAgent({ storagePath: directory }), size, 'long');
    return () => runCli(name, ...args, '--store', directory);
  },
});

const createFleetFeature = (workers: number): Feature => ({
  name: `${workers} ${workers === 1 ? 'worker' : 'workers'}`,
  baseSize: 50,
  unit: 'sessions of 5 turns',
  usesPostgres: true,
  async prepareRun({ size, databaseUrl }) {
    // The workers exit when this process disconnects.
    const startWorker = (): Promise<unknown> =>
      startNode([join(import.meta.dirname, 'fleet-worker.ts'), databaseUrl]).receiveMessage();
    await Promise.all(Array.from({ length: workers }, startWorker));
    const client = createClient({ store: new PostgresDurableEventStore({ connectionString: databaseUrl }) });
    const runSession = async (sessionId: string): Promise<void> =>
      assertToolCalls(await client.result(await client.send({ agentId: 'bench', sessionId }, '5')), 5);
    await runInBatches(20, (index) => runSession(`warm-up-${index}`));
    return () => Promise.all(Array.from({ length: size }, (_, index) => runSession(`session-${index}`)));
  },
});

export const INTERFACE_FEATURES: Feature[] = [
  {
    name: 'AG-UI, one answer',
    baseSize: 5000,
    unit: 'deltas',
    async prepareRun({ size, origin }) {
      const post = createAgUiClient(createInstantAgent({ provider: createProviderConfig('anthropic', origin) }));
      return () => post(`script:text=${size};`);
    },
  },
  {
    name: 'AG-UI, a tool loop',
    baseSize: 200,
    unit: 'turns',
    async prepareRun({ size }) {
      const post = createAgUiClient(createInstantAgent());
      return () => post(String(size));
    },
  },
  {
    name: 'AG-UI, a new message in a long thread',
    baseSize: 300,
    unit: 'turns',
    async prepareRun({ size, directory }) {
      const post = createAgUiClient(createInstantAgent({ storagePath: directory }));
      await post(String(size));
      return () => post(String(size), 'Thank you.');
    },
  },
  {
    name: 'longhaul sessions',
    baseSize: 300,
    unit: 'sessions',
    async prepareRun({ size, directory }) {
      const agent = createInstantAgent({ storagePath: directory });
      await runInBatches(size, (index) => runTurns(agent, 0, `session-${index}`));
      return () => runCli('sessions', '--store', directory);
    },
  },
  createCliFeature('show', 'long'),
  createCliFeature('export', 'long'),
  createCliFeature('verify'),
  createFleetFeature(1),
  createFleetFeature(2),
  createFleetFeature(4),
];
