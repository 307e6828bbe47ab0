export type { Clock } from './base/clock.ts';
export type { SessionCommand } from './contracts/commands.ts';
export type { Compaction, DurableEvent, DurableEventData, DurableEventType } from './contracts/durable-events.ts';
export { ERROR_CODES, type ErrorCode } from './base/error-codes.ts';
export { type ErrorInfo, type ProviderFailureClass, isSdkError, SdkError } from './base/errors.ts';
export type {
  CommandReceipt,
  SessionEvent,
  SessionGateway,
  SessionSnapshot,
  SessionStatus,
  SessionTarget,
  SessionUpdate,
} from './contracts/gateway.ts';
export type { DecideOptions, GatewaySendOptions } from './contracts/request-options.ts';
export type * from './contracts/guardrail.ts';
export type * from './base/ids.ts';
export type * from './contracts/inputs.ts';
export type * from './contracts/journal.ts';
export type { Awaitable, JsonObject, JsonValue } from './base/json.ts';
export type * from './contracts/limits.ts';
export type * from './base/logger.ts';
export * from './contracts/messages.ts';
export { NoEffectError } from './contracts/no-effect-error.ts';
export * from './contracts/permissions.ts';
export type * from './contracts/provider.ts';
export { ProviderError } from './contracts/provider.ts';
export * from './contracts/recovery.ts';
export type * from './contracts/run-bundle.ts';
export type * from './contracts/run-result.ts';
export type { RuntimeContext } from './contracts/runtime-context.ts';
export type { InferSchema, JsonSchema, OutputFormat, Schema } from './contracts/schema.ts';
export type * from './contracts/session-resolution.ts';
export type * from './contracts/snapshots.ts';
export type { SessionStreamEvent } from './contracts/stream-events.ts';
export type * from './contracts/tool.ts';
export type * from './contracts/tool-source.ts';
export type {
  ApprovalResult,
  DurableOperations,
  QuestionResult,
  ReconcileResult,
  SignalResult,
  SleepOptions,
  StepContext,
  StepOptions,
  SubagentResult,
} from './contracts/durable-tool.ts';
export type { PendingWait } from './contracts/waits.ts';
export type { Usage, UsageEntry } from './contracts/usage.ts';
export type { ListedLabels, SessionLabels } from './contracts/tenancy.ts';
export { defineTool, type ToolOptions } from './definition/define-tool.ts';
export { toolResult } from './definition/tool-result.ts';
export type { AgentTrace, ObservabilityOptions } from './contracts/timeline.ts';
export { projectLedger, projectTimeline } from './views/observability/timeline.ts';
export type * from './contracts/timeline.ts';
export {
  type ClaimGroundingOptions,
  createClaimGroundingGuardrail,
  type EvidenceSource,
} from './grounding/claim-grounding.ts';
export { type Agent, createAgent, resumeAgentRun, resumeAgentRunStream } from './agent/agent.ts';
export type { ListMessagesOptions, ResumeOptions, WatchOptions } from './contracts/request-options.ts';
export type { AgentOptions, FallbackTarget, ModelTarget, ToolSourcePolicy } from './contracts/agent-options.ts';
export { definePlugin } from './contracts/extensions.ts';
export { diffRunBundles, type RunBundleInput, type RunBundleSnapshot, snapshotRunBundle } from './agent/run-bundle.ts';
export type { AgentRunResume, SessionReference } from './agent/runs.ts';
export type { CreateSessionOptions, RunOptions } from './contracts/request-options.ts';
export {
  createSession,
  forkSession,
  type PromptResult,
  prompt,
  type ResumeSessionOptions,
  resumeSession,
  type SessionOptions,
} from './agent/session-factories.ts';
export type * from './contracts/extensions.ts';
export type { CheckpointPolicy } from './contracts/agent-options.ts';
export { createSecretRedactor, type SecretRedactor } from './base/redactor.ts';
export type { ForkSessionOptions } from './contracts/request-options.ts';
export { SessionHandoffError, type SessionHandoffResult } from './session/handoff.ts';
export type { StopOptions } from './contracts/request-options.ts';
export type { RequestOptions, RequestPolicyOptions, SendOptions } from './contracts/request-options.ts';
export type { ISession } from './session/session.ts';
export type { StreamOptions } from './contracts/request-options.ts';
export { type DurableSessionProjection, projectSession } from './views/projection.ts';
export {
  assertHostCompositionReadiness,
  type HostCompositionReport,
  type HostFinding,
  inspectHostComposition,
} from './agent/host-composition.ts';
export type * from './contracts/excluded-content.ts';
export type { ApprovalOptions, DecisionAttempt, RequestedDecision } from './contracts/approval-options.ts';
