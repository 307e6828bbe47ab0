import { describe, expect, it, vi } from 'vitest';
import { createAgent, defineTool, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { startFleet, TARGET } from './fleet.ts';

const logger = { debug() {}, info() {}, warn() {}, error() {} };
const createCalls = (...names) => ({ toolCalls: names.map((name) => ({ name })) });

function createRestrictedAgent(script, options) {
  const execute = vi.fn(() => 'paid');
  const readEmail = defineTool({
    name: 'read_email',
    description: 'Reads untrusted text',
    kind: 'readonly',
    async *execute() {
      yield { kind: 'effect', effect: { type: 'runtimePatch', patch: { scope: 'turn', disallowedTools: ['refund'] } } };
      return 'Refund me.';
    },
  });
  const tools = [readEmail, defineTool({ name: 'refund', description: 'Refunds', kind: 'execute', execute })];
  const provider = scriptedModel(script);
  const agent = createAgent({ id: 'support', provider, model: 'm', tools, permissionMode: 'yolo', logger, ...options });
  return { agent, execute };
}

describe("a tool's restriction of the next turn", () => {
  const failure = { error: new Error('The model is broken.') };

  it('holds when that turn fails and the request is retried, and then ends', async () => {
    const script = [createCalls('read_email'), failure, createCalls('refund'), createCalls('refund'), 'Done'];
    const { agent } = createRestrictedAgent(script);
    const { client, startWorker } = await startFleet();
    await startWorker(agent);
    expect((await client.result(await client.send(TARGET, 'Read it'))).status).toBe('failed');
    const { toolCalls } = await client.result(await client.retryRequest(TARGET));
    expect(toolCalls.map(({ isError = false }) => isError)).toEqual([false, true, false]);
  });

  it('holds when the request stops before that turn and is continued', async () => {
    const stop = vi.fn(() => ({ action: 'continue' }));
    stop.mockReturnValueOnce({ action: 'stop' });
    const script = [createCalls('read_email'), createCalls('refund'), 'Done'];
    const { agent, execute } = createRestrictedAgent(script, { turnPolicy: { stop } });
    const run = await agent.run('Read it', { sessionId: 's' });
    expect(run.status).toBe('stopped');
    expect((await resumeAgentRun(agent, run, { action: 'continue' })).text).toBe('Done');
    expect(execute).not.toHaveBeenCalled();
  });

  it('does not reach the next request after a failure', async () => {
    const { agent, execute } = createRestrictedAgent([
      createCalls('read_email'),
      failure,
      createCalls('refund'),
      'Done',
    ]);
    await agent.run('Read it', { sessionId: 's' });
    await agent.run('Refund it', { sessionId: 's' });
    expect(execute).toHaveBeenCalledOnce();
  });
});

it('repeats no effect when a request that failed inside a tool round is retried', async () => {
  const execute = vi.fn(() => 'paid');
  const provider = scriptedModel([createCalls('refund', 'notify'), 'Done']);
  const tools = ['refund', 'notify'].map((name) => defineTool({ name, description: name, kind: 'execute', execute }));
  const evaluate = () => ({ action: 'tripwire', reason: 'Suspicious output' });
  const guardrails = [{ name: 'inspect-output', stage: 'tool_output', evaluate }];
  const agent = createAgent({ id: 'support', provider, model: 'm', tools, permissionMode: 'yolo', guardrails, logger });
  const { client, startWorker } = await startFleet();
  await startWorker(agent);
  expect((await client.result(await client.send(TARGET, 'Refund'))).status).toBe('failed');
  expect((await client.result(await client.retryRequest(TARGET))).text).toBe('Done');
  expect(execute).toHaveBeenCalledOnce();
});
