import { join } from 'node:path';
import { getText } from '@longhaul/core';
import { toNodeListener } from '@longhaul/sdk/ag-ui';
import { getChromiumPath, hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { chromium } from 'playwright-core';
import { build } from 'rolldown';
import { expect, it, onTestFinished } from 'vitest';
import { listenOnLoopback, startFixture, waitUntil } from './fixture.ts';

const getTexts = ({ messages }) => messages.map(({ content }) => getText(content));

it.skipIf(!hasPrerequisite('chromium'))(
  'lets assistant-ui chat, edit, regenerate, approve and stop',
  async () => {
    const { handle, model, refunds } = await startFixture();
    const { output } = await build({
      input: join(import.meta.dirname, 'assistant-ui-page.ts'),
      platform: 'browser',
      write: false,
      logLevel: 'silent',
      output: { codeSplitting: false },
    });
    const { url } = await listenOnLoopback(
      toNodeListener((request) =>
        request.method === 'POST'
          ? handle(request)
          : new Response('<body></body>', { headers: { 'content-type': 'text/html' } }),
      ),
    );
    const browser = await chromium.launch({ executablePath: getChromiumPath() });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(url);
    await page.addScriptTag({ content: output[0].code, type: 'module' });
    await page.waitForFunction('window.runtime');
    const readThread = () =>
      page.evaluate(() => {
        const { messages, isRunning } = window.runtime.thread.getState();
        return {
          isRunning,
          texts: messages.map(({ content }) => content.map(({ text, toolName }) => text ?? toolName).join('')),
        };
      });
    const waitForThread = (...texts) =>
      waitUntil(async () => expect(await readThread()).toEqual({ isRunning: false, texts }));

    await page.evaluate(() => window.runtime.thread.append('Pay 100'));
    await model.reply('Paying 100');
    await waitForThread('Pay 100', 'Paying 100');

    await page.evaluate(() =>
      window.runtime.thread.append({ parentId: null, role: 'user', content: [{ type: 'text', text: 'Pay 10' }] }),
    );
    expect(getTexts(await model.reply('Paying 10'))).toEqual(['Pay 10']);
    await waitForThread('Pay 10', 'Paying 10');

    await page.evaluate(() => window.runtime.thread.getMessageByIndex(1).reload());
    expect(getTexts(await model.reply('', ['refund', { amount: 10 }]))).toEqual(['Pay 10']);
    await waitForThread('Pay 10', 'refund');
    await page.evaluate(() => {
      const [{ id }] = window.runtime.unstable_getPendingInterrupts();
      void window.runtime.unstable_submitInterruptResponses([
        { interruptId: id, status: 'resolved', payload: { decision: 'approve' } },
      ]);
    });
    const call = await model.waitForCall();
    expect(refunds).toEqual([10]);

    await page.evaluate(() => window.runtime.thread.cancelRun());
    await waitUntil(() => expect(call.signal.aborted).toBe(true));
  },
  120_000,
);
