import { createLogRedactor } from '@longhaul/core/log';
import { isSdkError, type SessionListing } from '@longhaul/sdk';
import { isOutage, type RequestContext, readScopedSession } from './context.ts';
import { readDecisionViews } from './decision-views.ts';
import { projectTranscript } from './transcript.ts';
import type { DecidedView, InboxView, SessionLabel } from './types.ts';

/** No index holds closed decisions, so they are read from the end of the most recently updated logs. */
const RECENT_SESSION_COUNT = 100;
const RECENT_EVENT_COUNT = 200;
const MAX_RECENT_BYTES = 1 << 20;
const MAX_DECIDED_ENTRIES = 50;

/** Returns the `limit` oldest open decisions. */
export async function readInbox(context: RequestContext, limit: number): Promise<InboxView> {
  const listed = await context.readClient.listDecisions({ tenantId: context.access.tenantId });
  const sessionIds = new Set(listed.slice(0, limit).map(({ sessionId }) => sessionId));
  const decisions: InboxView['decisions'] = [];
  for (const sessionId of sessionIds) {
    const session = await readScopedSession(context, sessionId).catch(skipUnreadableSession);
    if (!session) continue;
    const label = toSessionLabel(session.statusView);
    for (const decision of await readDecisionViews(session)) decisions.push({ ...decision, session: label });
  }
  return { decisions: decisions.sort((a, b) => a.requestedAt - b.requestedAt), openCount: listed.length };
}

/** Returns the latest closed decisions, newest first. */
export async function readDecided({
  reader,
  readClient,
  access,
  logs,
  redactor,
}: RequestContext): Promise<DecidedView> {
  const decided: DecidedView = [];
  for (const listing of await readClient.list({ tenantId: access.tenantId, limit: RECENT_SESSION_COUNT })) {
    const after = Math.max(0, listing.headSequence - RECENT_EVENT_COUNT);
    const sizeLimit = { maxBytes: MAX_RECENT_BYTES, onReached() {} };
    const events = await reader.read(listing.sessionId, { after, sizeLimit }).catch(skipUnreadableSession);
    if (!events?.some(({ type }) => type === 'permission_resolved')) continue;
    const log = await logs.loadLog(listing.sessionId).catch(skipUnreadableSession);
    if (!log) continue;
    const { secrets } = log.state;
    for (const entry of projectTranscript(createLogRedactor(secrets, redactor).redact(events)))
      if (entry.kind === 'decision') decided.push({ ...entry, session: toSessionLabel(listing) });
  }
  return decided.sort((a, b) => b.at - a.at).slice(0, MAX_DECIDED_ENTRIES);
}

/** One damaged or deleted session must not hide the decisions of the others. */
function skipUnreadableSession(error: unknown): undefined {
  if (!isSdkError(error) || isOutage(error)) throw error;
  return undefined;
}

function toSessionLabel(session: SessionLabel & Pick<SessionListing, 'firstMessage'>): SessionLabel {
  const { sessionId, agentId, tenantId, title = session.firstMessage } = session;
  return { sessionId, agentId, tenantId, title };
}
