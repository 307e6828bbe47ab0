import type { Usage } from '@longhaul/core';
import { addUsage, createOptionsSchema, parseOptions, tenantIdOption } from '@longhaul/core/internal';
import { readSessionCounts, type SessionStats, sumSessionCounts } from '../metrics/session-stats.ts';
import type { SessionCounts } from '../ports/stats-store.ts';
import { supportsUsage } from '../ports/usage-store.ts';
import { type RegisteredAgent, supportsRegistry, type WorkerRecord } from '../ports/worker-registry.ts';
import { callStore } from '../stores/store-call.ts';
import type { ClientContext } from './client-context.ts';
import { getUsage } from './get-usage.ts';

export interface AgentStats extends SessionStats {
  /** Absent for the sessions of agents that have no `id`. */
  agentId?: string;
  /** The tokens and cost of the current UTC day. */
  usage: Usage;
}

/** A live worker, as of its last heartbeat. */
export interface WorkerStats extends Omit<WorkerRecord, 'agents' | 'maxFormat'> {
  agents: Pick<RegisteredAgent, 'id' | 'revision' | 'fingerprint'>[];
}

/** The totals over `agents`, and the workers. */
export interface FleetStats extends Omit<AgentStats, 'agentId'> {
  /** The agents that have a counted session or usage, by id. */
  agents: AgentStats[];
  /** The live workers. Empty if the stats are filtered by `tenantId`. */
  workers: WorkerStats[];
  /** The number of requests that `workers` have taken over from a dead owner. */
  takeovers: number;
}

const MAX_INACTIVE_COUNT = 10_000;
const filterSchema = createOptionsSchema({ tenantId: tenantIdOption });

export async function getStats(context: ClientContext, filter: { tenantId?: string } = {}): Promise<FleetStats> {
  const { tenantId } = parseOptions(filterSchema, filter, 'getStats()', 'INPUT_INVALID');
  const { store, policy } = context;
  const now = policy.clock.now();
  const [counts, usageTotals, registry] = await Promise.all([
    callStore(policy, () => readSessionCounts(store, { tenantId, now, maxInactiveCount: MAX_INACTIVE_COUNT })),
    supportsUsage(store) ? getUsage(context, { tenantId, since: now, groupBy: ['agentId'] }) : [],
    tenantId === undefined && supportsRegistry(store) ? callStore(policy, () => store.readRegistry()) : undefined,
  ]);
  const usageByAgent = new Map(usageTotals.map(({ agentId, usage }) => [agentId, usage]));
  const countsByAgent = new Map<string | undefined, Partial<SessionCounts>[]>();
  for (const { agentId } of [...counts, ...usageTotals]) countsByAgent.set(agentId, []);
  for (const entry of counts) countsByAgent.get(entry.agentId)?.push(entry);
  const workers = (registry?.workers ?? []).map(toWorkerStats);
  return {
    ...sumSessionCounts(counts, now),
    usage: [...usageByAgent.values()].reduce(addUsage, {}),
    agents: [...countsByAgent.keys()]
      .sort((a = '', b = '') => (a < b ? -1 : 1))
      .map((agentId) => ({
        agentId,
        ...sumSessionCounts(countsByAgent.get(agentId) ?? [], now),
        usage: usageByAgent.get(agentId) ?? {},
      })),
    workers,
    takeovers: workers.reduce((sum, { takeoverCount }) => sum + takeoverCount, 0),
  };
}

function toWorkerStats({ agents, maxFormat: _maxFormat, ...worker }: WorkerRecord): WorkerStats {
  return { ...worker, agents: agents.map(({ id, revision, fingerprint }) => ({ id, revision, fingerprint })) };
}
