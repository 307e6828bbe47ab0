import type { SdkError } from '@longhaul/core';
import { getErrorMessage } from '@longhaul/core/internal';
import type { ClientConfig, Pool } from 'pg';
import { createReadOnlyError, createStoreClosedError, createUnusableStoreError } from '../stores/store-errors.ts';
import { type Client, Connections, ignoreError } from './connections.ts';
import { getSqlState, toPostgresError } from './errors.ts';
import { loadDriver } from './load-driver.ts';
import { buildMissingIndexes, migrateSchema } from './migrate-schema.ts';
import type { DatabaseSettings } from './postgres-options.ts';
import type { Statement } from './sql.ts';
import { connectWithSslMode } from './ssl-mode.ts';

const IDLE_CONNECTION_MS = 60_000;
/**
 * The SQLSTATEs for a prepared statement that the backend lacks or already has. In both cases the statement did not
 * run.
 */
const PREPARED_STATEMENT_STATES = /^(26000|42P05)$/;
const SERVER_QUERY = {
  text: `SELECT current_setting('server_encoding') AS encoding, pg_backend_pid() AS "processId", pg_is_in_recovery() AS "isStandby"`,
};

/** What the store learns about its server on first use. */
export interface ServerInfo {
  /** True if connections go through a pooler or proxy, where consecutive statements may reach different backends. */
  isPooled: boolean;
  isStandby: boolean;
  /** The number of applied migrations. Only a read-only store can see fewer than this code has. */
  schemaVersion: number;
}

/** One store's access to its database. It connects and migrates on first use, and throws only `SdkError`s. */
export class Database {
  readonly settings: DatabaseSettings;
  #ownPool: Pool | undefined;
  #initialization: Promise<{ connections: Connections; server: ServerInfo }> | undefined;
  #hasConnected = false;
  #usesPreparedStatements = true;
  #closing: Promise<void> | undefined;

  constructor(settings: DatabaseSettings) {
    this.settings = settings;
  }

  async getServerInfo(): Promise<ServerInfo> {
    return (await this.#initializeOnce()).server;
  }

  /** Runs a statement that changes nothing. `Row` describes the columns that it selects. */
  async readRows<Row>(statement: Statement, values: unknown[]): Promise<Row[]> {
    const { connections } = await this.#initializeOnce();
    const name = this.#usesPreparedStatements ? statement.name : undefined;
    try {
      return (await connections.runStatement<Row>({ name, text: statement.text }, values)).rows;
    } catch (error) {
      if (name === undefined || !PREPARED_STATEMENT_STATES.test(getSqlState(error) ?? ''))
        throw this.convertError(error);
      this.#usesPreparedStatements = false;
      return this.readRows(statement, values);
    }
  }

  writeRows<Row>(statement: Statement, values: unknown[]): Promise<Row[]> {
    return this.settings.readOnly ? Promise.reject(createReadOnlyError()) : this.readRows(statement, values);
  }

  /** Opens a connection outside the pool, to `directConnectionString` if that is set. */
  async openClient(config: ClientConfig = {}): Promise<Client> {
    const { options } = (await this.#initializeOnce()).connections.pool;
    const pg = await loadDriver();
    const connectClient = async (target: ClientConfig): Promise<Client> => {
      // The declared type omits members that the driver's own pool uses.
      const client = new pg.Client({ ...target, ...this.#getConnectionConfig(), ...config }) as Client;
      await client.on('error', ignoreError).connect();
      return client;
    };
    const { directConnectionString } = this.settings;
    // A pool's `password` option is not enumerable.
    if (directConnectionString === undefined)
      return connectClient({ ...options, password: Reflect.get(options, 'password') });
    return connectWithSslMode(directConnectionString, (connectionString) => connectClient({ connectionString }));
  }

  close(): Promise<void> {
    return (this.#closing ??= (async () => {
      await this.#initialization?.catch(ignoreError);
      await this.#ownPool?.end();
    })());
  }

  convertError(error: unknown): SdkError {
    return toPostgresError(error, this.#hasConnected);
  }

  #initializeOnce(): Promise<{ connections: Connections; server: ServerInfo }> {
    if (this.#closing) return Promise.reject(createStoreClosedError());
    return (this.#initialization ??= this.#initializeSchema().catch((error: unknown) => {
      this.#initialization = undefined;
      throw this.convertError(error);
    }));
  }

  async #initializeSchema(): Promise<{ connections: Connections; server: ServerInfo }> {
    const { names, readOnly, timeoutMs, logger, connectionString = '' } = this.settings;
    const pool =
      this.settings.pool ??
      (this.#ownPool ??= await connectWithSslMode(connectionString, (variant) => this.#openPool(variant)));
    const connections = new Connections(pool, timeoutMs);
    type Row = { encoding: string; processId: number; isStandby: boolean };
    const { rows, processId } = await connections.runStatement<Row>(SERVER_QUERY);
    const [row] = rows;
    this.#hasConnected = true;
    if (row?.encoding !== 'UTF8' && !readOnly) {
      throw createUnusableStoreError(
        `The database's encoding is ${row?.encoding}, and the store needs UTF8 to keep every tool result. ` +
          "Use a database that was created with ENCODING 'UTF8'.",
      );
    }
    const isPooled = row?.processId !== processId;
    if (isPooled) this.#usesPreparedStatements = false;
    const schemaVersion = await migrateSchema(connections, this.settings);
    if (!readOnly) {
      buildMissingIndexes(connections, names, () => this.openClient()).catch((error: unknown) => {
        if (!this.#closing)
          logger.warn(`The listing indexes of schema ${names.schema} were not built: ${getErrorMessage(error)}`);
      });
    }
    return { connections, server: { isPooled, isStandby: row?.isStandby ?? false, schemaVersion } };
  }

  /** Resolves once the pool has opened one connection. */
  async #openPool(connectionString: string): Promise<Pool> {
    const pg = await loadDriver();
    const pool = new pg.Pool({
      ...this.#getConnectionConfig(),
      connectionString,
      max: this.settings.maxConnections,
      idleTimeoutMillis: IDLE_CONNECTION_MS,
      allowExitOnIdle: true,
    });
    // The packet that completes a handshake can also hold a fatal error, which is emitted before a checkout has resolved.
    pool.on('connect', (client) => void client.on('error', ignoreError));
    // The pool emits `error` when the server drops an idle connection, and opens another when it needs one.
    (await pool.on('error', ignoreError).connect()).release();
    return pool;
  }

  #getConnectionConfig(): ClientConfig {
    return { connectionTimeoutMillis: this.settings.timeoutMs, keepAlive: true, fallback_application_name: 'longhaul' };
  }
}
