import {
  type AgentLogger,
  createSecretRedactor,
  type JsonObject,
  type McpServerStatus,
  SdkError,
} from '@longhaul/core';
import { clipText, getErrorMessage } from '@longhaul/core/internal';
import { findCredentials } from '../config/credentials.ts';
import type { ServerSettings } from '../config/parse-entry.ts';
import type { RequestOptions } from '../connection/connection.ts';
import type { ServerDescription } from '../connection/protocol-client.ts';
import { ReconnectingConnection } from '../connection/reconnecting-connection.ts';
import { defineRemoteTools } from '../tools/remote-tools.ts';
import type { ToolHost } from '../tools/tool-host.ts';
import { RequestError } from '../transport/request-error.ts';
import { type Catalog, EMPTY_CATALOG, type Server } from './server.ts';

const MAX_RETAINED_TOKENS = 16;
const MAX_ERROR_CHARS = 2_000;
const MAX_INSTRUCTION_CHARS = 20_000;

/** A server in another process. Its catalog is kept while the connection is down. */
export class RemoteServer implements Server, ToolHost {
  readonly name: string;
  readonly settings: ServerSettings;
  readonly logger: Omit<AgentLogger, 'error'> = {
    debug: (message, fields) => this.#logMessage('debug', message, fields),
    info: (message, fields) => this.#logMessage('info', message, fields),
    warn: (message, fields) => this.#logMessage('warn', message, fields),
  };
  catalog: Catalog = EMPTY_CATALOG;
  readonly #configuredSecrets: string[];
  #accessTokens: string[] = [];
  #connection: ReconnectingConnection | undefined;
  #closing: Promise<unknown> | undefined;
  #isDisabled: boolean;
  #agentLogger: AgentLogger | undefined;
  #catalogKey: string | undefined;

  constructor(name: string, settings: ServerSettings) {
    this.name = name;
    this.settings = settings;
    this.#configuredSecrets = findCredentials(settings);
    this.#isDisabled = settings.disabled;
  }

  start(logger: AgentLogger): Promise<void> | undefined {
    this.#agentLogger = logger;
    return this.#isDisabled ? undefined : this.#ensureConnection().pendingToolList;
  }

  getStatus(): McpServerStatus {
    const { status = 'disconnected', error } = this.#connection ?? {};
    return {
      name: this.name,
      status,
      toolCount: this.catalog.tools.length,
      ...(error && { error: this.#redactError(error) }),
    };
  }

  async connect(logger: AgentLogger): Promise<void> {
    this.#agentLogger = logger;
    this.#isDisabled = false;
    try {
      await this.#ensureConnection().getConnection();
    } catch (error) {
      const reason = this.#redactError(getErrorMessage(error));
      throw new SdkError('MCP_SERVER_UNAVAILABLE', `MCP server "${this.name}" cannot be connected: ${reason}`);
    }
  }

  disconnect(): Promise<void> {
    return this.#closeConnection(true);
  }

  close(): Promise<void> {
    return this.#closeConnection(this.settings.disabled);
  }

  getSecrets(): string[] {
    return [...this.#configuredSecrets, ...this.#accessTokens];
  }

  redact<T>(value: T): T {
    return createSecretRedactor(this.getSecrets()).redact(value);
  }

  async request(method: string, params: JsonObject, options: RequestOptions): Promise<unknown> {
    try {
      if (!this.#connection) throw new RequestError('rejected', 'the server was disconnected');
      return await this.#connection.request(method, params, options);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      throw new RequestError(error.kind, this.#redactError(error.message), error.details);
    }
  }

  async #closeConnection(isDisabled: boolean): Promise<void> {
    this.#closing = Promise.all([this.#closing, this.#connection?.close()]).then(() => {});
    this.#isDisabled = isDisabled;
    this.#connection = undefined;
    this.#catalogKey = undefined;
    this.catalog = EMPTY_CATALOG;
    await this.#closing;
  }

  #ensureConnection(): ReconnectingConnection {
    const keys = this.settings.ignoredKeys;
    if (!this.#connection && keys.length > 0) this.logger.warn('Unknown MCP config keys ignored', { keys });
    return (this.#connection ??= new ReconnectingConnection({
      serverName: this.name,
      settings: this.settings,
      logger: this.logger,
      onToken: (token) => {
        if (this.#accessTokens.includes(token)) return;
        this.#accessTokens = [...this.#accessTokens, token].slice(-MAX_RETAINED_TOKENS);
      },
      onToolsListed: (tools, server) => this.#updateCatalog(tools, server),
    }));
  }

  #updateCatalog(listedTools: unknown[], server: ServerDescription): void {
    const { hasResources, instructions, isModern } = server;
    const catalogKey = JSON.stringify([listedTools, hasResources, instructions, isModern]);
    if (catalogKey === this.#catalogKey) return;
    this.#catalogKey = catalogKey;
    const text = this.settings.useInstructions && instructions && clipText(instructions, MAX_INSTRUCTION_CHARS);
    this.catalog = {
      tools: defineRemoteTools(this, listedTools, server),
      ...(text && { instructions: `Instructions from MCP server "${this.name}":\n${text}` }),
    };
  }

  #logMessage(level: keyof AgentLogger, message: string, fields: JsonObject = {}): void {
    const error = typeof fields.error === 'string' ? { error: this.#redactError(fields.error) } : {};
    this.#agentLogger?.[level](message, { server: this.name, ...fields, ...error });
  }

  /** A server's error message often quotes the request, including credentials too short for the agent's redactor. */
  #redactError(message: string): string {
    return clipText(this.redact(message), MAX_ERROR_CHARS);
  }
}
