import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { describe, expect, it } from 'vitest';
import { getButton, STORE_KINDS, startInspector } from './fixture.ts';
import { callTool } from './shop-agent.ts';

const usage = { inputTokens: 1_000_000, outputTokens: 0, totalTokens: 1_000_000 };
const scripts = {
  'My kettle leaks': [callTool('get_order', { orderId: 'A-7731' })],
  Refund: [callTool('refund', { amount: 129 })],
  Spend: [{ text: 'Spent.', usage }],
  Fail: [{ fail: 'Refused' }],
};

describe.skipIf(!hasPrerequisite('chromium')).each(STORE_KINDS)('on %s', (kind) => {
  it('finds a session by any of its texts, although the filter excludes it', async () => {
    const { agent, openPage } = await startInspector({ kind, scripts });
    const labels = { tenantId: 'initech', title: 'Warranty claim', metadata: { customer: 'cus_991' } };
    const { toolCalls } = await agent.run('My kettle leaks', { sessionId: 'ticket-1', ...labels });
    await agent.run('Refund', { sessionId: 'ticket-2' });
    const page = await openPage();
    const getTitles = () => page.locator('.session-row b').allTextContents();

    for (const text of ['kettle', 'A-7731', toolCalls[0].id, 'warranty', 'initech', 'cus_991', 'ticket-1']) {
      await getButton(page, 'Needs attention').click();
      await waitUntil(async () => expect(await getTitles()).toEqual(['Refund']));
      await page.getByLabel('Search sessions').fill(text);
      await waitUntil(async () => expect(await getTitles(), text).toEqual(['Warranty claim']));
    }
    expect(await page.locator('.session-row time').textContent()).toMatch(/^\d{4}-\d\d-\d\d /);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Warranty claim' }).waitFor();
  });

  it('shows the backlog, the workers with their revisions, failures, and cost by day and tenant', async () => {
    const { agent, client, startWorker, openPage } = await startInspector({
      kind,
      scripts,
      agentOptions: { revision: 'v42' },
    });
    for (const tenantId of ['acme', 'acme', 'globex']) await agent.run('Spend', { tenantId });
    await agent.run('Fail', { title: 'Broken export' });
    await client.send({ agentId: 'billing', sessionId: 'unclaimed' }, 'Hello');
    await startWorker();
    const page = await openPage('/overview');
    const getChart = (name) => page.locator('figure').filter({ hasText: name });

    await page.getByRole('region', { name: 'Workers' }).getByText('v42').waitFor();
    await page.getByRole('region', { name: 'Latest failures' }).getByText('Broken export').waitFor();
    await getChart('Cost by day')
      .getByRole('img', { name: /^\d{4}-\d\d-\d\d: cost \$9\.00/ })
      .waitFor();
    await getChart('Failed sessions by day')
      .getByRole('img', { name: /failed 1$/ })
      .waitFor();
    expect((await getChart('Cost by tenant').locator('li').allTextContents()).slice(0, 2)).toEqual([
      'acme$6.00',
      'globex$3.00',
    ]);
    expect(await getChart('Backlog by agent').locator('li').allTextContents()).toEqual(['billing1 · no worker']);
    await page.getByRole('link', { name: 'Backlog' }).click();
    await page.locator('.session-list').getByText('unclaimed').waitFor();
  });

  it('shows schedules with their next and last runs, and pauses and triggers them', async () => {
    const { client, startWorker, openPage } = await startInspector({ kind });
    await client.upsertSchedule({ id: 'digest', agentId: 'support', cron: '0 7 1 1 *', input: 'Write the digest' });
    await startWorker();
    const page = await openPage('/schedules', { timezoneId: 'UTC' });
    const schedule = page.getByRole('article', { name: 'digest' });

    expect(await schedule.textContent()).toMatch(/Next runin .*-01-01 07:00:00\)Last runNever/);
    await getButton(page, 'Pause').click();
    await schedule.getByText('None while paused').waitFor();
    await getButton(page, 'Run now').click();
    await schedule.getByRole('link').click();
    await page.getByText('Noted.').waitFor();
  });
});

it.skipIf(!hasPrerequisite('chromium'))(
  'pages through a long request, and opens a search result at its match',
  async () => {
    const steps = Array.from({ length: 400 }, (_, index) => callTool('get_order', { orderId: `order${index}x` }));
    const { agent, openPage } = await startInspector({ scripts: { Start: steps }, agentOptions: { maxTurns: 500 } });
    await agent.run('Start', { sessionId: 'long' });
    const page = await openPage('/sessions/long');
    const conversation = page.getByRole('region', { name: 'Conversation' });
    const readOrders = async () => (await conversation.textContent()).match(/order\d+x/g);

    await page.locator('.timeline').getByText('order399x').first().waitFor();
    const seen = new Set(await readOrders());
    expect(seen.size).toBeLessThan(100);
    while (await getButton(page, 'Earlier').isEnabled()) {
      const [first] = await readOrders();
      await getButton(page, 'Earlier').click();
      await waitUntil(async () => expect((await readOrders())[0]).not.toBe(first));
      for (const order of await readOrders()) seen.add(order);
    }
    expect(seen.size).toBe(400);

    await page.getByLabel('Search sessions').fill('order250x');
    await page.locator('.session-row:has(q)').click();
    await waitUntil(async () => expect((await readOrders()).slice(0, 4)).toContain('order250x'));
  },
);

it.skipIf(!hasPrerequisite('chromium'))('loads more rows without losing the scroll position', async () => {
  const { agent, openPage } = await startInspector();
  await Promise.all(Array.from({ length: 60 }, () => agent.run('Hello')));
  const page = await openPage();

  await getButton(page, 'Show more').click();
  await page.locator('.session-row').nth(59).waitFor();
  expect(await page.locator('.rows').evaluate((rows) => rows.scrollTop)).toBeGreaterThan(1_000);
});

it('keeps the inbox working when one log is damaged', async () => {
  const { agent, store, callApi } = await startInspector({ scripts });
  for (const sessionId of ['damaged', 'whole']) await agent.run('Refund', { sessionId });
  const path = join(store.directory, 'damaged.jsonl');
  writeFileSync(path, readFileSync(path, 'utf8').replace('session_created', 'session_cremated'));

  expect((await callApi('operator', 'inbox')).body.decisions).toMatchObject([{ sessionId: 'whole' }]);
  expect((await callApi('operator', 'decided')).body).toEqual([]);
  expect((await callApi('operator', 'session', { query: { sessionId: 'damaged' } })).status).toBe(422);
  expect((await callApi('globex', 'session', { query: { sessionId: 'damaged' } })).status).toBe(404);
});
