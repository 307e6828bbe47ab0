import type { CallWait } from '../../contracts/waits.ts';
import type { SessionState } from '../../state/state.ts';
import { findSignal } from '../../state/waits.ts';
import { getOperationWait, type RequestedOperation } from './operation-driver.ts';

interface AwaitedWaits {
  waits: CallWait[];
  /** The operation that was or will be ready first. */
  first?: { requested: RequestedOperation; readyAt: number };
}

/**
 * The waiting operations of one execution. Unawaited operations are stored separately, so that a loop of races takes
 * linear time.
 */
export class WaitSet {
  readonly #candidates = new Set<RequestedOperation>();
  readonly #unawaited = new Set<RequestedOperation>();
  readonly #onAwaitedAgain: () => void;

  constructor(onAwaitedAgain: () => void) {
    this.#onAwaitedAgain = onAwaitedAgain;
  }

  /** The number of operations that may be awaited. */
  get size(): number {
    return this.#candidates.size;
  }

  addWait(requested: RequestedOperation): void {
    this.#candidates.add(requested);
  }

  removeWait(requested: RequestedOperation): void {
    this.#candidates.delete(requested);
    this.#unawaited.delete(requested);
  }

  listAwaited(state: SessionState, now: number): AwaitedWaits {
    const awaited: AwaitedWaits = { waits: [] };
    for (const requested of this.#candidates) {
      const operation = requested.getState();
      if (!operation || !this.#isAwaitedOrWatch(requested)) continue;
      const wait = getOperationWait(operation);
      const readyAt = getReadyAt(state, wait, now);
      const { first, waits } = awaited;
      waits.push(wait);
      if (!first || readyAt < first.readyAt || (readyAt === first.readyAt && isPreferred(requested, first.requested)))
        awaited.first = { requested, readyAt };
    }
    return awaited;
  }

  /** Returns the operations that have lost a race. Must be called after `listAwaited`. */
  listRaceLosers(): RequestedOperation[] {
    return [...this.#unawaited].filter(({ usage }) => usage.hasLostRace);
  }

  /** If the tool does not await `requested`, moves it to `#unawaited` until its promise gets a subscriber. */
  #isAwaitedOrWatch(requested: RequestedOperation): boolean {
    const restoreWait = (): void => {
      if (!this.#unawaited.delete(requested)) return;
      this.#candidates.add(requested);
      this.#onAwaitedAgain();
    };
    if (requested.usage.isAwaitedOrWatch(restoreWait)) return true;
    this.#candidates.delete(requested);
    this.#unawaited.add(requested);
    return false;
  }
}

/**
 * Orders two waits that are ready at the same time. The wait of the later `generation` is first, because the older wait
 * may have lost a race that was not detected, as on Bun. Within a generation, the lower `index` is first.
 */
function isPreferred(left: RequestedOperation, right: RequestedOperation): boolean {
  return left.generation === right.generation ? left.index < right.index : left.generation > right.generation;
}

/** Returns the time at which `wait` was or will be satisfied, or `Infinity` if that is not known. */
function getReadyAt(state: SessionState, wait: CallWait, now: number): number {
  if (wait.kind === 'decision') return state.openDecisions.has(wait.name ?? '') ? Infinity : 0;
  if (wait.kind === 'subagent') return state.activeSubagents.has(wait.name ?? '') ? Infinity : 0;
  const signal = findSignal(state, wait);
  // A stored signal is ready even if its `sentAt` is ahead of this process's clock.
  return signal ? Math.min(signal.sentAt, now) : (wait.wakeAt ?? Infinity);
}
