import { readFile } from 'node:fs/promises';
import { createProvider } from 'longhaul';
import { expect, test } from 'vitest';
import { collectEvidence, replaceEvidenceTable } from './evidence.ts';

const evidence = await collectEvidence();

test('the catalog has a stamp exactly where a fixture shows that stamp', async () => {
  const stamped = [];
  let modelCount = 0;
  for (const type of ['anthropic', 'openai', 'openai-compatible', 'azure-openai', 'gemini', 'deepseek']) {
    const provider = createProvider({ type, apiKey: 'unused', baseUrl: 'https://api.groq.com/openai/v1' });
    for (const { id, capabilities } of await provider.listModels()) {
      modelCount++;
      if (capabilities) stamped.push(`${type} ${id} ${capabilities.toolCallStrictness}`);
    }
  }
  expect(modelCount).toBeGreaterThan(100);
  expect(stamped.sort()).toEqual(
    evidence.map(({ type, model, strictness }) => `${type} ${model} ${strictness}`).sort(),
  );
});

test('the table in the docs is current', async () => {
  const page = await readFile(new URL('../../docs/models.md', import.meta.url), 'utf8');
  expect(page).toContain('| synthetic |');
  expect(page).toBe(replaceEvidenceTable(page, evidence));
});
