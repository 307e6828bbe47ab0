// npm run smoke: runs a short durable tool loop against each configured API. On a vendor's API it costs a few cents.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAgent, defineTool, type ProviderConnectionConfig, resumeAgentRun } from 'longhaul';
import * as v from 'valibot';

const {
  ANTHROPIC_API_KEY,
  ANTHROPIC_MODEL = 'claude-haiku-5-5',
  OPENAI_API_KEY,
  OPENAI_MODEL = 'gpt-6-luna',
  MODEL_BASE_URL,
  MODEL_API_KEY,
  MODEL_NAME = 'default',
} = process.env;
const compatibleProvider = { type: 'openai-compatible', baseUrl: MODEL_BASE_URL, apiKey: MODEL_API_KEY };
const apis = [
  { name: 'Anthropic Messages', setting: ANTHROPIC_API_KEY, provider: { type: 'anthropic' }, model: ANTHROPIC_MODEL },
  { name: 'OpenAI Responses', setting: OPENAI_API_KEY, provider: { type: 'openai' }, model: OPENAI_MODEL },
  { name: 'OpenAI Chat', setting: OPENAI_API_KEY, provider: { type: 'openai', api: 'chat' }, model: OPENAI_MODEL },
  { name: 'OpenAI-compatible', setting: MODEL_BASE_URL, provider: compatibleProvider, model: MODEL_NAME },
] as const;

if (!apis.some(({ setting }) => setting)) {
  console.error('Set ANTHROPIC_API_KEY, OPENAI_API_KEY, or MODEL_BASE_URL for an OpenAI-compatible server.');
  console.error('ANTHROPIC_MODEL, OPENAI_MODEL and MODEL_NAME select the models. MODEL_API_KEY is optional.');
  process.exit(2);
}
for (const { name, setting, provider, model } of apis) {
  const storagePath = mkdtempSync(join(tmpdir(), 'longhaul-smoke-'));
  try {
    console.log(`${name}: ${setting ? await checkRefund(provider, model, storagePath) : 'skipped, not configured'}`);
  } catch (error) {
    console.error(`${name}: failed`, error);
    process.exitCode = 1;
  }
  rmSync(storagePath, { recursive: true });
}

/** The approval splits the run in two, so the second call sends the API a history that was read back from disk. */
async function checkRefund(provider: ProviderConnectionConfig, model: string, storagePath: string): Promise<string> {
  const reference = `R${randomInt(100_000, 999_999)}`;
  let refundCount = 0;
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order, and get the reference of the refund',
    parameters: v.object({ orderId: v.string() }),
    kind: 'execute',
    execute: async () => {
      refundCount++;
      return { reference };
    },
  });
  const options = { provider, model, tools: [refund], storagePath, maxTurns: 4 };

  const first = await createAgent(options).run('Refund order 7 now, then tell me the reference of the refund.');
  assert.equal(first.status, 'suspended', first.error?.message);
  const last = await resumeAgentRun(createAgent(options), first, { decision: 'approve' });
  assert.equal(last.status, 'succeeded', last.error?.message);
  assert.equal(refundCount, 1);
  assert.match(last.text, new RegExp(reference));
  assert.ok(last.usage.totalTokens, 'The API reported no usage.');
  return `passed with ${model}, in ${last.usage.totalTokens} tokens`;
}
