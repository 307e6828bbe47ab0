import { createLogRedactor, type LoadedLog, summarizeSession, toProjection } from '@longhaul/core/log';
import { createSecretRedactor, type DurableEvent, type DurableSessionProjection, SdkError } from '@longhaul/sdk';
import type { FleetStore, QueuedCommand } from '@longhaul/sdk/advanced';
import { LogCache } from './log-cache.ts';
import { getOperatorStatus } from './status.ts';
import { readSessionTree, type SessionTreeTotals } from './subagents.ts';
import type { SessionStatusView } from './types.ts';

/** An upper estimate: a text-only request has nine events and three rows. */
const EVENTS_PER_ROW = 8;
const MAX_INBOX_BYTES = 4 << 20;

export interface StoredSession extends Pick<SessionTreeTotals, 'openAttempts'> {
  log: LoadedLog;
  /** The last `eventCount` events of the log. */
  events: DurableEvent[];
  /** Its `messages` and tool outputs are incomplete, because it is computed from the working state. */
  projection: DurableSessionProjection;
  statusView: SessionStatusView;
  /** The commands in the session's inbox. */
  commands: QueuedCommand[];
}

export function createNotFoundError(sessionId: string): SdkError {
  return new SdkError('SESSION_NOT_FOUND', `There is no session "${sessionId}" in this store.`);
}

/** Redacts the values in `event.secrets` from `event`. */
export function redactEvent(event: DurableEvent): DurableEvent {
  return event.secrets ? createSecretRedactor(event.secrets).redact(event) : event;
}

/** Returns a number of events that has at least `rowCount` timeline rows or printable events. */
export function estimateEventCount(rowCount: number): number {
  return rowCount * EVENTS_PER_ROW;
}

/** Reads a session's current state from its snapshot and the end of its log. It takes no lease. */
export async function readSession(
  store: FleetStore,
  sessionId: string,
  { eventCount = 1, logs = new LogCache(store) }: { eventCount?: number; logs?: LogCache } = {},
): Promise<StoredSession> {
  const getOwnerId = async (): Promise<string | undefined> => (await store.getExecutionLease(sessionId))?.ownerId;
  // The lease is read before and after the events, so that a run that starts or ends in between is not reported as stalled.
  const ownerBefore = await getOwnerId();
  const sizeLimit = { maxBytes: MAX_INBOX_BYTES, onReached() {} };
  const inbox = (await store.readCommands([sessionId], { sizeLimit })).get(sessionId) ?? [];
  const log = await logs.loadLog(sessionId);
  const { state } = log;
  // A session that no worker has started has commands but no events.
  if (state.sequence === 0 && inbox.length === 0) throw createNotFoundError(sessionId);
  const events = await log.readEvents({ after: Math.max(0, state.sequence - eventCount) });
  const { usage, openAttempts } = await readSessionTree(logs, state);
  const ownerId = (await getOwnerId()) ?? ownerBefore;

  const commands = inbox.filter(({ commandId }) => !state.commands.has(commandId));
  const pendingCommands = commands.length || undefined;
  const projection = toProjection(state);
  const { agentId, parentSessionId, requestId, error, version, pendingDecisions } = projection;
  const { lastOutcome } = summarizeSession(state);
  const status = getOperatorStatus({ status: projection.status, ownerId, pendingCommands, lastOutcome });
  const statusView: SessionStatusView = {
    sessionId,
    agentId,
    parentSessionId,
    status,
    ownerId,
    requestId,
    version,
    usage,
    tenantId: state.identity ? state.identity.tenantId : inbox[0]?.tenantId,
    ...createLogRedactor(state.secrets).redact(state.labels),
    error: status === 'failed' ? projection.lastError : error,
    pendingDecisions,
    pendingCommands,
    updatedAt: events.at(-1)?.recordedAt ?? Date.now(),
    // While a process holds the lease, a started call is in progress and its outcome is not unknown.
    unknownOutcomes: ownerId !== undefined && status !== 'blocked' ? [] : openAttempts,
    queuedInputs: projection.pendingInputs.filter((input) => input.requestId === undefined).length,
  };
  return { log, events, projection, statusView, commands, openAttempts };
}
