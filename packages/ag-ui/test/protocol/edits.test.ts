import { getText } from '@longhaul/core';
import { describe, expect, it } from 'vitest';
import { formatMessages, runClient, SUCCESS, startFixture, waitForLine } from './fixture.ts';
import { hosts } from './hosts.ts';

const getTexts = ({ messages }) => messages.map(({ content }) => getText(content));

describe.each(hosts)('editing on $name', ({ host }) => {
  async function startConversation(createClient, options) {
    const fixture = await startFixture(host, options);
    const client = fixture[createClient]();
    await Promise.all([runClient(client, 'One'), fixture.model.reply('First')]);
    await Promise.all([runClient(client, 'Pay 100'), fixture.model.reply('Second')]);
    return { ...fixture, client };
  }

  it('replaces a message that is resent with other text', async () => {
    const { client, model, createStockClient } = await startConversation('createStockClient');
    client.setMessages([{ ...client.messages[0], content: 'Uno' }]);
    const [lastEvent, request] = await Promise.all([runClient(client), model.reply('Primero')]);
    expect([lastEvent, getTexts(request)]).toMatchObject([SUCCESS, ['Uno']]);
    const laterClient = createStockClient();
    await runClient(laterClient);
    for (const viewer of [client, laterClient])
      expect(formatMessages(viewer)).toEqual(['user: Uno', 'assistant: Primero']);
  });

  it('regenerates the last answer repeatedly, and projects the message once', async () => {
    const input = { project: ({ content }) => ({ content: `${content}!` }) };
    const { client, model } = await startConversation('createStockClient', { handler: { input } });
    for (const text of ['Again', 'Once more']) {
      client.setMessages(client.messages.slice(0, -1));
      const [, request] = await Promise.all([runClient(client), model.reply(text)]);
      expect(getTexts(request)).toEqual(['One!', 'First', 'Pay 100!']);
      expect(formatMessages(client).slice(2)).toEqual(['user: Pay 100!', `assistant: ${text}`]);
    }
  });

  it('removes nothing for a stale stock client whose list ends with an older message', async () => {
    const { client, createStockClient } = await startConversation('createStockClient');
    const staleTab = createStockClient({ initialMessages: client.messages.slice(0, 1) });
    expect(await runClient(staleTab)).toMatchObject({ type: 'RUN_ERROR', code: 'SESSION_VERSION_CONFLICT' });
    expect(staleTab.messages).toEqual(client.messages);
  });

  it('replaces a message with a new one through LonghaulAgent, and updates a watching tab', async () => {
    const { client, model, createLonghaulClient } = await startConversation('createLonghaulClient');
    const tab = createLonghaulClient();
    const stopWatching = tab.watch();
    await waitForLine(tab, 'assistant: Second');
    const [, request] = await Promise.all([
      client.send('Pay 10', { rewindTo: client.messages[2].id }),
      model.reply('Third'),
    ]);
    expect(getTexts(request)).toEqual(['One', 'First', 'Pay 10']);
    await waitForLine(tab, 'assistant: Third');
    stopWatching();
    expect(tab.messages).toEqual(client.messages);
  });

  it('refuses an edit during a run, and keeps the conversation and the edited text', async () => {
    const { client, model } = await startConversation('createLonghaulClient');
    void client.send('Three');
    const call = await model.waitForCall();
    const editing = client.send('Uno', { rewindTo: client.messages[0].id });
    await expect.poll(() => client.outbox, { timeout: 20_000 }).toMatchObject([{ content: 'Uno', status: 'rejected' }]);
    call.finish('Third');
    await editing;
    expect(formatMessages(client)).toHaveLength(6);
  });
});
