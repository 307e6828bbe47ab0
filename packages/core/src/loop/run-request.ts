import { toErrorInfo } from '../base/errors.ts';
import { abandonTurn, failRequest, skipResponse } from '../log/end-request.ts';
import { getNextStep, type Step } from '../state/next-step.ts';
import type { ActiveRequest } from '../request/active-request.ts';
import { applyInputs } from '../steps/apply-inputs.ts';
import { callModel } from '../steps/model/call-model.ts';
import { finishRequest } from '../steps/finish.ts';
import { recoverTools } from '../steps/tools/recover-tools.ts';
import { runTools } from '../steps/tools/run-tools.ts';
import { waitOrSuspend } from '../steps/wait.ts';

/** Runs a request until it ends, suspends or is blocked, or until the session is halted. */
export async function runRequest(run: ActiveRequest): Promise<void> {
  const { log, state, session } = run;
  const canTerminate = (): boolean => state.phase !== 'ended' && !session.subagents.hasHaltedSubagents;
  while (state.ending ? canTerminate() : state.phase === 'running' && !run.haltReason) {
    const step = getNextStep(log.state, state, session.joinsSubagents);
    try {
      await runStep(run, step);
    } catch (error) {
      // The log is marked as failed, or a failure to record the terminal event would be retried forever.
      if (step.kind === 'fail') log.markFailed(error);
      if (log.failure) throw log.failure;
      if (error === run.haltReason) continue;
      run.endIfFatal(error);
      // A failed reply to a message must not cancel the calls that were waiting before it.
      if (step.kind === 'call_model' && state.deferredCalls.size > 0 && !state.ending)
        skipResponse(log, toErrorInfo(error));
      else run.endWithError(error);
    }
  }
}

async function runStep(run: ActiveRequest, step: Step): Promise<void> {
  switch (step.kind) {
    case 'apply_inputs':
      return applyInputs(run, step.inputs);
    case 'call_model':
      return callModel(run);
    case 'run_tools':
      return runTools(run);
    case 'end_turn':
      return run.log.recordEvent('turn_completed', {});
    case 'abandon_turn':
      return abandonTurn(run.log);
    case 'skip_response':
      return skipResponse(run.log);
    case 'recover_tools':
      return recoverTools(run, step.calls);
    case 'wait':
      return waitOrSuspend(run);
    case 'finish':
      return finishRequest(run, step.answer);
    case 'fail':
      await run.session.subagents.stopAll();
      if (!run.session.subagents.hasHaltedSubagents) failRequest(run.log, step.error);
  }
}
