import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase, getPostgresProgram } from '@longhaul/test-support/postgres';
import { createJournal, readRecentSession } from '../../src/advanced.ts';
import { LoadedLog, SCHEMA_VERSION } from '@longhaul/core/log';
import { decodeWorkingState, encodeWorkingState } from '../../../core/src/state/working-state.ts';
import { EVENT_TYPES } from '../../../core/src/state/apply-event.ts';
import {
  createAgent,
  createClient,
  createWorker,
  JsonlDurableEventStore,
  PostgresDurableEventStore,
  projectSession,
  projectTimeline,
  resumeAgentRun,
} from '../../src/index.ts';
import { startStrictServer, createTempDirectory, createRecordingTool } from '@longhaul/test-support/sessions';

const getFixturePath = (format, ...path) => join(import.meta.dirname, `format-${format}`, ...path);

function openJsonlStore(format, options) {
  const dir = createTempDirectory();
  cpSync(getFixturePath(format, 'sessions'), join(dir, 'sessions'), { recursive: true });
  return new JsonlDurableEventStore(dir, options);
}

async function openPostgresStore(format, options) {
  const connectionString = await createTestDatabase();
  execFileSync(getPostgresProgram('psql'), [
    '--quiet',
    '--no-psqlrc',
    '--set=ON_ERROR_STOP=1',
    '--file',
    getFixturePath(format, 'postgres.sql'),
    connectionString,
  ]);
  const store = new PostgresDurableEventStore({ connectionString, ...options });
  onTestFinished(() => store.close());
  return store;
}

async function createCurrentAgent(options) {
  const server = await startStrictServer(() => 'Still here');
  return createAgent({
    id: 'fixture',
    provider: server.config(),
    model: 'later',
    onDefinitionChange: 'adopt',
    ...options,
  });
}

const FORMATS = Array.from({ length: SCHEMA_VERSION }, (_, index) => index + 1);

describe.each(
  FORMATS.flatMap((format) => [
    ['jsonl', format, openJsonlStore, true],
    ['postgres', format, openPostgresStore, hasPrerequisite('postgres')],
  ]),
)('a %s store in format %i', (name, format, open, available) => {
  it.skipIf(!available)('opens whole', async () => {
    const store = await open(format);
    for (const expected of JSON.parse(readFileSync(getFixturePath(format, `${name}.expected.json`), 'utf8'))) {
      const events = await store.read(expected.sessionId);
      expect(projectSession(expected.sessionId, events)).toMatchObject(expected);
      expect(projectTimeline(events).requests.length).toBeGreaterThan(0);
      const { projection } = await readRecentSession(store, expected.sessionId, { messageLimit: 1_000 });
      expect(projection).toMatchObject(expected);
    }
  });

  it.skipIf(!available).each([false, true])('is listed and searched, with readOnly %s', async (readOnly) => {
    const store = await open(format, { readOnly });
    await using client = createClient({ store });
    expect(await client.search('HELLO', { sessionIds: ['source'] })).toMatchObject([
      { match: { excerpt: 'Hello, [REDACTED]' } },
    ]);
    expect(await client.search('fingerprint')).toEqual([]);
    for (const filter of [{ tenantId: 'other' }, { metadata: { plan: 'other' } }])
      expect(await client.list(filter)).toEqual([]);
    expect(await client.getUsage()).toHaveLength(format === 1 ? 0 : 1);
  });

  it.skipIf(!available)('resumes its suspended request', async () => {
    const pay = createRecordingTool('pay');
    const store = await open(format);
    const agent = await createCurrentAgent({ tools: [pay], durableEventStore: store });
    const expectedVersion = await store.getHeadSequence('everything');
    expect(
      (await resumeAgentRun(agent, { sessionId: 'everything' }, { decision: 'approve', expectedVersion })).text,
    ).toBe('Still here');
    expect(pay.runs).toEqual([{ order: 8 }]);
  });
});

it.skipIf(!hasPrerequisite('postgres')).each(FORMATS)(
  'delivers a command that format %i left in the inbox',
  async (format) => {
    const store = await openPostgresStore(format);
    const [worker, client] = [createWorker({ store, agents: [await createCurrentAgent()] }), createClient({ store })];
    await worker.start();
    expect((await client.result({ sessionId: 'source', commandId: 'waiting' })).text).toBe('Still here');
    await Promise.all([worker.stop(), client.close()]);
  },
);

it('has a fixture of the current format, and a line in the docs, for every type of event', async () => {
  const store = openJsonlStore(SCHEMA_VERSION);
  const sessions = await store.listSessions({ includeSubagents: true });
  const events = await Promise.all(sessions.map(({ sessionId }) => store.read(sessionId)));
  const stored = new Set(events.flat().map(({ type }) => type));
  const page = readFileSync(join(import.meta.dirname, '../../../../docs/log-format.md'), 'utf8');
  expect(EVENT_TYPES.filter((type) => !stored.has(type))).toEqual([]);
  expect(EVENT_TYPES.filter((type) => !page.includes(`\`${type}\``))).toEqual([]);
});

it.each(['everything', 'limits'])(
  'loads the same working state of "%s" with and without its stored snapshot',
  async (sessionId) => {
    const journal = createJournal(openJsonlStore(SCHEMA_VERSION));
    expect(await journal.snapshots.readSnapshot(sessionId)).toBeDefined();
    const loadWorkingState = async (ignoreSnapshot) => {
      const { state } = await LoadedLog.loadLog(journal, sessionId, { ignoreSnapshot });
      return decodeWorkingState(encodeWorkingState(state).graph);
    };
    const advice = 'The state or a transition has changed, so increment SNAPSHOT_VERSION.';
    expect(await loadWorkingState(false), advice).toEqual(await loadWorkingState(true));
  },
);
