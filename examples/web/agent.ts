import { setTimeout as sleep } from 'node:timers/promises';
import { type Agent, createAgent, type DurableEventStore, defineTool } from 'longhaul';
import * as v from 'valibot';
import { demoModel } from './demo-model.ts';

const lookUpOrder = defineTool({
  name: 'look_up_order',
  description: 'Look up an order',
  parameters: v.object({ orderId: v.string() }),
  kind: 'readonly',
  async execute({ orderId }, { signal }) {
    await sleep(300, undefined, { signal });
    return { orderId, item: 'Walnut desk lamp', paid: 48, status: 'arrived damaged' };
  },
});

// `execute` tools require an approval, so each call shows as an approval card.
const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  parameters: v.object({ orderId: v.string(), amount: v.number() }),
  kind: 'execute',
  execute: ({ amount }, { idempotencyKey }) => ({ refunded: amount, reference: idempotencyKey.slice(-8) }),
});

/** Creates the demo agent. To use a real model, replace only `provider` and `model`. */
export function createSupportAgent(durableEventStore: DurableEventStore): Agent {
  return createAgent({
    id: 'support',
    provider: demoModel,
    model: 'demo',
    tools: [lookUpOrder, refund],
    durableEventStore,
  });
}
