import { createTestDatabase } from '@longhaul/test-support/postgres';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { getButton, getCard, startInspector } from './fixture.ts';
import { callTool } from './shop-agent.ts';

const scripts = { Refund: [callTool('refund', { amount: 129 }), 'It is done.'] };

/** Forwards a loopback port to the database at `url`. While `isDown` is set, it drops every connection. */
async function startProxy(url) {
  const target = new URL(url);
  const sockets = new Set();
  let isDown = false;
  const server = createServer((socket) => {
    if (isDown) return socket.destroy();
    const upstream = connect(target.port, target.hostname);
    for (const each of [socket, upstream]) sockets.add(each.on('error', () => {}));
    socket.pipe(upstream).pipe(socket);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return {
    address: Object.assign(new URL(url), { port: server.address().port }).href,
    setDown(value) {
      isDown = value;
      for (const socket of sockets) socket.destroy();
    },
  };
}

describe.skipIf(!hasPrerequisite('chromium'))('a live update', () => {
  it('loses no click on Abort that spans it', async () => {
    const { agent, openPage } = await startInspector({ scripts });
    await agent.run('Refund', { sessionId: 'a' });
    const page = await openPage('/sessions/a');

    for (let index = 0; index < 5; index++) {
      await getButton(page, 'Abort').hover();
      await page.mouse.down();
      await agent.run(`Message ${index}`, { sessionId: 'a' });
      await page.locator('.conversation').getByText(`Message ${index}`).waitFor();
      await page.mouse.up();
      await getButton(page, 'Cancel').click();
    }
    expect(await page.getByRole('dialog').count()).toBe(0);
  });

  it('keeps the selection, the scroll position and expanded rows, and follows the end only from the end', async () => {
    const { agent, openPage } = await startInspector();
    const sendMessages = async (from, to) => {
      for (let index = from; index < to; index++) await agent.run(`Message ${index}.`, { sessionId: 'a' });
    };
    await sendMessages(0, 70);
    const page = await openPage('/sessions/a');
    const conversation = page.getByRole('region', { name: 'Conversation' });
    const scroller = conversation.locator('.scroll');
    const getDistanceToEnd = () => scroller.evaluate((each) => each.scrollHeight - each.scrollTop - each.clientHeight);

    await conversation.getByText('Message 69.').waitFor();
    await sendMessages(70, 72);
    await conversation.getByText('Message 71.').waitFor();
    expect(await getDistanceToEnd()).toBeLessThan(2);

    await page.locator('.row-model summary').last().click();
    const selected = conversation.getByText('Message 40.');
    await selected.selectText();
    const box = await selected.boundingBox();
    await sendMessages(72, 100);
    await conversation.getByText('Message 99.').waitFor();
    expect(await page.evaluate(() => getSelection().toString())).toBe('Message 40.');
    expect(await selected.boundingBox()).toEqual(box);
    expect(await page.locator('.timeline details[open]').count()).toBe(1);
  });

  it('does not reorder the session list under the pointer', async () => {
    const { agent, openPage } = await startInspector({ scripts });
    await agent.run('Refund', { sessionId: 'first' });
    const page = await openPage();
    await page.locator('.session-row').hover();

    await agent.run('Refund', { sessionId: 'second' });
    await getButton(page, 'Show changes').waitFor();
    expect(await page.locator('.session-row').count()).toBe(1);
    await getButton(page, 'Show changes').click();
    await waitUntil(async () => expect(await page.locator('.session-row').count()).toBe(2));
  });
});

it.skipIf(!hasPrerequisite('chromium') || !hasPrerequisite('postgres'))(
  'reports a database outage, keeps the draft and the theme, and recovers by itself',
  async () => {
    const proxy = await startProxy(await createTestDatabase());
    const { agent, refunds, openPage } = await startInspector({ address: proxy.address, scripts, runsAgent: true });
    await agent.run('Refund', { sessionId: 'a' });
    const page = await openPage('/sessions/a');
    const getBackground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await page.getByLabel('Reason').fill('Checked twice');
    const lightBackground = await getBackground();
    await getButton(page, 'Switch between light and dark').click();

    proxy.setDown(true);
    await page.getByRole('contentinfo').getByText('The store is unavailable.').waitFor();
    await getButton(page, 'Approve').click();
    await getCard(page, 'Approval for').getByText('not confirmed').waitFor();
    await page.reload();
    await page.getByRole('contentinfo').getByText('The store is unavailable.').first().waitFor();

    proxy.setDown(false);
    expect(await page.getByLabel('Reason').inputValue()).toBe('Checked twice');
    expect(await getBackground()).not.toBe(lightBackground);
    await page.locator('[data-outage=false]').waitFor();
    await getButton(page, 'Approve').click();
    await page.getByText('It is done.').waitFor();
    expect(refunds).toEqual([129]);
  },
);
