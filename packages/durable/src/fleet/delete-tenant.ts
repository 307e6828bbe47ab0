import { isSdkError, SdkError, type SessionCommand, type SessionTarget } from '@longhaul/core';
import { parseOptions, sleep, tenantIdSchema } from '@longhaul/core/internal';
import * as v from 'valibot';
import { supportsSchedules } from '../ports/schedule-store.ts';
import type { SessionListing } from '../ports/session-catalog.ts';
import { callStore } from '../stores/store-call.ts';
import { ScheduleRepository } from '../schedules/schedule-repository.ts';
import type { ClientContext } from './client-context.ts';
import { listSessions } from './list-sessions.ts';

const SESSIONS_PER_CALL = 200;
const RETRY_DELAY_MS = 100;

/** What `deleteTenant` removed. */
export interface DeletedTenant {
  /** The number of deleted sessions, including forks and excluding subagents. */
  sessionCount: number;
  scheduleCount: number;
}

/** Deletes a tenant's schedules and then its sessions. Running sessions are aborted, and their leases are awaited. */
export async function deleteTenant(
  context: ClientContext,
  postCommand: (target: SessionTarget, command: SessionCommand) => Promise<unknown>,
  givenId: string,
): Promise<DeletedTenant> {
  const { tenantId } = parseOptions(
    v.object({ tenantId: tenantIdSchema }),
    { tenantId: givenId },
    'deleteTenant()',
    'INPUT_INVALID',
  );
  const { clock, timeoutMs, signal } = context.policy;
  const scheduleCount = supportsSchedules(context.store) ? await deleteSchedules(context, tenantId) : 0;
  const deleted = { sessionCount: 0, scheduleCount };
  let deadline = clock.monotonic() + timeoutMs;
  for (;;) {
    const roots = await listSessions(context, { tenantId, limit: SESSIONS_PER_CALL });
    // A subagent outlives its root if a deletion was interrupted.
    const sessions =
      roots.length > 0
        ? roots
        : await listSessions(context, { tenantId, includeSubagents: true, limit: SESSIONS_PER_CALL });
    if (sessions.length === 0) return deleted;
    const deletedCount = await deleteUnleased(context, sessions);
    if (roots.length > 0) deleted.sessionCount += deletedCount;
    if (deletedCount > 0) deadline = clock.monotonic() + timeoutMs;
    else if (clock.monotonic() > deadline) throw createLeasedSessionsError(tenantId, sessions, timeoutMs);
    else {
      // A session that has an unread command is skipped, so that its inbox does not fill with aborts.
      const running = roots.filter(({ status, pendingCommands }) => status !== 'idle' && !pendingCommands);
      await Promise.allSettled(
        running.map(({ sessionId }) => postCommand({ sessionId, tenantId }, { type: 'abort', cancelsQueue: true })),
      );
      await sleep(clock, RETRY_DELAY_MS, signal);
    }
  }
}

/** Returns how many schedules were deleted. An occurrence that is being posted would create a session later, so it is awaited. */
async function deleteSchedules({ store, policy }: ClientContext, tenantId: string): Promise<number> {
  const { clock, timeoutMs, signal } = policy;
  const repository = new ScheduleRepository(store, policy);
  const deadline = clock.monotonic() + timeoutMs;
  let deletedCount = 0;
  for (;;) {
    const schedules = await repository.readSchedule({ tenantId });
    const countBefore = deletedCount;
    for (const schedule of schedules) {
      // After the deadline, the process that wrote the outbox is presumed to have crashed.
      if (schedule.state.outbox && clock.monotonic() <= deadline) continue;
      // The write is conditional, so either it fails, or a worker that has read the schedule can no longer start it.
      const { definition } = schedule.state;
      const isPaused = await repository.writeSchedule({ definition, nextRunAt: undefined, backlog: [] }, schedule);
      if (isPaused && (await repository.deleteSchedule(definition.id))) deletedCount++;
    }
    if (deletedCount - countBefore === schedules.length) return deletedCount;
    await sleep(clock, RETRY_DELAY_MS, signal);
  }
}

/** Returns how many of `sessions` were deleted. */
async function deleteUnleased({ store, policy }: ClientContext, sessions: SessionListing[]): Promise<number> {
  const sessionIds = sessions.map(({ sessionId }) => sessionId);
  let deletedCount = (await callStore(policy, async () => store.deleteSessions?.(sessionIds)))?.length;
  if (deletedCount !== undefined) return deletedCount;
  deletedCount = 0;
  for (const sessionId of sessionIds) {
    try {
      if (await callStore(policy, () => store.deleteSession(sessionId))) deletedCount++;
    } catch (error) {
      if (!isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT')) throw error;
    }
  }
  return deletedCount;
}

function createLeasedSessionsError(tenantId: string, sessions: SessionListing[], timeoutMs: number): SdkError {
  return new SdkError(
    'DURABLE_EXECUTION_LEASE_CONFLICT',
    `${sessions.length} sessions of tenant "${tenantId}", such as "${sessions[0]?.sessionId}", were still open in another ` +
      `process after "storeTimeoutMs" (${timeoutMs} ms). Close them, and call deleteTenant() again.`,
  );
}
