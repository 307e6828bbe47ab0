import { coalesceCalls } from '@longhaul/core/internal';
import { SCHEMA_VERSION } from '@longhaul/core/log';
import type { Scheduler } from '../schedules/scheduler.ts';
import { callStore } from '../stores/store-call.ts';
import type { ActiveRuns } from './active-runs.ts';
import type { WorkerRegistration } from './worker-registration.ts';
import { createScheduler } from './create-scheduler.ts';
import { InboxReader } from './inbox-reader.ts';
import { WakeTimer } from './wake-timer.ts';
import type { WorkerContext } from './worker-context.ts';
import { WorkerLock } from './worker-lock.ts';

/** Limits the claim rate of a session that is released while its timer is due, as when its agent's clock is behind. */
const MIN_WAKE_NOTICE_DELAY_MS = 10;

/** Decides when a worker claims sessions: on a notification, a due timer, a poll, or a free slot with a backlog. */
export class ClaimLoop {
  readonly #context: WorkerContext;
  readonly #runs: ActiveRuns;
  readonly #registration: WorkerRegistration;
  readonly #inboxes: InboxReader;
  readonly #scheduler: Scheduler | undefined;
  readonly #lock: WorkerLock;
  readonly #wakeTimer: WakeTimer;
  /**
   * Sessions that were notified during a claim. The claim may return such a session with its inbox as it was before the
   * notification.
   */
  readonly #noticedDuringClaim = new Set<string>();
  readonly #claimSessions = coalesceCalls(() => this.#context.health.reportFailure(() => this.#claimOnce()));
  readonly #processSchedules = coalesceCalls(() =>
    this.#context.health.reportFailure(() => this.#processSchedulesOnce()),
  );
  /** True if the next claim must be followed by a query for the next timer. */
  #isWakeTimeStale = false;
  #isScheduleCheckDue = false;
  /** True if there may be work that exceeded `concurrency`, or whose session a closing run still leases. */
  #hasBacklog = false;

  constructor(context: WorkerContext, runs: ActiveRuns, registration: WorkerRegistration) {
    this.#registration = registration;
    this.#context = context;
    this.#runs = runs;
    this.#inboxes = new InboxReader(context);
    this.#scheduler = createScheduler(context, context.journal, context.draining);
    this.#lock = new WorkerLock(context.store, context.logger);
    this.#wakeTimer = new WakeTimer(context.policy.clock, () => this.#claimDueSessions());
  }

  /** Takes the store's worker lock, if it has one, and then registers the worker. Calls must not overlap. */
  async joinFleet(): Promise<void> {
    if (this.#lock.isHeld || (await this.#lock.tryAcquire())) await this.#registration.registerWorker();
  }

  pollStore(): void {
    this.#inboxes.refreshInboxes(this.#runs.listRuns());
    this.#claimDueSessions();
  }

  /** Handles a notification that `sessionId` has a new command or was released. If it is undefined, any session may have work. */
  handleWorkNotice(sessionId: string | undefined): void {
    if (sessionId === undefined) return this.pollStore();
    const run = this.#runs.findRun(sessionId);
    if (!run) {
      this.#noticedDuringClaim.add(sessionId);
      void this.#claimSessions();
    } else if (run.closing) {
      // The closing run still has the lease, so the session is claimed after that run ends.
      this.#hasBacklog = true;
    } else {
      this.#inboxes.refreshInboxes([run]);
    }
  }

  /**
   * Handles a notification of a timer that is due at `wakeAt`. An undefined `wakeAt` means that notifications may have
   * been lost.
   */
  handleWakeNotice(wakeAt: string | undefined): void {
    this.#wakeTimer.scheduleWakeUp(Number(wakeAt ?? 0), MIN_WAKE_NOTICE_DELAY_MS);
  }

  handleFreeSlot(): void {
    // A claim does not report the sessions that `tenantConcurrency` held back.
    if (!this.#hasBacklog && this.#context.tenantConcurrency === undefined) return;
    void this.#claimSessions();
    // The flag stays set while another run is closing, because the pending work may belong to that run's session.
    this.#hasBacklog = this.#runs.listRuns().some((run) => run.closing);
  }

  /** Resolves when the store calls in flight and all runs have ended. Call it after `draining` has aborted. */
  async stopLoop(): Promise<void> {
    this.#wakeTimer.clearTimer();
    await Promise.all([
      this.#registration.unregisterWorker(),
      this.#claimSessions(),
      this.#processSchedules(),
      this.#runs.waitForRuns(),
    ]);
    this.#lock.release();
  }

  #claimDueSessions(): void {
    this.#isWakeTimeStale = this.#isScheduleCheckDue = true;
    void this.#claimSessions();
  }

  async #claimOnce(): Promise<void> {
    const { store, policy, lease, agents, tenantConcurrency, draining, health } = this.#context;
    if (!this.#registration.isRegistered && !draining.aborted) await this.joinFleet();
    if (!this.#lock.isHeld || draining.aborted) return;
    // Schedules are processed even when `concurrency` is exhausted, so that a busy worker's occurrences do not count as
    // missed. `#processSchedules` reads the clock on a later microtask than the claim does, so no due time falls
    // between that read and `#loadNextWakeTime`.
    if (this.#isScheduleCheckDue) void this.#processSchedules();
    this.#isScheduleCheckDue = false;
    // After an event loop stall, leases may have expired. A claim would then take over this worker's own sessions and
    // discard their tool results.
    const expiredRuns = this.#runs.listRuns().filter((run) => run.leaseRecovery.isNeeded);
    if (expiredRuns.length > 0) await Promise.all(expiredRuns.map((run) => run.leaseRecovery.run()));
    const limit = this.#runs.freeSlotCount;
    this.#noticedDuringClaim.clear();
    this.#hasBacklog ||= limit <= 0;
    if (limit <= 0 || draining.aborted) return;
    const { ownerId, ttlMs, leaseId = policy.clock.uniqueId() } = lease;
    const [agentIds, now, isWakeTimeStale] = [[...agents.keys()], policy.clock.now(), this.#isWakeTimeStale];
    const { routes } = this.#registration;
    const request = {
      ownerId,
      leaseId,
      ttlMs,
      limit,
      agentIds,
      routes,
      tenantConcurrency,
      now,
      maxFormat: SCHEMA_VERSION,
    };
    this.#isWakeTimeStale = false;
    let requestedAt = 0;
    // A drain ends the retries, but waits for a claim in flight, whose leases would otherwise have to expire.
    const claimed = await callStore(policy, async (signal) => {
      requestedAt = lease.clock.monotonic();
      if (draining.aborted) return [];
      // Reported before the retry: a failed claim may have taken leases, and the retry would then find no work.
      return store.claimSessions({ ...request, signal }).catch((error: unknown) => {
        health.recordError(error);
        throw error;
      });
    });
    health.recordSuccess();
    this.#hasBacklog ||= claimed.length === limit;
    const starts = claimed.map((session) => this.#runs.startRun(session, requestedAt));
    const noticedIds = claimed
      .map(({ lease: { sessionId } }) => sessionId)
      .filter((id) => this.#noticedDuringClaim.has(id));
    this.#inboxes.refreshInboxes(noticedIds.flatMap((sessionId) => this.#runs.findRun(sessionId) ?? []));
    await Promise.all(starts);
    // A slot may have been freed while the claim was in flight.
    if (claimed.length === limit && this.#runs.freeSlotCount > 0) void this.#claimSessions();
    if (isWakeTimeStale) await this.#loadNextWakeTime(agentIds, now);
  }

  /**
   * Sets the wake timer. `now` is the time that the preceding claim used, so no timer falls between the claim and this
   * query.
   */
  async #loadNextWakeTime(agentIds: string[], now: number): Promise<void> {
    const { store, policy, draining } = this.#context;
    const wakeAt = await callStore({ ...policy, signal: draining }, async () => store.getNextWakeAt?.(agentIds, now));
    if (wakeAt !== undefined && !draining.aborted) this.#wakeTimer.scheduleWakeUp(wakeAt);
  }

  async #processSchedulesOnce(): Promise<void> {
    if (this.#context.draining.aborted) return;
    if (await this.#scheduler?.processDueSchedules()) void this.#processSchedules();
  }
}
