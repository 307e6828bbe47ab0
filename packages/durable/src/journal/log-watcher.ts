import { type DurableEvent, SdkError } from '@longhaul/core';
import { createDeferred, onAbort } from '@longhaul/core/internal';
import type { DurableEventStore } from '../ports/event-store.ts';
import { type CallPolicy, callStore, startListening } from '../stores/store-call.ts';
import { readPages } from './read-pages.ts';

const POLL_INTERVAL_MS = 250;
/** The poll interval when the store implements `watch()`. It covers lost notifications. */
const FALLBACK_POLL_INTERVAL_MS = 5_000;

export interface LogSource {
  store: DurableEventStore;
  sessionId: string;
  /** `policy.signal` stops the watcher. */
  policy: CallPolicy;
}

/** Follows one log. Start it before reading the log, so that no append falls between that read and `followEvents`. */
export class LogWatcher {
  readonly #source: LogSource;
  #change = createDeferred();
  #unwatch: (() => void) | undefined;
  #detach: (() => void) | undefined;
  #isStopped = false;

  static async startWatching(source: LogSource): Promise<LogWatcher> {
    const { store, sessionId, policy } = source;
    const watcher = new LogWatcher(source);
    const watch = store.watch?.bind(store);
    watcher.#unwatch = watch && (await startListening(policy, () => watch(sessionId, () => watcher.#change.resolve())));
    watcher.#detach = onAbort(policy.signal, () => watcher.stopWatching());
    return watcher;
  }

  private constructor(source: LogSource) {
    this.#source = source;
  }

  stopWatching(): void {
    this.#isStopped = true;
    this.#unwatch?.();
    this.#detach?.();
    this.#change.resolve();
  }

  /**
   * Yields the events after `position` as they are appended, until the watcher stops. `onUnchanged` runs after each
   * notification or poll that finds no new event.
   */
  async *followEvents(position: number, onUnchanged?: () => Promise<void>): AsyncGenerator<DurableEvent> {
    const { store, sessionId, policy } = this.#source;
    while (await this.#waitForChange()) {
      const startPosition = position;
      for await (const events of readPages(store, sessionId, policy, { after: position })) {
        position += events.length;
        yield* events;
      }
      if (position > startPosition) continue;
      await this.#assertNotDeleted(position);
      await onUnchanged?.();
    }
  }

  /** Returns false once the watcher has stopped. */
  async #waitForChange(): Promise<boolean> {
    const { clock } = this.#source.policy;
    if (this.#isStopped) return false;
    const intervalMs = this.#unwatch ? FALLBACK_POLL_INTERVAL_MS : POLL_INTERVAL_MS;
    const cancelTimer = clock.setTimer(intervalMs, () => this.#change.resolve());
    await this.#change.promise;
    cancelTimer();
    this.#change = createDeferred();
    return !this.#isStopped;
  }

  async #assertNotDeleted(position: number): Promise<void> {
    const { store, sessionId, policy } = this.#source;
    if (position === 0) return;
    if (position <= (await callStore(policy, (signal) => store.getHeadSequence(sessionId, { signal })))) return;
    throw new SdkError('SESSION_NOT_FOUND', `Session "${sessionId}" was deleted while it was being followed.`);
  }
}
