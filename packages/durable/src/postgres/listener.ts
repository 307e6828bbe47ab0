import { coalesceCalls } from '@longhaul/core/internal';
import { Topics } from '../stores/topics.ts';
import { type Client, ignoreError } from './connections.ts';
import type { Database } from './database.ts';

const RECONNECT_DELAY_MS = 250;
const PING_INTERVAL_MS = 15_000;
/** How long an unused `Hold` is kept, because the next listener often needs that `Hold` again. */
const RELEASE_DELAY_MS = 1_000;

/** Connection state, such as a `LISTEN` or an advisory lock, as the SQL that acquires and releases it. */
export interface Hold {
  acquireSql: string;
  releaseSql: string;
}

interface ListeningConnection {
  client: Client;
  /** The holds that the connection has acquired, keyed by `acquireSql`. */
  holds: Map<string, Hold>;
}

/** The one connection that runs `LISTEN`. It closes one ping after its last listener leaves, and reconnects when lost. */
export class Listener {
  readonly #database: Database;
  readonly #topics = new Topics();
  /** The holds that the listeners need, keyed by `acquireSql`. */
  readonly #desiredHolds = new Map<string, { hold: Hold; listenerCount: number }>();
  readonly #synchronize = coalesceCalls(() => this.#applyDesiredHolds());
  #connection: ListeningConnection | undefined;
  #timer: NodeJS.Timeout | undefined;
  #timerDueAt = Infinity;
  #mayHaveLostMessages = false;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Listens on `channel`, for every message or only for those that equal `payload`. */
  async addListener(
    { channel, payload, lock }: { channel: string; payload?: string; lock?: Hold },
    listener: (message?: string) => void,
  ): Promise<() => void> {
    const holds = [{ acquireSql: `LISTEN ${channel}`, releaseSql: `UNLISTEN ${channel}` }, ...(lock ? [lock] : [])];
    const removeListener = this.#topics.addListener(
      payload === undefined ? channel : `${channel}/${payload}`,
      listener,
    );
    this.#adjustListenerCount(holds, 1);
    const stopListening = (): void => {
      removeListener();
      this.#adjustListenerCount(holds.splice(0), -1);
      this.#scheduleSynchronization(RELEASE_DELAY_MS);
    };
    try {
      const isHeld = holds.every(({ acquireSql }) => this.#connection?.holds.has(acquireSql));
      if (isHeld) this.#updateReferences();
      else await this.#synchronize();
      return stopListening;
    } catch (error) {
      stopListening();
      throw this.#database.convertError(error);
    }
  }

  async close(): Promise<void> {
    this.#desiredHolds.clear();
    this.#closeConnection();
    // Waits for a connection attempt in progress, and closes that connection too.
    await this.#synchronize().catch(ignoreError);
    this.#closeConnection();
    this.#topics.emitAll();
  }

  #adjustListenerCount(holds: Hold[], change: number): void {
    for (const hold of holds) {
      const listenerCount = (this.#desiredHolds.get(hold.acquireSql)?.listenerCount ?? 0) + change;
      if (listenerCount > 0) this.#desiredHolds.set(hold.acquireSql, { hold, listenerCount });
      else this.#desiredHolds.delete(hold.acquireSql);
    }
  }

  /** Does nothing to a synchronization that is scheduled for an earlier time. */
  #scheduleSynchronization(delayMs: number): void {
    const dueAt = performance.now() + delayMs;
    if (dueAt < this.#timerDueAt) {
      this.#clearTimer();
      this.#timerDueAt = dueAt;
      // A failure schedules its own retry.
      this.#timer = setTimeout(() => void this.#synchronize().catch(ignoreError), delayMs);
    }
    this.#updateReferences();
  }

  #clearTimer(): void {
    clearTimeout(this.#timer);
    this.#timerDueAt = Infinity;
  }

  /** Without listeners, the connection stays open for the next one, and does not keep the process alive. */
  #updateReferences(): void {
    const method = this.#desiredHolds.size > 0 ? 'ref' : 'unref';
    this.#connection?.client[method]();
    this.#timer?.[method]();
  }

  async #applyDesiredHolds(): Promise<void> {
    this.#clearTimer();
    if (this.#desiredHolds.size === 0 && !this.#connection?.holds.size) return this.#closeConnection();
    try {
      const connection = (this.#connection ??= await this.#openConnection());
      const { client, holds } = connection;
      client.ref();
      const desired = new Map([...this.#desiredHolds].map(([acquireSql, { hold }]) => [acquireSql, hold]));
      const unused = [...holds.values()].filter((hold) => !desired.has(hold.acquireSql));
      for (const { acquireSql } of unused) holds.delete(acquireSql);
      const releases = unused.map((hold) => hold.releaseSql);
      const acquisitions = [...desired.keys()].filter((acquireSql) => !holds.has(acquireSql));
      // With nothing to change, the empty query is a ping that detects a half-open connection.
      await client.query([...releases, ...acquisitions].join(';'));
      connection.holds = desired;
    } catch (error) {
      this.#handleConnectionLoss();
      throw error;
    }
    if (!this.#connection) return;
    this.#scheduleSynchronization(PING_INTERVAL_MS);
    if (this.#mayHaveLostMessages) this.#topics.emitAll();
    this.#mayHaveLostMessages = false;
  }

  async #openConnection(): Promise<ListeningConnection> {
    const client = await this.#database.openClient({ query_timeout: this.#database.settings.timeoutMs });
    client.on('notification', ({ channel, payload = '' }) => {
      this.#topics.emitMessage(channel, payload);
      this.#topics.emitMessage(`${channel}/${payload}`, payload);
    });
    client.on('error', () => {
      if (this.#connection?.client === client) this.#handleConnectionLoss();
    });
    return { client, holds: new Map() };
  }

  #handleConnectionLoss(): void {
    this.#closeConnection();
    this.#mayHaveLostMessages = true;
    this.#scheduleSynchronization(RECONNECT_DELAY_MS);
  }

  #closeConnection(): void {
    this.#clearTimer();
    // Not awaited, because closing a half-open connection never completes.
    this.#connection?.client.end().catch(ignoreError);
    this.#connection = undefined;
  }
}
