import { AsyncLocalStorage } from 'node:async_hooks';
import { describeError, type ErrorInfo, isSdkError, SdkError, toErrorInfo } from '../../base/errors.ts';
import { type Awaitable, copyJson, type JsonValue } from '../../base/json.ts';
import { toExactCopy } from '../../base/json-serialization.ts';
import type { StepContext, StepOptions } from '../../contracts/durable-tool.ts';
import { isNoEffectError, NoEffectError } from '../../contracts/no-effect-error.ts';
import { DurableSessionRecoveryRequiredError } from '../../contracts/recovery.ts';
import type { Operation } from '../../request/operation.ts';
import { createToolTimeoutError } from '../../request/tool-timeout.ts';
import { getStepKey } from '../../state/durable-calls.ts';
import { getRecoveryPlan } from '../../state/recovery-plan.ts';
import type { OperationOutcome } from '../../state/state.ts';
import type { DurableCall, OperationDriver, OperationHandle } from './operation-driver.ts';

const MAX_RESULT_BYTES = 8 * 2 ** 20;
const DEFAULT_BASE_DELAY_MS = 1_000;
const DEFAULT_MAX_DELAY_MS = 3_600_000;

/** Holds the call whose step is running, so that an operation requested from inside a step can be refused. */
export const runningStep = new AsyncLocalStorage<DurableCall>();

type StepFunction<Result = unknown> = (step: StepContext) => Awaitable<Result>;

/** Runs one step with the guarantees of a tool call: its start is committed first, and it never repeats an effect. */
export class StepDriver implements OperationDriver<unknown> {
  readonly #durableCall: DurableCall;
  readonly #name: string;
  readonly #execute: StepFunction;
  readonly #options: StepOptions;

  constructor(durableCall: DurableCall, name: string, execute: StepFunction, options: StepOptions) {
    this.#durableCall = durableCall;
    this.#name = name;
    this.#execute = execute;
    this.#options = options;
  }

  startOperation(handle: OperationHandle): Promise<void> | void {
    const state = handle.getState();
    if (state?.isRunning && state.sideEffect === 'non_idempotent') return this.#recoverAttempt(handle);
    return state?.wakeAt === undefined ? this.advanceOperation(handle) : undefined;
  }

  /** Makes one attempt at the step. */
  async advanceOperation(handle: OperationHandle): Promise<void> {
    const { run, tool } = this.#durableCall;
    const { sideEffect = 'non_idempotent' } = this.#options;
    const operation = run.beginOperation({
      steer: tool.interruptBehavior === 'cancel',
      handoff: sideEffect === 'pure',
    });
    let result: unknown;
    try {
      run.log.recordEvent('step_started', { operationId: handle.id, name: this.#name, sideEffect }, this.#links);
      const runInSpan = run.session.observer?.openStepSpan(this.#name);
      // `step_started` is committed before the step runs, so that after a crash the step never appears unstarted.
      // The commit includes the earlier outcomes.
      if (sideEffect !== 'pure') await run.log.commitEvents();
      if (operation.reason && sideEffect === 'non_idempotent') {
        // The attempt never ran. If the call continues, as it does after a handoff, the next attempt is due at once.
        const error = toErrorInfo(new SdkError('TOOL_CANCELLED', `Step "${this.#name}" was cancelled before it ran.`));
        run.log.recordEvent('step_failed', { operationId: handle.id, error, retryAt: 0 }, this.#links);
      }
      result = await this.#callWithTimeout(
        handle,
        operation,
        runInSpan ? (step) => runInSpan(() => this.#execute(step)) : this.#execute,
      );
    } catch (error) {
      const isTimeout = isSdkError(operation.reason, 'TOOL_TIMEOUT');
      if (run.log.failure || (operation.reason && !isTimeout)) throw run.log.failure ?? operation.reason;
      return await this.#handleError(handle, isTimeout ? operation.reason : error);
    } finally {
      operation.endOperation();
    }
    this.#recordResult(handle, result);
  }

  toResult({ result, error, hadNoEffect }: OperationOutcome): unknown {
    if (!error) return result === undefined ? undefined : copyJson(result);
    const { code, message, name, cause } = error;
    throw Object.assign(
      hadNoEffect ? new NoEffectError(message, { code, cause }) : new SdkError(code, message, error),
      { name },
    );
  }

  get #links(): { toolAttemptId: string } {
    return { toolAttemptId: this.#durableCall.call.part.id };
  }

  async #callWithTimeout<Result>(
    handle: OperationHandle,
    operation: Operation,
    callback: StepFunction<Result>,
  ): Promise<Result> {
    const { run, call, tool } = this.#durableCall;
    const { timeoutMs = this.#durableCall.timeoutMs } = this.#options;
    operation.throwIfCancelled();
    run.log.assertHeld();
    const cancelTimer = run.log.clock.setTimer(timeoutMs, () =>
      operation.abandonOperation(
        createToolTimeoutError(run, tool, `Step "${this.#name}" of tool "${tool.name}"`, this.#options.timeoutMs),
      ),
    );
    const step: StepContext = {
      idempotencyKey: getStepKey(call.part.id, handle.id),
      get signal() {
        return operation.signal;
      },
    };
    try {
      return await operation.waitUntilSettled(runningStep.run(this.#durableCall, async () => callback(step)));
    } finally {
      cancelTimer();
    }
  }

  /**
   * A `non_idempotent` step can throw after its side effect, so only `reconcile` can show that the step had no effect.
   */
  async #handleError(handle: OperationHandle, error: unknown): Promise<void> {
    const { sideEffect = 'non_idempotent', retry } = this.#options;
    const info = toErrorInfo(error, 'TOOL_FAILED');
    const failureCount = handle.getState()?.failureCount ?? 0;
    if (retry && failureCount + 1 < retry.maxAttempts) {
      const { baseDelayMs = DEFAULT_BASE_DELAY_MS, maxDelayMs = DEFAULT_MAX_DELAY_MS } = retry;
      const { log } = this.#durableCall.run;
      const delayMs = Math.min(maxDelayMs, baseDelayMs * 2 ** Math.min(failureCount, 64));
      return log.recordEvent(
        'step_failed',
        { operationId: handle.id, error: info, retryAt: log.clock.now() + Math.ceil(delayMs) },
        this.#links,
      );
    }
    if (sideEffect !== 'non_idempotent' || isNoEffectError(error))
      return this.#recordFailure(handle, info, isNoEffectError(error));
    const status = await this.#reconcileStep(handle, { isRecovery: false });
    if (status === 'not_started') return this.#recordFailure(handle, info, true);
    if (status === 'unknown')
      this.#recordFailure(handle, info.code === 'TOOL_TIMEOUT' ? info : { ...info, code: 'TOOL_OUTCOME_UNKNOWN' });
  }

  /** Settles a `non_idempotent` attempt that an earlier process started. */
  async #recoverAttempt(handle: OperationHandle): Promise<void> {
    const { log, session } = this.#durableCall.run;
    const status = await this.#reconcileStep(handle, { isRecovery: true });
    if (status === 'not_started') return this.advanceOperation(handle);
    if (status === 'completed') return;
    if (session.agent.options.onUnknownOutcome !== 'report') {
      return handle.blockCall(
        toErrorInfo(new DurableSessionRecoveryRequiredError(log.state.sessionId, getRecoveryPlan(log.state))),
      );
    }
    this.#recordFailure(
      handle,
      toErrorInfo(new SdkError('TOOL_OUTCOME_UNKNOWN', `The process stopped during step "${this.#name}".`)),
    );
  }

  /**
   * Calls the step's `reconcile`, and records a `completed` result. Returns `unknown` if `reconcile` is missing or
   * throws.
   */
  async #reconcileStep(
    handle: OperationHandle,
    { isRecovery }: { isRecovery: boolean },
  ): Promise<'completed' | 'not_started' | 'unknown'> {
    const { run, tool } = this.#durableCall;
    const { reconcile } = this.#options;
    if (!reconcile) return 'unknown';
    // After an error in this process, a handoff waits for `reconcile`, because the next lease holder would block
    // without its result.
    const operation = run.beginOperation({ steer: false, handoff: isRecovery });
    try {
      const outcome = await operation.raceCancellation(this.#callWithTimeout(handle, operation, reconcile));
      if (outcome?.status !== 'completed') return outcome?.status === 'not_started' ? 'not_started' : 'unknown';
      this.#recordResult(handle, outcome.result, true);
      return 'completed';
    } catch (error) {
      if (!isSdkError(operation.reason, 'TOOL_TIMEOUT')) operation.throwIfCancelled();
      const message = `reconcile() of step "${this.#name}" of tool "${tool.name}" failed, so the outcome stays unknown`;
      run.session.agent.logger.warn(message, { error: describeError(error) });
      return 'unknown';
    } finally {
      operation.endOperation();
    }
  }

  #recordResult(handle: OperationHandle, value: unknown, reconciled?: true): void {
    let result: JsonValue | undefined;
    try {
      // `toExactCopy` copies through JSON, so its result is a `JsonValue`.
      result = value === undefined ? undefined : toExactCopy(value as JsonValue, 'Its result', MAX_RESULT_BYTES);
    } catch (cause) {
      const message = `Step "${this.#name}" ran, but its result cannot be stored. ${describeError(cause)}`;
      return this.#recordFailure(handle, toErrorInfo(new SdkError('TOOL_OUTPUT_INVALID', message)));
    }
    this.#durableCall.run.log.recordEvent(
      'step_completed',
      { operationId: handle.id, result, reconciled },
      this.#links,
    );
  }

  #recordFailure({ id: operationId }: OperationHandle, error: ErrorInfo, hadNoEffect = false): void {
    this.#durableCall.run.log.recordEvent(
      'step_failed',
      { operationId, error, hadNoEffect: hadNoEffect || undefined },
      this.#links,
    );
  }
}
