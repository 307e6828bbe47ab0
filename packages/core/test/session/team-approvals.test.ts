import { expect, it } from 'vitest';
import { createAgent, createClient, createWorker, MemoryDurableEventStore, resumeAgentRun } from '@longhaul/sdk';
import { createTestClock, replaySession, scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool, filterByType, getLastModelMessages } from '@longhaul/test-support/sessions';

const TARGET = { sessionId: 's' };
const logger = { debug() {}, info() {}, warn() {}, error() {} };
const MANAGER = { id: 'manager', name: 'Manager' };
const canDecide = async ({ actor }) => actor?.id === 'manager';

function createFixture(approvals, options = {}) {
  const [clock, store, refund] = [
    createTestClock({ now: 0 }),
    new MemoryDurableEventStore(),
    createRecordingTool('refund'),
  ];
  const provider = scriptedModel(({ messages, system }) => {
    if (messages.at(-1).role === 'tool') return 'Done.';
    return options.agents && !system
      ? callTools(['Task', { subagent_type: 'clerk', prompt: 'Refund' }])
      : callTools('refund');
  });
  const agent = createAgent({
    id: 'a',
    provider,
    model: 'm',
    clock,
    logger,
    tools: [refund],
    durableEventStore: store,
    approvals,
    ...options,
  });
  const continueAfter = async (delayMs) => {
    await clock.advance(delayMs);
    return resumeAgentRun(agent, TARGET, { action: 'continue' });
  };
  return { agent, provider, store, refund, continueAfter };
}

const PLACEMENTS = [
  ['the root', {}],
  ['a subagent', { agents: { clerk: { description: 'Refunds', systemPrompt: 'Refund.' } } }],
];

it.each(PLACEMENTS)('expires a decision of %s after timeoutMs', async (_, options) => {
  const { agent, provider, refund, continueAfter } = createFixture({ timeoutMs: 1_000 }, options);
  expect((await agent.run('Refund', TARGET)).pendingDecisions[0].expiresAt).toBe(1_000);
  expect((await continueAfter(999)).status).toBe('suspended');
  expect((await continueAfter(1)).status).toBe('succeeded');
  expect(provider.requests.some(({ messages }) => /expired/.test(messages.at(-1).content))).toBe(true);
  expect(getLastModelMessages(provider).at(-1).role).toBe('tool');
  expect(refund.runs).toEqual([]);
});

it.each(PLACEMENTS)(
  'notifies of a decision of %s after its commit, and retries with a doubling delay',
  async (_, options) => {
    const attempts = [];
    const { agent, store, continueAfter } = createFixture(
      {
        async onRequested({ sessionId, approvalId, toolName }) {
          attempts.push({ sessionId, toolName, isStored: JSON.stringify(await store.read('s')).includes(approvalId) });
          if (attempts.length < 3) throw new Error('The chat service is unavailable.');
        },
      },
      options,
    );
    await agent.run('Refund', TARGET);
    const attemptCounts = [attempts.length];
    for (const delayMs of [999, 1, 1_999, 1, 60_000]) {
      await continueAfter(delayMs);
      attemptCounts.push(attempts.length);
    }
    expect(attemptCounts).toEqual([1, 1, 2, 2, 3, 3]);
    expect(attempts[0]).toEqual({ sessionId: 's', toolName: 'refund', isStored: true });
  },
);

it('stops retrying once the decision is closed, and does not notify during a replay', async () => {
  let attemptCount = 0;
  const onRequested = () => Promise.reject(new Error(`Attempt ${++attemptCount} failed.`));
  const { agent, continueAfter } = createFixture({ onRequested });
  await resumeAgentRun(agent, await agent.run('Refund', TARGET), { decision: 'approve' });
  await continueAfter(60_000);
  await replaySession(agent, TARGET);
  expect(attemptCount).toBe(1);
});

it.each(PLACEMENTS)('accepts only the answers that canDecide allows for %s, and logs the actor', async (_, options) => {
  const { agent, store, refund } = createFixture({ canDecide }, options);
  const run = await agent.run('Refund', TARGET);
  for (const answer of [{ decision: 'approve' }, { decision: 'deny', actor: { id: 'customer' } }]) {
    await expect(resumeAgentRun(agent, run, answer)).rejects.toMatchObject({ code: 'DECISION_FORBIDDEN' });
  }
  await expect(agent.gateway.decide(run, { decision: 'approve' }, { actor: { id: 'customer' } })).rejects.toThrow(
    /actor "customer"/,
  );
  expect(refund.runs).toEqual([]);
  expect((await resumeAgentRun(agent, run, { decision: 'approve', actor: MANAGER })).status).toBe('succeeded');
  expect(filterByType(await store.read('s'), 'permission_resolved').map(({ data }) => data.actor)).toEqual([MANAGER]);
  expect(refund.runs).toHaveLength(1);
});

it.each([
  ['throws', () => Promise.reject(new Error('The directory is unavailable.')), 'HOOK_FAILED'],
  ['returns a value other than true', () => 'yes', 'DECISION_FORBIDDEN'],
])('refuses the answer if canDecide %s', async (_, callback, code) => {
  const { agent } = createFixture({ canDecide: callback });
  await agent.run('Refund', TARGET);
  await using session = await agent.resumeSession('s');
  await expect(session.decide({ decision: 'approve' }, { actor: MANAGER })).rejects.toMatchObject({ code });
  expect(session.getPendingDecisions()).toHaveLength(1);
});

it('applies canDecide in the worker to an answer from a client', async () => {
  const { agent, store, refund } = createFixture({ canDecide }, { clock: undefined });
  const [worker, client] = [createWorker({ store, agents: [agent], logger }), createClient({ store, logger })];
  await worker.start();
  const run = await client.result(await client.send({ ...TARGET, agentId: 'a' }, 'Refund'));
  const approveAs = async (actor) => client.result(await client.decide(run, { decision: 'approve' }, { actor }));
  await expect(approveAs({ id: 'customer' })).rejects.toMatchObject({ code: 'DECISION_FORBIDDEN' });
  expect((await approveAs(MANAGER)).status).toBe('succeeded');
  expect(refund.runs).toHaveLength(1);
  await Promise.all([client.close(), worker.stop()]);
});

it.each(PLACEMENTS)('passes the tenant of a decision of %s to onRequested and canDecide', async (_, options) => {
  const tenantIds = [];
  const approvals = {
    onRequested: ({ tenantId }) => tenantIds.push(tenantId),
    canDecide: ({ decision }) => decision.tenantId === 'acme',
  };
  const { agent } = createFixture(approvals, options);
  const run = await agent.run('Refund', { ...TARGET, tenantId: 'acme' });

  expect((await resumeAgentRun(agent, run, { decision: 'approve' })).status).toBe('succeeded');
  expect(tenantIds).toEqual(['acme']);
});
