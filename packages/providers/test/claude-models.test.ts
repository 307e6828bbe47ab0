import Anthropic from '@anthropic-ai/sdk';
import { expect, test } from 'vitest';
import { connectProvider } from './fixture.ts';

const OFF = { enabled: false };
const ADAPTIVE = { type: 'adaptive', display: 'summarized' };
const createBudgetThinking = (budget_tokens) => ({ type: 'enabled', budget_tokens });

test.each([
  ['claude-3-haiku-20240307', undefined, [4096]],
  ['claude-3-5-haiku-latest', undefined, [8192]],
  ['claude-sonnet-4-20250514', { enabled: true }, [32_000, createBudgetThinking(8192)]],
  ['us.anthropic.claude-opus-4-1-20250805-v1:0', { budgetTokens: 10 }, [32_000, createBudgetThinking(1024)]],
  ['claude-haiku-4-5@20251001', { effort: 'high' }, [64_000, createBudgetThinking(16_384)]],
  ['claude-sonnet-4.6', { budgetTokens: 2000, effort: 'low' }, [64_000, createBudgetThinking(2000), 'low']],
  ['claude-opus-4-6', { effort: 'xhigh' }, [64_000, ADAPTIVE, 'high']],
  ['claude-opus-4-8', { effort: 'minimal' }, [64_000, ADAPTIVE, 'low']],
  ['claude-opus-5-6', { budgetTokens: 20_000 }, [64_000, ADAPTIVE, 'high']],
  ['claude-opus-5', OFF, [64_000, { type: 'disabled' }]],
  ['claude-haiku-5-5', OFF, [64_000, { type: 'disabled' }]],
  ['claude-sonnet-5-5', OFF, [64_000, { type: 'between_tools' }]],
  ['claude-sonnet-5-6', OFF, [64_000, undefined, 'low']],
  ['claude-opus-5-5', { effort: 'none' }, [64_000, undefined, 'low']],
  ['claude-fable-5', OFF, [64_000, undefined, 'low']],
  ['an-alias', { enabled: true, effort: 'xhigh' }, [8192, ADAPTIVE, 'xhigh']],
  ['an-alias', { budgetTokens: 40_000 }, [44_096, createBudgetThinking(40_000)]],
])('%s with thinking %j is sent values that it accepts', async (model, thinking, [maxTokens, mode, effort]) => {
  const body = await (await connectProvider('anthropic')).captureBody({ model, thinking });
  expect([body.max_tokens, body.thinking, body.output_config?.effort]).toEqual([maxTokens, mode, effort]);
});

test.each([{}, { fetch }])('only a call that samples uses the API version that allows it, with %o', async (options) => {
  const { server, callModel } = await connectProvider('anthropic', undefined, options);
  for (const request of [{ temperature: 0 }, { providerOptions: { top_k: 5 } }, {}]) await callModel(request);
  expect(server.requests.map(({ headers }) => headers['anthropic-version'] === '2023-06-01')).toEqual([
    true,
    true,
    false,
  ]);
});

test("a host's own API version is kept, and its refusal is reported", async () => {
  const { callModel } = await connectProvider('anthropic', undefined, {
    headers: { 'Anthropic-Version': '2026-10-21' },
  });
  await expect(callModel({ temperature: 0 })).rejects.toThrow('temperature');
});

test.each([
  [{ awsSecretKey: null }, { model: 'global.anthropic.claude-sonnet-4-6' }, 'bedrock-2023-05-31'],
  [{ awsSecretKey: null }, { model: 'global.anthropic.claude-sonnet-5-6' }, undefined],
  [{ projectId: 'p', accessToken: null }, { model: 'claude-sonnet-4-6' }, undefined],
  [{ projectId: 'p', accessToken: null }, { model: 'claude-sonnet-4-6', temperature: 0 }, 'vertex-2023-10-16'],
])('a client with the members %j, for %j, is given the version %s', async (members, request, version) => {
  const { server } = await connectProvider('anthropic');
  const defaultHeaders = { 'anthropic-version': '2023-06-01' };
  const client = Object.assign(new Anthropic({ apiKey: 'k', baseURL: server.url, defaultHeaders }), members);
  await (await connectProvider('anthropic', undefined, { client, apiKey: undefined, baseUrl: undefined })).callModel(
    request,
  );
  expect(server.requests[0].body.anthropic_version).toBe(version);
});
