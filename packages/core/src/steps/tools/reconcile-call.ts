import { runWithDeadline } from '../../base/async.ts';
import { describeError } from '../../base/errors.ts';
import type { ToolDefinition, ToolResult } from '../../contracts/tool.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import { createToolTimeoutError, getToolTimeoutMs } from '../../request/tool-timeout.ts';
import type { CallState } from '../../state/state.ts';
import { parseInput } from './authorize.ts';
import { createExecutionContext } from './execution-context.ts';
import { toToolResult } from './tool-output.ts';

export type ReconciledOutcome = { status: 'completed'; result: ToolResult } | { status: 'not_started' | 'unknown' };

/** Asks `tool.reconcile` whether `call` had its effect. A missing or failing `reconcile` gives `unknown`. */
export async function reconcileCall(
  run: ActiveRequest,
  call: CallState,
  tool: ToolDefinition | undefined,
  { isRecovery = true } = {},
): Promise<ReconciledOutcome> {
  if (!tool?.reconcile) return { status: 'unknown' };
  const { clock, logger } = run.session.agent;
  const timeoutMs = getToolTimeoutMs(run, tool);
  const createTimeoutError = (): Error =>
    createToolTimeoutError(run, tool, `reconcile() of tool "${tool.name}" (toolCallId ${call.part.id})`);
  // After an error in this process, a handoff waits for `reconcile`, because the next lease holder would block without
  // its result.
  const operation = run.beginOperation({ steer: false, handoff: isRecovery });
  try {
    while (run.log.writer.leaseRecovery?.isNeeded) await run.log.writer.leaseRecovery.run();
    run.log.assertHeld();
    const input = await parseInput(tool, call.input);
    const outcome = await runWithDeadline(
      { clock, timeoutMs, createTimeoutError, signal: operation.signal },
      (signal) => tool.reconcile?.(input, { ...createExecutionContext(run, call, operation), signal }),
    );
    if (outcome?.status === 'completed') return { status: 'completed', result: toToolResult(outcome.result) };
    return { status: outcome?.status === 'not_started' ? 'not_started' : 'unknown' };
  } catch (error) {
    operation.throwIfCancelled();
    logger.warn(`reconcile() of tool "${tool.name}" failed, so the outcome stays unknown`, {
      error: describeError(error),
    });
    return { status: 'unknown' };
  } finally {
    operation.endOperation();
  }
}
