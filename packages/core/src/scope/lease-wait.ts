import { sleep } from '../base/async.ts';
import type { Clock } from '../base/clock.ts';
import { isSdkError } from '../base/errors.ts';

export const DEFAULT_LEASE_TIMEOUT_MS = 300_000;
const FIRST_DELAY_MS = 10;
const MAX_DELAY_MS = 250;

export interface LeaseWaitOptions {
  /** Default `DEFAULT_LEASE_TIMEOUT_MS`. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export function isLeaseConflict(error: unknown): boolean {
  return isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT');
}

/** Calls `open` until it no longer finds another owner's lease. After `timeoutMs`, rejects with the last conflict. */
export async function retryOnLeaseConflict<T>(
  clock: Clock,
  { timeoutMs = DEFAULT_LEASE_TIMEOUT_MS, signal }: LeaseWaitOptions,
  open: () => Promise<T>,
): Promise<T> {
  const deadline = clock.monotonic() + timeoutMs;
  for (let delayMs = FIRST_DELAY_MS; ; delayMs = Math.min(delayMs * 2, MAX_DELAY_MS)) {
    try {
      return await open();
    } catch (error) {
      const remainingMs = deadline - clock.monotonic();
      if (!isLeaseConflict(error) || remainingMs <= 0) throw error;
      await sleep(clock, Math.min(delayMs, remainingMs), signal);
    }
  }
}
