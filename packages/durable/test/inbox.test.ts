import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createDeferred } from '@longhaul/core/internal';
import { resumeAgentRun } from '@longhaul/sdk';
import { createClient, createWorker } from '../src/index.ts';
import { createTestAgent, describeEachStore, waitUntil } from './fleet-fixture.ts';
import { createTempDirectory } from './support.ts';

const TARGET = { sessionId: 'a', agentId: 'x' };

describeEachStore((createFleet) => {
  it.each(['client', 'gateway'])('aborts a direct run from another %s', async (sender) => {
    const started = createDeferred();
    const { client, createDirectAgent } = createFleet(({ signal }) => {
      started.resolve();
      return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    });
    const running = createDirectAgent({ id: undefined }).run('Go', { sessionId: 'a' });
    await started.promise;
    await (sender === 'client' ? client : createDirectAgent({ id: undefined }).gateway).abort({ sessionId: 'a' });
    expect((await running).status).toBe('aborted');
  });

  it('continues a direct run with a signal that arrived while nothing ran', async () => {
    const { client, createDirectAgent } = createFleet(async (context) => (await context.waitForSignal('paid')).payload);
    expect((await createDirectAgent().run('Go', { sessionId: 'a' })).status).toBe('waiting');
    await client.sendSignal(TARGET, 'paid', '500 EUR');
    const result = await resumeAgentRun(createDirectAgent(), { sessionId: 'a' }, { action: 'continue' });
    expect(result).toMatchObject({ status: 'succeeded', text: '500 EUR' });
  });

  describe.each(['client', 'gateway'])('a signal from a %s to a session that does not exist yet', (sender) => {
    const waitForPayment = async (context) => (await context.waitForSignal('paid')).payload;
    const attributes = { tenantId: 'acme', title: 'Invoice 7' };

    it.each(['a worker', 'agent.run', 'createSession'])('is kept until %s starts the session', async (starter) => {
      const { client, createDirectAgent, startWorker } = createFleet(waitForPayment);
      await startWorker();
      const gateway = sender === 'client' ? client : createDirectAgent().gateway;
      for (const payload of ['first', 'second']) await gateway.sendSignal(TARGET, 'paid', payload);
      const options = { sessionId: 'a', ...attributes };
      if (starter === 'createSession') await (await createDirectAgent().createSession(options)).close();
      const result = await (starter === 'agent.run'
        ? createDirectAgent().run('Go', options)
        : client.result(await client.send({ ...TARGET, tenantId: 'acme' }, 'Go', { title: 'Invoice 7' })));
      expect(result).toMatchObject({ status: 'succeeded', text: 'first', tenantId: 'acme' });
      expect(await client.list()).toMatchObject([attributes]);
    });

    it('never reaches a session of another tenant', async () => {
      const { client, createDirectAgent } = createFleet(waitForPayment);
      const gateway = sender === 'client' ? client : createDirectAgent().gateway;
      await gateway.sendSignal({ ...TARGET, tenantId: 'other' }, 'paid', 'forged');
      const running = createDirectAgent().run('Go', { sessionId: 'a', ...attributes });
      await expect(running).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' });
    });
  });

  it('refuses a signal to a full inbox, and still starts its session', { timeout: 120_000 }, async () => {
    const { client } = createFleet(() => {});
    for (let count = 0; count < 1_000; count++) await client.sendSignal(TARGET, 'paid');
    await expect(client.sendSignal(TARGET, 'paid')).rejects.toMatchObject({ code: 'SIGNAL_QUEUE_FULL' });
    await client.send(TARGET, 'Go');
    expect(await client.list()).toMatchObject([{ agentId: 'x', pendingCommands: 1_001 }]);
  });

  it('lists open decisions without reading events', async () => {
    const { client, startWorker, openStore } = createFleet(
      async (context) => (await context.requestApproval({ reason: 'Write off', timeoutMs: 600_000 })).outcome,
    );
    await startWorker();
    const receipt = await client.send(TARGET, 'Go');
    await client.result(receipt);
    const store = openStore();
    const read = vi.spyOn(store, 'read');
    await using reader = createClient({ store });
    const [decision, ...others] = await reader.listDecisions({ agentId: 'x' });
    expect([decision, others]).toMatchObject([{ ...TARGET, reason: 'Write off', toolName: 'work' }, []]);
    expect(decision.expiresAt - decision.requestedAt).toBeCloseTo(600_000, -4);
    expect(await reader.listDecisions({ agentId: 'y' })).toEqual([]);
    expect(read).not.toHaveBeenCalled();
    await client.decide(decision, { decision: 'approve', approvalIds: [decision.approvalId] });
    await client.result(receipt, { until: 'end' });
    expect(await reader.listDecisions()).toEqual([]);
  });

  it('fires a timer between polls, after the worker that set it has stopped', async () => {
    const { client, startWorker } = createFleet((context) => context.sleep({ durationMs: 500 }).then(() => 'Awake.'));
    const first = await startWorker({ pollIntervalMs: 600_000 });
    const receipt = await client.send(TARGET, 'Go');
    await client.result(receipt);
    await first.stop();
    await startWorker({ pollIntervalMs: 600_000 });
    expect((await client.result(receipt, { until: 'end' })).text).toBe('Awake.');
  });
});

it('gives a storagePath to one worker at a time', async () => {
  const storagePath = createTempDirectory();
  const logger = { debug() {}, info: vi.fn(), warn() {}, error() {} };
  const startWorker = async (name) => {
    const worker = createWorker({ storagePath, agents: [createTestAgent(() => name)], pollIntervalMs: 20, logger });
    onTestFinished(() => worker.stop());
    await worker.start();
    return worker;
  };
  await using client = createClient({ storagePath });
  const runAgent = async (sessionId) =>
    (await client.result(await client.send({ sessionId, agentId: 'x' }, 'Go'))).text;
  const first = await startWorker('first');
  expect(await runAgent('a')).toBe('first');
  await startWorker('second');
  await waitUntil(() => expect(logger.info).toHaveBeenCalledOnce());
  expect(await Promise.all(['b', 'c', 'd'].map(runAgent))).toEqual(['first', 'first', 'first']);
  await first.stop();
  expect(await runAgent('e')).toBe('second');
});
