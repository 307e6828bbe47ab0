import { createAgent, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  callTools,
  createRecordingTool,
  drainStream,
  openSession,
  sendAndDrain,
} from '@longhaul/test-support/sessions';
import { expect, it } from 'vitest';

const SCRIPT = [callTools(['transfer', { eur: 20 }]), callTools(['transfer', { eur: 90_000 }]), 'Done.'];

async function suspendOnFirstTransfer() {
  const transfer = createRecordingTool('transfer');
  const agent = createAgent({ provider: scriptedModel(SCRIPT), model: 'test', tools: [transfer] });
  return { agent, transfer, first: await agent.run('Pay both invoices', { sessionId: 'pay' }) };
}

it.each(['approve', 'deny'])(
  'refuses an unbound %s for a later decision, and shows the bound form',
  async (decision) => {
    const { agent, transfer } = await suspendOnFirstTransfer();
    const second = await resumeAgentRun(agent, { sessionId: 'pay' }, { decision: 'approve' });
    const error = {
      code: 'DECISION_UNBOUND',
      message: expect.stringContaining(`approvalIds: ["${second.pendingDecisions[0].approvalId}"]`),
    };

    await expect(resumeAgentRun(agent, { sessionId: 'pay' }, { decision })).rejects.toMatchObject(error);
    await expect(agent.gateway.decide({ sessionId: 'pay' }, { decision })).rejects.toMatchObject(error);
    expect(transfer.runs).toEqual([{ eur: 20 }]);
    expect((await resumeAgentRun(agent, second, { decision: 'approve' })).status).toBe('succeeded');
  },
);

it.each([
  ['a RunResult', (agent, first) => resumeAgentRun(agent, first, { decision: 'approve' })],
  ['a RunResult given to the gateway', (agent, first) => agent.gateway.decide(first, { decision: 'approve' })],
  [
    'approvalIds',
    (agent, { pendingDecisions: [{ approvalId }] }) =>
      resumeAgentRun(agent, { sessionId: 'pay' }, { decision: 'approve', approvalIds: [approvalId] }),
  ],
])('approves one call when an answer bound by %s is repeated', async (_, approve) => {
  const { agent, transfer, first } = await suspendOnFirstTransfer();
  await approve(agent, first);
  await resumeAgentRun(agent, { sessionId: 'pay' }, { action: 'continue' });
  await approve(agent, first);
  const { pendingDecisions } = await resumeAgentRun(agent, { sessionId: 'pay' }, { action: 'continue' });
  expect([transfer.runs, pendingDecisions[0].input]).toEqual([[{ eur: 20 }], { eur: 90_000 }]);
});

it('does not let a RunResult that showed no decision answer a later one', async () => {
  const transfer = createRecordingTool('transfer');
  const agent = createAgent({ provider: scriptedModel(['Hello.', SCRIPT[0]]), model: 'test', tools: [transfer] });
  const greeting = await agent.run('Hello', { sessionId: 'pay' });
  await agent.run('Pay', { sessionId: 'pay' });
  await expect(resumeAgentRun(agent, greeting, { decision: 'approve' })).rejects.toMatchObject({
    code: 'SESSION_VERSION_CONFLICT',
  });
  expect(transfer.runs).toEqual([]);
});

it('refuses the second unbound answer of an ISession', async () => {
  const transfer = createRecordingTool('transfer');
  const { session } = await openSession(SCRIPT, { tools: [transfer] });
  await sendAndDrain(session);
  await session.decide({ decision: 'approve' });
  await drainStream(session.stream());
  await expect(session.decide({ decision: 'approve' })).rejects.toMatchObject({ code: 'DECISION_UNBOUND' });
  expect(session.getPendingDecisions()).toHaveLength(1);
});
