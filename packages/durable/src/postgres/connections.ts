import { SdkError } from '@longhaul/core';
import type { Client as DeclaredClient, Connection } from 'pg';
import { loadDriver } from './load-driver.ts';
import type { Statement } from './sql.ts';

/** The part of a `pg.Pool` that the store uses. */
export interface PostgresPool {
  query(config: { name?: string; text: string; values?: unknown[] }): Promise<{ rows: unknown[] }>;
  /** Checks out a `pg.PoolClient`. */
  connect(): Promise<{ release(destroy?: boolean): void }>;
  /** The settings from which the store opens one more connection, for `LISTEN`. */
  readonly options: object;
}

/** A `pg.Client`, with the members that its declared type omits. */
export type Client = DeclaredClient & { processID: number; secretKey: number; ref(): void; unref(): void };
type PooledClient = Client & { release(destroy?: boolean): void };
type CancelConnection = Connection & {
  connect(portOrPath: number | string, host?: string): void;
  cancel(processId: number, secretKey: number): void;
};

/** How long a timed-out connection stays open so that its cancellation can take effect. */
const MAX_CANCEL_WAIT_MS = 1_000;

/**
 * The parsers for the types that the store selects, by OID. They override the parsers that the host has set on the
 * driver.
 */
const TYPE_PARSERS: Record<number, ((text: string) => unknown) | undefined> = {
  16: (text) => text === 't',
  20: Number,
  23: Number,
  114: (text) => JSON.parse(text),
  701: Number,
};
const TYPES = { getTypeParser: (oid: number) => TYPE_PARSERS[oid] ?? String };

/** Runs statements on a pool, each under a deadline. */
export class Connections {
  readonly pool: PostgresPool;
  readonly #timeoutMs: number;
  /** Incremented by each timeout. A connection that last responded in an earlier generation may be half-open. */
  #generation = 0;
  readonly #lastResponseGeneration = new WeakMap<object, number>();

  constructor(pool: PostgresPool, timeoutMs: number) {
    this.pool = pool;
    this.#timeoutMs = timeoutMs;
  }

  /**
   * Runs `statement`. Besides the rows, returns the process id from the connection's handshake, which a pooler replaces
   * with one of its own.
   */
  async runStatement<Row>(statement: Statement, values?: unknown[]): Promise<{ rows: Row[]; processId: number }> {
    const client = await this.#checkOutClient();
    // A checked-out client emits `error` when its socket fails, and also rejects the query.
    client.on('error', ignoreError);
    return new Promise((resolve, reject) => {
      let isReleased = false;
      let hasTimedOut = false;
      const releaseClient = (destroy: boolean): void => {
        clearTimeout(timer);
        if (isReleased) return;
        isReleased = true;
        if (destroy) return destroyClient(client);
        this.#lastResponseGeneration.set(client, this.#generation);
        client.off('error', ignoreError).release();
      };
      const handleTimeout = (): void => {
        if (isReleased) return;
        hasTimedOut = true;
        this.#generation++;
        const message = `PostgreSQL did not finish a statement within timeoutMs (${this.#timeoutMs}).`;
        reject(new SdkError('DURABLE_STORE_UNAVAILABLE', message));
        // Closing the socket does not stop a backend that waits for a lock, so the server would accumulate connections.
        const waitMs = Math.min(this.#timeoutMs, MAX_CANCEL_WAIT_MS);
        cancelStatement(client, waitMs).catch(ignoreError);
        timer = setTimeout(() => releaseClient(true), waitMs);
      };
      // After an event loop stall the response may already be in the socket, so pending I/O runs before the timeout.
      let timer = setTimeout(() => setImmediate(handleTimeout), this.#timeoutMs);
      client.query({ name: statement.name, text: statement.text, values, types: TYPES }).then(
        ({ rows }) => {
          // A late cancellation could interrupt the connection's next statement, so it is not reused.
          releaseClient(hasTimedOut);
          resolve({ rows, processId: client.processID });
        },
        (error: unknown) => {
          releaseClient(true);
          reject(error);
        },
      );
    });
  }

  /** Discards possibly half-open connections without trying them, because each attempt would take a full timeout. */
  async #checkOutClient(): Promise<PooledClient> {
    for (;;) {
      // `PostgresPool` declares only part of the client, so that users do not need the types of `pg`.
      const client = (await this.pool.connect()) as PooledClient;
      if ((this.#lastResponseGeneration.get(client) ?? this.#generation) === this.#generation) return client;
      destroyClient(client.on('error', ignoreError));
    }
  }
}

function destroyClient(client: PooledClient): void {
  client.release(true);
  // The pool closes gracefully, which never completes on a half-open socket.
  client.connection.stream.destroy();
}

/** Sends the protocol's cancel request for `client`, on a new connection to the same server. */
async function cancelStatement({ host, port, processID, secretKey }: Client, timeoutMs: number): Promise<void> {
  const pg = await loadDriver();
  // The declared type omits the two methods that the driver's own `Client.cancel` calls.
  const connection = new pg.Connection() as CancelConnection;
  connection.on('error', ignoreError).once('connect', () => connection.cancel(processID, secretKey));
  if (host.startsWith('/')) connection.connect(`${host}/.s.PGSQL.${port}`);
  else connection.connect(port, host);
  setTimeout(() => connection.stream.destroy(), timeoutMs).unref();
}

export function ignoreError(): void {}
