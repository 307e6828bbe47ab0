/** Counts of one agent's root sessions. */
export interface SessionCounts {
  agentId?: string;
  /** Sessions that have work and no live owner. */
  backlog: number;
  /** When the oldest session of the backlog became ready. */
  oldestReadyAt?: number;
  /** The earliest due timer of the backlog. */
  oldestDueAt?: number;
  /** Sessions that a live owner is running. */
  running: number;
  blocked: number;
  suspended: number;
  waiting: number;
  /** Sessions whose last request failed. */
  failed: number;
}

export interface SessionCountQuery {
  tenantId?: string;
  now: number;
  /** How many sessions to count as `suspended`, as `waiting` and as `failed`, over all agents. A store may count more. */
  maxInactiveCount: number;
}

/** For a store that can count sessions at less cost than listing them. */
export interface StatsStore {
  /** An agent may have several entries, each with some of the fields. Undefined makes the caller list the sessions. */
  countSessions?(query: SessionCountQuery): Promise<Partial<SessionCounts>[] | undefined>;
}
