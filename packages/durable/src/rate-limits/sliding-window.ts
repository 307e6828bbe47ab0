import * as v from 'valibot';
import type { RateLimit } from './rate-limit-options.ts';

const MINUTE_MS = 60_000;
const BUCKET_MS = 1_000;
/** A bucket counts for a minute after its end. */
const BUCKET_LIFETIME_MS = MINUTE_MS + BUCKET_MS;
/** How long the waiting call of a worker that has stopped polling keeps its priority. */
const WAITER_LIFETIME_MS = 3_000;

export interface Amount {
  requests: number;
  tokens: number;
}

const amountEntries = { requests: v.number(), tokens: v.number() };

export const windowStateSchema = v.object({
  /** The usage of each second, by its start time. */
  buckets: v.array(v.object({ at: v.number(), ...amountEntries })),
  /** The oldest call that waits on each worker. */
  waiters: v.array(v.object({ workerId: v.string(), since: v.number(), seenAt: v.number(), ...amountEntries })),
  /** When calls may resume after the last 429. */
  resumeAt: v.number(),
});

export type WindowState = v.InferOutput<typeof windowStateSchema>;

/**
 * One limit's usage in the last minute, as one worker sees it at one time. Calls that fit a sliding window also fit a
 * fixed window and a token bucket of the same size, so it does not matter which of them the provider uses.
 */
export class SlidingWindow {
  readonly state: WindowState;
  readonly #limit: RateLimit;
  readonly #workerId: string;
  readonly #now: number;
  #hasOwnWaiter = false;

  constructor(limit: RateLimit, stored: WindowState | undefined, workerId: string, now: number) {
    this.#limit = limit;
    this.#workerId = workerId;
    this.#now = now;
    const { buckets = [], waiters = [], resumeAt = 0 } = stored ?? {};
    // Times far in the future are dropped too, so that a worker with a wrong clock cannot block the others for long.
    this.state = {
      buckets: buckets.filter(({ at }) => Math.abs(now - at) < BUCKET_LIFETIME_MS),
      waiters: waiters.filter((each) => each.workerId !== workerId && Math.abs(now - each.seenAt) < WAITER_LIFETIME_MS),
      resumeAt: resumeAt - now < BUCKET_LIFETIME_MS ? resumeAt : 0,
    };
  }

  /**
   * Returns whether a call of `amount` that has waited from the time `since` fits the limit, without delaying a call
   * that has waited longer.
   */
  canAdmit(amount: Amount, since: number): boolean {
    const { buckets, waiters, resumeAt } = this.state;
    if (this.#hasOwnWaiter || this.#now < resumeAt) return false;
    const olderWaiters = waiters.filter((waiter) => waiter.since < since);
    if (!this.#isWithinLimit([...buckets, ...olderWaiters, amount], 1)) return false;
    // For a minute after a 429, calls are spread evenly instead of sent in a burst.
    const share = (this.#now - resumeAt) / MINUTE_MS;
    return share >= 1 || this.#isWithinLimit([...buckets.filter(({ at }) => at >= resumeAt), ...olderWaiters], share);
  }

  /** Gives a call that does not fit priority over later calls, so that small calls cannot starve a large one. */
  addWaiter(amount: Amount, since: number): void {
    if (!this.#hasOwnWaiter) this.state.waiters.push({ workerId: this.#workerId, since, seenAt: this.#now, ...amount });
    this.#hasOwnWaiter = true;
  }

  /** Adds to the usage at `time`. A negative amount is a refund. */
  addUsage(time: number, { requests, tokens }: Amount): void {
    const at = Math.floor(time / BUCKET_MS) * BUCKET_MS;
    if (this.#now - at >= BUCKET_LIFETIME_MS) return;
    let bucket = this.state.buckets.find((each) => each.at === at);
    if (!bucket) this.state.buckets.push((bucket = { at, requests: 0, tokens: 0 }));
    bucket.requests = Math.max(0, bucket.requests + requests);
    bucket.tokens = Math.max(0, bucket.tokens + tokens);
  }

  /** Admits no call until `time`, or for a minute if that is sooner. */
  pauseUntil(time: number): void {
    const resumeAt = Math.ceil(Math.min(time, this.#now + MINUTE_MS) / BUCKET_MS) * BUCKET_MS;
    this.state.resumeAt = Math.max(this.state.resumeAt, resumeAt);
  }

  #isWithinLimit(amounts: Amount[], share: number): boolean {
    const { requestsPerMinute, tokensPerMinute } = this.#limit;
    const fitsRate = (unit: keyof Amount, rate: number | undefined): boolean =>
      rate === undefined || amounts.reduce((sum, amount) => sum + amount[unit], 0) <= rate * share;
    return fitsRate('requests', requestsPerMinute) && fitsRate('tokens', tokensPerMinute);
  }
}
