import type { Cron } from './cron.ts';
import type { ScheduleState } from './types.ts';

/** An occurrence that is processed later than this counts as missed. */
const MISSED_AFTER_MS = 60_000;
const MAX_BACKLOG_RANGES = 1_000;
const OUTBOX_RETRY_MS = 1_000;
const MIN_RECHECK_MS = 100;
const MAX_RECHECK_MS = 30_000;

/** Applies `catchUp` and `overlap` to the occurrences up to `now`, and starts the oldest one if none is running. */
export function advanceSchedule(state: ScheduleState, cron: Cron, now: number, isRunning: boolean): ScheduleState {
  const advanced = enqueueDueOccurrences(state, cron, now, isRunning);
  const [oldest, ...later] = advanced.backlog;
  if (isRunning || !oldest) return advanced;
  const from = cron.getNext(oldest.from);
  const backlog = from < oldest.to ? [{ from, to: oldest.to }, ...later] : later;
  const key = new Date(oldest.from).toISOString().replaceAll(/[-:]|\.\d+/g, '');
  return startOccurrence({ ...advanced, backlog }, { key, scheduledAt: oldest.from, startedAt: now });
}

function enqueueDueOccurrences(state: ScheduleState, cron: Cron, now: number, isRunning: boolean): ScheduleState {
  const { nextRunAt, backlog, definition } = state;
  if (nextRunAt === undefined || nextRunAt > now) return state;
  const to = cron.getNext(now);
  const from = definition.catchUp === 'all' ? nextRunAt : cron.getLatest(now);
  const isMissed = now - from > MISSED_AFTER_MS;
  const overlaps = definition.overlap === 'skip' && (isRunning || backlog.length > 0);
  // With `all`, missed occurrences run one after another even if `overlap` is `skip`, which would drop all but one.
  const isDropped = isMissed && definition.catchUp !== 'latest' ? definition.catchUp === 'none' : overlaps;
  const last = backlog.at(-1);
  const extended = last?.to === from ? backlog.with(-1, { from: last.from, to }) : [...backlog, { from, to }];
  return { ...state, nextRunAt: to, backlog: isDropped ? backlog : extended.slice(0, MAX_BACKLOG_RANGES) };
}

/** Puts an occurrence's command in the outbox. Its ids derive from `key`, so posting it again has no effect. */
export function startOccurrence(
  state: ScheduleState,
  { key, ...times }: { key: string; scheduledAt: number; startedAt: number },
): ScheduleState & Required<Pick<ScheduleState, 'lastRun'>> {
  const { id, agentId, tenantId, title, metadata, input, sessionId = `${id}-${key}` } = state.definition;
  const commandId = `schedule_${id}_${key}`;
  const inputId = `input_${commandId}`;
  const target = { sessionId, agentId, tenantId };
  return {
    ...state,
    lastRun: { sessionId, commandId, inputId, ...(tenantId && { tenantId }), ...times },
    outbox: {
      target,
      command: { type: 'input', commandId, inputId, content: input, priority: 'later', tenantId, title, metadata },
    },
  };
}

/** Returns when a worker must next process the schedule, or undefined if never. */
export function getDueAt({ nextRunAt, backlog, lastRun, outbox }: ScheduleState, now: number): number | undefined {
  const times = nextRunAt === undefined ? [] : [nextRunAt];
  // The writer posts the outbox at once. This retry time applies only if the writer crashes before posting.
  if (outbox) times.push(now + OUTBOX_RETRY_MS);
  if (backlog.length > 0) {
    const runningMs = now - (lastRun?.startedAt ?? now);
    times.push(now + Math.min(MAX_RECHECK_MS, Math.max(MIN_RECHECK_MS, runningMs / 4)));
  }
  return times.length > 0 ? Math.ceil(Math.min(...times)) : undefined;
}
