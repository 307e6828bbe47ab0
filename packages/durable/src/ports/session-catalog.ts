import type {
  DurableEvent,
  ErrorInfo,
  JsonObject,
  ListedLabels,
  OpenDecision,
  RequestEndStatus,
  SessionStatus,
} from '@longhaul/core';

/** `damaged` is a log whose last batch cannot be read. */
export type ListedStatus = SessionStatus | 'damaged';

/** A session's metadata, which a store provides without reading the log. */
export interface SessionListing extends ListedLabels {
  sessionId: string;
  agentId?: string;
  tenantId?: string;
  /** Set for a subagent's session. */
  parentSessionId?: string;
  status: ListedStatus;
  /** How the last request ended. Absent while a request is open. */
  lastOutcome?: RequestEndStatus;
  /**
   * Why the session needs an operator. `crashed`: it was executing, and no process holds it. `unknown_outcome`: the
   * last request ended without the result of a non-idempotent call, which may be a subagent's. `failed`: the last
   * request failed.
   */
  attention?: 'blocked' | 'crashed' | 'unknown_outcome' | 'failed' | 'damaged';
  headSequence: number;
  /** When the session last had an event or a command, in milliseconds since the epoch. */
  updatedAt: number;
  /** The lease owner of a `running` session. A running session without one has crashed, or is waiting for a worker. */
  ownerId?: string;
  /** The number of commands in the session's inbox. Absent if the inbox is empty. */
  pendingCommands?: number;
  /** When the session's next timer is due, in milliseconds since the epoch. */
  wakeAt?: number;
  /** The `openDecisions` of the session's summary. Absent if no decision is open. */
  openDecisions?: OpenDecision[];
  /** The cause of the status `damaged`. */
  error?: ErrorInfo;
}

export interface SessionFilter {
  /** Only sessions with one of these ids. Default: no filter. */
  sessionIds?: readonly string[];
  /** Only sessions of this tenant. Default: no filter. */
  tenantId?: string;
  /** Only sessions whose metadata has each of these keys, with an equal value. Default: no filter. */
  metadata?: JsonObject;
  /** Only sessions whose last request ended with one of these statuses. Default: no filter. */
  lastOutcome?: RequestEndStatus | readonly RequestEndStatus[];
  /** If true, only sessions that have `pendingCommands`. Default false. */
  hasPendingCommands?: boolean;
  /** If true, only sessions that have `attention`. Default false. */
  needsAttention?: boolean;
  /** Only sessions with one of these statuses. Default: no filter. */
  status?: ListedStatus | readonly ListedStatus[];
  /** Only sessions of this agent. Default: no filter. */
  agentId?: string;
  /** If true, the sessions of subagents are listed too. Default false. */
  includeSubagents?: boolean;
  /** If true, only sessions that have `openDecisions` or are `suspended`. Default false. */
  hasOpenDecisions?: boolean;
  /** The maximum number of sessions. Default: no limit. */
  limit?: number;
  /** The last entry of the previous page. */
  after?: Pick<SessionListing, 'sessionId' | 'updatedAt'>;
}

/** A session that may match a search, with a superset of its matching events, in log order. */
export interface SearchCandidate {
  session: SessionListing;
  pages: AsyncIterable<DurableEvent[]>;
}

/** Listing, deletion and retention. All the bundled stores have them. */
export interface SessionCatalog {
  /** Returns the matching sessions, most recently updated first. */
  listSessions(filter?: SessionFilter): Promise<SessionListing[]>;
  /**
   * Deletes a session with its subagents and its pending commands, and returns whether it existed. Throws
   * `DURABLE_EXECUTION_LEASE_CONFLICT` while it has a live owner.
   */
  deleteSession(sessionId: string): Promise<boolean>;
  /**
   * Like `deleteSession` for each of `sessionIds`, but skips sessions with a live owner. Returns the deleted ids. This
   * method is only an optimization.
   */
  deleteSessions?(sessionIds: readonly string[]): Promise<string[]>;
  /** Narrows a search for `text`, in the order of `listSessions`. Without this method, a search reads the logs. */
  findSearchCandidates?(text: string, filter: SessionFilter): AsyncIterable<SearchCandidate>;
  /** Deletes idle sessions with no event for `olderThanMs`, and their subagents. Returns the root sessions' ids. */
  pruneSessions(options: { olderThanMs: number }): Promise<string[]>;
}

export function supportsCatalog<Store extends object>(store: Store): store is Store & SessionCatalog {
  return 'listSessions' in store;
}
