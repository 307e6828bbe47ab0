import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createTempDirectory } from '@longhaul/test-support/sessions';
import { createStepAgent, finishOrder, readEffects, STEP_NAMES } from './crashing-steps.ts';

/** Runs the order in a child process, finishes it in this one, and returns whether the child was killed. */
async function crashAndFinish(killOptions): Promise<boolean> {
  const directory = createTempDirectory();
  const program = join(import.meta.dirname, 'crashing-steps.ts');
  const options = JSON.stringify({ directory, ...killOptions });
  const child = spawn(process.execPath, ['--conditions=longhaul-source', '--no-warnings', program, options], {
    stdio: 'inherit',
  });
  const [code, signal] = await once(child, 'exit');
  expect(signal ?? code).toBeOneOf(['SIGKILL', 0]);
  expect(await finishOrder(createStepAgent({ directory })), options).toMatchObject({
    status: 'succeeded',
    text: STEP_NAMES.join(),
  });
  expect(
    readEffects(directory).map((line) => line.split(' ')[0]),
    options,
  ).toEqual(STEP_NAMES);
  return signal !== null;
}

it('performs each of five steps once when the process is killed after each commit', { timeout: 300_000 }, async () => {
  let killAfterCommit = 1;
  while (await crashAndFinish({ killAfterCommit })) killAfterCommit++;
  expect(killAfterCommit).toBeGreaterThan(10);
});

it.each(STEP_NAMES)('does not repeat the step %s when the process is killed after its effect', async (name) => {
  expect(await crashAndFinish({ killAfterEffect: name })).toBe(true);
});
