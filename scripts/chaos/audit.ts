// Compares the logs, the listings, the usage totals and the bank after a chaos run.
import type { Client, DurableEvent, DurableEventStore, SessionListing, Usage } from 'longhaul';
import { isInvoiceKind, readPayments } from './bank.ts';
import { getSignalCommandId, type SessionPlan } from './customer.ts';

export interface ChaosReport {
  finished: number;
  blocked: number;
  /** How often each fault, takeover, handoff, wait, adoption and worker error happened. */
  counts: Record<string, number>;
  violations: string[];
}

export interface AuditContext {
  report: ChaosReport;
  client: Client;
  store: DurableEventStore;
  bank: string;
}

const USAGE_FIELDS = ['inputTokens', 'outputTokens', 'costUsd'] as const;
/** Allows for floating-point rounding, which depends on the order in which costs are summed. */
const USAGE_TOLERANCE = 1e-6;

export function incrementCount({ counts }: ChaosReport, label: string, amount = 1): void {
  counts[label] = (counts[label] ?? 0) + amount;
}

/** Audits a finished chaos run. `outcomes` has the result that the client received for each of `plans`. */
export async function auditRun(context: AuditContext, plans: SessionPlan[], outcomes: string[]): Promise<void> {
  const { report, client, store } = context;
  const listings = await client.list({ includeSubagents: true });
  const logs = new Map<string, DurableEvent[]>();
  for (const { sessionId } of listings) logs.set(sessionId, await store.read(sessionId));
  for (const [sessionId, events] of logs) auditLog(report, sessionId, events);
  for (const [index, plan] of plans.entries()) {
    const { sessionId, tenantId } = plan.target;
    const listing = listings.find((each) => each.sessionId === sessionId);
    const outcome = outcomes[index];
    const events = logs.get(sessionId) ?? [];
    const lastTypes = events
      .slice(-8)
      .map(({ type }) => type)
      .join(', ');
    if (outcome === 'finished' && listing?.status === 'idle') report.finished++;
    else if (outcome === 'blocked' && listing?.status === 'blocked') report.blocked++;
    else
      report.violations.push(
        `${sessionId} is listed as ${listing?.status} after [${lastTypes}], and its client saw: ${outcome}`,
      );
    if (listing?.tenantId !== tenantId) report.violations.push(`${sessionId} is listed under ${listing?.tenantId}.`);
    auditInvoices(context, plan, events, outcome === 'finished');
  }
  await auditUsage(context, listings, logs);
}

function auditLog(report: ChaosReport, sessionId: string, events: DurableEvent[]): void {
  const endedWaits = new Set<string>();
  for (const { type, data, toolAttemptId } of events) {
    if (type === 'request_resumed') incrementCount(report, `resumed after ${data.after}`);
    if (type === 'definition_adopted') incrementCount(report, 'definitions adopted');
    if (type === 'wait_started') incrementCount(report, `waits for a ${data.kind}`);
    if (type === 'permission_resolved') incrementCount(report, 'approvals');
    if ('reconciled' in data && data.reconciled) incrementCount(report, 'settled by reconcile()');
    if (type === 'wait_ended') {
      const wait = `${toolAttemptId} ${data.operationId}`;
      if (endedWaits.has(wait)) report.violations.push(`The wait ${wait} of ${sessionId} ended twice.`);
      endedWaits.add(wait);
    }
    // The only reason to block is a payment that was interrupted before the bank recorded it.
    if (type === 'request_blocked' && !data.error.message.includes('may or may not have happened')) {
      report.violations.push(`${sessionId} was blocked with ${data.error.code}: ${data.error.message}`);
    }
  }
}

function auditInvoices(
  { report, bank }: AuditContext,
  plan: SessionPlan,
  events: DurableEvent[],
  isFinished: boolean,
): void {
  for (const invoice of plan.invoices) {
    for (const commandId of isInvoiceKind(invoice, 'collected') ? [invoice, getSignalCommandId(invoice)] : [invoice]) {
      const logged = events.filter((event) => event.commandId === commandId).map(({ type }) => type);
      if (logged.length !== 1 || logged[0] === 'command_rejected') {
        report.violations.push(`The command ${commandId} is logged as [${logged.join(', ')}].`);
      }
    }
    const paymentCount = readPayments(bank, invoice).length;
    if (paymentCount > 1 || (isFinished && paymentCount === 0)) {
      report.violations.push(`${invoice} was paid ${paymentCount} times.`);
    }
  }
}

async function auditUsage(
  { report, client }: AuditContext,
  listings: SessionListing[],
  logs: Map<string, DurableEvent[]>,
): Promise<void> {
  const totals = await client.getUsage({ groupBy: ['tenantId'] });
  for (const tenantId of new Set([...listings, ...totals].map((each) => each.tenantId))) {
    const calls = listings
      .filter((listing) => listing.tenantId === tenantId)
      .flatMap(({ sessionId }) => logs.get(sessionId) ?? [])
      .flatMap(({ type, data }): Usage[] =>
        type.startsWith('model_request_') && 'usage' in data ? [data.usage ?? {}] : [],
      );
    incrementCount(report, 'model calls with usage', calls.length);
    for (const field of USAGE_FIELDS) {
      const expected = calls.reduce((sum, usage) => sum + (usage[field] ?? 0), 0);
      const actual = totals.find((total) => total.tenantId === tenantId)?.usage[field] ?? 0;
      if (expected === 0 || Math.abs(actual - expected) > USAGE_TOLERANCE) {
        report.violations.push(`The total ${field} of ${tenantId} is ${actual}, and its logs sum to ${expected}.`);
      }
    }
  }
}
