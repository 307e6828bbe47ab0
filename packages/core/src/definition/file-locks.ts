import type { Clock } from '../base/clock.ts';
import { SdkError } from '../base/errors.ts';
import { createDeferred, runWithDeadline } from '../base/async.ts';

/** Serializes the calls that change the same file, across all of an agent's sessions. */
export class FileLocks {
  readonly #clock: Clock;
  readonly #timeoutMs: number;
  /** By path, a promise that resolves when the last queued call has unlocked it. */
  readonly #tails = new Map<string, Promise<unknown>>();

  constructor(clock: Clock, timeoutMs = 30_000) {
    this.#clock = clock;
    this.#timeoutMs = timeoutMs;
  }

  /** Resolves with the unlock function. The call joins the queues of all `paths` atomically, which prevents deadlock. */
  async acquireLocks(paths: readonly string[], signal: AbortSignal): Promise<() => void> {
    const earlierCalls = Promise.all(paths.flatMap((path) => this.#tails.get(path) ?? []));
    const unlocked = createDeferred();
    const tail = Promise.all([earlierCalls, unlocked.promise]).then(() => {
      for (const path of paths) if (this.#tails.get(path) === tail) this.#tails.delete(path);
    });
    for (const path of paths) this.#tails.set(path, tail);

    const timeoutMs = this.#timeoutMs;
    const createTimeoutError = (): Error =>
      new SdkError(
        'TOOL_LOCK_TIMEOUT',
        `Waiting for the lock on ${paths.join(', ')} timed out after ${timeoutMs} ms (toolConcurrency.fileLockTimeoutMs), so the call did not run.`,
      );
    try {
      await runWithDeadline({ clock: this.#clock, timeoutMs, createTimeoutError, signal }, () => earlierCalls);
    } catch (error) {
      unlocked.resolve();
      throw error;
    }
    return unlocked.resolve;
  }
}
