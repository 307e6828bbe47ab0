import { HttpRequestError, parseRequestValue, readJsonBody } from '@longhaul/core/http';
import { createOptionsSchema } from '@longhaul/core/internal';
import * as v from 'valibot';
import { findSessions } from '../sessions/list.ts';
import { OPERATOR_STATUSES } from '../sessions/status.ts';
import { commandRequestSchema, deliverCommand } from './commands.ts';
import { type RequestContext, readScopedSession } from './context.ts';
import { readDecisionStatus } from './decision-views.ts';
import { readHistoryPage } from './history.ts';
import { readDecided, readInbox } from './inbox.ts';
import { readOverview } from './overview.ts';
import { readSessionView } from './session-view.ts';
import type { ReadRoutes, WriteRoutes } from './types.ts';

const BODY_LIMITS = { maxBodyBytes: 2 << 20, maxDepth: 64, maxMessages: 1, maxHistoryMessages: 1 };
const MAX_LIMIT = 2_000;

const count = v.pipe(v.string(), v.regex(/^[1-9]\d{0,14}$/, 'must be a positive integer.'), v.transform(Number));
const querySchema = v.object({
  sessionId: v.optional(v.string(), ''),
  approvalId: v.optional(v.string(), ''),
  search: v.optional(v.pipe(v.string(), v.trim())),
  filter: v.optional(v.picklist(['attention', ...OPERATOR_STATUSES])),
  from: v.optional(count),
  limit: v.optional(v.pipe(count, v.maxValue(MAX_LIMIT)), '50'),
});
const scheduleRequestSchema = createOptionsSchema({
  id: v.string(),
  action: v.picklist(['pause', 'resume', 'trigger']),
});

type Query = v.InferOutput<typeof querySchema>;

/** Every route limits what it reads to `context.access.tenantId`. */
export const READ_ROUTES: {
  [Name in keyof ReadRoutes]: (context: RequestContext, query: Query) => Promise<ReadRoutes[Name]>;
} = {
  access: async ({ access }) => access,
  sessions({ reader, access: { tenantId } }, { search, filter, limit }) {
    // A search ignores the filters, which would otherwise hide the session that the user is looking for.
    if (search) return findSessions(reader, { search, limit, tenantId });
    return findSessions(reader, {
      limit,
      tenantId,
      ...(filter === 'attention' ? { attention: true } : { status: filter }),
    });
  },
  session: (context, { sessionId }) => readSessionView(context, sessionId),
  history: async (context, { sessionId, from }) =>
    readHistoryPage(context.reader, await readScopedSession(context, sessionId), context.redactor, from),
  decision: async (context, { sessionId, approvalId }) =>
    readDecisionStatus((await readScopedSession(context, sessionId)).log, approvalId),
  inbox: (context, { limit }) => readInbox(context, limit),
  decided: readDecided,
  schedules: ({ readClient, access }) => readClient.listSchedules({ tenantId: access.tenantId }),
  overview: readOverview,
};

export const WRITE_ROUTES: {
  [Name in keyof WriteRoutes]: (context: RequestContext, body: unknown) => Promise<WriteRoutes[Name]['response']>;
} = {
  command: (context, body) => deliverCommand(context, parseRequestValue(commandRequestSchema, body, 'The body')),
  async schedule({ writeClient, access: { tenantId } }, body) {
    const { id, action } = parseRequestValue(scheduleRequestSchema, body, 'The body');
    if (action === 'trigger') return { sessionId: (await writeClient.triggerSchedule(id, { tenantId })).sessionId };
    await writeClient[action === 'pause' ? 'pauseSchedule' : 'resumeSchedule'](id, { tenantId });
    return {};
  },
};

/** Runs the route `name`. Only an operator reaches a route that writes. */
export async function callRoute(context: RequestContext, name: string, request: Request): Promise<unknown> {
  const { method, url } = request;
  if (method === 'GET' && isRouteName(READ_ROUTES, name)) {
    const query = Object.fromEntries(new URL(url).searchParams);
    return READ_ROUTES[name](context, parseRequestValue(querySchema, query, 'The query'));
  }
  if (method !== 'POST' || !isRouteName(WRITE_ROUTES, name)) {
    throw new HttpRequestError(400, `There is no route "${name}" for the method ${method}.`);
  }
  if (context.access.role !== 'operator') {
    throw new HttpRequestError(403, `The role must be "operator" to make a change; received "${context.access.role}".`);
  }
  return WRITE_ROUTES[name](context, await readJsonBody(request, BODY_LIMITS));
}

function isRouteName<Routes extends object>(routes: Routes, name: PropertyKey): name is keyof Routes {
  return Object.hasOwn(routes, name);
}
