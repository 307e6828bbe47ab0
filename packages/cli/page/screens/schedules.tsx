import type { Schedule } from '@longhaul/sdk';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ScheduleRequest } from '../../src/inspector/types.ts';
import { abbreviateValue, formatContent } from '../../src/text/format.ts';
import { ActionButton } from '../components/card.tsx';
import { Badge, Placeholder, RelativeTime, Text } from '../components/text.tsx';
import { postRoute, toApiError, useIsOperator, useQuery } from '../state/api.ts';
import { getSessionLink } from '../state/route.ts';
import { useStableList } from '../state/stable-list.ts';

const ACTION_LABELS = { pause: 'Pause', resume: 'Resume', trigger: 'Run now' };

export function SchedulesScreen(): VNode {
  const { data, error } = useQuery('schedules', {}, { intervalMs: 2_000 });
  const entries = useStableList(data ?? [], ({ tenantId, id }) => `${tenantId} ${id}`);
  return (
    <div class="page narrow">
      <header>
        <h1>Schedules</h1>
        <p class="meta">Times are in your time zone</p>
      </header>
      {!data && <Placeholder error={error} />}
      {data && entries.length === 0 && <p class="panel empty">No schedules.</p>}
      {entries.map(({ key, item, isPresent }) => (
        <ScheduleCard key={key} schedule={item} isDeleted={!isPresent} />
      ))}
    </div>
  );
}

function ScheduleCard({ schedule, isDeleted }: { schedule: Schedule; isDeleted: boolean }): VNode {
  const { id, agentId, tenantId, cron, timeZone, input, paused, nextRunTimes, lastRun } = schedule;
  const [result, setResult] = useState<{ status: string; text: string }>();
  const sendAction = (action: ScheduleRequest['action']): void => {
    const label = ACTION_LABELS[action];
    setResult({ status: 'sending', text: `${label}: sending…` });
    postRoute('schedule', { id, action }).then(
      () =>
        setResult({
          status: 'applied',
          text: action === 'trigger' ? `${label}: queued for a worker.` : `${label}: applied.`,
        }),
      (cause: unknown) => {
        const { isOutage, message } = toApiError(cause);
        setResult({ status: 'refused', text: `${label}: ${isOutage ? 'not confirmed' : 'refused'}. ${message}` });
      },
    );
  };
  const toggleAction = paused ? 'resume' : 'pause';
  return (
    <article class="panel schedule" aria-label={id}>
      <header>
        <h2>{id}</h2>
        <Badge status={isDeleted ? 'deleted' : paused ? 'paused' : 'active'} />
        {useIsOperator() && (
          <fieldset class="controls" disabled={isDeleted || result?.status === 'sending'}>
            {([toggleAction, 'trigger'] as const).map((action) => (
              <ActionButton key={action} onPress={() => sendAction(action)}>
                {ACTION_LABELS[action]}
              </ActionButton>
            ))}
          </fieldset>
        )}
      </header>
      <dl class="facts">
        <div>
          <dt>Next run</dt>
          <dd>{nextRunTimes[0] === undefined ? 'None while paused' : <RelativeTime at={nextRunTimes[0]} />}</dd>
        </div>
        <div>
          <dt>Last run</dt>
          <dd>
            {lastRun ? (
              <a href={getSessionLink(lastRun.sessionId)}>
                <RelativeTime at={lastRun.startedAt} />
              </a>
            ) : (
              'Never'
            )}
            {lastRun?.error && (
              <span class="command-status" data-status="refused">
                {' '}
                <Text value={lastRun.error.message} />
              </span>
            )}
          </dd>
        </div>
        <div>
          <dt>Cron</dt>
          <dd>
            <code>{cron}</code> {timeZone}
          </dd>
        </div>
        <div>
          <dt>{tenantId ? 'Agent and tenant' : 'Agent'}</dt>
          <dd>
            <Text value={tenantId ? `${agentId} · ${tenantId}` : agentId} />
          </dd>
        </div>
      </dl>
      <p class="card-status" role="status">
        {result ? (
          <span class="command-status" data-status={result.status}>
            {result.text}
          </span>
        ) : (
          <q>
            <Text value={abbreviateValue(formatContent(input), 300)} />
          </q>
        )}
      </p>
    </article>
  );
}
