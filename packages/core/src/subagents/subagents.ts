import { createDeferred, raceSignal } from '../base/async.ts';
import type { ErrorCode } from '../base/error-codes.ts';
import { getErrorMessage, isSdkError } from '../base/errors.ts';
import { forwardSignals } from '../log/signals.ts';
import { reportSubagent } from '../log/subagent-commands.ts';
import { retryOnLeaseConflict } from '../scope/lease-wait.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import type { CallState, SubagentState } from '../state/state.ts';

const STORE_UNREACHABLE_CODES: readonly ErrorCode[] = [
  'DURABLE_STORE_TIMEOUT',
  'DURABLE_STORE_UNAVAILABLE',
  'DURABLE_EXECUTION_LEASE_LOST',
];

/** A subagent's own session, as its parent controls it. */
export interface SubagentSession {
  readonly scope: SessionScope;
  /** Stages the prompt, and the answers that the root has received. Idempotent, so that a new process can reattach. */
  applyParentCommands(subagent: SubagentState): void;
  /** Runs the open request and its subagents until they end or wait. */
  runUntilIdle(): Promise<void>;
  abortSubagents(): Promise<void>;
  releaseSubagents(): Promise<void>;
}

interface SubagentsOptions {
  openSession(subagent: SubagentState): Promise<SubagentSession>;
  /** Called each time a subagent stops running in this process. */
  onStopped(): void;
}

interface SubagentRun {
  finished: Promise<void>;
  session?: SubagentSession;
  isAborting: boolean;
}

/** Runs each subagent whose status in the log is `running`, and records its outcome in the parent's log. */
export class Subagents {
  readonly #scope: SessionScope;
  readonly #options: SubagentsOptions;
  readonly #runs = new Map<string, SubagentRun>();

  constructor(scope: SessionScope, options: SubagentsOptions) {
    this.#scope = scope;
    this.#options = options;
  }

  /** True if the session is halted with unfinished subagents, which only its next owner can continue or abort. */
  get hasHaltedSubagents(): boolean {
    return this.#haltReason !== undefined && this.#scope.log.state.activeSubagents.size > 0;
  }

  get #haltReason(): Error | undefined {
    return this.#scope.lifecycle.haltReason;
  }

  /** Returns the ids of subagents that run in this process after their `Task` call has returned. */
  getBackgroundIds(): string[] {
    const { activeSubagents } = this.#scope.log.state;
    return [...this.#runs.keys()].filter((id) => activeSubagents.get(id)?.call.status === 'settled');
  }

  /** Starts every subagent that should be running and is not. */
  startRunnable(): void {
    if (this.#haltReason) return;
    for (const subagent of this.#scope.log.state.activeSubagents.values()) {
      if (subagent.status === 'running' && !this.#runs.has(subagent.id)) this.#startRun(subagent, false);
    }
  }

  /** Resolves when `subagent` has finished or is waiting. Rejects if `signal` aborts or the session is halted. */
  async waitWhileRunning(subagent: SubagentState, signal: AbortSignal): Promise<void> {
    while (subagent.status === 'running') {
      this.startRunnable();
      const run = this.#runs.get(subagent.id);
      if (!run) throw this.#haltReason;
      await raceSignal(run.finished, signal);
    }
  }

  /** Resolves when no subagent runs in this process. */
  async waitUntilIdle(): Promise<void> {
    for (const run of this.#runs.values()) await run.finished;
  }

  /** Aborts the subagent `id` and its descendants, whether it is running or waiting. */
  async stopSubagents(id: string): Promise<void> {
    const { activeSubagents } = this.#scope.log.state;
    for (let subagent = activeSubagents.get(id); subagent && !this.#haltReason; subagent = activeSubagents.get(id)) {
      const run = this.#runs.get(id) ?? this.#startRun(subagent, true);
      run.isAborting = true;
      // An abort error also rejects the subagent's run, and is handled there.
      run.session?.abortSubagents().catch(() => {});
      await run.finished;
    }
  }

  /**
   * Aborts the unfinished subagents of `call`. If a handoff interrupts the abort, throws the handoff's reason, and the
   * next lease holder completes the abort.
   */
  async stopForCall(call: CallState): Promise<void> {
    const { activeSubagents } = this.#scope.log.state;
    for (const subagent of activeSubagents.values()) {
      if (subagent.call !== call) continue;
      await this.stopSubagents(subagent.id);
      if (activeSubagents.has(subagent.id)) throw this.#haltReason;
    }
  }

  async stopAll(): Promise<void> {
    await Promise.all(Array.from(this.#scope.log.state.activeSubagents.keys(), (id) => this.stopSubagents(id)));
  }

  /** Applies the parent's log failure, halt and expired deadline to each open subagent session. */
  propagateLifecycle(): void {
    const { log, lifecycle, children } = this.#scope;
    for (const child of children.values()) {
      if (log.failure) child.log.markFailed(log.failure);
      else if (lifecycle.haltReason) child.lifecycle.haltExecution(lifecycle.haltReason);
      if (lifecycle.isExpired) child.lifecycle.expireDeadline();
    }
  }

  #startRun(subagent: SubagentState, isAborting: boolean): SubagentRun {
    const finished = createDeferred();
    const run: SubagentRun = { finished: finished.promise, isAborting };
    this.#runs.set(subagent.id, run);
    void this.#runSubagent(subagent, run)
      .catch((error: unknown) => this.#handleFailure(subagent, run, error))
      .then(() => {
        this.#scope.children.delete(subagent.id);
        this.#runs.delete(subagent.id);
        finished.resolve();
        if (!run.isAborting) this.startRunnable();
        this.#options.onStopped();
      });
    return run;
  }

  async #runSubagent(subagent: SubagentState, run: SubagentRun): Promise<void> {
    const { log, agent, broadcaster, children } = this.#scope;
    if (!run.isAborting && this.#scope.resolver?.isPending) await this.#scope.resolver.resolveRuntime(this.#scope);
    if (!run.isAborting) forwardSignals(log, subagent);
    await log.commitEvents();
    // After a takeover, the subagent's lease can expire slightly later than its root's.
    const session = await retryOnLeaseConflict(agent.clock, {}, async () =>
      this.#haltReason ? undefined : this.#options.openSession(subagent),
    );
    if (!session) return;
    const { scope } = session;
    run.session = session;
    children.set(subagent.id, scope);
    try {
      this.propagateLifecycle();
      scope.broadcaster.addListener({
        onEvent: (update) => broadcaster.emitEvent({ type: 'subagent_update', subagentId: subagent.id, update }),
      });
      // Without its pending commands, the subagent's state is out of date, and must not be reported.
      if (!scope.lifecycle.isOpen) return;
      session.applyParentCommands(subagent);
      if (scope.lifecycle.isOpen && !run.isAborting) await session.runUntilIdle();
      if (scope.lifecycle.isOpen && run.isAborting) await session.abortSubagents();
    } finally {
      await session.releaseSubagents();
    }
    // Removed in the same tick as the report, so that limits count its usage exactly once.
    children.delete(subagent.id);
    reportSubagent(log, subagent, scope.log.state);
  }

  /**
   * The subagent's log may hold an effect that the parent has not seen, so the parent's log fails and must be
   * reopened. The exception is aborting a subagent whose log can never be opened, which would block the root's abort.
   */
  #handleFailure({ id }: SubagentState, run: SubagentRun, error: unknown): void {
    const { log } = this.#scope;
    if (!run.isAborting || log.failure || isStoreUnreachable(error)) return log.markFailed(error);
    const text = getErrorMessage(error);
    log.recordEvent('subagent_finished', { subagentId: id, usage: {}, toolCalls: 0, status: 'aborted', text });
  }
}

function isStoreUnreachable(error: unknown): boolean {
  return isSdkError(error) && error.failureClass !== 'permanent' && STORE_UNREACHABLE_CODES.includes(error.code);
}
