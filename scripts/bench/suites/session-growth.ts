// How the cost of one more message changes from 1,000 to 100,000 requests, through each interface.
import {
  appendHistory,
  type Cost,
  type Route,
  ROUTE_LABELS,
  runTrial,
  STORE_LABELS,
  toFigures,
} from '../long-session-trials.ts';
import { scaleSize } from '../scale.ts';
import { withStore } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

const MAX_GROWTH = 1.5;
const SHORT_REQUEST_COUNT = 1_000;
const CONFIGURATIONS: readonly (readonly ['dir' | 'postgres', readonly Route[]])[] = [
  ['dir', ['run']],
  ['postgres', ['run', 'fleet', 'ag-ui', 'use-chat']],
];

export default async function* measureSessionGrowth(context: SuiteContext): AsyncGenerator<Measurement> {
  const longCount = Math.max(2_000, scaleSize(100_000));
  for (const [kind, routes] of CONFIGURATIONS) {
    yield* await withStore(kind, (shortStore) =>
      withStore(kind, async (longStore) => {
        await appendHistory(shortStore, SHORT_REQUEST_COUNT);
        await appendHistory(longStore, longCount);
        const { firstMs, peakMb } = await runTrial(context, longStore, 'run', { warmUpCount: 0, messageCount: 1 });
        const name = `${STORE_LABELS[kind]}, opening ${longCount} requests without a snapshot`;
        const measurements: Measurement[] = [{ name, figures: { ms: firstMs, 'peak MB': peakMb } }];
        for (const route of routes) {
          // At the same time, so that both see the same load on the machine.
          const [short, long] = await Promise.all([
            runTrial(context, shortStore, route),
            runTrial(context, longStore, route),
          ]);
          measurements.push(
            compareCosts(`${ROUTE_LABELS[route]}, ${STORE_LABELS[kind]}, ${longCount} requests`, short, long),
          );
        }
        return measurements;
      }),
    );
  }
}

function compareCosts(name: string, short: Cost, long: Cost): Measurement {
  const growth = {
    'growth of CPU': long.cpuMs / short.cpuMs,
    'growth of reads': long.readKb / short.readKb,
    'growth of memory': long.peakMb / short.peakMb,
  };
  const limits = Object.fromEntries(Object.keys(growth).map((figure) => [figure, MAX_GROWTH]));
  return { name, figures: { ...toFigures(long), ...growth }, limits };
}
