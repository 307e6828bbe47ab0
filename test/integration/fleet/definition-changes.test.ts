import { cpSync } from 'node:fs';
import * as v from 'valibot';
import { describe, expect, it, vi } from 'vitest';
import { createJournal } from '@longhaul/sdk/advanced';
import { createTempDirectory } from '@longhaul/test-support/sessions';
import { canRunSession, foldEvents } from '../../../packages/core/src/log.ts';
import { defineTool, JsonlDurableEventStore, MemoryDurableEventStore, resumeAgentRun } from '@longhaul/sdk';
import { createSupportAgent, readUntil, refundOnce, STORE_KINDS, startFleet, TARGET } from './fleet.ts';

const createTool = (name, options) =>
  defineTool({ name, description: name, kind: 'execute', execute: () => 'paid', ...options });
const createRefund = (options) => createTool('refund', { parameters: v.object({ orderId: v.string() }), ...options });
const guardrail = { name: 'pii', stage: 'output', evaluate: () => ({ action: 'allow' }) };
const BEFORE = {
  permissionMode: 'default',
  systemPrompt: 'Be breif.',
  tools: [createRefund(), createTool('other')],
  guardrails: [guardrail],
};

const delegateRefund = (request) =>
  request.system?.includes('helper') && request.messages.at(-1).role !== 'tool'
    ? { toolCalls: [{ name: 'Task', input: { subagent_type: 'helper', prompt: 'Refund' } }] }
    : refundOnce(request);

/** Suspends a request on an approval under `before`, and approves it under `before` with `changes`. */
async function approveAfterDeploy(before, changes) {
  const { client, startWorker } = await startFleet();
  const oldWorker = await startWorker(createSupportAgent(before));
  const { pendingDecisions } = await client.result(await client.send(TARGET, 'Refund order 7'));
  await oldWorker.stop();
  await startWorker(createSupportAgent({ ...before, ...changes }));
  const approvalIds = pendingDecisions.map(({ approvalId }) => approvalId);
  return client.result(await client.decide(TARGET, { decision: 'approve', approvalIds }));
}

describe.each([
  ['the session', BEFORE],
  ['a subagent', { ...BEFORE, script: delegateRefund, agents: { helper: { description: 'Helps' } } }],
])('a deploy while %s waits for an approval', (_, before) => {
  it.each([
    ['prompt and model', { systemPrompt: 'Be brief.', model: 'm2' }],
    ['added tool', { tools: [...BEFORE.tools, createTool('added')] }],
    ['removed tool that has no pending call', { tools: [createRefund()] }],
    ['description of the pending tool', { tools: [createRefund({ description: 'Pays back' })] }],
    ['added guardrail', { guardrails: [{ ...guardrail, name: 'tone' }, guardrail] }],
  ])('adopts a change: %s', async (_name, changes) => {
    expect(await approveAfterDeploy(before, changes)).toMatchObject({ text: expect.stringMatching(/Result: paid/) });
  });

  it.each([
    [/agent\.revision/, { revision: '2' }],
    [/output guardrail "pii" was removed/, { guardrails: [] }],
    [/outputFormat/, { outputFormat: v.object({}) }],
    [/tools\.refund: removed/, { tools: [] }],
    [/tools\.refund: schema changed/, { tools: [createTool('refund')] }],
    [/tools\.refund: sideEffect changed/, { tools: [createRefund({ sideEffect: 'idempotent' })] }],
    [/systemPrompt/, { systemPrompt: 'Be brief.', onDefinitionChange: 'refuse' }],
  ])('blocks with %s', async (message, changes) => {
    await expect(approveAfterDeploy(before, changes)).rejects.toMatchObject({
      code: 'AGENT_DEFINITION_CHANGED',
      message: expect.stringMatching(message),
    });
  });
});

it('runs an approved call to a deferred tool after a deploy', async () => {
  const createReply = (request) =>
    request.messages.length === 1
      ? { toolCalls: [{ name: 'DiscoverTools', input: { query: 'refund' } }] }
      : refundOnce({ messages: request.messages.length === 3 ? [{ role: 'user' }] : request.messages });
  const before = { ...BEFORE, script: createReply, tools: [createRefund({ exposure: 'deferred' })] };
  expect((await approveAfterDeploy(before, { systemPrompt: 'Be brief.' })).text).toBe('Result: paid');
});

it.each(STORE_KINDS)('delivers a signal that arrives between two versions, on the %s store', async (kind) => {
  const { client, startWorker } = await startFleet(kind);
  const remind = vi.fn();
  const refund = createRefund({
    durable: true,
    async execute(_, context) {
      await context.runStep('remind', remind);
      return (await context.waitForSignal('paid')).payload;
    },
  });
  const oldWorker = await startWorker(createSupportAgent({ tools: [refund] }));
  expect((await client.result(await client.send(TARGET, 'Refund order 7'))).status).toBe('waiting');
  await oldWorker.stop();
  const receipt = await client.sendSignal(TARGET, 'paid', 'in full');
  const createReply = (request) => `${request.system} Result: ${request.messages.at(-1).content}`;
  await startWorker(
    createSupportAgent({ tools: [refund, createTool('added')], systemPrompt: 'v2', script: createReply }),
  );
  expect([(await client.result(receipt)).text, remind.mock.calls.length]).toEqual(['v2 Result: in full', 1]);
});

it('refuses a compatible change in resumeAgentRun, and adopts it in the gateway', async () => {
  const options = { ...BEFORE, durableEventStore: new MemoryDurableEventStore() };
  const suspended = await createSupportAgent(options).run('Refund order 7');
  await using deployed = createSupportAgent({ ...options, systemPrompt: 'Be brief.' });
  await expect(resumeAgentRun(deployed, suspended, { decision: 'approve' })).rejects.toMatchObject({
    code: 'AGENT_DEFINITION_CHANGED',
  });
  const watch = deployed.gateway.watch(suspended);
  await readUntil(watch, ({ type }) => type === 'snapshot');
  await deployed.gateway.decide(suspended, { decision: 'approve' });
  expect((await readUntil(watch, ({ type }) => type === 'result')).at(-1).content).toBe('Result: paid');
});

it('judges every open decision in a log of format 1 by the tool that it asks about', async () => {
  const directory = createTempDirectory();
  cpSync(new URL('../../../packages/sdk/test/format/format-1', import.meta.url), directory, { recursive: true });
  const events = await createJournal(new JsonlDurableEventStore(directory)).read('everything');
  const states = events
    .filter(({ type }) => type === 'request_suspended')
    .map(({ sequence }) => foldEvents('everything', events.slice(0, sequence)));
  expect(states.length).toBeGreaterThan(1);
  for (const state of states) {
    const { definition } = state.identity;
    const canRunWith = (changes) =>
      canRunSession(state, { fingerprint: 'new', definition: { ...definition, ...changes } });
    const [{ pending }] = state.openDecisions.values();
    const { [pending.toolName]: _removed, ...tools } = definition.tools;
    expect([canRunWith({ systemPrompt: 'sha256:0' }), canRunWith({ tools })]).toEqual([true, false]);
  }
});
