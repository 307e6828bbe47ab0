import type { Agent, Journal, LeaseRecovery } from '@longhaul/core';
import { createDeferred } from '@longhaul/core/internal';
import { type WorkerSession, findInboxAttributes, hostSession } from '@longhaul/core/log';
import { createLeaseRecovery, openWriter } from '../journal/journal-writer.ts';
import { readWithSizeLimit } from '../stores/paging.ts';
import { callStore, callStoreOnce } from '../stores/store-call.ts';
import { type DurableExecutionLease, releaseOrLetExpire } from '../lease/execution-lease.ts';
import type { ClaimReport, QueuedCommand } from '../ports/work-queue.ts';
import { type CrashHistory, type CrashIsolation, getCrashHistory, isSuspect } from './crash-isolation.ts';
import { LiveRelay } from './live-relay.ts';
import type { ViewerTracker } from './viewer-tracker.ts';
import type { WorkerContext } from './worker-context.ts';
import type { WorkerRegistration } from './worker-registration.ts';

/** The dependencies that all runs of one worker share. */
export interface RunHost extends WorkerContext {
  viewers: ViewerTracker;
  isolation: CrashIsolation;
  registration: WorkerRegistration;
}

/** One session on a worker, from its claim until it is idle, suspended, blocked or handed off. */
export class ClaimedRun {
  readonly sessionId: string;
  readonly leaseRecovery: LeaseRecovery;
  /** If true, the run accepts no more commands, and leaves them in the inbox for the session's next owner. */
  closing = false;
  readonly #host: RunHost;
  readonly #lease: DurableExecutionLease;
  readonly #relay: LiveRelay;
  readonly #finished = createDeferred();
  /** The ids of staged commands. They must stay in the inbox until the append that logs them removes them. */
  readonly #uncommittedIds = new Set<string | undefined>();
  #commandsBeforeOpen: QueuedCommand[] = [];
  #session: WorkerSession | undefined;
  #head = 0;
  /** Settles when the commands delivered so far have left the inbox. */
  #deliveries: Promise<unknown> = Promise.resolve();
  #hasUnreadCommands = false;
  #isReadingInbox = false;
  #isHandingOff = false;
  #pendingStepCount = 0;
  #failure: { error: unknown } | undefined;
  #drainOptions: { timeoutMs?: number } | undefined;

  constructor(host: RunHost, lease: DurableExecutionLease) {
    this.sessionId = lease.snapshot.sessionId;
    this.#host = host;
    this.#lease = lease;
    this.leaseRecovery = createLeaseRecovery(lease, host.policy);
    this.#relay = new LiveRelay(host.store, this.sessionId, host.policy.clock);
  }

  /** Resolves once the lease is released, and rejects if the session could not be opened or stored. */
  async runClaim(agent: Agent, crashCount: number): Promise<void> {
    try {
      if (isSuspect({ crashCount })) await this.#waitForIsolation({ crashCount });
      if (this.closing) return await releaseOrLetExpire(this.#lease);
      const session = await this.#openSession(agent);
      await this.#admitSession(agent, session);
      this.#session = session;
      this.deliverCommands(this.#commandsBeforeOpen.splice(0), this.#hasUnreadCommands);
      await this.#finished.promise;
      await this.#releaseSession(session);
      if (this.#failure) throw this.#failure.error;
    } catch (error) {
      // The lease expires instead of being released, so a failing session is retried at most once per `ttlMs`.
      this.#lease.abandon('its session failed', error);
      await this.#reportClaim('failed');
      throw error;
    } finally {
      this.closing = true;
      this.#relay.close();
    }
    await releaseOrLetExpire(this.#lease);
  }

  /** Applies the first commands of the inbox, which may include earlier deliveries. With `hasMore`, it then reads the rest. */
  deliverCommands(commands: QueuedCommand[], hasMore = false): void {
    const session = this.#session;
    if (this.closing) return;
    this.#hasUnreadCommands ||= hasMore;
    if (!session) {
      this.#commandsBeforeOpen.push(...commands);
      if (commands.some(({ type }) => type === 'abort')) this.#host.isolation.admitRun(this);
      return;
    }
    const delivery = session.loadCommandRecords(commands).then(() => this.#applyCommands(session, commands));
    this.#deliveries = Promise.allSettled([this.#deliveries, delivery]).then(() => {});
    this.#trackStep(delivery);
    if (this.#hasUnreadCommands && !this.#isReadingInbox) this.#trackStep(this.#readRemainingCommands());
  }

  /** Reads one page at a time. Each page starts at the head of the inbox, so the previous one must be committed first. */
  async #readRemainingCommands(): Promise<void> {
    this.#isReadingInbox = true;
    while (this.#hasUnreadCommands && !this.closing) {
      this.#hasUnreadCommands = false;
      await this.#deliveries;
      const { result, isTruncated } = await this.#readCommandPage();
      this.deliverCommands(result.get(this.sessionId) ?? [], isTruncated);
    }
    this.#isReadingInbox = false;
  }

  #readCommandPage(): Promise<{ result: Map<string, QueuedCommand[]>; isTruncated: boolean }> {
    const { store, policy } = this.#host;
    return callStore(policy, () =>
      readWithSizeLimit((sizeLimit) => store.readCommands([this.sessionId], { sizeLimit })),
    );
  }

  /** Resolves when the commands have left the inbox. */
  async #applyCommands(session: WorkerSession, commands: QueuedCommand[]): Promise<void> {
    if (this.closing) return;
    const removals: Promise<unknown>[] = [];
    const duplicateIds: string[] = [];
    for (const command of commands) {
      if (this.#uncommittedIds.has(command.commandId)) continue;
      if (session.state.commands.has(command.commandId)) {
        duplicateIds.push(command.commandId);
        continue;
      }
      this.#uncommittedIds.add(command.commandId);
      removals.push(session.submitCommand(command));
    }
    const { store, policy } = this.#host;
    if (duplicateIds.length > 0)
      removals.push(callStore(policy, () => store.discardCommands(this.sessionId, duplicateIds)));
    this.#trackStep(session.driveSession());
    // Failures are ignored here: a rejected command is logged for its sender, `driveSession` reports a failed log, and
    // a duplicate is discarded again later.
    await Promise.allSettled(removals);
  }

  /** Sends the deltas of the open model call so far, for a viewer that has just connected. */
  sendBufferedDeltas(): void {
    for (const update of this.#session?.catchUp() ?? []) this.#relay.sendUpdate(this.#head, update);
  }

  /** Hands the session off. A later call can shorten the timeout, and never extends it. */
  startHandoff(options: { timeoutMs?: number }): void {
    const timeoutMs = Math.min(options.timeoutMs ?? Infinity, this.#drainOptions?.timeoutMs ?? Infinity);
    this.#drainOptions = Number.isFinite(timeoutMs) ? { timeoutMs } : {};
    // `runClaim` also awaits this handoff, and reports its failure.
    if (this.#isHandingOff) this.#session?.handOff(options).catch(() => {});
    this.#closeSession();
    this.#host.isolation.admitRun(this);
  }

  /** Resolves when the open session may start its work, or has been closed because another worker should run it. */
  async #admitSession({ id }: Agent, { state }: WorkerSession): Promise<void> {
    const { registration, isolation } = this.#host;
    if (await registration.routeSession(id, state, this.#lease)) return this.#closeSession();
    const history = getCrashHistory(state);
    if (isSuspect(history)) await this.#waitForIsolation(history);
    isolation.markStarted(this);
  }

  async #waitForIsolation(history: CrashHistory): Promise<void> {
    const { isolation, logger } = this.#host;
    const { sessionId } = this;
    await this.#reportClaim('deferred');
    if (!this.closing) await isolation.waitForTurn(this, history);
    if (this.closing) return;
    logger.warn(`A session was running during ${history.crashCount} consecutive crashes, and now runs in isolation`, {
      sessionId,
    });
    await this.#reportClaim('started');
  }

  /**
   * Sends `report` without retries, because `reportClaim` is not idempotent. A lost report changes a claim count by 1.
   */
  async #reportClaim(report: ClaimReport): Promise<void> {
    const { store, policy } = this.#host;
    await callStoreOnce(policy, async () => store.reportClaim?.(this.#lease.snapshot, report)).catch(() => {});
  }

  async #openSession(agent: Agent): Promise<WorkerSession> {
    const { store, policy, journal, counters, logger, rateLimiter, viewers, isolation } = this.#host;
    const { sessionId } = this;
    const openSession: Journal['open'] = () =>
      openWriter({ store, sessionId, policy, lease: this.#lease, isLeaseBorrowed: true });
    const session = await hostSession(agent, {
      sessionId,
      journal: counters.instrumentJournal({ ...journal, open: openSession }, agent.id ?? ''),
      subagentJournal: counters.instrumentJournal(journal, agent.id ?? ''),
      rateLimiter,
      expectedCommands: this.#commandsBeforeOpen,
      readInboxAttributes: async () =>
        findInboxAttributes(this.#commandsBeforeOpen) ??
        (await callStore(policy, () => store.listSessions({ sessionIds: [sessionId] })))[0],
    });
    this.#head = session.state.sequence;
    session.addListener({
      onCommitted: (events) => {
        this.#head = events.at(-1)?.sequence ?? this.#head;
        if (!session.state.request?.takeovers) isolation.markProgress(this);
        for (const event of events) {
          this.#uncommittedIds.delete(event.commandId);
          if (event.type !== 'request_blocked') continue;
          const { code, message } = agent.redactor.redact(event.data.error);
          logger.warn('A session is blocked, and waits for an operator', { sessionId, code, message });
        }
      },
      onLiveEvent: (update) => {
        if (viewers.isWatched(sessionId)) this.#relay.sendUpdate(this.#head, update);
      },
    });
    return session;
  }

  #trackStep(step: Promise<unknown>): void {
    this.#pendingStepCount++;
    step.then(
      () => {
        if (--this.#pendingStepCount === 0) this.#closeSession();
      },
      (error: unknown) => {
        this.#failure ??= { error };
        this.#closeSession();
      },
    );
  }

  #closeSession(): void {
    this.closing = true;
    this.#finished.resolve();
  }

  async #releaseSession(session: WorkerSession): Promise<void> {
    try {
      this.#isHandingOff = this.#drainOptions !== undefined || this.#failure !== undefined;
      if (this.#isHandingOff) await session.handOff(this.#drainOptions);
    } finally {
      await session.release();
    }
  }
}
