import type { ExecutionContext, ToolProgress } from '@longhaul/core';
import { createSystemClock, sleep } from '@longhaul/core/internal';
import type { ToolHost } from './tool-host.ts';

/** A shorter delay is spent in this process, so that a short task does not suspend its request. */
const MIN_DURABLE_DELAY_MS = 10_000;

/** One execution of a durable tool of a server in revision 2026-07-28. */
export interface DurableCall {
  host: ToolHost;
  context: ExecutionContext;
  onProgress(progress: ToolProgress): void;
}

/** Waits for `delayMs` as one logged operation, so that a replay does not wait again. */
export function waitForDelay({ context }: DurableCall, delayMs: number): Promise<unknown> {
  if (delayMs >= MIN_DURABLE_DELAY_MS) return context.sleep({ durationMs: delayMs });
  return context.runStep('delay', ({ signal }) => sleep(createSystemClock(), delayMs, signal), {
    sideEffect: 'pure',
    timeoutMs: 2 * MIN_DURABLE_DELAY_MS,
  });
}
