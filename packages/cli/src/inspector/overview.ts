import { addUsage } from '@longhaul/core/internal';
import type { Usage } from '@longhaul/sdk';
import { findSessions } from '../sessions/list.ts';
import type { RequestContext } from './context.ts';
import type { OverviewView } from './types.ts';

const DAY_MS = 86_400_000;
const DAY_COUNT = 14;
const MAX_FAILURES = 1_000;
const LISTED_FAILURE_COUNT = 8;
const LISTED_TENANT_COUNT = 10;

/** Returns the fleet's statistics. A user with a tenant scope gets only that tenant's statistics, and no workers. */
export async function readOverview({
  reader,
  readClient,
  access: { tenantId },
}: RequestContext): Promise<OverviewView> {
  const toDay = (at: number): string => new Date(at).toISOString().slice(0, 10);
  const days = Array.from({ length: DAY_COUNT }, (_, index) => toDay(Date.now() - (DAY_COUNT - 1 - index) * DAY_MS));
  const [stats, totals, failed] = await Promise.all([
    readClient.getStats({ tenantId }),
    readClient.getUsage({ tenantId, since: days[0], groupBy: ['day', 'tenantId'] }),
    findSessions(reader, { tenantId, status: 'failed', limit: MAX_FAILURES }),
  ]);
  const sumUsage = (rows: { usage: Usage }[]): Usage => rows.map(({ usage }) => usage).reduce(addUsage, {});
  const usageByTenant = new Map<string | undefined, Usage>();
  for (const row of totals) usageByTenant.set(row.tenantId, addUsage(usageByTenant.get(row.tenantId) ?? {}, row.usage));
  const tenants = Array.from(usageByTenant, ([id, usage]) => ({ tenantId: id, usage })).sort(
    (a, b) =>
      (b.usage.costUsd ?? 0) - (a.usage.costUsd ?? 0) || (b.usage.totalTokens ?? 0) - (a.usage.totalTokens ?? 0),
  );
  const otherTenants = tenants.slice(LISTED_TENANT_COUNT);
  const { workers, agents, backlog, oldestWaitMs, running, suspended, waiting, blocked } = stats;
  return {
    counts: { backlog, oldestWaitMs, running, suspended, waiting, blocked, failed: stats.failed },
    agents: agents.map(({ agentId, backlog, oldestWaitMs }) => ({ agentId, backlog, oldestWaitMs })),
    workers: tenantId === undefined ? workers : undefined,
    days: days.map((day) => ({
      day,
      usage: sumUsage(totals.filter((row) => row.day === day)),
      failedCount: failed.sessions.filter(({ updatedAt }) => toDay(updatedAt) === day).length,
    })),
    isFailedCountPartial: failed.hasMore,
    failures: failed.sessions.slice(0, LISTED_FAILURE_COUNT),
    usage: sumUsage(totals),
    tenants: tenants.slice(0, LISTED_TENANT_COUNT),
    otherTenants: { count: otherTenants.length, usage: sumUsage(otherTenants) },
  };
}
