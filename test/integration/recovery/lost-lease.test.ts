import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createSession, MemoryDurableEventStore, SdkError } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  rejectOnAbort,
  callTools,
  drainStream,
  createLatch,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

/** A zombie process counts as exited. */
function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

it.runIf(process.platform === 'linux')(
  'aborts the request, its subagents and its shells when the lease is lost',
  async () => {
    const [dir, store, working, stopped] = [
      createTempDirectory(),
      new MemoryDurableEventStore(),
      createLatch(),
      createLatch(),
    ];
    const hang = createRecordingTool('hang', {
      execute: (_, { signal }) => (working.open(), rejectOnAbort(signal).catch(stopped.open)),
    });
    const provider = scriptedModel([
      callTools(['Bash', { command: 'echo $$ > pid; exec sleep 600', run_in_background: true }]),
      callTools(['Task', { subagent_type: 'general-purpose', prompt: 'Hang' }]),
      callTools('hang'),
    ]);
    const session = await createSession({
      provider,
      model: 'm',
      sessionId: 'root',
      tools: [hang],
      permissionMode: 'yolo',
      durableEventStore: store,
      executionLease: { heartbeatIntervalMs: 20 },
      defaultContext: { capabilities: { filesystem: { roots: [dir] } } },
    });
    await session.send('Go');
    const outcome = drainStream(session.stream()).catch((error) => error.code);
    await working.opened;
    const readShellPid = () => Number(readFileSync(join(dir, 'pid'), 'utf8'));
    await expect.poll(() => isRunning(readShellPid()), { timeout: 20_000 }).toBe(true);

    const renew = store.renewExecutionLease.bind(store);
    const taken = new SdkError('DURABLE_EXECUTION_LEASE_LOST', 'Another process acquired the lease.');
    store.renewExecutionLease = (lease, options) =>
      lease.sessionId === 'root' ? Promise.reject(taken) : renew(lease, options);
    const head = await store.getHeadSequence('root');

    expect([await outcome, (await stopped.opened).code]).toEqual([taken.code, taken.code]);
    await expect.poll(() => isRunning(readShellPid()), { timeout: 20_000 }).toBe(false);
    await session.close();
    expect(await store.getHeadSequence('root')).toBe(head);
  },
);
