// The types of the inspector's HTTP API.
import type {
  Actor,
  DecisionKind,
  DecisionResolution,
  FleetStats,
  JsonValue,
  PendingDecision,
  PendingWait,
  Schedule,
  ToolAttempt,
  ToolOutcome,
  Usage,
} from '@longhaul/sdk';
import type { Row, SessionRow, SessionStatusView } from '../sessions/types.ts';

/** The signed-in user. `tenantId` is absent if the user may see every tenant. */
export interface Access {
  actor: Actor;
  role: 'viewer' | 'operator';
  tenantId?: string;
}

export interface ListView {
  sessions: SessionRow[];
  hasMore: boolean;
}

/** A message from the user that an open decision's call did not take into account. */
export interface LateMessage {
  inputId: string;
  text: string;
  /** Absent while the message is in the inbox. */
  at?: number;
}

export interface DecisionView extends PendingDecision {
  sessionId: string;
  requestedAt: number;
  lateMessages: LateMessage[];
  /** An answer that is in the session's inbox. */
  queuedAnswer?: { actor?: Actor };
}

/** `resolution` is absent if the decision is open, or was withdrawn because its call or request ended. */
export interface DecisionStatus {
  isOpen: boolean;
  resolution?: DecisionResolution;
}

/** Identifies the session of an entry in a list that spans sessions. */
export type SessionLabel = Pick<SessionRow, 'sessionId' | 'agentId' | 'tenantId' | 'title'>;

export interface InboxView {
  decisions: (DecisionView & { session: SessionLabel })[];
  /** The number of open decisions, including those past the requested limit. */
  openCount: number;
}

export type DecidedView = (DecisionEntry & { session: SessionLabel })[];

export interface SessionView extends Omit<SessionStatusView, 'pendingDecisions' | 'unknownOutcomes'> {
  totals: { requests: number; turns: number; toolCalls: number };
  /** How the latest request ended, if it has. */
  outcome?: { requestId: string; status: string; detail?: string };
  decisions: DecisionView[];
  /** `canAskTool` is true if this server has the tool's `reconcile()`. */
  unknownOutcomes: (ToolAttempt & { canAskTool: boolean })[];
  /** The non-idempotent calls whose outcome an abort would leave unknown. */
  openAttempts: ToolAttempt[];
  waits: PendingWait[];
  /** Messages and commands that are stored and not yet applied. */
  queue: { id: string; label: string; text: string }[];
  /** True if the latest request ended while a non-idempotent call had no known result. */
  hasEndedWithUnknownOutcome: boolean;
  /** True if an abort has been applied, and the request's running work has not yet stopped. */
  isEnding: boolean;
  /** True if the latest request failed, and a retry would be accepted. */
  canRetry: boolean;
  /** True if this server has an agent that can continue the session. */
  canResume: boolean;
  /** The error of this server's latest attempt to continue the session. */
  runError?: string;
}

interface EntryBase {
  /** Unique in the session. */
  key: string;
  at: number;
  /** Set if a later rewind removed the entry from the model's context. */
  isRewound?: true;
}

export interface TextEntry extends EntryBase {
  kind: 'user' | 'notice' | 'assistant' | 'partial' | 'thinking' | 'error' | 'event';
  label: string;
  text: string;
}

export interface CallEntry extends EntryBase {
  kind: 'call';
  toolName: string;
  /** Also the call's idempotency key. */
  toolCallId: string;
  /** The arguments after every edit. Absent if the call was made before this page. */
  input?: JsonValue;
  /** The model's arguments, if a hook or an approver changed them. */
  originalInput?: JsonValue;
  status: 'pending' | 'started' | 'waiting' | 'succeeded' | 'failed' | 'not run' | 'cancelled' | 'unknown';
  isReconciled?: true;
  result?: string;
  subagentId?: string;
}

export interface DecisionEntry extends EntryBase {
  kind: 'decision';
  resolution: DecisionResolution;
  /** Absent if the decision was requested before this page. */
  request?: { toolName: string; kind: DecisionKind; input?: JsonValue };
}

export type TranscriptEntry = TextEntry | CallEntry | DecisionEntry;

/** The mean usage of a turn, over the turns `first` to `last` of a history page. */
export interface Bar extends Pick<Usage, 'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'costUsd'> {
  first: number;
  last: number;
}

/** The events from the sequence `from` on, as a conversation, a timeline and usage. */
export interface HistoryPage {
  from: number;
  /** The `from` of the previous and the next page, if there is one. */
  earlierFrom?: number;
  laterFrom?: number;
  entries: TranscriptEntry[];
  rows: Row[];
  bars: Bar[];
}

export type PageAction =
  | {
      type: 'decide';
      approvalId: string;
      outcome: 'allow_once' | 'reject_once';
      reason?: string;
      answer?: JsonValue;
      /** The late messages that the page displayed. An approval is refused if a late message is not listed. */
      seenInputIds: string[];
    }
  | { type: 'abort' | 'retry'; requestId: string }
  | { type: 'reconcile_tool'; toolAttemptId: string; outcome: ToolOutcome }
  | { type: 'signal'; name: string; payload?: JsonValue }
  | { type: 'resume' | 'unblock' };

/** Sending the same `commandId` again has no second effect, and returns the command's current status. */
export interface CommandRequest {
  sessionId: string;
  commandId: string;
  action: PageAction;
}

export interface CommandStatus {
  status: 'queued' | 'applied' | 'refused';
  /** What a queued command waits for, or why a command was refused. */
  detail?: string;
}

export interface OverviewView {
  counts: Record<'backlog' | 'oldestWaitMs' | 'running' | 'suspended' | 'waiting' | 'blocked' | 'failed', number>;
  agents: { agentId?: string; backlog: number; oldestWaitMs: number }[];
  /** Absent for a user with a tenant scope, because workers serve every tenant. */
  workers?: FleetStats['workers'];
  /** UTC days, oldest first. `failedCount` counts the sessions that failed on the day and are still failed. */
  days: { day: string; usage: Usage; failedCount: number }[];
  /** True if `failedCount` covers only the latest failures. */
  isFailedCountPartial: boolean;
  failures: SessionRow[];
  /** The sum over `days`. */
  usage: Usage;
  /** Highest cost first. */
  tenants: { tenantId?: string; usage: Usage }[];
  otherTenants: { count: number; usage: Usage };
}

export interface ScheduleRequest {
  id: string;
  action: 'pause' | 'resume' | 'trigger';
}

/** The response of each GET route. */
export interface ReadRoutes {
  access: Access;
  sessions: ListView;
  session: SessionView;
  history: HistoryPage;
  decision: DecisionStatus;
  inbox: InboxView;
  decided: DecidedView;
  schedules: Schedule[];
  overview: OverviewView;
}

/** The body and the response of each POST route. */
export interface WriteRoutes {
  command: { body: CommandRequest; response: CommandStatus };
  schedule: { body: ScheduleRequest; response: { sessionId?: string } };
}
