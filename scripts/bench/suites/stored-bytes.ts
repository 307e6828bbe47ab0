// The size of a store after 10,000 requests on one session, beside LangGraph's. A database is measured as it is, with its
// indexes and dead rows.
import { type Route, runTrial, STORE_LABELS } from '../long-session-trials.ts';
import { scaleSize } from '../scale.ts';
import { withStore } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

const BYTE_SHARE = "share of LangGraph's bytes";

export default async function* measureStoredBytes(context: SuiteContext): AsyncGenerator<Measurement> {
  const requestCount = scaleSize(10_000);
  const measureBytes = (kind: 'dir' | 'postgres', route: Route): Promise<number> =>
    withStore(kind, async (store) => {
      await runTrial(context, store, route, { warmUpCount: 0, messageCount: requestCount - 1 });
      return store.getSizeBytes();
    });
  const peerBytes = await measureBytes('postgres', 'langgraph');
  yield { name: `LangGraph, ${requestCount} requests`, figures: { 'MB stored': peerBytes / 1e6 } };
  for (const kind of ['dir', 'postgres'] as const) {
    const byteCount = await measureBytes(kind, 'run');
    yield {
      name: STORE_LABELS[kind],
      figures: { 'MB stored': byteCount / 1e6, [BYTE_SHARE]: byteCount / peerBytes },
      limits: { [BYTE_SHARE]: 0.2 },
    };
  }
}
