import { SdkError, toErrorInfo } from '../../base/errors.ts';
import { MAY_HAVE_HAPPENED } from '../../log/end-request.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { CallState } from '../../state/state.ts';
import { blockRequest } from '../wait.ts';
import { type ReconciledOutcome, reconcileCall } from './reconcile-call.ts';
import { recordResult } from './record-result.ts';

/** Settles calls that an earlier process started. A `non_idempotent` call runs again only if it provably never ran. */
export async function recoverTools(run: ActiveRequest, calls: CallState[]): Promise<void> {
  const { log, session } = run;
  // The takeover is committed first, so that it is counted even if `reconcile` crashes the process.
  await log.commitEvents();
  await run.discoverTools();

  for (const call of calls) {
    const links = { toolAttemptId: call.part.id };
    const outcome: ReconciledOutcome =
      call.sideEffect === 'non_idempotent'
        ? await reconcileCall(run, call, session.toolRegistry.findTool(call.part.name))
        : { status: 'not_started' };
    // An operator may have settled the call during `reconcile`.
    if (call.status !== 'started') continue;
    if (outcome.status === 'completed') {
      await recordResult(run, call, outcome.result, { reconciled: true });
    } else if (outcome.status === 'not_started') {
      log.recordEvent('tool_reset', {}, links);
    } else if (session.agent.options.onUnknownOutcome === 'report') {
      const error = new SdkError(
        'TOOL_OUTCOME_UNKNOWN',
        `The process stopped during this call to tool "${call.part.name}". ${MAY_HAVE_HAPPENED}`,
      );
      log.recordEvent('tool_failed', { error: toErrorInfo(error) }, links);
    }
  }
  if (!run.state.ending && calls.some((call) => call.status === 'started')) blockRequest(run);
}
