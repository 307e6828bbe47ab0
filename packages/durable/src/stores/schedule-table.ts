import type { ScheduleQuery, ScheduleRecord } from '../ports/schedule-store.ts';

/** Schedule records in memory, for the stores that have no query language. */
export class ScheduleTable {
  readonly #records: Map<string, ScheduleRecord>;

  constructor(records: readonly ScheduleRecord[] = []) {
    this.#records = new Map(records.map((record) => [record.id, record]));
  }

  selectRecords({ id, tenantId, agentIds, dueBy, limit }: ScheduleQuery): ScheduleRecord[] {
    const candidates = id === undefined ? [...this.#records.values()] : [this.#records.get(id) ?? []].flat();
    return candidates
      .filter((record) => tenantId === undefined || record.tenantId === tenantId)
      .filter(({ agentId }) => agentIds?.includes(agentId) ?? true)
      .filter(({ dueAt = Infinity }) => dueBy === undefined || dueAt <= dueBy)
      .slice(0, limit)
      .map((record) => ({ ...record }));
  }

  getRevision(id: string): string | undefined {
    return this.#records.get(id)?.revision;
  }

  /** Returns the earliest `dueAt` that is later than `after`, or Infinity. */
  getNextDueAt(after: number): number {
    let earliest = Infinity;
    for (const { dueAt = Infinity } of this.#records.values()) if (dueAt > after) earliest = Math.min(earliest, dueAt);
    return earliest;
  }

  setRecord(record: ScheduleRecord): void {
    this.#records.set(record.id, { ...record });
  }

  deleteRecord(id: string): boolean {
    return this.#records.delete(id);
  }
}
