import { type StopOptions } from '../contracts/request-options.ts';
import { getErrorMessage, isSdkError, SdkError } from '../base/errors.ts';
import { runHooks } from '../scope/hooks.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import { getPendingWaits } from '../state/waits.ts';
import { getRecoveryPlan } from '../state/recovery-plan.ts';
import { createHandedOffError, type SessionHandoffResult } from './handoff.ts';
import type { SessionCommands } from './session-commands.ts';
import type { SessionDriver } from './session-driver.ts';

/** Moves a session's lifecycle from `open` to `released`: by a handoff, by a close, or because its work is done. */
export class SessionShutdown {
  readonly #scope: SessionScope;
  readonly #driver: SessionDriver;
  readonly #commands: SessionCommands;
  readonly #onReleased: () => Promise<void>;
  /** The first close or handoff. Later calls wait for it, and can only shorten its deadline. */
  #first: { kind: 'close' | 'handoff'; finished: Promise<void> } | undefined;
  #released: Promise<void> | undefined;

  constructor(scope: SessionScope, driver: SessionDriver, commands: SessionCommands, onReleased: () => Promise<void>) {
    this.#scope = scope;
    this.#driver = driver;
    this.#commands = commands;
    this.#onReleased = onReleased;
  }

  /** True from the start of a close or handoff, unless it was refused with `SESSION_CLEANUP_PENDING`. */
  get hasStarted(): boolean {
    return this.#first !== undefined;
  }

  /** Stops work without ending the request, and releases the session. Rejects if the handoff was not stored. */
  async handOff({ timeoutMs }: StopOptions = {}): Promise<SessionHandoffResult> {
    const { agent, log } = this.#scope;
    await this.#runOnce('handoff', timeoutMs, async () => {
      await this.#haltAndWait();
      await this.release();
    });
    if (log.failure) throw log.failure;
    const { sessionId, sequence } = log.state;
    return { sessionId, headSequence: sequence, recoveryPlan: agent.redactor.redact(getRecoveryPlan(log.state)) };
  }

  /** Aborts a running request, keeps a suspended one, and releases the session. */
  close({ timeoutMs }: StopOptions = {}): Promise<void> {
    const finished = this.#runOnce('close', timeoutMs, () => this.#closeSession());
    // The caller of a handoff receives the handoff's error, so a close that only waits for the handoff does not reject.
    return this.#first?.kind === 'handoff' ? finished.catch(() => {}) : finished;
  }

  /** Waits for the close or handoff in progress, with its deadline at most `timeoutMs` from now. */
  async waitUntilFinished({ timeoutMs }: StopOptions): Promise<void> {
    await this.#scope.lifecycle.waitWithTimeout(timeoutMs, async () => this.#first?.finished);
  }

  /** Accepts no more work, and releases the session once its running work has finished. */
  async releaseWhenIdle(): Promise<void> {
    this.#scope.lifecycle.beginDraining();
    await this.#driver.waitUntilIdle();
    await this.release();
  }

  /** Frees the session's resources in this process, and then its lease. No work may be running. Idempotent. */
  release(reason: 'closed' | 'released' = 'released'): Promise<void> {
    return (this.#released ??= this.#releaseSession(reason));
  }

  /**
   * Stops the work that tool sources do for the session. Returns an error message for each source that failed to stop.
   */
  async releaseToolSources(): Promise<string[]> {
    const { agent, log } = this.#scope;
    const failures: string[] = [];
    for (const source of agent.sources) {
      try {
        await source.release?.(log.state.sessionId);
      } catch (error) {
        const message = `release() of tool source "${source.name}" failed: ${getErrorMessage(error)}.`;
        agent.logger.warn(message);
        failures.push(agent.redactor.redact(message));
      }
    }
    return failures;
  }

  #runOnce(kind: 'close' | 'handoff', timeoutMs: number | undefined, shutDown: () => Promise<void>): Promise<void> {
    const allowRetry = (error: unknown): never => {
      if (isSdkError(error, 'SESSION_CLEANUP_PENDING')) this.#first = undefined;
      throw error;
    };
    const { finished } = (this.#first ??= { kind, finished: shutDown().catch(allowRetry) });
    this.waitUntilFinished({ timeoutMs }).catch(() => {});
    return finished;
  }

  async #closeSession(): Promise<void> {
    const { log, lifecycle } = this.#scope;
    if (this.#released) return this.#released;
    lifecycle.beginDraining();
    try {
      if (!log.failure && this.#shouldAbortOnClose()) await this.#commands.abortRequest();
    } catch (error) {
      await this.release();
      throw error;
    }
    await this.#haltAndWait();
    // The lease is kept while a tool source is still running, so that its work cannot overlap with the next lease
    // holder's.
    const failures = lifecycle.hasDeadline || log.failure ? [] : await this.releaseToolSources();
    if (failures.length > 0) {
      throw new SdkError('SESSION_CLEANUP_PENDING', `${failures.join(' ')} Retry, or close with { timeoutMs }.`);
    }
    await this.release('closed');
  }

  /** False if there is a decision, a wait or a request that a later resume should continue. */
  #shouldAbortOnClose(): boolean {
    const { state } = this.#scope.log;
    const { request, openDecisions } = state;
    if (!request) return openDecisions.size === 0 && getPendingWaits(state).length === 0;
    return request.phase === 'accepted' || (request.phase === 'running' && this.#driver.active !== undefined);
  }

  async #haltAndWait(): Promise<void> {
    const { agent, log, lifecycle, pendingCallbacks } = this.#scope;
    lifecycle.haltExecution(createHandedOffError(log.state.sessionId));
    await this.#driver.waitUntilIdle();
    await pendingCallbacks.waitForCallbacks(agent.clock, lifecycle);
  }

  async #releaseSession(reason: 'closed' | 'released'): Promise<void> {
    const { agent, log, lifecycle } = this.#scope;
    lifecycle.markReleased();
    this.#scope.resolver?.cancelResolution();
    this.#driver.policies.removeUnused();
    try {
      await this.releaseToolSources();
      if (log.failure) return;
      if (this.#driver.hasRunStartHooks) {
        await runHooks(this.#scope, 'SessionEnd', { reason }).catch((error) =>
          agent.logger.warn(getErrorMessage(error)),
        );
      }
      if (reason === 'closed' && !log.state.closed) log.recordEvent('session_closed', {});
      await log.flushBeforeRelease();
    } finally {
      // A failed release loses no data, because the lease then expires.
      await log.writer.release().catch((error) => {
        agent.logger.warn(`The lease of session "${log.state.sessionId}" was not released: ${getErrorMessage(error)}`);
      });
      await this.#onReleased();
    }
  }
}
