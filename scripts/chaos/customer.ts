// The client's side of one session of the chaos run.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, type CommandReceipt, isSdkError, type RunResult } from 'longhaul';
import { AGENT_ID, type InvoiceKind, isInvoiceKind } from './bank.ts';

export interface SessionPlan {
  target: { agentId: string; sessionId: string; tenantId: string };
  invoices: string[];
}

const TENANT_COUNT = 7;
const RESULT_TIMEOUT_MS = 300_000;
/** The invoice kinds for four of every ten sessions. The other six sessions have two `plain` invoices. */
const INVOICE_KINDS: InvoiceKind[][] = [
  ['plain', 'approved'],
  ['collected', 'plain'],
  ['plain', 'collected'],
  ['delegated', 'plain'],
];

export function planSession(index: number): SessionPlan {
  const target = { agentId: AGENT_ID, sessionId: `session-${index}`, tenantId: `tenant-${index % TENANT_COUNT}` };
  const kinds = INVOICE_KINDS[index % 10] ?? ['plain', 'plain'];
  return { target, invoices: kinds.map((kind, position) => `${target.sessionId}-${position}-${kind}`) };
}

export function getSignalCommandId(invoice: string): string {
  return `confirm-${invoice}`;
}

/**
 * Sends each invoice and each signal twice under one command id, the second invoice as a steer or a later input. Signals
 * and approvals come after up to `maxReplyDelayMs`. Returns `finished`, `blocked`, or a description of a failure.
 */
export async function runSession(client: Client, plan: SessionPlan, maxReplyDelayMs: number): Promise<string> {
  const { target, invoices } = plan;
  const signal = AbortSignal.timeout(RESULT_TIMEOUT_MS);
  const delayReply = (): Promise<void> => sleep(Math.random() * maxReplyDelayMs);
  const sendTwice = async (sendCommand: () => Promise<CommandReceipt>): Promise<CommandReceipt> => {
    await sendCommand();
    await sleep(Math.random() * 400);
    return sendCommand();
  };
  const waitForEnd = async (receipt: CommandReceipt): Promise<RunResult> => {
    const result = await client.result(receipt, { signal });
    if (result.status === 'suspended') await delayReply().then(() => client.decide(result, { decision: 'approve' }));
    return client.result(receipt, { signal, until: 'end' });
  };
  try {
    const receipts = [];
    for (const invoice of invoices) {
      const priority = Math.random() < 0.5 ? 'next' : 'later';
      receipts.push(
        await sendTwice(() => client.send(target, invoice, { commandId: invoice, inputId: invoice, priority })),
      );
    }
    for (const invoice of invoices.filter((each) => isInvoiceKind(each, 'collected'))) {
      await delayReply();
      await sendTwice(() => client.sendSignal(target, invoice, true, { commandId: getSignalCommandId(invoice) }));
    }
    for (const receipt of receipts) {
      const { status, error } = await waitForEnd(receipt);
      if (status !== 'succeeded') return `${status} (${error?.message})`;
    }
    return 'finished';
  } catch (error) {
    return isSdkError(error, 'DURABLE_SESSION_RECOVERY_REQUIRED') ? 'blocked' : String(error);
  }
}
