import type { DurableExecutionLeaseSnapshot, SessionCommand, SessionTarget } from '@longhaul/core';
import type { SizeLimit } from './event-store.ts';
import type { LeaseRequest } from './lease-store.ts';

/** A command in an inbox. The append of an event with its `commandId` removes it. */
export type QueuedCommand = SessionCommand & { commandId: string };

export interface ClaimRequest extends LeaseRequest {
  agentIds: readonly string[];
  limit: number;
  /** Claims only sessions whose `summary.format` is at most `maxFormat`. Default: no limit. */
  maxFormat?: number;
  /** Also claims the sessions whose `summary.wakeAt` is at most `now`. Default: no session is claimed for its timer. */
  now?: number;
  /** Also claim the sessions that `routeSession` gave one of these routes. */
  routes?: readonly string[];
  /** The most sessions of one tenant that claims may hold at once, on all hosts. Default: no limit. */
  tenantConcurrency?: number;
}

/**
 * `deferred`: the session waits for admission, so a crash must not count against it. `started`: that wait is over.
 * `failed`: the run threw an error.
 */
export type ClaimReport = 'deferred' | 'started' | 'failed';

export interface ClaimedSession {
  agentId: string;
  lease: DurableExecutionLeaseSnapshot;
  /** The session's inbox at the time of the claim. */
  commands: QueuedCommand[];
  /** True if the inbox was too large to return with the claim. The worker then calls `readCommands`. */
  hasMoreCommands?: boolean;
  /** How many claims directly before this one expired with no append and no `failed` report. Default 0. */
  crashCount?: number;
  /**
   * True if this claim blocked the session, because earlier claims kept expiring with no append. The worker must not
   * open a blocked session.
   */
  isBlocked?: boolean;
}

export interface InboxStatus {
  agentId?: string;
  commandIds: string[];
  /** True if the store no longer offers the session to workers. See `ClaimedSession.isBlocked`. */
  isBlocked: boolean;
}

/**
 * The topic on which a queue publishes the id of each session that receives a command or is released with work left. An
 * empty id means several sessions.
 */
export const WORK_TOPIC = 'work';

/** The topic on which a queue publishes the `summary.wakeAt` of each session that is released with only a timer. */
export const WAKE_TOPIC = 'wake';

/** What workers and clients need of a store besides logs and leases: inboxes, claims and notifications. */
export interface WorkQueue {
  /**
   * Appends a command to a session's inbox, unless the inbox has one with the same id. An input with an `agentId`
   * may name a new session; any other command for an unknown session throws `SESSION_NOT_FOUND`.
   */
  postCommand(target: SessionTarget, command: QueuedCommand): Promise<void>;
  /** Returns the pending commands of each session whose inbox is not empty, in the order in which they were posted. */
  readCommands(
    sessionIds: readonly string[],
    options?: { sizeLimit?: SizeLimit },
  ): Promise<Map<string, QueuedCommand[]>>;
  /** Describes an inbox without transferring its commands. Without this method, clients call `readCommands`. */
  getInboxStatus?(sessionId: string): Promise<InboxStatus>;
  /** Removes commands that the log already contains. */
  discardCommands(sessionId: string, commandIds: readonly string[]): Promise<void>;
  /**
   * Leases these agents' root sessions that have no live lease and are runnable, are due or have commands. Those that are
   * runnable or have a command other than an input or an import come first. Within each of the two groups it alternates
   * between agents, and between each agent's tenants, and takes a tenant's oldest first.
   */
  claimSessions(request: ClaimRequest): Promise<ClaimedSession[]>;
  /** Adjusts the counts behind `crashCount` and `isBlocked`. Not idempotent. */
  reportClaim?(lease: DurableExecutionLeaseSnapshot, report: ClaimReport): Promise<void>;
  /** Restricts the next claim of a leased session to the requests that have `route`, for as long as a live worker has it. */
  routeSession?(lease: DurableExecutionLeaseSnapshot, route: string): Promise<void>;
  /** Moves a session and its inbox to another agent, if it belongs to `from`, has no log and has no live lease. */
  reassignSession?(sessionId: string, agentIds: { from: string; to: string }): Promise<void>;
  /**
   * For a store that admits one worker at a time. Returns the function that unlocks, or undefined if another worker has
   * the lock.
   */
  tryLockWorker?(): Promise<(() => void) | undefined>;
  /**
   * Returns the earliest `summary.wakeAt` or schedule `dueAt` after `now`. The store may ignore the times of agents
   * outside `agentIds`. Without this method, workers poll for timers.
   */
  getNextWakeAt?(agentIds: readonly string[], now: number): Promise<number | undefined>;
  /** Sends a message of under 8,000 bytes to the current listeners on all hosts. It is not stored. */
  publishMessage(topic: string, message: string): Promise<void>;
  /**
   * Calls `listener` with each message, and without an argument when messages may have been lost. Resolves to a
   * function that stops the calls, and that must be idempotent.
   */
  listenForMessages(topic: string, listener: (message?: string) => void): Promise<() => void>;
}

export function supportsQueue<Store extends object>(store: Store): store is Store & WorkQueue {
  return 'readCommands' in store && typeof store.readCommands === 'function';
}
