// Tracks whether code still awaits a promise. A wait that lost a `Promise.race` is not awaited, so it must neither
// consume a signal nor keep its call paused.

type Callback = ((value: unknown) => unknown) | null | undefined;

interface Subscription {
  /** Set if a combinator subscribed. `Promise.race` passes the same callbacks to each of its promises. */
  sharedCallbacks?: Callback[];
  /** The promise that receives the result. */
  consumer: PromiseUsage;
}

/** How one promise is used. */
export class PromiseUsage {
  /** The number of awaits whose consumer is unknown. */
  awaitCount = 0;
  /** True if `await` or a combinator has just received the promise. Only a combinator then calls `then`. */
  mayBeCombinatorInput = false;
  /** The consumer that is assumed while this promise has no subscriptions. */
  defaultConsumer: PromiseUsage | undefined;
  subscriptions: Subscription[] = [];
  #listeners: Set<() => void> | undefined;

  /** True if a chain of subscriptions, none of which has lost a race, leads from the promise to an unknown consumer. */
  get isAwaited(): boolean {
    return this.#findUnawaitedChain() === undefined;
  }

  /** Returns true if the promise is awaited. Otherwise returns false, and calls `listener` when that may have changed. */
  isAwaitedOrWatch(listener: () => void): boolean {
    const chain = this.#findUnawaitedChain();
    for (const usage of chain ?? []) (usage.#listeners ??= new Set()).add(listener);
    return chain === undefined;
  }

  addSubscription(subscription: Subscription): void {
    this.subscriptions.push(subscription);
    this.#notifyListeners();
  }

  addUnknownConsumer(): void {
    this.awaitCount++;
    this.mayBeCombinatorInput = true;
    this.#notifyListeners();
  }

  #notifyListeners(): void {
    for (const listener of this.#listeners ?? []) listener();
    this.#listeners = undefined;
  }

  /** Returns this promise and its consumers if none of them is awaited. */
  #findUnawaitedChain(): Set<PromiseUsage> | undefined {
    const chain = new Set<PromiseUsage>([this]);
    for (const usage of chain) {
      if (usage.awaitCount > 0) return undefined;
      for (const { sharedCallbacks, consumer } of usage.subscriptions) {
        if (sharedCallbacks?.some((callback) => callback && calledCallbacks.has(callback))) continue;
        const next = consumer.#isUsed ? consumer : (consumer.defaultConsumer ?? consumer);
        if (!next.#isUsed) return undefined;
        chain.add(consumer).add(next);
      }
    }
    return chain;
  }

  get hasLostRace(): boolean {
    return this.#isUsed && !this.isAwaited;
  }

  get #isUsed(): boolean {
    return this.awaitCount > 0 || this.subscriptions.length > 0;
  }
}

/** What the engine's promise hooks report. See `promise-observer.ts`. */
export const observation: {
  /** True while the hooks are enabled and a tool's code is running. */
  isActive: boolean;
  /** True if `await` or a combinator is about to create the wrapper of a tracked promise. */
  isWrapperNext: boolean;
  /** The promise that the running job is resolving with another promise. */
  adopter?: PromiseUsage;
} = { isActive: false, isWrapperNext: false };

const usages = new WeakMap<object, PromiseUsage>();
/** The combinators' callbacks that have been called. */
const calledCallbacks = new WeakSet<object>();
let isSubscribing = false;

class TrackedPromise extends Promise<unknown> {
  static override readonly [Symbol.species] = Promise;

  static {
    // `await` and the combinators read `constructor`. If it is `Promise`, they subscribe to this promise directly.
    // Otherwise they wrap it in a new promise, whose consumer the hooks report.
    Reflect.defineProperty(TrackedPromise.prototype, 'constructor', {
      get(this: object) {
        const usage = usages.get(this);
        observation.isWrapperNext = observation.isActive && !isSubscribing && usage !== undefined;
        if (observation.isWrapperNext) return TrackedPromise;
        if (usage && !isSubscribing) usage.addUnknownConsumer();
        return Promise;
      },
    });
  }

  // oxlint-disable-next-line unicorn/no-thenable -- It overrides the method of `Promise`.
  override then(onFulfilled?: Callback, onRejected?: Callback): Promise<never> {
    const usage = trackPromise(this);
    const isCombinator = usage.mayBeCombinatorInput;
    if (isCombinator) usage.awaitCount--;
    usage.mayBeCombinatorInput = false;
    const wrapCallback = (callback: Callback): Callback =>
      callback &&
      ((value) => {
        if (isCombinator) calledCallbacks.add(callback);
        // Clears the subscriptions of the settled promise, because a long-lived promise would otherwise retain them
        // all.
        usage.subscriptions = [];
        return callback(value);
      });
    const derived = subscribeUntracked(this, wrapCallback(onFulfilled), wrapCallback(onRejected));
    const consumer = trackPromise(derived);
    consumer.defaultConsumer = observation.adopter ?? (isCombinator ? usage.defaultConsumer : undefined);
    usage.addSubscription({ sharedCallbacks: isCombinator ? [onFulfilled, onRejected] : undefined, consumer });
    // Callers use the signature of `Promise.prototype.then`, which determines the result type.
    return derived as Promise<never>;
  }
}

/** Starts to track `promise`, unless it is tracked already. Tracking does not change how the promise settles. */
export function trackPromise(promise: Promise<unknown>): PromiseUsage {
  let usage = usages.get(promise);
  if (!usage) usages.set(Object.setPrototypeOf(promise, TrackedPromise.prototype), (usage = new PromiseUsage()));
  return usage;
}

export function findPromiseUsage(promise: Promise<unknown>): PromiseUsage | undefined {
  return usages.get(promise);
}

/** Calls `then` without counting as a subscriber. */
export function subscribeUntracked(promise: Promise<unknown>, ...callbacks: Callback[]): Promise<unknown> {
  isSubscribing = true;
  try {
    return Promise.prototype.then.call(promise, callbacks[0], callbacks[1]);
  } finally {
    isSubscribing = false;
  }
}
