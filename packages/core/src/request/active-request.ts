import type { ErrorCode } from '../base/error-codes.ts';
import { fromErrorInfo, isSdkError, getErrorMessage, SdkError, toErrorInfo } from '../base/errors.ts';
import type { Guardrail, GuardrailStage } from '../contracts/guardrail.ts';
import type { Awaitable } from '../base/json.ts';
import type { CompiledSchema } from '../schemas/compile-schema.ts';
import { getOutputSchema } from '../definition/output-schema.ts';
import type { ToolScope } from '../contracts/tool.ts';
import { type Deferred, createDeferred } from '../base/async.ts';
import { findInterruptingSteer } from '../state/queries.ts';
import type { SessionLog } from '../log/session-log.ts';
import type { RequestState } from '../state/state.ts';
import { watchWallTime } from '../scope/limits.ts';
import type { RequestPolicy } from '../contracts/request-options.ts';
import type { Subagents } from '../subagents/subagents.ts';
import type { ToolRegistry } from '../toolset/tool-registry.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import { getCurrentContext } from '../scope/settings.ts';
import { type ValidatedToolCall, isDenied } from '../scope/permissions.ts';
import { Operation, type CancellationTriggers } from './operation.ts';

/** The error codes that end the request when thrown during a tool call. Any other code fails only the call. */
const FATAL_CODES: readonly ErrorCode[] = ['HOOK_ABORTED', 'GUARDRAIL_TRIPWIRE'];

/** The parts of a session that the steps of a request use. */
export interface RequestScope extends SessionScope {
  readonly toolRegistry: ToolRegistry;
  readonly subagents: Subagents;
}

/** The in-memory state of a request that this process is running: its operations and their cancellation. */
export class ActiveRequest {
  readonly session: RequestScope;
  readonly log: SessionLog;
  readonly state: RequestState;
  readonly policy: RequestPolicy;
  readonly guardrails: readonly Guardrail[];
  /** The compiled `outputFormat` schema of the final answer, if the request has one. */
  readonly output: CompiledSchema | undefined;
  /** The calls of the open round that have passed authorization, by call id. */
  readonly authorizedCalls = new Map<string, ValidatedToolCall>();
  readonly #operations = new Set<Operation>();
  #change: Deferred<void> | undefined;

  constructor(session: RequestScope, state: RequestState, policy: RequestPolicy) {
    this.session = session;
    this.log = session.log;
    this.state = state;
    this.policy = policy;
    this.output = getOutputSchema(session.agent, state, policy.outputFormat);
    this.guardrails = [...(session.agent.options.guardrails ?? []), ...(policy.guardrails ?? [])];
  }

  /** Set when this process must stop working on the request without ending it: a handoff, or a failed log. */
  get haltReason(): Error | undefined {
    return this.session.lifecycle.haltReason;
  }

  hasGuardrail(stage: GuardrailStage): boolean {
    return this.guardrails.some((guardrail) => guardrail.stage === stage);
  }

  createToolScope(operation: Operation): ToolScope {
    const { session } = this;
    const { sessionId } = this.log.state;
    return {
      sessionId,
      dependencies: session.agent.dependencies,
      context: getCurrentContext(session),
      signal: operation.signal,
      logger: session.agent.logger,
      isDenied: (toolName, spellings) => isDenied(session, toolName, spellings),
    };
  }

  /** Starts an operation, already cancelled if one of `triggers` applies now. The caller must call its `endOperation()`. */
  beginOperation(triggers: CancellationTriggers): Operation {
    const cancelWallTimer = triggers.timed
      ? watchWallTime(this.session, this.state, (error) => this.endWithError(error))
      : undefined;
    const operation = new Operation(triggers, () => {
      this.#operations.delete(operation);
      cancelWallTimer?.();
    });
    this.#operations.add(operation);
    this.#cancelIfTriggered(operation);
    return operation;
  }

  async runOperation<T>(triggers: CancellationTriggers, work: (operation: Operation) => Promise<T>): Promise<T> {
    const operation = this.beginOperation(triggers);
    try {
      return await work(operation);
    } finally {
      operation.endOperation();
    }
  }

  /** Runs the tool sources' `discover()` outside a model call. */
  discoverTools(): Promise<void> {
    return this.runOperation({ steer: false, handoff: true }, (operation) =>
      this.session.toolRegistry.discoverTools(this.createToolScope(operation)),
    );
  }

  /** Cancels the operations that a command or a lifecycle change has interrupted, and notifies the loop. */
  cancelInterruptedOperations(): void {
    for (const operation of this.#operations) this.#cancelIfTriggered(operation);
    if (this.session.lifecycle.isExpired) this.#abandonOperations();
    this.notifyChange();
  }

  notifyChange(): void {
    this.#change?.resolve();
    this.#change = undefined;
  }

  /** Resolves at the next `notifyChange()`. */
  waitForChange(): Promise<void> {
    return (this.#change ??= createDeferred()).promise;
  }

  /** Marks the request to end with `error` once its operations have stopped. Only the first error is kept. */
  endWithError(error: unknown): void {
    if (this.log.state.request === this.state && !this.state.ending) {
      this.log.recordEvent('request_ending', { error: toErrorInfo(error) });
    }
    this.cancelInterruptedOperations();
  }

  endIfFatal(error: unknown): void {
    if (isSdkError(error) && FATAL_CODES.includes(error.code)) this.endWithError(error);
  }

  /** Stops waiting for operations that ignore their abort signal. */
  #abandonOperations(): void {
    const reason = this.state.ending ? fromErrorInfo(this.state.ending) : this.haltReason;
    if (reason) for (const operation of this.#operations) operation.abandonOperation(reason);
  }

  /** Calls `permissionHandler` or `confirmationHandler`. There is no timeout, since either may wait for a person. */
  async callPermissionCallback<T>(operation: Operation, name: string, ask: () => Awaitable<T>): Promise<T> {
    await this.log.commitEvents();
    operation.throwIfCancelled();
    const answer = (async () => ask())();
    try {
      return await operation.raceCancellation(answer);
    } catch (cause) {
      if (!operation.reason) throw new SdkError('HOOK_FAILED', `${name} threw: ${getErrorMessage(cause)}`, { cause });
      if (this.state.ending || this.haltReason) this.session.pendingCallbacks.trackCallback(answer);
      throw operation.reason;
    }
  }

  #cancelIfTriggered(operation: Operation): void {
    const { steer, handoff } = operation.triggers;
    if (this.log.failure) operation.abandonOperation(this.log.failure);
    else if (this.state.ending) operation.cancelOperation(fromErrorInfo(this.state.ending));
    else if (handoff && this.haltReason) operation.cancelOperation(this.haltReason);
    else if (steer && findInterruptingSteer(this.log.state)) operation.cancelOperation(new SteerInterruption());
  }
}

/** The cancellation reason of an operation that an input with `priority: 'now'` interrupted. */
export class SteerInterruption extends SdkError {
  constructor() {
    super('TOOL_CANCELLED', 'The user sent a new message.');
  }
}
