import { type DurableExecutionLeaseSnapshot, type ExecutionFence, SdkError } from '@longhaul/core';
import type { LeaseRequest } from '../ports/lease-store.ts';

/** A session's lease state, as read inside the store's transaction. */
export interface LeaseState {
  sessionId: string;
  /** The last token that was granted, or 0. */
  lastToken: number;
  live: DurableExecutionLeaseSnapshot | null;
}

export function isSameLease(lease: ExecutionFence | null | undefined, fence: ExecutionFence): boolean {
  return lease?.leaseId === fence.leaseId && lease.fencingToken === fence.fencingToken;
}

export function createLeaseConflictError({ sessionId, ownerId, expiresAt }: DurableExecutionLeaseSnapshot): SdkError {
  return new SdkError(
    'DURABLE_EXECUTION_LEASE_CONFLICT',
    `Session "${sessionId}" is held by ${ownerId} until ${new Date(expiresAt).toISOString()}. Call close() or ` +
      'suspendForHandoff() in that process. If it has exited without closing the session, wait until the lease expires.',
  );
}

export function createLeaseLostError(
  sessionId: string,
  reason = 'it expired, was released or was taken over',
  cause?: unknown,
): SdkError {
  return new SdkError(
    'DURABLE_EXECUTION_LEASE_LOST',
    `The lease on session "${sessionId}" is lost: ${reason}. Open the session again to continue.`,
    { cause },
  );
}

/** Throws if the session has a live lease other than the one that `request` identifies. */
export function assertNoOtherOwner({ live }: LeaseState, { ownerId, leaseId }: LeaseRequest): void {
  if (live && (live.ownerId !== ownerId || live.leaseId !== leaseId)) throw createLeaseConflictError(live);
}

/**
 * Returns the lease that `request` obtains at the time `now`. A session's first token exceeds `getTokenFloor()`, the
 * highest token of any deleted session, so tokens never repeat when a session id is reused.
 */
export function grantLease(
  state: LeaseState,
  request: LeaseRequest,
  now: number,
  getTokenFloor: () => number,
): DurableExecutionLeaseSnapshot {
  assertNoOtherOwner(state, request);
  const { sessionId, lastToken, live } = state;
  const { ownerId, leaseId, ttlMs } = request;
  const fencingToken = live ? lastToken : (lastToken || getTokenFloor()) + 1;
  return { sessionId, ownerId, leaseId, fencingToken, expiresAt: now + ttlMs };
}

/** Throws unless a writer with `fence`, which may be absent, is allowed to write. */
export function assertFence({ sessionId, lastToken, live }: LeaseState, fence: ExecutionFence | undefined): void {
  if (fence && !isSameLease(live, fence)) throw createLeaseLostError(sessionId);
  if (!fence && lastToken > 0) {
    throw new SdkError(
      'DURABLE_EXECUTION_LEASE_REQUIRED',
      `Session "${sessionId}" has been leased before, so an append needs the "executionFence" of a live lease.`,
    );
  }
}

export function assertHead(sessionId: string, head: number, expected: number): void {
  if (head === expected) return;
  throw new SdkError(
    'DURABLE_SEQUENCE_CONFLICT',
    `The log of session "${sessionId}" ends at event ${head}, not ${expected} ("expectedLastSequence"). Open the session again to continue.`,
  );
}
