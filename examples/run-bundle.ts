// Snapshots an agent's definition, diffs it against the next release, and checks that release's configuration.
import { createAgent, defineTool, diffRunBundles, inspectHostComposition, snapshotRunBundle } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';

const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  parameters: { type: 'object', properties: { orderId: { type: 'string' } }, required: ['orderId'] },
  kind: 'execute',
  execute: () => 'Refunded.',
});

const released = createAgent({ id: 'support', provider: scriptedModel([]), model: 'scripted', tools: [refund] });
const candidate = released.extend({ permissionMode: 'yolo', limits: { maxTotalTokens: 200_000 } });

const before = snapshotRunBundle({ agent: released, config: { region: 'eu' } });
const after = snapshotRunBundle({ agent: candidate, config: { region: 'eu' } });
console.log(before);
console.log('Changes:', diffRunBundles(before, after));

const { errors, warnings } = inspectHostComposition(candidate);
for (const { code, message } of [...errors, ...warnings]) console.log(`${code}: ${message}`);
