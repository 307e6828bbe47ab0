import {
  decideOptions,
  type DecideOptions,
  forkOptions,
  sendOptions,
  stopOptions,
  type ForkSessionOptions,
  type StopOptions,
  type SendOptions,
  type StreamOptions,
} from '../contracts/request-options.ts';
import * as v from 'valibot';
import { assertContextAllowed } from '../definition/confinement.ts';
import { createStoreRequiredError } from '../definition/ephemeral-journal.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { SessionSettings } from '../contracts/durable-events.ts';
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
import { type RuntimeContext, runtimeContext } from '../contracts/runtime-context.ts';
import type { SessionStreamEvent } from '../contracts/stream-events.ts';
import type { McpServerStatus, McpToolInfo } from '../contracts/tool-source.ts';
import { createOptionsSchema, parseOptions, positiveInteger } from '../base/parse-options.ts';
import { nonEmptyString, permissionMode } from '../contracts/value-schemas.ts';
import { toStorableCopy } from '../base/json-serialization.ts';
import type { JsonObject, JsonValue } from '../base/json.ts';
import type { PendingWait } from '../contracts/waits.ts';
import { createSignalCommand } from '../log/gateway-commands.ts';
import { getPendingWaits } from '../state/waits.ts';
import { parseCommand } from '../log/command-schema.ts';
import { getPendingDecisions } from '../state/queries.ts';
import { getRecoveryPlan } from '../state/recovery-plan.ts';
import type { SessionState } from '../state/state.ts';
import type { AgentTrace } from '../contracts/timeline.ts';
import { getDelayedInputs, toPendingInput } from '../views/project-event.ts';
import { type DurableSessionProjection, toProjection } from '../views/projection.ts';
import { getForkState } from '../log/fork.ts';
import { assertNoBackgroundWork, type SessionHandoffResult } from './handoff.ts';
import { assertSessionOpen } from './session-commands.ts';
import type { RequestScope } from '../request/active-request.ts';
import type { LiveSession } from './live-session.ts';
import { createInputCommand, toPolicy } from './request-options.ts';
import { SessionStreams } from './session-streams.ts';
import type { ISession } from './session.ts';
import { getCurrentModel, getDefaultContext, setSessionEnvironment } from '../scope/settings.ts';

const { optional } = v;
const settingsSchema = createOptionsSchema({
  model: optional(nonEmptyString),
  permissionMode: optional(permissionMode),
  maxTurns: optional(positiveInteger),
  defaultContext: optional(runtimeContext),
});

/** Opens a new session as a fork of `source`. */
export type OpenFork = (
  source: SessionState,
  sessionId: string | undefined,
  environment: RuntimeContext['environment'],
) => Promise<ISession>;

/** Implements `ISession`: validates each call's arguments, and delegates to the parts of the live session. */
export class AgentSession implements ISession {
  readonly sessionId: string;
  readonly #session: LiveSession;
  readonly #scope: RequestScope;
  readonly #openFork: OpenFork;
  readonly #streams: SessionStreams;
  /** Copies of the messages that `messages` has returned so far, redacted with `secrets`. */
  #redacted: { secrets: readonly string[]; messages: Message[] } | undefined;

  constructor(session: LiveSession, openFork: OpenFork) {
    this.sessionId = session.scope.log.state.sessionId;
    this.#session = session;
    this.#scope = session.scope;
    this.#openFork = openFork;
    this.#streams = new SessionStreams(session);
  }

  get messages(): Message[] {
    const secrets = this.#scope.agent.redactor.secrets();
    if (this.#redacted?.secrets !== secrets) this.#redacted = { secrets, messages: [] };
    const { messages } = this.#redacted;
    for (const message of this.#scope.log.committed.messages.slice(messages.length))
      messages.push(this.#copyRedacted(message));
    return [...messages];
  }

  get tenantId(): string | undefined {
    return this.#scope.log.state.identity?.tenantId;
  }

  get title(): string | undefined {
    return this.#scope.agent.redactor.redact(this.#scope.log.committed.labels.title);
  }

  get metadata(): JsonObject | undefined {
    return structuredClone(this.#scope.agent.redactor.redact(this.#scope.log.committed.labels.metadata));
  }

  get isClosed(): boolean {
    return !this.#scope.lifecycle.isOpen;
  }

  async send(message: MessageContent, options: SendOptions = {}): Promise<InputSubmission> {
    const { log } = this.#getOpenScope();
    parseOptions(sendOptions, options, 'send()');
    const command = createInputCommand(log.createId('input'), message, options);
    const { submission } = await this.#session.commands.submitCommand(command, {
      policy: toPolicy(options),
      signal: options.signal,
    });
    // The outcome of an input command always has a submission.
    return submission as InputSubmission;
  }

  stream(options?: StreamOptions): AsyncGenerator<SessionStreamEvent, void, undefined> {
    return this.#streams.streamNextRequest(options);
  }

  getPendingInputs(): readonly PendingSessionInput[] {
    const { committed } = this.#scope.log;
    const queued = committed.queue.filter(({ status }) => status === 'pending').map(toPendingInput);
    return this.#copyRedacted([...queued, ...getDelayedInputs(committed)]);
  }

  async cancelInput(inputId: string): Promise<boolean> {
    return this.#submitCommand({ type: 'cancel_input', inputId });
  }

  getPendingDecisions(): readonly PendingDecision[] {
    return this.#copyRedacted(getPendingDecisions(this.#scope.log.committed));
  }

  async decide(answer: DecisionAnswer, options: DecideOptions = {}): Promise<void> {
    await this.#submitCommand({ type: 'decide', answer, ...parseOptions(decideOptions, options, 'decide()') });
  }

  getPendingWaits(): readonly PendingWait[] {
    return this.#copyRedacted(getPendingWaits(this.#scope.log.committed));
  }

  async sendSignal(name: string, payload?: JsonValue, options: { commandId?: string } = {}): Promise<void> {
    await this.#submitCommand(createSignalCommand(this.#scope.agent.clock, name, payload, options));
  }

  async abort(options: StopOptions = {}): Promise<void> {
    parseOptions(stopOptions, options, 'abort()');
    const { commands, shutdown } = this.#session;
    await (shutdown.hasStarted ? shutdown.waitUntilFinished(options) : commands.abortRequest(options));
  }

  async suspendForHandoff(options: StopOptions = {}): Promise<SessionHandoffResult> {
    const { shutdown } = this.#session;
    parseOptions(stopOptions, options, 'suspendForHandoff()');
    if (this.#scope.agent.journal.kind === 'none') throw createStoreRequiredError('A handoff');
    if (shutdown.hasStarted) assertSessionOpen(this.#scope);
    if (options.timeoutMs === undefined) assertNoBackgroundWork(this.#scope);
    return shutdown.handOff(options);
  }

  close(options: StopOptions = {}): Promise<void> {
    return this.#session.shutdown.close(parseOptions(stopOptions, options, 'close()'));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async fork(options: ForkSessionOptions = {}): Promise<ISession> {
    const { log, environment } = this.#getOpenScope();
    const { messageId, newSessionId } = parseOptions(forkOptions, options, 'fork()');
    await log.commitEvents();
    return this.#openFork(getForkState(this.sessionId, log.getCommittedEvents(), messageId), newSessionId, environment);
  }

  getDefaultContext(): RuntimeContext {
    return structuredClone(getDefaultContext(this.#scope));
  }

  setDefaultContext(context: RuntimeContext): void {
    const { environment, ...logged } = parseOptions(runtimeContext, context, 'setDefaultContext()');
    assertContextAllowed(this.#scope.agent, logged);
    this.#recordSettings({ defaultContext: logged });
    setSessionEnvironment(this.#scope, environment);
  }

  setPermissionMode(mode: PermissionMode): void {
    this.#recordSettings({ permissionMode: mode });
  }

  async setModel(model: string): Promise<void> {
    this.#recordSettings({ model });
    await this.#scope.log.commitEvents();
  }

  setMaxTurns(maxTurns: number): void {
    this.#recordSettings({ maxTurns });
  }

  supportedModels(): Promise<ModelInfo[]> {
    const { models, options } = this.#scope.agent;
    return models.listModels({ provider: options.provider, model: getCurrentModel(this.#scope) });
  }

  async mcpServerStatus(): Promise<McpServerStatus[]> {
    return this.#copyRedacted(await this.#getOpenScope().agent.mcp.status(this.#scope.agent.logger));
  }

  async mcpConnect(serverName: string): Promise<void> {
    await this.#getOpenScope().agent.mcp.connect(serverName, this.#scope.agent.logger);
  }

  async mcpDisconnect(serverName: string): Promise<void> {
    await this.#getOpenScope().agent.mcp.disconnect(serverName, this.#scope.agent.logger);
  }

  async mcpReconnect(serverName: string): Promise<void> {
    await this.#getOpenScope().agent.mcp.reconnect(serverName, this.#scope.agent.logger);
  }

  async mcpListTools(): Promise<McpToolInfo[]> {
    return this.#copyRedacted(await this.#getOpenScope().agent.mcp.listTools(this.#scope.agent.logger));
  }

  getLastTrace(): AgentTrace | undefined {
    return this.#session.scope.observer?.getLastTrace();
  }

  getTraces(): AgentTrace[] {
    return this.#session.scope.observer?.getTraces() ?? [];
  }

  getDurableProjection(): DurableSessionProjection | null {
    return this.#getDurableView(toProjection);
  }

  getDurableRecoveryPlan(): DurableSessionRecoveryPlan | null {
    return this.#getDurableView(getRecoveryPlan);
  }

  getExecutionLease(): DurableExecutionLeaseSnapshot | null {
    const { lifecycle, log } = this.#scope;
    return lifecycle.status === 'released' || log.failure ? null : log.writer.lease;
  }

  subscribeDurableEvents(options?: DurableEventSubscriptionOptions): Promise<DurableEventSubscription> {
    return this.#scope.agent.journal.subscribe(this.sessionId, options);
  }

  #getOpenScope(): RequestScope {
    assertSessionOpen(this.#scope);
    return this.#scope;
  }

  /**
   * Resolves true if `command` changed the session. If the command ends a request, the request terminates without a
   * `stream()` call.
   */
  async #submitCommand(command: SessionCommand): Promise<boolean> {
    const { commands, driver } = this.#session;
    assertSessionOpen(this.#scope);
    const parsed = parseCommand(command);
    if (parsed.type === 'decide' && this.#scope.agent.options.approvals?.canDecide)
      await commands.prepareInput([parsed]);
    const { changed } = await commands.submitCommand(parsed);
    if (changed && !driver.active) await driver.completeTermination();
    return changed;
  }

  /** Returns a redacted copy, so that a caller cannot mutate the state. */
  #copyRedacted<T>(value: T): T {
    return structuredClone(this.#scope.agent.redactor.redact(value));
  }

  #getDurableView<T>(view: (state: SessionState) => T): T | null {
    const { agent, log } = this.#scope;
    return agent.journal.kind === 'none' ? null : this.#copyRedacted(view(log.committed));
  }

  #recordSettings(settings: SessionSettings): void {
    const parsed = toStorableCopy(parseOptions(settingsSchema, settings, 'Settings'), 'The setting');
    this.#getOpenScope().log.recordEvent('session_configured', parsed);
  }
}
