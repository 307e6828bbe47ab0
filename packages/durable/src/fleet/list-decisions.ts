import type { OpenDecision } from '@longhaul/core';
import { createOptionsSchema, parseOptions, tenantIdOption } from '@longhaul/core/internal';
import { LoadedLog, summarizeSession } from '@longhaul/core/log';
import * as v from 'valibot';
import { identifier } from '../option-schemas.ts';
import type { ClientContext } from './client-context.ts';
import { listSessions } from './list-sessions.ts';

/** An open decision with its session. It is also a target for `client.decide()`. */
export interface ListedDecision extends OpenDecision {
  sessionId: string;
  agentId?: string;
  tenantId?: string;
}

const filterSchema = createOptionsSchema({ agentId: v.optional(identifier), tenantId: tenantIdOption });

export async function listDecisions(
  context: ClientContext,
  filter: { agentId?: string; tenantId?: string } = {},
): Promise<ListedDecision[]> {
  const { journal, redactor } = context;
  const parsed = parseOptions(filterSchema, filter, 'listDecisions()', 'INPUT_INVALID');
  const sessions = await listSessions(context, { ...parsed, hasOpenDecisions: true });
  const decisions: ListedDecision[] = [];
  for (const { sessionId, agentId, tenantId, openDecisions } of sessions) {
    // Format 1 stored no decisions in the summary, so a session that was suspended in format 1 is read from its log.
    const open = openDecisions ?? summarizeSession((await LoadedLog.loadLog(journal, sessionId)).state).openDecisions;
    for (const decision of open ?? [])
      decisions.push({ ...redactor.redact(decision), sessionId, agentId, ...(tenantId && { tenantId }) });
  }
  return decisions.sort((a, b) => a.requestedAt - b.requestedAt);
}
