import type { DurableEvent } from './durable-events.ts';
import type { SessionCommand } from './commands.ts';
import type { SessionStatus, SessionTarget } from './gateway.ts';
import type { OpenDecision } from './permissions.ts';
import type { RunStatus } from './run-result.ts';
import type { SnapshotStore } from './snapshots.ts';
import type { ListedLabels } from './tenancy.ts';
import type { ExecutionFence } from './tool.ts';
import type { UsageEntry } from './usage.ts';

/** The status of a request that has ended. */
export type RequestEndStatus = Exclude<RunStatus, 'suspended' | 'waiting'>;

/** Metadata that a store keeps with a log, so that it can list and claim sessions without reading events. */
export interface SessionSummary {
  agentId?: string;
  tenantId?: string;
  /** How the last request ended. Absent while a request is open. */
  lastOutcome?: RequestEndStatus;
  /** Why the session needs an operator. `crashed` is set while it executes, and applies only once it has no lease. */
  attention?: 'crashed' | 'unknown_outcome' | 'failed';
  /** Replaces the stored labels. Absent if they are unchanged. */
  labels?: ListedLabels;
  /** The model calls that end in this batch. The store adds them to its totals, atomically with the append. */
  usage?: UsageEntry[];
  /** Set for a subagent's session, which only its root's owner may run. */
  parentSessionId?: string;
  status: SessionStatus;
  /** True if a worker can make progress on the session. */
  runnable: boolean;
  /** When the session's earliest timer is due, in milliseconds since the epoch. A worker can make progress from then on. */
  wakeAt?: number;
  /** The open decisions of a root session, its subagents' included. Absent if there are none. */
  openDecisions?: OpenDecision[];
  /** The highest `schemaVersion` in the log. A worker claims the session only if it reads that format. Default 1. */
  format?: number;
}

export interface DurableExecutionLeaseSnapshot extends ExecutionFence {
  readonly sessionId: string;
  readonly ownerId: string;
  /** Milliseconds since the epoch, on the store's clock. */
  readonly expiresAt: number;
}

/** Replaces a lease that expired during an event loop stall, if no other owner has had the session since. */
export interface LeaseRecovery {
  readonly isNeeded: boolean;
  /** Never rejects. Afterwards the lease is either valid or lost. */
  run(): Promise<void>;
}

/** Exclusive append access to one session's log. */
export interface JournalWriter {
  /** Null for a store without leases. */
  readonly lease: DurableExecutionLeaseSnapshot | null;
  /**
   * Appends one atomic batch directly after the previous one. The writer resolves ambiguous outcomes itself,
   * so a rejection is final and the session must be reopened.
   */
  append(events: readonly DurableEvent[], summary: SessionSummary): Promise<void>;
  /** Throws once the lease is lost or its local deadline has passed. Called right before each effect. */
  assertHeld(): void;
  /** If recovery is needed, run it directly before `assertHeld`, which treats an expired lease as lost. */
  readonly leaseRecovery?: LeaseRecovery;
  /** Registers the single listener that is called when the lease is lost. */
  onLost(listener: (error: Error) => void): void;
  /** Releases the lease and all resources. Idempotent. */
  release(): Promise<void>;
}

/** A position in a log, as plain data that can be saved. */
export interface DurableEventCursor {
  sequence: number;
  eventId: string;
}

export interface DurableEventSubscriptionOptions {
  /** A saved cursor, or a sequence number. Default: the start. */
  after?: DurableEventCursor | number;
  /** Ends the subscription. */
  signal?: AbortSignal;
}

export type DurableSubscriptionMessage =
  { type: 'event'; event: DurableEvent; cursor: DurableEventCursor } | { type: 'caught_up'; headSequence: number };

/** Replays a log after a cursor, marks `caught_up` once, then follows it. */
export interface DurableEventSubscription extends AsyncIterable<DurableSubscriptionMessage> {
  close(): Promise<void>;
}

/** The events with a sequence in `(after, until]`. Default: the whole log. */
export interface EventRange {
  after?: number;
  until?: number;
  signal?: AbortSignal;
}

/** Read access to stored logs, without a lease. */
export interface LogReader {
  /** Yields the events of `range` in order, in non-empty pages of bounded size. */
  readPages(sessionId: string, range?: EventRange): AsyncIterable<DurableEvent[]>;
  /** Absent if the store keeps no snapshots, in which case opening a session folds its whole log. */
  readonly snapshots?: SnapshotStore;
  /** True if `readPages` also yields events that are not in the store, so the `tail` of a snapshot may be incomplete. */
  readonly hasUnstoredEvents?: boolean;
}

export type InboxCommand = SessionCommand & { commandId: string };

/** The commands that other processes have posted to sessions. An append removes the commands that it logs. */
export interface SessionInbox {
  postCommand(target: SessionTarget, command: InboxCommand): Promise<void>;
  readCommands(sessionId: string): Promise<InboxCommand[]>;
  discardCommands(sessionId: string, commandIds: readonly string[]): Promise<void>;
  /** Calls `listener`, one call at a time, while the inbox is not empty. Returns a function that stops the calls. */
  watchCommands(sessionId: string, listener: (commands: InboxCommand[]) => Promise<void>): () => void;
}

/** The storage of an agent's session logs. */
export interface Journal extends LogReader {
  /** For reports: `memory`, `jsonl`, `postgres`, or a custom store's `kind`. */
  readonly kind: string;
  /** Whether logs outlive the process. */
  readonly persistent: boolean;
  /** Whether writers hold a lease. */
  readonly fenced: boolean;
  /** Absent if the store has no inboxes. */
  readonly inbox?: SessionInbox;
  /** Acquires the session's lease. */
  open(sessionId: string): Promise<JournalWriter>;
  /** The whole log, with no lease and no change to the store. Empty for an unknown session. */
  read(sessionId: string): Promise<DurableEvent[]>;
  /** Follows a log. The session does not have to exist yet. */
  subscribe(sessionId: string, options?: DurableEventSubscriptionOptions): Promise<DurableEventSubscription>;
  /** Lists the agent's root sessions that have a timer or unfinished work, with the time at which each needs to run. */
  listWakeUps?(agentId: string): Promise<{ sessionId: string; wakeAt: number }[]>;
  /** Credentials to keep out of logs, events and errors. */
  secrets?(): readonly string[];
}
