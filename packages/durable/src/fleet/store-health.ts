import type { AgentLogger, ErrorInfo } from '@longhaul/core';
import { getErrorMessage, toErrorInfo } from '@longhaul/core/internal';
import { toStoreError } from '../stores/store-call.ts';

/** Records whether a worker's store calls fail, and logs the first error of each outage. */
export class StoreHealth {
  error: ErrorInfo | undefined;
  readonly #logger: AgentLogger;
  readonly #draining: AbortSignal;

  /** Errors are ignored once `draining` has aborted. */
  constructor(logger: AgentLogger, draining: AbortSignal) {
    this.#logger = logger;
    this.#draining = draining;
  }

  /** Runs `task` and records its failure. The caller repeats it at the next poll. */
  async reportFailure(task: () => Promise<void>): Promise<void> {
    try {
      await task();
    } catch (error) {
      this.recordError(error);
    }
  }

  recordError(error: unknown): void {
    if (this.#draining.aborted) return;
    if (!this.error) this.#logger.warn(`The worker cannot use its store: ${getErrorMessage(error)}`);
    this.error = toErrorInfo(toStoreError(error));
  }

  recordSuccess(): void {
    this.error = undefined;
  }
}
