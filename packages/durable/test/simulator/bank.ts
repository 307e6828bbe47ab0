import type { ExecutionContext, SideEffect } from '@longhaul/core';
import type { World } from './world.ts';

/** The external system that tools act on. It reports a violation for each repeated effect. */
export class Bank {
  /** By operation, the idempotency key of the call that performed it. */
  readonly effects = new Map<string, string>();
  /** Requests that have been sent and have not arrived. */
  inFlight = 0;
  readonly #world: World;
  readonly #lowestToken = new Map<string, number>();

  constructor(world: World) {
    this.#world = world;
  }

  /** Returns false if the operation is fenced. An idempotent operation may repeat, but only under the same key. */
  performEffect(
    operation: string,
    sideEffect: SideEffect,
    { idempotencyKey: key, executionFence }: ExecutionContext,
  ): boolean {
    if (sideEffect === 'pure' || (sideEffect === 'idempotent' && this.effects.get(operation) === key)) return true;
    const world = this.#world;
    const allowed = (executionFence?.fencingToken ?? 0) >= (this.#lowestToken.get(operation) ?? 0);
    world.addTraceLine('bank', () => `${allowed ? 'performs' : 'refuses'} ${operation} for ${key}`);
    world.countCoverage(allowed ? 'effect: performed' : 'effect: fenced off');
    if (!allowed) return false;
    if (this.effects.has(operation)) world.reportViolation('an effect was repeated', `${operation}, by ${key}`);
    this.effects.set(operation, key);
    return true;
  }

  /** Refuses the operation from now on to any owner with a lower token. */
  fenceOwner(operation: string, token: number): void {
    this.#lowestToken.set(operation, Math.max(token, this.#lowestToken.get(operation) ?? 0));
  }
}
