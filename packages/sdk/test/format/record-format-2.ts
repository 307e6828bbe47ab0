// The sessions of the fixtures that have the event types added in format 2.
import { createAgent, createClient, createWorker, defineTool, ProviderError, resumeAgentRun } from '../../src/index.ts';
import { createTestClock, scriptedModel } from '../../src/testing.ts';

const callTool = (name, input = {}) => ({ toolCalls: [{ name, input }] });
const createFailure = (failureClass, options = {}) => ({
  error: new ProviderError('It failed.', { failureClass, ...options }),
});

const collect = defineTool({
  name: 'collect',
  description: 'Collects an invoice',
  kind: 'readonly',
  durable: true,
  async execute(_input, context) {
    await context.runStep('remind', () => 'Reminded');
    await context.runStep('look', () => Promise.reject(new Error('Not found')), { sideEffect: 'pure' }).catch(() => {});
    await context.sleep({ durationMs: 1_000 });
    return context.waitForSignal('paid', { schema: { type: 'number' } });
  },
});

/** Records a durable tool's steps, timer and signals, inside a subagent. */
export async function recordWaits(store) {
  const target = { sessionId: 'waits' };
  const clock = createTestClock({ now: Date.now() });
  const provider = scriptedModel([
    callTool('Task', { subagent_type: 'helper', prompt: 'Collect' }),
    callTool('collect'),
    'Collected.',
    'Done.',
  ]);
  const agent = createAgent({
    id: 'fixture',
    provider,
    model: 'scripted',
    tools: [collect],
    agents: { helper: { description: 'Helps' } },
    durableEventStore: store,
    executionLease: { ownerId: 'recorder' },
    clock,
  });
  await agent.run('Collect', target);
  await clock.advance(1_000);
  await resumeAgentRun(agent, target, { action: 'continue' });
  for (const payload of ['not a number', 5]) {
    await agent.gateway.sendSignal(target, 'paid', payload);
    await resumeAgentRun(agent, target, { action: 'continue' });
  }
  await agent.close();
}

/** Records what the loop learns about a model, a blob, changed client tools and a rewind. */
export async function recordModelLimits(store) {
  const target = { sessionId: 'limits' };
  const createFixtureAgent = (script) =>
    createAgent({
      id: 'fixture',
      provider: { ...scriptedModel(script), retry: { maxAttempts: 1 } },
      model: 'scripted',
      fallbacks: [{ model: 'backup' }],
      durableEventStore: store,
      executionLease: { ownerId: 'recorder' },
    });
  const createAnswer = (inputTokens) => ({ text: 'Noted.', usage: { inputTokens, outputTokens: 2 } });
  const image = { type: 'image', mediaType: 'image/png', data: 'A'.repeat(66_000) };

  await createFixtureAgent([createFailure('transient'), createAnswer(4_000)]).run([image], target);
  await createFixtureAgent([createFailure('permanent', { refused: 'media' }), 'No image.', 'No image.']).run(
    'Describe it',
    target,
  );
  await createFixtureAgent([{ text: ['words '.repeat(1_500)] }]).run('At length', target);
  await createFixtureAgent([createFailure('context_overflow'), 'A summary.', 'Short.', 'Short.', 'Short.']).run(
    'Briefly',
    target,
  );

  const agent = createFixtureAgent([callTool('pick'), 'Picked.', 'Picked.']);
  const createClientTools = (description) => [{ name: 'pick', description, inputSchema: { type: 'object' } }];
  await agent.gateway.send(target, 'Pick', { inputId: 'pick', clientTools: createClientTools('Picks') });
  const { pendingDecisions } = await resumeAgentRun(agent, target, { action: 'continue' });
  const decisions = [{ approvalId: pendingDecisions[0].approvalId, outcome: 'allow_once', answer: 'Blue' }];
  await agent.gateway.decide(target, { decisions }, { clientTools: createClientTools('Picks a color') });
  await resumeAgentRun(agent, target, { action: 'continue' });
  await agent.gateway.rewindSession(target, { messageId: 'pick' });
  await agent.close();
}

/** Records a delayed input, approval notifications, and messages that arrive while a call waits. */
export async function recordMessagesDuringWait(store) {
  const target = { sessionId: 'deferred' };
  const clock = createTestClock({ now: Date.now() });
  let notificationCount = 0;
  const agent = createAgent({
    id: 'fixture',
    provider: scriptedModel([callTool('pay'), 'Still waiting.', createFailure('permanent'), 'Paid.']),
    model: 'scripted',
    tools: [defineTool({ name: 'pay', description: 'Pays', kind: 'execute', execute: () => 'Paid' })],
    approvals: { onRequested: () => (notificationCount++ === 0 ? Promise.reject(new Error('Offline')) : undefined) },
    logger: { debug() {}, info() {}, warn() {}, error() {} },
    durableEventStore: store,
    executionLease: { ownerId: 'recorder' },
    clock,
  });
  const [suspended] = await Promise.all([agent.run('Pay', target), agent.run('Any news?', target)]);
  await clock.advance(1_000);
  await agent.run('And now?', target);
  await resumeAgentRun(agent, suspended, { decision: 'approve' });
  await agent.gateway.send(target, 'Follow up', { runAt: clock.now() + 100 * 365 * 86_400_000 });
  await agent.close();
}

/** Records a resolved session whose request waits for a provider on a worker, fails, and is retried. */
export async function recordRetries(store) {
  const target = { agentId: 'retrying', sessionId: 'retries' };
  const logger = { debug() {}, info() {}, warn() {}, error() {} };
  const retry = { maxAttempts: 1, baseDelayMs: 0 };
  const provider = scriptedModel([createFailure('transient'), createFailure('permanent'), 'Hello.'], { retry });
  const agent = createAgent({
    id: target.agentId,
    provider,
    model: 'scripted',
    logger,
    resolveSession: () => ({ systemPrompt: 'Be brief.' }),
  });
  const worker = createWorker({ store, agents: [agent], executionLease: { ownerId: 'recorder' } });
  const client = createClient({ store });
  await worker.start();
  await client.result(await client.send(target, 'Hi', { model: 'small' }));
  await client.result(await client.retryRequest(target));
  await Promise.all([worker.stop(), client.close()]);
}

/** Records a session with a tenant and labels. */
export async function recordLabels(store) {
  const options = { model: 'scripted', durableEventStore: store, executionLease: { ownerId: 'recorder' } };
  const agent = createAgent({ id: 'fixture', provider: scriptedModel(['Hello.']), ...options });
  await agent.run('Hi', { sessionId: 'labels', tenantId: 'acme', title: 'Greeting', metadata: { plan: 'pro' } });
}
