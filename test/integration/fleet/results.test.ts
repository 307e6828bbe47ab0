import { describe, expect, it, vi } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createRecordingTool } from '@longhaul/test-support/sessions';
import { STORE_KINDS, startFleet, TARGET } from './fleet.ts';

/** "Wait NAME" waits for the signal NAME. Any other message, and each result, is echoed. */
async function startWaitingFleet(kind) {
  const provider = scriptedModel(({ messages }) => {
    const { content } = messages.at(-1);
    if (!content.startsWith('Wait ')) return `Re: ${content.split('\n').at(-1)}`;
    return { text: `Started: ${content}`, toolCalls: [{ name: 'wait', input: { name: content.slice(5) } }] };
  });
  const execute = ({ name }, context) => context.waitForSignal(name).then(() => `got ${name}`);
  const tools = [createRecordingTool('wait', { kind: 'readonly', durable: true, execute })];
  const { client, store, startWorker } = await startFleet(kind);
  await startWorker(createAgent({ id: 'support', provider, model: 'scripted', tools }));
  const sendAndWait = async (text, options) => {
    const receipt = await client.send(TARGET, text, options);
    await client.result(receipt);
    return receipt;
  };
  const readTexts = (receipts) => Promise.all(receipts.map(async (receipt) => (await client.result(receipt)).text));
  const sendSignal = async (name) => client.result(await client.sendSignal(TARGET, name));
  return { client, store, sendAndWait, readTexts, sendSignal };
}

it('reports a wait once a duplicate command has left the inbox without an event', async () => {
  const { client, store, sendAndWait } = await startWaitingFleet('memory');
  const receipt = await sendAndWait('Wait a');
  // Simulates the inbox status of a duplicate command whose first outcome is in the snapshot's index.
  vi.spyOn(store, 'getInboxStatus').mockResolvedValueOnce({ commandIds: ['duplicate'], isBlocked: false });
  expect(await client.result(receipt)).toMatchObject({ status: 'waiting' });
  expect(store.getInboxStatus.mock.calls.length).toBeGreaterThan(1);
});

describe.each(STORE_KINDS)('client.result on the %s store', (kind) => {
  it('gives each message of a waiting request its own reply, during the wait and long after it', async () => {
    const { client, sendAndWait, readTexts, sendSignal } = await startWaitingFleet(kind);
    const receipts = [];
    const questions = Array.from({ length: 12 }, (_, index) => `Question ${index}`);
    for (const text of ['Wait a', 'Wait b', ...questions]) receipts.push(await sendAndWait(text));
    const replies = questions.map((text) => `Re: ${text}`);
    expect(await readTexts(receipts)).toEqual(['Started: Wait a', 'Started: Wait b', ...replies]);

    expect(await sendSignal('a')).toMatchObject({ status: 'waiting', text: 'Re: got a' });
    expect(await sendSignal('b')).toMatchObject({ status: 'succeeded', text: 'Re: got b' });
    expect(await readTexts(receipts)).toEqual(['Re: got a', 'Re: got b', ...replies]);
    for (const text of questions) await sendAndWait(text);
    expect(await readTexts(receipts)).toEqual(['Re: got a', 'Re: got b', ...replies]);
    const repeated = await client.send(TARGET, 'Question 0', { inputId: receipts[2].inputId });
    expect(await readTexts([repeated])).toEqual(['Re: Question 0']);
  });

  it('reports an input that is queued behind a wait, and then its own answer', async () => {
    const { client, sendAndWait, sendSignal } = await startWaitingFleet(kind);
    await sendAndWait('Wait a');
    const receipt = await client.send(TARGET, 'Afterwards', { priority: 'later' });
    const ended = client.result(receipt, { until: 'end' });
    const queued = { status: 'waiting', isQueued: true, text: '', toolCalls: [], waits: [{ name: 'a' }] };
    expect(await client.result(receipt)).toMatchObject(queued);
    await sendSignal('a');
    expect(await ended).toMatchObject({ status: 'succeeded', text: 'Re: Afterwards' });
    expect(await client.result(receipt)).not.toHaveProperty('isQueued');
  });

  it('tells whether cancelInput cancelled its input', async () => {
    const { client, sendAndWait } = await startWaitingFleet(kind);
    const cancelInput = async ({ inputId }) => client.result(await client.cancelInput(TARGET, inputId));
    const cancelled = { status: 'aborted', text: '', error: { code: 'ABORTED' } };
    const delayed = await client.send(TARGET, 'Tomorrow', { runAt: Date.now() + 86_400_000 });
    expect(await cancelInput(delayed)).toMatchObject(cancelled);
    const answered = await sendAndWait('Hello');
    await sendAndWait('Wait a');
    const queued = await sendAndWait('Afterwards', { priority: 'later' });
    for (const receipt of [queued, queued, delayed]) expect(await cancelInput(receipt)).toMatchObject(cancelled);
    await expect(client.result(queued)).rejects.toMatchObject({ code: 'ABORTED' });
    expect(await cancelInput(answered)).toMatchObject({ status: 'succeeded', text: 'Re: Hello' });
    await expect(cancelInput({ inputId: 'unknown' })).rejects.toMatchObject({ code: 'INPUT_INVALID' });
  });
});
