import type { Clock } from '@longhaul/core';
import { isPlainData } from '@longhaul/core/internal';

interface PoolOptions<Value> {
  clock: Clock;
  /** The number of unused values that are kept. The least recently used one is closed first. */
  maxIdleCount: number;
  idleTimeoutMs: number;
  /** Must not reject. */
  closeValue?(value: Value): Promise<void>;
}

interface PoolEntry<Value> {
  value: Value;
  userCount: number;
}

/** One consumer's reference to a pooled value. */
export interface PoolReference<Value> {
  value: Value;
  /** Releases the reference. Idempotent. */
  releaseValue(): void;
}

/** Shares one value among the consumers of equal configurations, credentials included, and closes unused values. */
export class ConfigPool<Value> {
  readonly #options: PoolOptions<Value>;
  readonly #entries = new Map<string, PoolEntry<Value>>();
  /** The function that cancels the timeout of each unused entry, least recently used first. */
  readonly #idleTimers = new Map<string, () => void>();
  readonly #closings = new Set<Promise<unknown>>();
  readonly #objectIds = new WeakMap<object, number>();
  #nextObjectId = 0;

  constructor(options: PoolOptions<Value>) {
    this.#options = options;
  }

  acquireValue(config: unknown, createValue: () => Value): PoolReference<Value> {
    const key = this.#serializeConfig(config);
    const entry = this.#entries.get(key) ?? { value: createValue(), userCount: 0 };
    this.#entries.set(key, entry);
    this.#cancelIdleTimer(key);
    entry.userCount++;
    let isReleased = false;
    const releaseValue = (): void => {
      if (!isReleased && --entry.userCount === 0 && this.#entries.get(key) === entry) this.#markIdle(key);
      isReleased = true;
    };
    return { value: entry.value, releaseValue };
  }

  /** Closes every value, in use or not. The pool stays usable. */
  async closeValues(): Promise<void> {
    for (const key of this.#entries.keys()) this.#closeEntry(key);
    await Promise.all(this.#closings);
  }

  #markIdle(key: string): void {
    const { clock, idleTimeoutMs, maxIdleCount } = this.#options;
    this.#idleTimers.set(
      key,
      clock.setTimer(idleTimeoutMs, () => this.#closeEntry(key), { unref: true }),
    );
    const [oldestKey] = this.#idleTimers.keys();
    if (oldestKey !== undefined && this.#idleTimers.size > maxIdleCount) this.#closeEntry(oldestKey);
  }

  #cancelIdleTimer(key: string): void {
    this.#idleTimers.get(key)?.();
    this.#idleTimers.delete(key);
  }

  #closeEntry(key: string): void {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    this.#cancelIdleTimer(key);
    const closing = entry && this.#options.closeValue?.(entry.value);
    if (!closing) return;
    this.#closings.add(closing);
    void closing.then(() => this.#closings.delete(closing));
  }

  /** A function or a class instance can hold a credential that cannot be read, so it equals only itself. */
  #serializeConfig(value: unknown, ancestors: unknown[] = []): string {
    if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return `${JSON.stringify(value)}`;
    if (isPlainData(value) && !ancestors.includes(value)) {
      const fields = Object.entries(value).map(
        ([name, field]) => `${JSON.stringify(name)}:${this.#serializeConfig(field, [...ancestors, value])}`,
      );
      return `{${fields.join()}}`;
    }
    if (!this.#objectIds.has(value)) this.#objectIds.set(value, this.#nextObjectId++);
    return `#${this.#objectIds.get(value)}`;
  }
}
