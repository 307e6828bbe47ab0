import type { SessionSummary } from '@longhaul/core';
import { type ClaimRequest, WAKE_TOPIC, WORK_TOPIC } from '../ports/work-queue.ts';
import { type EntryFilter, FairQueues, type QueueEntry } from './fair-queues.ts';

/** The fields of a session that determine when a worker may claim it. */
export interface WorkState {
  summary: SessionSummary;
  commandCount: number;
  /** True if `isAnswer` is true for a pending command. */
  hasAnswer: boolean;
  updatedAt: number;
}

/** The queues are rebuilt when their entry count exceeds twice the number of current entries by this allowance. */
const STALE_ENTRY_ALLOWANCE = 1_000;

export function hasWork({ summary, commandCount }: WorkState): boolean {
  return summary.parentSessionId === undefined && (summary.runnable || commandCount > 0);
}

/** Returns the topic and message that tell workers about a released session, if it has work now or later. */
export function getReleaseNotice(sessionId: string, state: WorkState): [topic: string, message: string] | undefined {
  if (hasWork(state)) return [WORK_TOPIC, sessionId];
  return state.summary.wakeAt === undefined ? undefined : [WAKE_TOPIC, String(state.summary.wakeAt)];
}

/** Returns the earliest of `times`, or undefined if all are Infinity. */
export function getEarliestTime(...times: number[]): number | undefined {
  const earliest = Math.min(...times);
  return earliest === Infinity ? undefined : earliest;
}

/** An in-memory index of the sessions that have work or a lease. Await `loadHeapLibrary()` before a query. */
export class WorkIndex {
  /** The unleased sessions that are ready or have a timer. */
  readonly #entries = new Map<string, QueueEntry>();
  /** The tenant of each leased session that a claim took, and undefined for the other leased sessions. */
  readonly #leases = new Map<string, string | undefined>();
  /** Built from `#entries` by the first query, so that a process which never claims does not maintain it. */
  #queues: FairQueues | undefined;
  #nextOrder = 0;

  listLeasedIds(): string[] {
    return [...this.#leases.keys()];
  }

  markLeased(sessionId: string): void {
    this.#entries.delete(sessionId);
    if (!this.#leases.has(sessionId)) this.#leases.set(sessionId, undefined);
  }

  /** Records the state of a session that has no live lease. Without `state`, removes the session. */
  updateSession(sessionId: string, state?: WorkState, route?: string): void {
    const previous = this.#entries.get(sessionId);
    this.#leases.delete(sessionId);
    this.#entries.delete(sessionId);
    if (!state) return;
    const { agentId, parentSessionId, tenantId, runnable, wakeAt, format = 1 } = state.summary;
    const isTimer = !hasWork(state);
    const position = previous && !previous.isTimer && !isTimer ? previous : undefined;
    const timeMs = isTimer ? wakeAt : (position?.timeMs ?? state.updatedAt);
    if (agentId === undefined || parentSessionId !== undefined || timeMs === undefined) return;
    const [priority, order] = [runnable || state.hasAnswer ? 0 : 1, position?.order ?? this.#nextOrder++];
    const entry = { sessionId, agentId, route: route ?? agentId, tenantId, format, priority, isTimer, timeMs, order };
    this.#entries.set(sessionId, entry);
    this.#queues?.addEntry(entry);
    if ((this.#queues?.entryCount ?? 0) > this.#entries.size * 2 + STALE_ENTRY_ALLOWANCE) this.#queues = undefined;
  }

  /** Selects the sessions that `request` claims, and marks them as leased. */
  takeSessions(request: ClaimRequest): { sessionId: string; agentId: string }[] {
    const { agentIds, routes = [], limit, now = -Infinity, maxFormat = Infinity, tenantConcurrency } = request;
    const claimedCounts = new Map<string | undefined, number>();
    const countClaim = (tenantId: string | undefined): unknown =>
      claimedCounts.set(tenantId, (claimedCounts.get(tenantId) ?? 0) + 1);
    if (tenantConcurrency !== undefined) this.#leases.forEach(countClaim);
    const filter: EntryFilter = {
      acceptsQueue: ({ route, format }) => format <= maxFormat && (agentIds.includes(route) || routes.includes(route)),
      acceptsTenant: (id) => id === undefined || (claimedCounts.get(id) ?? 0) < (tenantConcurrency ?? Infinity),
    };
    const taken: QueueEntry[] = [];
    this.getNextWakeAt(now);
    for (const entry of this.#getQueues().takeEntries(filter)) {
      this.#entries.delete(entry.sessionId);
      this.#leases.set(entry.sessionId, entry.tenantId);
      countClaim(entry.tenantId);
      if (taken.push(entry) >= limit) break;
    }
    return taken;
  }

  /** Marks the timers up to `now` as ready, and returns the time of the next one, or Infinity. */
  getNextWakeAt(now: number): number {
    return this.#getQueues().promoteTimers(now);
  }

  #getQueues(): FairQueues {
    if (this.#queues) return this.#queues;
    const queues = new FairQueues((entry) => this.#entries.get(entry.sessionId) === entry);
    for (const entry of this.#entries.values()) queues.addEntry(entry);
    return (this.#queues = queues);
  }
}
