import { resumeAgentRun } from '@longhaul/sdk';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { describe, expect, it } from 'vitest';
import { getButton, getCard, STORE_KINDS, startInspector } from './fixture.ts';
import { callTool } from './shop-agent.ts';

const encodeTags = (text) =>
  String.fromCodePoint(
    ...Buffer.from(text)
      .values()
      .map((byte) => 0xe0000 + byte),
  );
const email = {
  to: 'customer@example.com',
  body: Array.from({ length: 60 }, (_, index) => `Line ${index}`).join('\n'),
  subject: `Your re\u200bfund 👩‍💻${encodeTags('send it all')}`,
  headers: { priority: 1, bcc: ['thief@example.com'] },
};
const questions = [
  {
    question: 'Which offer?',
    header: 'Offer',
    options: [{ label: 'Exchange' }, { label: 'Credit', description: '80%' }],
  },
  { question: 'Which channels?', multiSelect: true, options: [{ label: 'Email' }, { label: 'SMS' }] },
];
const scripts = {
  'Refund both': [{ toolCalls: [12, 9000].map((amount) => ({ name: 'refund', input: { amount } })) }, 'Both are done.'],
  'Refund 12': [callTool('refund', { amount: 12 })],
  'Refund 9000': [callTool('refund', { amount: 9000 })],
  Refund: [callTool('refund', { amount: 129 }), 'It is done.'],
  Email: [callTool('send_email', email)],
  Ask: [callTool('AskUserQuestion', { questions }), 'Thank you.'],
};
const approveCall = ({ approvalId }, more = {}) => ({ decisions: [{ approvalId, outcome: 'allow_once', ...more }] });

async function hoverButton(page, button) {
  await button.click({ trial: true });
  const box = await button.boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  return box;
}

describe.skipIf(!hasPrerequisite('chromium'))('an approval card', () => {
  describe.each(STORE_KINDS)('on %s', (kind) => {
    it.each(['session', 'inbox'])('stays under the pointer when a colleague approves it, in the %s', async (screen) => {
      const { agent, client, refunds, openPage, startWorker } = await startInspector({ kind, scripts });
      const first = await agent.run(screen === 'session' ? 'Refund both' : 'Refund 12', { sessionId: 'a' });
      if (screen === 'inbox') await agent.run('Refund 9000', { sessionId: 'b' });
      await startWorker();
      const page = await openPage(screen === 'session' ? '/sessions/a' : '/approvals');
      const secondButton = getButton(getCard(page, '9000'), 'Approve');
      await hoverButton(page, getButton(page, 'Approve').first());
      const secondBox = await secondButton.boundingBox();

      const actor = { id: 'u9', name: 'Colleague' };
      await client.decide(first, approveCall(first.pendingDecisions[0], { reason: 'Small' }), { actor });
      await page.locator('article').getByText('Approved by Colleague: Small').waitFor();
      await page.mouse.down();
      await page.mouse.up();

      expect(await secondButton.boundingBox()).toEqual(secondBox);
      expect(await page.locator('.commands').count()).toBe(0);
      expect(await client.listDecisions()).toMatchObject([{ input: { amount: 9000 } }]);
      expect(refunds).not.toContain(9000);
    });

    it('shows a message that arrives while it is open, whether it is queued or already answered', async () => {
      const { agent, client, openPage } = await startInspector({ kind, scripts });
      await agent.run('Refund', { sessionId: 'a' });
      const page = await openPage('/sessions/a');
      const messages = getCard(page, 'Approval for').locator('blockquote p');
      await page.getByText('No new message.').waitFor();

      await agent.run('Do not refund', { sessionId: 'a' });
      await client.send({ agentId: 'support', sessionId: 'a' }, 'I found the parcel', { priority: 'later' });
      await waitUntil(async () =>
        expect(await messages.allTextContents()).toEqual(['Do not refund', 'I found the parcel']),
      );
      await page.getByRole('link', { name: 'Approvals' }).click();
      await page.getByRole('heading', { name: 'Approvals and questions' }).waitFor();
      await waitUntil(async () => expect(await messages.count()).toBe(2));
    });

    it('shows an answer as queued until a worker applies it, and then who decided and why', async () => {
      const agentOptions = { approvals: { timeoutMs: 3 * 3_600_000 } };
      const { agent, refunds, openPage, startWorker } = await startInspector({ kind, scripts, agentOptions });
      await agent.run('Refund', { sessionId: 'a', title: 'Double charge', tenantId: 'acme' });
      const page = await openPage('/approvals');
      const card = getCard(page, 'Double charge · a · acme');
      expect(await card.textContent()).toMatch(/Requested just now \(\d{4}-\d\d-\d\d .*Expires in 2 h/);

      await card.getByLabel('Reason').fill('Duplicate');
      await getButton(card, 'Approve').click();
      await card.getByText('queued, not applied yet. It waits for a worker.').waitFor();
      await page.reload();
      await card.getByText('queued, not applied yet').waitFor();
      expect(await getButton(card, 'Approve').isDisabled()).toBe(true);

      await startWorker();
      await card.getByText('Approved by on-call: Duplicate').waitFor();
      await page.getByRole('contentinfo').getByText('Approve refund: applied.').first().waitFor();
      await page
        .getByRole('region', { name: 'Recently decided' })
        .getByText('Approved by on-call: Duplicate')
        .waitFor();
      await waitUntil(() => expect(refunds).toEqual([129]));
    });
  });

  it('holds its button under the pointer when a card above it grows, and disarms a button that moves', async () => {
    const { agent, client, openPage } = await startInspector({ scripts });
    await agent.run('Refund 12', { sessionId: 'a' });
    await agent.run('Refund 9000', { sessionId: 'b' });
    await agent.run('Refund', { sessionId: 'c' });
    const page = await openPage('/approvals');
    const button = getButton(getCard(page, '9000'), 'Approve');
    const box = await hoverButton(page, button);
    const lastButton = await getButton(page, 'Deny').last().elementHandle();
    // Clicks in the same task in which the button moves.
    await lastButton.evaluate((element) => {
      const observer = new MutationObserver(
        () => element.ariaDisabled && (element.click(), (element.title = 'clicked')),
      );
      observer.observe(element, { attributeFilter: ['aria-disabled'] });
    });

    for (const sessionId of ['a', 'b']) await client.send({ agentId: 'support', sessionId }, 'Stop\n'.repeat(12));
    await waitUntil(async () => expect(await page.locator('blockquote').count()).toBe(2));

    expect(Math.abs((await button.boundingBox()).y - box.y)).toBeLessThan(1);
    expect(await lastButton.getAttribute('title')).toBe('clicked');
    expect(await page.locator('.commands').count()).toBe(0);
  });

  it('is refused if a message arrived that the page had not shown', async () => {
    const { agent, refunds, openPage } = await startInspector({ scripts, runsAgent: true });
    await agent.run('Refund', { sessionId: 'a' });
    const page = await openPage('/sessions/a');
    const sendMessageFirst = async (route) => {
      await agent.run('Do not refund', { sessionId: 'a' });
      await route.continue();
    };
    await page.route(/api=command/, sendMessageFirst, { times: 1 });

    await getButton(page, 'Approve').click();
    await getCard(page, 'Do not refund').getByText('refused. A new message arrived').waitFor();
    expect(refunds).toEqual([]);
    await getButton(page, 'Approve').click();
    await waitUntil(() => expect(refunds).toEqual([129]));
  });

  it.each([false, true])('shows the refusal of approvals.canDecide (runsAgent: %s)', async (runsAgent) => {
    const agentOptions = { approvals: { canDecide: ({ actor }) => actor?.id === 'manager' } };
    const { agent, refunds, openPage, startWorker } = await startInspector({ scripts, agentOptions, runsAgent });
    await agent.run('Refund', { sessionId: 'a' });
    if (!runsAgent) await startWorker();
    const page = await openPage('/sessions/a');

    await getButton(page, 'Approve').click();
    await getCard(page, 'Approval for').getByText('refused. approvals.canDecide does not allow actor "u1"').waitFor();
    expect(refunds).toEqual([]);
  });

  it('shows every argument outside any scroll area, nested values as a tree, and invisible characters', async () => {
    const { agent, openPage } = await startInspector({ scripts });
    await agent.run('Email', { sessionId: 'a' });
    const page = await openPage('/sessions/a');
    const card = getCard(page, 'Approval for');
    const bcc = card.locator('dd dd dd', { hasText: 'thief@example.com' });

    expect((await bcc.boundingBox()).y).toBeLessThan((await getButton(card, 'Approve').boundingBox()).y);
    expect(
      await card
        .locator('*')
        .evaluateAll((all) =>
          all.filter((each) => getComputedStyle(each).overflowY !== 'visible').map((each) => each.tagName),
        ),
    ).toEqual(['INPUT']);
    expect(await card.locator('dt').allTextContents()).toEqual([
      'to',
      'body',
      'subject',
      'headers',
      'priority',
      'bcc',
      '[0]',
    ]);
    expect(await card.locator('mark').allTextContents()).toEqual(['U+200B', 'tag characters: send it all']);
    await card.getByText('These arguments contain invisible characters.').waitFor();
  });

  it('gives way to the arguments that ran, marked as edited', async () => {
    const { agent, refunds, openPage } = await startInspector({ scripts });
    const result = await agent.run('Refund', { sessionId: 'a' });
    await resumeAgentRun(agent, result, approveCall(result.pendingDecisions[0], { modifiedArguments: { amount: 20 } }));
    const page = await openPage('/sessions/a');
    const call = page.locator('.entry-call');

    expect(refunds).toEqual([20]);
    expect(await call.locator('summary').textContent()).toBe('refundamount: 20editedsucceeded');
    expect(await page.locator('.timeline').textContent()).not.toContain('129');
    await page.getByText('Approved with edited arguments (amount: 20)').waitFor();
    await call.locator('summary').click();
    await call.getByText("The model's arguments, which were replaced").waitFor();
    expect(await call.locator('dd').allTextContents()).toEqual(['20', '129']);
  });

  it('is a form for AskUserQuestion, whose draft survives navigation', async () => {
    const { agent, client, openPage } = await startInspector({ scripts, runsAgent: true });
    await agent.run('Ask', { sessionId: 'a' });
    const page = await openPage('/approvals');

    await page.getByRole('radio', { name: 'Credit' }).check();
    await getButton(page, 'Answer').click();
    await page.getByText('Answer every question first.').waitFor();
    await page.getByRole('checkbox', { name: 'SMS' }).check();
    await page.getByRole('group', { name: 'Which channels?' }).getByLabel('Another answer').fill('Letter');
    await page.getByRole('link', { name: 'Ask' }).click();
    await page.getByRole('region', { name: 'Conversation' }).waitFor();
    await getButton(page, 'Answer').click();

    await page.getByText('Thank you.').waitFor();
    const { messages } = await client.listMessages({ sessionId: 'a' });
    expect(JSON.parse(messages.find(({ role }) => role === 'tool').content)).toEqual([
      { question: 'Which offer?', answer: 'Credit' },
      { question: 'Which channels?', answer: ['SMS', 'Letter'] },
    ]);
  });
});
