import type { SessionCommand } from '../contracts/commands.ts';
import type { DurableEventData, PolicyNames, SessionSettings, SubagentTask } from '../contracts/durable-events.ts';
import type { ErrorInfo } from '../base/errors.ts';
import type { InputPriority, RequestSettings } from '../contracts/inputs.ts';
import type { JsonValue } from '../base/json.ts';
import type { Message, MessageContent, ToolCallPart, ToolMessage } from '../contracts/messages.ts';
import type { PendingDecision, PermissionRule, DecisionResolution, SideEffect } from '../contracts/permissions.ts';
import type { ModelFinishReason, ToolSpec } from '../contracts/provider.ts';
import type { ToolAttempt } from '../contracts/recovery.ts';
import type { RunResult, RunStatus } from '../contracts/run-result.ts';
import type { RuntimeContext } from '../contracts/runtime-context.ts';
import type { ListedLabels } from '../contracts/tenancy.ts';
import type { ToolEffect } from '../contracts/tool.ts';
import type { Usage } from '../contracts/usage.ts';
import type { CallWait, DelayCause, PendingWait, StoredSignal } from '../contracts/waits.ts';

/** The model's reply to one input of a request that received a message during a wait. */
export interface ReplyState {
  text: string;
  /** The turns that count towards `maxTurns` for this reply. */
  turns: number;
  /**
   * True if only the sender's result includes this reply. Set for a message during a wait, until a call of the reply
   * waits.
   */
  isPrivate?: boolean;
  /** The reason that the model has not replied. */
  error?: ErrorInfo;
}

export interface InputState {
  id: string;
  /** The sequence of the input's `input_accepted` event. */
  sequence: number;
  /** The error, if a hook, a guardrail or the failure of its request dropped the input. */
  error?: ErrorInfo;
  /** Empty in a snapshot once the input has left the queue. */
  content: MessageContent;
  priority: InputPriority;
  /** True for a steer that arrived while its request waited. Its `context` applies to the calls that follow it. */
  isDuringWait?: boolean;
  /**
   * Set once the input's request has applied a message during a wait. Earlier steers share the reply of the first
   * input.
   */
  reply?: ReplyState;
  settings: RequestSettings | undefined;
  policies: PolicyNames | undefined;
  status: 'pending' | 'claimed' | 'applied' | 'dropped';
  /** The request that the input starts or steers. */
  requestId: string | undefined;
}

export interface DecisionState {
  requestedAt: number;
  pending: PendingDecision;
  /** The subagent that the answer is forwarded to. */
  subagentId?: string;
  resolution?: DecisionResolution;
  /** Set once `approvals.onRequested` has been called. `retryAt` is absent if it succeeded. */
  notification?: { failureCount: number; retryAt?: number };
}

export interface OperationOutcome {
  result?: JsonValue;
  error?: ErrorInfo;
  hadNoEffect?: true;
}

/** A step or a wait of a durable call. For a step, `wakeAt` is the time of its next attempt. */
export interface OperationState extends Omit<CallWait, 'kind'> {
  id: string;
  kind: CallWait['kind'] | 'step';
  sideEffect?: SideEffect;
  /** True if an attempt at the step was started and has no outcome. */
  isRunning?: boolean;
  failureCount?: number;
  resolution?: DecisionResolution;
  outcome?: OperationOutcome;
}

export interface DurableCallState {
  operations: Map<string, OperationState>;
  /** The ids of the operations that have an outcome, in log order. */
  finishedIds: string[];
  /** The number of yielded effects that are logged, which a later execution skips. */
  effectCount: number;
}

export interface CallState {
  /** The number of the call's turn, if that turn ended before the call had a result. */
  deferredTurn?: number;
  /** The request's `context` when the model made the call. */
  context?: RuntimeContext;
  /** The request's `replies` when the model made the call. Cleared when the model receives the result. */
  replies?: ReplyState[];
  part: ToolCallPart;
  /** The arguments after any changes by hooks and approvers. */
  input: JsonValue;
  status: 'scheduled' | 'started' | 'paused' | 'settled';
  /** True once the `PreToolUse` hooks have run. */
  prepared: boolean;
  /** Set once the call has started, which implies that it was authorized. */
  sideEffect: SideEffect | undefined;
  decision: DecisionState | undefined;
  /** What a `paused` call waits for. Cleared when a timer, a signal or an operator wakes the call. */
  pause: { waits: CallWait[]; error?: ErrorInfo } | undefined;
  /** Set from the start of a durable call until its result. */
  durable: DurableCallState | undefined;
  /** Omitted from a snapshot once the call's turn has ended. */
  result: ToolMessage | undefined;
  error: ErrorInfo | undefined;
}

export interface Answer {
  /** The model's text, before any `TaskCompleted` hook. */
  text: string;
  /** The last text part, if there are several. Structured output may follow a preamble. */
  lastText?: string;
  finishReason: ModelFinishReason;
  finishDetail?: string;
}

export interface TurnState {
  id: string;
  number: number;
  /** Set once the model's response is stored. */
  response: Answer | undefined;
  calls: Map<string, CallState>;
  /** The subset of `calls` with the status `started`. */
  started: Set<CallState>;
  /** Messages added by tools. They join the conversation after the turn's tool results. */
  newMessages: Message[];
}

/** `decided` is a suspended request that an answer, a timer or a signal has woken, and `prepared` one that an operator has made resumable. */
export type RequestPhase =
  'accepted' | 'running' | 'suspended' | 'decided' | 'handed_off' | 'blocked' | 'prepared' | 'ended';

/** Usage totals. Limits are checked against `spent`, which is `usage` plus estimates for unreported calls. */
export interface Account {
  usage: Usage;
  spent: Usage;
}

export interface RequestState extends Account {
  id: string;
  input: InputState;
  phase: RequestPhase;
  turn: TurnState | undefined;
  attempt: (DurableEventData['model_request_started'] & { id: string }) | undefined;
  /** Set if the last turn had no tool calls and no message has been added since. */
  answer: Answer | undefined;
  /** The error that the request is terminating with. */
  ending: ErrorInfo | undefined;
  /** The consecutive `request_delayed` events with one cause. `wakeAt` is cleared when the request resumes. */
  delay?: { cause: DelayCause; startedAt: number; count: number; wakeAt?: number };
  /** The patches that were in force when the request failed or stopped. The turn-scoped ones apply again if it is reopened. */
  endedPatches?: PatchState[];
  /** True if the session was rewound after the request ended. Such a request cannot be reopened. */
  isRewound?: true;
  /** The error that blocked the request. */
  block: ErrorInfo | undefined;
  outcome: Pick<RunResult<JsonValue>, 'status' | 'output' | 'stopReason' | 'stopDetail' | 'error'> | undefined;
  text: string;
  turns: number;
  calls: CallState[];
  /** Replaces `input.settings.clientTools` when the open turn ends, because its calls still need the current ones. */
  nextClientTools?: ToolSpec[];
  /** The `context` option for new calls, from the latest input that started the request or arrived during a wait. */
  context?: RuntimeContext;
  /** The calls of earlier turns whose results the model has not received, by id. */
  deferredCalls: Map<string, CallState>;
  /** The reason that the model has not replied to the latest message, while calls are deferred. */
  replyError?: ErrorInfo;
  /** The replies that the model's next response belongs to. Absent until a message is applied during a wait. */
  replies?: ReplyState[];
  subagentCalls: number;
  /** The `_for_run` answers, by tool name. */
  grants: Map<string, DecisionResolution>;
  /** The index of the request's first message in the conversation. */
  firstMessage: number;
  corrections: number;
  /** The number of consecutive turns that were truncated inside a tool call. */
  truncations: number;
  compactionFailures: number;
  /** The number of takeovers since the request last made progress. */
  takeovers: number;
  workedMs: number;
  workedUntil: number;
  boundaryEventId: string;
}

export interface SubagentState {
  id: string;
  agent: string;
  call: CallState;
  requestId: string;
  status: 'running' | 'waiting' | RunStatus;
  /** Answers, signals and reconciled outcomes from the root session, to be applied to the subagent's log. */
  pendingCommands: SessionCommand[];
  unknown: ToolAttempt[];
  /** The keys of the open calls in the subagent's last report. */
  openCallKeys?: string[];
  /** The pending timers and signals in the subagent's last report. `error` is the blocking error in that report. */
  waits: PendingWait[];
  error?: ErrorInfo;
  task?: SubagentTask;
  /** The keys of the non-idempotent calls that ran in the subagent or its descendants, from `subagent_finished`. */
  callKeys?: string[];
  reported: { usage: Usage; toolCalls: number };
  text: string;
}

export interface PatchState {
  effect: Extract<ToolEffect, { type: 'runtimePatch' | 'contextPatch' }>;
  /** The turn in which the patch was applied. */
  turnId: string;
}

/**
 * The state of a session. Only `applyEvent` changes it. When it was loaded from a snapshot, `messages`, `inputs`,
 * `requests`, `decisions`, `subagents` and `commands` lack their older entries: see `working-state.ts`.
 */
export interface SessionState extends Account {
  sessionId: string;
  sequence: number;
  /** The highest `schemaVersion` among the events. */
  format: number;
  identity: DurableEventData['session_created'] | undefined;
  /** The session's labels. The object is replaced and never mutated, so that a change is detectable by identity. */
  labels: ListedLabels;
  /** The `digest` of the last `session_resolved`. */
  resolutionDigest?: string;
  closed: boolean;
  settings: SessionSettings;
  /** The conversation from `messageOffset` on. Earlier messages are read from the log. */
  messages: Message[];
  messageOffset: number;
  /** Counts over the whole session. */
  totals: { requests: number; turns: number; toolCalls: number };
  /** The conversation as the model sees it: compacted, and with each round's results in call order. */
  context: Message[];
  inputs: Map<string, InputState>;
  /** Inputs that have not joined the conversation yet, oldest first. */
  queue: InputState[];
  /** Inputs whose `runAt` has not come yet, by id. */
  delayedInputs: Map<string, DurableEventData['input_delayed']>;
  requests: Map<string, RequestState>;
  /** The open request. */
  request: RequestState | undefined;
  lastRequest: RequestState | undefined;
  decisions: Map<string, DecisionState>;
  openDecisions: Map<string, DecisionState>;
  subagents: Map<string, SubagentState>;
  /** The subset of `subagents` that have not finished. */
  activeSubagents: Map<string, SubagentState>;
  /**
   * The outcome of each command, by `commandId`. `inputId` is the input that the command sent or, with `isCancel`,
   * cancelled.
   */
  commands: Map<string, { requestId: string | undefined; inputId?: string; isCancel?: true; error?: ErrorInfo }>;
  /** The signals that no wait has consumed, in arrival order. */
  signals: StoredSignal[];
  patches: PatchState[];
  rules: { allow: PermissionRule[]; deny: PermissionRule[] };
  notes: Map<string, JsonValue>;
  /** The keys (`getCallKey`) of calls that may have had their effect without the model receiving the result. */
  unknownOutcomeCallKeys: Set<string>;
  /** The secrets that the log contains verbatim. Every view redacts them. */
  secrets: Set<string>;
  advertised: Map<string, ToolSpec>;
  /** Instructions by tool source: `prefix` as in the system prompt, and `latest` as last sent to the model. */
  instructions: { prefix: Record<string, string>; latest: Record<string, string> };
  /** True once a model has been called, after which changing the prompt prefix loses the cache. */
  promptSent: boolean;
  wasLastResponseRefused: boolean;
  /** Incremented whenever the prompt, the tools or the runtime context may have changed. */
  revision: number;
  /**
   * The ratio of reported to estimated tokens. At least 1, because a server that truncates input reports too few
   * tokens.
   */
  tokenScale: number;
  /**
   * By model, an upper bound on the context size in tokens, set below the size at which the model reported an overflow.
   */
  contextCeilings: Map<string, number>;
  fallback: DurableEventData['fallback_activated'] | undefined;
}

export const NO_USAGE: Usage = Object.freeze({});

export function createInitialState(sessionId: string): SessionState {
  return {
    sessionId,
    sequence: 0,
    format: 1,
    identity: undefined,
    labels: {},
    closed: false,
    settings: {},
    messages: [],
    messageOffset: 0,
    totals: { requests: 0, turns: 0, toolCalls: 0 },
    context: [],
    inputs: new Map(),
    queue: [],
    delayedInputs: new Map(),
    requests: new Map(),
    request: undefined,
    lastRequest: undefined,
    decisions: new Map(),
    openDecisions: new Map(),
    subagents: new Map(),
    activeSubagents: new Map(),
    commands: new Map(),
    signals: [],
    patches: [],
    rules: { allow: [], deny: [] },
    notes: new Map(),
    unknownOutcomeCallKeys: new Set(),
    secrets: new Set(),
    advertised: new Map(),
    instructions: { prefix: {}, latest: {} },
    promptSent: false,
    wasLastResponseRefused: false,
    revision: 0,
    tokenScale: 1,
    contextCeilings: new Map(),
    fallback: undefined,
    usage: NO_USAGE,
    spent: NO_USAGE,
  };
}
