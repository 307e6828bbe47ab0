import { EXIT } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { estimateEventCount, readSession } from '../sessions/read.ts';
import { getTimelineEntries, getRequestTimelines, toRow } from '../sessions/rows.ts';
import type { Row } from '../sessions/types.ts';
import { getNextSteps, printStep, STATUS_STYLES } from '../terminal/next-steps.ts';
import { type Style, applyStyle, type Span } from '../text/output.ts';
import { formatCount, formatDateTime, formatDuration, formatUsage } from '../text/format.ts';
import { DEFAULT_LIMIT, parseIntegerFlag } from '../flags.ts';

export async function showSession(invocation: Invocation): Promise<number> {
  const { out, flags } = invocation;
  const limit = parseIntegerFlag(flags, 'limit') ?? (flags.json ? Infinity : DEFAULT_LIMIT);
  const session = await readSession(invocation.reader, invocation.operand, { eventCount: estimateEventCount(limit) });
  const { statusView } = session;
  const { totals } = session.projection;
  const requests = getRequestTimelines(session.events, statusView);
  const entries = getTimelineEntries(requests);
  const timeline = out.redact(entries.slice(-limit)).map(toRow);
  const next = getNextSteps(invocation, statusView);
  if (flags.json) {
    const requestSummaries = requests.map(({ turns: _turns, steps: _steps, marks: _marks, ...row }) => row);
    out.printJson({ ...statusView, requests: requestSummaries, timeline, next });
    return EXIT.done;
  }

  const { sessionId, status, agentId, ownerId, parentSessionId, updatedAt, usage, queuedInputs } = statusView;
  const fields = {
    title: statusView.title,
    tenant: statusView.tenantId,
    agent: agentId,
    parent: parentSessionId,
    owner: ownerId,
    updated: formatDateTime(updatedAt),
    usage: `${formatCount(totals.requests, 'request')}, ${formatCount(totals.turns, 'turn')}, ${formatUsage(usage)}`,
    queued: queuedInputs > 0 ? formatCount(queuedInputs, 'input') : undefined,
  };
  out.printLine(applyStyle('bold', sessionId), '  ', applyStyle(STATUS_STYLES[status], status));
  out.printTable(Object.entries(fields).flatMap(([name, value]) => (value ? [[applyStyle('dim', name), value]] : [])));
  out.printLine();
  const hidden = entries.length - timeline.length;
  const omitted =
    (session.events[0]?.sequence ?? 1) > 1 ? 'earlier rows' : hidden > 0 && formatCount(hidden, 'earlier row');
  if (omitted) out.printLine(applyStyle('dim', `… ${omitted}. Raise --limit to see them.`));
  out.printTable(timeline.map(toCells));
  for (const step of next) printStep(out, step);
  return EXIT.done;
}

function toCells({ kind, name, status, startedAt, endedAt, ...row }: Row): Span[] {
  const detail = row.error ?? row.detail;
  const time = applyStyle('dim', formatDateTime(startedAt));
  const style = getStatusStyle(status);
  if (kind === 'request') return [time, applyStyle('bold', name), '', detail];
  if (kind === 'end' || kind === 'mark') {
    return [time, applyStyle(style, name), '', applyStyle('dim', detail)];
  }
  const elapsed = formatDuration((endedAt ?? Date.now()) - startedAt);
  const state = kind === 'wait' && status === 'running' ? 'waiting' : status;
  const label = status === 'interrupted' ? state : `${state} ${elapsed}`;
  const outcome = status === 'succeeded' ? elapsed : applyStyle(style, label);
  return [time, `  ${kind} ${name}`, outcome, applyStyle('dim', detail)];
}

function getStatusStyle(status: string): Style {
  if (status === 'succeeded') return 'green';
  return /failed|interrupted|crash|blocked/.test(status) ? 'red' : 'yellow';
}
