import {
  type DurableEvent,
  projectTimeline,
  type RequestTimeline,
  type TimelineMark,
  type TimelineStep,
} from '@longhaul/sdk';
import { abbreviateValue, abbreviateArguments, formatContent, formatCount, formatUsage } from '../text/format.ts';
import type { Row, SessionStatusView } from './types.ts';

export type Entry =
  | { at: number; kind: 'request' | 'end'; request: RequestTimeline }
  | { at: number; kind: 'step'; step: TimelineStep }
  | { at: number; kind: 'mark'; mark: TimelineMark };

/** Projects a contiguous range of a log. The range may begin inside a request. */
export function getRequestTimelines(events: DurableEvent[], statusView: SessionStatusView): RequestTimeline[] {
  const { requests } = projectTimeline([...createRequestPrefix(events), ...events], { capturePayloads: true });
  const last = requests.at(-1);
  // A crash is logged only at the next takeover. Until then, it is inferred from the absence of a lease.
  const includesHead = events.at(-1)?.sequence === statusView.version;
  if (!includesHead || statusView.status !== 'stalled' || last?.status !== 'running') return requests;
  if (last.marks.at(-1)?.kind !== 'crash') last.marks.push({ kind: 'crash', at: statusView.updatedAt });
  for (const step of last.steps) {
    if (step.status !== 'running' || !['model', 'tool', 'step'].includes(step.kind)) continue;
    Object.assign(step, { status: 'interrupted', endedAt: statusView.updatedAt });
  }
  return requests;
}

/** Returns the events that would have opened the request inside which `events` begin, if they begin inside one. */
function createRequestPrefix(events: DurableEvent[]): DurableEvent[] {
  const first = events.find(({ type }) => type === 'request_accepted' || type === 'turn_started');
  if (first?.type !== 'turn_started') return [];
  const envelope = { ...first, recordedAt: events[0]?.recordedAt ?? first.recordedAt };
  return [
    { ...envelope, type: 'request_accepted', data: { inputId: '' } },
    { ...envelope, type: 'request_started', data: {} },
  ];
}

/** Returns the entries of `requests` in time order. Redact an entry before passing it to `toRow`. */
export function getTimelineEntries(requests: RequestTimeline[]): Entry[] {
  return requests.flatMap(({ steps, marks, ...rest }): Entry[] => {
    const request = { ...rest, steps: [], marks: [], turns: [] };
    const body = [
      ...steps.map((step): Entry => ({ at: step.startedAt, kind: 'step', step })),
      // Within one millisecond, the marks in `STARTS` sort before steps, and the others after.
      ...marks.map((mark): Entry => ({ at: mark.at + (STARTS.has(mark.kind) ? -0.25 : 0), kind: 'mark', mark })),
    ].sort((a, b) => a.at - b.at);
    const end: Entry[] = request.endedAt === undefined ? [] : [{ at: request.endedAt, kind: 'end', request }];
    return [{ at: request.startedAt, kind: 'request', request }, ...body, ...end];
  });
}

const STARTS = new Set<TimelineMark['kind']>(['takeover', 'resumed', 'steer']);

export function toRow(entry: Entry): Row {
  if (entry.kind === 'step') {
    const { kind, name, status, startedAt, endedAt, id } = entry.step;
    const detail = abbreviateValue(describeStep(entry.step));
    const row = { kind, id, name, status, startedAt, endedAt, detail, error: entry.step.error?.message };
    return kind === 'subagent' ? { ...row, subagentId: id } : row;
  }
  if (entry.kind === 'mark') {
    const { kind, at } = entry.mark;
    const detail = abbreviateValue(describeMark(entry.mark));
    const error = 'error' in entry.mark ? entry.mark.error.message : undefined;
    return { kind: 'mark', name: kind.replace('_', ' '), status: kind, detail, error, startedAt: at, endedAt: at };
  }
  const { kind, at, request } = entry;
  const moment = { kind, status: request.status, startedAt: at, endedAt: at };
  if (kind === 'request')
    return { ...moment, name: 'request', detail: abbreviateValue(formatContent(request.input ?? '(continued)')) };
  const totals = `${formatCount(request.turnCount, 'turn')}, ${formatUsage(request.usage)}`;
  return {
    ...moment,
    name: request.status,
    error: request.error?.message,
    detail: abbreviateValue(request.error?.message ?? request.stopReason ?? totals),
  };
}

function describeStep(step: TimelineStep): string {
  if (step.error) return step.error.message;
  switch (step.kind) {
    case 'model':
    case 'subagent':
      return step.usage?.totalTokens === undefined ? '' : formatUsage(step.usage);
    case 'tool':
      return step.reconciled ? 'reconciled' : abbreviateArguments(step.input ?? {});
    case 'wait':
      return (step.outcome ?? step.decisionKind).replaceAll('_', ' ') + (step.actorId ? ` by ${step.actorId}` : '');
    case 'step':
      return step.reconciled ? 'reconciled' : '';
    case 'timer':
    case 'signal':
      return (
        step.outcome?.replace('_', ' ') ??
        (step.wakeAt === undefined
          ? ''
          : `until ${new Date(step.wakeAt).toISOString().slice(0, 19).replace('T', ' ')} UTC`)
      );
    case 'compaction':
      return '';
  }
}

function describeMark(mark: TimelineMark): string {
  switch (mark.kind) {
    case 'crash':
      return 'its process stopped';
    case 'takeover':
    case 'resumed':
      return mark.ownerId ? `by ${mark.ownerId}` : '';
    case 'blocked':
      return mark.error.message;
    case 'steer':
      return formatContent(mark.input ?? '');
    case 'guardrail':
      return `${mark.stage}: ${mark.action}`;
    case 'limit':
      return `${mark.limit} of ${mark.maximum}`;
    default:
      return '';
  }
}
