import { describe, expect, it, vi } from 'vitest';
import { createAgUiHandler, ProviderError } from '@longhaul/sdk';
import { replaySession, scriptedModel } from '@longhaul/sdk/testing';
import { createSupportAgent, readUntil, refundOnce, STORE_KINDS, startFleet, TARGET, waitUntil } from './fleet.ts';

const SLOW_RETRY = { maxAttempts: 1, baseDelayMs: 600_000, maxDelayMs: 600_000 };

/** Starts a worker whose model fails with `model.failure` for each request that `isAffected` accepts. */
async function startOutage({ kind, retry, script = refundOnce, isAffected = () => true, ...options } = {}) {
  const fleet = await startFleet(kind);
  const model = { failure: { failureClass: 'rate_limited' }, failureCount: 0 };
  const createResponse = (request) => {
    if (!model.failure || !isAffected(request)) return script(request);
    model.failureCount++;
    return { text: 'Half an ans', error: new ProviderError('Overloaded', model.failure) };
  };
  const execute = vi.fn(() => 'paid');
  const provider = scriptedModel(createResponse, {
    retry: { maxAttempts: 2, baseDelayMs: 0, maxDelayMs: 50, ...retry },
  });
  const agent = createSupportAgent({ provider, execute, logger: fleet.logger, ...options });
  const worker = await fleet.startWorker(agent);
  const waitForStatus = (status, count = 1) =>
    waitUntil(async () => expect(await fleet.client.list({ status })).toHaveLength(count));
  return { ...fleet, agent, model, execute, worker, waitForStatus };
}

const isAfterTool = ({ messages }) => messages.at(-1).role === 'tool';
const readSnapshot = async (client, target) => (await readUntil(client.watch(target), () => true))[0].snapshot;

describe.each(STORE_KINDS)('a provider outage on the %s store', (kind) => {
  it('keeps the request and its result waiting across workers, and repeats no call', async () => {
    const { client, agent, model, execute, logger, worker, startWorker } = await startOutage({
      kind,
      isAffected: isAfterTool,
    });
    const watch = client.watch(TARGET);
    await readUntil(watch, () => true);
    const result = client.result(await client.send(TARGET, 'Refund order 7'));
    await waitUntil(() => expect(model.failureCount).toBeGreaterThan(4));
    await worker.stop();
    model.failure = undefined;
    await startWorker(agent);
    expect(await result).toMatchObject({ status: 'succeeded', text: 'Result: paid', turns: 2 });
    const updates = await readUntil(watch, ({ type }) => type === 'result' || type === 'error');
    expect(updates.at(-1)).toMatchObject({ subtype: 'success' });
    expect(updates.find(({ type }) => type === 'request_delayed')).toMatchObject({ cause: 'provider' });
    expect(execute).toHaveBeenCalledOnce();
    expect(logger.warn.mock.calls).toMatchObject([[expect.stringContaining('unavailable'), { error: 'Overloaded' }]]);
  });

  it('fails after maxOutageMs, and retryRequest continues without repeating the call', async () => {
    const retry = { maxOutageMs: 100 };
    const { client, store, agent, model, execute } = await startOutage({ kind, retry, isAffected: isAfterTool });
    const failed = await client.result(await client.send(TARGET, 'Refund order 7'));
    expect(failed.error).toMatchObject({ code: 'PROVIDER_ERROR', failureClass: 'rate_limited' });
    model.failure = undefined;
    const { requestId } = failed;
    const retried = await client.result(await client.retryRequest(TARGET, { requestId }));
    expect(retried).toMatchObject({ status: 'succeeded', requestId, toolCalls: [{ output: 'paid' }] });
    expect(execute).toHaveBeenCalledOnce();
    await expect(client.result(await client.retryRequest(TARGET))).rejects.toThrow(/status is "succeeded"/);
    const replayed = await replaySession(agent.extend({ durableEventStore: store }), { sessionId: TARGET.sessionId });
    expect(replayed.toolCalls).toBe(1);
  });
});

describe('a request that waits for a provider', () => {
  it('holds no lease or slot, and wakes at a time of its own', async () => {
    const { client, store, worker, waitForStatus } = await startOutage({ retry: SLOW_RETRY });
    const targets = Array.from({ length: 30 }, (_, index) => ({ ...TARGET, sessionId: `s${index}` }));
    const startedAt = Date.now();
    await Promise.all(targets.map((target) => client.send(target, 'Hello')));
    await waitForStatus('waiting', 30);
    await waitUntil(() => expect(worker.status().activeSessions).toBe(0));
    expect(await store.getExecutionLease('s0')).toBeNull();
    const waits = await Promise.all(targets.map(async (target) => (await readSnapshot(client, target)).waits[0]));
    const wakeTimes = waits.map(({ wakeAt }) => wakeAt);
    expect(waits[0]).toMatchObject({ kind: 'retry', name: 'provider' });
    expect(Math.min(...wakeTimes)).toBeGreaterThanOrEqual(startedAt + 300_000);
    expect(Math.max(...wakeTimes)).toBeLessThanOrEqual(Date.now() + 600_000);
    expect(Math.max(...wakeTimes) - Math.min(...wakeTimes)).toBeGreaterThan(100_000);
  });

  it('keeps the stream of a chat client open, from its message and from a reconnection', async () => {
    const { client, model, waitForStatus } = await startOutage({ retry: SLOW_RETRY, script: () => 'Recovered' });
    const handler = createAgUiHandler({ gateway: client, agentId: 'support', authorize: () => ({ ownerId: 'u' }) });
    const postRun = (runId, messages) => {
      const body = JSON.stringify({ threadId: 't', runId, messages, tools: [], context: [] });
      const headers = { 'content-type': 'application/json' };
      return handler(new Request('http://127.0.0.1/', { method: 'POST', headers, body }));
    };
    const sending = await postRun('r1', [{ id: 'm1', role: 'user', content: 'Hello' }]);
    await waitForStatus('waiting');
    const reconnected = await postRun('r2', []);
    model.failure = undefined;
    const [{ sessionId }] = await client.list();
    await client.send({ ...TARGET, sessionId }, 'Still there?');
    for (const response of [sending, reconnected]) expect(await response.text()).toMatch(/Recovered[^]*RUN_FINISHED/);
  });

  it('can be aborted', async () => {
    const { client, waitForStatus } = await startOutage({ retry: SLOW_RETRY });
    const result = client.result(await client.send(TARGET, 'Hello'));
    await waitForStatus('waiting');
    await client.abort(TARGET);
    expect((await result).status).toBe('aborted');
  });

  it.each(['next', 'now'])('is steered by a message with priority %s, and keeps its context', async (priority) => {
    const { client, model, execute, waitForStatus } = await startOutage({ retry: SLOW_RETRY });
    const context = { metadata: { user: 'u1' } };
    const result = client.result(await client.send(TARGET, 'Refund order 6', { context }));
    await waitForStatus('waiting');
    model.failure = undefined;
    await client.send(TARGET, 'No, order 7', { priority });
    expect((await result).text).toBe('Result: paid');
    expect(execute.mock.calls[0][1].context).toMatchObject(context);
  });

  it('waits inside a subagent too', async () => {
    const delegate = { toolCalls: [{ name: 'Task', input: { subagent_type: 'helper', prompt: 'Help' } }] };
    const isSubagent = ({ sessionId }) => sessionId !== TARGET.sessionId;
    const { client, model } = await startOutage({
      agents: { helper: { description: 'Helps' } },
      isAffected: isSubagent,
      script: (request) => (isSubagent(request) ? 'helped' : isAfterTool(request) ? refundOnce(request) : delegate),
    });
    const result = client.result(await client.send(TARGET, 'Delegate'));
    await waitUntil(() => expect(model.failureCount).toBeGreaterThan(4));
    model.failure = undefined;
    expect((await result).text).toMatch(/Result: helped/);
  });

  it('waits during a summary, without counting it as a failed compaction', async () => {
    const { client, model } = await startOutage({
      maxContextTokens: 4_000,
      isAffected: ({ purpose }) => purpose === 'summary',
      script: ({ purpose }) => (purpose ? 'A summary.' : 'word '.repeat(400)),
    });
    const recovery = waitUntil(() => expect(model.failureCount).toBeGreaterThan(8)).then(() => delete model.failure);
    while (model.failure) expect((await client.result(await client.send(TARGET, 'More'))).status).toBe('succeeded');
    await recovery;
  });

  it('answers a message during an approval once the provider is back', async () => {
    const isQuestion = ({ messages }) => messages.at(-1).content === 'Any news?';
    const createReply = (request) => (isQuestion(request) ? 'Not yet.' : refundOnce(request));
    const { client, model } = await startOutage({
      permissionMode: 'default',
      isAffected: isQuestion,
      script: createReply,
    });
    await client.result(await client.send(TARGET, 'Refund order 7'));
    const reply = client.result(await client.send(TARGET, 'Any news?'));
    await waitUntil(() => expect(model.failureCount).toBeGreaterThan(3));
    model.failure = undefined;
    expect(await reply).toMatchObject({ status: 'suspended', text: 'Not yet.' });
  });
});

describe('a failure that does not wait', () => {
  it.each([
    ['an exhausted quota', { failureClass: 'quota' }, {}],
    ['a server that forbids retries', { failureClass: 'transient', retryable: false }, {}],
    ['maxOutageMs of 0', { failureClass: 'transient' }, { maxOutageMs: 0 }],
  ])('%s', async (_, failure, retry) => {
    const { client, model } = await startOutage({ retry: { ...SLOW_RETRY, ...retry } });
    model.failure = failure;
    expect((await client.result(await client.send(TARGET, 'Hello'))).status).toBe('failed');
  });

  it('a direct run, which the gateway can retry', async () => {
    const { agent, model } = await startOutage();
    expect((await agent.run('Refund order 7', { sessionId: 'direct' })).status).toBe('failed');
    model.failure = undefined;
    const watch = agent.gateway.watch({ sessionId: 'direct' });
    await readUntil(watch, () => true);
    await agent.gateway.retryRequest({ sessionId: 'direct' });
    expect((await readUntil(watch, ({ type }) => type === 'result')).at(-1).content).toBe('Result: paid');
  });
});

it('refuses to retry an earlier request, a rewound one, and one whose input was blocked', async () => {
  const evaluate = ({ text }) => ({ action: text === 'Forbidden' ? 'block' : 'allow' });
  const { client } = await startOutage({
    retry: { maxOutageMs: 0 },
    guardrails: [{ name: 'topic', stage: 'input', evaluate }],
  });
  const retryRequest = async (options) => client.result(await client.retryRequest(TARGET, options));
  const { requestId } = await client.result(await client.send(TARGET, 'Hello', { inputId: 'first' }));
  await client.rewindSession(TARGET, { messageId: 'first' });
  await expect(retryRequest()).rejects.toMatchObject({ code: 'REQUEST_NOT_RETRYABLE' });
  await client.result(await client.send(TARGET, 'Forbidden'));
  await expect(retryRequest()).rejects.toThrow(/Send the message again/);
  await expect(retryRequest({ requestId })).rejects.toMatchObject({ code: 'SESSION_REQUEST_MISMATCH' });
});
