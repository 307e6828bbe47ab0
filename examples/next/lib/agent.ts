import { tool } from 'ai';
import { createAgent, defineTool, JsonlDurableEventStore, PostgresDurableEventStore } from 'longhaul';
import { convertAiSdkTools } from 'longhaul/ai-sdk';
import { z } from 'zod';
import { demoModel } from './demo-model';

const SETTLEMENT_MS = 4_000;
const { DATABASE_URL: connectionString, STORAGE_PATH: directory = '.longhaul' } = process.env;

// An ordinary AI SDK tool.
const lookUpOrder = tool({
  description: 'Look up an order',
  inputSchema: z.object({ orderId: z.string() }),
  execute: ({ orderId }) => ({ orderId, item: 'Walnut desk lamp', paid: 48 }),
});

// A tool of kind `execute` requires an approval. No process is held during the wait, so the wait can last for days.
const refund = defineTool({
  name: 'refund',
  description: 'Refund an order, and wait until the payment settles',
  parameters: z.object({ orderId: z.string(), amount: z.number() }),
  kind: 'execute',
  durable: true,
  async execute({ amount }, { runStep, sleep }) {
    // A payment API that takes `idempotencyKey` makes this step safe to repeat after a crash.
    const reference = await runStep('pay', ({ idempotencyKey }) => idempotencyKey.slice(-8), {
      sideEffect: 'idempotent',
    });
    await sleep({ durationMs: SETTLEMENT_MS });
    return { refunded: amount, reference };
  },
});

// For a real model: `provider: createAiSdkProvider(google), model: 'gemini-3.5-flash'`.
export const agent = createAgent({
  id: 'support',
  provider: demoModel,
  model: 'demo',
  // A store connects on first use, so `next build` needs no database.
  durableEventStore: connectionString
    ? new PostgresDurableEventStore({ connectionString })
    : new JsonlDurableEventStore(directory),
  tools: [...convertAiSdkTools({ lookUpOrder }, { lookUpOrder: { kind: 'readonly' } }), refund],
});
