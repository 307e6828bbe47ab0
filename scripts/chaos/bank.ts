import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const AGENT_ID = 'payer';

/**
 * How an invoice is paid, which is the last part of its name. `approved` needs an approval, `collected` waits for a timer
 * and a signal in a durable tool, and `delegated` is paid by a subagent.
 */
export type InvoiceKind = 'plain' | 'approved' | 'collected' | 'delegated';

export function isInvoiceKind(invoice: string, kind: InvoiceKind): boolean {
  return invoice.endsWith(`-${kind}`);
}

/** `bank` is a directory that records every payment, without deduplication. */
export function recordPayment(bank: string, invoice: string, idempotencyKey: string): void {
  appendFileSync(join(bank, invoice), `${idempotencyKey}\n`);
}

/** The idempotency key of each payment that was made for an invoice. */
export function readPayments(bank: string, invoice: string): string[] {
  const path = join(bank, invoice);
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
}
