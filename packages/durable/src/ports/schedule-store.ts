/** A schedule as a store keeps it. */
export interface ScheduleRecord {
  id: string;
  agentId: string;
  /** The schedule's tenant, which `ScheduleQuery.tenantId` filters on. A store need not return this field. */
  tenantId?: string;
  /** A unique value that changes with every write. */
  revision: string;
  /**
   * When a worker must next process the schedule, in milliseconds since the epoch. Absent while there is nothing to do.
   */
  dueAt?: number;
  /** JSON text that the store does not interpret. */
  body: string;
}

export interface ScheduleQuery {
  id?: string;
  tenantId?: string;
  agentIds?: readonly string[];
  /** Only records whose `dueAt` is at or before this time. */
  dueBy?: number;
  /** Default: all. */
  limit?: number;
}

/** Storage for schedules, with compare-and-swap writes. */
export interface ScheduleStore {
  /** Returns the matching records, in any order. */
  readSchedules(query: ScheduleQuery): Promise<ScheduleRecord[]>;
  /**
   * Durably stores `record` if the stored revision is `expectedRevision` (undefined: if there is no record), and
   * returns whether it did.
   */
  writeSchedule(record: ScheduleRecord, expectedRevision: string | undefined): Promise<boolean>;
  /** Returns whether the schedule existed. */
  deleteSchedule(id: string): Promise<boolean>;
}

export function supportsSchedules<Store extends object>(store: Store): store is Store & ScheduleStore {
  return 'writeSchedule' in store && typeof store.writeSchedule === 'function';
}
