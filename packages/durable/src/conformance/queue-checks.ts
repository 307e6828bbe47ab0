import assert from 'node:assert/strict';
import { createDeferred } from '@longhaul/core/internal';
import { type ClaimedSession, WAKE_TOPIC, WORK_TOPIC, type WorkQueue } from '../ports/work-queue.ts';
import {
  createLeaseRequest,
  type Checks,
  FIRST_APPEND,
  createInputCommand,
  type LeasedStore,
  assertRejectsWithCode,
  createSampleEvents,
} from './fixtures.ts';

type Store = LeasedStore & WorkQueue;

const TARGET = { sessionId: 'a', agentId: 'x' };
const RUNNABLE = { agentId: 'x', status: 'running', runnable: true } as const;

function claimAs(store: Store, ownerId: string, limit = 10): Promise<ClaimedSession[]> {
  return store.claimSessions({ ...createLeaseRequest(ownerId), agentIds: ['x'], limit });
}

async function receiveMessage(
  store: Store,
  topic: string,
  trigger: () => Promise<unknown>,
): Promise<string | undefined> {
  const received = createDeferred<string | undefined>();
  const stop = await store.listenForMessages(topic, (message) => received.resolve(message));
  await trigger();
  return received.promise.finally(stop);
}

export const queueChecks: Checks<Store> = {
  async 'offers a sleeping session before its wakeAt when a signal arrives'(store) {
    const summary = { agentId: 'x', status: 'waiting', runnable: false, wakeAt: Date.now() + 60_000 } as const;
    await store.append('a', createSampleEvents(0, 1), { ...FIRST_APPEND, summary });
    const request = { ...createLeaseRequest('one'), agentIds: ['x'], limit: 1, now: Date.now() };
    assert.deepEqual(await store.claimSessions(request), []);
    const signal = { type: 'signal', commandId: 'c', name: 'paid', payload: { amount: 5 } } as const;
    await store.postCommand({ sessionId: 'a' }, signal);
    assert.deepEqual((await store.claimSessions(request))[0]?.commands, [signal]);
  },

  async 'keeps a signal that comes first, and offers its session once an input starts it'(store) {
    const signal = { type: 'signal', commandId: 'c', name: 'paid' } as const;
    const input = { type: 'input', commandId: 'd', inputId: 'i', content: 'Go' } as const;
    await store.postCommand(TARGET, signal);
    assert.deepEqual(await claimAs(store, 'one'), []);
    await store.postCommand({ ...TARGET, tenantId: 't' }, input);
    assert.deepEqual((await claimAs(store, 'one'))[0]?.commands, [signal, { ...input, tenantId: 't' }]);
    await store.postCommand({ sessionId: 'b', tenantId: 't' }, signal);
    const otherTenant = { sessionId: 'b', agentId: 'x', tenantId: 'u' };
    await assert.rejects(store.postCommand(otherTenant, input), { code: 'SESSION_NOT_FOUND' });
  },

  async 'offers a waiting session from its wakeAt on, until an append clears it'(store) {
    const claimAt = (now: number): Promise<ClaimedSession[]> =>
      store.claimSessions({ ...createLeaseRequest('one'), agentIds: ['x'], limit: 10, now });
    const summary = { agentId: 'x', status: 'waiting', runnable: false } as const;
    await store.append('a', createSampleEvents(0, 1), { ...FIRST_APPEND, summary: { ...summary, wakeAt: 5_000 } });
    assert.deepEqual(await claimAt(4_999), []);
    if (store.getNextWakeAt) {
      const times = [
        store.getNextWakeAt(['x'], 4_999),
        store.getNextWakeAt(['x'], 5_000),
        store.getNextWakeAt(['y'], 0),
      ];
      assert.deepEqual(await Promise.all(times), [5_000, undefined, undefined]);
    }
    const [first] = await claimAt(5_000);
    assert.equal(first?.lease.sessionId, 'a');
    assert.equal(await receiveMessage(store, WAKE_TOPIC, () => store.releaseExecutionLease(first.lease)), '5000');
    const [second] = await claimAt(5_000);
    assert.ok(second);
    await store.append('a', createSampleEvents(1, 1), {
      expectedLastSequence: 1,
      executionFence: second.lease,
      summary,
    });
    await store.releaseExecutionLease(second.lease);
    assert.deepEqual(await claimAt(10_000), []);
  },

  async 'keeps commands in order, and one for each id'(store) {
    const commands = [createInputCommand('c2', 'a\0b \ud800'), createInputCommand('c1'), createInputCommand('c3')];
    for (const command of [...commands, createInputCommand('c2', 'again')]) await store.postCommand(TARGET, command);
    assert.deepEqual(await store.readCommands(['a', 'b']), new Map([['a', commands]]));
    assert.deepEqual((await claimAs(store, 'one'))[0]?.commands, commands);
  },

  async 'removes a command only with the append that logs it'(store) {
    for (const id of ['c1', 'c2', 'c3']) await store.postCommand(TARGET, createInputCommand(id));
    const stale = store.append('a', createSampleEvents(1, 1, { commandId: 'c2' }), { expectedLastSequence: 1 });
    await assertRejectsWithCode(stale, 'DURABLE_SEQUENCE_CONFLICT');
    await store.append('a', createSampleEvents(0, 1, { commandId: 'c1' }), FIRST_APPEND);
    await store.discardCommands('a', ['c3']);
    assert.deepEqual((await store.readCommands(['a'])).get('a'), [createInputCommand('c2')]);
  },

  async 'refuses a command for no session, another agent or a subagent'(store) {
    await assertRejectsWithCode(store.postCommand(TARGET, { type: 'abort', commandId: 'c' }), 'SESSION_NOT_FOUND');
    await assertRejectsWithCode(store.postCommand({ sessionId: 'a' }, createInputCommand('c')), 'SESSION_NOT_FOUND');
    await store.postCommand(TARGET, createInputCommand('c1'));
    await store.postCommand({ sessionId: 'a' }, { type: 'abort', commandId: 'c2' });
    await assertRejectsWithCode(
      store.postCommand({ ...TARGET, agentId: 'y' }, createInputCommand('c3')),
      'INPUT_INVALID',
    );
    await store.append('child', createSampleEvents(0, 1), {
      ...FIRST_APPEND,
      summary: { ...RUNNABLE, parentSessionId: 'a' },
    });
    await assertRejectsWithCode(store.postCommand({ sessionId: 'child' }, createInputCommand('c4')), 'INPUT_INVALID');
  },

  async 'offers only the unleased root sessions of these agents that have work'(store) {
    const summaries = {
      runnable: RUNNABLE,
      held: RUNNABLE,
      foreign: { ...RUNNABLE, agentId: 'y' },
      child: { ...RUNNABLE, parentSessionId: 'runnable' },
      suspended: { ...RUNNABLE, status: 'suspended', runnable: false },
    } as const;
    for (const [id, summary] of Object.entries(summaries))
      await store.append(id, createSampleEvents(0, 1), { ...FIRST_APPEND, summary });
    await store.acquireExecutionLease('held', createLeaseRequest('other'));
    await store.postCommand(TARGET, createInputCommand('c1'));
    assert.deepEqual((await claimAs(store, 'one')).map(({ lease }) => lease.sessionId).sort(), ['a', 'runnable']);
    assert.deepEqual(await claimAs(store, 'two'), []);
  },

  async 'offers a session only to a worker that reads its format'(store) {
    await store.append('a', createSampleEvents(0, 1), { ...FIRST_APPEND, summary: { ...RUNNABLE, format: 3 } });
    const request = { ...createLeaseRequest('one'), agentIds: ['x'], limit: 1 };
    assert.deepEqual(await store.claimSessions({ ...request, maxFormat: 2 }), []);
    assert.equal((await store.claimSessions({ ...request, maxFormat: 3 })).length, 1);
  },

  async 'never gives one session to two workers that claim at once'(store) {
    for (let n = 0; n < 12; n++) await store.postCommand({ ...TARGET, sessionId: `s${n}` }, createInputCommand('c'));
    const claims = await Promise.all(['one', 'two', 'three', 'four'].map((owner) => claimAs(store, owner, 5)));
    const ids = claims.flat().map(({ lease }) => lease.sessionId);
    assert.ok(claims.every((sessions) => sessions.length <= 5));
    assert.deepEqual([ids.length, new Set(ids).size], [12, 12]);
  },

  async 'wakes workers for a command, and for a release that leaves work'(store) {
    assert.equal(
      await receiveMessage(store, WORK_TOPIC, () => store.postCommand(TARGET, createInputCommand('c1'))),
      'a',
    );
    const lease = await store.acquireExecutionLease('a', createLeaseRequest('one'));
    assert.equal(await receiveMessage(store, WORK_TOPIC, () => store.releaseExecutionLease(lease)), 'a');
  },

  async 'delivers a message to the listeners of its topic only'(store) {
    const publishMessages = (): Promise<void> =>
      store.publishMessage('other', 'no').then(() => store.publishMessage("it's/é", 'yes'));
    assert.equal(await receiveMessage(store, "it's/é", publishMessages), 'yes');
  },
};
