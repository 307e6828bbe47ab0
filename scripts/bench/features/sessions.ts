// Features that read stored sessions, on both persistent stores.
import { Readable } from 'node:stream';
import { JsonlDurableEventStore, PostgresDurableEventStore } from 'longhaul/advanced';
import { assertCount, runInBatches, createInstantAgent, runTurns } from '../instant-agent.ts';
import type { Feature, FeatureContext } from './feature.ts';

type Store = JsonlDurableEventStore | PostgresDurableEventStore;

function createStoreFeatures(
  name: string,
  baseSize: number,
  unit: string,
  prepare: (store: Store, size: number) => ReturnType<Feature['prepareRun']>,
): Feature[] {
  const openJsonlStore = ({ directory }: FeatureContext): Store => new JsonlDurableEventStore(directory);
  const openPostgresStore = ({ databaseUrl }: FeatureContext): Store =>
    new PostgresDurableEventStore({ connectionString: databaseUrl });
  return [
    { name: `${name}, JSONL`, baseSize, unit, prepareRun: (context) => prepare(openJsonlStore(context), context.size) },
    {
      name: `${name}, PostgreSQL`,
      baseSize,
      unit,
      usesPostgres: true,
      prepareRun: (context) => prepare(openPostgresStore(context), context.size),
    },
  ];
}

export const SESSION_FEATURES: Feature[] = [
  ...createStoreFeatures('reopen', 500, 'turns', async (durableEventStore, turns) => {
    await runTurns(createInstantAgent({ durableEventStore }), turns, 'long');
    return async () => {
      const session = await createInstantAgent({ durableEventStore }).resumeSession('long');
      assertCount('messages', session.messages.length, 2 * turns + 2);
      await session.close();
    };
  }),
  ...createStoreFeatures('fork', 500, 'turns', async (durableEventStore, turns) => {
    const agent = createInstantAgent({ durableEventStore });
    await runTurns(agent, turns, 'long');
    const session = await agent.resumeSession('long');
    return async () => assertCount('messages', (await session.fork()).messages.length, 2 * turns + 2);
  }),
  ...createStoreFeatures('list', 300, 'sessions', async (durableEventStore, sessions) => {
    const agent = createInstantAgent({ durableEventStore });
    await runInBatches(sessions, (index) => runTurns(agent, 0, `session-${index}`));
    return async () => assertCount('sessions', (await durableEventStore.listSessions()).length, sessions);
  }),
  ...createStoreFeatures('subscription, replaying', 300, 'turns', async (durableEventStore, turns) => {
    const agent = createInstantAgent({ durableEventStore });
    await runTurns(agent, turns, 'long');
    const session = await agent.resumeSession('long');
    return async () => {
      let results = 0;
      for await (const item of await session.subscribeDurableEvents()) {
        if (item.type === 'caught_up') break;
        if (item.event.type === 'tool_completed') results++;
      }
      assertCount('tool results', results, turns);
    };
  }),
  ...createStoreFeatures('subscription, 10 following', 100, 'turns', async (durableEventStore, turns) => {
    const session = await createInstantAgent({ durableEventStore }).createSession();
    const followEvents = async (): Promise<void> => {
      let results = 0;
      for await (const item of await session.subscribeDurableEvents()) {
        if (item.type === 'event' && item.event.type === 'tool_completed' && ++results === turns) break;
      }
      assertCount('tool results', results, turns);
    };
    return async () => {
      await session.send(String(turns));
      await Promise.all([Readable.from(session.stream()).toArray(), ...Array.from({ length: 10 }, followEvents)]);
    };
  }),
  {
    name: 'session.messages, read each turn',
    baseSize: 500,
    unit: 'turns',
    async prepareRun({ size }) {
      const session = await createInstantAgent().createSession();
      return async () => {
        let messageCount = 0;
        await session.send(String(size));
        for await (const event of session.stream())
          if (['turn_end', 'result'].includes(event.type)) messageCount = session.messages.length;
        assertCount('messages', messageCount, 2 * size + 2);
      };
    },
  },
];
