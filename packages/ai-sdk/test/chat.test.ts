import { getText, ProviderError } from '@longhaul/sdk';
import {
  callTools,
  createLatch,
  createRecordingTool,
  getLastModelMessages,
  getUserContents,
  never,
} from '@longhaul/test-support/sessions';
import { validateUIMessages } from 'ai';
import { describe, expect, it } from 'vitest';
import { formatMessages, getApprovalIds, HOSTS, startFixture, waitForLines, waitUntil } from './chat-fixture.ts';

describe.each(Object.entries(HOSTS))('useChat with %s', (_, host) => {
  it('streams reasoning, text and tools, and loads the same history', async () => {
    const { createChat, readHistory } = await startFixture(
      [{ thinking: 'Check.', text: 'One moment.', ...callTools('lookup') }, 'Shipped.'],
      { host },
    );
    const chat = createChat({ onToolCall: () => expect.unreachable('A server tool reached onToolCall.') });
    await chat.sendMessage({ text: 'Where is it?' });

    const lines = ['user: Where is it?', 'assistant: Check. | One moment. | tool-lookup output-available | Shipped.'];
    const history = await readHistory();
    expect([chat.status, formatMessages(chat), formatMessages(history)]).toEqual(['ready', lines, lines]);
    expect(history.messages.map(({ id }) => id)).toEqual(chat.messages.map(({ id }) => id));
  });

  it('approves one call and denies another after a reload on a second replica, and ignores a stale tab', async () => {
    const script = [callTools(['refund', { id: 1 }], ['refund', { id: 2 }], 'lookup'), 'Done.'];
    const { createChat, startReplica, refund } = await startFixture(script, { host });
    const stale = createChat();
    await stale.sendMessage({ text: 'Refund' });
    const replica = await startReplica();
    const chat = replica.createChat({ messages: (await replica.readHistory()).messages });
    await chat.resumeStream();
    const [first, second] = getApprovalIds(chat);

    await chat.addToolApprovalResponse({ id: first, approved: true });
    await chat.addToolApprovalResponse({ id: second, approved: false });
    const lines = [
      'user: Refund',
      'assistant: tool-refund output-available | tool-refund output-denied | tool-lookup output-available | Done.',
    ];
    await waitForLines(chat, ...lines);
    for (const id of [first, second]) await stale.addToolApprovalResponse({ id, approved: true });
    await waitForLines(stale, ...lines);

    expect(refund.runs).toEqual([{ id: 1 }]);
    expect(chat.lastMessage.parts[0].output).toEqual({ paid: true });
    await validateUIMessages({ messages: chat.messages });
  });

  it('passes a client tool to onToolCall once, and its output to the model', async () => {
    const { createChat, model } = await startFixture([callTools('locate'), 'Paris.'], {
      host,
      handler: { frontendTools: ['locate'] },
    });
    const calledTools = [];
    const chat = createChat({
      body: { tools: { locate: { description: 'Finds the user' } } },
      onToolCall({ toolCall: { toolName, toolCallId } }) {
        calledTools.push(toolName);
        void chat.addToolOutput({ tool: toolName, toolCallId, output: { city: 'Paris' } });
      },
    });
    await chat.sendMessage({ text: 'Where am I?' });

    await waitForLines(chat, 'user: Where am I?', 'assistant: tool-locate output-available | Paris.');
    expect([calledTools, getLastModelMessages(model).at(-1).content]).toEqual([['locate'], '{"city":"Paris"}']);
  });

  it('resumes mid-answer on another replica, and after a lost connection, without repeating text', async () => {
    const gate = createLatch();
    const { createChat, startReplica, server } = await startFixture(
      [callTools('lookup'), { text: 'First', until: gate.opened, ...callTools('lookup') }, 'Second'],
      { host },
    );
    const chat = createChat();
    const sending = chat.sendMessage({ text: 'Go' });
    const partial = ['user: Go', 'assistant: tool-lookup output-available | First'];
    await waitForLines(chat, ...partial);
    server.closeAllConnections();
    await sending;
    expect(chat.status).toBe('error');

    const replica = await startReplica();
    const reloaded = replica.createChat({ messages: (await replica.readHistory()).messages });
    const resuming = [chat.resumeStream(), reloaded.resumeStream()];
    await waitUntil(() => expect([chat.status, reloaded.status]).toEqual(['streaming', 'streaming']));
    await waitForLines(reloaded, ...partial);
    gate.open();
    await Promise.all(resuming);

    for (const each of [chat, reloaded])
      expect(formatMessages(each)).toEqual([partial[0], `${partial[1]} | tool-lookup output-available | Second`]);
  });

  it("gives a resumed stream another tab's message before its response", async () => {
    const gate = createLatch();
    const { createChat, readHistory } = await startFixture([{ text: 'First', until: gate.opened }, 'Second'], { host });
    const sender = createChat();
    const sending = [sender.sendMessage({ text: 'One' })];
    await waitForLines(sender, 'user: One', 'assistant: First');
    const watcher = createChat({
      messages: (await readHistory()).messages,
      onData: ({ data }) => (watcher.messages = [...watcher.messages, data]),
    });
    sending.push(watcher.resumeStream());
    await waitUntil(() => expect(watcher.status).toBe('streaming'));
    sending.push(createChat().sendMessage({ text: 'Two' }, { body: { priority: 'later' } }));
    await waitUntil(async () => expect((await readHistory()).messages).toHaveLength(3));
    gate.open();
    await Promise.all(sending);

    expect(formatMessages(watcher)).toEqual(['user: One', 'assistant: First', 'user: Two', 'assistant: Second']);
  });

  it('retracts the text of a retried step, and keeps earlier steps', async () => {
    const gate = createLatch();
    const failure = {
      text: 'Wrong',
      until: gate.opened,
      error: new ProviderError('Overloaded', { failureClass: 'transient' }),
    };
    const { createChat } = await startFixture([{ text: 'Looking.', ...callTools('lookup') }, failure, 'Right'], {
      host,
    });
    const chat = createChat();
    const sending = chat.sendMessage({ text: 'Go' });
    await waitForLines(chat, 'user: Go', 'assistant: Looking. | tool-lookup output-available | Wrong');
    gate.open();
    await sending;

    expect(formatMessages(chat)[1]).toBe('assistant: Looking. | tool-lookup output-available | Right');
  });

  it.each([
    ['next', ['user: Go', 'assistant: Long', 'user: Shorter', 'assistant: Short']],
    ['now', ['user: Go', 'assistant: ', 'user: Shorter', 'assistant: Short']],
  ])('steers a running answer with priority %s', async (priority, lines) => {
    const gate = createLatch();
    const { createChat, readHistory } = await startFixture([{ text: 'Long', until: gate.opened }, 'Short'], { host });
    const chat = createChat();
    const first = chat.sendMessage({ text: 'Go' });
    await waitForLines(chat, 'user: Go', 'assistant: Long');
    const second = chat.sendMessage({ text: 'Shorter' }, { body: { priority } });
    await waitUntil(async () => expect(formatMessages(await readHistory())).toContain('user: Shorter'));
    gate.open();
    await Promise.all([first, second]);

    expect(formatMessages(chat)).toEqual(lines);
  });

  it('keeps running after the client detaches, and aborts on a stop request', async () => {
    const { createChat, post, readHistory } = await startFixture([{ text: 'Half', until: never }], { host });
    const chat = createChat();
    void chat.sendMessage({ text: 'Go' });
    await waitForLines(chat, 'user: Go', 'assistant: Half');
    await chat.stop();
    expect((await readHistory()).status).toBe('running');
    const resuming = chat.resumeStream();

    expect((await post('/chat%2F1/stop', {})).status).toBe(204);
    await resuming;
    expect(formatMessages(chat)).toEqual(['user: Go', 'assistant: Half']);
    expect(chat.lastMessage.metadata).toMatchObject({ status: 'idle', error: { code: 'ABORTED' } });
  });

  it('replaces an edited message, and regenerates a response', async () => {
    const { createChat, model, readHistory } = await startFixture(['Paying 100.', 'Paying 10.', 'Paying ten.'], {
      host,
    });
    const chat = createChat();
    await chat.sendMessage({ text: 'Pay 100' });
    await chat.sendMessage({ text: 'Pay 10', messageId: chat.messages[0].id });
    expect(formatMessages(chat)).toEqual(['user: Pay 10', 'assistant: Paying 10.']);
    await chat.regenerate();

    expect(getLastModelMessages(model).map(({ content }) => getText(content))).toEqual(['Pay 10']);
    for (const each of [chat, await readHistory()])
      expect(formatMessages(each)).toEqual(['user: Pay 10', 'assistant: Paying ten.']);
  });

  it('rejects an open approval when the user sends a message instead', async () => {
    const { createChat, model, refund } = await startFixture([callTools('refund'), 'Cancelled.'], { host });
    const chat = createChat();
    await chat.sendMessage({ text: 'Refund' });
    await chat.sendMessage({ text: 'Do not' });

    expect([formatMessages(chat).at(-1), refund.runs]).toEqual(['assistant: Cancelled.', []]);
    expect(getUserContents(getLastModelMessages(model))).toEqual(['Refund', 'Do not']);
  });

  it('keeps the stream open through a durable wait', async () => {
    const pause = createRecordingTool('pause', {
      kind: 'readonly',
      durable: true,
      execute: (_input, context) => context.sleep({ durationMs: 1000 }),
    });
    const { createChat } = await startFixture([callTools('pause'), 'Awake.'], { host, tools: [pause] });
    const chat = createChat();
    const sending = chat.sendMessage({ text: 'Go' });
    await waitUntil(() =>
      expect(chat.lastMessage.metadata).toMatchObject({ status: 'waiting', waits: [{ kind: 'timer' }] }),
    );
    await sending;

    expect(formatMessages(chat)[1]).toBe('assistant: tool-pause output-available | Awake.');
    expect(chat.lastMessage.metadata).toMatchObject({ status: 'idle', waits: [] });
  });

  it("shows a subagent's approval", async () => {
    const task = callTools(['Task', { subagent_type: 'billing', description: 'Refund', prompt: 'Refund it' }]);
    const agents = { billing: { description: 'Refunds orders', allowedTools: ['refund'] } };
    const { createChat, refund } = await startFixture([task, callTools('refund'), 'Paid.', 'Done.'], { host, agents });
    const chat = createChat();
    await chat.sendMessage({ text: 'Go' });
    await chat.addToolApprovalResponse({ id: getApprovalIds(chat)[0], approved: true });

    await waitForLines(chat, 'user: Go', 'assistant: tool-Task output-available | Done.');
    expect(refund.runs).toHaveLength(1);
  });
});
