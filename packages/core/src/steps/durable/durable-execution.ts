import { createDeferred, onAbort } from '../../base/async.ts';
import { type ErrorInfo, SdkError, toErrorInfo } from '../../base/errors.ts';
import type { CallWait } from '../../contracts/waits.ts';
import type { Operation } from '../../request/operation.ts';
import { createToolTimeoutError } from '../../request/tool-timeout.ts';
import { CallPause } from '../../scope/call-pause.ts';
import type { DurableCallState, OperationState } from '../../state/state.ts';
import type { DurableCall, OperationDriver, RequestedOperation } from './operation-driver.ts';
import { enablePromiseHooks, runObserved } from './promise-observer.ts';
import { subscribeUntracked, trackPromise } from './tracked-promise.ts';
import { WaitSet } from './wait-set.ts';

const MAX_OPERATIONS = 10_000;

/** Ends an execution that must be repeated with the promise hooks, after it had requested `operationCount` operations. */
export class ObservationRequired extends Error {
  readonly operationCount: number;

  constructor(operationCount: number) {
    super('The tool requested concurrent operations, so its execution is repeated with promise hooks.');
    this.operationCount = operationCount;
  }
}

/**
 * One run of a durable tool's `execute`, from its start until it returns or must wait.
 *
 * Outcomes reach the tool in log order, one for each macrotask, both live and on replay. The tool's promise jobs
 * therefore run in the same order each time, which makes `Promise.race` and the operation ids deterministic.
 *
 * A race needs two concurrent operations, so only then are the costly promise hooks used. They change the order of
 * promise jobs, so the execution is repeated with them before either operation starts.
 */
export class DurableExecution {
  readonly #durableCall: DurableCall;
  readonly #state: DurableCallState;
  readonly #operation: Operation;
  readonly #finished = createDeferred<unknown>();
  readonly #occurrences = new Map<string, number>();
  /** The operations whose outcome the tool has not received. */
  readonly #undelivered = new Map<string, RequestedOperation>();
  /**
   * The operations that the next pass starts. They start only after the replay, so that a diverged tool causes no side
   * effect.
   */
  readonly #unstarted: RequestedOperation[] = [];
  /** The started operations that have no outcome and no work in progress. */
  readonly #waiting = new WaitSet(() => this.#schedulePass());
  /** The logged operations that the tool has not requested again. */
  readonly #unrequestedIds: Set<string>;
  readonly #loggedOutcomeCount: number;
  readonly #isObserved: boolean;
  /** The number of operations that the previous execution requested, if this execution repeats it. */
  readonly #repeatedCount: number;
  #deliveredCount = 0;
  #runningCount = 0;
  /** Settles the execution. Set once the execution is ending, and called when no work is in progress. */
  #settle: (() => void) | undefined;
  #isClosed = false;
  #isPassScheduled = false;
  #cancelTimer: (() => void) | undefined;

  constructor(durableCall: DurableCall, state: DurableCallState, operation: Operation, repeatedCount = 0) {
    this.#durableCall = durableCall;
    this.#state = state;
    this.#operation = operation;
    this.#unrequestedIds = new Set(state.operations.keys());
    this.#loggedOutcomeCount = state.finishedIds.length;
    this.#repeatedCount = repeatedCount;
    this.#isObserved = repeatedCount > 0 || state.operations.size - state.finishedIds.length > 1;
  }

  /** True while the tool repeats code that an earlier execution ran. */
  get isReplaying(): boolean {
    return this.#unrequestedIds.size > 0 || this.#deliveredCount < this.#loggedOutcomeCount;
  }

  /** True while the tool's messages and progress were already emitted by an earlier execution. */
  get isRepeatingOutput(): boolean {
    return this.isReplaying || this.#requestedCount < this.#repeatedCount;
  }

  /** Settles as `executeTool` does, or rejects with a `CallPause`, an `ObservationRequired` or the reason for a cancellation. */
  async runExecution(executeTool: () => Promise<unknown>): Promise<unknown> {
    const { log } = this.#durableCall.run;
    const listener = { onStaged: () => this.#waiting.size > 0 && this.#schedulePass() };
    log.listeners.add(listener);
    const detach = onAbort(this.#operation.signal, () => this.#schedulePass());
    this.#schedulePass();
    if (this.#isObserved) enablePromiseHooks();
    void subscribeUntracked(
      runObserved(this.#isObserved, executeTool),
      (result) => this.#finishTool(() => this.#finished.resolve(result), 'returned'),
      (error: unknown) => this.#finishTool(() => this.#finished.reject(error), `threw "${toErrorInfo(error).message}"`),
    );
    try {
      return await this.#finished.promise;
    } finally {
      log.listeners.delete(listener);
      detach();
    }
  }

  /** True if the next operation with this `kind` and `name` was started by an earlier execution. */
  isLogged(kind: OperationState['kind'], name: string): boolean {
    return this.#state.operations.has(`${kind}:${name}:${(this.#occurrences.get(`${kind}:${name}`) ?? 0) + 1}`);
  }

  /** Adds an operation, identified by `kind`, `name` and the number of earlier operations with that kind and name. */
  requestOperation<Result>(
    kind: OperationState['kind'],
    name: string,
    driver: OperationDriver<Result>,
  ): Promise<Result> {
    const key = `${kind}:${name}`;
    const occurrence = (this.#occurrences.get(key) ?? 0) + 1;
    const id = `${key}:${occurrence}`;
    if (this.#requestedCount >= MAX_OPERATIONS) {
      throw new SdkError(
        'INPUT_TOO_LARGE',
        `Operation "${id}" is over the limit of ${MAX_OPERATIONS} operations in one tool call.`,
      );
    }
    this.#occurrences.set(key, occurrence);
    let deliver!: RequestedOperation['deliverOutcome'];
    const promise = new Promise<Result>((resolve, reject) => {
      deliver = (outcome) => {
        if (this.#isObserved) enablePromiseHooks();
        try {
          resolve(driver.toResult(outcome));
        } catch (error) {
          reject(error);
        }
      };
    });
    // Prevents an unhandled rejection: the tool may await this promise later, or never if the call pauses first.
    void subscribeUntracked(promise, undefined, () => {});
    const usage = trackPromise(promise);
    const requested: RequestedOperation = {
      id,
      driver,
      usage,
      deliverOutcome: deliver,
      generation: this.#deliveredCount,
      index: this.#requestedCount,
      getState: () => this.#state.operations.get(id),
      canReceiveOutcome: () =>
        this.#isLive && usage.isAwaited && this.#deliveredCount === this.#state.finishedIds.length,
      blockCall: (error) => this.#blockCall(error),
    };
    this.#unrequestedIds.delete(id);
    this.#undelivered.set(id, requested);
    if (!requested.getState()?.outcome) this.#unstarted.push(requested);
    if (!this.#isObserved && this.#undelivered.size > 1 && this.#runningCount === 0 && this.#isLive) {
      const restart = new ObservationRequired(this.#requestedCount);
      this.#settle = () => this.#finished.reject(restart);
    }
    this.#schedulePass();
    return promise;
  }

  get #requestedCount(): number {
    return this.#deliveredCount + this.#undelivered.size;
  }

  get #isLive(): boolean {
    return !this.#settle && !this.#operation.reason;
  }

  #finishTool(settle: () => void, description: string): void {
    if (this.#isLive && this.#unrequestedIds.size > 0) this.#blockAsDiverged(description);
    // A step that the tool did not await still runs.
    if (!this.isReplaying) this.#startRequestedOperations();
    if (this.#unrequestedIds.size === 0) this.#settle ??= settle;
    this.#runPass();
  }

  #blockCall(error: ErrorInfo): void {
    this.#settle ??= () => this.#finished.reject(new CallPause({ waits: [], error }));
  }

  #blockAsDiverged(actual: string): void {
    const { call, tool } = this.#durableCall;
    const [expectedId] = this.#unrequestedIds;
    const expected = expectedId ? `its log has the operation "${expectedId}"` : 'its log has no further operation';
    const message =
      `Durable tool "${tool.name}" (toolCallId ${call.part.id}) ${actual}, but ${expected}. Its code has changed, or ` +
      'is not deterministic outside its steps. Restore the code and continue the request, or abort it.';
    this.#blockCall(toErrorInfo(new SdkError('DURABLE_TOOL_DIVERGED', message)));
  }

  /** Runs a pass once the tool's pending promise jobs have run. Until then, no outcome is delivered. */
  #schedulePass(): void {
    if (this.#isPassScheduled || this.#isClosed) return;
    this.#isPassScheduled = true;
    const { log } = this.#durableCall.run;
    log.clock.defer(() => {
      this.#isPassScheduled = false;
      this.#runPass();
    });
    // The pass usually leads to a commit, which can then include the events that are staged now.
    log.postponeAutoCommit();
  }

  #runPass(): void {
    if (this.#isClosed) return;
    this.#cancelTimer?.();
    try {
      if (this.#isLive && !this.#isPassScheduled) this.#makeProgress();
    } catch (error) {
      this.#settle ??= () => this.#finished.reject(error);
    }
    if (this.#isLive || this.#runningCount > 0) return;
    this.#isClosed = true;
    this.#settle ??= () => this.#finished.reject(this.#operation.reason);
    this.#settle();
  }

  #makeProgress(): void {
    const next = this.#undelivered.get(this.#state.finishedIds[this.#deliveredCount] ?? '');
    const outcome = next?.getState()?.outcome;
    if (next && outcome) {
      this.#deliveredCount++;
      this.#undelivered.delete(next.id);
      this.#waiting.removeWait(next);
      this.#schedulePass();
      return next.deliverOutcome(outcome);
    }
    if (this.isReplaying) {
      const awaited = [...this.#undelivered.values()].findLast(({ usage }) => usage.isAwaited);
      return awaited ? this.#blockAsDiverged(`requested "${awaited.id}"`) : this.#startToolTimer();
    }
    if (this.#unstarted.length === 0) return this.#advanceOrPause();
    this.#startRequestedOperations();
    this.#schedulePass();
  }

  #startRequestedOperations(): void {
    for (const requested of this.#unstarted.splice(0)) if (this.#isLive) this.#startOperation(requested);
  }

  #startOperation(requested: RequestedOperation): void {
    if (!this.#durableCall.run.session.agent.isReplay) this.#trackOperation(requested, 'startOperation');
    else if (!requested.getState() || requested.usage.isAwaited) this.#blockAsDiverged(`requested "${requested.id}"`);
  }

  /** Calls a method of the operation's driver, and counts it as work in progress until it settles. */
  #trackOperation(requested: RequestedOperation, method: 'startOperation' | 'advanceOperation'): void {
    this.#waiting.removeWait(requested);
    this.#runningCount++;
    void (async () => {
      try {
        await requested.driver[method](requested);
        if (!requested.getState()?.outcome) this.#waiting.addWait(requested);
      } catch (error) {
        this.#settle ??= () => this.#finished.reject(error);
      }
      this.#runningCount--;
      this.#runPass();
    })();
  }

  /** Advances the awaited operation that became ready first. Pauses the call if no operation is ready or running. */
  #advanceOrPause(): void {
    const { state, clock } = this.#durableCall.run.log;
    const now = clock.now();
    const { waits, first } = this.#waiting.listAwaited(state, now);
    if (first && first.readyAt <= now) {
      this.#schedulePass();
      return this.#trackOperation(first.requested, 'advanceOperation');
    }
    const isSubagentRunning = ({ kind, name = '' }: CallWait): boolean =>
      kind === 'subagent' && state.activeSubagents.get(name)?.status === 'running';
    if (this.#runningCount > 0 || waits.some(isSubagentRunning)) {
      if (first && first.readyAt < Infinity)
        this.#cancelTimer = clock.setTimer(first.readyAt - now, () => this.#runPass());
    } else if (waits.length === 0) {
      this.#startToolTimer();
    } else {
      for (const requested of this.#waiting.listRaceLosers()) requested.driver.withdrawOperation?.(requested);
      this.#settle = () => this.#finished.reject(new CallPause({ waits }));
    }
  }

  /** Applies the tool's timeout to the time in which the tool awaits a promise that is not a durable operation. */
  #startToolTimer(): void {
    const { run, tool, timeoutMs } = this.#durableCall;
    this.#cancelTimer = run.log.clock.setTimer(timeoutMs, () =>
      this.#operation.cancelOperation(createToolTimeoutError(run, tool)),
    );
  }
}
