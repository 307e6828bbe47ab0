import { isSdkError, type SdkError, toErrorInfo } from '../base/errors.ts';
import { acceptNextRequest } from '../log/accept-input.ts';
import { delayRequest, getDelayCount } from '../scope/request-delay.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import { canRunSubagents, isDelayedByResolver } from '../state/queries.ts';
import type { LiveSession } from './live-session.ts';

/** After this many takeovers without progress, a request is assumed to be crashing its workers, and is blocked. */
const MAX_TAKEOVERS = 5;
const MAX_RESOLUTION_ATTEMPTS = 10;

/** Runs the session with no caller to receive an error, so a request that is refused is logged as blocked. */
export async function runUnattended({ scope, driver }: Pick<LiveSession, 'scope' | 'driver'>): Promise<void> {
  const { log } = scope;
  for (;;) {
    try {
      await driver.runSession({ isUnattended: true, joinSubagents: true, maxTakeovers: MAX_TAKEOVERS });
      return await log.flushEvents();
    } catch (error) {
      if (!log.failure && isSdkError(error, 'SESSION_RESOLUTION_FAILED') && recordResolutionFailure(scope, error))
        continue;
      const { request } = log.state;
      if (log.failure || !isSdkError(error) || !request) throw error;
      // The loop logs its own `request_blocked` events. If an operator has since unblocked the request, the next
      // iteration runs it.
      const isLogged = 'recoveryPlan' in error || error.code === 'DURABLE_TOOL_DIVERGED' || request.phase === 'blocked';
      if (!isLogged && !driver.active) log.recordEvent('request_blocked', { error: toErrorInfo(error) });
    }
  }
}

/**
 * Delays the request, or blocks it after the last attempt. Returns false if only background subagents need
 * `resolveSession`.
 */
function recordResolutionFailure(scope: SessionScope, error: SdkError): boolean {
  const { log } = scope;
  if (!log.state.request) acceptNextRequest(log);
  const { request } = log.state;
  if (!request) return !canRunSubagents(log.state);
  // Concurrent callers share one `resolveSession` attempt, and an abort may have arrived during that attempt.
  if (request.ending || request.phase === 'blocked' || isDelayedByResolver(log.state)) return true;
  if (getDelayCount(request, 'resolve_session') + 1 < MAX_RESOLUTION_ATTEMPTS)
    delayRequest(scope, 'resolve_session', toErrorInfo(error));
  else log.recordEvent('request_blocked', { error: toErrorInfo(error) });
  return true;
}
