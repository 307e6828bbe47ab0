import { cancelCall } from '../../log/end-request.ts';
import { groupCallsByTurn } from '../../state/deferred-calls.ts';
import { SdkError, toErrorInfo } from '../../base/errors.ts';
import { findInterruptingSteer, getOpenCalls } from '../../state/queries.ts';
import { isWaiting } from '../../state/waits.ts';
import { addEffectsNote } from '../../state/durable-calls.ts';
import type { CallState } from '../../state/state.ts';
import { authorizeCall } from './authorize.ts';
import { executeCall } from './execute.ts';
import { type ActiveRequest, SteerInterruption } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { waitOrSuspend } from '../wait.ts';

/** Runs the open calls. Calls of different turns never run concurrently, and never wait for each other's approvals. */
export async function runTools(run: ActiveRequest): Promise<void> {
  const { log, session, state } = run;
  if (session.agent.sources.length > 0 && !session.toolRegistry.hasDiscovered) await run.discoverTools();
  let sequenceBefore: number;
  // A command can make one group of calls runnable while another runs, so the loop repeats until no event is recorded.
  do {
    sequenceBefore = log.state.sequence;
    for (const group of groupCallsByTurn(log.state)) {
      session.deferredCall = group.find(({ deferredTurn }) => deferredTurn !== undefined);
      try {
        await runCallGroup(run, group);
      } finally {
        session.deferredCall = undefined;
      }
    }
  } while (state.deferredCalls.size > 0 && log.state.sequence > sequenceBefore);
  if (!state.ending && !run.haltReason && getOpenCalls(log.state).length > 0) await waitOrSuspend(run);
}

/**
 * Runs the calls of one turn. All are authorized first, so that their approvals are requested together.
 * Concurrency-safe calls then run in parallel. Any other call waits for the earlier ones, and blocks the later ones.
 */
async function runCallGroup(run: ActiveRequest, group: readonly CallState[]): Promise<void> {
  const { log, session, authorizedCalls } = run;
  const getUnsettledCalls = (): CallState[] => group.filter(({ status }) => status !== 'settled');
  const { maxConcurrent = 16, maxQueued = 1_000 } = session.agent.options.toolConcurrency ?? {};
  const activeCalls = new Set<CallState>();
  let executingCount = 0;
  let failure: { error: unknown } | undefined;

  const startStage = (call: CallState, work: (operation: Operation) => Promise<unknown>): void => {
    activeCalls.add(call);
    void runToolStage(run, call, work)
      .catch((error: unknown) => (failure ??= { error }))
      .then(() => {
        activeCalls.delete(call);
        run.notifyChange();
      });
  };

  for (const call of getUnsettledCalls().slice(maxConcurrent + maxQueued)) {
    rejectCall(
      run,
      call,
      new SdkError(
        'TOOL_QUEUE_FULL',
        `The tool queue is at its limit of ${maxQueued} calls (toolConcurrency.maxQueued), so this call did not run.`,
      ),
    );
  }

  for (;;) {
    const calls = run.state.ending || run.haltReason || failure ? [] : getUnsettledCalls();
    const steered = findInterruptingSteer(log.state) !== undefined;
    let allSafe = true;
    for (const [index, call] of calls.entries()) {
      const validated = authorizedCalls.get(call.part.id);
      const canStart = index === 0 || (allSafe && validated?.isConcurrencySafe);
      allSafe &&= (validated ?? session.toolRegistry.findTool(call.part.name))?.isConcurrencySafe ?? false;
      // `resolveBehavior` runs during authorization, so until then the call may not be concurrency-safe.
      allSafe &&= validated !== undefined || isWaiting(log.state, call);
      if (activeCalls.has(call)) continue;

      if (steered) {
        startStage(call, () => Promise.reject(new SteerInterruption()));
      } else if (isWaiting(log.state, call)) {
        continue;
      } else if (!validated) {
        startStage(call, async (operation) => {
          const allowed = await authorizeCall(run, call, operation);
          if (allowed) authorizedCalls.set(call.part.id, allowed);
        });
      } else if (canStart && executingCount < maxConcurrent) {
        executingCount++;
        startStage(call, (operation) => executeCall(run, call, validated, operation).finally(() => executingCount--));
      }
    }
    if (activeCalls.size === 0) break;
    await run.waitForChange();
  }

  if (failure) throw failure.error;
}

/** Runs the authorization or the execution of `call`. An error before the tool starts becomes the call's result. */
async function runToolStage(
  run: ActiveRequest,
  call: CallState,
  work: (operation: Operation) => Promise<unknown>,
): Promise<void> {
  const operation = run.beginOperation({ steer: true, handoff: true });
  try {
    await work(operation);
  } catch (error) {
    if (run.log.failure) throw error;
    if (error === operation.reason && !(error instanceof SteerInterruption)) return;
    await run.session.subagents.stopForCall(call);
    if (error instanceof SteerInterruption) cancelCall(run.log, call, error.message);
    else rejectCall(run, call, error);
  } finally {
    operation.endOperation();
  }
}

function rejectCall(run: ActiveRequest, call: CallState, cause: unknown): void {
  const error = addEffectsNote(call, toErrorInfo(cause, call.durable ? 'TOOL_CANCELLED' : 'TOOL_FAILED'));
  run.log.recordEvent('tool_failed', { error }, { toolAttemptId: call.part.id });
  run.endIfFatal(cause);
}
