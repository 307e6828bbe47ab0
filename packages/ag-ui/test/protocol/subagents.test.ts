import { describe, expect, it } from 'vitest';
import { ProviderError } from '@longhaul/sdk';
import { hosts } from './hosts.ts';
import { createResume, formatMessages, runClient, SUCCESS, waitForLine, startFixture, waitUntil } from './fixture.ts';

const TASK = ['Task', { subagent_type: 'clerk', prompt: 'Sort it out' }];
const filterEvents = (client, prefix) => client.events.filter(({ type }) => type.startsWith(prefix));

describe.each(hosts)('a subagent on $name', ({ host }) => {
  async function startDelegatedRun() {
    const fixture = await startFixture(host, { agent: { agents: { clerk: { description: 'Does paperwork' } } } });
    const client = fixture.createStockClient();
    const running = runClient(client, 'Hello');
    await fixture.model.reply('', TASK);
    const child = await fixture.model.waitForCall();
    await waitUntil(() => expect(filterEvents(client, 'SUBAGENT')).toHaveLength(1));
    return { ...fixture, client, running, child };
  }

  it('streams under its own id, and is announced to a viewer who joins late', async () => {
    const { client, running, child, createStockClient, model } = await startDelegatedRun();
    const late = createStockClient();
    const watching = runClient(late);
    await waitUntil(() => expect(filterEvents(late, 'SUBAGENT')).toHaveLength(1));
    child.finish('', ['lookup', {}]);
    const second = await model.waitForCall();
    second.emitText('Sorted');
    await waitForLine(client, 'assistant: Sorted');
    second.finish();
    await model.reply('All done');

    expect([await running, await watching]).toMatchObject([SUCCESS, SUCCESS]);
    const [{ subagentRunId }] = filterEvents(client, 'SUBAGENT');
    for (const viewer of [client, late]) {
      expect(filterEvents(viewer, 'SUBAGENT')).toMatchObject([
        { type: 'SUBAGENT_STARTED', name: 'clerk', parentToolCallId: client.messages[1].toolCalls[0].id },
        { type: 'SUBAGENT_FINISHED', subagentRunId, outcome: { type: 'success' } },
      ]);
      const messages = viewer.messages.filter((message) => !message.subagentRunId);
      expect(formatMessages({ messages }).slice(2)).toEqual(['tool: Sorted', 'assistant: All done']);
    }
    expect(
      client.messages.find((message) => message.role === 'assistant' && message.content === 'Sorted'),
    ).toMatchObject({ subagentRunId });
  });

  it('asks for approval at the root', async () => {
    const { client, running, child, model, refunds } = await startDelegatedRun();
    child.finish('', ['refund', { amount: 48 }]);
    const [interrupt] = (await running).outcome.interrupts;
    expect(interrupt.metadata).toMatchObject({ toolName: 'refund', input: { amount: 48 }, path: [{ agent: 'clerk' }] });
    expect(filterEvents(client, 'SUBAGENT_FINISHED')).toMatchObject([
      { subagentRunId: interrupt.subagentRunId, outcome: { type: 'suspended', interruptIds: [interrupt.id] } },
    ]);

    const resumed = runClient(client, '', createResume(client, 'approve'));
    await model.reply('Refunded');
    await model.reply('All done');
    expect(await resumed).toMatchObject(SUCCESS);
    expect(refunds).toEqual([48]);
    expect(formatMessages(client).at(-1)).toBe('assistant: All done');
  });

  it("fails without showing its provider's message, live or in a snapshot", async () => {
    const { client, running, child, createStockClient, model } = await startDelegatedRun();
    child.fail(new ProviderError('400 {"org":"internal-detail"}', { failureClass: 'permanent' }));
    await model.reply('It did not work');
    expect(await running).toMatchObject(SUCCESS);
    const later = createStockClient();
    await runClient(later);
    expect(JSON.stringify([client.events, later.events])).not.toContain('internal-detail');
    for (const viewer of [client, later]) expect(formatMessages(viewer)).toContain('tool: [isError]');
  });

  it('is closed before a stopped run ends', async () => {
    const { client, running, child, createLonghaulClient } = await startDelegatedRun();
    child.emitText('Half');
    await createLonghaulClient().stop();
    expect(await running).toMatchObject({ type: 'RUN_FINISHED', outcome: { type: 'cancelled' } });
    expect(filterEvents(client, 'SUBAGENT').map(({ type }) => type)).toEqual(['SUBAGENT_STARTED', 'SUBAGENT_ERROR']);
  });
});
