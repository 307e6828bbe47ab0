import {
  type AgentCapabilities,
  type AgentSubscriber,
  type Interrupt,
  type RunAgentParameters,
  type RunAgentResult,
  randomUUID,
  type UserMessage,
} from '@ag-ui/client';
import { waitBeforeRetry } from './connection.ts';
import { Delivery, findRewindTarget } from './delivery.ts';
import type { OutboxEntry } from './outbox.ts';
import { ReconnectingAgent, type RunParameters } from './reconnecting-agent.ts';

export interface SendParameters extends RunAgentParameters {
  /** During a run: `now` interrupts the current step, `next` waits for it, and `later` waits for the run. Default `next`. */
  priority?: OutboxEntry['priority'];
  /** The id of a user message to replace, together with every later message. */
  rewindTo?: string;
}

type Decision = 'approve' | 'deny';

/** The stock `HttpAgent`, with an outbox, reconnection, steering, editing and Stop. A new call takes over the stream. */
export class LonghaulAgent extends ReconnectingAgent {
  /** Sends a user message, which steers a run in progress, and follows the run. It denies the `pendingInterrupts`. */
  send(
    content: UserMessage['content'],
    { priority, rewindTo, ...parameters }: SendParameters = {},
  ): Promise<RunAgentResult> {
    this.flushOutbox();
    return this.sendEntry(
      { id: randomUUID(), content, priority, rewindTo, status: 'sending' },
      parameters,
      this.pendingInterrupts,
    );
  }

  /** Removes an `unsent` or `rejected` message from the outbox. */
  discardMessage(id: string): void {
    this.getThread().outbox.removeEntry(id);
  }

  /** Answers the `pendingInterrupts`, with one decision for all or a function that decides each, and follows the run. */
  decide(decision: Decision | ((interrupt: Interrupt) => Decision)): Promise<RunAgentResult> {
    const resume = this.pendingInterrupts.map((interrupt) => ({
      interruptId: interrupt.id,
      status: 'resolved' as const,
      payload: { decision: typeof decision === 'string' ? decision : decision(interrupt) },
    }));
    return this.startCall({ action: 'run', parameters: { resume }, control: { rewindTo: null } }, () => {
      this.pendingInterrupts = this.pendingInterrupts.filter(({ id }) =>
        resume.some(({ interruptId }) => interruptId === id),
      );
    });
  }

  /** Aborts the thread's run on the server, after any earlier message is delivered. A lost connection is retried. */
  async stop(): Promise<void> {
    const { threadId } = this;
    await this.calls.enqueueRequest(() => this.postAction('stop', threadId));
    if (this.runCount === 0 && this.status === 'waiting') await this.connectAgent();
  }

  /** Keeps an idle thread up to date, and retries the outbox without limit. Returns a function that stops watching. */
  watch(): () => void {
    const controller = new AbortController();
    void this.watchThread(controller.signal);
    return () => controller.abort();
  }

  override runAgent(parameters: RunParameters = {}, subscriber?: AgentSubscriber): Promise<RunAgentResult> {
    const { outbox, knownIds } = this.getThread();
    // Copied now, because the call that is still streaming overwrites `this.messages`.
    const messages = [...this.messages];
    const rewindTo = findRewindTarget(messages, knownIds);
    const entries = messages
      .slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
      .filter((message) => message.role === 'user')
      .filter(({ id }) => !knownIds.includes(id) && outbox.getEntry(id)?.status !== 'sending')
      .map(({ id, content }): OutboxEntry => ({ id, content, rewindTo, status: 'sending' }));
    const control = { priority: 'next' as const, rewindTo, ...parameters.forwardedProps?.longhaul };
    return this.startCall(
      { action: 'run', parameters, subscriber, control, delivery: new Delivery(outbox, entries) },
      () => {
        this.messages = messages;
      },
    );
  }

  /** Sends any unsent messages, loads the thread from the server, and follows its run if it has one. */
  override connectAgent(_parameters?: RunAgentParameters, subscriber?: AgentSubscriber): Promise<RunAgentResult> {
    this.flushOutbox();
    return this.startCall({ action: 'connect', subscriber });
  }

  override async getCapabilities(): Promise<AgentCapabilities> {
    const response = await this.postAction('capabilities', this.threadId);
    return response.json() as Promise<AgentCapabilities>; // The handler responds with `AgentCapabilities`.
  }

  /** Like `stop()`, if a run is being followed. The Stop buttons of CopilotKit and assistant-ui call this. */
  override abortRun(): void {
    if (this.runCount === 0 && this.status !== 'running') return;
    this.stop().catch((error: Error) => this.setStatus(this.status, error.message));
  }

  private flushOutbox(): void {
    // The rejection is ignored, because `sendEntry` records the error in the outbox entry.
    for (const entry of this.outbox) if (entry.status === 'unsent') this.sendEntry(entry).catch(() => {});
  }

  /** Denies only `seenInterrupts`. An interrupt that the user had not seen when writing the message stays open. */
  private sendEntry(
    entry: OutboxEntry,
    parameters: RunAgentParameters = {},
    seenInterrupts: Interrupt[] = [],
  ): Promise<RunAgentResult> {
    const resume = seenInterrupts.map(({ id }) => ({ interruptId: id, status: 'cancelled' as const }));
    const control = { priority: entry.priority ?? 'next', rewindTo: entry.rewindTo ?? null };
    const delivery = new Delivery(this.getThread().outbox, [entry]);
    return this.startCall({ action: 'run', parameters: { resume, ...parameters }, control, delivery }, () => {
      this.pendingInterrupts = this.pendingInterrupts.filter(({ id }) => seenInterrupts.some((seen) => seen.id === id));
      const rewindIndex = this.messages.findIndex(({ id }) => id === entry.rewindTo);
      if (rewindIndex !== -1) this.setMessages(this.messages.slice(0, rewindIndex));
    });
  }

  private async watchThread(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      this.flushOutbox();
      await this.calls.waitUntilIdle();
      if (signal.aborted) return;
      let hasFailed = this.outbox.some(({ status }) => status === 'unsent');
      if (!hasFailed) {
        const abortController = new AbortController();
        signal.addEventListener('abort', () => abortController.abort(), { signal: abortController.signal });
        await this.startCall({ action: 'watch', parameters: { abortController } }).catch(() => (hasFailed = true));
        abortController.abort();
      }
      await waitBeforeRetry(hasFailed ? Infinity : 0, signal);
    }
  }
}
