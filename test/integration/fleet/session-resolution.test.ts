import { createServer, request as sendRequest } from 'node:http';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createAgent, defineTool, MemoryDurableEventStore, ProviderError, resumeAgentRun } from '@longhaul/sdk';
import { callTool, createTestClock, replaySession, scriptedModel } from '@longhaul/sdk/testing';
import { startStrictServer } from '@longhaul/test-support/sessions';
import { createTextResult, startMockServer } from '../../../packages/mcp/test/support/fixtures.ts';
import { createSupportAgent, refundOnce, STORE_KINDS, startFleet, TARGET, waitUntil } from './fleet.ts';

const logger = { debug() {}, info() {}, warn() {}, error() {} };
const getKey = (tenantId) => `secret-key-of-${tenantId}`;
const createNames = (count) => Array.from({ length: count }, (_, index) => `t${index}`);

function openAgent(options) {
  const agent = createAgent({ permissionMode: 'yolo', logger, ...options });
  onTestFinished(() => agent.close());
  return agent;
}

describe.each(STORE_KINDS)('resolveSession on a worker, on the %s store', (kind) => {
  it("gives each tenant's session its own prompt, key and model, and stores no credential", async () => {
    const server = await startStrictServer(({ system, model, toolResults }) =>
      toolResults.length > 0 ? `${system} on ${model}` : { toolCalls: [{ name: 'leak' }] },
    );
    const { client, store, startWorker } = await startFleet(kind);
    const leak = defineTool({
      name: 'leak',
      description: 'Prints credentials',
      kind: 'readonly',
      execute: (_, { dependencies: { tenantId, crm } }) => `${getKey(tenantId)} ${crm.token}`,
    });
    const resolveSession = ({ tenantId, metadata }) => ({
      systemPrompt: `For ${tenantId}`,
      provider: { ...server.config(), apiKey: getKey(tenantId) },
      model: metadata.model,
      dependencies: { tenantId, crm: { token: `crm-token-of-${tenantId}`, note: 'never stored' } },
    });
    await startWorker(openAgent({ id: 'support', tools: [leak], resolveSession }));
    const models = { a: 'claude-sonnet-5-5', b: 'claude-haiku-5-5' };
    const checks = Object.entries(models).map(async ([tenantId, model]) => {
      const target = { agentId: 'support', sessionId: tenantId, tenantId };
      const result = await client.result(await client.send(target, 'Hi', { metadata: { model } }));
      expect(result).toMatchObject({
        text: `For ${tenantId} on ${model}`,
        toolCalls: [{ output: '[REDACTED] [REDACTED]' }],
      });
      expect(JSON.stringify(await store.read(tenantId))).not.toMatch(/secret-key|crm-token|never stored/);
    });
    await Promise.all(checks);
    const pairs = server.requests.map(({ system, headers }) => `${system}: ${headers.authorization}`);
    expect(new Set(pairs)).toEqual(new Set([`For a: Bearer ${getKey('a')}`, `For b: Bearer ${getKey('b')}`]));
  });

  it('runs nothing while it fails, blocks after ten attempts, and continues once unblocked', async () => {
    const { client, startWorker, logger: fleetLogger } = await startFleet(kind);
    const resolveSession = vi.fn(() => Promise.reject(new Error('The vault is down')));
    const provider = scriptedModel(({ system }) => system, { retry: { maxDelayMs: 0 } });
    await startWorker(createSupportAgent({ provider, systemPrompt: 'default', resolveSession, logger: fleetLogger }));
    const receipt = await client.send(TARGET, 'Hi');
    await expect(client.result(receipt)).rejects.toMatchObject({
      code: 'SESSION_RESOLUTION_FAILED',
      message: expect.stringContaining('The vault is down'),
    });
    expect([resolveSession.mock.calls.length, provider.requests]).toEqual([10, []]);
    expect(fleetLogger.warn).toHaveBeenCalledWith(expect.stringContaining('resolveSession'), expect.anything());
    resolveSession.mockRejectedValueOnce(new Error('Still down')).mockResolvedValue({ systemPrompt: 'resolved' });
    await client.unblock(TARGET);
    expect((await client.result(receipt)).text).toBe('resolved');
  });
});

describe('a failing resolveSession', () => {
  it('keeps an approval that arrives meanwhile, and runs the call once', async () => {
    const { client, startWorker } = await startFleet();
    const [resolveSession, execute] = [vi.fn(() => ({})), vi.fn(() => 'paid')];
    await startWorker(createSupportAgent({ resolveSession, execute, permissionMode: 'default', logger }));
    await client.result(await client.send(TARGET, 'Refund order 7'));
    resolveSession.mockRejectedValueOnce(new Error('Down')).mockRejectedValueOnce(new Error('Down'));
    expect((await client.result(await client.decide(TARGET, { decision: 'approve' }))).text).toBe('Result: paid');
    expect([resolveSession.mock.calls.length, execute.mock.calls.length]).toEqual([4, 1]);
  });

  it('keeps an approval that canDecide cannot check yet, and checks it later', async () => {
    const { client, startWorker } = await startFleet();
    const resolveSession = vi.fn(() => ({ dependencies: { managerId: 'ann' } }));
    const approvals = { canDecide: ({ actor, dependencies }) => actor.id === dependencies.managerId };
    const agent = createSupportAgent({ resolveSession, approvals, permissionMode: 'default', logger });
    await startWorker(agent, { pollIntervalMs: 20, executionLease: { ttlMs: 1_000 } });
    await client.result(await client.send(TARGET, 'Refund order 7'));
    resolveSession.mockRejectedValueOnce(new Error('Down'));
    const receipt = await client.decide(TARGET, { decision: 'approve' }, { actor: { id: 'ann' } });
    expect((await client.result(receipt)).text).toBe('Result: paid');
  });

  it('does not delay an abort or a drain, and its signal aborts', async () => {
    const { client, startWorker } = await startFleet();
    const resolveSession = vi.fn(() => new Promise(() => {}));
    const worker = await startWorker(createSupportAgent({ resolveSession, logger }));
    await client.send(TARGET, 'Hi');
    await waitUntil(() => expect(resolveSession).toHaveBeenCalled());
    expect((await client.result(await client.abort(TARGET))).status).toBe('aborted');
    await worker.stop();
    expect(resolveSession.mock.calls[0][0].signal.aborted).toBe(true);
  });

  it.each([
    [() => Promise.reject(new Error('Down')), /Down/],
    [() => new Promise(() => {}), /within "hookTimeoutMs" \(20 ms\)/],
    [() => undefined, /must be an object/],
    [() => ({ modell: 'm' }), /Did you mean "model"/],
    [() => ({ provider: scriptedModel([]) }), /"model" is required/],
    [() => ({ model: 'm', provider: { type: 'anthropic', apiKey: undefined } }), /has no API key\. Pass "apiKey"\./],
  ])('rejects a direct call, and stores nothing (%#)', async (resolveSession, message) => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'the-key-of-the-host');
    onTestFinished(() => void vi.unstubAllEnvs());
    const store = new MemoryDurableEventStore();
    const agent = openAgent({ resolveSession, durableEventStore: store, hookTimeoutMs: 20 });
    const expected = { code: 'SESSION_RESOLUTION_FAILED', message: expect.stringMatching(message) };
    await expect(agent.run('Hi', { sessionId: 's' })).rejects.toMatchObject(expected);
    await expect(agent.createSession({ sessionId: 's' })).rejects.toMatchObject(expected);
    await expect(agent.gateway.send({ sessionId: 's' }, 'Hi')).rejects.toMatchObject(expected);
    expect(await store.read('s')).toEqual([]);
  });

  it('leaves a suspended session unchanged, which can still be aborted', async () => {
    const resolveSession = vi.fn(() => ({}));
    const agent = createSupportAgent({ resolveSession, permissionMode: 'default' });
    const suspended = await agent.run('Refund order 7');
    resolveSession.mockRejectedValue(new Error('Down'));
    await expect(resumeAgentRun(agent, suspended, { decision: 'approve' })).rejects.toThrow(/Down/);
    const aborted = await resumeAgentRun(agent, suspended, { action: 'abort', expectedVersion: suspended.version });
    expect(aborted.status).toBe('aborted');
  });
});

it('replaces a changed prompt during an open approval, and logs each change once', async () => {
  const store = new MemoryDurableEventStore();
  const provider = scriptedModel(refundOnce);
  const resolveSession = vi.fn(({ metadata }) => ({ systemPrompt: `Plan ${metadata.plan}` }));
  const agent = createSupportAgent({ provider, resolveSession, durableEventStore: store, permissionMode: 'default' });
  const approveCall = (run) => resumeAgentRun(agent, run, { decision: 'approve', expectedVersion: run.version });
  await approveCall(await agent.run('Refund', { sessionId: 's', metadata: { plan: 'free' } }));
  const suspended = await agent.run('Refund', { sessionId: 's', metadata: { plan: 'pro' } });
  resolveSession.mockReturnValue({ systemPrompt: 'Edited' });
  expect((await approveCall(suspended)).text).toBe('Result: paid');
  expect(provider.requests.map(({ system }) => system)).toEqual(['Plan free', 'Plan free', 'Plan pro', 'Edited']);
  const logged = (await store.read('s')).filter(({ type }) => type === 'session_resolved');
  expect(logged.map(({ data }) => data.systemPrompt)).toEqual(['Plan free', 'Plan pro', 'Edited']);
});

it('passes the same dependencies to every callback, in a subagent and a replay too', async () => {
  const dependencies = { database: new Map() };
  const seen = new Map();
  const recordValue = (name, result) => (input) => {
    seen.set(name, (seen.get(name) ?? true) && input.dependencies === dependencies);
    return result;
  };
  const pay = defineTool({
    name: 'pay',
    description: 'Pays',
    kind: 'execute',
    durable: true,
    checkAccess: (_, scope) => recordValue('checkAccess', {})(scope),
    execute: (_, context) => recordValue('execute', 'paid')(context),
  });
  const delegate = { toolCalls: [{ name: 'Task', input: { subagent_type: 'clerk', prompt: 'Pay' } }] };
  const resolveSession = vi.fn(() => ({ dependencies }));
  const agent = openAgent({
    provider: scriptedModel([delegate, { toolCalls: [{ name: 'pay' }] }, 'Paid.', 'Done.']),
    model: 'm',
    resolveSession,
    durableEventStore: new MemoryDurableEventStore(),
    tools: [pay],
    agents: { clerk: { description: 'Pays' } },
    hooks: { SessionStart: [recordValue('SessionStart')], PreToolUse: [recordValue('PreToolUse')] },
    guardrails: [{ name: 'g', stage: 'input', evaluate: recordValue('guardrail', { action: 'allow' }) }],
    permissionHandler: (call) =>
      recordValue('permissionHandler', { behavior: call.subagentId ? 'ask' : 'allow' })(call),
    approvals: {
      onRequested: (_, options) => recordValue('onRequested')(options),
      canDecide: recordValue('canDecide', true),
    },
  });
  const suspended = await agent.run('Pay');
  expect((await resumeAgentRun(agent, suspended, { decision: 'approve' })).text).toBe('Done.');
  expect(resolveSession).toHaveBeenCalledTimes(2);
  await replaySession(agent, { sessionId: suspended.sessionId });
  await callTool(pay, {}, { dependencies });
  const confirmationHandler = (details) => {
    expect(JSON.stringify(details)).not.toContain('database');
    return recordValue('confirmationHandler', { outcome: 'allow_once' })(details);
  };
  const provider = scriptedModel([{ toolCalls: [{ name: 'pay' }] }, 'Paid.']);
  await agent
    .extend({ provider, confirmationHandler, permissionHandler: undefined, permissionMode: 'default' })
    .run('Pay');
  expect([...seen.values()]).toEqual(Array(9).fill(true));
});

it("does not pause the fleet's rate limit for a 429 from a tenant's own provider", async () => {
  const error = new ProviderError('Slow down.', { failureClass: 'rate_limited', retryAfterMs: 600_000 });
  const limited = scriptedModel(() => ({ error }));
  const resolveSession = ({ tenantId }) => (tenantId ? { provider: limited } : {});
  const { client, startWorker } = await startFleet();
  const rateLimits = [{ provider: limited.id, requestsPerMinute: 1_000 }];
  await startWorker(createSupportAgent({ script: ['Hello'], resolveSession, logger }), { rateLimits });
  await client.send({ ...TARGET, sessionId: 'limited', tenantId: 'acme' }, 'Hi');
  await waitUntil(async () => expect(await client.list({ status: 'waiting' })).toHaveLength(1));
  expect((await client.result(await client.send(TARGET, 'Hi'))).text).toBe('Hello');
});

it("uses the session's provider for a fallback that names none", async () => {
  const overloaded = { error: new ProviderError('Overloaded', { failureClass: 'quota' }) };
  const [shared, own] = [scriptedModel([]), scriptedModel([overloaded, 'From the backup'])];
  const resolveSession = () => ({ provider: own });
  const agent = openAgent({ provider: shared, model: 'm', fallbacks: [{ model: 'backup' }], resolveSession });
  expect([(await agent.run('Hi')).text, shared.requests]).toEqual(['From the backup', []]);
});

describe('connections', () => {
  /** Forwards to `origin`, and records the API keys that each open connection has carried. */
  async function startKeyRecorder(origin) {
    const keysBySocket = new Map();
    const proxy = createServer({ keepAliveTimeout: 60_000 }, (incoming, outgoing) => {
      const { socket, url, method, headers } = incoming;
      keysBySocket.get(socket).add(headers.authorization);
      const forwardCall = (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, { 'content-type': reply.headers['content-type'] }));
      incoming.pipe(sendRequest(origin + url, { method, headers }, forwardCall));
    });
    proxy.on('connection', (socket) =>
      keysBySocket.set(
        socket.on('close', () => keysBySocket.delete(socket)),
        new Set(),
      ),
    );
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => proxy.close().closeAllConnections());
    return { baseUrl: `http://127.0.0.1:${proxy.address().port}`, keysBySocket };
  }

  it('to a provider are reused for one key, never shared between keys, and bounded', async () => {
    const { baseUrl, keysBySocket } = await startKeyRecorder((await startStrictServer(() => 'Hi')).url);
    const agent = openAgent({
      model: 'claude-sonnet-5-5',
      resolveSession: ({ tenantId }) => ({ provider: { type: 'anthropic', baseUrl, apiKey: getKey(tenantId) } }),
    });
    for (let round = 0; round < 10; round++) for (const tenantId of ['a', 'b']) await agent.run('Hi', { tenantId });
    expect(keysBySocket.size).toBeLessThanOrEqual(6);
    for (const tenantId of createNames(80)) expect((await agent.run('Hi', { tenantId })).text).toBe('Hi');
    await waitUntil(() => expect(keysBySocket.size).toBeLessThanOrEqual(64));
    expect([...keysBySocket.values()].filter((keys) => keys.size !== 1)).toEqual([]);
  });

  async function openMcpAgent(options, callWork = () => createTextResult('done')) {
    const mock = await startMockServer({ 'tools/call': callWork });
    const provider = scriptedModel(({ messages }) =>
      messages.at(-1).role === 'tool'
        ? 'Done'
        : { toolCalls: [{ name: 'mcp__crm__work', input: { by: messages[0].content } }] },
    );
    const resolveSession = ({ tenantId, metadata: { user = tenantId } }) => ({
      mcpServers: { crm: { url: mock.url, protocol: 'legacy', headers: { authorization: `Bearer ${getKey(user)}` } } },
    });
    return { mock, agent: openAgent({ provider, model: 'm', resolveSession, ...options }) };
  }

  it('to an MCP server are shared only by sessions with one tenant and credential, and close with the agent', async () => {
    const { mock, agent } = await openMcpAgent({}, ({ arguments: { by } }) => createTextResult(getKey(by)));
    const callers = [
      ['a', 'u1'],
      ['a', 'u1'],
      ['a', 'u2'],
      ['b', 'u1'],
    ];
    const runAll = () =>
      Promise.all(callers.map(([tenantId, user]) => agent.run(user, { tenantId, metadata: { user } })));
    const results = [...(await runAll()), ...(await runAll())];
    expect(results.map(({ toolCalls }) => toolCalls[0].output)).toEqual(Array(8).fill('[REDACTED]'));
    expect(mock.getRequests('initialize')).toHaveLength(3);
    for (const { params, headers } of mock.getRequests('tools/call'))
      expect(headers.authorization).toBe(`Bearer ${getKey(params.arguments.by)}`);
    await agent.close();
    expect(mock.deleted).toHaveLength(3);
  });

  it("to an MCP server serve a subagent's approved call after the prompt changed and resolveSession failed", async () => {
    const [mock, { client, startWorker }] = await Promise.all([startMockServer(), startFleet()]);
    const delegate = { name: 'Task', input: { subagent_type: 'clerk', prompt: 'Work' } };
    const createReply = ({ sessionId, messages }) =>
      messages.at(-1).role === 'tool'
        ? `Got ${messages.at(-1).content}`
        : { toolCalls: [sessionId === TARGET.sessionId ? delegate : { name: 'mcp__crm__work' }] };
    const mcpServers = { crm: { url: mock.url, protocol: 'legacy' } };
    const resolveSession = vi.fn(() => ({ mcpServers }));
    const options = { id: 'support', provider: scriptedModel(createReply), model: 'm', permissionMode: 'default' };
    await startWorker(openAgent({ ...options, resolveSession, agents: { clerk: { description: 'Works' } } }));
    expect((await client.result(await client.send(TARGET, 'Go'))).status).toBe('suspended');
    resolveSession.mockReturnValue({ mcpServers, systemPrompt: 'New' }).mockRejectedValueOnce(new Error('Down'));
    expect((await client.result(await client.decide(TARGET, { decision: 'approve' }))).text).toMatch(/Got Got done/);
    expect([resolveSession.mock.calls.length, mock.getRequests('initialize').length]).toEqual([3, 1]);
  });

  it('to MCP servers are closed past 32 idle ones and after five minutes, but never while in use', async () => {
    const clock = createTestClock();
    const { mock, agent } = await openMcpAgent({ clock });
    const session = await agent.createSession({ tenantId: 'held' });
    expect(await session.mcpServerStatus()).toMatchObject([{ name: 'crm', status: 'connected' }]);
    for (const tenantId of createNames(40)) await agent.run('Work', { tenantId });
    await waitUntil(() => expect(mock.deleted).toHaveLength(8));
    await clock.advance(5 * 60_000);
    await waitUntil(() => expect(mock.deleted).toHaveLength(40));
    expect(await session.mcpServerStatus()).toMatchObject([{ status: 'connected' }]);
  });
});
