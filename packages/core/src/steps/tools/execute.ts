import { startToolTimer } from './execution-context.ts';
import type { ToolResult } from '../../contracts/tool.ts';
import type { CallState } from '../../state/state.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { getRejectionError } from './authorize.ts';
import { type Attempt, invokeTool } from './invoke.ts';
import { assertNotForbidden, type ValidatedToolCall, requiresReauthorization } from '../../scope/permissions.ts';
import { recordFailure, recordResult } from './record-result.ts';

/** Runs an authorized call and records its outcome. Throws only if the tool did not start. */
export async function executeCall(
  run: ActiveRequest,
  call: CallState,
  validated: ValidatedToolCall,
  stage: Operation,
): Promise<void> {
  const { log, session } = run;
  const { tool, kind, access } = validated;
  // A durable call can always run again, because its effects are in steps, which have their own `sideEffect`.
  const durable = tool.durable === true || call.durable !== undefined || undefined;
  const sideEffect = durable ? 'idempotent' : validated.sideEffect;
  const links = { toolAttemptId: call.part.id };
  const paths = kind === 'readonly' ? undefined : access.affectedPaths;
  const unlock = paths?.length ? await session.agent.fileLocks.acquireLocks(paths, stage.signal) : undefined;
  // An idempotent call that was interrupted may be partly applied, so a later `reject_for_run` does not stop it.
  const isRefusable = !call.sideEffect || sideEffect === 'non_idempotent';
  const getCancellationError = (): Error | undefined =>
    stage.reason ?? (isRefusable ? getRejectionError(run, call) : undefined);
  let attempt: Attempt | undefined;
  try {
    // An earlier call of the round may have changed the rules since this one was authorized.
    session.toolRegistry.getTool(tool.name);
    assertNotForbidden(session, validated);
    session.pendingCallbacks.assertNone();
    const errorBeforeStart = getCancellationError();
    if (errorBeforeStart) throw errorBeforeStart;
    if (!call.decision && !call.sideEffect && requiresReauthorization(session, validated)) {
      run.authorizedCalls.delete(call.part.id);
      return;
    }

    // `tool_started` is committed before the tool runs, so that after a crash the call never appears unstarted.
    log.recordEvent(
      'tool_started',
      { sideEffect, durable, input: validated.input === call.input ? undefined : validated.input },
      links,
    );
    const runInSpan = session.observer?.openStepSpan(tool.name);
    // A durable call's start event is committed together with the start event of its first step.
    if (!durable) await log.commitEvents();
    while (log.writer.leaseRecovery?.isNeeded) await log.writer.leaseRecovery.run();
    const errorDuringCommit = getCancellationError();
    if (errorDuringCommit) {
      log.recordEvent('tool_reset', {}, links);
      throw errorDuringCommit;
    }
    log.assertHeld();

    const operation = run.beginOperation({
      steer: tool.interruptBehavior === 'cancel',
      handoff: durable ?? sideEffect === 'pure',
      timed: true,
    });
    // A durable call's timeout applies to each step, to the code between them, and to its middleware.
    const cancelTimer = durable ? undefined : startToolTimer(run, tool, operation);
    let result: ToolResult;
    try {
      const startAttempt = (): Attempt => invokeTool(run, call, validated, operation);
      attempt = runInSpan ? runInSpan(startAttempt) : startAttempt();
      result = await operation.waitUntilSettled(attempt.result);
    } catch (error) {
      return await recordFailure(run, call, error, operation, attempt?.hasReturned ?? false);
    } finally {
      cancelTimer?.();
      operation.endOperation();
    }
    await recordResult(run, call, result);
  } finally {
    // An abandoned tool may still be writing, so its files stay locked until its promise settles.
    if (unlock) void (attempt?.result ?? Promise.resolve()).then(unlock, unlock);
  }
}
