import { setMaxListeners } from 'node:events';
import type { AgentLogger, JsonObject, McpServerStatus } from '@longhaul/core';
import { createSystemClock, getErrorMessage, raceSignal, runWithDeadline } from '@longhaul/core/internal';
import type { ServerSettings } from '../config/parse-entry.ts';
import { isRequestError, RequestError } from '../transport/request-error.ts';
import { Authorizer } from './authorizer.ts';
import type { Connection, RequestOptions } from './connection.ts';
import { listTools } from './list-tools.ts';
import { runWithConnectTimeout, type ServerDescription } from './protocol-client.ts';

const INITIAL_RETRY_DELAY_MS = 250;
const MAX_RETRY_DELAY_MS = 30_000;

export interface ReconnectingConnectionOptions {
  serverName: string;
  settings: ServerSettings;
  logger: Omit<AgentLogger, 'error'>;
  /** Called with each OAuth access token before it is sent. */
  onToken(token: string): void;
  /** Called with each complete tool list. */
  onToolsListed(tools: unknown[], server: ServerDescription): void;
}

/** Maintains a connection to one server from construction until `close`, and replaces it when it fails. */
export class ReconnectingConnection {
  status: McpServerStatus['status'] = 'connecting';
  /** The reason for the last failure, until a connection succeeds. */
  error: string | undefined;
  /** Set, for at most `startupWaitMs`, while the first tool list or a changed one is being fetched. */
  pendingToolList: Promise<void> | undefined;
  readonly #options: ReconnectingConnectionOptions;
  readonly #clock = createSystemClock();
  readonly #closeController = new AbortController();
  readonly #authorizer: Authorizer;
  /** Includes replaced connections that still have requests in flight. */
  readonly #connections = new Set<Connection>();
  #current: Connection | undefined;
  #attempt: Promise<Connection> | undefined;
  #cancelRetry: (() => void) | undefined;
  #failureCount = 0;
  #connectedAtMs = 0;
  #isToolListStale = false;
  #isRefreshingTools = false;

  constructor(options: ReconnectingConnectionOptions) {
    const { signal } = this.#closeController;
    setMaxListeners(0, signal);
    this.#options = options;
    this.#authorizer = new Authorizer({ ...options, signal });
    this.#trackToolList(this.getConnection());
  }

  /** Returns the open connection, or the single attempt that all callers share. */
  getConnection(): Promise<Connection> {
    if (this.#current) return Promise.resolve(this.#current);
    return (this.#attempt ??= this.#openConnection().finally(() => (this.#attempt = undefined)));
  }

  /** Sends a request. It is sent again only if it is known not to have been executed. */
  async request(method: string, params: JsonObject, options: RequestOptions, canResend = true): Promise<unknown> {
    const connection = this.#current ?? (await raceSignal(this.getConnection(), options.signal));
    try {
      return await this.#authorizer.sendAuthorized(() => connection.request(method, params, options), options.signal);
    } catch (error) {
      if (!isRequestError(error, 'not_delivered')) throw error;
      this.#onLost(connection, error.message);
      if (!canResend) throw error;
      return this.request(method, params, options, false);
    }
  }

  async close(): Promise<void> {
    this.#closeController.abort(new RequestError('rejected', 'the server was disconnected'));
    this.#cancelRetry?.();
    this.#current = undefined;
    await Promise.allSettled([this.#attempt, ...[...this.#connections].map((connection) => connection.close())]);
  }

  async #openConnection(): Promise<Connection> {
    const { signal } = this.#closeController;
    const options = {
      ...this.#options,
      signal,
      onLost: (lostConnection: Connection, reason: string) => this.#onLost(lostConnection, reason),
      onToolsChanged: () => this.#onToolsChanged(),
    };
    this.#cancelRetry?.();
    let connection: Connection | undefined;
    try {
      const { openConnection } = await import('./open-connection.ts');
      connection = await this.#authorizer.sendAuthorized(() => openConnection(options, this.#authorizer), signal);
      await this.#fetchTools(connection);
    } catch (error) {
      await connection?.close();
      // Retrying a sign-in in the background would redirect a person to the login page repeatedly.
      this.#recordFailure(getErrorMessage(error), !isRequestError(error, 'unauthorized'));
      // Every handshake failure is `rejected`, because the request that awaits the connection was not sent.
      throw new RequestError('rejected', getErrorMessage(error));
    }
    this.#connections.add(connection);
    this.#current = connection;
    this.#connectedAtMs = this.#clock.monotonic();
    this.status = 'connected';
    this.error = undefined;
    this.#options.logger.info('MCP server connected', connection.server.serverInfo);
    if (this.#isToolListStale) this.#onToolsChanged();
    return connection;
  }

  async #fetchTools(connection: Connection): Promise<void> {
    const { signal } = this.#closeController;
    const { settings, onToolsListed } = this.#options;
    const listAllPages = (): Promise<unknown[]> =>
      runWithConnectTimeout({ settings, signal }, 'tools/list', (timeoutSignal) =>
        listTools((cursor) => connection.request('tools/list', { cursor }, { signal: timeoutSignal })),
      );
    this.#isToolListStale = false;
    const tools = connection.server.hasTools ? await this.#authorizer.sendAuthorized(listAllPages, signal) : [];
    signal.throwIfAborted();
    if (connection === (this.#current ?? connection)) onToolsListed(tools, connection.server);
  }

  #onToolsChanged(): void {
    this.#isToolListStale = true;
    if (this.#isRefreshingTools || !this.#current) return;
    this.#isRefreshingTools = true;
    this.#trackToolList(this.#refreshTools());
  }

  async #refreshTools(): Promise<void> {
    for (let connection = this.#current; connection && this.#isToolListStale; connection = this.#current) {
      try {
        await this.#fetchTools(connection);
      } catch (error) {
        this.#onLost(connection, getErrorMessage(error));
      }
    }
    this.#isRefreshingTools = false;
  }

  #onLost(connection: Connection, reason: string): void {
    if (connection !== this.#current) return;
    this.#current = undefined;
    // Closing immediately would give every request in flight an unknown outcome.
    void connection
      .waitUntilIdle()
      .then(() => connection.close())
      .then(() => this.#connections.delete(connection));
    // The backoff keeps growing for a server that exits soon after each handshake.
    if (this.#clock.monotonic() - this.#connectedAtMs > MAX_RETRY_DELAY_MS) this.#failureCount = 0;
    this.#recordFailure(reason, true);
  }

  #recordFailure(error: string, shouldRetry: boolean): void {
    if (this.#closeController.signal.aborted) return;
    this.#options.logger[error === this.error ? 'debug' : 'warn']('MCP server unavailable', { error });
    this.status = 'error';
    this.error = error;
    if (!shouldRetry) return;
    const backoffMs = Math.min(INITIAL_RETRY_DELAY_MS * 2 ** this.#failureCount++, MAX_RETRY_DELAY_MS);
    const delayMs = backoffMs * (1 - this.#clock.random() / 4);
    this.#cancelRetry = this.#clock.setTimer(delayMs, () => void this.getConnection().catch(() => {}), { unref: true });
  }

  #trackToolList(fetching: Promise<unknown>): void {
    const deadline = { clock: this.#clock, timeoutMs: this.#options.settings.startupWaitMs, createTimeoutError: Error };
    const pending: Promise<void> = runWithDeadline(deadline, () => fetching)
      .catch(() => {})
      .then(() => {
        // Many servers announce a change right after the handshake, which starts another wait.
        if (this.pendingToolList !== pending) return this.pendingToolList;
        this.pendingToolList = undefined;
      });
    this.pendingToolList = pending;
  }
}
