import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { createAgent, MemoryDurableEventStore, projectSession } from '@longhaul/sdk';
import {
  rejectOnAbort,
  callTools,
  drainStream,
  filterByType,
  getUserContents,
  startStrictServer,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const RUNS = Number(process.env.LONGHAUL_PROPERTY_RUNS ?? 150);
const EXPECTED = /^(SESSION_(INPUT_QUEUE_FULL|NO_PENDING_REQUEST|CLOSED|BUSY)|DECISION_(UNKNOWN|CONFLICT))$/;
const ACTIONS = [
  'next',
  'next',
  'now',
  'later',
  'stream',
  'stream',
  'stream',
  'cancel',
  'allow',
  'reject',
  'deny',
  'abort',
  'fork',
  'close',
];
const ROUNDS = [
  callTools('look', 'pay'),
  callTools('slow', 'look'),
  'Done',
  callTools('pay', 'pay'),
  callTools(['Task', { subagent_type: 'helper', prompt: 'Help' }]),
  'Done',
];

const waitForTicks = async (count) => {
  for (let left = count; left > 0; left--) await new Promise((resolve) => setImmediate(resolve));
};
const copyThroughJson = (value) => JSON.parse(JSON.stringify(value));
function ignoreExpectedError(error) {
  if (!EXPECTED.test(error.code)) throw error;
}

it('keeps its invariants however send, steer, cancel, decide, abort, fork and close interleave', async () => {
  let offset = 0;
  const server = await startStrictServer(
    ({ messages, system }) => {
      const step = messages.filter(({ role }) => role === 'assistant').length;
      return system.startsWith('child')
        ? step === 0
          ? callTools('pay')
          : 'Helped'
        : ROUNDS[(step + offset) % ROUNDS.length];
    },
    { record: false },
  );

  const step = fc.record({ action: fc.constantFrom(...ACTIONS), pause: fc.nat(12), waits: fc.boolean() });
  const scenario = fc.tuple(
    fc.array(step, { minLength: 5, maxLength: 40, size: 'max' }),
    fc.nat(5),
    fc.constantFrom('anthropic', 'responses', 'chat'),
  );
  const property = fc.asyncProperty(scenario, async ([steps, firstRound, wire]) => {
    offset = firstRound;
    const store = new MemoryDurableEventStore();
    const append = store.append.bind(store);
    store.append = (...parameters) => waitForTicks(1).then(() => append(...parameters));
    const paid = [];
    const tools = [
      createRecordingTool('look', { kind: 'readonly' }),
      createRecordingTool('slow', {
        kind: 'readonly',
        interruptBehavior: 'cancel',
        execute: (_, { signal }) => Promise.race([waitForTicks(8), rejectOnAbort(signal)]),
      }),
      createRecordingTool('pay', { execute: (_, { idempotencyKey }) => (paid.push(idempotencyKey), waitForTicks(2)) }),
    ];
    const agents = { helper: { description: 'Helps', systemPrompt: 'child' } };
    const agent = createAgent({ provider: server.config(wire), model: 'm', tools, agents, durableEventStore: store });
    let session = await agent.createSession({ sessionId: 's' });
    const [accepted, cancelled, ends] = [new Map<string, string>(), new Set(), []];
    const work: Promise<unknown>[] = [];

    const createSendAction = (priority) => async (text) =>
      accepted.set((await session.send(text, { priority })).inputId, text);
    const createAnswerAction = (outcome) => () => {
      const [pending] = session.getPendingDecisions();
      return pending && session.decide({ decisions: [{ approvalId: pending.approvalId, outcome }] });
    };
    const getOpenIds = () => {
      const ids = session.getPendingDecisions().map(({ approvalId }) => approvalId);
      return ids.length > 0 ? ids : undefined;
    };
    const actions = {
      next: createSendAction('next'),
      now: createSendAction('now'),
      later: createSendAction('later'),
      stream: async () => ends.push((await drainStream(session.stream())).at(-1)),
      async cancel() {
        const input = session.getPendingInputs().at(-1);
        if (input && (await session.cancelInput(input.inputId))) cancelled.add(input.inputId);
      },
      allow: createAnswerAction('allow_once'),
      reject: createAnswerAction('reject_once'),
      deny: () => session.decide({ decision: 'deny', approvalIds: getOpenIds() }),
      abort: () => session.abort(),
      async fork() {
        const fork = await session.fork();
        await fork.send('In the fork');
        expect((await drainStream(fork.stream())).at(-1).type).toBe('result');
        await fork.close();
      },
      async close() {
        await session.close();
        session = await agent.resumeSession('s');
      },
    };

    for (const [index, { action, pause, waits }] of steps.entries()) {
      const done = Promise.resolve(actions[action](`input ${index}`)).catch(ignoreExpectedError);
      work.push(done);
      done.catch(() => {});
      if (action === 'close' || waits) await done;
      await waitForTicks(pause);
    }
    await Promise.all(work);
    for (let left = 500; session.getDurableProjection().status !== 'idle'; left--) {
      expect(left).toBeGreaterThan(0);
      if (getOpenIds()) await session.decide({ decision: 'approve', approvalIds: getOpenIds() });
      await actions.stream();
    }

    const events = await store.read('s');
    expect(copyThroughJson(projectSession('s', events))).toEqual(copyThroughJson(session.getDurableProjection()));
    await session.close();

    const terminal = events.filter(({ type }) => /^request_(completed|stopped|failed|interrupted)$/.test(type));
    expect(terminal.map(({ requestId }) => requestId)).toEqual(
      filterByType(events, 'request_accepted').map(({ requestId }) => requestId),
    );
    expect(
      terminal.flatMap(({ data }) => data.error?.code ?? []).filter((code) => code !== 'ABORTED' && code !== 'DENIED'),
    ).toEqual([]);
    const reportedIds = ends.filter(({ subtype }) => subtype !== 'suspended').map(({ requestId }) => requestId);
    expect(reportedIds).toEqual([...new Set(reportedIds)]);

    // An input is in the conversation once, unless it was cancelled, or its own request was aborted before it began.
    const dropped = new Set(filterByType(events, 'input_dropped').map(({ data }) => data.inputId));
    const firstInputIds = filterByType(events, 'request_accepted').map(({ data }) => data.inputId);
    expect(firstInputIds).toEqual(expect.arrayContaining([...dropped]));
    const kept = [...accepted].filter(([id]) => !cancelled.has(id) && !dropped.has(id)).map(([, text]) => text);
    expect(getUserContents(session.messages).toSorted()).toEqual(kept.toSorted());
    expect([paid, server.refusals]).toEqual([[...new Set(paid)], []]);
  });
  await fc.assert(property, { seed: Number(process.env.LONGHAUL_SEED ?? 20270102), numRuns: RUNS, endOnFailure: true });
}, 600_000);
