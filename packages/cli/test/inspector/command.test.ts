import { once } from 'node:events';
import { get } from 'node:http';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { describe, expect, it } from 'vitest';
import { AGENT, createWorkspace } from '../fixture.ts';
import { getButton, getCard, openPage } from './fixture.ts';

const ADDRESS = /http:\S+(?=\n)/;

describe.skipIf(!hasPrerequisite('chromium'))('longhaul inspect', () => {
  it('lets an operator reconcile a killed session, see it finish, and approve another by keyboard', async () => {
    const { agent, crashSession, startCli, countPayments } = createWorkspace();
    await agent.run('Hello', { sessionId: 'finished' });
    await agent.run('Refund order 7', { sessionId: 'waiting' });
    await crashSession('killed');
    const page = await openPage(await startCli(['inspect', '--agent', AGENT]).waitForOutput(ADDRESS));

    await page.getByRole('link', { name: 'killed' }).click();
    expect(await page.locator('.session-row .badge').allTextContents()).toEqual(['stalled', 'suspended']);
    await page.getByLabel('Its result or error').fill('Paid, says the bank');
    await getButton(page, 'It happened').click();
    await page.getByText("The refund's outcome: Paid, says the bank").waitFor();
    await page.locator('.row-end').waitFor();
    expect(await page.locator('.row-mark b').allTextContents()).toEqual(['suspended', 'resumed', 'crash', 'takeover']);
    expect(await page.getByRole('img', { name: /^Turn \d: cost \$/ }).count()).toBe(3);
    expect(countPayments()).toBe(1);

    await page.getByRole('link', { name: 'killed' }).waitFor({ state: 'detached' });
    await page.keyboard.press('j');
    await getButton(page, 'Approve').click({ trial: true });
    for (const key of ['a', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.getByText("The refund's outcome: Paid", { exact: true }).waitFor();
    await page.getByText('Nothing needs attention.').waitFor();
    expect(countPayments()).toBe(2);
  });

  it('opens one session, redacts keys, and without an agent only records a decision', async () => {
    const { agent, startCli, countPayments } = createWorkspace();
    const key = 'sk-the-operators-own-key';
    const sessionId = 'a & b+ #1%';
    await agent.run(`Refund with ${key}`, { sessionId });
    const page = await openPage(await startCli(['inspect', sessionId], { OPENAI_API_KEY: key }).waitForOutput(ADDRESS));

    await getCard(page, 'Refund with [REDACTED]').waitFor();
    await getButton(page, 'Approve').click();
    await getCard(page, 'No process is running it').waitFor();
    expect(await page.content()).not.toContain(key);
    expect(await getButton(page, 'Resume').count()).toBe(0);
    expect(countPayments()).toBe(0);
  });
});

it('answers only its own origin and token, within --tenant and --read-only', async () => {
  const { agent, startCli } = createWorkspace();
  for (const tenantId of ['acme', 'globex']) await agent.run('Hello', { sessionId: tenantId, tenantId });
  const url = await startCli(['inspect', '--tenant', 'acme', '--read-only']).waitForOutput(ADDRESS);
  const { origin } = new URL(url);
  const getStatus = async (target: string, headers = {}) =>
    (await once(get(target, { headers }), 'response'))[0].resume().statusCode;

  expect((await (await fetch(`${url}?api=sessions`)).json()).sessions).toMatchObject([{ sessionId: 'acme' }]);
  expect((await fetch(`${url}?api=command`, { method: 'POST' })).status).toBe(403);
  expect(await getStatus(`${origin}/`)).toBe(403);
  expect(await getStatus(`${origin}/wrong/?api=sessions`)).toBe(403);
  expect(await getStatus(`${url}?api=sessions`, { host: 'example.com' })).toBe(403);
});
