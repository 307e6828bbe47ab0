import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { JsonlDurableEventStore } from '@longhaul/sdk';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { getChromiumPath, hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTempDirectory } from '@longhaul/test-support/sessions';
import { chromium } from 'playwright-core';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';

const runCommand = promisify(execFile);
const ROOT = join(import.meta.dirname, '../../..');
const cwd = join(ROOT, 'examples/next');
const NEXT = join(cwd, 'node_modules/next/dist/bin/next');
const env = { PATH: process.env.PATH, NEXT_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' };
const timeout = 600_000;

async function startServer(storeEnv, port = '0') {
  const args = [NEXT, 'start', '--hostname', '127.0.0.1', '--port', port];
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...env, ...storeEnv },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const killServer = () => {
    child.kill('SIGKILL');
    return exited;
  };
  onTestFinished(killServer);
  let output = '';
  for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
    output += chunk;
    if (output.includes('Ready')) return { url: new URL(/http:\/\/[\d.:]+/.exec(output)[0]), killServer };
  }
  throw new Error(`"next start" exited: ${output}`);
}

async function expectAnswer(storeEnv) {
  const { url } = await startServer(storeEnv);
  const body = JSON.stringify({
    id: 'chat',
    messages: [{ id: 'u1', role: 'user', parts: [{ type: 'text', text: 'Refund 7' }] }],
  });
  const response = await fetch(new URL('/api/chat', url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });

  expect(await response.text()).toContain('tool-approval-request');
}

/** Runs in the page. Throws if any render shows a text twice, or omits a user message that an earlier render showed. */
function checkEachRender() {
  const readTexts = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
  let shownInputs = [];
  new MutationObserver(() => {
    const texts = readTexts('article p');
    // An answer that is still streaming can equal the start of an earlier one.
    const sentences = [...readTexts('.user p'), ...readTexts('.assistant p').filter((text) => text.endsWith('.'))];
    if (new Set(sentences).size < sentences.length) throw new Error(`A text is duplicated: ${texts.join(' | ')}`);
    if (shownInputs.some((text) => !texts.includes(text)))
      throw new Error(`A message is missing: ${texts.join(' | ')}`);
    shownInputs = readTexts('.user p');
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

describe.skipIf(!hasPrerequisite('next'))('the Next.js example', { timeout }, () => {
  // The example has an installed copy of the package. This updates it from the current source.
  const buildArguments = ['--out-dir', join(cwd, 'node_modules/longhaul/dist')];
  beforeAll(() => runCommand(join(ROOT, 'node_modules/.bin/tsdown'), buildArguments, { cwd: ROOT }), timeout);

  describe.each(['webpack', 'turbopack'])('built with %s', (bundler) => {
    // The socket directory is empty, so the build fails if it connects to the database.
    beforeAll(() => {
      const DATABASE_URL = `postgres:///none?host=${encodeURIComponent(join(cwd, '.next/no-database'))}`;
      return runCommand(process.execPath, [NEXT, 'build', `--${bundler}`], { cwd, env: { ...env, DATABASE_URL } });
    }, timeout);

    it('answers on a JSONL store', () => expectAnswer({ STORAGE_PATH: createTempDirectory() }));

    it.skipIf(!hasPrerequisite('postgres'))('answers on PostgreSQL', async () => {
      await expectAnswer({ DATABASE_URL: await createTestDatabase() });
    });
  });

  // This test uses the output of the most recent build.
  it.skipIf(!hasPrerequisite('chromium'))('survives a reload and a SIGKILL at each stage, in two tabs', async () => {
    const storeEnv = { STORAGE_PATH: createTempDirectory() };
    let server = await startServer(storeEnv);
    const browser = await chromium.launch({ executablePath: getChromiumPath() });
    onTestFinished(() => browser.close());
    const context = await browser.newContext();
    context.setDefaultTimeout(60_000);
    await context.addInitScript(checkEachRender);
    const tabs = [await context.newPage(), await context.newPage()];
    const [first, second] = tabs;
    const errors = [];
    for (const tab of tabs) await tab.on('pageerror', ({ message }) => errors.push(message)).goto(server.url.href);

    const waitForText = (text) => Promise.all(tabs.map((tab) => tab.getByText(text).first().waitFor()));
    const sendText = async (tab, text) => {
      await tab.getByLabel('Message').fill(text);
      await tab.getByRole('button', { name: 'Send' }).click();
    };
    // Only the first tab reloads, so the second must recover by itself.
    const restartServer = async (duringOutage) => {
      await server.killServer();
      await duringOutage?.();
      server = await startServer(storeEnv, server.url.port);
      await first.reload();
    };

    await waitForText('Ready');
    await sendText(first, 'Refund order 7');
    await first.getByText('Let me look').waitFor();
    await restartServer(async () => {
      await sendText(first, 'Thanks');
      await waitForText('Not sent yet');
    });
    await first.getByText('You paid').waitFor();
    await restartServer();
    await waitForText('Waiting for your approval');
    await second.getByLabel('Message').fill('A draft');
    await restartServer();
    await waitForText('Queued');
    await second.getByRole('button', { name: 'Approve' }).click();
    await second.getByText('Waiting for the payment').waitFor();
    await restartServer(() => sendText(first, 'Goodbye'));
    await second.getByText('The payment has').waitFor();
    await restartServer();
    await waitForText('You said: Goodbye');
    await waitForText('Ready');

    for (const tab of tabs) {
      expect(await tab.locator('article p').allTextContents()).toEqual([
        'Refund order 7',
        'Let me look that order up and see what was paid for it.',
        'You paid $48, and I can refund all of it.',
        'The payment has settled, and the money is back on your card.',
        'Thanks',
        'You said: Thanks',
        'Goodbye',
        'You said: Goodbye',
      ]);
      expect(await tab.locator('.call').allTextContents()).toEqual([
        expect.stringMatching(/^lookUpOrder.*done$/),
        expect.stringMatching(/^refund.*done$/),
      ]);
    }
    expect([await second.getByLabel('Message').inputValue(), errors]).toEqual(['A draft', []]);
    const store = new JsonlDurableEventStore(storeEnv.STORAGE_PATH, { readOnly: true });
    onTestFinished(() => store.close());
    const [{ sessionId }] = await store.listSessions();
    expect((await store.read(sessionId)).filter(({ type }) => type === 'step_completed')).toHaveLength(1);
  });
});
