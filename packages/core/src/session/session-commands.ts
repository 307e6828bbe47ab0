import { DecisionAuthorizer } from './decision-authorizer.ts';
import { onAbort } from '../base/async.ts';
import { isSdkError, SdkError } from '../base/errors.ts';
import type { CommandOutcome, SessionCommand } from '../contracts/commands.ts';
import { assertContextAllowed } from '../definition/confinement.ts';
import { applyCommand } from '../log/apply-command.ts';
import type { RequestScope } from '../request/active-request.ts';
import { getPolicyNames } from '../scope/request-policy.ts';
import type { RequestPolicy } from '../contracts/request-options.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import type { SessionDriver } from './session-driver.ts';

/** The options of an input that cannot be logged. */
export interface InputOptions {
  policy?: RequestPolicy;
  /** Aborts the input's request, or cancels the input while it is queued. */
  signal?: AbortSignal;
}

/** Throws the log's failure, or `SESSION_CLOSED` once a close or handoff has begun. */
export function assertSessionOpen({ log, lifecycle }: SessionScope): void {
  if (log.failure) throw log.failure;
  if (lifecycle.isOpen) return;
  throw new SdkError('SESSION_CLOSED', `Session "${log.state.sessionId}" is closed. Reopen it with resumeSession().`);
}

/** Applies commands to a session that is open in this process, and interrupts the running work that they affect. */
export class SessionCommands {
  readonly #scope: RequestScope;
  readonly #driver: SessionDriver;
  readonly #authorizer: DecisionAuthorizer;

  constructor(scope: RequestScope, driver: SessionDriver) {
    this.#scope = scope;
    this.#driver = driver;
    this.#authorizer = new DecisionAuthorizer(scope);
  }

  /**
   * Loads the earlier outcomes of `commands`, and runs `approvals.canDecide` for them. Must be awaited before
   * `stageCommand`.
   */
  async prepareInput(commands: readonly SessionCommand[]): Promise<void> {
    await this.#scope.log.loadCommandRecords(commands);
    const { agent, log, resolver, isOnWorker } = this.#scope;
    if (!agent.options.approvals?.canDecide) return;
    // `canDecide` needs the dependencies from `resolveSession`. If resolution fails, the worker's claim fails, and the
    // answer stays in the inbox for the next claim.
    const types = commands.filter(({ commandId = '' }) => !log.state.commands.has(commandId)).map(({ type }) => type);
    if (isOnWorker && resolver?.isPending && log.state.openDecisions.size > 0) {
      if (types.includes('decide') && !types.includes('abort')) await resolver.resolveRuntime(this.#scope);
    }
    await Promise.all(commands.map((command) => this.#authorizer.evaluateCommand(command)));
  }

  /** Stages the events of a parsed command, without waiting for their commit. */
  stageCommand(command: SessionCommand, { policy = {}, signal }: InputOptions = {}): CommandOutcome {
    const { agent, log, lifecycle, subagents, isOnWorker } = this.#scope;
    const driver = this.#driver;
    if (lifecycle.status === 'released') assertSessionOpen(this.#scope);
    const policies = getPolicyNames(policy);
    const outcome = applyCommand(log, command, {
      policies,
      assertMayDecide: (actor, decision) => this.#authorizer.assertAllowed(actor, decision),
      // While a session drains, its loop stops before the handoff is logged.
      isRunning: driver.active !== undefined || !lifecycle.isOpen,
      isExecuting: (toolAttemptId) => driver.active?.authorizedCalls.has(toolAttemptId) ?? false,
      beforeInput({ settings }) {
        assertContextAllowed(agent, settings?.context);
        // An idle session adopts a changed definition before its next request is accepted.
        if (!log.state.request) driver.assertCanRun({ isUnattended: isOnWorker });
      },
      beforeRetry: () => driver.assertCanRun({ isUnattended: true }),
    });
    if (command.type === 'input' && outcome.changed && (policies ?? signal ?? policy.outputFormat)) {
      const detachSignal = onAbort(signal, () => void this.withdrawInput(command.inputId).catch(() => {}));
      driver.policies.addPolicy(command.inputId, policy, detachSignal);
    }
    driver.active?.cancelInterruptedOperations();
    if (driver.active || !log.state.request) subagents.startRunnable();
    return outcome;
  }

  /** Stages `command`, and settles once its events, or its rejection, are committed. */
  async submitCommand(command: SessionCommand, options?: InputOptions): Promise<CommandOutcome> {
    try {
      return this.stageCommand(command, options);
    } catch (error) {
      // A command with an id is reported by its `command_rejected` event.
      if (command.type === 'input' && !command.commandId && isSdkError(error, 'SESSION_INPUT_QUEUE_FULL')) {
        const { code, message } = error;
        this.#scope.broadcaster.emitEvent({ type: 'steer_rejected', inputId: command.inputId, code, message });
      }
      throw error;
    } finally {
      await this.#scope.log.waitForCommit();
    }
  }

  /** Aborts the request that `inputId` started, or cancels the input if it is still queued. */
  async withdrawInput(inputId: string): Promise<void> {
    const { request } = this.#scope.log.state;
    if (request?.input.id === inputId) return this.abortRequest({ requestId: request.id });
    await this.submitCommand({ type: 'cancel_input', inputId });
  }

  /** Aborts the open request and, without `requestId`, every background subagent. Resolves once that is committed. */
  async abortRequest({ requestId, timeoutMs }: { requestId?: string; timeoutMs?: number } = {}): Promise<void> {
    const { log, lifecycle, subagents } = this.#scope;
    this.stageCommand({ type: 'abort', requestId });
    await lifecycle.waitWithTimeout(timeoutMs, async () => {
      await this.#driver.completeTermination();
      if (requestId === undefined && !log.state.request) await subagents.stopAll();
    });
    await log.flushEvents();
  }
}
