import { SdkError, type Usage } from '@longhaul/core';
import { describeType, createOptionsSchema, parseOptions, tenantIdOption } from '@longhaul/core/internal';
import * as v from 'valibot';
import { identifier } from '../option-schemas.ts';
import { supportsUsage, type UsageDimension } from '../ports/usage-store.ts';
import { callStore } from '../stores/store-call.ts';
import { USAGE_DIMENSIONS, UsageTable } from '../stores/usage-table.ts';
import type { ClientContext } from './client-context.ts';

const DAY_MS = 86_400_000;

export interface UsageOptions {
  /** Counts only this tenant's usage. Default: all tenants. */
  tenantId?: string;
  /** Counts only this agent's usage. Default: all agents. */
  agentId?: string;
  /** From the start of the UTC day that contains this time. A string is an ISO 8601 date. Default: the first day. */
  since?: Date | number | string;
  /** Up to this time, rounded up to a UTC midnight. Default: the last day. */
  until?: Date | number | string;
  /**
   * The dimensions to group by. Default: no grouping, which returns one total, or an empty array if there is no usage.
   */
  groupBy?: readonly UsageDimension[];
}

/** The usage of one group. A dimension is absent if it is not in `groupBy`, or if the sessions have no tenant or agent id. */
export interface UsageTotal {
  tenantId?: string;
  agentId?: string;
  model?: string;
  /** `YYYY-MM-DD`, in UTC. */
  day?: string;
  usage: Usage;
}

const TIME_MESSAGE = 'must be a Date, milliseconds since the epoch, or an ISO 8601 date such as "2030-01-31".';
/** Checks that the day in `text` exists in its month, because `Date` parses February 31 as a day in March. */
function hasValidDay(text: string): boolean {
  const day = text.slice(0, 10);
  return new Date(day).toJSON()?.startsWith(day);
}

const timeOption = v.optional(
  v.pipe(
    v.union(
      [
        v.date(),
        v.number(),
        v.pipe(
          v.string(),
          v.regex(/^\d{4}-\d\d-\d\d(T.+(Z|[+-]\d\d:\d\d))?$/, TIME_MESSAGE),
          v.check(hasValidDay, TIME_MESSAGE),
        ),
      ],
      TIME_MESSAGE,
    ),
    v.transform((time) => new Date(time).getTime()),
    v.finite(TIME_MESSAGE),
  ),
);
const optionsSchema = createOptionsSchema({
  tenantId: tenantIdOption,
  agentId: v.optional(identifier),
  since: timeOption,
  until: timeOption,
  groupBy: v.optional(v.array(v.picklist(USAGE_DIMENSIONS)), []),
});

/** Returns the totals, ordered by the dimensions of `groupBy`. */
export async function getUsage({ store, policy }: ClientContext, options: UsageOptions = {}): Promise<UsageTotal[]> {
  const { since, until, ...query } = parseOptions(optionsSchema, options, 'getUsage()', 'INPUT_INVALID');
  if (!supportsUsage(store)) {
    throw new SdkError(
      'CONFIG_INVALID',
      `getUsage(): "store" must implement UsageStore, as the bundled stores do; received ${describeType(store)}, which has no readUsage().`,
    );
  }
  const fromDay = since === undefined ? undefined : Math.floor(since / DAY_MS);
  const toDay = until === undefined ? undefined : Math.ceil(until / DAY_MS);
  const rows = await callStore(policy, () => store.readUsage({ ...query, fromDay, toDay }));
  const totals = new UsageTable(query.groupBy)
    .addRows(rows)
    .selectRows()
    .map(
      ({ day, ...row }): UsageTotal =>
        day === undefined ? row : { day: new Date(day * DAY_MS).toISOString().slice(0, 10), ...row },
    );
  const getSortKey = (total: UsageTotal): string => query.groupBy.map((name) => total[name]).join('\0');
  return totals.sort((a, b) => (getSortKey(a) < getSortKey(b) ? -1 : 1));
}
