import type { AgentLogger } from '@longhaul/core';
import { coalesceCalls, createDeferred, type Deferred, getErrorMessage, onAbort, sleep } from '@longhaul/core/internal';
import * as v from 'valibot';
import type { LimiterRecord, LimiterStore } from '../ports/limiter-store.ts';
import { type CallPolicy, callStore } from '../stores/store-call.ts';
import type { RateLimit } from './rate-limit-options.ts';
import { SlidingWindow, windowStateSchema } from './sliding-window.ts';

const POLL_INTERVAL_MS = 400;
const MAX_CONFLICT_BACKOFF_MS = 100;

const bodySchema = v.fallback(v.pipe(v.string(), v.parseJson(), v.record(v.string(), windowStateSchema)), {});

export interface LimiterContext {
  store: LimiterStore;
  policy: CallPolicy;
  logger: AgentLogger;
  workerId: string;
}

/** What was reserved for a call, and when. */
export interface Admission {
  at: number;
  tokens: number;
}

interface Waiter {
  limits: readonly RateLimit[];
  since: number;
  /**
   * Returns the call's estimated token count. It is called at each admission attempt, since the estimate improves while
   * the call waits.
   */
  estimateTokens(): number;
  admission: Deferred<Admission>;
}

interface WindowUpdate {
  limits: readonly RateLimit[];
  applyTo(window: SlidingWindow): void;
}

/**
 * The calls of one worker that wait for one provider's limits, oldest first. All pending admissions and updates go into
 * one compare-and-swap, so no lock is held across a round trip, and a stalled worker cannot block the others.
 */
export class AdmissionQueue {
  readonly #context: LimiterContext;
  readonly #provider: string;
  readonly #limits: readonly RateLimit[];
  readonly #waiters = new Set<Waiter>();
  readonly #updates: WindowUpdate[] = [];
  readonly #requestSync = coalesceCalls(() => this.#syncOnce());
  #lastSync: Promise<void> = Promise.resolve();
  #record: LimiterRecord | undefined;
  #cancelPoll: (() => void) | undefined;
  #isStoreFailing = false;

  constructor(context: LimiterContext, provider: string, limits: readonly RateLimit[]) {
    this.#context = context;
    this.#provider = provider;
    this.#limits = limits;
  }

  get waitingCount(): number {
    return this.#waiters.size;
  }

  /** Resolves once one request and the estimated tokens are reserved in each of `limits`. */
  waitForAdmission(
    limits: readonly RateLimit[],
    estimateTokens: () => number,
    signal: AbortSignal,
  ): Promise<Admission> {
    const since = this.#context.policy.clock.now();
    const waiter = { limits, since, estimateTokens, admission: createDeferred<Admission>() };
    this.#waiters.add(waiter);
    const detach = onAbort(signal, () => {
      if (!this.#waiters.delete(waiter)) return;
      waiter.admission.reject(signal.reason);
      this.#startSync();
    });
    this.#startSync();
    return waiter.admission.promise.finally(detach);
  }

  /** Changes the windows of `limits` in the background. */
  updateWindows(limits: readonly RateLimit[], applyTo: WindowUpdate['applyTo']): void {
    this.#updates.push({ limits, applyTo });
    this.#startSync();
  }

  /** Returns the capacity of a call that was never sent. */
  refundAdmission(limits: readonly RateLimit[], { at, tokens }: Admission): void {
    this.updateWindows(limits, (window) => window.addUsage(at, { requests: -1, tokens: -tokens }));
  }

  /** Resolves when the pending updates are stored, or have failed. */
  flushUpdates(): Promise<void> {
    return this.#lastSync;
  }

  #startSync(): void {
    this.#lastSync = this.#requestSync();
  }

  async #syncOnce(): Promise<void> {
    const { policy, logger } = this.#context;
    this.#cancelPoll?.();
    try {
      // The first of each two attempts usually has a stale record, and only fetches the current one.
      for (let attempt = 1; !(await this.#trySwap()); attempt++) {
        const backoffMs = Math.min(MAX_CONFLICT_BACKOFF_MS, 2 ** attempt) * policy.clock.random();
        if (attempt % 2 === 0) await sleep(policy.clock, backoffMs);
      }
      this.#isStoreFailing = false;
    } catch (error) {
      const message = `Calls to provider "${this.#provider}" wait, because "rateLimits" cannot use the store`;
      if (!this.#isStoreFailing) logger.warn(`${message}: ${getErrorMessage(error)}`);
      this.#isStoreFailing = true;
    }
    if (this.#waiters.size === 0) return;
    this.#cancelPoll = policy.clock.setTimer(POLL_INTERVAL_MS * (0.5 + policy.clock.random()), () => this.#startSync());
  }

  /** Returns false, with nothing changed, if another worker has written since `#record` was read. */
  async #trySwap(): Promise<boolean> {
    const { store, policy, workerId } = this.#context;
    const now = policy.clock.now();
    // Windows of limits that only other workers have are kept.
    const states = { ...v.parse(bodySchema, this.#record?.body) };
    const windows = this.#limits.map((limit) => {
      const key = JSON.stringify(limit.model ?? null);
      const window = new SlidingWindow(limit, states[key], workerId, now);
      states[key] = window.state;
      return { limit, window };
    });
    const selectWindows = (limits: readonly RateLimit[]): SlidingWindow[] =>
      windows.filter(({ limit }) => limits.includes(limit)).map(({ window }) => window);

    const updateCount = this.#updates.length;
    for (const update of this.#updates) for (const window of selectWindows(update.limits)) update.applyTo(window);
    const admissions = new Map<Waiter, Admission>();
    for (const waiter of this.#waiters) {
      const amount = { requests: 1, tokens: waiter.estimateTokens() };
      const selected = selectWindows(waiter.limits);
      const full = selected.filter((window) => !window.canAdmit(amount, waiter.since));
      for (const window of full) window.addWaiter(amount, waiter.since);
      if (full.length > 0) continue;
      for (const window of selected) window.addUsage(now, amount);
      admissions.set(waiter, { at: now, tokens: amount.tokens });
    }

    const record = { revision: policy.clock.uniqueId(), body: JSON.stringify(states) };
    const expectedRevision = this.#record?.revision;
    this.#record = await callStore(policy, () => store.swapLimiterRecord(this.#provider, record, expectedRevision));
    if (this.#record.revision !== record.revision) return false;
    this.#updates.splice(0, updateCount);
    for (const [waiter, admission] of admissions) {
      if (this.#waiters.delete(waiter)) waiter.admission.resolve(admission);
      else this.refundAdmission(waiter.limits, admission);
    }
    return true;
  }
}
