import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient, createWorker } from '@longhaul/sdk';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { createManualClock } from '../../../packages/durable/test/manual-clock.ts';
import { createLatch, createSupportAgent, STORE_KINDS, startFleet, TARGET, waitUntil } from './fleet.ts';

const MISSPELT = { ...TARGET, agentId: 'suport' };

describe.each(STORE_KINDS)('on the %s store', (kind) => {
  /** Leaves an answered approval of revision 1 to a worker of revision 2, while the worker of revision 1 has no free slot. */
  async function answerDuringDeploy() {
    const fleet = await startFleet(kind);
    const { client, store, startWorker } = fleet;
    const model = createLatch();
    const toolCall = { toolCalls: [{ name: 'refund', input: { orderId: '7' } }] };
    const createReply = ({ sessionId, messages }) =>
      sessionId === 'busy' ? model.pass() : messages.length === 1 ? toolCall : 'Done';
    const execute = vi.fn(() => 'paid');
    const oldAgent = createSupportAgent({ revision: '1', permissionMode: 'default', script: createReply, execute });
    const oldWorker = await startWorker(oldAgent, { concurrency: 1 });
    await client.result(await client.send(TARGET, 'Refund order 7'));
    await client.send({ ...TARGET, sessionId: 'busy' }, 'Hello');
    await model.reached;
    const routeSession = vi.spyOn(store, 'routeSession');
    await startWorker(createSupportAgent({ revision: '2', permissionMode: 'default' }), { store });
    const receipt = await client.decide(TARGET, { decision: 'approve' });
    await waitUntil(() => expect(routeSession).toHaveResolved());
    return { ...fleet, model, execute, oldWorker, receipt, routeSession };
  }

  it('leaves a session of another revision to a live worker that has it, and does not claim it again', async () => {
    const { client, model, execute, receipt, routeSession } = await answerDuringDeploy();
    expect((await client.result(await client.send({ ...TARGET, sessionId: 'new' }, 'Refund'))).status).toBe(
      'suspended',
    );
    model.open('Hi');
    expect((await client.result(receipt)).status).toBe('succeeded');
    expect([execute.mock.calls.length, routeSession.mock.calls.length]).toEqual([1, 1]);
  });

  it('blocks that session when the last such worker stops', async () => {
    const { client, oldWorker, receipt } = await answerDuringDeploy();
    await oldWorker.stop();
    await expect(client.result(receipt)).rejects.toMatchObject({ code: 'AGENT_DEFINITION_CHANGED' });
  });

  it('warns of a misspelt agentId, rejects its result, and runs the command once after a correction', async () => {
    const { client, logger, openClient, startWorker } = await startFleet(kind);
    const script = vi.fn(() => 'Hi');
    await startWorker(createSupportAgent({ script }));
    const clock = createManualClock();
    const sender = openClient({ clock, logger });
    const onRejected = vi.fn();
    sender.result(await sender.send(MISSPELT, 'Hello', { commandId: 'c' })).catch(onRejected);
    await waitUntil(() => expect(logger.warn.mock.calls[0][0]).toMatch(/"suport".*\["support"\]/));
    await waitUntil(async () => {
      await clock.advance(1_000);
      expect(onRejected).toHaveBeenCalledWith(expect.objectContaining({ code: 'AGENT_NOT_FOUND' }));
    });
    expect((await client.result(await client.send(TARGET, 'Hello', { commandId: 'c' }))).text).toBe('Hi');
    expect(script).toHaveBeenCalledOnce();
  });

  it("keeps a command for a known agent whose workers are down, and refuses another agent's or tenant's", async () => {
    const { client, startWorker } = await startFleet(kind);
    const billing = createSupportAgent({ id: 'billing', script: () => 'Billed' });
    await (await startWorker(billing)).stop();
    await startWorker(createSupportAgent());
    const receipt = await client.send({ ...TARGET, agentId: 'billing' }, 'Hello');
    await expect(client.send(TARGET, 'Hello')).rejects.toMatchObject({ code: 'INPUT_INVALID' });
    await client.send({ agentId: 'suport', sessionId: 'other', tenantId: 'a' }, 'Hello');
    await expect(client.send({ ...TARGET, sessionId: 'other', tenantId: 'b' }, 'Hello')).rejects.toMatchObject({
      code: 'SESSION_NOT_FOUND',
    });
    await startWorker(billing);
    expect((await client.result(receipt)).text).toBe('Billed');
  });

  it('loses no command that is posted while its session is being released', async () => {
    const { client, startWorker } = await startFleet(kind);
    for (let count = 0; count < 2; count++) await startWorker(createSupportAgent({ script: () => 'Hi' }));
    const sendMessages = async (_, index) => {
      const receipts = [];
      for (let count = 0; count < 20; count++) {
        receipts.push(await client.send({ ...TARGET, sessionId: `s${index}` }, 'Hello', { priority: 'later' }));
        await sleep((count * 7 + index) % 23);
      }
      return (await client.result(receipts.at(-1))).status;
    };
    expect(await Promise.all(Array.from({ length: 8 }, sendMessages))).toEqual(Array(8).fill('succeeded'));
  });

  it('runs at most tenantConcurrency sessions of a tenant on all workers, and other tenants meanwhile', async () => {
    const { client, startWorker } = await startFleet(kind);
    const model = createLatch();
    const runningCounts = [];
    let runningCount = 0;
    const createReply = async ({ sessionId }) => {
      if (sessionId === 'quiet') return 'Hi';
      runningCounts.push(++runningCount);
      await model.pass();
      runningCount--;
      return 'Hi';
    };
    for (let count = 0; count < 3; count++)
      await startWorker(createSupportAgent({ script: createReply }), { tenantConcurrency: 4 });
    const sendAs = (tenantId, sessionId) => client.send({ ...TARGET, tenantId, sessionId }, 'Hello');
    const receipts = await Promise.all(Array.from({ length: 30 }, (_, index) => sendAs('noisy', `noisy-${index}`)));
    expect((await client.result(await sendAs('quiet', 'quiet'))).text).toBe('Hi');
    await waitUntil(() => expect(runningCount).toBe(4));
    model.open();
    await Promise.all(receipts.map((receipt) => client.result(receipt)));
    expect([runningCounts.length, Math.max(...runningCounts)]).toEqual([30, 4]);
  });
});

it('corrects a misspelt agentId on the JSONL store', async () => {
  const options = { storagePath: createTempDirectory(), logger: { debug() {}, info() {}, warn() {}, error() {} } };
  const [client, worker] = [createClient(options), createWorker({ ...options, agents: [createSupportAgent()] })];
  onTestFinished(() => Promise.all([client.close(), worker.stop()]));
  await worker.start();
  await client.send(MISSPELT, 'Refund order 7', { commandId: 'c' });
  expect((await client.result(await client.send(TARGET, 'Refund order 7', { commandId: 'c' }))).text).toBe(
    'Result: paid',
  );
});

it('rejects a tenantConcurrency that is not a positive integer', () => {
  const options = { storagePath: createTempDirectory(), agents: [createSupportAgent()], tenantConcurrency: 0 };
  expect(() => createWorker(options)).toThrow(/tenantConcurrency/);
});
