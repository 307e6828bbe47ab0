import type { Usage } from './usage.ts';

/** A model call that is about to be sent. */
export interface PlannedModelCall {
  /** The provider's `id`. */
  provider: string;
  model: string;
  /** True if the provider has one session's own credentials, so that its HTTP 429 does not apply to other sessions. */
  isSessionProvider?: boolean;
  /** The estimated number of input tokens. */
  inputTokens: number;
  maxOutputTokens?: number;
}

/** How a call ended. `usage` is absent if the provider reported none, and `error` if the call succeeded. */
export interface ModelCallOutcome {
  usage?: Usage;
  error?: unknown;
}

/** The capacity that one model call may use. */
export interface RateReservation {
  /** Marks the call as received by the provider. Called when the first part of the response arrives. */
  markReceived(): void;
  /** Replaces the reserved estimate with the call's actual usage. Without `outcome`, the call was never sent. */
  settleCall(outcome?: ModelCallOutcome): void;
}

/** Delays model calls to keep them within rate limits. A worker supplies it. */
export interface RateLimiter {
  /** Resolves when the call may be sent, to undefined if no limit applies. Rejects with the reason of `signal`. */
  reserveCapacity(call: PlannedModelCall, signal: AbortSignal): Promise<RateReservation | undefined>;
}
