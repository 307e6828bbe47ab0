// The guardrail allows an answer whose numbers appear in a tool result, and blocks one with an unsupported number.
import { createAgent, createClaimGroundingGuardrail, defineTool } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';

const revenue = defineTool({
  name: 'revenue',
  description: "Last quarter's revenue",
  parameters: { type: 'object' },
  kind: 'readonly',
  execute: () => ({ quarter: 'Q3', usd: 1203400, growth: 0.12 }),
});

for (const answer of ['Q3 brought in $1.2M, up 12% [evidence:revenue].', 'Q3 brought in $1.4M, up 12%.']) {
  const agent = createAgent({
    provider: scriptedModel([{ toolCalls: [{ name: 'revenue' }] }, answer]),
    model: 'scripted',
    tools: [revenue],
    guardrails: [createClaimGroundingGuardrail({ tolerance: 'rounded' })],
  });
  const run = await agent.run('How did last quarter go?');
  console.log(`${run.status}: ${run.error?.message ?? run.text}`);
}
