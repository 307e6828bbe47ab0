/** Measured values by name. The name includes the unit, as in "ms to reopen". */
export type Figures = Record<string, number>;

export interface Timing {
  wallMs: number;
  cpuMs: number;
}

export function computeMedian(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

/** Measures the wall time of `operation`, and this process's CPU time while it runs. */
export async function measureTime(operation: () => unknown): Promise<Timing> {
  const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
  await operation();
  const { user, system } = process.cpuUsage(startCpu);
  return { wallMs: performance.now() - startMs, cpuMs: (user + system) / 1000 };
}

/** Calls `takeSample` `sampleCount` times in sequence, and returns the median of each figure. */
export async function sampleMedians<Name extends string>(
  sampleCount: number,
  takeSample: () => Promise<Record<Name, number>>,
): Promise<Record<Name, number>> {
  const samples = [await takeSample()];
  while (samples.length < sampleCount) samples.push(await takeSample());
  // Every sample has the keys of the first one, which are exactly `Name`.
  const names = Object.keys(samples[0] ?? {}) as Name[];
  const entries = names.map((name) => [name, computeMedian(samples.map((sample) => sample[name]))]);
  return Object.fromEntries(entries);
}
