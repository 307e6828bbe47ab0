import { defineTool } from '@longhaul/sdk';
import { agUiSessionId } from '@longhaul/sdk/ag-ui';
import { describe, expect, it } from 'vitest';
import { formatMessages, startFixture, waitForLine, waitUntil } from './fixture.ts';
import { hosts } from './hosts.ts';

const collect = defineTool({
  name: 'collect',
  description: 'Waits for a payment',
  kind: 'readonly',
  durable: true,
  execute: async (_input, context) =>
    (await context.waitForSignal('paid:internal-7', { timeoutMs: 86_400_000 })).payload,
});

describe.each(hosts)('a wait on $name', ({ host }) => {
  it('ends the run as waiting, survives a message and Stop from a customer, and continues after the signal', async () => {
    let hosted;
    const { createLonghaulClient, model } = await startFixture(async (agent) => (hosted = await host(agent)), {
      agent: { tools: [collect] },
      handler: { authorize: () => ({ ownerId: 'ann' }) },
    });
    const client = createLonghaulClient();
    await Promise.all([client.send('Collect it'), model.reply('', ['collect', {}])]);
    const expected = {
      status: 'waiting',
      waits: [{ kind: 'signal', toolName: 'collect', wakeAt: expect.any(Number) }],
    };
    expect(client).toMatchObject(expected);

    model.answerAll('Noted');
    await client.send('Any news?', { priority: 'now' });
    expect(formatMessages(client).slice(-2)).toEqual(['user: Any news?', 'assistant: Noted']);
    await expect(client.stop()).rejects.toMatchObject({ status: 403 });
    expect(client).toMatchObject(expected);
    expect(JSON.stringify(client.events)).not.toContain('internal-7');

    const stopWatching = client.watch();
    const { gateway = hosted.agent.gateway, agentId = 'support' } = hosted;
    const sessionId = agUiSessionId({ agentId, ownerId: 'ann', threadId: 'thread/1' });
    await gateway.sendSignal({ agentId, sessionId }, 'paid:internal-7', 'Paid in full');
    await waitForLine(client, 'tool: Paid in full');
    await waitUntil(() => expect(client).toMatchObject({ status: 'idle', waits: [] }));
    stopWatching();
    expect(formatMessages(client)).toContain('user: Any news?');
  });
});
