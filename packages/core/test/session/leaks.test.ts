import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { createTempDirectory } from '@longhaul/test-support/sessions';

it('retains no resources for 10,000 sessions that have finished or suspended', async () => {
  const program = join(import.meta.dirname, 'many-sessions.ts');
  const { stdout } = await promisify(execFile)(process.execPath, [
    '--conditions=longhaul-source',
    '--expose-gc',
    program,
    createTempDirectory(),
    '10000',
  ]);
  const { before, after } = JSON.parse(stdout);
  expect(after).toEqual({ ...before, heapBytes: expect.any(Number) });
  // The bound is less than one short string per session.
  expect(after.heapBytes - before.heapBytes).toBeLessThan(10_000 * 60);
}, 240_000);
