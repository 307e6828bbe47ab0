import type { ClaimedSession, ClaimReport, QueuedCommand } from '../ports/work-queue.ts';

/** A session is blocked when this many consecutive claims have expired without an append. */
export const MAX_FAILED_CLAIMS = 5;

/** Stored beside the log, because a session that crashes its worker while loading can append nothing. */
export interface ClaimCounts {
  /** The claims since the last append or release, the current one included. */
  claimCount: number;
  /** How many of the `claimCount` claims ended with a reported error instead of a crash. */
  failureCount: number;
}

export const COUNT_CHANGES: Record<ClaimReport, ClaimCounts> = {
  deferred: { claimCount: -1, failureCount: 0 },
  started: { claimCount: 1, failureCount: 0 },
  failed: { claimCount: 0, failureCount: 1 },
};

export function describeCounts({
  claimCount,
  failureCount,
}: ClaimCounts): Pick<ClaimedSession, 'crashCount' | 'isBlocked'> {
  return { crashCount: claimCount - 1 - failureCount, isBlocked: claimCount > MAX_FAILED_CLAIMS };
}

export function resetsClaimCounts({ type }: QueuedCommand): boolean {
  return type === 'unblock' || type === 'abort';
}
