import * as v from 'valibot';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { agUiSessionId, createAgUiHandler } from '@longhaul/sdk/ag-ui';
import { createAgent, defineTool, PostgresDurableEventStore, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

const createTestAgent = (options = {}) =>
  createAgent({ provider: scriptedModel(() => 'Hi'), model: 'scripted', ...options });
const defineRefund = (options = {}) =>
  defineTool({ name: 'refund', description: 'Refunds', kind: 'execute', execute: () => 'Paid', ...options });
const approve = { decision: 'approve' };

test.each([
  ["another library's option", () => createTestAgent({ instructions: 'Be brief' }), 'Did you mean "systemPrompt"?'],
  ["another library's tool option", () => defineRefund({ inputSchema: {} }), 'Did you mean "parameters"?'],
  ['a key beside the provider', () => createTestAgent({ apiKey: 'k' }), 'Put it in "provider"'],
  ['zod fields with no object()', () => defineRefund({ parameters: { id: z.string() } }), 'Wrap the fields'],
  ['valibot fields with no object()', () => defineRefund({ parameters: { id: v.string() } }), 'Wrap the fields'],
  ['zod inside JSON Schema', () => defineRefund({ parameters: { properties: { id: z.uuid() } } }), 'at "id"'],
  [
    'fields with no "properties"',
    () => defineRefund({ parameters: { id: { type: 'string' } } }),
    '"id" is not a keyword',
  ],
  [
    'a run that was not awaited',
    () => resumeAgentRun(createTestAgent(), createTestAgent().run('Hi'), approve),
    'Add "await"',
  ],
  ['a provider that was not awaited', () => createTestAgent({ provider: Promise.resolve({}) }), 'Add "await"'],
  ['a bare session id', () => resumeAgentRun(createTestAgent(), 'order-7', approve), '{ sessionId }'],
  ['a resume with no answer', () => resumeAgentRun(createTestAgent(), { sessionId: 'a' }), 'third argument'],
  ['a whole history', () => createTestAgent().run([{ role: 'user', content: 'Hi' }]), 'Send only the new one'],
  ['a database URL as a folder', () => createTestAgent({ storagePath: 'postgres://me:pw@127.0.0.1/db' }), 'not a URL'],
  ['an unset database URL', () => new PostgresDurableEventStore({ connectionString: undefined }), 'variable'],
  [
    "Node's request in place of a web one",
    () => createAgUiHandler({ agent: createTestAgent(), authorize: () => null })({ method: 'POST', headers: {} }),
    'toNodeListener()',
  ],
])('reports a typed error with a remedy for %s', async (_, runInvalidCall, advice) => {
  await expect(Promise.resolve().then(runInvalidCall)).rejects.toMatchObject({
    name: 'SdkError',
    message: expect.stringContaining(advice),
  });
});

test('takes JSON Schema that zod made, inside a plain one', async () => {
  const parameters = { type: 'object', properties: { id: z.toJSONSchema(z.string().min(2)) } };
  expect((await defineRefund({ parameters }).parse({ id: '7' })).ok).toBe(false);
});

test.each([
  [{ receipt: Promise.resolve('r1') }, '"receipt" is a promise'],
  [new Map([['receipt', 'r1']]), 'Map or Set'],
])('rejects a result that JSON would serialize as {}', async (result, advice) => {
  const provider = scriptedModel([{ toolCalls: [{ name: 'refund' }] }, 'Done']);
  const run = await createTestAgent({
    provider,
    permissionMode: 'yolo',
    tools: [defineRefund({ execute: () => result })],
  }).run('Go');
  expect(run.toolCalls[0].error).toMatchObject({
    code: 'TOOL_OUTPUT_INVALID',
    message: expect.stringContaining(advice),
  });
});

test('only warns of a similar name if a tool source could supply that name', () => {
  const warn = vi.fn();
  createTestAgent({
    tools: [defineRefund()],
    toolSources: [{ name: 'crm', discover: () => ({}) }],
    disallowedTools: ['refunds', 'mcp__crm__delete'],
    permissionRules: { deny: [{ toolName: 'refnud' }, { toolName: 'ref*' }] },
    logger: { debug() {}, info() {}, warn, error() {} },
  });
  expect(warn.mock.calls.map(([message]) => /"(.+?)"/.exec(message)[1])).toEqual(['refunds', 'refnud']);
});

test('refuses a disallowedTools entry that differs from a tool name only in letter case', () => {
  expect(() => createTestAgent({ tools: [defineRefund()], disallowedTools: ['Refund'] })).toThrow(
    /Did you mean "refund"/,
  );
});

test('includes the thread id in the session id, and keeps similar thread ids distinct', () => {
  const getSessionId = (threadId) => agUiSessionId({ ownerId: 'u1', threadId });
  expect(getSessionId('order/7')).toMatch(/^thread_order-7_[\da-f]{40}$/);
  expect(getSessionId('order/7')).not.toBe(getSessionId('order-7'));
});
