import { join } from 'node:path';
import type { RunOptions } from '../compare.ts';
import { getProfileFlags, startNode } from '../processes.ts';
import { scaleSize } from '../scale.ts';
import { withDatabase, withTempDirectory } from '../stores.ts';
import { computeMedian, type Timing } from '../statistics.ts';
import { formatNumber, printTable } from '../table.ts';
import { FEATURES } from './catalog.ts';
import type { Feature, FeatureContext } from './feature.ts';

/** The first multiple is a warm-up. Without it, JIT compilation would inflate the 1× time and hide growth. */
const MULTIPLES = [3, 1, 10];
/** The highest time ratio at 10× the size that counts as linear, allowing for noise. */
const LINEAR_GROWTH = 13;

/** Times each chosen feature at its base size and at ten times that, and prints how its time grew. */
export async function printGrowth(only: RegExp, options: RunOptions): Promise<void> {
  const body: string[][] = [];
  for (const feature of FEATURES.filter(({ name }) => only.test(name))) {
    console.error(`Timing ${feature.name}.`);
    const row = [feature.name, `${scaleSize(feature.baseSize)} ${feature.unit}`];
    try {
      const runs: Timing[][] = [];
      while (runs.length < options.runs) runs.push(await timeOnce(feature, options));
      row.push(...formatGrowthCells(runs));
    } catch (error) {
      row.push('', '', '', '', `FAILED: ${error instanceof Error ? error.message : String(error)}`);
      process.exitCode = 1;
    }
    body.push(row);
  }
  printTable('Features', ['Feature', 'Base size', 'ms', 'ms at 10×', 'Growth', 'CPU growth', 'Note'], body);
}

function formatGrowthCells(runs: Timing[][]): string[] {
  const getMedian = (multiple: number, key: keyof Timing): number =>
    computeMedian(runs.map((run) => run[MULTIPLES.indexOf(multiple)]?.[key] ?? Number.NaN));
  const getGrowth = (key: keyof Timing): number => getMedian(10, key) / getMedian(1, key);
  const note = getGrowth('wallMs') > LINEAR_GROWTH ? 'superlinear' : '';
  return [
    formatNumber(getMedian(1, 'wallMs')),
    formatNumber(getMedian(10, 'wallMs')),
    `${formatNumber(getGrowth('wallMs'))}×`,
    `${formatNumber(getGrowth('cpuMs'))}×`,
    note,
  ];
}

/** Recursively creates a store for each of `MULTIPLES`, then times them all in one process. */
async function timeOnce(feature: Feature, options: RunOptions, contexts: FeatureContext[] = []): Promise<Timing[]> {
  const multiple = MULTIPLES[contexts.length];
  if (multiple === undefined) {
    const args = [join(import.meta.dirname, 'feature-process.ts'), feature.name, JSON.stringify(contexts)];
    const child = startNode([...getProfileFlags(options.profile, feature.name), ...args]);
    return child.receiveMessage<Timing[]>().finally(() => child.exited);
  }
  const size = scaleSize(feature.baseSize) * multiple;
  const addContext = (directory: string, databaseUrl: string): Promise<Timing[]> =>
    timeOnce(feature, options, [...contexts, { size, directory, databaseUrl, origin: options.server.origin }]);
  return withTempDirectory((directory) =>
    feature.usesPostgres ? withDatabase((url) => addContext(directory, url)) : addContext(directory, ''),
  );
}
