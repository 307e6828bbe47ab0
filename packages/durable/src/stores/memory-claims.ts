import type { ClaimRequest } from '../ports/work-queue.ts';
import { loadHeapLibrary } from './heap.ts';
import { EMPTY_REGISTRY, type StoredRegistry } from './registry-rules.ts';
import { WorkIndex, type WorkState } from './work-index.ts';

export interface IndexedSessions {
  isLeased(sessionId: string): boolean;
  /** Returns undefined for a session that does not exist. */
  getWorkState(sessionId: string): WorkState | undefined;
}

/** The memory store's work index, worker registry and routes. */
export class MemoryClaims {
  readonly #sessions: IndexedSessions;
  readonly #index = new WorkIndex();
  readonly #routesBySessionId = new Map<string, string>();
  #registry = EMPTY_REGISTRY;

  constructor(sessions: IndexedSessions) {
    this.#sessions = sessions;
  }

  get registry(): StoredRegistry {
    return this.#registry;
  }

  /** Call it after each change to a session's summary, inbox or lease. */
  indexSession(sessionId: string): void {
    if (this.#sessions.isLeased(sessionId)) return this.#index.markLeased(sessionId);
    const state = this.#sessions.getWorkState(sessionId);
    if (!state) this.#routesBySessionId.delete(sessionId);
    this.#index.updateSession(sessionId, state, this.#routesBySessionId.get(sessionId));
  }

  /** Calls `claimSession` for each selected session, synchronously with the selection. */
  async claimSessions<Claim>(
    request: ClaimRequest,
    claimSession: (sessionId: string, agentId: string) => Claim,
  ): Promise<Claim[]> {
    await loadHeapLibrary();
    // A lease expires without a call to the store.
    for (const sessionId of this.#index.listLeasedIds()) this.indexSession(sessionId);
    return this.#index.takeSessions(request).map(({ sessionId, agentId }) => {
      this.#routesBySessionId.delete(sessionId);
      return claimSession(sessionId, agentId);
    });
  }

  async getNextWakeAt(now: number): Promise<number> {
    await loadHeapLibrary();
    return this.#index.getNextWakeAt(now);
  }

  routeSession(sessionId: string, route: string): void {
    this.#routesBySessionId.set(sessionId, route);
  }

  /** Returns the ids of the sessions whose route has ended, because no worker in `registry` has it. */
  replaceRegistry(registry: StoredRegistry): string[] {
    this.#registry = registry;
    const liveRoutes = new Set(registry.entries.flatMap(({ record }) => record.agents.map(({ route }) => route)));
    const sessionIds = [...this.#routesBySessionId].filter(([, route]) => !liveRoutes.has(route)).map(([id]) => id);
    for (const sessionId of sessionIds) {
      this.#routesBySessionId.delete(sessionId);
      this.indexSession(sessionId);
    }
    return sessionIds;
  }
}
