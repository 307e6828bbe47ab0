import { type ErrorInfo, SdkError } from '@longhaul/core';
import { parseOptions, stopOptions } from '@longhaul/core/internal';
import { createJournal } from '../journal/create-journal.ts';
import { WorkerCounters } from '../metrics/worker-counters.ts';
import { WAKE_TOPIC, WORK_TOPIC } from '../ports/work-queue.ts';
import { startListening } from '../stores/store-call.ts';
import { ActiveRuns } from './active-runs.ts';
import { ClaimLoop } from './claim-loop.ts';
import { CrashIsolation } from './crash-isolation.ts';
import { VIEWERS_TOPIC } from './live-messages.ts';
import { StoreHealth } from './store-health.ts';
import { ViewerTracker } from './viewer-tracker.ts';
import type { WorkerContext } from './worker-context.ts';
import { WorkerMetrics } from './worker-metrics.ts';
import { parseWorkerOptions, type WorkerOptions, type WorkerSettings } from './worker-options.ts';
import { WorkerRegistration } from './worker-registration.ts';

export interface WorkerStatus {
  state: 'new' | 'running' | 'draining' | 'stopped';
  activeSessions: number;
  /** Set while calls to the store fail. */
  storeError?: ErrorInfo;
}

/** Claims sessions from a store and runs them. */
export interface Worker extends AsyncDisposable {
  /** The `ownerId` of the worker's leases. */
  readonly id: string;
  /** Resolves once the worker listens for work, and rejects if the store cannot be reached. */
  start(): Promise<void>;
  /**
   * Drains: claims nothing more, cancels model calls and pure tools, lets other tools finish, and hands each session
   * over as soon as it can. After `timeoutMs` (default: none) an unfinished call is left for the successor to reconcile.
   * A later call can shorten the timeout.
   */
  stop(options?: { timeoutMs?: number }): Promise<void>;
  /** Returns the worker's state, for a health check. */
  status(): WorkerStatus;
  /** Returns the metrics of this worker and of its fleet, in the Prometheus text format. */
  getPrometheusMetrics(): Promise<string>;
}

/** Creates a worker for these agents. Nothing happens until `start()`. */
export function createWorker(options: WorkerOptions): Worker {
  return new QueueWorker(parseWorkerOptions(options));
}

class QueueWorker implements Worker {
  readonly id: string;
  readonly #context: WorkerContext;
  readonly #draining = new AbortController();
  readonly #viewers: ViewerTracker;
  readonly #runs: ActiveRuns;
  readonly #claimLoop: ClaimLoop;
  readonly #metrics: WorkerMetrics;
  #state: WorkerStatus['state'] = 'new';
  #cancelPoll: (() => void) | undefined;
  #stopListeners: (() => void)[] = [];
  #started: Promise<void> | undefined;
  #stopped: Promise<void> | undefined;

  constructor(settings: WorkerSettings) {
    const { store, policy, lease, logger } = settings;
    const { signal: draining } = this.#draining;
    const journal = createJournal(store, {
      executionLease: lease,
      storeTimeoutMs: policy.timeoutMs,
      clock: policy.clock,
    });
    this.id = lease.ownerId;
    const counters = new WorkerCounters(settings.agents.keys());
    this.#context = { ...settings, journal, draining, counters, health: new StoreHealth(logger, draining) };
    this.#viewers = new ViewerTracker(policy.clock);
    const handleFreeSlot = (): void => this.#claimLoop.handleFreeSlot();
    const isolation = new CrashIsolation(policy.clock, handleFreeSlot);
    const registration = new WorkerRegistration(this.#context, () => this.#runs.size);
    this.#runs = new ActiveRuns({ ...this.#context, viewers: this.#viewers, isolation, registration }, handleFreeSlot);
    this.#metrics = new WorkerMetrics(this.#context, () => this.#runs.size);
    this.#claimLoop = new ClaimLoop(this.#context, this.#runs, registration);
  }

  async start(): Promise<void> {
    if (this.#stopped)
      throw new SdkError(
        'CONFIG_INVALID',
        'worker.start() was called after stop(). Create another worker with createWorker().',
      );
    return (this.#started ??= this.#startWorker());
  }

  async stop(options: { timeoutMs?: number } = {}): Promise<void> {
    const parsed = parseOptions(stopOptions, options, 'worker.stop()');
    for (const run of this.#runs.listRuns()) run.startHandoff(parsed);
    return (this.#stopped ??= this.#stopWorker());
  }

  status(): WorkerStatus {
    const { error: storeError } = this.#context.health;
    const status = { state: this.#state, activeSessions: this.#runs.size };
    return storeError ? { ...status, storeError } : status;
  }

  getPrometheusMetrics(): Promise<string> {
    return this.#metrics.getPrometheusText();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  async #startWorker(): Promise<void> {
    try {
      await this.#listenToTopic(WORK_TOPIC, (id) => this.#state === 'running' && this.#claimLoop.handleWorkNotice(id));
      await this.#listenToTopic(VIEWERS_TOPIC, (message) => this.#handleViewerNotice(message));
      await this.#listenToTopic(
        WAKE_TOPIC,
        (time) => this.#state === 'running' && this.#claimLoop.handleWakeNotice(time),
      );
      if (this.#context.openTelemetry) await this.#metrics.startOpenTelemetry();
    } catch (error) {
      this.#stopListening();
      this.#started = undefined;
      throw error;
    }
    if (this.#state === 'new') await this.#context.health.reportFailure(() => this.#claimLoop.joinFleet());
    if (this.#state !== 'new') return;
    this.#state = 'running';
    this.#pollStore();
  }

  async #stopWorker(): Promise<void> {
    this.#state = 'draining';
    this.#cancelPoll?.();
    this.#draining.abort();
    await this.#started?.catch(() => {});
    await this.#claimLoop.stopLoop();
    await this.#context.rateLimiter?.flushUpdates();
    this.#metrics.stopOpenTelemetry();
    this.#stopListening();
    this.#state = 'stopped';
  }

  async #listenToTopic(topic: string, listener: (message?: string) => void): Promise<void> {
    const { store, policy } = this.#context;
    this.#stopListeners.push(await startListening(policy, () => store.listenForMessages(topic, listener)));
  }

  #stopListening(): void {
    for (const stopListener of this.#stopListeners.splice(0)) stopListener();
  }

  #pollStore(): void {
    const { policy, pollIntervalMs } = this.#context;
    this.#viewers.removeExpired();
    this.#claimLoop.pollStore();
    this.#cancelPoll = policy.clock.setTimer(pollIntervalMs, () => this.#pollStore());
  }

  #handleViewerNotice(message: string | undefined): void {
    const sessionId = this.#viewers.recordAnnouncement(message);
    if (sessionId !== undefined) this.#runs.findRun(sessionId)?.sendBufferedDeltas();
  }
}
