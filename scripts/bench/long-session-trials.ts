// The shared trial of the long-session suites: one session with a context window of 8,000 tokens, in a separate
// process.
import { join } from 'node:path';
import { createAgent, type DurableEvent, type DurableEventStore, type ModelProvider } from 'longhaul';
import { AGENT_OPTIONS, openStore } from './measured/implementations/longhaul-long-session.js';
import { DELTA } from './measured/shared/fixture.js';
import { createMessage, REPLY_WORDS, SESSION_ID } from './measured/shared/long-session-fixture.js';
import { startNode } from './processes.ts';
import type { Figures } from './statistics.ts';
import type { Store } from './stores.ts';
import type { SuiteContext } from './suite.ts';

const MEASURED_MESSAGES = 300;
const EVENTS_PER_BULK_APPEND = 200;

/** The peer, or one of the interfaces through which Longhaul receives a message. */
export type Route = 'langgraph' | 'run' | 'fleet' | 'ag-ui' | 'use-chat';

export const ROUTE_LABELS: Record<Route, string> = {
  langgraph: 'LangGraph',
  run: 'agent.run',
  fleet: 'worker and client',
  'ag-ui': 'AG-UI',
  'use-chat': 'useChat',
};
export const STORE_LABELS = { dir: 'JSONL', postgres: 'PostgreSQL' };

export interface Cost {
  /** The wall time of the first message. */
  firstMs: number;
  cpuMs: number;
  readKb: number;
  peakMb: number;
}

/**
 * Sends one message, then `warmUpCount` messages, then `messageCount` measured messages, and returns their mean cost.
 */
export function runTrial(
  { origin, peerDirectory = '' }: SuiteContext,
  { location }: Store,
  route: Route,
  { warmUpCount = MEASURED_MESSAGES, messageCount = MEASURED_MESSAGES } = {},
): Promise<Cost> {
  const [implementation, directory] =
    route === 'langgraph' ? [route, peerDirectory] : ['longhaul', join(import.meta.dirname, 'measured')];
  const settings = { origin, store: location, implementation, route, warmUpCount, messageCount };
  const child = startNode([join(directory, 'long-session.js'), JSON.stringify(settings)], { timeoutMs: 900_000 });
  return child.receiveMessage<Cost>().finally(() => child.exited);
}

export function toFigures({ cpuMs, readKb, peakMb }: Cost): Figures {
  return { 'CPU ms': cpuMs, 'kB read': readKb, 'peak MB': peakMb };
}

/** Writes the log of `requestCount` real requests in large appends, because a sync for each commit would take hours. */
export async function appendHistory({ location }: Store, requestCount: number): Promise<void> {
  const store = openStore({ dir: location?.dir, url: location?.url });
  let pending: DurableEvent[] = [];
  let isLastRequest = false;
  const bufferedStore: DurableEventStore = {
    read: async () => [],
    getHeadSequence: async () => 0,
    async append(sessionId, events, { summary }) {
      pending.push(...events);
      if (pending.length < EVENTS_PER_BULK_APPEND && !isLastRequest) return;
      await store.append(sessionId, pending, { expectedLastSequence: (pending[0]?.sequence ?? 1) - 1, summary });
      pending = [];
    },
  };
  const provider: ModelProvider = {
    id: 'anthropic',
    generate: async () => ({ content: [{ type: 'text', text: DELTA.repeat(REPLY_WORDS) }], finishReason: 'stop' }),
  };
  const agent = createAgent({ ...AGENT_OPTIONS, provider, durableEventStore: bufferedStore });
  const session = await agent.createSession({ sessionId: SESSION_ID });
  for (let index = 0; index < requestCount; index++) {
    isLastRequest = index === requestCount - 1;
    await session.send(createMessage(index));
    for await (const event of session.stream()) if (event.type === 'error') throw new Error(event.message);
  }
  await session.close();
  await store.close();
}
