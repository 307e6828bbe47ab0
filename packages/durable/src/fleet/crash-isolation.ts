import type { Clock } from '@longhaul/core';
import { createDeferred, type Deferred } from '@longhaul/core/internal';
import { getStartedAttempts, type SessionState } from '@longhaul/core/log';

/** One crash is an ordinary takeover, as after a SIGKILL, and must not slow the recovery. */
const MIN_SUSPECT_CRASH_COUNT = 2;
/**
 * The group size for each crash count from `MIN_SUSPECT_CRASH_COUNT` on. At a higher count, a suspected session runs
 * alone.
 */
const GROUP_SIZES = [Infinity, 8];
/**
 * How long a worker waits for its other runs to hand off, and how long one group of suspected sessions suspends its
 * claims.
 */
const ISOLATION_TIMEOUT_MS = 30_000;

/** The evidence that a session crashes its workers. */
export interface CrashHistory {
  /** The number of consecutive worker crashes during which the session was running and made no progress. */
  crashCount: number;
  wasInToolCall?: boolean;
}

export interface IsolatedRun {
  startHandoff(options: { timeoutMs?: number }): void;
}

interface Suspect extends CrashHistory {
  turn: Deferred<void>;
}

/** Reads the history from the log of a session that has just been opened. */
export function getCrashHistory(state: SessionState): CrashHistory {
  const crashCount = state.request?.phase === 'running' ? state.request.takeovers + 1 : 0;
  return { crashCount, wasInToolCall: crashCount > 0 && getStartedAttempts(state).length > 0 };
}

export function isSuspect({ crashCount }: CrashHistory): boolean {
  return crashCount >= MIN_SUSPECT_CRASH_COUNT;
}

/**
 * Runs the sessions that are suspected of repeated crashes in groups, lowest crash count first, with no other run on
 * the worker. Groups shrink as the crash count grows, so a session is blocked only if it crashes a worker while it runs
 * alone.
 */
export class CrashIsolation {
  readonly #clock: Clock;
  readonly #onResume: () => void;
  /** Maps each run that is not waiting for admission to whether it has started its work. */
  readonly #activeRuns = new Map<IsolatedRun, boolean>();
  readonly #suspects = new Map<IsolatedRun, Suspect>();
  /** The admitted suspects that have not yet made progress. */
  readonly #group = new Set<IsolatedRun>();
  #hasTimedOut = false;
  #cancelTimeout: (() => void) | undefined;

  /** `onResume` is called when `isExclusive` becomes false. */
  constructor(clock: Clock, onResume: () => void) {
    this.#clock = clock;
    this.#onResume = onResume;
  }

  /** While `isExclusive` is true, the worker must not claim sessions. */
  get isExclusive(): boolean {
    return this.#suspects.size + this.#group.size > 0 && !this.#hasTimedOut;
  }

  addRun(run: IsolatedRun): void {
    this.#activeRuns.set(run, false);
  }

  /**
   * Records that `run` is about to start its work. `run` is handed off if suspected sessions need exclusive use of the
   * worker.
   */
  markStarted(run: IsolatedRun): void {
    this.#activeRuns.set(run, true);
    if (this.isExclusive && !this.#group.has(run)) run.startHandoff({});
  }

  /** Resolves when the run's group is admitted, or when `admitRun` is called. */
  waitForTurn(run: IsolatedRun, history: CrashHistory): Promise<void> {
    const turn = createDeferred();
    this.#suspects.set(run, { ...history, turn });
    this.#activeRuns.delete(run);
    if (this.#group.delete(run) && this.#group.size === 0) this.#resetTimeout();
    this.#admitNextGroup();
    return turn.promise;
  }

  /** Adds a waiting run to the current group. Does nothing for any other run. */
  admitRun(run: IsolatedRun): void {
    this.#suspects.get(run)?.turn.resolve();
    if (!this.#suspects.delete(run)) return;
    this.#group.add(run);
    this.addRun(run);
  }

  markProgress(run: IsolatedRun): void {
    if (!this.#group.delete(run) || this.#group.size > 0) return;
    this.#resetTimeout();
    this.#admitNextGroup();
  }

  removeRun(run: IsolatedRun): void {
    this.#activeRuns.delete(run);
    if (this.#group.has(run)) this.markProgress(run);
    else if (this.#suspects.size > 0) this.#admitNextGroup();
  }

  #admitNextGroup(): void {
    if (this.#group.size > 0) return;
    if (this.#suspects.size === 0) {
      this.#resetTimeout();
      return this.#onResume();
    }
    // A run that is still opening may be a suspect too, so it is awaited instead of handed off.
    for (const [run, hasStarted] of this.#activeRuns) if (hasStarted) run.startHandoff({});
    if (this.#activeRuns.size === 0 || this.#hasTimedOut) {
      this.#resetTimeout();
      for (const run of selectGroup(this.#suspects)) this.admitRun(run);
    }
    this.#cancelTimeout ??= this.#clock.setTimer(ISOLATION_TIMEOUT_MS, () => {
      this.#hasTimedOut = true;
      // The other suspects keep waiting for a slow group, so that a late crash cannot count against them.
      if (this.#group.size > 0) this.#onResume();
      else this.#admitNextGroup();
    });
  }

  #resetTimeout(): void {
    this.#cancelTimeout?.();
    this.#cancelTimeout = undefined;
    this.#hasTimedOut = false;
  }
}

/**
 * Selects suspects of the lowest rank. A session that was in a tool call ranks higher, because it was running host
 * code.
 */
function selectGroup(suspects: Map<IsolatedRun, CrashHistory>): IsolatedRun[] {
  const getRank = ({ crashCount, wasInToolCall }: CrashHistory): number => crashCount * 2 + (wasInToolCall ? 1 : 0);
  const lowest = [...suspects.values()].reduce((a, b) => (getRank(b) < getRank(a) ? b : a));
  const runs = [...suspects].filter(([, history]) => getRank(history) === getRank(lowest)).map(([run]) => run);
  return runs.slice(0, GROUP_SIZES[lowest.crashCount - MIN_SUSPECT_CRASH_COUNT] ?? 1);
}
