import { onTestFinished } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { createClient, createWorker, PostgresDurableEventStore } from '@longhaul/sdk';
import { hostInProcess } from './fixture.ts';

let database;

/** Starts a worker and a client that share only the database. A unique agent id isolates each test. */
async function hostInFleet(agent) {
  const connectionString = await (database ??= createTestDatabase());
  const [workerStore, clientStore] = [1, 2].map(() => new PostgresDurableEventStore({ connectionString }));
  const agentId = crypto.randomUUID();
  const worker = createWorker({ store: workerStore, agents: [agent.extend({ id: agentId })] });
  await worker.start();
  const gateway = createClient({ store: clientStore });
  onTestFinished(async () => {
    await Promise.all([gateway.close(), worker.stop()]);
    await Promise.all([workerStore.close(), clientStore.close()]);
  });
  return { gateway, agentId };
}

export const hosts = [
  { name: 'an agent in this process', host: hostInProcess },
  ...(hasPrerequisite('postgres') ? [{ name: 'a PostgreSQL fleet', host: hostInFleet }] : []),
];
