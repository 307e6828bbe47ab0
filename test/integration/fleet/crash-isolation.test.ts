import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient, JsonlDurableEventStore, PostgresDurableEventStore } from '@longhaul/sdk';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { createManualClock } from '../../../packages/durable/test/manual-clock.ts';
import { createLatch, createSupportAgent, startFleet, TARGET, waitUntil } from './fleet.ts';

const NODE_OPTIONS = ['--conditions=longhaul-source', '--max-old-space-size=96'];
const HEALTHY_IDS = ['model', 'tool'].flatMap((kind) => Array.from({ length: 9 }, (_, index) => `${kind}-${index}`));

/** Restarts the worker after each exit, as an orchestrator does. Returns the error output of each crashed process. */
function superviseWorker(settings) {
  const crashOutputs = [];
  const stopped = new AbortController();
  const args = [...NODE_OPTIONS, join(import.meta.dirname, 'crashing-worker.ts'), JSON.stringify(settings)];
  const supervision = (async () => {
    while (!stopped.signal.aborted) {
      const child = spawn('sh', ['-c', 'ulimit -c 0; exec "$@"', 'sh', process.execPath, ...args], {
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      stopped.signal.onabort = () => child.kill('SIGKILL');
      const [chunks] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
      crashOutputs.push(chunks.join(''));
    }
  })();
  onTestFinished(() => (stopped.abort(), supervision));
  return crashOutputs;
}

describe.each(hasPrerequisite('postgres') ? ['jsonl', 'postgres'] : ['jsonl'])(
  'a heap exhaustion on the %s store',
  (kind) => {
    it.each(['tool', 'load'])('in a %s blocks only its own session', { timeout: 180_000 }, async (crashPoint) => {
      const storeOptions =
        kind === 'jsonl'
          ? { path: createTempDirectory() }
          : { connectionString: await createTestDatabase(), schema: randomUUID() };
      const store =
        kind === 'jsonl' ? new JsonlDurableEventStore(storeOptions.path) : new PostgresDurableEventStore(storeOptions);
      const client = createClient({ store, logger: { debug() {}, info() {}, warn() {}, error() {} } });
      onTestFinished(() => client.close().then(() => store.close()));
      const receipts = [];
      for (const sessionId of ['poison', ...HEALTHY_IDS])
        receipts.push(await client.send({ agentId: 'support', sessionId }, 'Work'));
      const crashOutputs = superviseWorker({ storeOptions, crashPoint });

      const outcomes = await Promise.all(
        receipts.map((receipt) =>
          client.result(receipt).then(
            ({ status }) => status,
            ({ code }) => code,
          ),
        ),
      );
      expect(outcomes).toEqual(['DURABLE_SESSION_RECOVERY_REQUIRED', ...HEALTHY_IDS.map(() => 'succeeded')]);
      expect(await client.list({ status: 'blocked' })).toMatchObject([{ sessionId: 'poison' }]);
      expect(crashOutputs.length).toBeLessThanOrEqual(6);
      expect(crashOutputs.at(-1)).toMatch(/runs in isolation[^]*heap/);
    });
  },
);

describe('a suspect', () => {
  /** Makes the next claim of each session look like the one after its fourth crash. */
  function markSuspects(store, sessionIds) {
    const claimSessions = store.claimSessions.bind(store);
    const unclaimedIds = new Set(sessionIds);
    store.claimSessions = async (request) =>
      (await claimSessions(request)).map((claimed) => ({
        ...claimed,
        crashCount: unclaimedIds.delete(claimed.lease.sessionId) ? 4 : 0,
      }));
  }
  const createTarget = (sessionId) => ({ ...TARGET, sessionId });

  it("starts only after another session's non-idempotent call has finished and been handed off", async () => {
    const { client, store, logger, startWorker } = await startFleet();
    const tool = createLatch();
    const execute = vi.fn(() => 'paid').mockImplementationOnce(tool.pass);
    markSuspects(store, ['suspect']);
    const worker = await startWorker(createSupportAgent({ execute }));
    const healthy = await client.send(TARGET, 'Refund order 7');
    await tool.reached;
    const suspect = await client.send(createTarget('suspect'), 'Refund order 8');
    await waitUntil(() => expect(worker.status().activeSessions).toBe(2));
    expect([await store.getHeadSequence('suspect'), logger.warn.mock.calls]).toEqual([0, []]);
    tool.open('paid');
    expect([(await client.result(healthy)).status, (await client.result(suspect)).status]).toEqual([
      'succeeded',
      'succeeded',
    ]);
    expect((await store.read(TARGET.sessionId)).map(({ type }) => type)).toContain('request_handed_off');
    expect(execute).toHaveBeenCalledTimes(2);
  });

  it('that is slow stops the claims for 30 s, and the other suspects until it makes progress or they are aborted', async () => {
    const { client, store, logger, startWorker } = await startFleet();
    const [clock, load] = [createManualClock(), createLatch()];
    const readSnapshot = store.readSnapshot.bind(store);
    store.readSnapshot = (sessionId) => (sessionId === 'slow' ? load.pass() : readSnapshot(sessionId));
    markSuspects(store, ['slow', 'aborted', 'next']);
    const receipts = {};
    for (const sessionId of ['slow', 'aborted', 'next'])
      receipts[sessionId] = await client.send(createTarget(sessionId), 'Hello');
    const options = { clock, storeTimeoutMs: 600_000, executionLease: { ttlMs: 600_000 } };
    await startWorker(createSupportAgent({ script: () => 'Hi' }), options);
    await load.reached;
    const healthy = await client.send(TARGET, 'Hello');
    await clock.advance(29_000);
    expect(await store.getHeadSequence(TARGET.sessionId)).toBe(0);
    await clock.advance(1_000);
    expect((await client.result(healthy)).status).toBe('succeeded');
    await client.abort(createTarget('aborted'));
    expect((await client.result(receipts.aborted)).status).toBe('aborted');
    expect(await store.getHeadSequence('next')).toBe(0);
    load.open();
    expect((await client.result(receipts.next)).status).toBe('succeeded');
    expect(logger.warn.mock.calls.map(([, { sessionId }]) => sessionId)).toEqual(['slow', 'aborted', 'next']);
  });
});

it.skipIf(!hasPrerequisite('postgres'))('does not isolate a session whose claims fail with an error', async () => {
  const { client, store, logger, startWorker } = await startFleet('postgres');
  const impossible = { schemaVersion: 1, sequence: 1, eventId: 'e', recordedAt: 1, type: 'turn_completed', data: {} };
  await store.append('broken', [impossible], {
    expectedLastSequence: 0,
    summary: { agentId: 'support', status: 'running', runnable: true },
  });
  await startWorker(createSupportAgent(), { pollIntervalMs: 20, executionLease: { ttlMs: 400 } });
  await waitUntil(async () => expect(await client.list({ status: 'blocked' })).toHaveLength(1));
  expect(logger.warn).not.toHaveBeenCalled();
});
