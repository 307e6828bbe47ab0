import { describeError, getErrorMessage, isSdkError, SdkError } from '../../base/errors.ts';
import { isNoEffectError } from '../../contracts/no-effect-error.ts';
import type { ToolDefinition, ToolResult } from '../../contracts/tool.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import type { ValidatedToolCall } from '../../scope/permissions.ts';
import type { CallState } from '../../state/state.ts';
import { CallPause } from '../../scope/call-pause.ts';
import { executeDurably } from './execute-durably.ts';
import { createExecutionContext, startToolTimer } from './execution-context.ts';
import { reconcileCall } from './reconcile-call.ts';
import { isAsyncIterable, relayYields } from './relay-yields.ts';
import { toToolResult } from './tool-output.ts';

/** One attempt at a call. */
export interface Attempt {
  /** True once the tool has produced a result, even if middleware or validation fails afterwards. */
  hasReturned: boolean;
  result: Promise<ToolResult>;
}

/** Runs the tool middleware, with the tool's `execute` innermost. */
export function invokeTool(
  run: ActiveRequest,
  call: CallState,
  validated: ValidatedToolCall,
  operation: Operation,
): Attempt {
  const { tool, value, input } = validated;
  const { sideEffect, durable } = call;
  const context = createExecutionContext(run, call, operation);
  const attempt = { hasReturned: false };
  const isInterruption = (error: unknown): boolean =>
    operation.reason !== undefined ||
    (run.haltReason !== undefined && error === run.haltReason) ||
    error instanceof CallPause;
  let hasStarted = false;

  const executeTool = async (): Promise<ToolResult> => {
    if (hasStarted && sideEffect === 'non_idempotent') {
      throw new SdkError(
        'TOOL_OUTCOME_UNKNOWN',
        `Middleware called next() twice for non_idempotent tool "${tool.name}".`,
      );
    }
    hasStarted = true;
    while (run.log.writer.leaseRecovery?.isNeeded) await run.log.writer.leaseRecovery.run();
    operation.throwIfCancelled();
    run.log.assertHeld();
    let returned: unknown;
    try {
      const started = durable
        ? executeDurably(run, call, { tool, value, context, operation })
        : tool.execute(value, context);
      returned = await (isAsyncIterable(started) ? relayYields(run, call, started, operation) : started);
    } catch (error) {
      if (sideEffect !== 'non_idempotent' || isNoEffectError(error) || isInterruption(error)) throw error;
      returned = await reconcileAfterError(run, call, tool, error);
    }
    attempt.hasReturned = true;
    try {
      return toToolResult(returned);
    } catch (cause) {
      throw new SdkError(
        'TOOL_OUTPUT_INVALID',
        `Tool "${tool.name}" ran, but its output cannot be used. ${getErrorMessage(cause)}`,
      );
    }
  };
  const middleware = run.session.agent.middleware.tool;
  if (middleware.length === 0) return Object.assign(attempt, { result: executeTool() });

  // Middleware may turn a failure into a result, but not an interruption or an unknown outcome.
  let uncatchable: { error: unknown } | undefined;
  // A durable tool times its own code and steps, so this timer runs only while the middleware has control.
  const startTimer = (): (() => void) | undefined =>
    durable && !operation.hasEnded ? startToolTimer(run, tool, operation) : undefined;
  let cancelTimer = startTimer();
  const executeInnermost = async (): Promise<ToolResult> => {
    const isFirstCall = !hasStarted;
    cancelTimer?.();
    try {
      return await executeTool();
    } catch (error) {
      const isUnknown =
        isFirstCall &&
        (durable !== undefined || sideEffect === 'non_idempotent') &&
        isSdkError(error, 'TOOL_OUTCOME_UNKNOWN');
      if (isUnknown || isInterruption(error)) uncatchable = { error };
      throw error;
    } finally {
      cancelTimer?.();
      cancelTimer = startTimer();
    }
  };
  const chain = middleware.reduceRight<() => Promise<ToolResult>>(
    (next, wrap) => async () =>
      toToolResult(await wrap({ toolName: tool.name, input: structuredClone(input), context }, next)),
    executeInnermost,
  );
  const result = chain().finally(() => {
    cancelTimer?.();
    if (uncatchable) throw uncatchable.error;
  });
  return Object.assign(attempt, { result });
}

/**
 * A `non_idempotent` tool can throw after its side effect, so only `reconcile` can show that the call had no effect.
 */
async function reconcileAfterError(
  run: ActiveRequest,
  call: CallState,
  tool: ToolDefinition,
  error: unknown,
): Promise<ToolResult> {
  const outcome = await reconcileCall(run, call, tool, { isRecovery: false });
  if (outcome.status === 'completed') return outcome.result;
  if (outcome.status === 'not_started' || isSdkError(error, 'TOOL_OUTCOME_UNKNOWN')) throw error;
  throw new SdkError('TOOL_OUTCOME_UNKNOWN', describeError(error), { cause: error });
}
