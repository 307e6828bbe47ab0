import type { Usage } from '@longhaul/core';

export type UsageDimension = 'tenantId' | 'agentId' | 'model' | 'day';

export interface UsageQuery {
  tenantId?: string;
  agentId?: string;
  /** The first day, in whole days since the epoch. */
  fromDay?: number;
  /** The exclusive end of the range, in whole days since the epoch. */
  toDay?: number;
  /** The dimensions that the rows must have. A store may sum over the others. */
  groupBy: readonly UsageDimension[];
}

export interface UsageRow {
  tenantId?: string;
  agentId?: string;
  model?: string;
  day?: number;
  usage: Usage;
}

/** Totals of the `summary.usage` of every append. Deleting a session leaves them unchanged. */
export interface UsageStore {
  /** Returns rows that sum to the matching usage, in any order. Several rows may have the same dimensions. */
  readUsage(query: UsageQuery): Promise<UsageRow[]>;
}

export function supportsUsage<Store extends object>(store: Store): store is Store & UsageStore {
  return 'readUsage' in store;
}
