import type { Implementation } from './implementations.ts';
import { scaleSize } from './scale.ts';
import type { Figures } from './statistics.ts';
import { measureColdStart, measureCrashRecovery, measureStoreCosts, type Trial, measureThroughput } from './trials.ts';

export type Target = {
  figure: string;
  /** The name of the Longhaul implementation that must meet the target. Default: all of them. */
  appliesTo?: string;
} & (
  | { kind: 'speedup'; atLeast: number } // Minimum speedup over the best peer.
  | { kind: 'multiple'; atMost: number; against?: string } // Maximum ratio to `against`, or to the best peer.
  | { kind: 'limit'; atMost: number }
);

export interface Workload {
  title: string;
  /** The figures shown. Peers are ranked by the first. */
  figures: [string, ...string[]];
  supportsImplementation(implementation: Implementation): boolean;
  runWorkload(trial: Trial): Promise<Figures>;
  targets: Target[];
  /** Runs once regardless of `--runs`, because its figures are deterministic counts. */
  once?: true;
}

export const isHigherBetter = (figure: string): boolean => figure === 'turns a second';

const isInMemory = ({ store }: Implementation): boolean => !store;
const isDurable = ({ store }: Implementation): boolean => Boolean(store);
const isDurableOnAnthropic = (implementation: Implementation): boolean =>
  isDurable(implementation) && implementation.protocol === 'anthropic';

const requireSpeedup = (figure: string, atLeast: number, appliesTo?: string): Target => ({
  kind: 'speedup',
  figure,
  atLeast,
  appliesTo,
});
const requireAtMost = (figure: string, atMost: number, appliesTo?: string): Target => ({
  kind: 'limit',
  figure,
  atMost,
  appliesTo,
});

function createStreamWorkload(deltas: number, pace: number, targets: Target[]): Workload {
  return {
    title: `One answer of ${deltas} deltas${pace ? `, ${pace} ms apart` : ''}`,
    figures: ['CPU µs a delta'],
    supportsImplementation: isInMemory,
    runWorkload: (trial) => measureThroughput(trial, { script: { tools: 0, text: deltas, pace } }),
    targets,
  };
}

function createLoopWorkload(tools: number, targets: Target[]): Workload {
  return {
    title: `A loop of ${tools} tool turns`,
    figures: ['CPU ms a turn', 'wall ms a turn', 'peak MB'],
    supportsImplementation: isInMemory,
    runWorkload: (trial) => measureThroughput(trial, { script: { tools, text: 5 } }),
    targets,
  };
}

function createConcurrentWorkload(sessions: number, pace: number, targets: Target[]): Workload {
  return {
    title: `${sessions} sessions at once${pace ? `, deltas ${pace} ms apart` : ''}`,
    figures: pace ? ['CPU ms a turn', 'turns a second', 'peak MB'] : ['turns a second', 'CPU ms a turn', 'peak MB'],
    supportsImplementation: isInMemory,
    runWorkload: (trial) => measureThroughput(trial, { script: { tools: 5, text: 50, pace }, sessions }),
    targets,
  };
}

export const WORKLOADS: Record<string, Workload> = {
  w1: createStreamWorkload(scaleSize(20_000), 0, [requireSpeedup('CPU µs a delta', 3)]),
  'w1-paced': createStreamWorkload(scaleSize(1000), 1, [requireSpeedup('CPU µs a delta', 2)]),
  'w2-20': createLoopWorkload(scaleSize(20), [requireSpeedup('CPU ms a turn', 3)]),
  'w2-200': createLoopWorkload(scaleSize(200), [requireSpeedup('CPU ms a turn', 5)]),
  'w2-1000': createLoopWorkload(scaleSize(1000), [requireSpeedup('CPU ms a turn', 9)]),
  w3: createConcurrentWorkload(scaleSize(500), 0, [
    requireSpeedup('turns a second', 3.5),
    { kind: 'multiple', figure: 'peak MB', atMost: 0.6 },
  ]),
  'w3-paced': createConcurrentWorkload(scaleSize(500), 20, [requireSpeedup('CPU ms a turn', 2)]),
  w4: {
    title: 'From import to the first token',
    figures: ['ms to first token', 'peak MB'],
    supportsImplementation: isInMemory,
    runWorkload: measureColdStart,
    targets: [{ kind: 'multiple', figure: 'ms to first token', against: 'baseline-sdk', atMost: 1.2 }],
  },
  'w5-loop': {
    ...createLoopWorkload(scaleSize(200), [
      requireSpeedup('wall ms a turn', 3.5, 'longhaul-jsonl'),
      requireSpeedup('wall ms a turn', 3, 'longhaul-pg'),
      requireAtMost('KB stored a turn', 3, 'longhaul-jsonl'),
    ]),
    title: `A durable loop of ${scaleSize(200)} tool turns`,
    figures: ['wall ms a turn', 'CPU ms a turn', 'MB stored', 'KB stored a turn'],
    supportsImplementation: isDurable,
  },
  'w5-concurrent': {
    ...createConcurrentWorkload(scaleSize(100), 0, [requireSpeedup('turns a second', 3.5, 'longhaul-pg')]),
    title: `${scaleSize(100)} durable sessions at once`,
    supportsImplementation: isDurable,
  },
  'w5-syncs': {
    title: 'Store cost of a tool turn',
    figures: ['syncs a turn', 'SQL round trips a turn', 'bytes a turn'],
    supportsImplementation: isDurableOnAnthropic,
    runWorkload: measureStoreCosts,
    targets: [requireAtMost('syncs a turn', 2, 'longhaul-jsonl')],
    once: true,
  },
  w6: {
    title: 'Killed inside a tool, then resumed',
    figures: ['times the effect ran'],
    supportsImplementation: isDurableOnAnthropic,
    runWorkload: measureCrashRecovery,
    targets: [requireAtMost('times the effect ran', 1)],
    once: true,
  },
};
