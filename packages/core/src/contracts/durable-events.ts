import type { ErrorInfo, ProviderFailureClass } from '../base/errors.ts';
import type { ExcludedContent } from './excluded-content.ts';
import type { GuardrailDecision } from './guardrail.ts';
import type { InputPriority, RequestSettings } from './inputs.ts';
import type { JsonObject, JsonValue } from '../base/json.ts';
import type { LimitBreach, StopReason } from './limits.ts';
import type { AssistantPart, Message, MessageContent } from './messages.ts';
import type {
  DecisionKind,
  PendingDecision,
  PermissionMode,
  PermissionRule,
  DecisionResolution,
  SideEffect,
} from './permissions.ts';
import type { ModelFinishReason, ToolSpec } from './provider.ts';
import type { ToolAttempt, ToolOutcome } from './recovery.ts';
import type { DefinitionSnapshot } from './run-bundle.ts';
import type { RunStatus } from './run-result.ts';
import type { RuntimeContext } from './runtime-context.ts';
import type { SessionLabels } from './tenancy.ts';
import type { ToolEffect } from './tool.ts';
import type { Usage } from './usage.ts';
import type { CallWait, DelayCause, PendingWait, StoredSignal } from './waits.ts';

/** The highest log format that this version reads and writes. */
export const SCHEMA_VERSION = 2;

type Empty = Record<string, never>;

/** The settings that the setters of `ISession` change. */
export interface SessionSettings {
  model?: string;
  permissionMode?: PermissionMode;
  maxTurns?: number;
  /** Excludes `environment`, which is not logged. */
  defaultContext?: RuntimeContext;
}

/** The names of a request's own guardrails and stop policy, which must be supplied again to resume it. */
export type PolicyNames = string[];

/** The usage of a model call. Limits use `estimate` if the provider reported no token counts. */
export interface ReportedUsage {
  usage?: Usage;
  estimate?: Usage;
}

/** A subagent's usage since its previous report. */
export interface SubagentReport {
  subagentId: string;
  usage: Usage;
  toolCalls: number;
}

/** The request of a subagent that a durable tool started. */
export interface SubagentTask {
  prompt: string;
  outputSchema?: JsonObject;
}

/** A change to the model's context. The stored conversation is not changed. */
export type Compaction =
  /** Truncates the tool results in `messageIds` to `keepChars`. */
  | { stage: 'preview' | 'truncate'; messageIds: string[]; keepChars: number }
  /** Replaces the first `count` messages with the subset that `keepIds` lists, followed by `text`. */
  | { stage: 'summary' | 'essentials'; count: number; keepIds: string[]; text: string }
  /** Removes the media or reasoning parts that a provider rejected. */
  | { stage: 'media' | 'reasoning' };

/** The data of each type of event. Where an event is about a turn, model call or tool call, the envelope names it. */
export interface DurableEventData {
  session_created: {
    fingerprint: string;
    definition: DefinitionSnapshot;
    parent?: { sessionId: string; agent: string };
    tenantId?: string;
  };
  /** Replaces the title and the metadata. */
  session_labeled: SessionLabels;
  /** A fork's copy of its source. An id in `context` refers to the identical message in `messages`. */
  session_forked: {
    /** Absent if the messages were imported. */
    sourceSessionId?: string;
    messages: Message[];
    context: (string | Message)[];
    /** The deny rules that tools had added. */
    denyRules?: PermissionRule[];
    /** The patches with `session` scope, without their `permissionMode`. */
    patches?: Extract<ToolEffect, { type: 'runtimePatch' | 'contextPatch' }>[];
    /** The `non_idempotent` calls with an unknown result, in the format of `doubtful` in `subagent_finished`. */
    doubtful?: string[];
  };
  /** Removes the user message `messageId`, and every later message, from the conversation and the context. */
  session_rewound: {
    messageId: string;
    /** The number of messages that remain in the conversation. */
    messageCount: number;
    /** The number of context messages that remain, or the whole new context. */
    context: number | Message[];
    /** The keys of the non-idempotent calls that ran in the removed part. */
    callKeys?: string[];
    /** Tells the model about `callKeys`. */
    notice?: string;
    /** True if the next event accepts a new input with the id `messageId`. */
    reusesId?: true;
  };
  session_configured: SessionSettings;
  session_closed: Empty;
  session_reopened: Empty;
  definition_adopted: { fingerprint: string; definition: DefinitionSnapshot };
  /** The result of `resolveSession`, if it differs from the last logged result. `digest` hashes the other fields. */
  session_resolved: { systemPrompt?: string; provider?: string; model?: string; mcpServers?: string[]; digest: string };
  /** Tools and instructions discovered at run time. Logging them keeps the prompt prefix stable for caching. */
  prompt_extended: { tools?: ToolSpec[]; instructions?: Record<string, string> };
  /** A command had no effect. It is logged so that its sender can observe the outcome. */
  command_ignored: { inputId?: string; isCancel?: true };
  command_rejected: { error: ErrorInfo; inputId?: string };

  input_accepted: {
    inputId: string;
    content: MessageContent;
    priority: InputPriority;
    settings?: RequestSettings;
    policies?: PolicyNames;
  };
  /** A steer whose request ended before applying it becomes a `later` input. */
  input_retargeted: { inputId: string };
  /** A queued input becomes a steer, because the open request has begun to wait. */
  input_promoted: { inputId: string };
  /** The input is accepted at `runAt`, in milliseconds since the epoch. */
  input_delayed: {
    inputId: string;
    content: MessageContent;
    priority: InputPriority;
    settings?: RequestSettings;
    runAt: number;
  };
  input_cancelled: { inputId: string };
  /** The loop has claimed the input, and is about to run hooks on it. */
  input_applied: { inputId: string };
  /** The input joins the conversation, as `content` if hooks or attachments changed it. */
  input_prepared: { inputId: string; content?: MessageContent };
  input_dropped: { inputId: string; error: ErrorInfo };
  /** A correction or notice for the model. */
  notice_added: { messageId: string; text: string; reason: 'output_invalid' | 'instructions_changed' };

  request_accepted: { inputId: string };
  /** Replaces the request's `clientTools`, from the next model call on. */
  request_tools_changed: { clientTools: ToolSpec[] };
  request_started: { ownerId?: string };
  /** Nothing can run until a decision, a timer or a signal arrives. */
  request_suspended: Empty;
  /** The request is suspended until `wakeAt`, and then repeats the work that failed with `error`. */
  request_delayed: { cause: DelayCause; error: ErrorInfo; wakeAt: number };
  /** Reopens the latest request, which had failed. */
  request_retried: Empty;
  request_handed_off: Empty;
  request_blocked: { error: ErrorInfo };
  /** A plain `resumeSession()` may now continue the request. */
  request_recovery_prepared: Empty;
  /** `takeover` follows a crash or a lost lease, and `continue` a clean stop or a block. */
  request_resumed: { after: 'decision' | 'handoff' | 'takeover' | 'continue'; ownerId?: string };
  /** The request terminates with `error` as soon as its running work has stopped. */
  request_ending: { error: ErrorInfo };
  /** `text` is set when a hook or an operator replaced the last turn's text. */
  request_completed: { text?: string; output?: JsonValue };
  request_stopped: { stopReason: StopReason; stopDetail?: string };
  /** With the code `DENIED`, the request was denied. */
  request_failed: { error: ErrorInfo };
  request_interrupted: { error: ErrorInfo };
  limit_exceeded: LimitBreach;
  guardrail_decided: GuardrailDecision;

  /** The envelope's `turnId` is also the id of the turn's assistant message. */
  turn_started: { turn: number };
  turn_completed: Empty;
  /** The turn ends while calls wait, so that the model can be called again. The next turn holds those calls too. */
  turn_deferred: Empty;
  /** The turn gets no response, or an unusable response. It only waits for the deferred calls. */
  turn_unanswered: { error?: ErrorInfo };
  /** `inputId` is the steer that interrupted the turn. */
  turn_aborted: { inputId?: string };

  model_request_started: { provider: string; model: string; purpose?: 'summary' | 'probe' };
  /** `content` is absent for a summary, whose text is in `context_compacted`, and for a response that a guardrail blocked. */
  model_request_completed: ReportedUsage & {
    content?: AssistantPart[];
    finishReason: ModelFinishReason;
    finishDetail?: string;
  };
  /** `retry` is set when another attempt follows. */
  model_request_failed: ReportedUsage & {
    error: ErrorInfo;
    retry?: { attempt: number; model: string; failureClass: ProviderFailureClass; delayMs: number };
  };
  /** `abandoned` is recorded by a later process that finds the model call without an outcome. */
  model_request_aborted: ReportedUsage & {
    reason: 'aborted' | 'steered' | 'handoff' | 'abandoned';
    partialText?: string;
  };
  /** The provider counts `scale` tokens for each token that Longhaul estimates. */
  token_estimate_calibrated: { scale: number };
  /** `model` reported a context overflow, so its context is kept below `maxTokens` from now on. */
  context_ceiling_set: { model: string; maxTokens: number };
  /** After an outage, target `index` (0 is the session's model, 1 the first fallback) is tried first until `until`. */
  fallback_activated: { index: number; model: string; until: number };
  context_compacted: Compaction;
  /** A provider refused these parts, so they leave the model's context. */
  content_excluded: ExcludedContent;
  compaction_failed: { error: ErrorInfo };

  /** The call's name and arguments are in the model's response, under the envelope's `toolAttemptId`. */
  tool_scheduled: Empty;
  /** `PreToolUse` hooks have run. `input` is set when they changed the input, or when JSON text in it was decoded. */
  tool_prepared: { input?: JsonValue };
  /** `input` is set when it differs from the last input logged for the call. */
  tool_started: { sideEffect: SideEffect; input?: JsonValue; durable?: true };
  /** `reconcile()` showed that the attempt had no effect. */
  tool_reset: Empty;
  /** The call waits for its subagent, for any one of `waits` or, with `error`, for an operator. */
  tool_paused: { subagentId: string } | { waits: CallWait[]; error?: ErrorInfo };
  tool_effect_applied: { effect: ToolEffect };
  tool_note_saved: { key: string; value: JsonValue };
  tool_completed: { content: MessageContent; display?: JsonValue; reconciled?: true };
  /** The model sees `content`, or else the error's message. */
  tool_failed: { error: ErrorInfo; content?: MessageContent; display?: JsonValue; reconciled?: true };
  tool_cancelled: { error: ErrorInfo; reconciled?: true };

  /** One attempt at a step of a durable call. `operationId` is `kind:name:occurrence`, and unique within the call. */
  step_started: { operationId: string; name: string; sideEffect: SideEffect };
  step_completed: { operationId: string; result?: JsonValue; reconciled?: true };
  /** With `retryAt`, another attempt follows at that time. */
  step_failed: { operationId: string; error: ErrorInfo; hadNoEffect?: true; retryAt?: number; reconciled?: true };
  wait_started: CallWait & { operationId: string };
  /** `signalId` is the signal that the wait consumed, and `result` the outcome of a decision or a subagent. */
  wait_ended: { operationId: string; signalId?: string; result?: JsonValue };
  /** Every wait whose `wakeAt` is at most `now` is due. */
  timer_fired: { now: number };
  /** The envelope's `eventId` is the signal's id. */
  signal_received: Omit<StoredSignal, 'signalId'>;
  /** The signal's payload failed the schema of a wait, and the signal is discarded. */
  signal_rejected: { signalId: string; name: string; problem: string };
  /** The signal moves to the log of a subagent that waits for it. */
  signal_forwarded: { signalId: string; subagentId: string };

  /** `input` is set when it differs from the last input logged for the call. */
  permission_requested: { approvalId: string; kind: DecisionKind; reason: string; input?: JsonValue } & Pick<
    PendingDecision,
    'expiresAt' | 'operationId' | 'answerSchema'
  >;
  permission_resolved: DecisionResolution;
  /** `approvals.onRequested` returned for the decision. */
  notification_sent: { approvalId: string };
  notification_failed: { approvalId: string; error: ErrorInfo; retryAt: number };

  /** The subagent's id is that of its own session. Without `task`, its prompt is in the `Task` call. */
  subagent_started: { subagentId: string; agent: string; background: boolean; task?: SubagentTask };
  /** The subagent waits for `decisions` or `waits`, or for an operator to reconcile `unknown` or resolve `error`. */
  subagent_waiting: SubagentReport & {
    decisions: PendingDecision[];
    unknown: ToolAttempt[];
    /** The keys of the open calls of the subagent and of its own subagents, in the format of `doubtful`. */
    openCallKeys?: string[];
    waits?: PendingWait[];
    error?: ErrorInfo;
  };
  subagent_tool_reconciled: { subagentId: string; toolAttemptId: string; outcome: ToolOutcome };
  /**
   * `doubtful` lists the `non_idempotent` calls that the subagent may have made with no reported result, each as
   * the tool's name, a space, and the arguments as JSON with sorted keys.
   */
  subagent_finished: SubagentReport & {
    /** The keys of the non-idempotent calls that ran in the subagent or its own subagents. */
    callKeys?: string[];
    /** The forwarded signals that the subagent did not consume, which return to the parent. */
    signals?: StoredSignal[];
    status: RunStatus;
    text: string;
    doubtful?: string[];
  };
}

export type DurableEventType = keyof DurableEventData;

/** The ids of the entities that an event refers to. */
export interface DurableEventLinks {
  commandId?: string;
  requestId?: string;
  turnId?: string;
  modelAttemptId?: string;
  /** The id of the tool call. */
  toolAttemptId?: string;
  /** On a request's terminal event, the id of its previous phase change or turn boundary. */
  causationEventId?: string;
}

/** One entry of a session's log. */
export type DurableEvent<Type extends DurableEventType = DurableEventType> = {
  [T in Type]: DurableEventLinks & {
    schemaVersion: number;
    /** Starts at 1 and has no gaps. */
    sequence: number;
    eventId: string;
    /** Milliseconds since the epoch. */
    recordedAt: number;
    type: T;
    data: DurableEventData[T];
    /** Secrets that the log contains verbatim, so that a reader without the agent can redact them. */
    secrets?: string[];
  };
}[Type];
