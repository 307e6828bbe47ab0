import { createCallbackSchema, createOptionsSchema, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';
import type { DurableEventStore } from '../ports/event-store.ts';
import { catalogChecks } from './catalog-checks.ts';
import type { Checks } from './fixtures.ts';
import { leaseChecks } from './lease-checks.ts';
import { limiterChecks } from './limiter-checks.ts';
import { logChecks, watchChecks } from './log-checks.ts';
import { claimChecks } from './claim-checks.ts';
import { queueChecks } from './queue-checks.ts';
import { registryChecks } from './registry-checks.ts';
import { scheduleChecks } from './schedule-checks.ts';
import { snapshotChecks } from './snapshot-checks.ts';
import { tenantChecks } from './tenant-checks.ts';

const OPTIONAL_CHECKS = {
  watch: watchChecks,
  leases: leaseChecks,
  catalog: catalogChecks,
  queue: { ...queueChecks, ...claimChecks },
  registry: registryChecks,
  schedules: scheduleChecks,
  tenants: tenantChecks,
  rateLimits: limiterChecks,
  snapshots: snapshotChecks,
};

export interface ConformanceOptions {
  /** Creates an empty store for one case. If the store has `close()`, the suite calls it after the case. */
  createStore(): DurableEventStore | Promise<DurableEventStore>;
  /**
   * The optional ports that the store implements. `catalog` and `queue` need `leases`, `schedules` needs `queue`, and
   * `tenants` needs `catalog` and `queue`. Default: nothing.
   */
  features?: readonly (
    | 'watch'
    | 'leases'
    | 'catalog'
    | 'queue'
    | 'registry'
    | 'schedules'
    | 'tenants'
    | 'rateLimits'
    | 'snapshots'
  )[];
}

/** One behaviour that a store must have. `run` rejects if the store lacks that behaviour. */
export interface ConformanceCase {
  name: string;
  run: () => Promise<void>;
}

const optionsSchema = createOptionsSchema({
  createStore: createCallbackSchema<ConformanceOptions['createStore']>(),
  features: v.optional(
    v.array(
      v.picklist([
        'watch',
        'leases',
        'catalog',
        'queue',
        'registry',
        'schedules',
        'tenants',
        'rateLimits',
        'snapshots',
      ]),
    ),
    [],
  ),
});

/** The cases that every store must pass, for any test runner: `for (const { name, run } of cases) test(name, run)`. */
export function storeConformance(options: ConformanceOptions): ConformanceCase[] {
  const { createStore, features } = parseOptions(optionsSchema, options, 'storeConformance');
  // The caller says which ports the store has, and a check that calls a missing method fails.
  const groups = [logChecks, ...features.map((feature) => OPTIONAL_CHECKS[feature] as Checks<DurableEventStore>)];
  return groups.flatMap((checks) =>
    Object.entries(checks).map(([name, check]) => ({
      name,
      async run() {
        const store = await createStore();
        try {
          await check(store);
        } finally {
          if ('close' in store && typeof store.close === 'function') await store.close();
        }
      },
    })),
  );
}
