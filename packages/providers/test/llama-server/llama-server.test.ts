import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAgent, defineTool } from '@longhaul/sdk';
import { findLlamaServer, hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { beforeAll, describe, expect, test } from 'vitest';
import { collectEvents, FAST_RETRY, PROTOCOLS } from '../agent/fixture.ts';
import { ANSWER, CALL_INPUT, createFixtureModel } from './fixture-model.ts';

const CONTEXT_TOKENS = 4096;
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

async function findFreePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

describe.skipIf(!hasPrerequisite('llama-server'))("llama.cpp's server", () => {
  let origin;

  beforeAll(async () => {
    const directory = mkdtempSync(join(tmpdir(), 'longhaul-llama-'));
    const modelPath = join(directory, 'fixture.gguf');
    writeFileSync(modelPath, createFixtureModel());
    const port = await findFreePort();
    origin = `http://127.0.0.1:${port}`;
    const flags = `--host 127.0.0.1 --port ${port} --ctx-size ${CONTEXT_TOKENS} --parallel 1 --threads 1 --jinja --offline`;
    const server = spawn(findLlamaServer(), ['--model', modelPath, ...flags.split(' ')], { stdio: 'ignore' });
    const stopServer = () => {
      server.kill('SIGKILL');
      rmSync(directory, { recursive: true });
    };
    try {
      await waitUntil(async () => expect((await fetch(`${origin}/health`)).status).toBe(200));
    } catch (error) {
      stopServer();
      throw error;
    }
    return stopServer;
  }, 60_000);

  function createLocalAgent(protocol, inputs, options = {}) {
    const provider =
      protocol === 'anthropic'
        ? { type: 'anthropic', apiKey: 'unused', baseUrl: origin }
        : { type: 'openai-compatible', api: protocol, baseUrl: `${origin}/v1` };
    return createAgent({
      provider: { ...provider, retry: FAST_RETRY },
      model: 'fixture',
      systemPrompt: 'Be brief.',
      tools: [
        defineTool({
          name: 'weather',
          description: 'Get the weather',
          // The server compiles this schema to a grammar, which must admit the model's fixed arguments.
          parameters: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
          kind: 'readonly',
          execute: async (input) => String(inputs.push(input)),
        }),
      ],
      ...options,
    });
  }

  describe.each(PROTOCOLS)('%s', (protocol) => {
    test.each([
      ['a known', { maxContextTokens: CONTEXT_TOKENS }],
      ['an unknown', {}],
    ])(
      'answers 16 requests that exceed %s context window, with no transport retry',
      async (_name, options) => {
        const inputs = [];
        const agent = createLocalAgent(protocol, inputs, options);
        // Each character is one token, so the questions alone fill the window twice.
        const question = 'What is the weather? '.repeat(25);
        for (let index = 0; index < 16; index++) {
          const { last, filterByType } = await collectEvents(agent.stream(question, { sessionId: 's' }));
          expect(last, `request ${index}`).toMatchObject({ type: 'result', subtype: 'success', content: ANSWER });
          expect(filterByType('model_retry').filter(({ failureClass }) => failureClass !== 'context_overflow')).toEqual(
            [],
          );
        }
        expect(inputs).toEqual(Array(16).fill(CALL_INPUT));
      },
      120_000,
    );

    test.each([
      { type: 'image', mediaType: 'image/png', data: PNG },
      { type: 'document', mediaType: 'application/pdf', data: btoa('%PDF-1.4\n') },
    ])('answers a text message after a $type that the model cannot read', async (part) => {
      const agent = createLocalAgent(protocol, []);
      await agent.run([{ type: 'text', text: 'Describe this.' }, part], { sessionId: 's' });
      expect(await agent.run('Hello', { sessionId: 's' })).toMatchObject({ status: 'succeeded', text: ANSWER });
    });
  });
});
