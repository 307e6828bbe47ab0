import { describeError, SdkError, toErrorInfo } from '../../base/errors.ts';
import type { ExecutionContext, ToolDefinition } from '../../contracts/tool.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { getToolTimeoutMs } from '../../request/tool-timeout.ts';
import { CallPause } from '../../scope/call-pause.ts';
import { getEffectfulOperations } from '../../state/durable-calls.ts';
import type { CallState } from '../../state/state.ts';
import { DurableExecution, ObservationRequired } from '../durable/durable-execution.ts';
import { createDurableOperations } from '../durable/durable-operations.ts';
import { getExecutionFence } from './execution-context.ts';
import { isAsyncIterable, relayYields } from './relay-yields.ts';

interface DurableInvocation {
  tool: ToolDefinition;
  value: unknown;
  context: ExecutionContext;
  operation: Operation;
}

/** Runs a durable tool's `execute` from its start. Returns its result, or throws a `CallPause` if it must wait. */
export async function executeDurably(
  run: ActiveRequest,
  call: CallState,
  { tool, value, context, operation }: DurableInvocation,
): Promise<unknown> {
  if (!tool.durable || !call.durable) {
    const message = `Call ${call.part.id} was started by a durable tool, but "${tool.name}" no longer has "durable: true". Restore it, or abort the request.`;
    throw new CallPause({ waits: [], error: toErrorInfo(new SdkError('DURABLE_TOOL_DIVERGED', message)) });
  }
  const durableCall = { run, call, tool, timeoutMs: getToolTimeoutMs(run, tool) };
  const state = call.durable;
  // The lease may be acquired again, with a higher token, between two steps.
  Object.defineProperty(context, 'executionFence', { get: () => getExecutionFence(run) });
  const runTool = (repeatedCount?: number): Promise<unknown> => {
    const execution = new DurableExecution(durableCall, state, operation, repeatedCount);
    // A repeated execution has its own context, so that code from the first execution cannot request operations in the
    // second.
    const ownContext = repeatedCount
      ? Object.create(Object.prototype, Object.getOwnPropertyDescriptors(context))
      : context;
    Object.assign(ownContext, createDurableOperations(durableCall, execution));
    return execution.runExecution(async () => {
      const started = tool.execute(value, ownContext);
      return isAsyncIterable(started) ? relayYields(run, call, started, operation, execution) : started;
    });
  };
  let result: unknown;
  try {
    result = await runTool().catch((error: unknown) =>
      error instanceof ObservationRequired ? runTool(error.operationCount) : Promise.reject(error),
    );
  } catch (error) {
    if (error instanceof CallPause) throw error;
    await run.session.subagents.stopForCall(call);
    // A new call would run the steps again with new idempotency keys, so the error must report the steps that already
    // ran.
    if (operation.reason || getEffectfulOperations(call).length === 0) throw error;
    throw new SdkError('TOOL_OUTCOME_UNKNOWN', describeError(error), { cause: error });
  }
  await run.session.subagents.stopForCall(call);
  return result;
}
