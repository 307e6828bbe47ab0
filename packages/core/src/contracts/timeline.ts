import * as v from 'valibot';
import { createCallbackSchema, type InferOptions, createOptionsSchema } from '../base/parse-options.ts';
import type { Compaction } from './durable-events.ts';
import type { ErrorInfo, ProviderFailureClass } from '../base/errors.ts';
import type { GuardrailDecision } from './guardrail.ts';
import type { JsonValue } from '../base/json.ts';
import type { LimitBreach, StopReason } from './limits.ts';
import type { AssistantPart, MessageContent } from './messages.ts';
import type { ApprovalOutcome, DecisionKind, SideEffect } from './permissions.ts';
import type { ModelFinishReason } from './provider.ts';
import type { RunStatus } from './run-result.ts';
import type { Usage } from './usage.ts';

/** The summary of one request. Times are milliseconds since the epoch. */
export interface LedgerRow {
  requestId: string;
  /** After a crash, the status stays `running` until another process or an operator acts on the session. */
  status: RunStatus | 'accepted' | 'running' | 'handed_off' | 'blocked';
  startedAt: number;
  /** Absent while the request is running or waiting. */
  endedAt?: number;
  turnCount: number;
  toolCallCount: number;
  /** The request's usage, including retries, summaries and subagents. */
  usage: Usage;
  stopReason?: StopReason;
  stopDetail?: string;
  failureClass?: ProviderFailureClass;
  error?: ErrorInfo;
}

interface Step {
  /** The id of the model attempt, tool call, approval, subagent or event. A call that ran twice has two steps. */
  id: string;
  /** The model, tool, subagent or compaction stage. */
  name: string;
  /** The latest turn when the step began, or 0 before the first. */
  turn: number;
  /** `interrupted`: its process died or handed off first. `paused`: the call waits, and runs again later. */
  status: 'running' | 'succeeded' | 'failed' | 'cancelled' | 'interrupted' | 'paused';
  startedAt: number;
  endedAt?: number;
  error?: ErrorInfo;
}

/** One attempt at a model call. */
export interface ModelStep extends Step {
  kind: 'model';
  provider: string;
  purpose?: 'summary' | 'probe';
  usage?: Usage;
  finishReason?: ModelFinishReason;
  failureClass?: ProviderFailureClass;
  /** Present only with `capturePayloads`. */
  output?: AssistantPart[];
}

/** One attempt at a tool call. A call that was refused or reconciled takes no time and has no `sideEffect`. */
export interface ToolStep extends Step {
  kind: 'tool';
  sideEffect?: SideEffect;
  /** `reconcile()` or an operator supplied the outcome. */
  reconciled?: true;
  /** Present only with `capturePayloads`. */
  input?: JsonValue;
  /** Present only with `capturePayloads`. */
  output?: MessageContent;
}

/** A wait for a person's decision about the tool in `name`. */
export interface WaitStep extends Step {
  kind: 'wait';
  toolCallId: string;
  decisionKind: DecisionKind;
  outcome?: ApprovalOutcome | 'expired';
  /** The `id` of the actor who answered, if the answer named one. */
  actorId?: string;
}

/** One attempt at a step of a durable tool. */
export interface DurableStep extends Step {
  kind: 'step';
  toolCallId: string;
  sideEffect?: SideEffect;
  /** `reconcile()` or an operator supplied the outcome. */
  reconciled?: true;
  /** Present only with `capturePayloads`. */
  output?: JsonValue;
}

/** A durable tool's `sleep`, named after the tool, or its wait for the signal in `name`. */
export interface DurableWaitStep extends Step {
  kind: 'timer' | 'signal';
  toolCallId: string;
  wakeAt?: number;
  outcome?: 'elapsed' | 'received' | 'timed_out';
}

/** A subagent. `id` names its own session, which has its own timeline. */
export interface SubagentStep extends Step {
  kind: 'subagent';
  background: boolean;
  usage: Usage;
}

/** A compaction of the model's context. The model calls of a summary are separate steps. */
export interface CompactionStep extends Step {
  kind: 'compaction';
  name: Compaction['stage'];
}

/** A timed operation within a request. */
export type TimelineStep =
  ModelStep | ToolStep | WaitStep | DurableStep | DurableWaitStep | SubagentStep | CompactionStep;

/** A point in time within a request. A `crash` (or a lost lease) has the time of its process's last stored event. */
export type TimelineMark = { at: number } & (
  | { kind: 'crash' | 'suspended' | 'handoff' | 'definition_adopted' }
  | { kind: 'takeover' | 'resumed'; ownerId?: string }
  | { kind: 'blocked'; error: ErrorInfo }
  | { kind: 'steer'; inputId: string; input?: MessageContent }
  | ({ kind: 'guardrail' } & GuardrailDecision)
  | ({ kind: 'limit' } & LimitBreach)
);

/** A model turn and its tools. */
export interface TimelineTurn {
  turn: number;
  startedAt: number;
  endedAt?: number;
  usage: Usage;
}

/** The timeline of one request. Steps and marks are ordered by start time. */
export interface RequestTimeline extends LedgerRow {
  turns: TimelineTurn[];
  steps: TimelineStep[];
  marks: TimelineMark[];
  /** The request's input. Present only with `capturePayloads`. */
  input?: MessageContent;
  /** The last turn's text. Present only with `capturePayloads`. */
  text?: string;
}

/** The timeline of a session. */
export interface Timeline {
  agentId?: string;
  /** Set for a subagent's session. */
  parent?: { sessionId: string; agent: string };
  usage: Usage;
  requests: RequestTimeline[];
}

export const timelineOptions = createOptionsSchema({
  /** Include prompts, answers, tool arguments, results and error texts, and guardrails' reasons. Default false. */
  capturePayloads: v.optional(v.boolean()),
});

/** Options of `projectTimeline`. */
export type TimelineOptions = InferOptions<typeof timelineOptions>;

/** One request's timeline, with secrets redacted. */
export interface AgentTrace extends RequestTimeline {
  sessionId: string;
  agentId?: string;
  /** Set for a subagent's request. */
  parentSessionId?: string;
}

export const observabilityOptions = createOptionsSchema({
  ...timelineOptions.entries,
  /** Whether traces and spans are produced. Default true. */
  enabled: v.optional(v.boolean()),
  /** Gets a request's trace each time it ends, suspends, is blocked or is handed off. A failure is only logged. */
  sink: v.optional(createCallbackSchema<(trace: AgentTrace) => unknown>()),
  /** Write GenAI spans to the global tracer provider. Needs `@opentelemetry/api`. Default false. */
  openTelemetry: v.optional(v.boolean()),
});

/** Enables traces and spans. */
export type ObservabilityOptions = InferOptions<typeof observabilityOptions>;
