import { createLogRedactor } from '@longhaul/core/log';
import type { DurableEvent, SecretRedactor, TimelineTurn } from '@longhaul/sdk';
import type { FleetStore } from '@longhaul/sdk/advanced';
import type { StoredSession } from '../sessions/read.ts';
import { getRequestTimelines, getTimelineEntries, toRow } from '../sessions/rows.ts';
import { projectTranscript } from './transcript.ts';
import type { Bar, HistoryPage } from './types.ts';

/** A page starts with this many events, and grows to `MAX_PAGE_EVENTS` while its session runs. */
const INITIAL_PAGE_EVENTS = 500;
const MAX_PAGE_EVENTS = 1_200;
const MAX_PAGE_BYTES = 8 << 20;
const MAX_BARS = 60;

/** Reads the page that starts at the sequence `from`, or the last page. Its cost is independent of the log's length. */
export async function readHistoryPage(
  store: FleetStore,
  { log, statusView }: StoredSession,
  baseRedactor: SecretRedactor,
  from?: number,
): Promise<HistoryPage> {
  const { sessionId, version } = statusView;
  const readPage = async (start: number): Promise<DurableEvent[]> => {
    const sizeLimit = { maxBytes: MAX_PAGE_BYTES, onReached() {} };
    const page = await store.read(sessionId, { after: start - 1, limit: MAX_PAGE_EVENTS, sizeLimit });
    const firstIndex = start === 1 ? 0 : Math.max(0, page.findIndex(isPageBoundary));
    return page.slice(firstIndex).filter(({ sequence }) => sequence <= version);
  };
  const getLaterFrom = (page: DurableEvent[]): number | undefined => {
    const { sequence = version } = page.at(-1) ?? {};
    return sequence < version ? (page.slice(1).findLast(isPageBoundary)?.sequence ?? sequence + 1) : undefined;
  };

  let stored = await readPage(from ?? Math.max(1, version - INITIAL_PAGE_EVENTS));
  // Large payloads can end a page before the head.
  while (from === undefined && getLaterFrom(stored)) stored = await readPage(getLaterFrom(stored) ?? version);
  const events = createLogRedactor(log.state.secrets, baseRedactor).redact(stored);
  const firstSequence = events[0]?.sequence ?? 1;
  const requests = getRequestTimelines(events, statusView);
  const entries = projectTranscript(events);
  for (const entry of entries) {
    const isUnknown = statusView.unknownOutcomes.some(
      ({ toolAttemptId }) => entry.kind === 'call' && entry.toolCallId === toolAttemptId,
    );
    if (isUnknown && entry.kind === 'call') entry.status = 'unknown';
  }
  return {
    from: firstSequence,
    earlierFrom: firstSequence > 1 ? Math.max(1, firstSequence - MAX_PAGE_EVENTS + 100) : undefined,
    laterFrom: getLaterFrom(stored),
    entries,
    rows: getTimelineEntries(requests).map(toRow),
    bars: computeBars(requests.flatMap(({ turns }) => turns)),
  };
}

/** A page starts with a message or a turn, so that a call and its result are usually on the same page. */
function isPageBoundary({ type }: DurableEvent): boolean {
  return type === 'input_accepted' || type === 'turn_started';
}

function computeBars(turns: TimelineTurn[]): Bar[] {
  const width = Math.ceil(turns.length / MAX_BARS);
  const bars: Bar[] = [];
  for (let from = 0; from < turns.length; from += width) {
    const group = turns.slice(from, from + width);
    const bar: Bar = { first: from + 1, last: from + group.length };
    for (const figure of ['inputTokens', 'outputTokens', 'cacheReadTokens', 'costUsd'] as const) {
      const known = group.flatMap(({ usage }) => usage[figure] ?? []);
      if (known.length > 0) bar[figure] = known.reduce((sum, value) => sum + value) / known.length;
    }
    bars.push(bar);
  }
  return bars;
}
