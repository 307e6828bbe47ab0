import { describe, expect, it } from 'vitest';
import { forkSession, prompt, resumeAgentRun, resumeSession } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { openFleet, STORE_KINDS } from './fixture.ts';

const OWN = { agentId: 'support', sessionId: 'order-7', tenantId: 'acme' };
const OTHER = { ...OWN, tenantId: 'globex' };
const SCOPE = { tenantId: OTHER.tenantId };
const SCHEDULE = { id: 'daily', agentId: 'support', cron: '0 0 1 1 *', input: 'Report' };
const NOT_FOUND = { code: 'SESSION_NOT_FOUND' };

const readFirst = (iterable) => iterable[Symbol.asyncIterator]().next();
const expectNotFound = (call) => expect(call).rejects.toMatchObject(NOT_FOUND);
const expectResult = (call, expected) => expect(call).resolves.toEqual(expected);
const expectNoSchedule = (call) => expect(call).rejects.toMatchObject({ code: 'SCHEDULE_NOT_FOUND' });

const GATEWAY_CHECKS = {
  send: (gateway) => expectNotFound(gateway.send(OTHER, 'Hello', { title: 'Changed' })),
  decide: (gateway, { approvalIds }) => expectNotFound(gateway.decide(OTHER, { decision: 'approve', approvalIds })),
  cancelInput: (gateway) => expectNotFound(gateway.cancelInput(OTHER, 'first')),
  rewindSession: (gateway) => expectNotFound(gateway.rewindSession(OTHER, { messageId: 'first' })),
  importSession: (gateway) => expectNotFound(gateway.importSession(OTHER, [{ id: 'm', role: 'user', content: 'Hi' }])),
  sendSignal: (gateway) => expectNotFound(gateway.sendSignal(OTHER, 'paid')),
  abort: (gateway) => expectNotFound(gateway.abort(OTHER)),
  retryRequest: (gateway) => expectNotFound(gateway.retryRequest(OTHER)),
  watch: (gateway) => expectNotFound(readFirst(gateway.watch(OTHER))),
  listMessages: (gateway) => expectNotFound(gateway.listMessages(OTHER)),
};

const CLIENT_CHECKS = {
  ...GATEWAY_CHECKS,
  result: (client, { receipt }) => expectNotFound(client.result({ ...receipt, ...SCOPE })),
  reconcile: (client) =>
    expectNotFound(client.reconcile(OTHER, { toolAttemptId: 'a', outcome: { status: 'cancelled' } })),
  unblock: (client) => expectNotFound(client.unblock(OTHER)),
  delete: (client) => expectNotFound(client.delete(OTHER)),
  list: (client) => expectResult(client.list({ ...SCOPE, sessionIds: [OWN.sessionId], includeSubagents: true }), []),
  search: (client) => expectResult(client.search('refund', SCOPE), []),
  getUsage: (client) => expectResult(client.getUsage(SCOPE), []),
  getStats: async (client) =>
    expect(await client.getStats(SCOPE)).toMatchObject({ agents: [], workers: [], suspended: 0 }),
  listDecisions: (client) => expectResult(client.listDecisions(SCOPE), []),
  deleteTenant: (client) => expectResult(client.deleteTenant(OTHER.tenantId), { sessionCount: 0, scheduleCount: 0 }),
  upsertSchedule: (client) =>
    expect(client.upsertSchedule({ ...SCHEDULE, ...SCOPE })).rejects.toMatchObject({ code: 'INPUT_INVALID' }),
  listSchedules: (client) => expectResult(client.listSchedules(SCOPE), []),
  pauseSchedule: (client) => expectNoSchedule(client.pauseSchedule(SCHEDULE.id, SCOPE)),
  resumeSchedule: (client) => expectNoSchedule(client.resumeSchedule(SCHEDULE.id, SCOPE)),
  triggerSchedule: (client) => expectNoSchedule(client.triggerSchedule(SCHEDULE.id, SCOPE)),
  deleteSchedule: (client) => expectResult(client.deleteSchedule(SCHEDULE.id, SCOPE), false),
};

/** The client methods that access no tenant's data. */
const UNSCOPED_METHODS = ['close'];

describe.each(STORE_KINDS)('another tenant, on %s', (kind) => {
  /** Leaves a session that waits for an approval, and a schedule. `readAll` returns everything that their tenant has. */
  async function seedTenant() {
    const fleet = await openFleet(kind);
    const { client, worker, store } = fleet;
    await worker.start();
    const receipt = await client.send(OWN, 'Refund 7', { inputId: 'first', title: 'Order 7' });
    const { pendingDecisions } = await client.result(receipt);
    await worker.stop();
    await client.upsertSchedule({ ...SCHEDULE, tenantId: OWN.tenantId });
    const scope = { tenantId: OWN.tenantId };
    const readAll = () =>
      Promise.all([
        client.list(scope),
        client.listSchedules(scope),
        client.listDecisions(scope),
        store.read(OWN.sessionId),
      ]);
    const before = await readAll();
    expect(before.slice(0, 3).map((rows) => rows.length)).toEqual([1, 1, 1]);
    const assertUnchanged = async () => expect(await readAll()).toEqual(before);
    return { ...fleet, receipt, approvalIds: pendingDecisions.map(({ approvalId }) => approvalId), assertUnchanged };
  }

  it('gets nothing from any method of a client', async () => {
    const seeded = await seedTenant();
    expect(Object.keys(seeded.client).sort()).toEqual([...Object.keys(CLIENT_CHECKS), ...UNSCOPED_METHODS].sort());
    for (const checkMethod of Object.values(CLIENT_CHECKS)) await checkMethod(seeded.client, seeded);
    await seeded.assertUnchanged();
  });

  it.each(['stored', 'open in this process', 'leased elsewhere'])(
    'gets nothing from an agent while the session is %s',
    async (state) => {
      const seeded = await seedTenant();
      const { agent, store } = seeded;
      const { sessionId } = OWN;
      if (state === 'open in this process') await agent.resumeSession(sessionId, { tenantId: OWN.tenantId });
      if (state === 'leased elsewhere')
        await store.acquireExecutionLease(sessionId, { ownerId: 'o', leaseId: 'l', ttlMs: 60_000 });
      expect(Object.keys(agent.gateway).sort()).toEqual(Object.keys(GATEWAY_CHECKS).sort());
      for (const checkMethod of Object.values(GATEWAY_CHECKS)) await checkMethod(agent.gateway, seeded);
      const options = {
        id: 'support',
        provider: scriptedModel([]),
        model: 'm',
        durableEventStore: store,
        sessionId,
        ...SCOPE,
      };
      await expectNotFound(agent.run('Hello', { sessionId, ...SCOPE }));
      await expectNotFound(readFirst(agent.stream('Hello', { sessionId, ...SCOPE })));
      await expectNotFound(agent.createSession({ sessionId, ...SCOPE }));
      await expectNotFound(agent.resumeSession(sessionId, SCOPE));
      await expectNotFound(resumeAgentRun(agent, OTHER, { action: 'abort' }));
      await expectNotFound(resumeSession(options));
      await expectNotFound(forkSession(options));
      await expectNotFound(prompt('Hello', options));
      await seeded.assertUnchanged();
    },
  );

  it('cannot take a session that has only an inbox, and its watch ends when the session starts', async () => {
    const { client, agent, worker } = await openFleet(kind);
    const watches = [client, agent.gateway].map((gateway) => gateway.watch(OTHER)[Symbol.asyncIterator]());
    for (const watch of watches) expect((await watch.next()).value.snapshot.messages).toEqual([]);
    const receipt = await client.send(OWN, 'Hello');
    await expectNotFound(client.send(OTHER, 'Hello'));
    await expectNotFound(client.delete(OTHER));
    await expectNotFound(agent.run('Hello', { sessionId: OWN.sessionId, ...SCOPE }));
    await worker.start();
    expect(await client.result(receipt)).toMatchObject({ status: 'succeeded', tenantId: OWN.tenantId });
    for (const watch of watches) await expectNotFound(watch.next());
  });

  it('cannot use a session that has no tenant, or schedule an input for a session of another', async () => {
    const { client, agent } = await openFleet(kind);
    await agent.run('Hello', { sessionId: OWN.sessionId });
    await expectNotFound(client.send(OTHER, 'Hello'));
    await expectNotFound(client.listMessages(OTHER));
    await client.upsertSchedule({ ...SCHEDULE, sessionId: OWN.sessionId, ...SCOPE });
    await expectNotFound(client.triggerSchedule(SCHEDULE.id, SCOPE));
  });

  it('loses a race for a new session id, and leaves no message in it', async () => {
    const { client, agent, worker } = await openFleet(kind);
    await worker.start();
    const senders = [
      async (target) => client.result(await client.send(target, target.tenantId)),
      ({ sessionId, tenantId }) => agent.run(tenantId, { sessionId, tenantId }),
    ];
    for (let index = 0; index < 12; index++) {
      const sessionId = `race-${index}`;
      const outcomes = await Promise.allSettled(
        [OWN, OTHER].map((target, side) => senders[(index >> side) & 1]({ ...target, sessionId })),
      );
      expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['SESSION_NOT_FOUND']);
      const [{ tenantId }] = await client.list({ sessionIds: [sessionId] });
      const { messages } = await client.listMessages({ sessionId, tenantId });
      expect(messages.filter(({ role }) => role === 'user').map(({ content }) => content)).toEqual([tenantId]);
    }
  });
});

it.each([
  ['tenantId', { tenantId: '' }],
  ['tenantId', { tenantId: null }],
  ['tenantId', { tenantId: 7 }],
  ['tenantId', { tenantId: 'a\0' }],
  ['tenantId', { tenantId: 'a'.repeat(257) }],
  ['title', { title: 7 }],
  ['title', { title: 'a'.repeat(1_001) }],
  ['metadata', { metadata: 'plan' }],
  ['metadata', { metadata: ['plan'] }],
  ['metadata', { metadata: new Map() }],
  ['metadata', { metadata: { at: new Date() } }],
  ['metadata', { metadata: { nested: { count: 1n } } }],
  ['metadata', { metadata: { count: NaN } }],
  ['metadata', { metadata: { note: 'a'.repeat(20_000) } }],
  ['metadata', { metadata: { list: Array(1_000_000).fill(0) } }],
  ['metadata', { metadata: Object.fromEntries(Array.from({ length: 65 }, (_, index) => [index, 0])) }],
])('rejects an invalid %s by name, and stores nothing (%#)', async (name, attributes) => {
  const { client, agent } = await openFleet('memory');
  const { tenantId, ...labels } = attributes;
  const expected = { code: 'INPUT_INVALID', message: expect.stringContaining(`"${name}"`) };
  for (const gateway of [client, agent.gateway])
    await expect(gateway.send({ ...OWN, tenantId }, 'Hi', labels)).rejects.toMatchObject(expected);
  await expect(agent.run('Hi', attributes)).rejects.toMatchObject(expected);
  await expect(agent.createSession(attributes)).rejects.toMatchObject(expected);
  await expect(client.upsertSchedule({ ...SCHEDULE, ...attributes })).rejects.toMatchObject(expected);
  expect(await client.list()).toEqual([]);
});

it.each(['tenantID', 'tenantid', 'tenant_id'])(
  'rejects a target with the key %s, which would reach every tenant',
  async (key) => {
    const { client, agent } = await openFleet('memory');
    const target = { agentId: OWN.agentId, sessionId: OWN.sessionId, [key]: OTHER.tenantId };
    const calls = [client, agent.gateway].flatMap((gateway) => [
      () => gateway.send(target, 'Hi'),
      () => gateway.abort(target),
      () => gateway.listMessages(target),
      () => readFirst(gateway.watch(target)),
    ]);
    calls.push(
      () => client.delete(target),
      () => client.result({ ...target, commandId: 'first' }),
      () => resumeAgentRun(agent, target, { action: 'continue' }),
    );
    for (const call of calls) await expect(async () => call()).rejects.toThrow(`"${key}" is not read`);
  },
);
