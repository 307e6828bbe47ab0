import type { ActiveRequest } from '../request/active-request.ts';
import { recoverTools } from '../steps/tools/recover-tools.ts';

/** Settles the calls that an earlier process started, and marks the request as ready to run unless it is blocked. */
export async function recoverRequest(run: ActiveRequest): Promise<void> {
  const { log, state } = run;
  const calls = [...(state.turn?.started ?? [])];
  if (calls.length > 0 && !state.ending) await recoverTools(run, calls);
  if (state.phase === 'running') log.recordEvent('request_recovery_prepared', {});
}
