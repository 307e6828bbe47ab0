import { type DurableExecutionLeaseSnapshot, isSdkError } from '@longhaul/core';
import type { DurableExecutionLeaseStore } from '../ports/lease-store.ts';
import { createLeaseLostError } from '../stores/fencing.ts';
import { callStore } from '../stores/store-call.ts';
import type { LeaseSettings } from './lease-options.ts';

export interface LeaseGrant {
  snapshot: DurableExecutionLeaseSnapshot;
  /** The monotonic time just before the request was sent. */
  requestedAt: number;
}

interface ExtensionRequest {
  store: DurableExecutionLeaseStore;
  settings: LeaseSettings;
  canReacquire: () => boolean;
}

/** Acquires a lease, with retries. */
export async function requestLease(
  store: DurableExecutionLeaseStore,
  sessionId: string,
  settings: LeaseSettings,
): Promise<LeaseGrant> {
  const { clock, ownerId, ttlMs, leaseId = clock.uniqueId() } = settings;
  let lastResponse: Promise<DurableExecutionLeaseSnapshot> | undefined;
  try {
    return await callStore({ clock, timeoutMs: settings.storeTimeoutMs }, async (signal) => {
      const requestedAt = clock.monotonic();
      lastResponse = store.acquireExecutionLease(sessionId, { ownerId, leaseId, ttlMs, signal });
      return { requestedAt, snapshot: await lastResponse };
    });
  } catch (error) {
    // A lease that is granted after the deadline would block other owners until it expired.
    lastResponse?.then((lateLease) => store.releaseExecutionLease(lateLease)).catch(() => {});
    throw error;
  }
}

/** Renews `lease`, or replaces it if it has expired. Throws `DURABLE_EXECUTION_LEASE_LOST` if neither is possible. */
export async function extendLease(
  { store, settings, canReacquire }: ExtensionRequest,
  lease: DurableExecutionLeaseSnapshot,
  signal: AbortSignal,
): Promise<LeaseGrant> {
  const { clock, ttlMs } = settings;
  const requestedAt = clock.monotonic();
  try {
    return { requestedAt, snapshot: await store.renewExecutionLease(lease, { ttlMs, signal }) };
  } catch (error) {
    if (!isSdkError(error, 'DURABLE_EXECUTION_LEASE_LOST') || !canReacquire() || signal.aborted) throw error;
  }
  return { requestedAt, snapshot: await replaceLease(store, lease, ttlMs, signal) };
}

/** Acquires the lease that directly follows `expired`. Any higher token shows that another owner came in between. */
async function replaceLease(
  store: DurableExecutionLeaseStore,
  expired: DurableExecutionLeaseSnapshot,
  ttlMs: number,
  signal: AbortSignal,
): Promise<DurableExecutionLeaseSnapshot> {
  const { sessionId, ownerId } = expired;
  const fencingToken = expired.fencingToken + 1;
  // `leaseId` is identical on every retry, so that a grant whose response was lost is renewed, and it differs from the
  // lease id of every claim.
  const leaseId = `reacquired-${fencingToken}`;
  const takenOver = 'another owner has taken the session over';
  const lease = await store
    .acquireExecutionLease(sessionId, { ownerId, leaseId, ttlMs, signal })
    .catch((error: unknown) => {
      throw isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT')
        ? createLeaseLostError(sessionId, takenOver, error)
        : error;
    });
  const isSuccessor = lease.fencingToken === fencingToken;
  // Releasing the expired lease does not affect the session. It frees what the store keeps open for that lease.
  store.releaseExecutionLease(isSuccessor ? expired : lease).catch(() => {});
  if (!isSuccessor) throw createLeaseLostError(sessionId, takenOver);
  return lease;
}
