import { expect, it } from 'vitest';
import { createAgent, getText, MemoryDurableEventStore, ProviderError, resumeAgentRun } from '@longhaul/sdk';
import { createTestClock, replaySession, scriptedModel } from '@longhaul/sdk/testing';
import {
  callTools,
  createLatch,
  createRecordingTool,
  drainStream,
  getLastModelMessages,
  openSession,
  sendAndDrain,
  startStrictServer,
} from '@longhaul/test-support/sessions';

const DAY_MS = 86_400_000;
const TARGET = { sessionId: 's' };
const callRefund = (amount = 1) => callTools(['refund', { amount }]);

function createFixture(script, options = {}) {
  const [clock, provider, store] = [createTestClock(), scriptedModel(script), new MemoryDurableEventStore()];
  const refund = createRecordingTool('refund');
  const lookUp = createRecordingTool('look_up', { kind: 'readonly' });
  const sleep = createRecordingTool('sleep', {
    kind: 'readonly',
    durable: true,
    execute: (_, context) => context.sleep({ durationMs: DAY_MS }).then(() => 'Woke up'),
  });
  const tools = [refund, lookUp, sleep];
  const agent = createAgent({ provider, model: 'm', clock, tools, durableEventStore: store, ...options });
  const sendMessage = (text, more) => agent.run(text, { ...TARGET, ...more });
  const continueAfterOneDay = async () => {
    await clock.advance(DAY_MS);
    return resumeAgentRun(agent, TARGET, { action: 'continue' });
  };
  return { agent, provider, store, refund, lookUp, sendMessage, continueAfterOneDay };
}

it('answers messages while an approval is open, and then gives the model the result', async () => {
  const script = [callRefund(), callTools('look_up'), 'It is in review.', 'Still in review.', 'Refunded.'];
  const { agent, provider, refund, lookUp, sendMessage } = createFixture(script);
  const first = await sendMessage('Refund');
  const { requestId } = first;
  const pendingDecisions = [{ approvalId: first.pendingDecisions[0].approvalId }];
  expect(await sendMessage('Any news?')).toMatchObject({
    status: 'suspended',
    text: 'It is in review.',
    pendingDecisions,
    requestId,
  });
  expect(await sendMessage('And now?')).toMatchObject({
    status: 'suspended',
    text: 'Still in review.',
    pendingDecisions,
  });
  expect(provider.requests[1].messages[2]).toMatchObject({
    role: 'tool',
    content: expect.stringContaining('still pending'),
  });
  expect([refund.runs.length, lookUp.runs.length]).toEqual([0, 1]);

  const done = await resumeAgentRun(agent, first, { decision: 'approve' });
  expect(done).toMatchObject({ status: 'succeeded', text: 'Refunded.' });
  expect(done.toolCalls[0].output).toBe('refund done');
  expect(getLastModelMessages(provider).at(-1)).toMatchObject({
    role: 'user',
    synthetic: true,
    content: expect.stringMatching(/has finished.*\nrefund done$/),
  });
  expect(refund.runs).toEqual([{ amount: 1 }]);
  expect(await replaySession(agent, TARGET)).toEqual({ requests: 1, modelResponses: 5, toolCalls: 2 });
});

it.each(['anthropic', 'chat', 'responses'])('sends a valid history on the %s wire', async (wire) => {
  const replies = [{ toolCalls: [{ name: 'refund', input: {} }] }, 'Waiting.', 'Done.', 'You are welcome.'];
  const server = await startStrictServer((_, index) => replies[index]);
  const agent = createAgent({ provider: server.config(wire), model: 'm', tools: [createRecordingTool('refund')] });
  const first = await agent.run('Refund', TARGET);
  expect((await agent.run('Any news?', TARGET)).text).toBe('Waiting.');
  expect((await resumeAgentRun(agent, first, { decision: 'approve' })).text).toBe('Done.');
  expect((await agent.run('Thanks', TARGET)).text).toBe('You are welcome.');
});

it('keeps a timer through a message, and through a failed reply', async () => {
  const failure = { error: new ProviderError('Bad key', { failureClass: 'auth' }) };
  const { sendMessage, continueAfterOneDay } = createFixture([callTools('sleep'), 'Sleeping.', failure, 'Awake.']);
  const { waits } = await sendMessage('Sleep');
  expect(await sendMessage('Hello?')).toMatchObject({ status: 'waiting', text: 'Sleeping.', waits });
  expect(await sendMessage('Hello again?')).toMatchObject({
    status: 'waiting',
    text: '',
    waits,
    error: { failureClass: 'auth' },
  });
  const done = await continueAfterOneDay();
  expect(done).toMatchObject({ status: 'succeeded', text: 'Awake.' });
  expect(done.error).toBeUndefined();
});

it('gives each message its own maxTurns, and keeps an approval open when a reply is over it', async () => {
  const lookUps = [callTools('look_up'), callTools('look_up')];
  const script = [callRefund(), 'One.', callTools('look_up'), 'Two.', ...lookUps, 'Refunded.'];
  const { agent, sendMessage } = createFixture(script, { maxTurns: 2 });
  const first = await sendMessage('Refund');
  for (const text of ['One.', 'Two.'])
    expect(await sendMessage('Any news?')).toMatchObject({ status: 'suspended', text });
  expect(await sendMessage('Look twice')).toMatchObject({ status: 'suspended', error: { code: 'RUN_LIMIT_EXCEEDED' } });
  const done = await resumeAgentRun(agent, first, { decision: 'approve' });
  expect(done).toMatchObject({ status: 'succeeded', text: 'Refunded.' });
});

it('does not give the reply to a message to a run that only continues the request', async () => {
  const { agent, sendMessage } = createFixture([{ text: 'Sleeping.', ...callTools('sleep') }, 'Still asleep.']);
  await sendMessage('Sleep');
  await sendMessage('Any news?');
  expect(await resumeAgentRun(agent, TARGET, { action: 'continue' })).toMatchObject({ text: 'Sleeping.' });
});

it.each(['fails', 'is aborted'])('does not report the reply to a message when the request later %s', async (how) => {
  const failure = { error: new ProviderError('No.', { failureClass: 'permanent' }) };
  const { agent, sendMessage, continueAfterOneDay } = createFixture([callTools('sleep'), 'Still asleep.', failure]);
  await sendMessage('Sleep');
  await sendMessage('Any news?');
  const result = await (how === 'fails' ? continueAfterOneDay() : resumeAgentRun(agent, TARGET, { action: 'abort' }));
  expect(result).toMatchObject({ status: how === 'fails' ? 'failed' : 'aborted', text: '' });
});

it('rejects a run whose message a guardrail blocks, calls no model, and keeps waiting', async () => {
  const evaluate = ({ text }) => ({ action: text === 'Bad' ? 'block' : 'allow' });
  const guardrails = [{ name: 'filter', stage: 'input', evaluate }];
  const { sendMessage, continueAfterOneDay } = createFixture([callTools('sleep'), 'Awake.'], { guardrails });
  await sendMessage('Sleep');
  await expect(sendMessage('Bad')).rejects.toMatchObject({ code: 'GUARDRAIL_BLOCKED' });
  expect((await continueAfterOneDay()).text).toBe('Awake.');
});

it('does not schedule a call that is identical to a pending one', async () => {
  const { agent, refund, sendMessage } = createFixture([callRefund(), callRefund(), 'It is pending.', 'Refunded.']);
  const first = await sendMessage('Refund');
  const second = await sendMessage('Refund');
  expect(second.pendingDecisions).toEqual(first.pendingDecisions);
  expect(second.toolCalls[1].error.code).toBe('TOOL_CALL_PENDING');
  await resumeAgentRun(agent, second, { decision: 'approve' });
  expect(refund.runs).toHaveLength(1);
  expect((await replaySession(agent, TARGET)).toolCalls).toBe(2);
});

it('needs a bound answer once a later turn has opened another decision, and settles each separately', async () => {
  const { agent, refund, sendMessage } = createFixture([callRefund(1), callRefund(900), 'Paid 1.', 'Paid both.']);
  const first = await sendMessage('Refund 1');
  expect((await sendMessage('Refund 900')).pendingDecisions).toHaveLength(2);
  await expect(resumeAgentRun(agent, TARGET, { decision: 'approve' })).rejects.toMatchObject({
    code: 'DECISION_UNBOUND',
  });
  const third = await resumeAgentRun(agent, first, { decision: 'approve' });
  expect([third.status, third.text, refund.runs]).toEqual(['suspended', 'Paid 1.', [{ amount: 1 }]]);
  expect((await resumeAgentRun(agent, third, { decision: 'approve' })).text).toBe('Paid both.');
  expect(refund.runs).toEqual([{ amount: 1 }, { amount: 900 }]);
});

it('keeps a deferred call behind the earlier call of its turn', async () => {
  const { agent, lookUp, sendMessage } = createFixture([callTools('refund', 'look_up'), 'Waiting.', 'Done.']);
  const first = await sendMessage('Refund, then look');
  await sendMessage('Any news?');
  expect(lookUp.runs).toEqual([]);
  expect((await resumeAgentRun(agent, first, { decision: 'approve' })).text).toBe('Done.');
  expect(lookUp.runs).toHaveLength(1);
});

it('lets the model withdraw a pending call', async () => {
  const withdrawCall = ({ messages }) => callTools(['WithdrawCall', { callId: messages[2].toolCallId }]);
  const { agent, provider, refund, sendMessage } = createFixture([callRefund(), withdrawCall, 'Withdrawn.']);
  const first = await sendMessage('Refund');
  const done = await sendMessage('Never mind');
  expect(done).toMatchObject({ status: 'succeeded', text: 'Withdrawn.' });
  expect(done.toolCalls[0].error.code).toBe('TOOL_CANCELLED');
  expect(provider.requests.map(({ tools }) => tools.some(({ name }) => name === 'WithdrawCall'))).toEqual([
    false,
    true,
    true,
  ]);
  await expect(resumeAgentRun(agent, first, { decision: 'approve' })).rejects.toMatchObject({
    code: 'DECISION_UNKNOWN',
  });
  expect(refund.runs).toEqual([]);
});

it('answers each of two concurrent runs, although the first one suspends', async () => {
  const { sendMessage } = createFixture([callRefund(), 'We open at nine.']);
  const [, second] = await Promise.all([sendMessage('Refund'), sendMessage('When do you open?')]);
  expect(second).toMatchObject({ status: 'suspended', text: 'We open at nine.' });
});

it('runs a call that was approved during a reply', async () => {
  const [started, finish] = [createLatch(), createLatch()];
  const createReply = () => (started.open(), { text: 'Waiting.', until: finish.opened });
  const { agent, refund, sendMessage } = createFixture([callRefund(), createReply, 'Refunded.']);
  const first = await sendMessage('Refund');
  const second = sendMessage('Any news?');
  await started.opened;
  await agent.gateway.decide(first, { decision: 'approve' });
  finish.open();
  expect(await second).toMatchObject({ status: 'succeeded', text: 'Waiting.' });
  expect(refund.runs).toHaveLength(1);
});

it.each(['steer', 'abort'])('cancels a deferred wait when a reply is interrupted by a %s', async (action) => {
  const started = createLatch();
  const createReply = () => (started.open(), { text: 'Sleeping', until: new Promise(() => {}) });
  const sleep = createRecordingTool('sleep', {
    kind: 'readonly',
    durable: true,
    execute: (_, context) => context.sleep({ durationMs: DAY_MS }),
  });
  const { session, model } = await openSession([callTools('sleep'), createReply, 'Stopped.', 'Hi'], { tools: [sleep] });
  await sendAndDrain(session);
  expect((await session.send('Hello?')).status).toBe('steered');
  const draining = drainStream(session.stream());
  await started.opened;
  await (action === 'steer' ? session.send('Stop', { priority: 'now' }) : session.abort());
  expect((await draining).at(-1)).toMatchObject(action === 'steer' ? { subtype: 'success' } : { code: 'ABORTED' });
  expect(session.getPendingWaits()).toEqual([]);
  await sendAndDrain(session);
  expect(JSON.stringify(getLastModelMessages(model))).toMatch(/has failed.*was cancelled/);
});

it.each([
  ['before any message', []],
  ['after two messages', ['Any news?', 'And now?']],
])('forks a waiting request %s, and leaves the pending call to the source', async (_when, questions) => {
  const script = [callTools('look_up', 'sleep'), ...questions.map(() => 'Waiting.'), callTools('sleep'), 'Awake.'];
  const { agent, provider, sendMessage, continueAfterOneDay } = createFixture(script);
  for (const text of ['Sleep', ...questions]) await sendMessage(text);
  const session = await agent.resumeSession('s');
  await using fork = await session.fork();
  expect(fork.messages.slice(0, -1)).toEqual(session.messages);
  expect(fork.getPendingWaits()).toEqual([]);
  await session.close();

  const events = await sendAndDrain(fork, 'Again');
  expect(events.at(-1).pendingDecisions[0].reason).toContain('may already have had its effect');
  const messages = getLastModelMessages(provider);
  expect(messages.slice(0, 4).map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'tool']);
  expect(messages.at(-2).content).toContain('was pending when this conversation was forked');
  expect(await continueAfterOneDay()).toMatchObject({ status: 'succeeded', text: 'Awake.' });
});

it('keeps each result beside its call when a fork is rewound to a message that was sent during a wait', async () => {
  const script = [callTools('sleep'), 'One.', 'Two.', 'Awake.', 'Edited.'];
  const { agent, provider, sendMessage, continueAfterOneDay } = createFixture(script);
  for (const text of ['Sleep', 'First?', 'Second?']) await sendMessage(text);
  await continueAfterOneDay();
  await using session = await agent.resumeSession('s');
  const fork = await session.fork();
  const messageId = fork.messages.find(({ content }) => content === 'Second?').id;
  await fork.close();
  await agent.gateway.rewindSession(fork, { messageId });
  await agent.run('Third?', { sessionId: fork.sessionId });
  const texts = getLastModelMessages(provider).map(({ content }) => getText(content));
  expect(texts).toEqual(['Sleep', '', 'Woke up', 'First?', 'One.', 'Third?']);
});

it.each([
  ['that is already waiting', true],
  ['that starts to wait meanwhile', false],
])('gives each concurrent run its own reply, on a session %s', async (_name, isWaiting) => {
  const { sendMessage } = createFixture(({ messages }) => {
    const { content } = messages.at(-1);
    return content === 'Sleep' ? callTools('sleep') : `Re: ${content}`;
  });
  const first = sendMessage('Sleep');
  if (isWaiting) await first;
  const results = await Promise.all([first, ...['a', 'b', 'c', 'd'].map((text) => sendMessage(text))]);
  expect(results.map(({ status, text }) => [status, text])).toEqual(
    ['', 'Re: a', 'Re: b', 'Re: c', 'Re: d'].map((text) => ['waiting', text]),
  );
});

it('answers an overdue delayed input before a new run, in a request of its own', async () => {
  const clock = createTestClock({ now: 0 });
  const { agent, provider, sendMessage } = createFixture(({ messages }) => `Re: ${messages.at(-1).content}`, { clock });
  await agent.gateway.send(TARGET, 'Follow up', { runAt: DAY_MS });
  await agent.close();
  await clock.advance(2 * DAY_MS);
  expect((await sendMessage('Hello')).text).toBe('Re: Hello');
  expect(provider.requests.map(({ messages }) => messages.at(-1).content)).toEqual(['Follow up', 'Hello']);
});

it('keeps the result of a pending call when a message sent during its wait is rewound', async () => {
  const script = [callTools('sleep'), 'Sleeping.', 'Awake.', 'Hello.'];
  const { agent, provider, sendMessage, continueAfterOneDay } = createFixture(script);
  await sendMessage('Sleep');
  await sendMessage('Any news?');
  await continueAfterOneDay();
  const { messages } = await agent.gateway.listMessages(TARGET);
  await agent.gateway.rewindSession(TARGET, { messageId: messages.find(({ content }) => content === 'Any news?').id });
  await sendMessage('Hello');
  expect(getLastModelMessages(provider).slice(2)).toMatchObject([
    { role: 'tool', content: expect.stringContaining('still pending') },
    { role: 'user', content: expect.stringMatching(/has finished.*\nWoke up$/) },
    { role: 'user', content: 'Hello' },
  ]);
  expect(await replaySession(agent, TARGET)).toMatchObject({ requests: 2 });
});

it('runs each call in the context of the message that caused it', async () => {
  const users = [];
  const execute = (_, { context }) => String(users.push(context.metadata?.user));
  const tools = [
    createRecordingTool('refund', { execute }),
    createRecordingTool('look_up', { kind: 'readonly', execute }),
  ];
  const lookUp = callTools('look_up');
  const { agent, sendMessage } = createFixture(
    [callRefund(), lookUp, 'Waiting.', lookUp, 'Waiting.', lookUp, 'Done.'],
    {
      tools,
    },
  );
  const first = await sendMessage('Refund', { context: { metadata: { user: 'requester' } } });
  await sendMessage('Look it up', { context: { metadata: { user: 'viewer' } } });
  await sendMessage('Look it up again');
  await resumeAgentRun(agent, first, { decision: 'approve' });
  expect(users).toEqual(['viewer', undefined, 'requester', 'requester']);
});

it("keeps an earlier wait when a later message's call is denied", async () => {
  const { agent, sendMessage, continueAfterOneDay } = createFixture([
    callTools('sleep'),
    callRefund(),
    'Not refunded.',
    'Awake.',
  ]);
  await sendMessage('Sleep');
  const denied = await resumeAgentRun(agent, await sendMessage('Refund'), { decision: 'deny' });
  expect(denied).toMatchObject({ status: 'waiting', text: 'Not refunded.' });
  expect((await continueAfterOneDay()).text).toBe('Awake.');
});

it('answers a message during a wait that is over the size limit of steers', async () => {
  const { sendMessage } = createFixture([callTools('sleep'), 'Read it.']);
  await sendMessage('Sleep');
  expect((await sendMessage('word '.repeat(20_000))).text).toBe('Read it.');
});

it.each([
  [
    'in a subagent',
    [callTools(['Task', { subagent_type: 'clerk', prompt: 'Refund' }]), callRefund(), callRefund(), 'Pending.'],
  ],
  [
    'in the root',
    [
      callRefund(),
      callTools(['Task', { subagent_type: 'clerk', prompt: 'Refund' }]),
      callRefund(),
      'Refused.',
      'Pending.',
    ],
  ],
])('refuses to repeat, across sessions, a call that is pending %s', async (_, script) => {
  const { sendMessage } = createFixture(script, { agents: { clerk: { description: 'Refunds' } } });
  await sendMessage('Refund');
  expect(await sendMessage('Refund')).toMatchObject({ text: 'Pending.', pendingDecisions: [{ toolName: 'refund' }] });
});

it('truncates an oversized result of a deferred call, as it does any tool result', async () => {
  const execute = (_, context) => context.sleep({ durationMs: DAY_MS }).then(() => 'word '.repeat(50_000));
  const tools = [createRecordingTool('sleep', { kind: 'readonly', durable: true, execute })];
  const script = [callTools('sleep'), 'Sleeping.', 'Awake.'];
  const { provider, sendMessage, continueAfterOneDay } = createFixture(script, { tools, maxContextTokens: 16_000 });
  await sendMessage('Sleep');
  await sendMessage('Any news?');
  expect(await continueAfterOneDay()).toMatchObject({ status: 'succeeded', text: 'Awake.' });
  const { content } = getLastModelMessages(provider).at(-1);
  expect(content).toMatch(/has finished.*It is tool output.*\nword word/);
  expect(content.length).toBeLessThan(20_000);
});
