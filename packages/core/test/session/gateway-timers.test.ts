import { expect, it, onTestFinished } from 'vitest';
import { createAgent, MemoryDurableEventStore, projectSession } from '@longhaul/sdk';
import { createTestClock, scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool, getUserContents } from '@longhaul/test-support/sessions';
import { waitUntil } from '@longhaul/test-support/wait-until';

const DAY_MS = 86_400_000;
const TARGET = { sessionId: 's' };

function createFixture() {
  const [clock, store] = [createTestClock({ now: 0 }), new MemoryDurableEventStore()];
  const sleep = createRecordingTool('sleep', {
    kind: 'readonly',
    durable: true,
    execute: (_, context) => context.sleep({ durationMs: DAY_MS }),
  });
  const provider = scriptedModel(({ messages }) =>
    messages.at(-1).content === 'Sleep' ? callTools('sleep') : 'Done.',
  );
  const startAgent = () => {
    const agent = createAgent({ id: 'a', provider, model: 'm', clock, tools: [sleep], durableEventStore: store });
    onTestFinished(() => agent.close());
    return agent;
  };
  const readSession = async () => projectSession('s', await store.read('s'));
  const waitForStatus = (status) =>
    waitUntil(async () =>
      expect([(await readSession()).status, await store.getExecutionLease('s')]).toEqual([status, null]),
    );
  return { clock, provider, store, startAgent, readSession, waitForStatus };
}

it('wakes a session when its timer is due', async () => {
  const { clock, provider, startAgent, waitForStatus } = createFixture();
  await startAgent().gateway.send(TARGET, 'Sleep');
  await waitForStatus('waiting');
  await clock.advance(DAY_MS - 1);
  expect(provider.requests).toHaveLength(1);
  await clock.advance(1);
  await waitForStatus('idle');
  expect(provider.requests).toHaveLength(2);
});

it('wakes the timers of an earlier process, and none after close()', async () => {
  const { clock, provider, startAgent, waitForStatus } = createFixture();
  const first = startAgent();
  await first.gateway.send(TARGET, 'Sleep');
  await waitForStatus('waiting');
  await first.close();
  await clock.advance(DAY_MS);
  expect(provider.requests).toHaveLength(1);
  await startAgent().gateway.send({ sessionId: 'other' }, 'Hi', { runAt: 2 * DAY_MS });
  await waitForStatus('idle');
  expect(provider.requests).toHaveLength(2);
});

it('delivers a delayed input once, at runAt, and lets other messages pass it', async () => {
  const { clock, startAgent, readSession, waitForStatus } = createFixture();
  const agent = startAgent();
  for (const commandId of ['c1', 'c1', 'c2'])
    await agent.gateway.send(TARGET, 'Follow up', { runAt: DAY_MS, inputId: 'i', commandId });
  expect((await agent.run('Hello', TARGET)).status).toBe('succeeded');
  await waitForStatus('waiting');
  expect((await readSession()).pendingInputs).toMatchObject([{ inputId: 'i', runAt: DAY_MS }]);
  await clock.advance(DAY_MS - 1);
  expect(getUserContents((await readSession()).messages)).toEqual(['Hello']);
  await clock.advance(1);
  await waitForStatus('idle');
  expect(getUserContents((await readSession()).messages)).toEqual(['Hello', 'Follow up']);
});

it('cancels a delayed input', async () => {
  const { clock, provider, startAgent, waitForStatus } = createFixture();
  const agent = startAgent();
  const { inputId } = await agent.gateway.send(TARGET, 'Follow up', { runAt: new Date(DAY_MS) });
  await waitForStatus('waiting');
  const session = await agent.resumeSession('s');
  expect(await session.cancelInput(inputId)).toBe(true);
  await session.close();
  await clock.advance(DAY_MS);
  await waitForStatus('idle');
  expect(provider.requests).toEqual([]);
});

it('cancels a delayed input through the gateway', async () => {
  const { clock, provider, startAgent, waitForStatus } = createFixture();
  const { gateway } = startAgent();
  const { inputId } = await gateway.send(TARGET, 'Follow up', { runAt: DAY_MS });
  await gateway.cancelInput(TARGET, inputId);
  await waitForStatus('idle');
  await clock.advance(DAY_MS);
  expect(provider.requests).toEqual([]);
});

it.each([Number.NaN, Infinity, -1, new Date('invalid'), 'tomorrow'])(
  'refuses runAt %s, and stores nothing',
  async (runAt) => {
    const { store, startAgent } = createFixture();
    await expect(startAgent().gateway.send(TARGET, 'Hi', { runAt })).rejects.toMatchObject({
      code: 'INPUT_INVALID',
      message: expect.stringContaining('runAt'),
    });
    expect(await store.read('s')).toEqual([]);
  },
);
