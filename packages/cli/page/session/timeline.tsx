import type { VNode } from 'preact';
import type { Row } from '../../src/sessions/types.ts';
import { formatDuration } from '../../src/text/format.ts';
import { Text, Time } from '../components/text.tsx';
import { getSessionLink } from '../state/route.ts';

/** The maximum displayed length of an idle period, as a fraction of the total active time. */
const PAUSE_SHARE = 0.15;
const WAIT_KINDS: Row['kind'][] = ['wait', 'timer', 'signal'];
const KIND_LABELS: Partial<Record<Row['kind'], string>> = {
  wait: 'decision',
  timer: 'timer',
  signal: 'signal',
  step: 'step',
};

export function Timeline({ rows }: { rows: Row[] }): VNode {
  if (rows.length === 0) return <p class="empty">No request has run yet.</p>;
  const now = Date.now();
  const getOffset = createTimeScale(rows, now);
  const countByKey = new Map<string, number>();
  return (
    <ol class="timeline">
      {rows.map((row) => {
        const { kind, name, status, detail, startedAt, endedAt = now } = row;
        const baseKey = `${kind} ${row.id ?? name} ${startedAt}`;
        countByKey.set(baseKey, (countByKey.get(baseKey) ?? 0) + 1);
        const isInstant = kind === 'request' || kind === 'end' || kind === 'mark';
        const left = 100 * getOffset(startedAt);
        return (
          <li key={`${baseKey} ${countByKey.get(baseKey)}`} class={`row-${kind}`} data-status={status}>
            <details>
              <summary>
                <span class="truncate">
                  {KIND_LABELS[kind] && <small>{KIND_LABELS[kind]} </small>}
                  <b>
                    <Text value={name} />
                  </b>{' '}
                  <Text value={detail} />
                </span>
                {isInstant ? (
                  <Time at={startedAt} />
                ) : (
                  <>
                    <span class="track">
                      <i style={{ left: `${left}%`, width: `${100 * getOffset(endedAt) - left}%` }} />
                    </span>
                    <span class="duration">{describeProgress(row)}</span>
                  </>
                )}
              </summary>
              <RowDetails row={row} />
            </details>
          </li>
        );
      })}
    </ol>
  );
}

function describeProgress({ kind, status, startedAt, endedAt = startedAt }: Row): string {
  if (status === 'running' && WAIT_KINDS.includes(kind)) return 'waiting';
  return status === 'succeeded' ? formatDuration(endedAt - startedAt) : status;
}

function RowDetails({ row: { error, detail, startedAt, id, subagentId } }: { row: Row }): VNode {
  return (
    <div class="call-details">
      <p class="prose">
        <Text value={error ?? detail} />
      </p>
      <p class="meta">
        <Time at={startedAt} />
        {id && <code class="key-text">{id}</code>}
        {subagentId && <a href={getSessionLink(subagentId)}>Open the subagent</a>}
      </p>
    </div>
  );
}

/** Maps a time to 0..1. Idle periods are compressed, so that steps remain visible beside a long wait. */
function createTimeScale(rows: Row[], now: number): (at: number) => number {
  const changes = new Map<number, number>();
  for (const { kind, startedAt, endedAt = now } of rows) {
    const weight = kind === 'model' || kind === 'tool' || kind === 'step' ? 1 : 0;
    changes.set(startedAt, (changes.get(startedAt) ?? 0) + weight);
    changes.set(endedAt, (changes.get(endedAt) ?? 0) - weight);
  }
  let activeCount = 0;
  const intervals = [...changes]
    .sort(([a], [b]) => a - b)
    .map(([end, change], index, all) => {
      const interval = { end, durationMs: end - (all[index - 1]?.[0] ?? end), isActive: activeCount > 0 };
      activeCount += change;
      return interval;
    });
  const activeMs = intervals.reduce((sum, { durationMs, isActive }) => sum + (isActive ? durationMs : 0), 0);
  const maxPauseMs = Math.max(1, PAUSE_SHARE * activeMs);
  let length = 0;
  const offsets = new Map(
    intervals.map(({ end, durationMs, isActive }) => [
      end,
      (length += isActive ? durationMs : Math.min(durationMs, maxPauseMs)),
    ]),
  );
  return (at) => (offsets.get(at) ?? 0) / (length || 1);
}
