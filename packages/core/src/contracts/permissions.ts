import type { Awaitable, JsonObject, JsonValue } from '../base/json.ts';
import type { RuntimeContext } from './runtime-context.ts';

/** Determines which calls run without an approval. Read-only tools always do. */
export const PermissionMode = {
  /** `write` and `execute` tools need an approval. */
  DEFAULT: 'default',
  /** `write` tools run, and `execute` tools need an approval. */
  AUTO_EDIT: 'autoEdit',
  /** No tool needs an approval. */
  YOLO: 'yolo',
  /** `write` and `execute` tools are denied. */
  PLAN: 'plan',
} as const;
export type PermissionMode = (typeof PermissionMode)[keyof typeof PermissionMode];

export type ToolKind = 'readonly' | 'write' | 'execute';

/** Whether a call may safely be made again after a crash. Only `non_idempotent` may not. */
export type SideEffect = 'pure' | 'idempotent' | 'non_idempotent';

/** Matches a tool's calls: all calls, or the calls whose subject matches `ruleContent`, where `*` matches any text. */
export interface PermissionRule {
  toolName: string;
  ruleContent?: string;
}

export interface PermissionUpdate {
  action: 'add' | 'remove';
  behavior: 'allow' | 'deny';
  rules: PermissionRule[];
}

/** The call that a `permissionHandler` decides, and the session that makes it. */
export interface PermissionHandlerRequest<Dependencies = unknown> {
  /** The root session, also for a subagent's call. */
  sessionId: string;
  /** The root session's request. */
  requestId: string;
  /** Set if a subagent makes the call. */
  subagentId?: string;
  /** The runtime context that the tool would get. */
  context: RuntimeContext;
  toolCallId: string;
  toolName: string;
  input: JsonValue;
  toolKind: ToolKind;
  sideEffect: SideEffect;
  affectedPaths: string[];
  dependencies: Dependencies;
  signal: AbortSignal;
}

export type PermissionResult =
  | { behavior: 'allow'; updatedInput?: JsonValue }
  | { behavior: 'deny'; message: string; interrupt?: boolean }
  | { behavior: 'ask'; message?: string };

/** Overrides the result of `permissionMode` for a call. It cannot override `plan`, a deny rule or path safety. */
export type PermissionHandler<Dependencies = unknown> = (
  request: PermissionHandlerRequest<Dependencies>,
) => Awaitable<PermissionResult>;

/** `question` and `client_tool` are answered with an `answer`, which the tool receives. */
export type DecisionKind = 'approval' | 'question' | 'client_tool';

/** An approval or question that must be answered before a call continues. */
export interface PendingDecision {
  approvalId: string;
  kind: DecisionKind;
  toolCallId: string;
  toolName: string;
  /** The exact arguments that the call will run with, with secrets redacted. */
  input: JsonValue;
  reason: string;
  /** When the decision resolves as `expired`, in milliseconds since the epoch. */
  expiresAt?: number;
  /** Set if a durable tool asked while it was running. Its arguments can then no longer be modified. */
  operationId?: string;
  /** The JSON Schema that `answer` must match. */
  answerSchema?: JsonObject;
  /** For a subagent's decision, the subagents from the root's child down to the one that asks. */
  path?: { subagentId: string; agent: string }[];
}

/** A pending decision as a store indexes it. */
export interface OpenDecision extends Omit<PendingDecision, 'input'> {
  /** Absent if its JSON is longer than 16,384 characters. The session's snapshot has it. */
  input?: JsonValue;
  /** Milliseconds since the epoch. */
  requestedAt: number;
}

/** The `_for_run` outcomes also answer the request's later calls of the same tool. */
export type ApprovalOutcome = 'allow_once' | 'allow_for_run' | 'reject_once' | 'reject_for_run';

export interface Confirmation {
  outcome: ApprovalOutcome;
  reason?: string;
  /** Replaces the model's arguments. The new arguments are validated and authorized again. */
  modifiedArguments?: JsonValue;
  answer?: JsonValue;
}

export interface RunDecision extends Confirmation {
  approvalId: string;
}

/** The resolution of a decision: `outcome` is the answer of `actor`, or `expired` if `expiresAt` passed. */
export interface DecisionResolution extends Omit<RunDecision, 'outcome'> {
  outcome: ApprovalOutcome | 'expired';
  actor?: Actor;
}

/** The person or service that answers a decision. The host authenticates it. */
export type Actor = {
  id: string;
  name?: string;
};

/** One answer for several decisions. `deny` ends the request. */
export interface WholeDecisionAnswer {
  decision: 'approve' | 'deny';
  reason?: string;
  /** The decisions to answer. Default: all open decisions, which needs `expectedVersion` after an earlier decision. */
  approvalIds?: string[];
  /** For a decision of kind `question` or `client_tool`. */
  answer?: JsonValue;
}

/** One answer for several decisions, or an atomic batch of answers. Either may leave other decisions open. */
export type DecisionAnswer = (WholeDecisionAnswer | { decisions: RunDecision[] }) & {
  /** Refuse the answer unless the sequence of the log's last event equals this version. */
  expectedVersion?: number;
};

export interface ConfirmationDetails<Dependencies = unknown> extends PendingDecision {
  /** Not enumerable, so that the details can be forwarded as JSON. */
  dependencies: Dependencies;
  abortSignal: AbortSignal;
}

/** Answers decisions in process, one at a time. Without a handler, a request that needs an answer suspends. */
export type ConfirmationHandler<Dependencies = unknown> = (
  details: ConfirmationDetails<Dependencies>,
) => Awaitable<Confirmation>;
