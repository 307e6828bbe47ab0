import { addUsage } from '@longhaul/core/internal';
import type { UsageDimension, UsageQuery, UsageRow } from '../ports/usage-store.ts';

export const USAGE_DIMENSIONS = ['tenantId', 'agentId', 'model', 'day'] as const;

/** Usage in memory, summed by `dimensions`. */
export class UsageTable {
  readonly #dimensions: readonly UsageDimension[];
  readonly #rows = new Map<string, UsageRow>();

  constructor(dimensions: readonly UsageDimension[] = USAGE_DIMENSIONS) {
    this.#dimensions = dimensions;
  }

  /** Adds `rows`, with the tenant and agent of `owner` if it is given. */
  addRows(rows: readonly UsageRow[], owner?: Pick<UsageRow, 'tenantId' | 'agentId'>): this {
    for (const row of rows) {
      const full = owner ? { ...row, tenantId: owner.tenantId, agentId: owner.agentId } : row;
      const entries = this.#dimensions.flatMap((name) =>
        full[name] === undefined ? [] : [[name, full[name]] as const],
      );
      const key = JSON.stringify(entries);
      const total = this.#rows.get(key) ?? { ...Object.fromEntries(entries), usage: {} };
      this.#rows.set(key, { ...total, usage: addUsage(total.usage, row.usage) });
    }
    return this;
  }

  selectRows({ tenantId, agentId, fromDay = -Infinity, toDay = Infinity }: Partial<UsageQuery> = {}): UsageRow[] {
    return [...this.#rows.values()].filter(
      ({ day = 0, ...row }) =>
        (tenantId ?? row.tenantId) === row.tenantId &&
        (agentId ?? row.agentId) === row.agentId &&
        day >= fromDay &&
        day < toDay,
    );
  }
}
