// One worker process of the chaos run. Version 2 has another prompt and one more tool.
import { setTimeout as sleep } from 'node:timers/promises';
import { createAgent, defineTool, type ModelRequest } from 'longhaul';
import { type ScriptedReply, scriptedModel } from 'longhaul/testing';
import * as v from 'valibot';
import { AGENT_ID, isInvoiceKind, readPayments, recordPayment } from './bank.ts';
import { readWorkerConfig, serveWorker } from './serve-worker.ts';

export interface WorkerConfig {
  databaseUrl: string;
  bank: string;
  ttlMs: number;
  version: 1 | 2;
}

const SUBAGENT_PROMPT = 'Pay the invoice yourself.';

const { databaseUrl, bank, ttlMs, version } = readWorkerConfig<WorkerConfig>();
const parameters = v.object({ invoice: v.string() });
const sleepRandomly = (maxMs: number): Promise<void> => sleep(Math.random() * maxMs);

async function payInvoice(invoice: string, idempotencyKey: string): Promise<string> {
  await sleepRandomly(10);
  recordPayment(bank, invoice, idempotencyKey);
  await sleepRandomly(120);
  return 'paid';
}

/** The bank ignores fencing tokens, so a payment that is not recorded may still be in flight. */
function findPayment(invoice: string, key: string): { status: 'completed'; result: string } | { status: 'unknown' } {
  return readPayments(bank, invoice).includes(key) ? { status: 'completed', result: 'paid' } : { status: 'unknown' };
}

const readTools = (version === 1 ? ['look_up'] : ['look_up', 'check_fraud']).map((name) =>
  defineTool({
    name,
    description: 'Read about an invoice',
    kind: 'readonly',
    parameters,
    execute: () => sleepRandomly(40).then(() => 'unpaid'),
  }),
);

const pay = defineTool({
  name: 'pay',
  description: 'Pay an invoice',
  kind: 'execute',
  parameters,
  execute: ({ invoice }, { idempotencyKey }) => payInvoice(invoice, idempotencyKey),
  reconcile: ({ invoice }, { idempotencyKey }) => findPayment(invoice, idempotencyKey),
});

const collect = defineTool({
  name: 'collect',
  description: 'Pay an invoice after a delay and a confirmation',
  kind: 'execute',
  parameters,
  durable: true,
  async execute({ invoice }, context) {
    await context.sleep({ durationMs: ttlMs });
    await context.waitForSignal(invoice);
    return context.runStep('pay', ({ idempotencyKey }) => payInvoice(invoice, idempotencyKey), {
      reconcile: ({ idempotencyKey }) => findPayment(invoice, idempotencyKey),
    });
  },
});

function listPlannedCalls(invoice: string, isSubagent: boolean): { name: string; input: Record<string, string> }[] {
  if (isInvoiceKind(invoice, 'delegated') && !isSubagent) {
    return [{ name: 'Task', input: { subagent_type: 'clerk', prompt: invoice } }];
  }
  const names = [...readTools.map(({ name }) => name), isInvoiceKind(invoice, 'collected') ? 'collect' : 'pay'];
  return names.map((name) => ({ name, input: { invoice } }));
}

/**
 * Makes the next tool call for the first invoice with a remaining call. Each user message that is a single word names
 * an invoice.
 */
function chooseReply({ messages, system = '' }: ModelRequest): ScriptedReply {
  const parts = messages.flatMap((message) => (message.role === 'assistant' ? message.content : []));
  const earlierCalls = new Set(
    parts.map((part) => part.type === 'tool_call' && JSON.stringify({ name: part.name, input: part.input })),
  );
  for (const { role, content: invoice } of messages) {
    if (role !== 'user' || typeof invoice !== 'string' || !/^[\w-]+$/.test(invoice)) continue;
    const planned = listPlannedCalls(invoice, system.includes(SUBAGENT_PROMPT));
    const next = planned[planned.findLastIndex((call) => earlierCalls.has(JSON.stringify(call))) + 1];
    if (next) return { toolCalls: [next] };
  }
  return { text: 'All paid.' };
}

const agent = createAgent({
  id: AGENT_ID,
  provider: scriptedModel((request) => sleepRandomly(200).then(() => chooseReply(request))),
  model: 'scripted',
  systemPrompt: `You pay invoices. This is version ${version}.`,
  tools: [...readTools, pay, collect],
  agents: { clerk: { description: 'Pays one invoice', systemPrompt: SUBAGENT_PROMPT } },
  tokenBudget: { prices: { scripted: { input: 3, output: 15 } } },
  permissionHandler: ({ toolName, input }) => ({
    behavior: toolName === 'pay' && isInvoiceKind(v.parse(parameters, input).invoice, 'approved') ? 'ask' : 'allow',
  }),
});

await serveWorker(databaseUrl, {
  agents: [agent],
  concurrency: 40,
  tenantConcurrency: 20,
  executionLease: { ttlMs },
  // The rate limit is never reached. It is set so that the injected faults also exercise the rate limiter.
  rateLimits: [{ provider: 'scripted', requestsPerMinute: 1_000_000 }],
});
