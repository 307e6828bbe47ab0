import { randomUUID } from 'node:crypto';
import { createDeferred } from '@longhaul/core/internal';
import { WORK_TOPIC } from '../ports/work-queue.ts';
import { ignoreError } from './connections.ts';
import type { Database } from './database.ts';
import { Listener } from './listener.ts';
import { POLL_INTERVAL_MS, Poller } from './poller.ts';
import { APPEND_TOPIC, getChannelName, getWatchBucket } from './schema-names.ts';
import { prepareStatement } from './sql.ts';

const SELF_TEST_TIMEOUT_MS = 500;
const NOTIFY_STATEMENT = prepareStatement('SELECT pg_notify($1, $2)');

/** Delivers changes and messages through `LISTEN` where it works, and otherwise by polling. */
export class Notifications {
  readonly #database: Database;
  readonly #listener: Listener;
  readonly #poller: Poller;
  #canListen: Promise<boolean> | undefined;

  constructor(database: Database) {
    this.#database = database;
    this.#listener = new Listener(database);
    this.#poller = new Poller(database);
  }

  async watchSession(sessionId: string, onChange: () => void): Promise<() => void> {
    if (!(await this.#checkListenOnce())) return this.#poller.watchSession(sessionId, onChange);
    const { names } = this.#database.settings;
    const key = `${names.lockClass}, ${getWatchBucket(sessionId)}`;
    const lock = {
      acquireSql: `SELECT pg_advisory_lock_shared(${key})`,
      releaseSql: `SELECT pg_advisory_unlock_shared(${key})`,
    };
    return this.#listener.addListener(
      { channel: getChannelName(names, APPEND_TOPIC), payload: sessionId, lock },
      onChange,
    );
  }

  async listenToTopic(topic: string, listener: (message?: string) => void): Promise<() => void> {
    const channel = getChannelName(this.#database.settings.names, topic);
    if (await this.#checkListenOnce()) return this.#listener.addListener({ channel }, listener);
    // Other topics carry best-effort messages that are not stored, so there is nothing to poll for.
    return topic === WORK_TOPIC ? this.#poller.watchWork(listener) : () => {};
  }

  async publishMessage(topic: string, message: string): Promise<void> {
    if ((await this.#database.getServerInfo()).isStandby) return;
    // A notification changes no data, so a read-only store may send one.
    await this.#database.readRows(NOTIFY_STATEMENT, [getChannelName(this.#database.settings.names, topic), message]);
  }

  close(): Promise<void> {
    this.#poller.close();
    return this.#listener.close();
  }

  #checkListenOnce(): Promise<boolean> {
    return (this.#canListen ??= this.#checkListen().catch((error: unknown) => {
      this.#canListen = undefined;
      throw this.#database.convertError(error);
    }));
  }

  async #checkListen(): Promise<boolean> {
    const { isPooled, isStandby } = await this.#database.getServerInfo();
    const { directConnectionString, logger } = this.#database.settings;
    const needsTest = isPooled || directConnectionString !== undefined;
    if (!isStandby && (!needsTest || (await this.#runSelfTest()))) return true;
    const cause = isStandby
      ? 'The server is a standby.'
      : 'Behind a pooler in transaction mode, set "directConnectionString" to a URL of the same database that bypasses it.';
    logger.warn(
      `PostgreSQL's LISTEN does not work on this connection, so the store polls every ${POLL_INTERVAL_MS} ms and receives no live text deltas. ${cause}`,
    );
    return false;
  }

  /** Returns whether a notification that is sent through the pool reaches a connection that listens. */
  async #runSelfTest(): Promise<boolean> {
    const { names, timeoutMs } = this.#database.settings;
    const channel = getChannelName(names, 'self-test');
    const payload = randomUUID();
    const received = createDeferred<boolean>();
    const client = await this.#database.openClient({ query_timeout: timeoutMs });
    let timer: NodeJS.Timeout | undefined;
    try {
      client.on('notification', (notification) => notification.payload === payload && received.resolve(true));
      await client.query(`LISTEN ${channel}`);
      await this.#database.readRows(NOTIFY_STATEMENT, [channel, payload]);
      // `setImmediate` lets a notification that arrived during an event loop stall be read first.
      timer = setTimeout(() => setImmediate(() => received.resolve(false)), SELF_TEST_TIMEOUT_MS);
      return await received.promise;
    } finally {
      clearTimeout(timer);
      client.end().catch(ignoreError);
    }
  }
}
