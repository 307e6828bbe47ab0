import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { describe, expect, it, vi } from 'vitest';
import { createLatch, STORE_KINDS, startFleet, createSupportAgent, TARGET, waitUntil } from './fleet.ts';

function stallEventLoop(durationMs) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, durationMs);
}

describe.each(STORE_KINDS)('on the %s store', (kind) => {
  it('applies the timeout of a second stop(), and never extends it', async () => {
    const { client, store, startWorker } = await startFleet(kind);
    const tool = createLatch();
    const worker = await startWorker(createSupportAgent({ execute: tool.pass }));
    await client.send(TARGET, 'Refund order 7');
    await tool.reached;
    const firstStop = worker.stop();
    await store.getHeadSequence(TARGET.sessionId);
    await Promise.all([firstStop, worker.stop({ timeoutMs: 10 }), worker.stop({ timeoutMs: 600_000 })]);
    expect([worker.status().state, await store.getExecutionLease(TARGET.sessionId)]).toEqual(['stopped', null]);
  });

  it.each([
    ['deleted', () => {}, 'SESSION_NOT_FOUND'],
    ['deleted and started again', (client) => client.send(TARGET, 'Another message'), 'SESSION_NOT_FOUND'],
  ])('rejects result() when its unclaimed session is %s', async (_, afterDeletion, code) => {
    const { client, store } = await startFleet(kind);
    const result = client.result(await client.send(TARGET, 'Hello')).catch((error) => error);
    for (let count = 0; count < 10; count++) await store.getHeadSequence(TARGET.sessionId);
    await client.delete(TARGET);
    await afterDeletion(client);
    expect(await result).toMatchObject({ code });
  });

  it("keeps the results of all a worker's sessions when one tool stalls it for longer than the lease", async () => {
    const { client, logger, startWorker } = await startFleet(kind);
    const sessionIds = ['a', 'b', 'c', 'd'];
    const stallEnded = Promise.withResolvers();
    const execute = vi.fn(async () => {
      if (execute.mock.calls.length < sessionIds.length) return stallEnded.promise;
      stallEventLoop(2_000);
      setTimeout(() => stallEnded.resolve('paid'), 20);
      return 'paid';
    });
    await startWorker(createSupportAgent({ execute }), { executionLease: { ttlMs: 1_500 }, pollIntervalMs: 10 });
    const results = await Promise.all(
      sessionIds.map(async (sessionId) => client.result(await client.send({ ...TARGET, sessionId }, 'Refund'))),
    );
    expect(results.map(({ text }) => text)).toEqual(sessionIds.map(() => 'Result: paid'));
    expect([execute.mock.calls.length, logger.error.mock.calls]).toEqual([sessionIds.length, []]);
  });
});

it('reports a failed claim even though its retry succeeds', async () => {
  const { store, logger, startWorker } = await startFleet();
  vi.spyOn(store, 'claimSessions').mockRejectedValueOnce(new TypeError('The row cannot be decoded.'));
  await startWorker(createSupportAgent());
  await waitUntil(() => expect(logger.warn.mock.calls[0]?.[0]).toMatch(/The row cannot be decoded/));
});

describe.skipIf(!hasPrerequisite('postgres'))('on PostgreSQL', () => {
  it('reads a large inbox in pages, and applies it in order', async () => {
    const { client, store, startWorker } = await startFleet('postgres');
    const commandIds = ['c0', 'c1', 'c2', 'c3', 'c4'];
    let receipt;
    for (const [index, commandId] of commandIds.entries()) {
      const image = { type: 'image', mediaType: 'image/png', data: `iVBORw0KGgoA${`AAA${index}`.repeat(600_000)}` };
      receipt = await client.send(TARGET, [image], { commandId, priority: 'later' });
    }
    const readCommands = vi.spyOn(store, 'readCommands');
    await startWorker(createSupportAgent({ script: () => 'Seen' }), { store });
    expect((await client.result(receipt)).status).toBe('succeeded');
    const pageSizes = readCommands.mock.settledResults.map(({ value }) => value?.get(TARGET.sessionId)?.length ?? 0);
    expect(Math.max(...pageSizes)).toBe(2);
    expect((await store.read(TARGET.sessionId)).flatMap(({ commandId }) => commandId ?? [])).toEqual(commandIds);
  });

  it('blocks a session after five claims that expire with no append, until unblock()', async () => {
    const { client, store, logger, startWorker } = await startFleet('postgres');
    const receipt = await client.send(TARGET, 'Refund order 7');
    const request = { ownerId: 'crashing', leaseId: 'lease', ttlMs: 1, agentIds: [TARGET.agentId], limit: 1 };
    for (let count = 0; count < 5; count++)
      await waitUntil(async () => expect(await store.claimSessions(request)).toHaveLength(1));
    await startWorker(createSupportAgent(), { pollIntervalMs: 10 });
    await waitUntil(async () => expect(await client.list({ status: 'blocked' })).toHaveLength(1));
    await expect(client.result(receipt)).rejects.toMatchObject({ code: 'DURABLE_SESSION_RECOVERY_REQUIRED' });
    expect(logger.error).toHaveBeenCalledOnce();
    await client.unblock(TARGET);
    expect((await client.result(receipt)).text).toBe('Result: paid');
  });
});
