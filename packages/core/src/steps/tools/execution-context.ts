import { toStorableCopy } from '../../base/json-serialization.ts';
import type { ExecutionContext, ExecutionFence, ToolDefinition } from '../../contracts/tool.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { createToolTimeoutError, getToolTimeoutMs } from '../../request/tool-timeout.ts';
import { isDenied } from '../../scope/permissions.ts';
import { getCurrentContext } from '../../scope/settings.ts';
import type { CallState } from '../../state/state.ts';
import { UNAVAILABLE_OPERATIONS } from '../durable/durable-operations.ts';

/** Abandons `operation` with `TOOL_TIMEOUT` after the tool's timeout. Returns a function that cancels the timer. */
export function startToolTimer(run: ActiveRequest, tool: ToolDefinition, operation: Operation): () => void {
  const timeoutMs = getToolTimeoutMs(run, tool);
  return run.log.clock.setTimer(timeoutMs, () => operation.abandonOperation(createToolTimeoutError(run, tool)));
}

export function getExecutionFence({ log }: ActiveRequest): ExecutionFence | undefined {
  const { lease } = log.writer;
  return lease ? Object.freeze({ leaseId: lease.leaseId, fencingToken: lease.fencingToken }) : undefined;
}

/** Creates the second argument of a tool's `execute` and `reconcile`. */
export function createExecutionContext(run: ActiveRequest, call: CallState, operation: Operation): ExecutionContext {
  const { log, session } = run;
  return {
    sessionId: log.state.sessionId,
    tenantId: log.state.identity?.tenantId,
    requestId: run.state.id,
    idempotencyKey: call.part.id,
    executionFence: getExecutionFence(run),
    answer: call.decision?.resolution?.answer,
    context: getCurrentContext(session),
    dependencies: session.agent.dependencies,
    isDenied: (toolName, variants) => isDenied(session, toolName, variants),
    logger: session.agent.logger,
    // A getter, because most tools never read the signal and creating one is slow.
    get signal() {
      return operation.signal;
    },
    notes: {
      get: (key) => log.state.notes.get(key),
      set(key, value) {
        if (operation.hasEnded) return;
        const note = { key, value: toStorableCopy(value, `The note "${key}"`) };
        log.recordEvent('tool_note_saved', note, { toolAttemptId: call.part.id });
      },
      flush: () => log.flushEvents(),
    },
    ...UNAVAILABLE_OPERATIONS,
  };
}
