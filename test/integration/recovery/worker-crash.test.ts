import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createClient } from '@longhaul/sdk';
import { createTempDirectory } from '@longhaul/test-support/sessions';
import { readEffects, STEP_NAMES, target } from './crashing-steps.ts';

/** Starts a JSONL worker in a child process, and resolves once it is running or waits for the directory's lock. */
async function spawnWorker(options) {
  const program = join(import.meta.dirname, 'crashing-worker.ts');
  const flags = ['--conditions=longhaul-source', '--no-warnings'];
  const child = spawn(process.execPath, [...flags, program, JSON.stringify(options)], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  await once(child.stdout, 'data');
  return { child, exited };
}

function expectEachEffectOnce(directory, result) {
  expect(result).toMatchObject({ status: 'succeeded', text: STEP_NAMES.join() });
  expect(readEffects(directory).map((line) => line.split(' ')[0])).toEqual(STEP_NAMES);
}

it('lets a waiting worker take over from a JSONL worker that is killed after an effect', async () => {
  const directory = createTempDirectory();
  await using client = createClient({ storagePath: directory });
  const first = await spawnWorker({ directory, killAfterEffect: 'ship' });
  const receipt = await client.send({ ...target, agentId: 'orders' }, 'Fulfil order 7');
  expect(await client.result(receipt)).toMatchObject({ status: 'waiting' });
  await spawnWorker({ directory });
  await client.sendSignal(target, 'packed');
  expect(await first.exited).toEqual([null, 'SIGKILL']);
  expectEachEffectOnce(directory, await client.result(receipt, { until: 'end' }));
});

it('keeps a signal, a delayed input and a schedule for the worker that starts after a SIGKILL', async () => {
  const directory = createTempDirectory();
  await using client = createClient({ storagePath: directory });
  const { child, exited } = await spawnWorker({ directory });
  const receipt = await client.send({ ...target, agentId: 'orders' }, 'Fulfil order 7');
  await client.result(receipt);
  child.kill('SIGKILL');
  await exited;
  await client.sendSignal(target, 'packed');
  const delayed = await client.send(target, 'Delayed', { runAt: Date.now() + 500, priority: 'later' });
  await client.upsertSchedule({ id: 'yearly', agentId: 'orders', cron: '0 0 1 1 *', input: 'Scheduled', ...target });
  const triggered = await client.triggerSchedule('yearly');
  await spawnWorker({ directory });
  expectEachEffectOnce(directory, await client.result(receipt, { until: 'end' }));
  expect((await client.result(delayed, { until: 'end' })).text).toBe('Delayed');
  expect((await client.result(triggered, { until: 'end' })).text).toBe('Scheduled');
});
