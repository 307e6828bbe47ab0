import { randomUUID } from 'node:crypto';
import { startPgBouncer } from '@longhaul/test-support/pgbouncer';
import { createTestDatabase, startPostgres } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createJournal, WORK_TOPIC } from '../src/index.ts';
import { storeConformance } from '../src/testing.ts';
import { openConnection, openStore, startProxy } from './postgres-fixture.ts';
import {
  createInputCommand,
  createLargeEvents,
  createLeaseRequest,
  createSampleEvents,
  FIRST_APPEND,
  RUNNING,
} from './support.ts';

const TARGET = { sessionId: 'a', agentId: 'x' };
const createLogger = () => ({ debug() {}, info() {}, warn: vi.fn(), error() {} });
const claimSessions = (store, ttlMs) =>
  store.claimSessions({ ...createLeaseRequest('one', ttlMs), agentIds: ['x'], limit: 10 });

describe.skipIf(!hasPrerequisite('postgres'))('on a primary', () => {
  let url;
  beforeAll(async () => {
    url = await createTestDatabase();
  });

  it('cancels a statement that times out, so that no backend keeps waiting', async () => {
    const schema = randomUUID();
    const store = openStore(url, { schema, timeoutMs: 1_000 });
    await store.listSessions();
    const [admin, blocker] = [await openConnection(url), await openConnection(url)];
    await blocker.query(`BEGIN; LOCK "${schema}".batches`);
    await expect(store.read('a')).rejects.toThrow(/within timeoutMs \(1000\)/);
    const waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    await waitUntil(async () => expect((await admin.query(waiting)).rowCount).toBe(0));
  });

  it('discards all idle connections after one has timed out', async () => {
    const proxy = await startProxy(url);
    const store = openStore(proxy.url, { timeoutMs: 1_000 });
    await Promise.all(Array.from({ length: 6 }, () => store.listSessions()));
    proxy.stallConnections();
    await expect(store.read('a')).rejects.toMatchObject({ code: 'DURABLE_STORE_UNAVAILABLE' });
    expect(await Promise.all([store.read('a'), store.read('b'), store.read('c')])).toEqual([[], [], []]);
  });

  it('appends to other sessions while more rows are locked than the pool has connections', async () => {
    const schema = randomUUID();
    const store = openStore(url, { schema, maxConnections: 2 });
    const journal = createJournal(store);
    const writers = await Promise.all(['a', 'b', 'c', 'free'].map((sessionId) => journal.open(sessionId)));
    const blocker = await openConnection(url);
    await blocker.query(`BEGIN; SELECT FROM "${schema}".sessions WHERE id <> 'free' FOR UPDATE`);
    const appends = writers.map((writer) =>
      writer.append(createSampleEvents(0, 1), RUNNING).then(() => writer.release()),
    );
    await appends.at(-1);
    expect(await store.getHeadSequence('a')).toBe(0);
    await blocker.query('COMMIT');
    await Promise.all(appends);
    expect(await store.getHeadSequence('a')).toBe(1);
  });

  it("ignores the type parsers of a caller's pool", async () => {
    const pool = new pg.Pool({ connectionString: url, types: { getTypeParser: () => () => 'parsed by the host' } });
    onTestFinished(() => pool.end());
    const store = openStore(undefined, { pool, schema: randomUUID() });
    await store.postCommand(TARGET, createInputCommand('c'));
    expect(await claimSessions(store)).toMatchObject([
      { lease: { fencingToken: 1 }, commands: [{ commandId: 'c' }], isBlocked: false },
    ]);
  });

  it('commits appends and commands synchronously where synchronous_commit is off', async () => {
    const schema = randomUUID();
    const store = openStore(`${url}?options=-c%20synchronous_commit%3Doff`, { schema });
    await store.read('a');
    const admin = await openConnection(url);
    await admin.query(`
      SET search_path = "${schema}";
      CREATE TABLE observed (setting text);
      CREATE FUNCTION record_setting() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO "${schema}".observed VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;
      CREATE TRIGGER record_setting AFTER INSERT ON batches EXECUTE FUNCTION record_setting();
      CREATE TRIGGER record_setting AFTER INSERT ON inbox EXECUTE FUNCTION record_setting()`);
    await store.append('a', createSampleEvents(0, 1), FIRST_APPEND);
    await store.postCommand(TARGET, createInputCommand('c'));
    expect((await admin.query('SELECT setting FROM observed')).rows).toEqual([{ setting: 'on' }, { setting: 'on' }]);
  });

  it('rejects a database that is not UTF-8 before it creates anything', async () => {
    const name = `ascii_${randomUUID().slice(0, 8)}`;
    await (await openConnection(url)).query(`CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'WIN1252' LOCALE 'C'`);
    const otherUrl = Object.assign(new URL(url), { pathname: name }).href;
    await expect(openStore(otherUrl, { schema: 'longhaul' }).read('a')).rejects.toThrow(/encoding is WIN1252/);
    expect((await (await openConnection(otherUrl)).query("SELECT to_regnamespace('longhaul') AS id")).rows).toEqual([
      { id: null },
    ]);
  });

  it('stores a shared blob once, and deletes it with its last references, even concurrent ones', async () => {
    const schema = randomUUID();
    const store = openStore(url, { schema });
    const admin = await openConnection(url);
    const countBlobs = async () => (await admin.query(`SELECT FROM "${schema}".blobs`)).rowCount;
    const sessionIds = ['a', 'b', 'c', 'd', 'e'];
    await Promise.all(sessionIds.map((id) => store.append(id, createLargeEvents(['x'.repeat(70_000)]), FIRST_APPEND)));
    expect(await countBlobs()).toBe(1);
    await Promise.all(sessionIds.map((id) => store.deleteSession(id)));
    expect(await countBlobs()).toBe(0);
  });

  it('reads a log of many pages whole', async () => {
    const store = openStore(url);
    const texts = Array.from({ length: 100 }, (_, index) => String(index % 10).repeat(60_000));
    const events = createLargeEvents([...texts, ...['a', 'b', 'c'].map((text) => text.repeat(3_000_000))]);
    for (const event of events) await store.append('a', [event], { expectedLastSequence: event.sequence - 1 });
    const pageSizes = [];
    for await (const page of createJournal(store).readPages('a')) pageSizes.push(page.length);
    expect(pageSizes).toEqual([70, 31, 2]);
    expect(
      JSON.stringify((await store.read('a')).map(({ data }) => data)) ===
        JSON.stringify(events.map(({ data }) => data)),
    ).toBe(true);
  });

  it('claims the other sessions when one has a damaged command', async () => {
    const schema = randomUUID();
    const store = openStore(url, { schema });
    for (const sessionId of ['a', 'b']) await store.postCommand({ ...TARGET, sessionId }, createInputCommand('c'));
    await (await openConnection(url)).query(`UPDATE "${schema}".inbox SET body = '{' WHERE session_id = 'a'`);
    const claimed = Object.fromEntries((await claimSessions(store)).map((each) => [each.lease.sessionId, each]));
    expect(claimed).toMatchObject({
      a: { commands: [], hasMoreCommands: true },
      b: { commands: [{ commandId: 'c' }] },
    });
    await expect(store.readCommands(['a'])).rejects.toThrow(/inbox of session "a" is not valid JSON/);
  });
});

describe.skipIf(!hasPrerequisite('postgres'))('on a server with TLS', () => {
  let server;
  beforeAll(async () => {
    server = await startPostgres({ tls: true });
  });
  afterAll(() => server.stop());

  it.each([
    ['', true],
    ['sslmode=disable', false],
    ['sslmode=allow', false],
    ['sslmode=prefer', true],
    ['sslmode=require', true],
    ['sslmode=verify-ca&sslrootcert=CERTIFICATE', true],
  ])('connects with "%s"', async (query, isEncrypted) => {
    const name = randomUUID();
    await openStore(
      `${server.url}?application_name=${name}&${query.replace('CERTIFICATE', server.certificatePath)}`,
    ).read('a');
    const sql = 'SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = $1';
    expect((await (await openConnection(server.url)).query(sql, [name])).rows).toEqual([{ ssl: isEncrypted }]);
  });

  it.each([
    ['sslmode=verify-full', /TLS connection to PostgreSQL failed.*sslmode/],
    ['sslmode=verify-ca', /sslrootcert/],
    ['sslmode=required', /"sslmode" must be one of .*received "required"/],
  ])('rejects "%s" and names the cause', async (query, message) => {
    await expect(openStore(`${server.url}?${query}`).read('a')).rejects.toThrow(message);
  });

  it('never falls back to plain text under sslmode=require', async () => {
    await expect(openStore(`${await createTestDatabase()}?sslmode=require`).read('a')).rejects.toThrow(/sslmode/);
  });

  it('is followed by a read-only store on its standby', async () => {
    const schema = randomUUID();
    const primary = openStore(server.url, { schema });
    await primary.append('a', createSampleEvents(0, 1), FIRST_APPEND);
    const standby = await startPostgres({ standbyOf: server.url });
    const logger = createLogger();
    const store = openStore(standby.url, { schema, readOnly: true, logger });
    onTestFinished(() => store.close().then(() => standby.stop()));
    await store.publishMessage('topic', 'ignored');
    const messages = (await createJournal(store).subscribe('a', { after: 1 }))[Symbol.asyncIterator]();
    expect((await messages.next()).value.type).toBe('caught_up');
    await primary.append('a', createSampleEvents(1, 1), { expectedLastSequence: 1 });
    expect((await messages.next()).value.event.sequence).toBe(2);
    await messages.return();
    expect(logger.warn.mock.calls).toEqual([[expect.stringMatching(/polls.*standby/)]]);
  });
});

describe.skipIf(!hasPrerequisite('pgbouncer'))('behind PgBouncer in transaction mode', () => {
  let directUrl;
  let pooler;
  beforeAll(async () => {
    directUrl = await createTestDatabase();
    pooler = await startPgBouncer(directUrl);
  });
  afterAll(() => pooler.stop());

  const cases = storeConformance({
    features: ['watch', 'leases', 'catalog', 'queue', 'snapshots'],
    createStore: () => openStore(pooler.url, { directConnectionString: directUrl }),
  });
  it.each(cases.map(({ name, run }) => [name, run]))('%s', (_, run) => run());

  it('polls for appends and for work without a direct URL, and logs that once', async () => {
    const logger = createLogger();
    const store = openStore(pooler.url, { logger });
    const heads = [];
    const onWork = vi.fn();
    await store.watch('a', async () => heads.push(await store.getHeadSequence('a').catch(() => -1)));
    await store.listenForMessages(WORK_TOPIC, onWork);
    await waitUntil(() => expect(heads).toEqual([0]));
    await store.append('a', createSampleEvents(0, 1), FIRST_APPEND);
    await waitUntil(() => expect(heads.at(-1)).toBe(1));
    expect(onWork).toHaveBeenCalled();
    expect(logger.warn.mock.calls).toEqual([[expect.stringMatching(/LISTEN does not work.*directConnectionString/)]]);
  });

  it('listens through a pooler in session mode', async () => {
    const sessionPooler = await startPgBouncer(directUrl, 'session');
    const logger = createLogger();
    const store = openStore(sessionPooler.url, { logger });
    onTestFinished(() => store.close().then(() => sessionPooler.stop()));
    const listener = vi.fn();
    await store.listenForMessages('topic', listener);
    await store.publishMessage('topic', 'message');
    await waitUntil(() => expect(listener).toHaveBeenCalledWith('message'));
    expect(logger.warn).not.toHaveBeenCalled();
  });
});
