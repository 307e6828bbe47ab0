import { expect, it, vi } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool } from '@longhaul/test-support/sessions';
import { startFleet, TARGET } from './fleet.ts';

async function recordAppends(message, execute) {
  const { client, store, startWorker } = await startFleet();
  const append = vi.spyOn(store, 'append');
  const provider = scriptedModel(({ messages }) => (messages.at(-1).content === 'Work' ? callTools('work') : 'Done'));
  const tools = [createRecordingTool('work', { kind: 'readonly', durable: true, execute })];
  await startWorker(createAgent({ id: 'support', provider, model: 'scripted', tools }));
  await client.result(await client.send(TARGET, message), { until: 'end' });
  return append.mock.calls.map(([, events]) => events.map(({ type }) => type));
}

it('commits a message together with the start of its model call', async () => {
  const batches = await recordAppends('Hello');
  expect(batches).toHaveLength(2);
  expect(batches[0]).toEqual(expect.arrayContaining(['input_accepted', 'model_request_started']));
});

it('commits a fired timer together with the start of the next step', async () => {
  const batches = await recordAppends('Work', async (_input, context) => {
    await context.sleep({ durationMs: 100 });
    await context.runStep('remind', () => 'Sent');
  });
  expect(batches.find((types) => types.includes('timer_fired'))).toContain('step_started');
});
