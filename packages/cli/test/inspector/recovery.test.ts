import { DurableExecutionLease } from '@longhaul/sdk';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { describe, expect, it } from 'vitest';
import { getButton, getCard, STORE_KINDS, startInspector } from './fixture.ts';
import { callTool } from './shop-agent.ts';

const createUsage = (inputTokens) => ({ inputTokens, outputTokens: 0, totalTokens: inputTokens });
const LONG_ERROR = `The provider refused. ${'Detail. '.repeat(40)}Request id 77-END`;
const scripts = {
  Refund: [callTool('refund', { amount: 129 }), 'It is done.'],
  Delegate: [
    { ...callTool('Task', { subagent_type: 'clerk', prompt: 'Pay' }), usage: createUsage(1_000) },
    'Delegated.',
  ],
  Pay: [{ ...callTool('refund', { amount: 129 }), usage: createUsage(9_000) }, 'Paid.'],
  Hang: [{ hang: true }],
  Collect: [callTool('collect', { invoice: 7 }), 'It is paid.'],
};

async function abortRequest(page) {
  await getButton(page, 'Abort').click();
  await getButton(page, 'Abort the request').click();
}

describe.skipIf(!hasPrerequisite('chromium')).each(STORE_KINDS)('on %s', (kind) => {
  it("shows a crash inside a subagent's refund on both pages, with its cost, and reconciles it once", async () => {
    const { crashSession, refunds, openPage } = await startInspector({ kind, scripts, runsAgent: true });
    await crashSession('a', 'Delegate');
    const page = await openPage('/sessions/a');

    await getCard(page, 'Did refund happen?').waitFor();
    expect(await page.locator('.figures').textContent()).toContain('Tokens10,000Cost$0.0300');
    await page.getByRole('link', { name: 'a subagent', exact: true }).click();
    await page.getByText('A subagent of').waitFor();
    await getCard(page, 'Did refund happen?').waitFor();
    expect(await page.locator('main button').count()).toBe(0);

    await page.goBack();
    expect(await getButton(page, 'Ask the tool').count()).toBe(0);
    await getButton(page, 'It happened').click();
    await page.getByText('Delegated.').waitFor();
    expect(refunds).toEqual([]);
  });

  it('warns before aborting a crashed session, and keeps its crash mark and its unknown outcome', async () => {
    const { crashSession, openPage } = await startInspector({ kind, scripts });
    await crashSession('a', 'Refund');
    const page = await openPage('/sessions/a');

    await getButton(page, 'Abort').click();
    await page.getByRole('dialog').getByText('refund may already have happened.').waitFor();
    await getButton(page, 'Abort the request').click();

    await page.locator('.timeline').getByText('on-call aborted the request.').first().waitFor();
    expect(await page.locator('.timeline [data-status=crash]').count()).toBe(1);
    expect(await page.locator('.entry-call .badge').textContent()).toBe('unknown');
    await getCard(page, 'A call may or may not have happened').waitFor();
    await page.locator('.session-row').getByText('unknown outcome').waitFor();
    expect(await getButton(page, 'Abort').count()).toBe(0);
  });

  it("keeps the crash mark when a worker applies a client's abort", async () => {
    const { crashSession, client, startWorker, openPage } = await startInspector({ kind, scripts });
    await crashSession('a', 'Refund');
    const receipt = await client.abort({ sessionId: 'a' });
    await startWorker();
    await client.result(receipt);
    const page = await openPage('/sessions/a');

    await page.locator('.row-end').waitFor();
    expect(await page.locator('.timeline [data-status=crash]').count()).toBe(1);
  });

  it('aborts a request that another process is running', async () => {
    const { agent, openPage } = await startInspector({ kind, scripts });
    const run = agent.run('Hang', { sessionId: 'a' });
    const page = await openPage('/sessions/a');

    await abortRequest(page);
    await page.getByText('Abort: applied.').first().waitFor();
    expect((await run).status).toBe('aborted');
  });

  it('shows an abort as queued while an unresponsive process holds the lease, and applies it afterwards', async () => {
    const { agent, store, openPage } = await startInspector({ kind, scripts });
    await agent.run('Refund', { sessionId: 'a' });
    const lease = await DurableExecutionLease.acquire(store, 'a', { ownerId: 'stuck-worker' });
    const page = await openPage('/sessions/a');

    await abortRequest(page);
    await page.getByText('Abort: queued, not applied yet. It waits for stuck-worker').first().waitFor();
    await getCard(page, 'Queued, not applied yet').getByText('on-call aborted the request.').waitFor();
    await lease.release();
    await page.getByText('Abort: applied.').first().waitFor();
    await page.locator('.summary').getByText('aborted').waitFor();
    expect((await store.readCommands(['a'])).get('a') ?? []).toEqual([]);
  });

  it("lists a failed session as needing attention, retries it, and shows the earlier request's whole error", async () => {
    const changing = { Fail: [{ fail: LONG_ERROR }] };
    const { agent, client, startWorker, openPage } = await startInspector({ kind, scripts: changing });
    await agent.run('Hello', { sessionId: 'healthy' });
    await agent.run('Fail', { sessionId: 'a' });
    await client.send({ agentId: 'other', sessionId: 'unclaimed' }, 'Anyone there?');
    await startWorker();
    const page = await openPage();

    await page.locator('.session-row').first().waitFor();
    expect(await page.locator('.session-row :is(b, .badge)').allTextContents()).toEqual([
      'unclaimed',
      'stalled',
      'Fail',
      'failed',
    ]);
    await page.getByRole('link', { name: 'failed' }).click();
    changing.Fail = ['It works now.'];
    await getButton(page, 'Retry').click();
    await page.getByText('It works now.').waitFor();

    await client.send({ sessionId: 'a' }, 'Thanks');
    await page.locator('.conversation').getByText('Noted.').waitFor();
    expect(await page.locator('.entry-error p').innerText()).toContain(LONG_ERROR);
    expect(await page.locator('.entry-error time').textContent()).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/);
  });

  it('shows the steps and the wait of a durable tool, and sends its signal', async () => {
    const { agent, startWorker, openPage } = await startInspector({ kind, scripts });
    await agent.run('Collect', { sessionId: 'a' });
    await startWorker();
    const page = await openPage('/sessions/a');
    const card = getCard(page, 'Wait for the signal paid:7');

    await page.locator('.row-step').getByText('remind', { exact: true }).waitFor();
    expect(await page.locator('.row-signal summary').textContent()).toMatch(/paid:7 until .*waiting/);
    await card.getByLabel('Payload').fill('{amount');
    await getButton(card, 'Send signal').click();
    await card.getByText('The payload must be JSON').waitFor();
    await card.getByLabel('Payload').fill('{"amount":5}');
    await getButton(card, 'Send signal').click();

    await page.getByText('It is paid.').waitFor();
    await page.locator('.entry-event').getByText('{"amount":5}').waitFor();
    await card.getByText('This wait has ended.').waitFor();
  });
});

describe.skipIf(!hasPrerequisite('chromium'))('a command', () => {
  it('whose POST fails is shown as not confirmed, and has one effect when it is sent again', async () => {
    const { agent, store, openPage } = await startInspector({ scripts });
    await agent.run('Collect', { sessionId: 'a' });
    const page = await openPage('/sessions/a');
    const dropResponse = async (route) => {
      await route.fetch({ postData: route.request().postData() });
      await route.abort();
    };
    await page.route(/api=command/, dropResponse, { times: 1 });

    await getButton(page, 'Send signal').click();
    await page.getByRole('contentinfo').getByText('not confirmed. It is safe to send it again.').first().waitFor();
    await page.getByRole('contentinfo').locator('summary').click();
    await getButton(page, 'Send again').click();
    await page.getByText('Signal paid:7: applied.').first().waitFor();
    expect((await store.read('a')).filter(({ type }) => type === 'signal_received')).toHaveLength(1);
  });

  it('is refused if the request that the dialog was opened for has ended', async () => {
    const { agent, store, openPage } = await startInspector({ scripts });
    await agent.run('Refund', { sessionId: 'a' });
    const page = await openPage('/sessions/a');
    await getButton(page, 'Abort').click();

    await agent.gateway.abort({ sessionId: 'a' });
    await waitUntil(async () => expect(await store.listSessions()).toMatchObject([{ status: 'idle' }]));
    await agent.run('Refund', { sessionId: 'a' });
    await getButton(page, 'Abort the request').click();

    await page
      .getByText(/Abort: refused. Request ".*" has already ended/)
      .first()
      .waitFor();
    expect(await store.listSessions()).toMatchObject([{ status: 'suspended' }]);
  });

  it('to ask the tool is offered only if it has reconcile(), and reports that it could not tell', async () => {
    const outcomes = [{ status: 'unknown' }, { status: 'completed', result: 'Found' }];
    const agentOptions = { reconcile: () => outcomes.shift() };
    const { crashSession, refunds, openPage } = await startInspector({ scripts, runsAgent: true, agentOptions });
    await crashSession('a', 'Refund');
    const page = await openPage('/sessions/a');

    await getButton(page, 'Ask the tool').click();
    await getCard(page, 'Did refund happen?').getByText('Ask refund: refused.').waitFor();
    await getButton(page, 'Ask the tool').click();
    await page.getByText('It is done.').waitFor();
    expect(refunds).toEqual([]);
  });

  it('to resume is not offered by an agent whose definition has changed', async () => {
    const { crashSession, openPage } = await startInspector({
      scripts,
      runsAgent: true,
      agentOptions: { revision: 'v2' },
    });
    await crashSession('a', 'Refund');
    const page = await openPage('/sessions/a');

    await getButton(page, 'It happened').click();
    await getCard(page, 'No process is running it').waitFor();
    expect(await getButton(page, 'Resume').count()).toBe(0);
  });
});
