import { describe, expect, it } from 'vitest';
import { ProviderError } from '@longhaul/sdk';
import { hosts } from './hosts.ts';
import { formatMessages, runClient, SUCCESS, waitForLine, startFixture, waitUntil } from './fixture.ts';

describe.each(hosts)('a run on $name', ({ host }) => {
  it('streams reasoning, text, calls, results, steps and usage as the log stores them', async () => {
    const { createStockClient, model } = await startFixture(host);
    const client = createStockClient();
    const running = runClient(client, 'Check it');
    const call = await model.waitForCall();
    call.emitReasoning('Hmm.');
    call.emitText('One ');
    await waitForLine(client, 'assistant: One ');
    call.finish('moment.', ['lookup', {}]);
    await model.reply('It is paid.');

    expect(await running).toMatchObject({ ...SUCCESS, usage: [{ inputTokens: 20, outputTokens: 10 }] });
    expect(formatMessages(client)).toEqual([
      'user: Check it',
      'reasoning: Hmm.',
      'assistant: One moment. lookup({})',
      'tool: paid 48',
      'assistant: It is paid.',
    ]);
    const steps = client.events.filter(({ type }) => type === 'STEP_FINISHED');
    expect(steps.map(({ stepName }) => stepName)).toEqual(['turn 1', 'turn 2']);
    const later = createStockClient();
    await runClient(later);
    expect(later.messages).toEqual(client.messages);
  });

  it('takes only the new message from a resent history', async () => {
    const { createStockClient, model } = await startFixture(host);
    const client = createStockClient();
    await Promise.all([runClient(client, 'One'), model.reply('', ['lookup', {}]).then(() => model.reply('First'))]);
    const [lastEvent, request] = await Promise.all([runClient(client, 'Two'), model.reply('Second')]);

    expect(lastEvent).toMatchObject(SUCCESS);
    expect(request.messages.map(({ id }) => id)).toEqual(client.messages.slice(0, -1).map(({ id }) => id));
    expect(await runClient(client)).toMatchObject(SUCCESS);
    expect(model.calls).toHaveLength(3);
    expect(formatMessages(client)).toEqual([
      'user: One',
      'assistant: lookup({})',
      'tool: paid 48',
      'assistant: First',
      'user: Two',
      'assistant: Second',
    ]);
  });

  it('puts the history ahead of the message of a client that had none', async () => {
    const { createStockClient, model } = await startFixture(host);
    const first = runClient(createStockClient(), 'One');
    const call = await model.waitForCall();
    call.emitReasoning('Hmm.');
    call.finish('First');
    await first;
    const fresh = createStockClient();
    await Promise.all([runClient(fresh, 'Two'), model.reply('Second')]);
    expect(formatMessages(fresh)).toEqual([
      'user: One',
      'reasoning: Hmm.',
      'assistant: First',
      'user: Two',
      'assistant: Second',
    ]);
  });

  it("ends a failure with one RUN_ERROR that hides the provider's message, for a later viewer too", async () => {
    const { createStockClient, model } = await startFixture(host);
    const client = createStockClient();
    const running = runClient(client, 'Hello');
    const call = await model.waitForCall();
    call.emitText('Half an');
    await waitForLine(client, 'assistant: Half an');
    call.fail(new ProviderError('400 {"org":"internal-detail"}', { failureClass: 'permanent' }));

    const failure = { type: 'RUN_ERROR', code: 'PROVIDER_ERROR', metadata: { failureClass: 'permanent' } };
    expect(await running).toMatchObject(failure);
    expect(JSON.stringify(client.events)).not.toContain('internal-detail');
    expect(formatMessages(client)).toEqual(['user: Hello']);
    expect(await runClient(createStockClient())).toMatchObject(failure);
    const [lastEvent] = await Promise.all([runClient(client, 'Again'), model.reply('Hi')]);
    expect(lastEvent).toMatchObject(SUCCESS);
  });

  it("leaves none of a retried attempt's text or reasoning", async () => {
    const { createStockClient, model } = await startFixture(host);
    const client = createStockClient();
    const running = runClient(client, 'Hello');
    const failing = await model.waitForCall();
    failing.emitReasoning('Stale thought');
    failing.emitText('Stale text');
    await waitForLine(client, 'assistant: Stale text');
    failing.fail(new ProviderError('overloaded', { failureClass: 'transient' }));
    const retry = await model.waitForCall();
    retry.emitReasoning('Fresh thought');
    retry.finish('Fresh text');

    expect(await running).toMatchObject(SUCCESS);
    expect(formatMessages(client)).toEqual(['user: Hello', 'reasoning: Fresh thought', 'assistant: Fresh text']);
  });

  it('continues when the connection closes, and sends another viewer the complete text', async () => {
    const { createStockClient, model } = await startFixture(host);
    const leaving = createStockClient();
    const left = runClient(leaving, 'Hello');
    const call = await model.waitForCall();
    call.emitReasoning('Hmm.');
    call.emitText('The first half');
    await waitForLine(leaving, 'assistant: The first half');
    leaving.abortRun();
    await left;

    const client = createStockClient();
    const running = runClient(client);
    await waitForLine(client, 'assistant: The first half');
    expect(call.signal.aborted).toBe(false);
    call.finish(' and the second.');
    expect(await running).toMatchObject(SUCCESS);
    expect(client.events.slice(0, 3).map(({ type }) => type)).toEqual([
      'RUN_STARTED',
      'MESSAGES_SNAPSHOT',
      'STEP_STARTED',
    ]);
    expect(formatMessages(client)).toEqual([
      'user: Hello',
      'reasoning: Hmm.',
      'assistant: The first half and the second.',
    ]);
  });

  it('reconnects by itself after a dropped connection, and repeats no text', async () => {
    const { createLonghaulClient, model, server } = await startFixture(host);
    const client = createLonghaulClient();
    const running = client.send('Hello');
    const call = await model.waitForCall();
    call.emitText('Before');
    await waitForLine(client, 'assistant: Before');
    server.closeAllConnections();
    call.emitText(', during');
    await waitForLine(client, 'assistant: Before, during');
    call.finish(' and after.');
    await running;
    expect(client.events.at(-1)).toMatchObject(SUCCESS);
    expect(formatMessages(client)).toEqual(['user: Hello', 'assistant: Before, during and after.']);
  });

  it('is cancelled by Stop from any client, and keeps the partial text', async () => {
    const { createStockClient, createLonghaulClient, model } = await startFixture(host);
    const client = createStockClient();
    const running = runClient(client, 'Hello');
    const call = await model.waitForCall();
    call.emitText('Half an');
    await waitForLine(client, 'assistant: Half an');
    await createLonghaulClient().stop();

    expect(await running).toMatchObject({ type: 'RUN_FINISHED', outcome: { type: 'cancelled' } });
    expect(call.signal.aborted).toBe(true);
    expect(formatMessages(client)).toEqual(['user: Hello', 'assistant: Half an [partial]']);
    const later = createStockClient();
    await runClient(later);
    expect(later.messages).toEqual(client.messages);
  });

  it('is stopped by a Stop that follows its message at once', async () => {
    const client = (await startFixture(host)).createLonghaulClient();
    await Promise.all([client.send('Hello'), client.stop()]);
    expect(client.events.at(-1)).toMatchObject({ type: 'RUN_FINISHED', outcome: { type: 'cancelled' } });
  });

  it("is steered at once by a `now` message, which retracts the interrupted turn's text", async () => {
    const { createStockClient, createLonghaulClient, model } = await startFixture(host);
    const client = createLonghaulClient();
    const first = client.send('Tell me everything');
    const call = await model.waitForCall();
    const watcher = createStockClient();
    const watching = runClient(watcher);
    await waitForLine(watcher, 'user: Tell me everything');
    call.emitText('In the beginning');
    await waitForLine(watcher, 'assistant: In the beginning');
    await Promise.all([first, client.send('Shorter', { priority: 'now' }), model.reply('Done.')]);

    expect(await watching).toMatchObject(SUCCESS);
    expect(client.events.filter(({ type }) => type === 'RUN_ERROR')).toEqual([]);
    const later = createStockClient();
    await runClient(later);
    for (const viewer of [client, watcher, later]) {
      expect(formatMessages(viewer)).toEqual(['user: Tell me everything', 'user: Shorter', 'assistant: Done.']);
    }
  });

  it.each(['next', 'later'])(
    'shows a `%s` message while it waits, and then in conversation order',
    async (priority) => {
      const { createStockClient, createLonghaulClient, model } = await startFixture(host);
      const watcher = createStockClient();
      const watching = runClient(watcher, 'One');
      const call = await model.waitForCall();
      const client = createLonghaulClient();
      const sending = client.send('Two', { priority });
      await waitForLine(watcher, 'user: Two');
      call.finish('First');
      await Promise.all([model.reply('Second'), sending]);

      expect(await watching).toMatchObject(SUCCESS);
      for (const viewer of [client, watcher]) {
        expect(formatMessages(viewer)).toEqual(['user: One', 'assistant: First', 'user: Two', 'assistant: Second']);
      }
    },
  );

  it('refuses a steer that is too long, and the client reconnects to the run', async () => {
    const { createLonghaulClient, model } = await startFixture(host);
    const client = createLonghaulClient();
    void client.send('One');
    const call = await model.waitForCall();
    const steering = client.send('x'.repeat(70_000));
    await waitUntil(() => expect(client.events.map(({ code }) => code)).toContain('SESSION_INPUT_QUEUE_FULL'));
    call.finish('First');
    await steering;
    expect(client.events.at(-1)).toMatchObject(SUCCESS);
    expect(formatMessages(client)).toEqual(['user: One', 'assistant: First']);
  });

  it('withdraws a blocked message, and ends the run when it is sent again', async () => {
    const guardrails = [{ name: 'never', stage: 'input', evaluate: () => ({ action: 'block' }) }];
    const { createStockClient } = await startFixture(host, { agent: { guardrails } });
    for (const _attempt of [1, 2]) {
      const client = createStockClient({ initialMessages: [{ id: 'same', role: 'user', content: 'Hello' }] });
      expect(await runClient(client)).toMatchObject({ type: 'RUN_ERROR', code: 'GUARDRAIL_BLOCKED' });
      expect(formatMessages(client)).toEqual([]);
    }
  });

  it('carries an image to the model and back in the snapshot', async () => {
    const { createStockClient, model } = await startFixture(host);
    const data = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
    const content = [
      { type: 'text', text: 'What is this?' },
      { type: 'image', source: { type: 'data', value: data, mimeType: 'image/png' } },
    ];
    const [, request] = await Promise.all([runClient(createStockClient(), content), model.reply('A dot')]);
    expect(request.messages[0].content[1]).toEqual({ type: 'image', mediaType: 'image/png', data });
    const later = createStockClient();
    await runClient(later);
    expect(later.messages[0].content).toEqual(content);
  });
});
