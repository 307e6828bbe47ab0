import type { AgentLogger, JsonObject, ToolProgress } from '@longhaul/core';
import { createDeferred, getErrorMessage, onAbort } from '@longhaul/core/internal';
import type { ServerSettings } from '../config/parse-entry.ts';
import { isRequestError, RequestError } from '../transport/request-error.ts';
import type { Transport } from '../transport/transport.ts';
import { callElicitationHandler } from './elicitation.ts';
import type { ProtocolClient, ProtocolClientOptions, ServerDescription } from './protocol-client.ts';

export interface RequestOptions {
  signal: AbortSignal;
  sessionId?: string;
  onProgress?(progress: ToolProgress): void;
}

export interface ConnectionOptions {
  serverName: string;
  settings: ServerSettings;
  logger: Pick<AgentLogger, 'debug' | 'warn'>;
  /** Aborts connecting. */
  signal: AbortSignal;
  onToolsChanged(): void;
  /** Called when `connection` accepts no more requests. */
  onLost(connection: Connection, reason: string): void;
}

interface PendingRequest {
  sessionId: string | undefined;
  idleTimer: NodeJS.Timeout;
}

/** One protocol session with a server. After a failure it is replaced, never reopened. */
export class Connection {
  /** Assigned by `connect`. */
  server!: ServerDescription;
  readonly #options: ConnectionOptions;
  readonly #transport: Transport;
  readonly #client: ProtocolClient;
  readonly #pendingRequests = new Set<PendingRequest>();
  #isClosed = false;
  #onIdle: (() => void) | undefined;
  #openElicitationCount = 0;

  constructor(
    options: ConnectionOptions,
    transport: Transport,
    createClient: (options: ProtocolClientOptions) => ProtocolClient,
  ) {
    this.#options = options;
    this.#transport = transport;
    transport.onstale = (reason) => options.onLost(this, reason);
    this.#client = createClient({
      logger: options.logger,
      onToolsChanged: options.onToolsChanged,
      onElicitation: this.#createElicitationHandler(),
      onClose: () => {
        this.#isClosed = true;
        options.onLost(this, transport.closeReason ?? 'the connection was closed');
      },
    });
  }

  /** Performs the handshake. Rejects with a `RequestError`. */
  async connect(): Promise<void> {
    try {
      this.server = await this.#client.connect(this.#transport);
    } catch (cause) {
      const error = this.#toRequestError(cause);
      await this.close();
      // For a process that exited, the exit code and stderr explain more than the failed write does.
      const { closeReason } = this.#transport;
      const isFailedWrite = isRequestError(error, 'not_delivered') && error.details.httpStatus === undefined;
      throw isFailedWrite && closeReason && 'command' in this.#options.settings
        ? new RequestError('interrupted', closeReason)
        : error;
    }
  }

  /** Rejects with a `RequestError`, or with the reason of `signal`. */
  async request(
    method: string,
    params: JsonObject,
    { signal, sessionId, onProgress }: RequestOptions,
  ): Promise<unknown> {
    signal.throwIfAborted();
    if (this.#isClosed)
      throw new RequestError('not_delivered', this.#transport.closeReason ?? 'the connection was closed');
    const { idleTimeoutMs } = this.#options.settings;
    // The 1.x client never removes its abort listener, so each request gets its own signal.
    const controller = new AbortController();
    const detach = onAbort(signal, () => controller.abort(signal.reason));
    // The client's own timeout would also run while a person answers an elicitation.
    const idleTimer = setTimeout(() => {
      if (this.#openElicitationCount > 0) return;
      controller.abort(new RequestError('timed_out', `no result or progress for ${idleTimeoutMs} ms (idleTimeoutMs)`));
    }, idleTimeoutMs);
    const pendingRequest = { sessionId, idleTimer };
    this.#pendingRequests.add(pendingRequest);
    try {
      return await this.#client.request(method, params, {
        signal: controller.signal,
        onprogress({ progress, total, message }) {
          idleTimer.refresh();
          onProgress?.({ completed: progress, ...(total !== undefined && { total }), ...(message && { message }) });
        },
      });
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : this.#toRequestError(error);
    } finally {
      clearTimeout(idleTimer);
      detach();
      this.#pendingRequests.delete(pendingRequest);
      if (this.#pendingRequests.size === 0) this.#onIdle?.();
    }
  }

  /** Resolves when no request is in flight. */
  waitUntilIdle(): Promise<void> {
    const idle = createDeferred();
    if (this.#pendingRequests.size === 0) idle.resolve();
    else this.#onIdle = idle.resolve;
    return idle.promise;
  }

  close(): Promise<void> {
    return this.#transport.close();
  }

  #toRequestError(error: unknown): RequestError {
    if (error instanceof RequestError) return error;
    const rpcCode = this.#client.getRpcCode(error);
    if (rpcCode !== undefined) return new RequestError('error_response', getErrorMessage(error), { rpcCode });
    return new RequestError('interrupted', this.#transport.closeReason ?? getErrorMessage(error));
  }

  #createElicitationHandler(): ProtocolClientOptions['onElicitation'] {
    const { serverName, settings, logger } = this.#options;
    const { onElicitation } = settings;
    if (!onElicitation) return undefined;
    return async ({ message, requestedSchema }, signal) => {
      const [sessionId, ...otherIds] = new Set(
        [...this.#pendingRequests].flatMap((request) => request.sessionId ?? []),
      );
      const request = { serverName, message, requestedSchema, signal, ...(otherIds.length === 0 && { sessionId }) };
      this.#openElicitationCount++;
      const answer = await callElicitationHandler(onElicitation, request, logger);
      this.#openElicitationCount--;
      for (const { idleTimer } of this.#pendingRequests) idleTimer.refresh();
      return answer;
    };
  }
}
