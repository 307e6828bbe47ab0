import type { Failure } from './failure.ts';

/** The limit on a stream's total duration. It exceeds any real response, and ends a stream that never finishes. */
const MAX_STREAM_MS = 4 * 3_600_000;

type Timeouts = { requestTimeoutMs: number; streamIdleTimeoutMs: number };
type Deadline = { at: number; reason: string; code?: string };

/** Enforces the timeouts of one attempt with one timer. A chunk only updates a timestamp, and resets no timer. */
export class Watchdog {
  readonly #timeouts: Timeouts;
  readonly #onFailure: (failure: Failure) => void;
  readonly #sentAt = performance.now();
  #activeAt: number | undefined;
  #progressedAt: number | undefined;
  #checkAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(timeouts: Timeouts, onFailure: (failure: Failure) => void) {
    this.#timeouts = timeouts;
    this.#onFailure = onFailure;
    this.#scheduleCheck(timeouts.requestTimeoutMs);
  }

  /** `hasProgressed` is false for headers and keep-alives, which gateways send while the model is stalled. */
  recordActivity(hasProgressed: boolean): void {
    this.#activeAt = performance.now();
    if (hasProgressed) this.#progressedAt = this.#activeAt;
    // A stream that is read in microtasks starves the timer, so an overdue check runs here.
    if (this.#activeAt >= this.#checkAt) this.#checkDeadlines();
  }

  stopTimer(): void {
    clearTimeout(this.#timer);
  }

  /** The delay is capped at `streamIdleTimeoutMs`, because the next chunk starts that timeout. */
  #scheduleCheck(delayMs: number): void {
    const waitMs = Math.min(delayMs, this.#timeouts.streamIdleTimeoutMs);
    this.stopTimer();
    this.#checkAt = performance.now() + waitMs;
    this.#timer = setTimeout(() => this.#checkDeadlines(), waitMs);
  }

  #checkDeadlines(): void {
    const { at, reason, code } = this.#getDeadlines().reduce((first, next) => (next.at < first.at ? next : first));
    const remainingMs = Math.ceil(at - performance.now());
    if (remainingMs > 0) this.#scheduleCheck(remainingMs);
    else this.#onFailure({ kind: 'transport', reason, code });
  }

  #getDeadlines(): Deadline[] {
    const { requestTimeoutMs, streamIdleTimeoutMs } = this.#timeouts;
    const keepAliveMs = Math.max(requestTimeoutMs, streamIdleTimeoutMs);
    const streamMs = Math.max(keepAliveMs, MAX_STREAM_MS);
    return [
      {
        at: (this.#activeAt ?? Infinity) + streamIdleTimeoutMs,
        reason: `The stream was idle for "streamIdleTimeoutMs", ${streamIdleTimeoutMs} ms.`,
      },
      this.#progressedAt === undefined
        ? {
            at: this.#sentAt + requestTimeoutMs,
            reason: `The request timed out after "requestTimeoutMs", ${requestTimeoutMs} ms.`,
          }
        : {
            at: this.#progressedAt + keepAliveMs,
            reason: `The stream timed out after only keep-alives for ${keepAliveMs} ms.`,
          },
      {
        at: this.#sentAt + streamMs,
        reason: `The stream had not ended after ${streamMs} ms.`,
        code: 'RESPONSE_TOO_LARGE',
      },
    ];
  }
}
