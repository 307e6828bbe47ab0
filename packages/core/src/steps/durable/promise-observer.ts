// JavaScript does not expose which async function awaits a promise, or which `Promise.all` contains it. V8's promise
// hooks do, so they are enabled while a durable tool's own code runs, and track only the promises that it creates.
// A link that they miss counts as awaited.
import type { HookCallbacks } from 'node:v8';
import { findPromiseUsage, observation, type PromiseUsage, trackPromise } from './tracked-promise.ts';

/** The promises whose next job runs a `then` callback. Any other job resolves its promise with another promise. */
const promisesWithCallback = new WeakSet<object>();
/**
 * The result promise of a combinator such as `Promise.all`, which is created directly before the inputs are wrapped.
 */
let combinatorResult: PromiseUsage | undefined;
let disableHooks: (() => void) | undefined;
let openScopeCount = 0;

const hooks: HookCallbacks = {
  init(promise, parent: Promise<unknown> | undefined) {
    if (!observation.isActive) return;
    const { isWrapperNext } = observation;
    observation.isWrapperNext = false;
    if (Object.getPrototypeOf(promise) !== Promise.prototype) return;
    const usage = trackPromise(promise);
    if (!isWrapperNext) {
      if (parent) promisesWithCallback.add(promise);
      else combinatorResult = usage;
      return;
    }
    // The parent of an `await`'s wrapper is the promise of the async function. A combinator's wrapper has no parent.
    const consumer = parent && findPromiseUsage(parent);
    if (consumer) return usage.addSubscription({ consumer });
    usage.addUnknownConsumer();
    if (!parent) usage.defaultConsumer = combinatorResult;
  },
  before(promise) {
    const usage = findPromiseUsage(promise);
    observation.isActive = usage !== undefined;
    if (usage && !promisesWithCallback.delete(promise)) observation.adopter = usage;
  },
  after() {
    observation.isActive = false;
    observation.adopter = undefined;
  },
};

/**
 * Calls `work`. With `isToolCode`, tracks the promises that `work` creates, and the promises that their jobs create.
 */
export function runObserved<Result>(isToolCode: boolean, work: () => Result): Result {
  const wasActive = observation.isActive;
  observation.isActive = isToolCode && disableHooks !== undefined;
  try {
    return work();
  } finally {
    observation.isActive = wasActive;
  }
}

/** Enables V8's promise hooks until no promise job is pending. Bun has no promise hooks. */
export function enablePromiseHooks(): void {
  if (process.versions.bun) return;
  // The types declare the returned function only as `Function`.
  disableHooks ??= process.getBuiltinModule('node:v8').promiseHooks.createHook(hooks) as () => void;
  openScopeCount++;
  // A tick that is scheduled by a promise job runs once no such job is left.
  queueMicrotask(() => process.nextTick(closeScope));
}

function closeScope(): void {
  if (--openScopeCount > 0) return;
  disableHooks?.();
  disableHooks = combinatorResult = undefined;
}
