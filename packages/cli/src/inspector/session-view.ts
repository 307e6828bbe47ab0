import { createLogRedactor, findRetryProblem, summarizeSession } from '@longhaul/core/log';
import type { QueuedCommand } from '@longhaul/sdk/advanced';
import { needsAttention } from '../sessions/status.ts';
import { formatContent } from '../text/format.ts';
import { type RequestContext, readScopedSession } from './context.ts';
import { readDecisionViews } from './decision-views.ts';
import type { SessionView } from './types.ts';

const MAX_QUEUE_ENTRIES = 50;

/** Returns a session's current state and the actions that it needs, without its history. */
export async function readSessionView(context: RequestContext, sessionId: string): Promise<SessionView> {
  const { runner } = context;
  const session = await readScopedSession(context, sessionId);
  const { projection, openAttempts, commands } = session;
  const { pendingDecisions: _decisions, ...statusView } = session.statusView;
  const { request, lastRequest, secrets } = session.log.state;
  const outcome = lastRequest?.outcome;
  const pendingInputs = projection.pendingInputs.map(({ inputId, content, runAt }) => ({
    id: inputId,
    label: runAt === undefined ? 'Message' : `Message for ${new Date(runAt).toISOString()}`,
    text: formatContent(content),
  }));
  const redactor = createLogRedactor(secrets);
  return {
    ...statusView,
    totals: projection.totals,
    outcome:
      lastRequest &&
      outcome &&
      redactor.redact({
        requestId: lastRequest.id,
        status: outcome.status,
        detail: outcome.error?.message ?? outcome.stopDetail ?? outcome.stopReason,
      }),
    decisions: await readDecisionViews(session),
    unknownOutcomes: statusView.unknownOutcomes.map((attempt) => ({
      ...attempt,
      canAskTool: runner.canAskTool(session, attempt),
    })),
    openAttempts,
    waits: projection.waits ?? [],
    queue: [...pendingInputs, ...redactor.redact(commands).map(describeCommand)].slice(0, MAX_QUEUE_ENTRIES),
    hasEndedWithUnknownOutcome: summarizeSession(session.log.state).attention === 'unknown_outcome',
    isEnding: request?.ending !== undefined,
    canRetry: lastRequest !== undefined && findRetryProblem(lastRequest) === undefined,
    canResume: runner.canResume(session),
    runError: needsAttention(statusView) ? runner.getRunError(sessionId) : undefined,
  };
}

function describeCommand(command: QueuedCommand): SessionView['queue'][number] {
  const { commandId: id } = command;
  switch (command.type) {
    case 'input':
      return { id: command.inputId, label: 'Message', text: formatContent(command.content) };
    case 'decide':
      return { id, label: 'Decision', text: command.actor ? `From ${command.actor.name ?? command.actor.id}` : '' };
    case 'signal':
      return { id, label: 'Signal', text: command.name };
    case 'abort':
      return { id, label: 'Abort', text: command.reason ?? '' };
    default:
      return { id, label: 'Command', text: command.type };
  }
}
