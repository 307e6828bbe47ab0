import { vi } from 'vitest';

/** Retries `check` until it stops throwing. The timeout is long, so that a loaded machine does not fail the test. */
export function waitUntil<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 30_000, interval: 10 });
}
