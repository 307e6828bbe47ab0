import type { Journal } from '@longhaul/core';
import type { WorkerCounters } from '../metrics/worker-counters.ts';
import type { StoreHealth } from './store-health.ts';
import type { WorkerSettings } from './worker-options.ts';

/** The dependencies that the parts of one worker share. */
export interface WorkerContext extends WorkerSettings {
  /** Opens subagents' logs, each under a lease of its own. */
  journal: Journal;
  health: StoreHealth;
  counters: WorkerCounters;
  /** Aborts when `worker.stop()` is called. */
  draining: AbortSignal;
}
