import { CopilotKitCore } from '@copilotkit/core';
import { getText } from '@longhaul/core';
import { describe, expect, it } from 'vitest';
import { formatMessages, hostInProcess, startFixture, waitForLine } from './fixture.ts';

const getTexts = ({ messages }) => messages.map(({ content }) => getText(content));

describe('CopilotKit', () => {
  async function startCopilotKit(tools = []) {
    const fixture = await startFixture(hostInProcess, { handler: { frontendTools: ['locate'] } });
    const agent = fixture.createLonghaulClient();
    const copilotKit = new CopilotKitCore({ agents__unsafe_dev_only: { default: agent }, tools });
    const sendMessage = (content) => {
      agent.addMessage({ id: crypto.randomUUID(), role: 'user', content });
      return copilotKit.runAgent({ agent });
    };
    return { ...fixture, agent, copilotKit, sendMessage };
  }

  it('sends its context to the model, and runs a frontend tool', async () => {
    const { agent, copilotKit, model, sendMessage } = await startCopilotKit([
      { name: 'locate', description: 'Locates the user', handler: async () => 'Lisbon' },
    ]);
    copilotKit.addContext({ description: 'Current page', value: '/orders/7' });
    const running = sendMessage('Where am I?');
    expect(getTexts(await model.reply('', ['locate', {}]))[0]).toMatch(/^Where am I\?[^]*Current page.*\/orders\/7/);
    await model.reply('In Lisbon');
    await running;
    expect(formatMessages(agent)).toEqual([
      'user: Where am I?',
      'assistant: locate({})',
      'tool: Lisbon',
      'assistant: In Lisbon',
    ]);
  });

  it('stops the run on the server', async () => {
    const { agent, copilotKit, model, sendMessage } = await startCopilotKit();
    const running = sendMessage('Hello');
    const call = await model.waitForCall();
    call.emitText('Half');
    await waitForLine(agent, 'assistant: Half');
    copilotKit.stopAgent({ agent });
    await running;
    expect(call.signal.aborted).toBe(true);
    expect(formatMessages(agent)).toEqual(['user: Hello', 'assistant: Half [partial]']);
  });

  it('regenerates an earlier answer', async () => {
    const { agent, copilotKit, model, sendMessage } = await startCopilotKit();
    await Promise.all([sendMessage('One'), model.reply('First')]);
    await Promise.all([sendMessage('Two'), model.reply('Second')]);
    agent.setMessages(agent.messages.slice(0, 1));
    const [, request] = await Promise.all([copilotKit.runAgent({ agent }), model.reply('Again')]);
    expect(getTexts(request)).toEqual(['One']);
    expect(formatMessages(agent)).toEqual(['user: One', 'assistant: Again']);
  });
});
