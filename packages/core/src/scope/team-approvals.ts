import { toErrorInfo } from '../base/errors.ts';
import type { RequestedDecision } from '../contracts/approval-options.ts';
import type { DecisionKind } from '../contracts/permissions.ts';
import type { DecisionState } from '../state/state.ts';
import { runHostCallback } from './hooks.ts';
import type { SessionScope } from './session-scope.ts';

/** The timeout of `onRequested` and `canDecide`. */
export const APPROVAL_CALLBACK_TIMEOUT_MS = 30_000;
const FIRST_RETRY_DELAY_MS = 1_000;
const MAX_RETRY_DELAY_MS = 3_600_000;

const notificationsInFlight = new WeakSet<DecisionState>();

/** False for the kind of decision that the caller's code answers, to which the `approvals` option does not apply. */
export function isAnsweredByPerson(kind: DecisionKind): boolean {
  return kind !== 'client_tool';
}

/** Returns `expiresAt` for a decision that is requested now. */
export function getExpiry(
  { agent }: SessionScope,
  kind: DecisionKind,
  timeoutMs = agent.options.approvals?.timeoutMs,
): number | undefined {
  return timeoutMs === undefined || !isAnsweredByPerson(kind) ? undefined : Math.ceil(agent.clock.now() + timeoutMs);
}

export function toRequestedDecision({ agent, log }: SessionScope, { pending }: DecisionState): RequestedDecision {
  const { sessionId, identity } = log.state;
  return { ...structuredClone(agent.redactor.redact(pending)), sessionId, tenantId: identity?.tenantId };
}

/** Returns the open decisions whose first notification, or whose retry, is due. */
export function findDueNotifications({ agent, log }: SessionScope): DecisionState[] {
  return [...log.state.openDecisions.values()].filter((decision) => {
    const { notification, pending } = decision;
    if (notificationsInFlight.has(decision)) return false;
    if (notification) return (notification.retryAt ?? Infinity) <= agent.clock.now();
    return agent.options.approvals?.onRequested !== undefined && isAnsweredByPerson(pending.kind);
  });
}

/** Calls `onRequested` for each of `decisions` once they are committed, and stages the outcomes. */
export async function sendNotifications(
  session: SessionScope,
  decisions: DecisionState[],
  signal?: AbortSignal,
): Promise<void> {
  for (const decision of decisions) notificationsInFlight.add(decision);
  try {
    await session.log.flushEvents();
    await Promise.all(decisions.map((decision) => sendNotification(session, decision, signal)));
  } finally {
    for (const decision of decisions) notificationsInFlight.delete(decision);
  }
}

async function sendNotification(session: SessionScope, decision: DecisionState, signal?: AbortSignal): Promise<void> {
  const { agent, log, lifecycle } = session;
  const { approvalId } = decision.pending;
  const onRequested = agent.options.approvals?.onRequested;
  const canRecord = (): boolean => lifecycle.status !== 'released' && log.state.openDecisions.has(approvalId);
  if (!canRecord()) return;
  try {
    if (session.resolver?.isPending) await session.resolver.resolveRuntime(session);
    const callOnRequested = (signal: AbortSignal): unknown =>
      onRequested?.(toRequestedDecision(session, decision), { signal, dependencies: session.agent.dependencies });
    await runHostCallback(session, 'approvals.onRequested', signal, callOnRequested, {
      timeoutMs: APPROVAL_CALLBACK_TIMEOUT_MS,
    });
    if (canRecord()) log.recordEvent('notification_sent', { approvalId });
  } catch (cause) {
    signal?.throwIfAborted();
    if (!canRecord()) return;
    const error = toErrorInfo(cause);
    const delayMs = Math.min(
      FIRST_RETRY_DELAY_MS * 2 ** (decision.notification?.failureCount ?? 0),
      MAX_RETRY_DELAY_MS,
    );
    agent.logger.warn(`${error.message} It is retried in ${delayMs} ms`, {
      sessionId: log.state.sessionId,
      approvalId,
    });
    log.recordEvent('notification_failed', { approvalId, error, retryAt: agent.clock.now() + delayMs });
  }
}
