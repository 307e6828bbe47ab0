import type { Clock } from '@longhaul/core';
import type { Random } from './random.ts';

export const EPOCH_MS = Date.UTC(2030, 0, 1);

interface Task {
  at: number;
  run: (() => void) | undefined;
}

/** Virtual time. It runs one task, lets every promise job finish, and then jumps to the next. */
export class Scheduler {
  now = 0;
  /** The latest time that any process has read from its wall clock. */
  latestWallTime = 0;
  /** Sorted by descending time. Tasks with equal times run in insertion order. */
  readonly #tasks: Task[] = [];
  #ids = 0;

  /** Returns a function that cancels the task. */
  schedule(delayMs: number, run: () => void): () => void {
    const task: Task = { at: this.now + Math.ceil(delayMs), run };
    this.#tasks.splice(this.#tasks.findLastIndex(({ at }) => at > task.at) + 1, 0, task);
    return () => (task.run = undefined);
  }

  /** Runs tasks until `done()` is true, and returns false if that takes more than `withinMs`. */
  async runUntil(done: () => boolean, withinMs: number): Promise<boolean> {
    const deadline = this.now + withinMs;
    for (;;) {
      // From inside a promise job, the next tick comes only once no such job is left.
      await new Promise((resolve) => process.nextTick(resolve));
      if (done()) return true;
      let task = this.#tasks.pop();
      while (task && !task.run) task = this.#tasks.pop();
      if (!task || task.at > deadline) {
        if (task) this.#tasks.push(task);
        return false;
      }
      this.now = task.at;
      task.run?.();
    }
  }

  uniqueId(): string {
    return `x${++this.#ids}`;
  }
}

/** The clock of one process. Its timers and inputs are delayed while it is frozen, and dropped once it is killed. */
export class SimulatedProcess {
  readonly name: string;
  readonly clock: Clock;
  alive = true;
  /** The offset of the process's wall clock. */
  skewMs: number;
  /** Timers that are set and have not fired. */
  timers = 0;
  readonly #scheduler: Scheduler;
  #wakesAt = { timer: 0, input: 0 };

  constructor(name: string, scheduler: Scheduler, random: Random, skewMs = 0) {
    this.name = name;
    this.skewMs = skewMs;
    this.#scheduler = scheduler;
    this.clock = {
      now: () => {
        const time = EPOCH_MS + this.skewMs + scheduler.now;
        if (time > scheduler.latestWallTime) scheduler.latestWallTime = time;
        return time;
      },
      monotonic: () => scheduler.now,
      setTimer: (delayMs, callback) => this.#setTimer(delayMs, callback),
      defer: (callback) => this.#setTimer(0, callback),
      random: () => random.nextFloat(),
      uniqueId: () => scheduler.uniqueId(),
    };
  }

  /** Schedules an external input, such as a network response. */
  deliverLater(delayMs: number, callback: () => void): void {
    this.#scheduleTask('input', delayMs, callback);
  }

  /** Calls `callback` now or, if the process is frozen, when it resumes. */
  runWhenAwake(callback: () => void): void {
    if (this.#wakesAt.input > this.#scheduler.now) this.deliverLater(0, callback);
    else if (this.alive) callback();
  }

  /** `timersFirst` selects whether overdue timers or delayed inputs run first when the process resumes. */
  freezeProcess(forMs: number, timersFirst: boolean): void {
    const at = Math.max(this.#wakesAt.timer, this.#scheduler.now + forMs);
    this.#wakesAt = { timer: timersFirst ? at : at + 1, input: timersFirst ? at + 1 : at };
  }

  #setTimer(delayMs: number, callback: () => void): () => void {
    let set = true;
    const clearTimer = (): void => {
      if (set) this.timers--;
      set = false;
      cancel();
    };
    const cancel = this.#scheduleTask('timer', delayMs, () => {
      clearTimer();
      callback();
    });
    this.timers++;
    return clearTimer;
  }

  #scheduleTask(kind: 'timer' | 'input', delayMs: number, callback: () => void): () => void {
    const runCallback = (): void => {
      const frozenMs = this.#wakesAt[kind] - this.#scheduler.now;
      if (frozenMs > 0) cancel = this.#scheduler.schedule(frozenMs, runCallback);
      else if (this.alive) callback();
    };
    let cancel = this.#scheduler.schedule(delayMs, runCallback);
    return () => cancel();
  }
}
