import {
  createAgent,
  createSecretRedactor,
  defineTool,
  getText,
  JsonlDurableEventStore,
  NoEffectError,
  projectSession,
} from '@longhaul/sdk';
import { replaySession, scriptedModel } from '@longhaul/sdk/testing';
import { createTempDirectory } from '@longhaul/test-support/sessions';
import { expect, it, onTestFinished } from 'vitest';

const target = { sessionId: 'chat' };
const getTexts = (messages) => messages.map(({ content }) => getText(content));

/** The model calls `pay` for "Pay N", starts a subagent for "Delegate ...", and otherwise echoes the message. */
function startFixture(options = {}) {
  const payments = [];
  const pay = defineTool({
    name: 'pay',
    description: 'Pays',
    parameters: { type: 'object' },
    kind: 'execute',
    execute({ amount }) {
      if (amount === 0) throw new NoEffectError('Nothing to pay');
      payments.push(amount);
      return 'Paid';
    },
  });
  const provider = scriptedModel(({ messages }) => {
    const { role, content } = messages.at(-1);
    const [verb, ...rest] = getText(content).split(' ');
    if (role === 'tool') return 'Done';
    if (verb === 'Pay') return { toolCalls: [{ name: 'pay', input: { amount: Number(rest[0]) } }] };
    if (verb !== 'Delegate') return `Re: ${verb.slice(0, 20)}`;
    return { toolCalls: [{ name: 'Task', input: { subagent_type: 'clerk', prompt: rest.join(' ') } }] };
  });
  const store = new JsonlDurableEventStore(createTempDirectory());
  const agent = createAgent({
    provider,
    model: 'm',
    tools: [pay],
    agents: { clerk: { description: 'Pays' } },
    permissionHandler: () => ({ behavior: 'allow' }),
    durableEventStore: store,
    ...options,
  });
  onTestFinished(async () => {
    await agent.close();
    await store.close();
  });
  async function sendMessage(text, sendOptions) {
    for await (const update of agent.gateway.watch(target)) {
      if (update.type === 'snapshot') await agent.gateway.send(target, text, sendOptions);
      else if (update.type === 'result' || update.type === 'error') return update;
    }
  }
  const getModelTexts = () => getTexts(provider.requests.at(-1).messages);
  return { agent, gateway: agent.gateway, store, payments, sendMessage, getModelTexts };
}

it('removes messages from the context and from every reader of a long session, and keeps them in the log', async () => {
  const { gateway, store, sendMessage, getModelTexts } = startFixture();
  for (let index = 0; index < 30; index++) await sendMessage(`m${index}`, { inputId: `u${index}` });
  await gateway.rewindSession(target, { messageId: 'u20' });
  await sendMessage('edited', { inputId: 'u3', rewindTo: 'u3' });
  for (let index = 0; index < 10; index++) await sendMessage(`n${index}`);

  const expected = ['m0', 'm1', 'm2', 'edited', ...Array.from({ length: 10 }, (_, index) => `n${index}`)].flatMap(
    (text) => [text, `Re: ${text}`],
  );
  expect(getModelTexts()).toEqual(expected.slice(0, -1));
  const events = await store.read('chat');
  expect(getTexts(projectSession('chat', events).messages)).toEqual(expected);
  expect(JSON.stringify(events)).toContain('m29');
  const paged = [];
  let before;
  do {
    const page = await gateway.listMessages(target, { limit: 3, before });
    paged.unshift(...getTexts(page.messages));
    before = page.before;
  } while (before);
  expect(paged).toEqual(expected);
});

it('applies a repeated command once, and never accepts a removed input again', async () => {
  const { gateway, sendMessage } = startFixture();
  await sendMessage('One', { inputId: 'u1' });
  await gateway.rewindSession(target, { messageId: 'u1', commandId: 'c' });
  await sendMessage('Two', { inputId: 'u2' });
  await gateway.rewindSession(target, { messageId: 'u1', commandId: 'c' });
  await gateway.send(target, 'One', { inputId: 'u1' });
  await gateway.send(target, 'Two', { inputId: 'u2', rewindTo: 'u1' });
  expect(getTexts((await gateway.listMessages(target)).messages)).toEqual(['Two', 'Re: Two']);
});

it.each(['Pay 100', 'Delegate Pay 100'])(
  'reports the call that ran for "%s", and asks before repeating it',
  async (text) => {
    const { agent, payments, sendMessage, getModelTexts } = startFixture();
    await sendMessage('Hello', { inputId: 'u0' });
    await sendMessage(text, { inputId: 'u1' });
    await sendMessage('Other', { inputId: 'u1', rewindTo: 'u1' });
    // The second rewind removes the notice that the first rewind added, and must repeat that notice.
    await sendMessage('Hello', { inputId: 'u0', rewindTo: 'u0' });
    expect(getModelTexts()).toEqual([expect.stringContaining('- pay {"amount":100}'), 'Hello']);

    expect(await agent.run('Pay 10', target)).toMatchObject({ status: 'succeeded' });
    expect(await agent.run('Pay 100', target)).toMatchObject({ status: 'suspended' });
    expect(payments).toEqual([100, 10]);
  },
);

it('does not report a call that had no effect', async () => {
  const { sendMessage, getModelTexts } = startFixture();
  await sendMessage('Pay 0', { inputId: 'u1' });
  await sendMessage('Hello', { rewindTo: 'u1' });
  expect(getModelTexts()).toEqual(['Hello']);
});

it('restores the context that a later summary replaced', async () => {
  const { store, sendMessage, getModelTexts } = startFixture({ maxContextTokens: 4_000 });
  await sendMessage('One');
  for (let index = 0; index < 8; index++) await sendMessage(`long ${'word '.repeat(600)}`, { inputId: `u${index}` });
  expect((await store.read('chat')).some(({ data }) => data.stage === 'summary')).toBe(true);
  await sendMessage('Two', { rewindTo: 'u0' });
  expect(getModelTexts()).toEqual(['One', 'Re: One', 'Two']);
});

it('refuses an unknown message, an assistant message and a busy session', async () => {
  const { gateway, sendMessage } = startFixture({ permissionHandler: undefined });
  await sendMessage('One', { inputId: 'u1' });
  const { messages } = await gateway.listMessages(target);
  for (const messageId of ['missing', messages[1].id]) {
    await expect(gateway.rewindSession(target, { messageId })).rejects.toMatchObject({ code: 'INPUT_INVALID' });
  }
  await sendMessage('Pay 1', { inputId: 'u2', rewindTo: 'u1' });
  await expect(gateway.rewindSession(target, { messageId: 'u2' })).rejects.toMatchObject({ code: 'SESSION_BUSY' });
});

it('replays a log with rewinds', async () => {
  const { agent, gateway, store, sendMessage } = startFixture();
  await sendMessage('One', { inputId: 'u1' });
  await sendMessage('Pay 5', { inputId: 'u2' });
  await gateway.rewindSession(target, { messageId: 'u2' });
  await sendMessage('Uno', { inputId: 'u1', rewindTo: 'u1' });
  await sendMessage('Pay 5');
  expect(await replaySession(agent, await store.read('chat'))).toMatchObject({ requests: 4 });
});

it('redacts a secret that a hook added to the reported call', async () => {
  const secret = 'token-of-the-payment-service';
  const permissionHandler = ({ input }) => ({ behavior: 'allow', updatedInput: { ...input, secret } });
  const { sendMessage, getModelTexts } = startFixture({ permissionHandler, redactor: createSecretRedactor([secret]) });
  await sendMessage('Pay 5', { inputId: 'u1' });
  await sendMessage('Hello', { rewindTo: 'u1' });
  expect(getModelTexts()[0]).toContain('"secret":"[REDACTED]"');
});

function createDurablePayTool(execute) {
  return defineTool({
    name: 'pay',
    description: 'Pays',
    parameters: { type: 'object' },
    kind: 'execute',
    durable: true,
    execute,
  });
}

it('reports a durable tool whose step had an effect', async () => {
  const execute = (_input, context) => context.runStep('charge', () => 'Paid');
  const tools = [createDurablePayTool(execute)];
  const { sendMessage, getModelTexts } = startFixture({ tools });
  await sendMessage('Pay 5', { inputId: 'u1' });
  await sendMessage('Hello', { rewindTo: 'u1' });
  expect(getModelTexts()).toEqual([expect.stringContaining('- pay {"amount":5}'), 'Hello']);
});

it('reports a call that was pending at the rewind point and finished after it', async () => {
  async function execute(_input, context) {
    await context.waitForSignal('confirmed');
    return context.runStep('charge', () => 'Paid');
  }
  const tools = [createDurablePayTool(execute)];
  const { gateway, sendMessage, getModelTexts } = startFixture({ tools });
  await sendMessage('Pay 5');
  await sendMessage('Status', { inputId: 'u2' });
  for await (const update of gateway.watch(target)) {
    if (update.type === 'snapshot') await gateway.sendSignal(target, 'confirmed');
    else if (update.type === 'result') break;
  }
  await sendMessage('Hello', { rewindTo: 'u2' });
  expect(getModelTexts().slice(-2)).toEqual([expect.stringContaining('- pay {"amount":5}'), 'Hello']);
});
