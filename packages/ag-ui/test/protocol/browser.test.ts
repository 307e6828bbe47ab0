import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { JsonlDurableEventStore } from '@longhaul/sdk';
import { createTempDirectory } from '@longhaul/test-support/sessions';
import { describe, expect, it, onTestFinished } from 'vitest';
import { getChromiumPath, hasPrerequisite } from '@longhaul/test-support/prerequisites';

const SERVER = join(import.meta.dirname, '../../../../examples/web/server.ts');

async function startExample(storagePath, port) {
  const child = spawn(process.execPath, ['--conditions=longhaul-source', SERVER], {
    env: { ...process.env, PORT: port, STORAGE_PATH: storagePath },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const killServer = () => {
    child.kill('SIGKILL');
    return exited;
  };
  onTestFinished(killServer);
  const [line] = await once(child.stdout, 'data');
  return { url: new URL(/http\S+/.exec(line)[0]), kill: killServer };
}

it.skipIf(!hasPrerequisite('chromium'))(
  'chats, reloads, survives a server restart, approves, steers and stops',
  async () => {
    const storagePath = mkdtempSync(join(tmpdir(), 'web example '));
    onTestFinished(() => rmSync(storagePath, { recursive: true, force: true }));
    const server = await startExample(storagePath, '0');
    const browser = await chromium.launch({ executablePath: getChromiumPath() });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 900, height: 760 } });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));

    const directory = process.env.LONGHAUL_TEST_SCREENSHOTS;
    const saveScreenshot = (name) => directory && page.screenshot({ path: join(directory, `${name}.png`) });
    const waitForStatus = (text) => page.getByRole('status').getByText(text).waitFor();
    const findAnswers = (text) => page.locator('.assistant', { hasText: text });
    const findButton = (name) => page.getByRole('button', { name, exact: true });
    const sendMessage = async (text) => {
      await page.getByLabel('Message').fill(text);
      await page.keyboard.press('Enter');
    };

    await page.goto(server.url.href);
    await waitForStatus('Ready');
    await saveScreenshot('welcome');
    await findButton('What is the returns policy?').click();
    await findAnswers('You can return').waitFor();
    await page.reload();
    await findAnswers('You can return').waitFor();
    expect(await findAnswers('That is the whole policy.').count()).toBe(0);
    await saveScreenshot('reloaded');
    await findAnswers('A photo is enough').waitFor();
    await server.kill();
    const restarted = await startExample(storagePath, server.url.port);
    await findAnswers('That is the whole policy.').waitFor();
    expect(await page.locator('#thread').innerText()).toMatch(
      /^What is the returns policy\?\s+You can return(?![^]*You can)/,
    );
    await waitForStatus('Ready');

    await sendMessage('Refund order 7');
    await findButton('Approve').waitFor();
    await page.reload();
    await waitForStatus('Waiting for you');
    await saveScreenshot('approval');
    // The approval is clicked while the server is down.
    await restarted.kill();
    await findButton('Approve').click();
    await waitForStatus('Reconnecting');
    await startExample(storagePath, server.url.port);
    await findAnswers('The refund is on its way').waitFor();
    expect(await page.locator('.tool code').allInnerTexts()).toEqual(['look_up_order', 'refund']);
    await waitForStatus('Ready');
    await saveScreenshot('approved');

    await sendMessage('The returns policy again');
    await findAnswers('You can return').nth(1).waitFor();
    await sendMessage('Shorter, please');
    await findAnswers('damage is refunded in full.').waitFor();
    expect(await findAnswers('You can return').count()).toBe(1);
    await waitForStatus('Ready');

    const html = '<img src=x onerror="document.title=1"><b>bold</b>';
    await sendMessage(html);
    await findAnswers('for a refund.').waitFor();
    expect(await findAnswers('You said').innerText()).toContain(html);
    expect(await page.locator('#thread img, #thread b').count()).toBe(0);
    await waitForStatus('Ready');

    await sendMessage('And the policy once more');
    await findAnswers('You can return').nth(1).waitFor();
    await findButton('Stop').click();
    await page.locator('.partial').waitFor();
    await waitForStatus('Ready');
    const shown = await page.locator('#thread').innerText();
    await saveScreenshot('stopped');
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 390, height: 760 });
    await page.reload();
    await page.locator('.partial').waitFor();
    await saveScreenshot('phone');
    expect(await page.locator('#thread').innerText()).toBe(shown);
    expect(await findAnswers('That is the whole policy.').count()).toBe(1);
    expect(errors).toEqual([]);
  },
  120_000,
);

/** Starts the example and opens one thread in two tabs. */
async function openTwoTabs() {
  const storagePath = createTempDirectory();
  let server = await startExample(storagePath, '0');
  const { port, href } = server.url;
  const browser = await chromium.launch({ executablePath: getChromiumPath() });
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ viewport: { width: 900, height: 1400 } });
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await tab.goto(`${href}#thread`);
  return {
    tabs,
    killServer: () => server.kill(),
    restartServer: async () => (server = await startExample(storagePath, port)),
    countRefunds: async () => {
      const store = new JsonlDurableEventStore(storagePath, { readOnly: true });
      const [{ sessionId }] = await store.listSessions();
      const events = await store.read(sessionId);
      await store.close();
      return events.filter(({ type, data }) => type === 'tool_started' && data.sideEffect === 'non_idempotent').length;
    },
  };
}

async function typeMessage(tab, text) {
  await tab.getByLabel('Message').fill(text);
  await tab.keyboard.press('Enter');
}

describe.skipIf(!hasPrerequisite('chromium'))('in two tabs', { timeout: 120_000 }, () => {
  it.each([
    ['reasoning', '.reasoning'],
    ['the lookup', '.tool'],
    ['the text before the approval', '.assistant:has-text("The lamp")'],
    ['the approval', '.approval'],
    ['the final answer', '.assistant:has-text("Done.")'],
  ])('loses and duplicates no message after a SIGKILL during %s, and a reload', async (stage, selector) => {
    const { tabs, killServer, restartServer, countRefunds } = await openTwoTabs();
    const [first, second] = tabs;
    const isApprovedFirst = stage === 'the final answer';
    await typeMessage(first, 'Refund order 7');
    if (isApprovedFirst) await second.getByRole('button', { name: 'Approve' }).click();
    await first.locator(selector).first().waitFor();
    await killServer();
    await first.getByRole('status').getByText('Reconnecting').waitFor();

    // The API route stays blocked until after the reload, so only the stored outbox can deliver this message.
    await second.route('**/agent', (route) => route.abort());
    await typeMessage(second, 'Hello');
    await second.locator('.outgoing', { hasText: 'Sending' }).waitFor();
    await restartServer();
    await second.reload();
    await second.locator('.outgoing', { hasText: 'Hello' }).waitFor();
    await second.unroute('**/agent');

    await second.locator('.outgoing').waitFor({ state: 'detached' });
    const settled = /^(Ready|Waiting for you)$/;
    await second.getByRole('status').getByText(settled).waitFor();
    const approveButton = second.getByRole('button', { name: 'Approve' });
    const isApprovalOpen = await approveButton.isVisible();
    if (stage === 'the approval') expect(isApprovalOpen).toBe(true);
    if (isApprovalOpen) await approveButton.click();
    for (const tab of tabs) {
      await tab.locator('.assistant', { hasText: 'You said: Hello' }).waitFor();
      await tab.getByRole('status').getByText('Ready').waitFor();
      expect(await tab.locator('.user').allInnerTexts()).toEqual(['Refund order 7', 'Hello']);
      expect(await tab.locator('.tool .running').count()).toBe(0);
    }
    // The first tab never reloaded, so it must have converged on what a new page loads.
    const answers = await first.locator('.assistant').allInnerTexts();
    expect(answers).toEqual([...new Set(answers)]);
    await second.reload();
    await second.getByRole('status').getByText('Ready').waitFor();
    expect(await second.locator('.assistant').allInnerTexts()).toEqual(answers);
    expect(await countRefunds()).toBe(isApprovedFirst || isApprovalOpen ? 1 : 0);
  });

  it('approves one of two cards on a double click, and labels the denied call', async () => {
    const { tabs, countRefunds } = await openTwoTabs();
    await typeMessage(tabs[0], 'Refund orders 1 and 2');
    const cards = tabs[1].locator('.approval');
    await cards.nth(1).waitFor();
    await cards.first().getByRole('button', { name: 'Approve' }).dblclick();
    await cards.first().getByText('approved').waitFor();
    await cards.nth(1).getByRole('button', { name: 'Deny' }).click();
    for (const tab of tabs) {
      await tab.locator('.assistant', { hasText: 'on its way' }).waitFor();
      expect(await tab.locator('.tool .title span').allInnerTexts()).toEqual(['done', 'done', 'done', 'denied']);
    }
    expect(await countRefunds()).toBe(1);
  });
});
