import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { anthropic, createProvider, openai, openaiCompatible } from '../src/index.ts';
import { connectProvider } from './fixture.ts';

beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (/^(ANTHROPIC|OPENAI|AZURE|GEMINI|GOOGLE|DEEPSEEK)_/.test(name)) vi.stubEnv(name, '');
});
afterEach(() => vi.unstubAllEnvs());

const matchError = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) });

test.each([
  ['anthropic', 'ANTHROPIC_API_KEY'],
  ['openai', 'OPENAI_API_KEY'],
  ['gemini', 'GEMINI_API_KEY'],
  ['deepseek', 'DEEPSEEK_API_KEY'],
])('%s needs a key at once, and finds it in %s', (type, variable) => {
  expect(() => createProvider({ type })).toThrow(matchError('PROVIDER_KEY_MISSING', variable));
  vi.stubEnv(variable, 'from-the-environment\n');
  expect(createProvider({ type }).secrets()).toEqual(['from-the-environment']);
});

test.each([
  [{ type: 'antropic' }, 'Did you mean "anthropic"'],
  [{ type: 'constructor' }, 'is not known'],
  [{ apiKey: 'k' }, '"type"'],
  [{ type: 'openai', baseURL: 'http://x' }, 'Did you mean "baseUrl"'],
  [{ type: 'openai-compatible' }, '"baseUrl"'],
  [{ type: 'openai-compatible', baseUrl: 'localhost:11434' }, 'http or https URL'],
  [{ type: 'anthropic', apiKey: 'k', api: 'chat' }, '"api"'],
  [{ type: 'openai', apiKey: 'k', compat: { streamUsage: false } }, 'only to Chat'],
  [{ type: 'openai', apiKey: 'k', retry: { maxAttempts: 0 } }, 'retry.maxAttempts'],
  [{ type: 'openai', apiKey: 'k', client: {} }, 'no effect'],
  [{ type: 'openai', apiKey: 'two\nlines' }, 'one line'],
])('refuses %j', (config, text) => {
  expect(() => createProvider(config)).toThrow(matchError('CONFIG_INVALID', text));
});

test('a registry supplies further types, and gets their whole configuration', () => {
  const registry = { mine: (config) => ({ id: config.region, generate: async () => {} }), broken: () => ({}) };
  expect(createProvider({ type: 'mine', region: 'eu' }, registry).id).toBe('eu');
  expect(() => createProvider({ type: 'broken' }, registry)).toThrow(matchError('CONFIG_INVALID', 'ModelProvider'));
});

test.each([undefined, 'its-own-key'])("a compatible server with key %s gets nothing of OpenAI's", async (apiKey) => {
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'private');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: private\nAuthorization: Bearer private');
  const { server, callModel } = await connectProvider('chat', undefined, { apiKey, headers: { 'X-Title': 'mine' } });
  await callModel();
  const { headers } = server.requests[0];
  expect(JSON.stringify(headers)).not.toContain('private');
  expect([headers.authorization, headers['x-title']]).toEqual([apiKey && `Bearer ${apiKey}`, 'mine']);
});

test('Azure gets its own header, under /openai/v1', async () => {
  const { server, callModel } = await connectProvider('anthropic', undefined, {
    type: 'azure-openai',
    apiKey: 'azure-key',
  });
  await callModel();
  expect(server.requests[0]).toMatchObject({ path: '/openai/v1/responses', headers: { 'api-key': 'azure-key' } });
  expect(server.requests[0].headers.authorization).toBeUndefined();
});

test('a credential header replaces the key, and is a secret', async () => {
  const options = { apiKey: undefined, headers: { 'x-api-key': 'gateway-key' } };
  const { provider, callModel, server } = await connectProvider('anthropic', undefined, options, {
    apiKey: 'gateway-key',
  });
  await callModel();
  expect([provider.secrets(), server.requests[0].headers.authorization]).toEqual([['gateway-key'], undefined]);
});

test('the catalog knows windows and tiered prices, takes overrides, and gives an unknown model no price', async () => {
  const price = { input: 1, output: 2 };
  const provider = anthropic({
    apiKey: 'k',
    models: { house: { price }, 'claude-haiku-4-5': { maxContextTokens: 1000 } },
  });
  expect(await provider.describeModel('claude-sonnet-4-5-20250929')).toMatchObject({
    maxContextTokens: 200_000,
    price: { input: 3, output: 15, cacheRead: 0.3, tiers: [{ aboveInputTokens: 200_000, input: 6 }] },
  });
  expect(await provider.describeModel('claude-haiku-4-5')).toMatchObject({
    maxContextTokens: 1000,
    price: { input: 1 },
  });
  expect(await provider.listModels()).toContainEqual({ id: 'house', provider: 'anthropic', price });
  expect(await provider.describeModel('claude-unheard-of')).toBeUndefined();
  expect(await openai({ apiKey: 'k' }).describeModel('toString')).toBeUndefined();
  expect(await openaiCompatible({ baseUrl: 'http://localhost:11434/v1' }).describeModel('gpt-4o')).toBeUndefined();
});
