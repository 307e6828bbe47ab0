import { SdkError } from '../base/errors.ts';
import type { EventSequence, SessionId } from '../base/ids.ts';
import type { DurableSessionRecoveryPlan } from '../contracts/recovery.ts';
import type { RequestScope } from '../request/active-request.ts';

/** The state in which a handoff left the session. */
export interface SessionHandoffResult {
  sessionId: SessionId;
  headSequence: EventSequence;
  recoveryPlan: DurableSessionRecoveryPlan;
}

/** A handoff was refused because background work is running. Nothing was cancelled. */
export class SessionHandoffError extends SdkError {
  override name = 'SessionHandoffError';
  readonly activeSubagentIds: string[];
  readonly activeShellIds: string[];

  constructor(activeSubagentIds: string[], activeShellIds: string[]) {
    super(
      'SESSION_HANDOFF_ACTIVE_WORK',
      `Background work is still running (${[...activeSubagentIds, ...activeShellIds].join(', ')}). Wait for it, stop ` +
        'it, or hand off with { timeoutMs }.',
    );
    this.activeSubagentIds = activeSubagentIds;
    this.activeShellIds = activeShellIds;
  }
}

export function createHandedOffError(sessionId: string): SdkError {
  return new SdkError(
    'SESSION_HANDED_OFF',
    `Session "${sessionId}" was handed off before its request ended. Resume it with { action: 'continue' }.`,
  );
}

export function assertNoBackgroundWork({ agent, log, subagents }: RequestScope): void {
  const shellIds = agent.sources.flatMap((source) => source.backgroundWork?.(log.state.sessionId) ?? []);
  const subagentIds = subagents.getBackgroundIds();
  if (shellIds.length + subagentIds.length > 0) throw new SessionHandoffError(subagentIds, shellIds);
}
