// The cost of one more message on a session of 1,000 requests, beside LangGraph.
import { appendHistory, ROUTE_LABELS, runTrial, STORE_LABELS, toFigures } from '../long-session-trials.ts';
import { scaleSize } from '../scale.ts';
import { withStore } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

const CPU_SHARE = "share of LangGraph's CPU";
const TARGETS = [
  ['dir', 'run', 1 / 3],
  ['postgres', 'run', 1 / 3],
  ['postgres', 'fleet', 1 / 2],
] as const;

export default async function* measureLongSessions(context: SuiteContext): AsyncGenerator<Measurement> {
  const requestCount = scaleSize(1_000);
  const peer = await withStore('postgres', async (store) => {
    await runTrial(context, store, 'langgraph', { warmUpCount: 0, messageCount: requestCount - 1 });
    return runTrial(context, store, 'langgraph');
  });
  yield { name: `LangGraph, ${requestCount} requests`, figures: toFigures(peer) };
  for (const [kind, route, maxShare] of TARGETS) {
    const cost = await withStore(kind, async (store) => {
      await appendHistory(store, requestCount);
      return runTrial(context, store, route);
    });
    yield {
      name: `${ROUTE_LABELS[route]}, ${STORE_LABELS[kind]}`,
      figures: { ...toFigures(cost), [CPU_SHARE]: cost.cpuMs / peer.cpuMs },
      limits: { [CPU_SHARE]: maxShare },
    };
  }
}
