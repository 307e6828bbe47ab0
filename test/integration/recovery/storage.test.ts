import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  createAgent,
  createClient,
  createSecretRedactor,
  createWorker,
  MemoryDurableEventStore,
  resumeSession,
  SdkError,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  sendAndDrain,
  callTools,
  drainStream,
  createLatch,
  never,
  filterByType,
  openSession,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

describe('the storage options', () => {
  it('write nothing under storagePath when persistSession is false, or when a store is given', async () => {
    const [storagePath, store] = [createTempDirectory(), new MemoryDurableEventStore()];
    const inMemory = await openSession(['Hi'], { storagePath, persistSession: false });
    const stored = await openSession(['Hi'], { storagePath, persistSession: false, durableEventStore: store });
    const both = await openSession(['Hi'], {
      storagePath,
      durableEventStore: store,
      durableExecutionLeaseStore: store,
    });
    for (const { session } of [inMemory, stored, both]) await sendAndDrain(session);
    expect(readdirSync(storagePath)).toEqual([]);
    expect([inMemory, stored, both].map(({ session }) => session.getDurableRecoveryPlan()?.action)).toEqual([
      undefined,
      'none',
      'none',
    ]);
  });

  it('refuse leases from another store than the events', async () => {
    const [durableEventStore, durableExecutionLeaseStore] = [
      new MemoryDurableEventStore(),
      new MemoryDurableEventStore(),
    ];
    await expect(openSession([], { durableEventStore, durableExecutionLeaseStore })).rejects.toMatchObject({
      code: 'CONFIG_INVALID',
    });
  });

  it('name a log that cannot be read', async () => {
    const storagePath = createTempDirectory();
    mkdirSync(join(storagePath, 'sessions', 's.jsonl'), { recursive: true });
    const resuming = resumeSession({ sessionId: 's', provider: scriptedModel([]), model: 'm', storagePath });
    await expect(resuming).rejects.toMatchObject({ code: 'SESSION_JSONL_READ_FAILED' });
  });
});

it('commits each fact before it is acted on or reported, and links the end to the last boundary', async () => {
  const store = new MemoryDurableEventStore();
  const stored = [];
  const append = store.append.bind(store);
  store.append = (id, events, options) => append(id, events, options).then((head) => (stored.push(...events), head));
  const seen = [];
  const recordLastStoredType = () => void seen.push(stored.at(-1).type);
  const { session } = await openSession([() => (recordLastStoredType(), callTools('pay')), 'Done'], {
    durableEventStore: store,
    permissionMode: 'yolo',
    tools: [createRecordingTool('pay', { execute: recordLastStoredType })],
    hooks: { UserPromptSubmit: [recordLastStoredType] },
  });
  await session.send('Go');
  recordLastStoredType();
  const facts = {
    turn_start: 'turn_started',
    tool_use: 'tool_scheduled',
    tool_result: 'tool_completed',
    result: 'request_completed',
  };
  await drainStream(session.stream(), ({ type }) => {
    if (facts[type]) expect(stored.map((event) => event.type)).toContain(facts[type]);
  });
  expect(seen).toEqual(['request_accepted', 'input_applied', 'model_request_started', 'tool_started']);
  expect(stored.at(-1).causationEventId).toBe(filterByType(stored, 'turn_completed').at(-1).eventId);
  expect(filterByType(stored, 'tool_scheduled')[0].modelAttemptId).toBe(
    filterByType(stored, 'model_request_started')[0].modelAttemptId,
  );

  const replayed = [];
  for await (const message of await session.subscribeDurableEvents({ after: 1 })) {
    if (message.type === 'caught_up') break;
    replayed.push(message.event.eventId);
  }
  expect(replayed).toEqual(stored.slice(1).map(({ eventId }) => eventId));
});

it('rejects abort() when the end of the request cannot be stored, and starts no other', async () => {
  const store = new MemoryDurableEventStore();
  const { session } = await openSession([{ text: 'Half', until: never }], { durableEventStore: store });
  await session.send('Go');
  const events = session.stream();
  while ((await events.next()).value.type !== 'content');
  store.append = () => Promise.reject(new SdkError('DURABLE_SEQUENCE_CONFLICT', 'Another writer appended to the log.'));
  const failure = { code: 'DURABLE_SEQUENCE_CONFLICT' };
  await expect(session.abort()).rejects.toMatchObject(failure);
  await expect(events.next()).rejects.toMatchObject(failure);
  await expect(session.send('Next')).rejects.toMatchObject(failure);
});

it('cannot cancel an input that the loop has claimed', async () => {
  const [entered, release] = [createLatch(), createLatch()];
  const { session } = await openSession(['Hi'], {
    hooks: { UserPromptSubmit: [() => (entered.open(), release.opened)] },
  });
  const { inputId } = await session.send('Go');
  const events = drainStream(session.stream());
  await entered.opened;
  expect(await session.cancelInput(inputId)).toBe(false);
  release.open();
  expect((await events).at(-1).subtype).toBe('success');
});

it("has released the lease when an agent's stream emits its last event", async () => {
  const options = { provider: scriptedModel([callTools('pay')]), model: 'm', tools: [createRecordingTool('pay')] };
  const store = new MemoryDurableEventStore();
  const release = store.releaseExecutionLease.bind(store);
  let released = false;
  store.releaseExecutionLease = (...parameters) => release(...parameters).then(() => void (released = true));
  await drainStream(createAgent({ ...options, durableEventStore: store }).stream('Go'), ({ type }) => {
    if (type === 'result') expect(released).toBe(true);
  });
});

it("redacts the result that an operator gives a worker, as it does a tool's own", async () => {
  const [store, started, secret] = [new MemoryDurableEventStore(), createLatch(), 'sk-operator-secret'];
  const agent = createAgent({
    id: 'a',
    provider: scriptedModel([callTools('pay'), 'Done']),
    model: 'm',
    permissionMode: 'yolo',
    tools: [createRecordingTool('pay', { execute: () => (started.open(), never) })],
    redactor: createSecretRedactor([secret]),
    durableEventStore: store,
  });
  const session = await agent.createSession({ sessionId: 's' });
  await session.send('Go');
  const events = drainStream(session.stream());
  await started.opened;
  const { recoveryPlan } = await session.suspendForHandoff({ timeoutMs: 0 });
  await events;

  const [client, worker] = [createClient({ store }), createWorker({ store, agents: [agent] })];
  const [{ toolAttemptId }] = recoveryPlan.unknownToolAttempts;
  const outcome = { status: 'completed', result: `Paid with ${secret}` };
  const receipt = await client.reconcile({ sessionId: 's' }, { toolAttemptId, outcome });
  await worker.start();
  const { toolCalls } = await client.result(receipt);
  await Promise.all([worker.stop(), client.close()]);
  expect(toolCalls[0].output).toBe('Paid with [REDACTED]');
});
