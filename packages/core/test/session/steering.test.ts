import { expect, it } from 'vitest';
import { createSession, resumeSession } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  rejectOnAbort,
  sendAndDrain,
  callTools,
  drainStream,
  createLatch,
  getLastModelMessages,
  never,
  filterByType,
  openSession,
  getUserContents,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

it('applies a steer that is sent right after stream()', async () => {
  const { session, model } = await openSession(['Done']);
  const started = await session.send('Refactor');
  const output = session.stream();
  const steer = await session.send('Keep the types', { expectedRequestId: started.requestId });
  const events = await drainStream(output);
  expect(steer).toMatchObject({ status: 'steered', priority: 'next', requestId: started.requestId });
  expect(filterByType(events, 'input_applied')).toMatchObject([{ inputId: steer.inputId, priority: 'next' }]);
  expect(getUserContents(getLastModelMessages(model))).toEqual(['Refactor', 'Keep the types']);
});

it('lets a running tool finish before a `next` steer', async () => {
  const { session, model } = await openSession([callTools('work'), 'Done'], {
    permissionMode: 'yolo',
    tools: [
      createRecordingTool('work', {
        interruptBehavior: 'cancel',
        execute: async () => (await session.send('Also this')).status,
      }),
    ],
  });
  await sendAndDrain(session);
  expect(
    getLastModelMessages(model)
      .map(({ content }) => content)
      .slice(2),
  ).toEqual(['steered', 'Also this']);
});

it('takes another turn for a steer that arrives during the last answer', async () => {
  const held = createLatch();
  const { session } = await openSession([{ text: 'First', until: held.opened }, 'Second']);
  await session.send('Go');
  const events = await drainStream(session.stream(), async (event) => {
    if (event.delta === 'First') held.open(await session.send('More'));
  });
  expect(events.at(-1)).toMatchObject({ subtype: 'success', content: 'Second' });
});

it('interrupts the model for a `now` steer, and never sends the partial text back', async () => {
  const { session, model } = await openSession([{ text: 'Half', until: never }, 'Whole']);
  await session.send('Go');
  let steer;
  const events = await drainStream(session.stream(), async (event) => {
    if (event.delta === 'Half') steer = await session.send('Change course', { priority: 'now' });
  });
  expect(filterByType(events, 'turn_interrupted')).toMatchObject([{ turn: 1, inputId: steer.inputId }]);
  expect(getLastModelMessages(model).map(({ role }) => role)).toEqual(['user', 'user']);
  expect(session.messages[1]).toMatchObject({ partial: true, content: [{ text: 'Half' }] });
});

it('cancels only the tools that allow it for a `now` steer, and answers every call', async () => {
  const [running, finish] = [createLatch(), createLatch()];
  const tools = [
    createRecordingTool('soft', {
      isConcurrencySafe: true,
      interruptBehavior: 'cancel',
      execute: (_, { signal }) => rejectOnAbort(signal),
    }),
    createRecordingTool('firm', { isConcurrencySafe: true, execute: () => (running.open(), finish.opened) }),
    createRecordingTool('waiting'),
  ];
  const { session } = await openSession([callTools('soft', 'firm', 'waiting'), 'Done'], {
    tools,
    permissionMode: 'yolo',
  });
  await session.send('Go');
  const reading = drainStream(session.stream());
  await running.opened;
  await session.send('Stop that', { priority: 'now' });
  finish.open('finished');
  const results = Object.fromEntries(
    filterByType(await reading, 'tool_result').map(({ name, output }) => [name, output]),
  );
  expect(results.firm).toBe('finished');
  expect(results.soft).toMatch(/may have happened/);
  expect(results.waiting).toMatch(/did not run/);
  expect(tools[2].runs).toEqual([]);
});

it('runs `later` inputs as requests of their own, in order, unless they are cancelled', async () => {
  const { session, model } = await openSession(() => 'OK');
  const first = await session.send('one');
  const [two, three] = [
    await session.send('two', { priority: 'later' }),
    await session.send('three', { priority: 'later' }),
  ];
  expect(session.getPendingInputs().map(({ content }) => content)).toEqual(['one', 'two', 'three']);
  expect(await session.cancelInput(two.inputId)).toBe(true);
  await drainStream(session.stream());
  expect(await session.cancelInput(first.inputId)).toBe(false);
  expect(three.status).toBe('queued');
  await drainStream(session.stream());
  expect(getUserContents(getLastModelMessages(model))).toEqual(['one', 'three']);
  await expect(drainStream(session.stream())).rejects.toMatchObject({ code: 'SESSION_NO_PENDING_REQUEST' });
});

it('retargets a steer that its request never reached', async () => {
  const { session, model } = await openSession([{ text: 'Half', until: never }, 'Next']);
  await session.send('Go');
  await drainStream(session.stream(), async (event) => {
    if (event.type !== 'content') return;
    await session.send('Late');
    await session.abort();
  });
  expect(session.getPendingInputs()).toMatchObject([{ content: 'Late', priority: 'later' }]);
  await drainStream(session.stream());
  expect(getUserContents(getLastModelMessages(model))).toEqual(['Go', 'Late']);
});

it('refuses a steer that was meant for another request', async () => {
  const { session } = await openSession(() => 'OK');
  const { requestId } = await session.send('one');
  await drainStream(session.stream());
  expect((await session.send('two', { expectedRequestId: requestId })).status).toBe('started');
  await expect(session.send('three', { expectedRequestId: requestId })).rejects.toMatchObject({
    code: 'SESSION_REQUEST_MISMATCH',
  });
});

it('refuses steers over the limit, reports that in the stream, and continues', async () => {
  const held = createLatch();
  const { session, model } = await openSession([{ text: 'Working', until: held.opened }, 'Done']);
  await session.send('Go');
  let outcomes;
  const events = await drainStream(session.stream(), async (event) => {
    if (event.delta !== 'Working') return;
    const sends = ['x'.repeat(70_000), ...Array.from({ length: 20 }, (_, i) => `steer ${i}`)].map((text) =>
      session.send(text),
    );
    outcomes = (await Promise.allSettled(sends)).map((each) => each.reason?.code ?? 'ok');
    held.open();
  });
  const full = 'SESSION_INPUT_QUEUE_FULL';
  expect(outcomes).toEqual([full, ...Array(8).fill('ok'), ...Array(12).fill(full)]);
  expect(filterByType(events, 'steer_rejected')).toHaveLength(13);
  expect(getUserContents(getLastModelMessages(model))).toHaveLength(9);
});

it('keeps an accepted request and queued inputs for the next process', async () => {
  const options = { model: 'test', storagePath: createTempDirectory() };
  const first = await createSession({ ...options, provider: scriptedModel([]) });
  const { requestId } = await first.send('one', { maxTurns: 3, context: { metadata: { tenant: 7 } } });
  await first.send('two', { priority: 'later' });
  expect((await first.suspendForHandoff()).recoveryPlan.action).toBe('resume_request');

  const seen = [];
  const decideStop = ({ metadata }) => (seen.push(metadata), { action: 'continue' });
  const second = await resumeSession({
    ...options,
    provider: scriptedModel(['A', 'B']),
    sessionId: first.sessionId,
    turnPolicy: { stop: decideStop },
  });
  expect((await drainStream(second.stream())).at(-1)).toMatchObject({ requestId, content: 'A' });
  expect((await drainStream(second.stream())).at(-1)).toMatchObject({ content: 'B' });
  expect(seen).toEqual([{ tenant: 7 }, {}]);
  await second.close();
});

it('merges deltas for a slow reader, and never waits for it', async () => {
  const words = Array.from({ length: 5_000 }, (_, i) => `w${i} `);
  const { session } = await openSession([{ text: words }]);
  await session.send('Go');
  const stream = session.stream();
  await expect.poll(() => session.messages.length).toBe(2);
  const deltas = filterByType(await drainStream(stream), 'content').map(({ delta }) => delta);
  expect(deltas.join('')).toBe(words.join(''));
  expect(deltas.length).toBeLessThan(100);
});

it('refuses a steer whose guardrail the running request does not have', async () => {
  const { session } = await openSession([]);
  const guardrails = [{ name: 'polite', stage: 'input', evaluate: () => ({ action: 'allow' }) }];
  await session.send('Go');
  await expect(session.send('And this', { guardrails })).rejects.toMatchObject({ code: 'INPUT_INVALID' });
});
