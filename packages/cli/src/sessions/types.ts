// Session types shared by the terminal output and the inspector.
import type {
  DurableSessionProjection,
  PendingDecision,
  SessionCommand,
  SessionListing,
  SessionStatus,
  TimelineStep,
  ToolAttempt,
} from '@longhaul/sdk';

/**
 * A `stalled` session has pending work and no lease owner: it crashed, was handed off, or waits for a worker. A `failed`
 * one is idle, and its latest request failed.
 */
export type OperatorStatus = SessionStatus | 'damaged' | 'stalled' | 'failed';

export interface SessionRow extends Omit<SessionListing, 'status' | 'openDecisions'> {
  status: OperatorStatus;
  /** In a search result, the text that matched. */
  match?: { sequence: number; excerpt: string };
}

/** A session's status, open decisions and unknown outcomes. */
export interface SessionStatusView
  extends Pick<
    DurableSessionProjection,
    'sessionId' | 'agentId' | 'parentSessionId' | 'requestId' | 'usage' | 'error'
  > {
  status: OperatorStatus;
  version: number;
  updatedAt: number;
  ownerId?: string;
  tenantId?: string;
  title?: string;
  firstMessage?: string;
  metadata?: SessionListing['metadata'];
  pendingDecisions: PendingDecision[];
  unknownOutcomes: ToolAttempt[];
  queuedInputs: number;
  /** The number of commands in the session's inbox. */
  pendingCommands?: number;
}

/** One line of a session's history: the start or end of a request, a step, or a mark such as a crash. */
export interface Row {
  kind: 'request' | 'end' | 'mark' | TimelineStep['kind'];
  name: string;
  /** A single-line description of the row. */
  detail: string;
  /** The whole message, if `detail` abbreviates an error. */
  error?: string;
  /** The id of a step. For a tool call, it is also the idempotency key. */
  id?: string;
  status: string;
  startedAt: number;
  /** Absent for a step that is still running. */
  endedAt?: number;
  subagentId?: string;
}

/** The commands that an operator can submit. */
export type Action = Extract<SessionCommand, { type: 'decide' | 'abort' | 'reconcile_tool' | 'retry' }>;
