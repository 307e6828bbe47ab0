import { setTimeout as sleep } from 'node:timers/promises';
import { createSystemClock, createOptionsSchema } from '@longhaul/core/internal';
import { getRecordKey, prepareCommand } from '@longhaul/core/log';
import { isSdkError, type JsonValue, SdkError, type SessionCommand, type ToolOutcome } from '@longhaul/sdk';
import * as v from 'valibot';
import { readSession, type StoredSession } from '../sessions/read.ts';
import { submitCommand } from '../sessions/submit-command.ts';
import { isOutage, type RequestContext, readScopedSession } from './context.ts';
import { readDecisionStatus, readDecisionViews } from './decision-views.ts';
import type { Access, CommandRequest, CommandStatus, PageAction } from './types.ts';

/** How long a Resume waits for its run to be refused. A later failure is reported as the session's `runError`. */
const RESUME_TIMEOUT_MS = 1_500;
const RECENT_EVENT_COUNT = 1_000;

// `prepareCommand` validates the values that are passed through.
const json = v.optional(v.custom<JsonValue>(() => true));
export const commandRequestSchema: v.GenericSchema<unknown, CommandRequest> = createOptionsSchema({
  sessionId: v.string(),
  commandId: v.pipe(v.string(), v.regex(/^inspector_[\w-]{8,64}$/, 'must be "inspector_" and 8 to 64 characters.')),
  action: v.variant('type', [
    createOptionsSchema({
      type: v.literal('decide'),
      approvalId: v.string(),
      outcome: v.picklist(['allow_once', 'reject_once']),
      reason: v.optional(v.string()),
      answer: json,
      seenInputIds: v.array(v.string()),
    }),
    createOptionsSchema({ type: v.picklist(['abort', 'retry']), requestId: v.string() }),
    createOptionsSchema({
      type: v.literal('reconcile_tool'),
      toolAttemptId: v.string(),
      outcome: v.custom<ToolOutcome>(() => true),
    }),
    createOptionsSchema({ type: v.literal('signal'), name: v.string(), payload: json }),
    createOptionsSchema({ type: v.picklist(['resume', 'unblock']) }),
  ]),
});

/** Delivers a command unless the log has it, and returns its status. The page repeats the call while it is `queued`. */
export async function deliverCommand(context: RequestContext, request: CommandRequest): Promise<CommandStatus> {
  const { sessionId, commandId, action } = request;
  const session = await readScopedSession(context, sessionId);
  try {
    if (action.type === 'resume') {
      await Promise.race([context.runner.resumeSession(session), sleep(RESUME_TIMEOUT_MS)]);
      return { status: 'applied' };
    }
    const command = prepareCommand(createSystemClock(), { ...toCommand(action, context.access), commandId });
    const earlierStatus = await readLoggedStatus(session, commandId);
    if (earlierStatus) return earlierStatus;

    const isQueued = session.commands.some((queued) => queued.commandId === commandId);
    if (!isQueued) await assertStillApplies(session, action);
    // Only a process that has the agent can run `approvals.canDecide`, and a new session has no log to append to.
    const needsAgent = (command.type === 'decide' && context.enforceCanDecide) || session.statusView.version === 0;
    if (!needsAgent && !(isQueued && session.statusView.ownerId))
      await submitCommand(context.writer, sessionId, command);
    else if (!isQueued) await context.writer.postCommand({ sessionId }, command);

    const updated = await readSession(context.reader, sessionId, context);
    const { ownerId, status, unknownOutcomes, pendingCommands } = updated.statusView;
    const hasWork = (status === 'stalled' && unknownOutcomes.length === 0) || pendingCommands !== undefined;
    // The rejection is ignored, because the runner stores the error as the session view's `runError`.
    if (hasWork && !ownerId && context.runner.canResume(updated)) context.runner.resumeSession(updated).catch(() => {});
    const detail = ownerId ? `It waits for ${ownerId}, which holds the session.` : 'It waits for a worker.';
    // A reconciliation that went to a subagent's log leaves no event in the parent session's log.
    if (command.type === 'reconcile_tool') return { status: 'applied' };
    return (await readLoggedStatus(updated, commandId)) ?? { status: 'queued', detail };
  } catch (error) {
    if (!isSdkError(error) || isOutage(error)) throw error;
    return { status: 'refused', detail: error.message };
  }
}

function toCommand(action: PageAction, { actor }: Access): SessionCommand {
  switch (action.type) {
    case 'decide': {
      const { type, seenInputIds: _seenInputIds, ...decision } = action;
      return { type, actor, answer: { decisions: [decision] } };
    }
    case 'abort':
      return { type: 'abort', requestId: action.requestId, reason: `${actor.name ?? actor.id} aborted the request.` };
    case 'retry':
      return { type: 'retry', requestId: action.requestId };
    case 'signal':
      return { ...action, sentAt: Date.now() };
    case 'reconcile_tool':
      return action;
    case 'resume':
    case 'unblock':
      return { type: 'unblock' };
  }
}

/** Refuses an action that was chosen on a page that is out of date. */
async function assertStillApplies(session: StoredSession, action: PageAction): Promise<void> {
  const { sessionId, requestId, parentSessionId } = session.statusView;
  if (parentSessionId !== undefined) {
    throw new SdkError(
      'INPUT_INVALID',
      `Session "${sessionId}" is a subagent's. Send the command to its parent session "${parentSessionId}".`,
    );
  }
  if (action.type === 'abort' && action.requestId !== requestId) {
    throw new SdkError('SESSION_NO_PENDING_REQUEST', `Request "${action.requestId}" has already ended.`);
  }
  if (action.type !== 'decide') return;
  const decision = (await readDecisionViews(session)).find(({ approvalId }) => approvalId === action.approvalId);
  if (!decision) {
    const { resolution } = await readDecisionStatus(session.log, action.approvalId);
    const cause = resolution ? `was already closed with ${resolution.outcome}` : 'is not open';
    throw new SdkError('DECISION_CONFLICT', `Decision "${action.approvalId}" ${cause}.`);
  }
  const hasUnseenMessage = decision.lateMessages.some(({ inputId }) => !action.seenInputIds.includes(inputId));
  if (hasUnseenMessage && action.outcome === 'allow_once') {
    throw new SdkError(
      'DECISION_CONFLICT',
      `A new message arrived before this answer to decision "${action.approvalId}". Read the message, and answer again.`,
    );
  }
}

async function readLoggedStatus({ log }: StoredSession, commandId: string): Promise<CommandStatus | undefined> {
  await log.loadRecords([getRecordKey('commands', commandId)]);
  const record = log.state.commands.get(commandId);
  if (!record) return undefined;
  if (record.error) return { status: 'refused', detail: record.error.message };
  const events = await log.readEvents({ after: Math.max(0, log.state.sequence - RECENT_EVENT_COUNT) });
  return events.some((event) => event.type === 'command_ignored' && event.commandId === commandId)
    ? { status: 'refused', detail: 'It had no effect, because the session had changed before it arrived.' }
    : { status: 'applied' };
}
