import { type Agent, type AgentLogger, type Clock, createSecretRedactor, SdkError } from '@longhaul/core';
import {
  createOptionsSchema,
  parseOptions,
  createPortSchema,
  positiveInteger,
  createSafeLogger,
  createSystemClock,
} from '@longhaul/core/internal';
import * as v from 'valibot';
import type { CallPolicy } from '../stores/store-call.ts';
import {
  type DurableExecutionLeaseOptions,
  type LeaseSettings,
  leaseOptionsSchema,
  resolveLeaseOptions,
} from '../lease/lease-options.ts';
import { createRateLimiter, type FleetRateLimiter } from '../rate-limits/fleet-rate-limiter.ts';
import { type RateLimit, rateLimitsSchema } from '../rate-limits/rate-limit-options.ts';
import { type FleetStorageOptions, type FleetStore, fleetOptionEntries, resolveFleetStore } from './fleet-store.ts';

export interface WorkerOptions extends FleetStorageOptions {
  /** The agents whose sessions the worker runs. Each agent needs a unique `id`. */
  agents: readonly Agent[];
  /** The maximum number of sessions that the worker runs at once. A suspended session does not count. Default 100. */
  concurrency?: number;
  /** How many sessions of one tenant all the workers of the store run at once. Give each worker the same value. Default: no limit. */
  tenantConcurrency?: number;
  /** Limits on model calls, shared by all the workers of the store. Give each worker the same list. Default: none. */
  rateLimits?: readonly RateLimit[];
  /** The lease settings. `ttlMs` is how long a crashed worker's sessions wait before another worker takes them over. */
  executionLease?: DurableExecutionLeaseOptions;
  /** How often the worker polls for expired leases, and for commands whose notification was lost. Default 1,000. */
  pollIntervalMs?: number;
  /** The deadline of each store call, and how long an unreachable store is retried. Default 15,000. */
  storeTimeoutMs?: number;
  /** Reports the worker's metrics to the global meter provider. It needs `@opentelemetry/api`. Default false. */
  openTelemetry?: boolean;
  /** Receives store errors, and reports of sessions that failed or are blocked. Default `console`. */
  logger?: AgentLogger;
  /** Default: the system clock. */
  clock?: Clock;
}

export interface WorkerSettings {
  store: FleetStore;
  agents: Map<string, Agent>;
  concurrency: number;
  tenantConcurrency: number | undefined;
  pollIntervalMs: number;
  lease: LeaseSettings;
  policy: CallPolicy;
  logger: AgentLogger;
  rateLimiter: FleetRateLimiter | undefined;
  openTelemetry: boolean;
}

const optionsSchema = createOptionsSchema({
  ...fleetOptionEntries,
  agents: v.pipe(v.array(createPortSchema<Agent>('an agent from createAgent()', 'run')), v.nonEmpty('is empty.')),
  concurrency: v.optional(positiveInteger, 100),
  tenantConcurrency: v.optional(positiveInteger),
  rateLimits: v.optional(rateLimitsSchema, []),
  openTelemetry: v.optional(v.boolean(), false),
  executionLease: v.optional(leaseOptionsSchema),
  pollIntervalMs: v.optional(positiveInteger, 1_000),
});

export function parseWorkerOptions(options: WorkerOptions): WorkerSettings {
  const parsed = parseOptions(optionsSchema, options, 'createWorker');
  const store = resolveFleetStore(parsed, 'createWorker');
  const { concurrency, tenantConcurrency, pollIntervalMs, openTelemetry, clock = createSystemClock() } = parsed;
  const logger = createSafeLogger(parsed.logger ?? console, createSecretRedactor(store.secrets?.() ?? []));
  const agents = new Map<string, Agent>();
  for (const agent of parsed.agents) {
    if (agent.id === undefined || agents.has(agent.id)) {
      throw new SdkError(
        'CONFIG_INVALID',
        `createWorker: each of "agents" needs a unique "id", by which clients address it; received ${JSON.stringify(agent.id)}.`,
      );
    }
    agents.set(agent.id, agent);
  }
  const policy = { clock, timeoutMs: parsed.storeTimeoutMs };
  const lease = resolveLeaseOptions(parsed.executionLease, policy);
  const rateLimiter = createRateLimiter({ store, policy, logger, workerId: lease.ownerId }, parsed.rateLimits);
  return {
    store,
    agents,
    concurrency,
    tenantConcurrency,
    pollIntervalMs,
    lease,
    policy,
    logger,
    rateLimiter,
    openTelemetry,
  };
}
