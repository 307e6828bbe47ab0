import { describe, expect, it } from 'vitest';
import {
  assertHostCompositionReadiness,
  createAgent,
  createClaimGroundingGuardrail,
  diffRunBundles,
  inspectHostComposition,
  MemoryDurableEventStore,
  resumeAgentRun,
  snapshotRunBundle,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createTempDirectory, createRecordingTool } from '@longhaul/test-support/sessions';
import { runChild, createFixture } from './fixture.ts';

const defineAgent = (options = {}) => createAgent({ provider: scriptedModel([]), model: 'test', ...options });
const createWorkspaceOptions = (root = '/workspace') => ({
  defaultContext: { capabilities: { filesystem: { roots: [root] } } },
});

describe('a run bundle', () => {
  const base = {
    id: 'support',
    revision: '1',
    systemPrompt: 'Be brief.',
    tools: [createRecordingTool('pay')],
    ...createWorkspaceOptions(),
  };
  const createBundle = (options = {}, rest = {}) =>
    snapshotRunBundle({ agent: defineAgent({ ...base, ...options }), ...rest });

  it('is the same in another process, with every key and the tools in another order', async () => {
    const parameters = { type: 'object', properties: { a: { type: 'number' }, b: { type: 'string' } } };
    const tools = ['first', 'second'].map((name) =>
      createRecordingTool(name, { description: name, parameters, kind: 'readonly' }),
    );
    const agent = defineAgent({ limits: { maxTurns: 5, maxToolCalls: 9 }, tools });
    const here = snapshotRunBundle({ agent, config: { region: 'eu', z: 1 } });
    expect(here.digest).toMatch(/^sha256:[\da-f]{64}$/);
    expect(JSON.parse((await runChild('bundle')).stdout)).toEqual(here);
  });

  it.each([
    ['agent.id', { id: 'sales' }],
    ['agent.revision', { revision: '2' }],
    ['model.name', { model: 'other' }],
    ['model.provider', { provider: scriptedModel([], { id: 'other' }) }],
    ['systemPrompt', { systemPrompt: 'Be kind.' }],
    ['tools.pay', { tools: [] }],
    ['tools.pay.description', { tools: [createRecordingTool('pay', { description: 'Pays' })] }],
    ['tools.pay.schema', { tools: [createRecordingTool('pay', { parameters: { type: 'object', required: ['to'] } })] }],
    ['tools.pay.kind', { tools: [createRecordingTool('pay', { kind: 'write' })] }],
    ['tools.pay.sideEffect', { tools: [createRecordingTool('pay', { sideEffect: 'idempotent' })] }],
    ['subagents.helper', { agents: { helper: { description: 'Helps' } } }],
    ['guardrails', { guardrails: [createClaimGroundingGuardrail()] }],
    ['outputFormat', { outputFormat: { type: 'object' } }],
    ['sources.local.sandbox.enabled', { sandbox: { enabled: true } }],
  ])('has another digest and fingerprint when %s changes', (field, options) => {
    const [before, after] = [createBundle(), createBundle(options)];
    expect(after.digest).not.toBe(before.digest);
    expect(after.fingerprint).not.toBe(before.fingerprint);
    expect(diffRunBundles(before, after).map((line) => line.split(': ')[0])).toContain(field);
  });

  it.each([
    ['permissionMode', { permissionMode: 'yolo' }, {}],
    ['limits.maxCostUsd', { limits: { maxCostUsd: 1 } }, {}],
    ['limits.maxTurns', {}, { run: { maxTurns: 3 } }],
    ['guardrails', {}, { run: { guardrails: [createClaimGroundingGuardrail()] } }],
    ['skills.roots', createWorkspaceOptions('/elsewhere'), {}],
    ['storage.kind', { durableEventStore: new MemoryDurableEventStore() }, {}],
    ['config', {}, { config: { region: 'eu' } }],
  ])('has another digest and the same fingerprint when %s changes', (field, options, rest) => {
    const [before, after] = [createBundle(), createBundle(options, rest)];
    expect(after.digest).not.toBe(before.digest);
    expect(after.fingerprint).toBe(before.fingerprint);
    expect(diffRunBundles(before, after).map((line) => line.split(': ')[0])).toContain(field);
  });

  it('is frozen, holds no prompt text, and does not change with the key or the address', () => {
    const createProviderOptions = (apiKey, baseUrl) => ({ provider: { type: 'anthropic', apiKey, baseUrl } });
    const first = createBundle(createProviderOptions('one-key', 'http://127.0.0.1:1'));
    expect(createBundle(createProviderOptions('another-key', 'http://127.0.0.1:2'))).toEqual(first);
    expect(Object.isFrozen(first.tools.pay)).toBe(true);
    expect(JSON.stringify(first)).not.toContain('Be brief');
  });

  it("has the log's fingerprint, and its diff explains a refused resume", async () => {
    const { agent, run, log } = createFixture([callTools('pay')], { tools: [createRecordingTool('pay')] });
    await run();
    expect((await log())[0].data.fingerprint).toBe(snapshotRunBundle({ agent }).fingerprint);

    const changed = agent.extend({ tools: [createRecordingTool('pay', { sideEffect: 'idempotent' })] });
    const diff = diffRunBundles(snapshotRunBundle({ agent }), snapshotRunBundle({ agent: changed }));
    expect(diff).toEqual(['tools.pay.sideEffect: "non_idempotent" → "idempotent"']);
    await expect(resumeAgentRun(changed, { sessionId: 's' }, { decision: 'approve' })).rejects.toMatchObject({
      code: 'AGENT_DEFINITION_CHANGED',
      message: expect.stringContaining(diff[0]),
    });
  });
});

describe('a host composition', () => {
  const getCodes = (findings) => findings.map(({ code }) => code);
  const tools = [
    createRecordingTool('read', { kind: 'readonly' }),
    createRecordingTool('save', { kind: 'write', sideEffect: 'idempotent' }),
    createRecordingTool('pay'),
  ];

  it('is not ready without a persistent store', () => {
    for (const durableEventStore of [undefined, new MemoryDurableEventStore()]) {
      expect(() => assertHostCompositionReadiness(defineAgent({ durableEventStore }))).toThrow(
        expect.objectContaining({ code: 'HOST_NOT_READY', message: expect.stringContaining('storagePath') }),
      );
    }
  });

  it('has nothing to report when it is durable, gated, reconciled and capped', () => {
    const pay = createRecordingTool('pay', { reconcile: () => ({ status: 'unknown' }) });
    const agent = defineAgent({
      storagePath: createTempDirectory(),
      tools: [pay],
      tokenBudget: { maxTotalTokens: 1e6 },
    });
    expect(assertHostCompositionReadiness(agent)).toEqual({
      storage: { kind: 'jsonl', persistent: true, fenced: true },
      permissionMode: 'default',
      unaskedTools: [],
      sandbox: 'no_shell',
      limits: { maxTurns: 200 },
      sessionLimits: { maxTotalTokens: 1e6 },
      errors: [],
      warnings: [],
    });
  });

  it.each([
    [{}, ['read']],
    [{ permissionMode: 'autoEdit' }, ['read', 'save']],
    [{ permissionMode: 'yolo', permissionRules: { deny: [{ toolName: 'save' }] } }, ['read', 'pay']],
    [{ permissionRules: { allow: [{ toolName: 'p*' }] } }, ['read', 'pay']],
    [{ permissionHandler: () => ({ behavior: 'allow' }) }, ['read', 'save', 'pay']],
    [{ permissionMode: 'plan', permissionHandler: () => ({ behavior: 'allow' }) }, ['read']],
  ])('lists the tools that run without an approval under %j', async (options, expected) => {
    const confirmationHandler = () => ({ outcome: 'reject_once' });
    const { agent, run } = createFixture([callTools('read', 'save', 'pay'), 'Done'], {
      tools,
      confirmationHandler,
      ...options,
    });
    expect(inspectHostComposition(agent).unaskedTools.map(({ name }) => name)).toEqual(expected);
    expect((await run()).toolCalls.filter((call) => !call.isError).map(({ name }) => name)).toEqual(expected);
  });

  it('reports an error for a shell without approval or sandbox', () => {
    const options = { ...createWorkspaceOptions(), storagePath: createTempDirectory(), permissionMode: 'yolo' };
    expect(getCodes(inspectHostComposition(defineAgent(options)).errors)).toEqual(['shell_unconfined']);
    const confined = inspectHostComposition(defineAgent({ ...options, sandbox: { enabled: true } }));
    expect(confined).toMatchObject({ sandbox: 'enabled', errors: [] });
  });

  it('reports warnings without calling the store', () => {
    const rejectCall = () => Promise.reject(new Error('The store must not be called.'));
    const durableEventStore = { append: rejectCall, read: rejectCall, getHeadSequence: rejectCall };
    const { warnings } = assertHostCompositionReadiness(
      defineAgent({ durableEventStore, tools, permissionMode: 'yolo' }),
    );
    expect(getCodes(warnings)).toEqual([
      'storage_not_fenced',
      'irreversible_unasked',
      'no_reconcile',
      'no_spending_limit',
    ]);
  });
});
