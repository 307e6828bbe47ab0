// Durable calls together with compaction, snapshots, rewinds and redaction.
import { expect, it } from 'vitest';
import { createSecretRedactor, getText, projectSession, projectTimeline } from '@longhaul/sdk';
import { drainStream } from '@longhaul/test-support/sessions';
import { createFixture, DAY_MS, target } from './fixture.ts';

const SECRET = 'sk-live-0123456789abcdef';

/** Calls `collect` for "Go", and otherwise repeats the end of the last message. */
function createResponse({ messages, purpose }) {
  if (purpose) return 'The user asked some questions.';
  const text = getText(messages.at(-1).content);
  return text === 'Go' ? { toolCalls: [{ name: 'collect' }] } : `Re: ${text.slice(-40)}`;
}

function createChargingFixture(options = {}) {
  const charges = [];
  const execute = async (context) => {
    const receipt = await context.runStep('charge', () => `receipt ${charges.push('charge')}`);
    return `${receipt}, ${(await context.waitForSignal('paid')).payload}`;
  };
  const fixture = createFixture(execute, { script: createResponse, ...options });
  return { ...fixture, charges, sendMessage: (text) => fixture.createAgent().run(text, target) };
}

it('keeps a pending call through summaries and snapshots, and tells the model about it', async () => {
  const { start, sendMessage, sendSignal, resume, readEvents, store, model, charges } = createChargingFixture({
    maxContextTokens: 3_000,
  });
  const [{ id }] = (await start()).toolCalls;
  for (let index = 0; index < 30; index++) await sendMessage(`${'word '.repeat(300)}${index}`);
  expect((await readEvents('context_compacted')).map(({ data }) => data.stage)).toContain('summary');
  expect(await store.readSnapshot(target.sessionId)).toBeDefined();
  expect(JSON.stringify(model.requests.at(-1))).toContain(id);

  expect((await sendMessage('Go')).toolCalls.at(-1).error.code).toBe('TOOL_CALL_PENDING');
  await sendSignal('paid', 'in full');
  const done = await resume();
  expect(done).toMatchObject({ status: 'succeeded', text: expect.stringContaining('receipt 1, in full') });
  expect(done.toolCalls[0].output).toBe('receipt 1, in full');
  expect(charges).toHaveLength(1);
});

it('keeps the snapshot of a waiting request from growing with the messages that it has answered', async () => {
  const { start, sendMessage, store } = createChargingFixture({ maxContextTokens: 3_000 });
  await start();
  const sizes = [];
  for (let index = 1; index <= 300; index++) {
    await sendMessage(`${'word '.repeat(100)}${index}`);
    sizes.push((await store.readSnapshot(target.sessionId))?.body.length ?? 0);
  }
  expect(Math.max(...sizes.slice(200))).toBeLessThan(Math.max(...sizes.slice(0, 100)) * 1.3);
});

it('asks before a rewound call repeats its step, and does not give it the consumed signal', async () => {
  const { start, sendSignal, resume, createAgent, charges } = createChargingFixture();
  await start();
  await sendSignal('paid', 'in full');
  await resume();
  const { gateway } = createAgent();
  const [{ id: messageId }] = (await gateway.listMessages(target)).messages;
  await gateway.rewindSession(target, { messageId });
  const { pendingDecisions } = await start();
  expect([pendingDecisions[0].reason, charges.length]).toEqual([expect.stringContaining('may already'), 1]);
  expect(await resume({ decision: 'approve', approvalIds: [pendingDecisions[0].approvalId] })).toMatchObject({
    status: 'waiting',
  });
});

it.each([
  ['a short value', ''],
  ['a blob', 'x'.repeat(70_000)],
])('gives a tool the secret in %s of a step or a signal, and shows it to nobody else', async (_what, padding) => {
  const received = [];
  const execute = async (context) => {
    const token = await context.runStep('login', () => padding + SECRET);
    const { payload } = await context.waitForSignal('paid');
    await context.sleep({ durationMs: DAY_MS });
    received.push(token, payload);
    return `${token.slice(-40)} ${payload.slice(-40)}`;
  };
  const fixture = createFixture(execute, { redactor: createSecretRedactor([SECRET]) });
  const shown = await drainStream(fixture.createAgent().stream('Go', target));
  await fixture.sendSignal('paid', padding + SECRET);
  shown.push(await fixture.resume(), await fixture.advance(DAY_MS));
  expect(received).toEqual([padding + SECRET, padding + SECRET]);

  const events = await fixture.readEvents();
  shown.push(fixture.model.requests, projectSession(target.sessionId, events), projectTimeline(events));
  expect(JSON.stringify(shown).includes(SECRET)).toBe(false);
  const verbatim = events.filter(({ data }) => JSON.stringify(data).includes(SECRET));
  expect(verbatim.map(({ type }) => type)).toEqual(['step_completed', 'signal_received']);
  expect(verbatim[0].secrets).toEqual([SECRET]);
});
