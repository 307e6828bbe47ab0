import type { DecideOptions } from '../contracts/request-options.ts';
import type { StreamOptions, ForkSessionOptions, StopOptions, SendOptions } from '../contracts/request-options.ts';
import type { JsonObject, JsonValue } from '../base/json.ts';
import type { PendingWait } from '../contracts/waits.ts';
import type { InputId, SessionId } from '../base/ids.ts';
import type { InputSubmission, PendingSessionInput } from '../contracts/inputs.ts';
import type {
  DurableEventSubscription,
  DurableEventSubscriptionOptions,
  DurableExecutionLeaseSnapshot,
} from '../contracts/journal.ts';
import type { Message, MessageContent } from '../contracts/messages.ts';
import type { DecisionAnswer, PendingDecision, PermissionMode } from '../contracts/permissions.ts';
import type { ModelInfo } from '../contracts/provider.ts';
import type { DurableSessionRecoveryPlan } from '../contracts/recovery.ts';
import type { RuntimeContext } from '../contracts/runtime-context.ts';
import type { SessionStreamEvent } from '../contracts/stream-events.ts';
import type { McpServerStatus, McpToolInfo } from '../contracts/tool-source.ts';
import type { AgentTrace } from '../contracts/timeline.ts';
import type { DurableSessionProjection } from '../views/projection.ts';
import type { SessionHandoffResult } from './handoff.ts';

/** One conversation, open in this process until it is closed or handed off. Getters show only committed events. */
export interface ISession extends AsyncDisposable {
  readonly sessionId: SessionId;
  readonly tenantId: string | undefined;
  readonly title: string | undefined;
  readonly metadata: JsonObject | undefined;
  /** The whole conversation, including messages that compaction has removed from the model's context. */
  readonly messages: Message[];
  readonly isClosed: boolean;

  /** Accepts a new request, a steer or a queued input. Resolves once it is stored. */
  send(message: MessageContent, options?: SendOptions): Promise<InputSubmission>;
  /** Runs the pending request and yields its events. Ending the iteration before the last event aborts the request. */
  stream(options?: StreamOptions): AsyncGenerator<SessionStreamEvent, void, undefined>;
  getPendingInputs(): readonly PendingSessionInput[];
  /** Cancels a queued input. Resolves false if the loop has already claimed it. */
  cancelInput(inputId: InputId): Promise<boolean>;
  getPendingDecisions(): readonly PendingDecision[];
  /** Answers open decisions. If the request had suspended, call `stream()` again. */
  decide(answer: DecisionAnswer, options?: DecideOptions): Promise<void>;
  getPendingWaits(): readonly PendingWait[];
  /** Stores a signal for `waitForSignal(name)`. If the request was waiting, call `stream()` again. */
  sendSignal(name: string, payload?: JsonValue, options?: { commandId?: string }): Promise<void>;

  /** Ends the open request and its subagents, and leaves the session usable. */
  abort(options?: StopOptions): Promise<void>;
  /** Stops without ending the request, and releases the session so that another process can continue it. */
  suspendForHandoff(options?: StopOptions): Promise<SessionHandoffResult>;
  /** Aborts a running request, keeps a suspended one and queued inputs, and releases the session. */
  close(options?: StopOptions): Promise<void>;
  fork(options?: ForkSessionOptions): Promise<ISession>;

  getDefaultContext(): RuntimeContext;
  /** Sets the default runtime context. `context.environment` is not logged, and lasts only as long as this object. */
  setDefaultContext(context: RuntimeContext): void;
  setPermissionMode(mode: PermissionMode): void;
  setModel(model: string): Promise<void>;
  setMaxTurns(maxTurns: number): void;
  supportedModels(): Promise<ModelInfo[]>;

  mcpServerStatus(): Promise<McpServerStatus[]>;
  mcpConnect(serverName: string): Promise<void>;
  mcpDisconnect(serverName: string): Promise<void>;
  mcpReconnect(serverName: string): Promise<void>;
  mcpListTools(): Promise<McpToolInfo[]>;

  /** `getLastTrace` and `getTraces` return no trace unless `observability` is enabled. */
  getLastTrace(): AgentTrace | undefined;
  getTraces(): AgentTrace[];
  /** `getDurableProjection`, `getDurableRecoveryPlan` and `getExecutionLease` return null without a store. */
  getDurableProjection(): DurableSessionProjection | null;
  getDurableRecoveryPlan(): DurableSessionRecoveryPlan | null;
  getExecutionLease(): DurableExecutionLeaseSnapshot | null;
  subscribeDurableEvents(options?: DurableEventSubscriptionOptions): Promise<DurableEventSubscription>;
}
