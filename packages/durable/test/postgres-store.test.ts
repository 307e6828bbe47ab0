import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { startPostgres } from '@longhaul/test-support/postgres';
import { createJournal, PostgresDurableEventStore } from '../src/index.ts';
import { closeAfterTest, FIRST_APPEND, createInputCommand, RUNNING, createSampleEvents } from './support.ts';

describe.skipIf(!hasPrerequisite('postgres'))('on a real server', () => {
  let server;
  let pool;
  beforeAll(async () => {
    server = await startPostgres();
    pool = new pg.Pool({ connectionString: server.url }).on('error', () => {});
  });
  afterAll(() => pool.end().then(() => server.stop()));
  const openStore = (options) =>
    closeAfterTest(new PostgresDurableEventStore({ connectionString: server.url, schema: randomUUID(), ...options }));

  it('creates its tables once when many workers start together', async () => {
    const schema = randomUUID();
    await Promise.all(
      Array.from({ length: 8 }, (_, n) =>
        openStore({ schema }).append(`s${n}`, createSampleEvents(0, 1), FIRST_APPEND),
      ),
    );
    expect((await pool.query(`SELECT format FROM "${schema}".meta`)).rows).toEqual([{ format: 2 }]);
    await pool.query(`UPDATE "${schema}".meta SET format = 99`);
    await expect(openStore({ schema }).read('s1')).rejects.toMatchObject({ code: 'DURABLE_FORMAT_UNSUPPORTED' });
  });

  it('creates nothing when it is read-only, and still follows', async () => {
    const schema = randomUUID();
    const reader = openStore({ schema, readOnly: true });
    await expect(reader.listSessions()).rejects.toThrow(/no store here/);
    expect((await pool.query('SELECT to_regnamespace($1) AS found', [`"${schema}"`])).rows).toEqual([{ found: null }]);
    const writer = openStore({ schema });
    await writer.getHeadSequence('a');
    const changed = vi.fn();
    await reader.watch('a', changed);
    await writer.append('a', createSampleEvents(0, 1), FIRST_APPEND);
    await vi.waitFor(() => expect(changed).toHaveBeenCalled(), 10_000);
    await expect(reader.deleteSession('a')).rejects.toThrow(/readOnly/);
  });

  it("uses a caller's pool, and leaves it open", async () => {
    const store = new PostgresDurableEventStore({ pool, schema: randomUUID() });
    (await store.listenForMessages('topic', () => {}))();
    await store.close();
    await expect(store.read('a')).rejects.toThrow(/is closed/);
    expect((await pool.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
  });

  it('notifies of an append only while someone follows the session', async () => {
    const store = openStore();
    const received = [];
    await store.listenForMessages('append', (sessionId) => received.push(sessionId));
    await store.append('unwatched', createSampleEvents(0, 1), FIRST_APPEND);
    await store.watch('watched', () => {});
    await store.append('watched', createSampleEvents(0, 1), FIRST_APPEND);
    await vi.waitFor(() => expect(received).toEqual(['watched']), 10_000);
  });

  it('shares commits between sessions, and fails only the one with a bad value', async () => {
    const schema = randomUUID();
    const journal = createJournal(openStore({ schema }));
    const writers = await Promise.all(Array.from({ length: 60 }, (_, n) => journal.open(`s${n}`)));
    const outcomes = await Promise.allSettled(
      writers.map((writer, n) =>
        writer.append(createSampleEvents(0, 1), n === 3 ? { ...RUNNING, agentId: '\0' } : RUNNING),
      ),
    );
    expect(outcomes.flatMap(({ status }, n) => (status === 'rejected' ? [n] : []))).toEqual([3]);
    const { rows } = await pool.query(`SELECT count(DISTINCT xmin::text)::int AS commits FROM "${schema}".batches`);
    expect(rows[0].commits).toBeLessThan(40);
    await Promise.all(writers.map((writer) => writer.release()));
  });

  it('reports a missing batch, and refuses an oversized command or too many commands', async () => {
    const schema = randomUUID();
    const store = openStore({ schema });
    for (const at of [0, 1, 2]) await store.append('a', createSampleEvents(at, 1), { expectedLastSequence: at });
    await pool.query(`DELETE FROM "${schema}".batches WHERE last_sequence = 2`);
    await expect(store.read('a')).rejects.toMatchObject({ code: 'DURABLE_LOG_INVALID' });
    const target = { sessionId: 'a', agentId: 'x' };
    await expect(store.postCommand(target, createInputCommand('c', 'x'.repeat(33 << 20)))).rejects.toMatchObject({
      code: 'INPUT_TOO_LARGE',
    });
    await pool.query(
      `INSERT INTO "${schema}".inbox (session_id, command_id, body) SELECT 'a', n, '{}' FROM generate_series(1, 1000) n`,
    );
    await expect(store.postCommand(target, createInputCommand('c'))).rejects.toMatchObject({
      code: 'SESSION_INPUT_QUEUE_FULL',
    });
    await store.postCommand(target, { type: 'abort', commandId: 'c' });
  });

  it('survives a restart: the lease stays valid, an append succeeds, and listening resumes', async () => {
    const store = openStore();
    const writer = await createJournal(store).open('a');
    const received = [];
    await store.watch('a', (message) => received.push(message));
    const restarted = server.restart();
    let head = 0;
    while (!received.includes(undefined)) await writer.append(createSampleEvents(head++, 1), RUNNING);
    await restarted;
    received.length = 0;
    await writer.append(createSampleEvents(head++, 1), RUNNING);
    await vi.waitFor(() => expect(received).toContain('a'), 10_000);
    expect(await store.read('a')).toHaveLength(head);
    await writer.release();
  });
});

it.each([
  ['closes the connection', (socket) => socket.destroy()],
  ['never answers', (socket) => socket.resume()],
])('gives a typed error, without the password, for a server that %s', async (_, onConnection) => {
  const server = createServer(onConnection).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const connectionString = `postgres://me:a-long%20secret-word@127.0.0.1:${server.address().port}/db`;
  const store = closeAfterTest(new PostgresDurableEventStore({ connectionString, timeoutMs: 100 }));
  const error = await createJournal(store)
    .open('a')
    .catch((thrown) => thrown);
  expect([error.code, error.message.includes('secret')]).toEqual(['DURABLE_STORE_UNAVAILABLE', false]);
  expect(store.secrets()).toContain('a-long secret-word');
});

it('requires exactly one of connectionString and pool', () => {
  expect(() => new PostgresDurableEventStore({ connectionString: undefined })).toThrow(/give either/);
  expect(() => new PostgresDurableEventStore({ connectionString: 'postgres://h', schema: 'a"b' })).toThrow(/"schema"/);
});
