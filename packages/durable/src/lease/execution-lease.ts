import { type DurableExecutionLeaseSnapshot, type ExecutionFence, isSdkError } from '@longhaul/core';
import { assertSessionId, getErrorMessage, parseOptions, createPortSchema } from '@longhaul/core/internal';
import type { DurableExecutionLeaseStore } from '../ports/lease-store.ts';
import { createLeaseLostError } from '../stores/fencing.ts';
import { type CallPolicy, callStore, callStoreOnce } from '../stores/store-call.ts';
import { type DurableExecutionLeaseOptions, type LeaseSettings, resolveLeaseOptions } from './lease-options.ts';
import { extendLease, type LeaseGrant, requestLease } from './lease-requests.ts';

const leaseStoreSchema = createPortSchema<DurableExecutionLeaseStore>(
  'a store that implements DurableExecutionLeaseStore',
  'acquireExecutionLease',
  'renewExecutionLease',
  'releaseExecutionLease',
);

/** A timer that fires later than this indicates that the event loop was stalled. */
const STALL_THRESHOLD_MS = 100;
const NOT_RENEWED = 'it was not renewed within ttlMs';

/** The exclusive right to run one session, renewed by a heartbeat until it is released or lost. */
export class DurableExecutionLease implements AsyncDisposable {
  readonly #store: DurableExecutionLeaseStore;
  readonly #settings: LeaseSettings;
  readonly #policy: CallPolicy;
  readonly #lost = new AbortController();
  #snapshot: DurableExecutionLeaseSnapshot;
  #fence: ExecutionFence;
  #deadline = 0;
  /** False once the lease was abandoned or released, or another owner has had the session. */
  #canReacquire: boolean;
  #cancelHeartbeat: (() => void) | undefined;
  #cancelExpiry: (() => void) | undefined;
  #extension: Promise<void> | undefined;
  #release: Promise<void> | undefined;

  /** Throws `DURABLE_EXECUTION_LEASE_CONFLICT` while another live owner holds the session. */
  static async acquire(
    store: DurableExecutionLeaseStore,
    sessionId: string,
    options?: DurableExecutionLeaseOptions,
  ): Promise<DurableExecutionLease> {
    const settings = resolveLeaseOptions(options);
    parseOptions(leaseStoreSchema, store, 'The store');
    assertSessionId(sessionId);
    return new DurableExecutionLease(store, await requestLease(store, sessionId, settings), settings);
  }

  /**
   * Starts the heartbeat of a lease that is already granted. Use `acquire` to obtain one. With `reacquire`, an expired
   * lease is replaced by a new one, with a new `fence`, if no other owner has had the session in between.
   */
  constructor(
    store: DurableExecutionLeaseStore,
    grant: LeaseGrant,
    settings: LeaseSettings,
    { reacquire = false } = {},
  ) {
    this.#store = store;
    this.#settings = settings;
    this.#policy = { clock: settings.clock, timeoutMs: settings.storeTimeoutMs };
    this.#canReacquire = reacquire;
    this.#snapshot = grant.snapshot;
    this.#fence = toFence(grant.snapshot);
    this.#applyGrant(grant);
  }

  /** The lease's fence. Pass it to the store with each append, and to any other system that can reject older tokens. */
  get fence(): ExecutionFence {
    return this.#fence;
  }

  /** The lease as last renewed. */
  get snapshot(): DurableExecutionLeaseSnapshot {
    return this.#snapshot;
  }

  /** Aborts with `DURABLE_EXECUTION_LEASE_LOST` when the lease is lost, and not when it is released. */
  get signal(): AbortSignal {
    return this.#lost.signal;
  }

  /** True if the lease has expired or been lost, and `reacquire` may still restore it. */
  get needsReacquisition(): boolean {
    return this.#canReacquire && (this.signal.aborted || this.#isExpired);
  }

  /** Throws unless the lease is still held. It reads the clock, because timers are late in a process that was paused. */
  assertHeld(): void {
    if (this.#isExpired) this.#markLost(NOT_RENEWED);
    this.signal.throwIfAborted();
    if (this.#release) throw createLeaseLostError(this.#snapshot.sessionId, 'it was released');
  }

  /** Makes one attempt to renew or replace the lease. If `signal` has aborted, it stays aborted. */
  async reacquireLease(): Promise<void> {
    if (this.#canReacquire) return this.#extendLease();
    throw this.signal.reason ?? createLeaseLostError(this.#snapshot.sessionId);
  }

  /** Stops the heartbeat and aborts `signal`. Unless it is also released, the lease expires in the store. */
  abandon(reason: string, cause?: unknown): void {
    this.#canReacquire = false;
    this.#markLost(reason, cause);
  }

  /** Releases the lease, so that another owner can acquire the session at once. Idempotent. */
  release(): Promise<void> {
    this.#canReacquire = false;
    this.#stopTimers();
    this.#release ??= callStore(this.#policy, (signal) =>
      this.#store.releaseExecutionLease(this.#snapshot, { signal }),
    );
    return this.#release;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.release();
  }

  get #isExpired(): boolean {
    return this.#settings.clock.monotonic() >= this.#deadline;
  }

  get #hasEnded(): boolean {
    return this.#release !== undefined || this.signal.aborted;
  }

  #markLost(reason: string, cause?: unknown): void {
    if (this.#hasEnded) return;
    this.#stopTimers();
    this.#lost.abort(createLeaseLostError(this.#snapshot.sessionId, reason, cause));
  }

  #applyGrant({ snapshot, requestedAt }: LeaseGrant): void {
    const { ttlMs, heartbeatIntervalMs } = this.#settings;
    if (snapshot.fencingToken !== this.#fence.fencingToken) this.#fence = toFence(snapshot);
    this.#snapshot = Object.freeze(snapshot);
    // The deadline is measured from before the request, so the local deadline is never later than the store's expiry.
    this.#deadline = requestedAt + ttlMs;
    if (this.#hasEnded) return;
    this.#stopTimers();
    this.#cancelHeartbeat = this.#setTimerAt(requestedAt + heartbeatIntervalMs, () => void this.#runHeartbeat());
    this.#cancelExpiry = this.#setTimerAt(this.#deadline, () => this.#handleExpiry());
  }

  /**
   * Handles the expiry timer. After an event loop stall the heartbeat has had no time to run, so the lease gets one
   * more heartbeat interval. No effect can start meanwhile.
   */
  #handleExpiry(): void {
    const now = this.#settings.clock.monotonic();
    if (!this.#canReacquire || now - this.#deadline < STALL_THRESHOLD_MS) return this.#markLost(NOT_RENEWED);
    this.#cancelExpiry = this.#setTimerAt(now + this.#settings.heartbeatIntervalMs, () => this.#markLost(NOT_RENEWED));
  }

  async #runHeartbeat(): Promise<void> {
    const { clock, heartbeatIntervalMs } = this.#settings;
    try {
      await callStore({ ...this.#policy, signal: this.signal }, () => {
        if (!this.#canReacquire) this.assertHeld();
        return this.#extendLease();
      });
    } catch (error) {
      if (!this.#canReacquire) return this.#markLost(`its heartbeat failed (${getErrorMessage(error)})`, error);
      if (this.#hasEnded) return;
      this.#cancelHeartbeat?.();
      this.#cancelHeartbeat = this.#setTimerAt(
        clock.monotonic() + heartbeatIntervalMs / 4,
        () => void this.#runHeartbeat(),
      );
    }
  }

  /** Concurrent callers share one request, because a second reacquisition would conflict with the first. */
  #extendLease(): Promise<void> {
    const request = { store: this.#store, settings: this.#settings, canReacquire: () => this.#canReacquire };
    // A lease that can be reacquired keeps its request open after it is lost, because a pending append may need it.
    const policy = { ...this.#policy, signal: this.#canReacquire ? undefined : this.signal };
    this.#extension ??= callStoreOnce(policy, (signal) => extendLease(request, this.#snapshot, signal))
      .then(
        (grant) => {
          if (this.#release) this.#store.releaseExecutionLease(grant.snapshot).catch(() => {});
          else this.#applyGrant(grant);
        },
        (error: unknown) => {
          if (isSdkError(error, 'DURABLE_EXECUTION_LEASE_LOST')) this.abandon('the store refused to renew it', error);
          throw error;
        },
      )
      .finally(() => (this.#extension = undefined));
    return this.#extension;
  }

  #setTimerAt(time: number, callback: () => void): () => void {
    const { clock } = this.#settings;
    return clock.setTimer(Math.max(0, time - clock.monotonic()), callback, { unref: true });
  }

  #stopTimers(): void {
    this.#cancelHeartbeat?.();
    this.#cancelExpiry?.();
  }
}

function toFence({ leaseId, fencingToken }: ExecutionFence): ExecutionFence {
  return Object.freeze({ leaseId, fencingToken });
}

/** Runs `work` as the session's only owner, and releases the lease when it settles. */
export async function withExecutionLease<T>(
  store: DurableExecutionLeaseStore,
  sessionId: string,
  work: (lease: DurableExecutionLease) => T | Promise<T>,
  options?: DurableExecutionLeaseOptions,
): Promise<T> {
  const lease = await DurableExecutionLease.acquire(store, sessionId, options);
  try {
    return await work(lease);
  } finally {
    await releaseOrLetExpire(lease);
  }
}

/** Releases `lease` and ignores a failure, so that an unreachable store does not change the result of finished work. */
export async function releaseOrLetExpire(lease: DurableExecutionLease | undefined): Promise<void> {
  await lease?.release().catch(() => {});
}
