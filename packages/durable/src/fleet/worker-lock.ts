import type { AgentLogger } from '@longhaul/core';
import type { WorkQueue } from '../ports/work-queue.ts';

/**
 * The exclusive lock of a store that admits one worker at a time. On a store without such a lock, it always counts as
 * held.
 */
export class WorkerLock {
  readonly #store: WorkQueue;
  readonly #logger: AgentLogger;
  #unlock: (() => void) | undefined;
  #isWaiting = false;

  constructor(store: WorkQueue, logger: AgentLogger) {
    this.#store = store;
    this.#logger = logger;
  }

  get isHeld(): boolean {
    return this.#unlock !== undefined || !this.#store.tryLockWorker;
  }

  /** Returns whether the lock is now held. Calls must not overlap. */
  async tryAcquire(): Promise<boolean> {
    this.#unlock ??= await this.#store.tryLockWorker?.();
    if (!this.isHeld && !this.#isWaiting)
      this.#logger.info('Another worker holds the store. This one starts when it stops.');
    this.#isWaiting = !this.isHeld;
    return this.isHeld;
  }

  release(): void {
    this.#unlock?.();
    this.#unlock = undefined;
  }
}
