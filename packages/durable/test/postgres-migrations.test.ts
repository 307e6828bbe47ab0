import { randomUUID } from 'node:crypto';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { beforeAll, describe, expect, it } from 'vitest';
import { MIGRATIONS } from '../src/postgres/migrations.ts';
import { createSchemaNames } from '../src/postgres/schema-names.ts';
import { encodeBatch } from '../src/stores/batch.ts';
import { openConnection, openStore } from './postgres-fixture.ts';
import { createLeaseRequest, createSampleEvents, FIRST_APPEND } from './support.ts';

describe.skipIf(!hasPrerequisite('postgres'))('a schema in format 1', () => {
  const events = createSampleEvents(0, 2, { schemaVersion: 1 });
  let url;
  beforeAll(async () => {
    url = await createTestDatabase();
  });

  async function createFormat1Schema() {
    const schema = randomUUID();
    const admin = await openConnection(url);
    await admin.query(`${MIGRATIONS[0](createSchemaNames(schema))}; SET search_path = "${schema}"`);
    await admin.query("INSERT INTO sessions (id, head, updated_at_ms, fencing_token) VALUES ('a', 2, 5, 7)");
    await admin.query("INSERT INTO batches VALUES ('a', 2, $1)", [encodeBatch('a', events, FIRST_APPEND).body]);
    const readMeta = async () => (await admin.query('SELECT * FROM meta')).rows;
    return { schema, admin, readMeta };
  }

  it('is migrated once when many processes start together, and keeps its logs and tokens', async () => {
    const { schema, readMeta } = await createFormat1Schema();
    const stores = Array.from({ length: 8 }, () => openStore(url, { schema }));
    expect(await Promise.all(stores.map((store) => store.read('a')))).toEqual(stores.map(() => events));
    expect(await readMeta()).toMatchObject([{ format: 2, version: MIGRATIONS.length }]);
    expect((await stores[0].acquireExecutionLease('a', createLeaseRequest('one'))).fencingToken).toBe(8);
  });

  it('offers its interrupted sessions and its pending commands to workers', async () => {
    const { schema, admin } = await createFormat1Schema();
    await admin.query(`
      INSERT INTO sessions (id, agent_id, runnable, updated_at_ms, lease_expires_at) VALUES
        ('posted', 'x', false, 1, '-infinity'), ('interrupted', 'x', true, 2, now()),
        ('leased', 'x', true, 3, now() + interval '1 hour'), ('idle', 'x', false, 4, '-infinity');
      INSERT INTO inbox (session_id, command_id, body) VALUES ('posted', 'c', '{}')`);
    const store = openStore(url, { schema });
    const claimIds = async (limit) =>
      (await store.claimSessions({ ...createLeaseRequest('one'), agentIds: ['x'], limit })).map(
        ({ lease }) => lease.sessionId,
      );
    expect([await claimIds(1), await claimIds(9)]).toEqual([['interrupted'], ['posted']]);
  });

  it('is read and left unchanged by a read-only store', async () => {
    const { schema, readMeta } = await createFormat1Schema();
    const store = openStore(url, { schema, readOnly: true });
    expect(await store.read('a')).toEqual(events);
    expect(await store.listSessions()).toMatchObject([{ sessionId: 'a', updatedAt: 5 }]);
    expect([await store.readSnapshot('a'), await store.getInboxStatus('a')]).toEqual([
      undefined,
      { commandIds: [], isBlocked: false },
    ]);
    expect(await readMeta()).toEqual([{ format: 1 }]);
  });

  it('stays usable while the migration waits behind a long transaction', async () => {
    const { schema, admin } = await createFormat1Schema();
    const longTransaction = await openConnection(url);
    await longTransaction.query(`BEGIN; SELECT FROM "${schema}".sessions`);
    const migratedRead = openStore(url, { schema }).read('a');
    await waitUntil(async () => expect((await admin.query(WAITING_BACKENDS)).rowCount).toBe(1));
    expect((await admin.query('UPDATE sessions SET updated_at_ms = 6')).rowCount).toBe(1);
    await longTransaction.query('COMMIT');
    expect(await migratedRead).toEqual(events);
  });

  it('is unchanged by a migration that is terminated halfway, and is migrated by the next store', async () => {
    const { schema, admin, readMeta } = await createFormat1Schema();
    // The migration alters `meta`, and then waits for this lock on `sessions`.
    const blocker = await openConnection(url);
    await blocker.query(`BEGIN; SELECT FROM "${schema}".sessions`);
    const failure = openStore(url, { schema })
      .read('a')
      .catch((error) => error);
    await waitUntil(async () =>
      expect((await admin.query(`SELECT pg_terminate_backend(pid) FROM (${WAITING_BACKENDS}) w`)).rowCount).toBe(1),
    );
    expect(await failure).toMatchObject({ code: 'DURABLE_STORE_UNAVAILABLE' });
    expect(await readMeta()).toEqual([{ format: 1 }]);
    await blocker.query('COMMIT');
    expect(await openStore(url, { schema }).read('a')).toEqual(events);
  });

  it('gets its listing indexes concurrently if it is large, and then lists a page without a table scan', async () => {
    const { schema, admin } = await createFormat1Schema();
    await admin.query(
      'INSERT INTO sessions (id, head, updated_at_ms) SELECT n, 1, n FROM generate_series(10, 100000) n; ANALYZE sessions',
    );
    await openStore(url, { schema }).read('a');
    const validIndexes = `SELECT FROM pg_index WHERE indisvalid AND indexrelid IN (to_regclass('sessions_by_update'), to_regclass('sessions_by_agent_and_update'))`;
    await waitUntil(async () => expect((await admin.query(validIndexes)).rowCount).toBe(2));

    const client = Object.assign(await openConnection(url), { release() {} });
    const store = openStore(undefined, {
      schema,
      readOnly: true,
      pool: { options: {}, query() {}, connect: async () => client },
    });
    await store.read('a');
    await client.query('BEGIN');
    const page = await store.listSessions({ limit: 2, after: { sessionId: '50000', updatedAt: 50_000 } });
    expect(page.map(({ sessionId }) => sessionId)).toEqual(['49999', '49998']);
    const rowsRead = `SELECT (seq_tup_read + idx_tup_fetch)::int AS count FROM pg_stat_xact_user_tables WHERE relid = '"${schema}".sessions'::regclass`;
    expect((await client.query(rowsRead)).rows[0].count).toBeLessThan(20);
  });

  it('is still used after a later version has added migrations that keep the format', async () => {
    const { schema, admin } = await createFormat1Schema();
    await openStore(url, { schema }).read('a');
    await admin.query('UPDATE meta SET version = 99');
    expect(await openStore(url, { schema }).read('a')).toEqual(events);
  });
});

const WAITING_BACKENDS =
  "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'";
