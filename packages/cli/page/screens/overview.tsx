import type { VNode } from 'preact';
import type { OverviewView } from '../../src/inspector/types.ts';
import { formatCount, formatDollars, formatDuration } from '../../src/text/format.ts';
import { BarChart, ColumnChart } from '../components/charts.tsx';
import { formatCost, formatNumber, Placeholder, Text, Time } from '../components/text.tsx';
import { useQuery } from '../state/api.ts';
import { writeStoredValue } from '../state/store.ts';
import { RowLink } from './session-list.tsx';

/** The value at which `getStats` may cap a count. */
const MAX_COUNT = 10_000;

export function OverviewScreen(): VNode {
  const { data, error } = useQuery('overview', {}, { intervalMs: 5_000 });
  return (
    <div class="page wide">
      <header>
        <h1>Overview</h1>
        <p class="meta">Charts cover the last 14 days, in UTC</p>
      </header>
      {data ? <Overview overview={data} /> : <Placeholder error={error} />}
    </div>
  );
}

function openSessionList(filter: string): void {
  writeStoredValue('filter', filter);
  writeStoredValue('search', '');
}

function Overview({ overview }: { overview: OverviewView }): VNode {
  const { counts, agents, workers, days, failures, tenants, otherTenants, usage } = overview;
  const tiles = [
    [
      'Backlog',
      counts.backlog,
      'stalled',
      counts.backlog > 0 ? `oldest ${formatDuration(counts.oldestWaitMs)}` : 'no session waits for a worker',
    ],
    ['Running', counts.running, 'running', 'held by a process'],
    ['Suspended', counts.suspended, 'suspended', 'wait for a person'],
    ['Waiting', counts.waiting, 'waiting', 'on a timer or a signal'],
    ['Blocked', counts.blocked, 'blocked', 'need an operator'],
    ['Failed', counts.failed, 'failed', 'in their last request'],
  ] as const;
  const tenantBars = [
    ...tenants.map(({ tenantId, usage }) => ({ key: `tenant ${tenantId}`, label: tenantId ?? 'No tenant', usage })),
    ...(otherTenants.count > 0
      ? [{ key: 'others', label: formatCount(otherTenants.count, 'other'), usage: otherTenants.usage }]
      : []),
  ];
  return (
    <>
      <div class="tiles">
        {tiles.map(([label, count, filter, note]) => (
          <a
            key={label}
            class="panel"
            href="#/sessions"
            data-status={count > 0 ? filter : undefined}
            onClick={() => openSessionList(filter)}
          >
            <span>{label}</span>
            <b>{`${formatNumber(count)}${count === MAX_COUNT ? '+' : ''}`}</b>
            <small>{note}</small>
          </a>
        ))}
      </div>
      <div class="grid">
        <div class="panel">
          <ColumnChart
            title={`Cost by day · ${formatCost(usage)}`}
            columns={days.map(({ day, usage }) => ({ label: day, values: { cost: usage.costUsd } }))}
            formatValue={formatDollars}
            emptyText="No cost is known."
          />
        </div>
        <div class="panel">
          <BarChart
            title="Cost by tenant"
            series="cost"
            bars={tenantBars.map(({ key, label, usage }) => ({
              key,
              label: <Text value={label} />,
              value: usage.costUsd ?? 0,
              text: formatCost(usage),
            }))}
            emptyText="No usage was reported."
          />
        </div>
        <div class="panel">
          <ColumnChart
            title={`Failed sessions by day${overview.isFailedCountPartial ? ', the latest 1,000' : ''}`}
            columns={days.map(({ day, failedCount }) => ({ label: day, values: { failed: failedCount } }))}
            formatValue={formatNumber}
            emptyText="No session has failed."
          />
        </div>
        <div class="panel">
          <BarChart
            title="Backlog by agent"
            series="input"
            bars={agents
              .filter(({ backlog }) => backlog > 0)
              .map(({ agentId = 'No id', backlog, oldestWaitMs }) => {
                const hasWorker = workers?.some((worker) => worker.agents.some(({ id }) => id === agentId)) ?? true;
                const text = `${formatNumber(backlog)} · ${hasWorker ? `oldest ${formatDuration(oldestWaitMs)}` : 'no worker'}`;
                return { key: agentId, label: agentId, value: backlog, text };
              })}
            emptyText="No session waits for a worker."
          />
        </div>
        <section class="panel" aria-label="Latest failures">
          <header>
            <h2>Latest failures</h2>
          </header>
          <div class="rows">
            {failures.length === 0 && <p class="empty">No session has failed.</p>}
            {failures.map((row) => (
              <RowLink key={row.sessionId} row={row} />
            ))}
          </div>
        </section>
        {workers && <Workers workers={workers} />}
      </div>
    </>
  );
}

function Workers({ workers }: { workers: NonNullable<OverviewView['workers']> }): VNode {
  return (
    <section class="panel" aria-label="Workers">
      <header>
        <h2>Workers</h2>
        <small>{workers.length} live</small>
      </header>
      {workers.length === 0 && <p class="empty">No worker is running.</p>}
      <ul class="records">
        {workers.map(({ id, startedAt, activeSessions, concurrency, agents }) => (
          <li key={id}>
            <p class="worker">
              <b class="truncate">{id}</b>
              <meter value={activeSessions} max={concurrency} aria-label={`Load of ${id}`} />
              <span>{`${formatNumber(activeSessions)} of ${formatNumber(concurrency)}`}</span>
            </p>
            <p class="meta">
              {agents.map((agent) => (
                <span key={agent.id}>
                  {agent.id} <code>{agent.revision ?? 'no revision'}</code>{' '}
                  {agent.fingerprint.replace('sha256:', '').slice(0, 7)}
                </span>
              ))}
              <span>
                since <Time at={startedAt} />
              </span>
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
