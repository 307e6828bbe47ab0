import type { DurableExecutionLeaseSnapshot } from '@longhaul/core';
import type { StoreCallOptions } from './event-store.ts';

export interface LeaseRequest extends StoreCallOptions {
  ownerId: string;
  /** A request with the `ownerId` and `leaseId` of the live lease renews that lease, under the same token. */
  leaseId: string;
  ttlMs: number;
}

/** Leases, kept by the event store itself so that each append can check its fence in the same transaction. */
export interface DurableExecutionLeaseStore {
  /**
   * Grants a lease whose fencing token is the session's previous one plus 1. Tokens must also keep increasing after the
   * session is deleted. Throws `DURABLE_EXECUTION_LEASE_CONFLICT` while another lease is live.
   */
  acquireExecutionLease(sessionId: string, request: LeaseRequest): Promise<DurableExecutionLeaseSnapshot>;
  /** Throws `DURABLE_EXECUTION_LEASE_LOST` if the lease has expired, been released or been taken over. */
  renewExecutionLease(
    lease: DurableExecutionLeaseSnapshot,
    options: StoreCallOptions & { ttlMs: number },
  ): Promise<DurableExecutionLeaseSnapshot>;
  /** Does nothing to the session if the lease is no longer the session's current lease. */
  releaseExecutionLease(lease: DurableExecutionLeaseSnapshot, options?: StoreCallOptions): Promise<void>;
  /** Returns the live lease, if there is one, without writing to the store. */
  getExecutionLease(sessionId: string, options?: StoreCallOptions): Promise<DurableExecutionLeaseSnapshot | null>;
}

export function supportsLeases<Store extends object>(store: Store): store is Store & DurableExecutionLeaseStore {
  return 'acquireExecutionLease' in store && typeof store.acquireExecutionLease === 'function';
}
