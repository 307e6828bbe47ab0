import {
  type AgentStateMutation,
  type AgentSubscriber,
  HttpAgent,
  type HttpAgentConfig,
  type RunAgentInput,
  type RunAgentResult,
  randomUUID,
} from '@ag-ui/client';
import type { ThreadWait } from '../thread-wait.ts';
import { type CallContext, CallQueue } from './call-queue.ts';
import {
  addIdleTimeout,
  isTransientError,
  MAX_RETRY_DELAY_MS,
  toReadableError,
  waitBeforeRetry,
} from './connection.ts';
import type { Delivery } from './delivery.ts';
import { Outbox, type OutboxEntry, type OutboxStorage } from './outbox.ts';

export interface LonghaulAgentConfig extends HttpAgentConfig {
  /** The maximum number of consecutive retries of a lost connection, 0.25 s to 5 s apart. May be `Infinity`. Default 10. */
  maxReconnects?: number;
  /** A connection that is silent for this long counts as lost. Keep it above the handler's `keepAliveMs`. Default 35,000. */
  idleTimeoutMs?: number;
  /** Keeps the outbox across reloads. Default: `sessionStorage` in a browser, and otherwise only memory. */
  storage?: OutboxStorage;
}

/** `waiting` means that `pendingInterrupts` or `waits` has entries, and `blocked` that the thread needs an operator. */
export type ThreadStatus = 'idle' | 'running' | 'waiting' | 'blocked' | 'reconnecting' | 'disconnected';

export type RunParameters = NonNullable<Parameters<HttpAgent['runAgent']>[0]>;

// Keeps the stock client from logging and throwing an error.
const HANDLED: AgentStateMutation = { stopPropagation: true };

interface Call {
  action: 'run' | 'connect' | 'watch';
  parameters?: RunParameters;
  subscriber?: AgentSubscriber;
  delivery?: Delivery;
  /** Sent as `forwardedProps.longhaul`. */
  control?: { priority?: OutboxEntry['priority']; rewindTo?: string | null };
}

/** The transport of `LonghaulAgent`: it runs one call at a time, retries lost connections, and tracks the thread's status. */
export abstract class ReconnectingAgent extends HttpAgent {
  maxReconnects: number;
  status: ThreadStatus = 'idle';
  /** The tool calls that wait for a timer, a signal or another person's approval. */
  waits: ThreadWait[] = [];
  /** The message of the latest run's RUN_ERROR. */
  errorMessage: string | undefined;
  // Not `#private`, because the stock `clone()` creates its copy without calling a constructor.
  private storage: OutboxStorage | undefined;
  protected calls = new CallQueue();
  protected runCount = 0;
  private listeners = new Set<() => void>();
  private thread: { outbox: Outbox; knownIds: string[] } | undefined;

  constructor({ maxReconnects = 10, idleTimeoutMs = 35_000, storage, ...config }: LonghaulAgentConfig) {
    super(config);
    this.maxReconnects = maxReconnects;
    this.storage = storage;
    this.fetch = addIdleTimeout(this.fetch, idleTimeoutMs);
  }

  /** The user messages that the server has not stored, oldest first. */
  get outbox(): readonly OutboxEntry[] {
    return this.getThread().outbox.entries;
  }

  /** Calls `listener` when `status`, `waits`, `errorMessage` or `outbox` changes. Returns a function that unsubscribes. */
  subscribeToStatus(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Stops following the run, which continues on the server. */
  override async detachActiveRun(): Promise<void> {
    this.calls.abortCall();
    await super.detachActiveRun();
  }

  override clone(): this {
    const { maxReconnects, storage } = this;
    const fields = {
      maxReconnects,
      storage,
      status: 'idle',
      waits: [],
      calls: new CallQueue(),
      runCount: 0,
      listeners: new Set(),
    };
    return Object.assign(super.clone() as this, fields); // The copy has this object's prototype.
  }

  protected override connect(input: RunAgentInput): ReturnType<HttpAgent['run']> {
    return this.run(input);
  }

  /** `threadId` is mutable, so the per-thread state is replaced when it changes. */
  protected getThread(): { outbox: Outbox; knownIds: string[] } {
    const key = `longhaul:outbox:${JSON.stringify([this.url, this.threadId])}`;
    if (this.thread?.outbox.key !== key) {
      this.thread = { outbox: new Outbox(key, this.storage, () => this.notifyListeners()), knownIds: [] };
    }
    return this.thread;
  }

  protected setStatus(status: ThreadStatus, errorMessage?: string): void {
    this.status = status;
    this.errorMessage = errorMessage;
    this.notifyListeners();
  }

  private notifyListeners(): void {
    for (const listener of this.listeners) listener();
  }

  /** Queues `call`. `prepare` runs after the previous call has ended. */
  protected async startCall(call: Call, prepare?: () => void): Promise<RunAgentResult> {
    const { threadId } = this;
    const countedRuns = call.action === 'watch' ? 0 : 1;
    this.runCount += countedRuns;
    return this.calls.enqueueCall(async (context) => {
      try {
        if (this.threadId === threadId) prepare?.();
        const result = await this.followThread(call, threadId, context);
        call.delivery?.endDelivery();
        return result;
      } catch (cause) {
        const error = toReadableError(cause);
        const rejectedIds = call.delivery?.endDelivery(error) ?? [];
        if (rejectedIds.length > 0) this.setMessages(this.messages.filter(({ id }) => !rejectedIds.includes(id)));
        else if (isTransientError(cause) || call.action !== 'run') this.setStatus('disconnected', error.message);
        throw error;
      } finally {
        this.runCount -= countedRuns;
      }
    }, call.parameters?.abortController);
  }

  /** Makes the request of `call`, and repeats it until the thread stops running or the retries are exhausted. */
  private async followThread(
    call: Call,
    threadId: string,
    { signal, markDelivered }: CallContext,
  ): Promise<RunAgentResult> {
    const initialIds = new Set(this.messages.map(({ id }) => id));
    let result: unknown;
    let failureCount = 0;
    if (call.action !== 'run') markDelivered();
    while (!signal.aborted && this.threadId === threadId) {
      let startedAt = Infinity;
      let ending: 'final' | 'active' | undefined;
      const subscriptions = [
        this.subscribe(this.createStateSubscriber(call)),
        this.subscribe({
          onEvent({ event }) {
            const type: string = event.type;
            if (type === 'RUN_FINISHED' || type === 'RUN_ERROR') ending = event.metadata?.active ? 'active' : 'final';
            if (type !== 'RUN_STARTED') return;
            startedAt = Date.now();
            // Messages and answers are deduplicated by id, but a repeated rewind would regenerate the answer again.
            call = { ...call, control: { ...call.control, rewindTo: null } };
            markDelivered();
          },
          onRunFailed: ({ error }) =>
            isTransientError(error) && failureCount < this.maxReconnects ? HANDLED : undefined,
        }),
      ];
      ({ result } = await this.sendRequest(call, signal).finally(() =>
        subscriptions.forEach((each) => each.unsubscribe()),
      ));
      if (ending === 'final' || signal.aborted) break;
      // A `run` call is resent until a run ends, because a fleet's snapshot omits commands that no worker has applied.
      if (ending && call.action === 'run') call = { action: 'connect', subscriber: call.subscriber };
      if (Date.now() - startedAt > MAX_RETRY_DELAY_MS) failureCount = 0;
      if (!ending && failureCount >= this.maxReconnects) {
        throw new TypeError(
          `The connection closed before the run ended, after ${failureCount} retries (maxReconnects).`,
        );
      }
      if (!ending) this.setStatus('reconnecting');
      await waitBeforeRetry(failureCount++, signal);
    }
    return { result, newMessages: this.messages.filter(({ id }) => !initialIds.has(id)) };
  }

  /** Returns a subscriber that updates the status and the outbox from the events of `call`. */
  private createStateSubscriber({ action, delivery }: Call): AgentSubscriber {
    const thread = this.getThread();
    return {
      onRunStartedEvent: () => {
        this.pendingInterrupts = [];
        this.waits = [];
        this.setStatus('running');
      },
      onMessagesSnapshotEvent: ({ event: { messages } }) => {
        delivery?.acknowledgeMessages(messages);
        // A UI with its own message list never sees a watched message, so its absence there is not an edit.
        if (action !== 'watch') thread.knownIds = messages.flatMap(({ id, role }) => (role === 'user' ? id : []));
      },
      onRunFinishedEvent: ({ event: { outcome, metadata }, messages }) => {
        if (outcome?.type === 'cancelled') delivery?.rejectMissingMessages(messages, 'The run was stopped first.');
        this.isRunning = false;
        this.pendingInterrupts = outcome?.type === 'interrupt' ? outcome.interrupts : [];
        this.waits = metadata?.waits ?? [];
        this.setStatus(this.pendingInterrupts.length + this.waits.length > 0 ? 'waiting' : 'idle');
      },
      onRunErrorEvent: ({ event: { message, metadata }, messages }) => {
        delivery?.rejectMissingMessages(messages, message);
        this.isRunning = false;
        this.setStatus(metadata?.blocked ? 'blocked' : 'idle', message);
      },
    };
  }

  private async sendRequest(
    { action, parameters, control, delivery, subscriber }: Call,
    signal: AbortSignal,
  ): Promise<RunAgentResult> {
    const abortController = new AbortController();
    const closeConnection = (): void => {
      // Detach first, or the stock client reports the closed connection as a failed run.
      void super.detachActiveRun();
      abortController.abort();
    };
    signal.addEventListener('abort', closeConnection);
    this.abortController = abortController;
    try {
      if (action !== 'run') return await super.connectAgent({ forwardedProps: { longhaul: { action } } }, subscriber);
      for (const message of delivery?.getMissingMessages(this.messages) ?? []) this.addMessage(message);
      const forwardedProps = { ...parameters?.forwardedProps, longhaul: control };
      return await super.runAgent({ ...parameters, forwardedProps, abortController }, subscriber);
    } finally {
      signal.removeEventListener('abort', closeConnection);
    }
  }

  protected async postAction(action: 'stop' | 'capabilities', threadId: string): Promise<Response> {
    const input = {
      threadId,
      runId: randomUUID(),
      messages: [],
      tools: [],
      context: [],
      forwardedProps: { longhaul: { action } },
    };
    for (let failureCount = 0; ; failureCount++) {
      try {
        const response = await this.fetch(this.url, { ...this.requestInit(input), signal: null });
        if (response.ok) return response;
        throw Object.assign(new Error(), {
          status: response.status,
          payload: await response.json().catch(() => undefined),
        });
      } catch (error) {
        if (!isTransientError(error) || failureCount >= this.maxReconnects) throw toReadableError(error);
        await waitBeforeRetry(failureCount);
      }
    }
  }
}
