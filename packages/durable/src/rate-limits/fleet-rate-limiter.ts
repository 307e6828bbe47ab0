import { SdkError } from '@longhaul/core';
import {
  describeType,
  type ModelCallOutcome,
  type PlannedModelCall,
  type RateLimiter,
  type RateReservation,
  toErrorInfo,
} from '@longhaul/core/internal';
import { supportsRateLimits } from '../ports/limiter-store.ts';
import { AdmissionQueue, type LimiterContext } from './admission-queue.ts';
import type { RateLimit } from './rate-limit-options.ts';
import { TokenEstimator } from './token-estimator.ts';

/** The pause after a 429 that has no `Retry-After`. */
const DEFAULT_PAUSE_MS = 1_000;
const MAX_WARNINGS = 20;
/** A provider is assumed to have received a call after this time, even if it has not begun to respond. */
const MAX_TRANSIT_MS = 10_000;

/** Returns undefined if `limits` is empty, so that a model call then costs nothing extra. */
export function createRateLimiter(
  { store, ...context }: Omit<LimiterContext, 'store'> & { store: object },
  limits: readonly RateLimit[],
): FleetRateLimiter | undefined {
  if (limits.length === 0) return undefined;
  if (supportsRateLimits(store)) return new FleetRateLimiter({ ...context, store }, limits);
  throw new SdkError(
    'CONFIG_INVALID',
    `createWorker: "rateLimits" needs a "store" that has swapLimiterRecord(); received ${describeType(store)}, which does not.`,
  );
}

/** Keeps the model calls of all the workers of a store within `rateLimits`. */
export class FleetRateLimiter implements RateLimiter {
  readonly #context: LimiterContext;
  /** The limits that name a model come first, so that each such model has its own estimator. */
  readonly #entries: { limit: RateLimit; estimator: TokenEstimator }[];
  readonly #warnings = new Set<string>();
  readonly #queues = new Map<string, AdmissionQueue>();

  constructor(context: LimiterContext, limits: readonly RateLimit[]) {
    this.#context = context;
    this.#entries = limits
      .toSorted((a, b) => Number(a.model === undefined) - Number(b.model === undefined))
      .map((limit) => ({ limit, estimator: new TokenEstimator() }));
    for (const provider of new Set(limits.map((limit) => limit.provider))) {
      const ownLimits = limits.filter((limit) => limit.provider === provider);
      this.#queues.set(provider, new AdmissionQueue(context, provider, ownLimits));
    }
  }

  async reserveCapacity(call: PlannedModelCall, signal: AbortSignal): Promise<RateReservation | undefined> {
    const entries = this.#entries.filter(
      ({ limit }) => limit.provider === call.provider && (limit.model ?? call.model) === call.model,
    );
    const [queue, estimator] = [this.#queues.get(call.provider), entries[0]?.estimator];
    if (!queue || !estimator) {
      this.#warnOfUnlimitedCall(call);
      return undefined;
    }
    const limits = entries.map(({ limit }) => limit);
    for (const limit of limits) assertCallFits(call, limit);
    const maxTokens = Math.min(...limits.map(({ tokensPerMinute = Infinity }) => tokensPerMinute));
    const estimateTokens = (): number => {
      const { input, output } = estimator.predictUsage(call);
      return Math.min(maxTokens, input + output);
    };
    const admission = await queue.waitForAdmission(limits, estimateTokens, signal);

    const { clock } = this.#context.policy;
    let receivedAt: number | undefined;
    const markReceived = (): number => (receivedAt ??= Math.min(clock.now(), admission.at + MAX_TRANSIT_MS));
    const settleSentCall = ({ usage = {}, error }: ModelCallOutcome): void => {
      const [now, inputAt] = [clock.now(), markReceived()];
      const failure = error === undefined ? undefined : toErrorInfo(error);
      const isRejected = failure?.failureClass === 'rate_limited';
      if (!failure) estimator.recordUsage(call, usage);
      const { inputTokens = isRejected ? 0 : call.inputTokens } = usage;
      const { outputTokens = failure ? 0 : estimator.predictUsage(call).output } = usage;
      queue.updateWindows(limits, (window) => {
        // Usage moves to the latest time at which the provider can have counted it, so that it never expires here first.
        window.addUsage(admission.at, { requests: -1, tokens: -admission.tokens });
        window.addUsage(inputAt, { requests: 1, tokens: inputTokens });
        window.addUsage(now, { requests: 0, tokens: outputTokens });
        if (isRejected && !call.isSessionProvider) window.pauseUntil(now + (failure.retryAfterMs ?? DEFAULT_PAUSE_MS));
      });
    };
    return {
      markReceived,
      settleCall: (outcome) => (outcome ? settleSentCall(outcome) : queue.refundAdmission(limits, admission)),
    };
  }

  /** Returns the number of calls that wait on this worker, by provider. */
  countWaitingCalls(): [provider: string, count: number][] {
    return [...this.#queues].map(([provider, queue]) => [provider, queue.waitingCount]);
  }

  /** Resolves when the usage of the calls that have ended is stored. */
  async flushUpdates(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((queue) => queue.flushUpdates()));
  }

  /**
   * Logs a warning for a call that no `rateLimits` entry matches, to expose a misspelt entry. Entries cannot be
   * validated at creation, because a session can choose an arbitrary model.
   */
  #warnOfUnlimitedCall({ provider, model }: PlannedModelCall): void {
    const message = `No "rateLimits" entry matches provider "${provider}" and model "${model}", so its calls are not limited.`;
    if (this.#warnings.has(message) || this.#warnings.size >= MAX_WARNINGS) return;
    this.#warnings.add(message);
    this.#context.logger.warn(message);
  }
}

function assertCallFits({ model, inputTokens }: PlannedModelCall, limit: RateLimit): void {
  if (inputTokens <= (limit.tokensPerMinute ?? Infinity)) return;
  throw new SdkError(
    'RATE_LIMIT_TOO_LOW',
    `A call to model "${model}" has about ${inputTokens} input tokens, and can never fit the "rateLimits" entry ` +
      `${JSON.stringify(limit)}. Raise its "tokensPerMinute", or set the agent's "maxContextTokens" below it.`,
    { failureClass: 'permanent' },
  );
}
