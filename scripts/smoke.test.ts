import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startModelServer } from 'longhaul/testing';
import { expect, onTestFinished, test } from 'vitest';

test('the smoke check runs against the server in MODEL_BASE_URL', async () => {
  const server = await startModelServer({
    apiKey: 'local-key',
    script: ({ toolResults }) => toolResults[0]?.text ?? { toolCalls: [{ name: 'refund', input: { orderId: '7' } }] },
  });
  onTestFinished(() => server.close());
  const env = { MODEL_BASE_URL: `${server.url}/v1`, MODEL_NAME: 'local-model', MODEL_API_KEY: 'local-key' };
  const argv = ['--conditions=longhaul-source', join(import.meta.dirname, 'smoke.ts')];
  const { stdout } = await promisify(execFile)(process.execPath, argv, { env });
  expect(stdout).toContain('OpenAI-compatible: passed with local-model');
});
