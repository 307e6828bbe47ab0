import { describe, expect, it } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool } from '@longhaul/test-support/sessions';
import { STORE_KINDS, startFleet, TARGET } from './fleet.ts';

function createWaitingAgent(execute) {
  const provider = scriptedModel(({ messages }) => {
    const { role, content } = messages.at(-1);
    return content === 'Wait' ? callTools('wait') : `${role}: ${content}`;
  });
  const tools = [createRecordingTool('wait', { kind: 'readonly', durable: true, execute })];
  return createAgent({ id: 'support', provider, model: 'scripted', tools });
}

const sleepBriefly = (_, context) => context.sleep({ durationMs: 400 }).then(() => Date.now());
const waitForPayment = (_, context) => context.waitForSignal('paid').then(({ payload }) => payload);

describe.each(STORE_KINDS)('on the %s store', (kind) => {
  it.each(['the same worker', 'a worker that starts later'])(
    '%s wakes a session, not before its time',
    async (owner) => {
      const { client, store, startWorker } = await startFleet(kind);
      const worker = await startWorker(createWaitingAgent(sleepBriefly));
      const receipt = await client.send(TARGET, 'Wait');
      const { status, waits } = await client.result(receipt);
      expect(status).toBe('waiting');
      if (owner !== 'the same worker') {
        await worker.stop();
        expect(await store.listSessions({ status: 'waiting' })).toMatchObject([{ wakeAt: waits[0].wakeAt }]);
        await startWorker(createWaitingAgent(sleepBriefly));
      }
      const { toolCalls } = await client.result(receipt, { until: 'end' });
      expect(Number(toolCalls[0].output)).toBeGreaterThanOrEqual(waits[0].wakeAt);
    },
  );

  it('answers a message during a wait, and then delivers a signal', async () => {
    const { client, startWorker } = await startFleet(kind);
    await startWorker(createWaitingAgent(waitForPayment));
    await client.result(await client.send(TARGET, 'Wait'));
    expect(await client.result(await client.send(TARGET, 'Hello'))).toMatchObject({
      status: 'waiting',
      text: 'user: Hello',
    });
    const { status, toolCalls } = await client.result(await client.sendSignal(TARGET, 'paid', 'in full'));
    expect([status, toolCalls[0].output]).toEqual(['succeeded', 'in full']);
  });

  it('gives the result of a delayed message, and not that of the previous request', async () => {
    const { client, startWorker } = await startFleet(kind);
    await startWorker(createWaitingAgent(waitForPayment));
    await client.result(await client.send(TARGET, 'First'));
    const runAt = Date.now() + 200;
    expect((await client.result(await client.send(TARGET, 'Second', { runAt }))).text).toBe('user: Second');
    expect(Date.now()).toBeGreaterThanOrEqual(runAt);
  });
});
