import { hostname } from 'node:os';
import { type Clock, SdkError } from '@longhaul/core';
import { createOptionsSchema, parseOptions, positiveInteger, createSystemClock } from '@longhaul/core/internal';
import * as v from 'valibot';
import { DEFAULT_STORE_TIMEOUT_MS } from '../stores/store-call.ts';
import { clockOption, identifier } from '../option-schemas.ts';

/** The name of a process that holds leases. */
export type WorkerId = string;

/** Checks that `name` can be the `ownerId` of a lease. */
export function WorkerId(name: string): WorkerId {
  return parseOptions(identifier, name, 'WorkerId');
}

export interface DurableExecutionLeaseOptions {
  /** Appears in listings and in lease conflict errors. Default: the host's name and the process id. */
  ownerId?: WorkerId;
  /**
   * With `ownerId`, the identity of one acquisition, which two live workers must never share. Default: a new unique id.
   */
  leaseId?: string;
  /** How long a lease outlives its last heartbeat. Default 30,000. */
  ttlMs?: number;
  /** The interval between lease renewals. Must be less than `ttlMs`. Default: a third of `ttlMs`. */
  heartbeatIntervalMs?: number;
  /** The deadline of each lease call. Default 15,000, and never more than the session's store deadline. */
  storeTimeoutMs?: number;
  /** Default: the system clock. */
  clock?: Clock;
}

export type LeaseSettings = Required<Omit<DurableExecutionLeaseOptions, 'leaseId'>> & { leaseId?: string };

export const leaseOptionsSchema = createOptionsSchema({
  ownerId: v.optional(identifier),
  leaseId: v.optional(identifier),
  ttlMs: v.optional(positiveInteger, 30_000),
  heartbeatIntervalMs: v.optional(positiveInteger),
  storeTimeoutMs: v.optional(positiveInteger),
  clock: clockOption,
});

/** Applies defaults. `journalPolicy` has the clock and the store deadline of the journal that uses the lease. */
export function resolveLeaseOptions(
  options: DurableExecutionLeaseOptions = {},
  journalPolicy?: { clock: Clock; timeoutMs: number },
): LeaseSettings {
  const parsed = parseOptions(leaseOptionsSchema, options, 'executionLease');
  const {
    ttlMs,
    heartbeatIntervalMs = Math.ceil(ttlMs / 3),
    storeTimeoutMs = journalPolicy?.timeoutMs ?? DEFAULT_STORE_TIMEOUT_MS,
  } = parsed;
  if (heartbeatIntervalMs >= ttlMs) {
    throw new SdkError(
      'CONFIG_INVALID',
      `executionLease: "heartbeatIntervalMs" (${heartbeatIntervalMs}) must be under "ttlMs" (${ttlMs}).`,
    );
  }
  return {
    ownerId: parsed.ownerId ?? `${hostname()}:${process.pid}`,
    leaseId: parsed.leaseId,
    ttlMs,
    heartbeatIntervalMs,
    storeTimeoutMs: Math.min(storeTimeoutMs, journalPolicy?.timeoutMs ?? storeTimeoutMs),
    clock: parsed.clock ?? journalPolicy?.clock ?? createSystemClock(),
  };
}
