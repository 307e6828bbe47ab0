import { once } from 'node:events';
import { createServer } from 'node:http';
import { HttpAgent } from '@ag-ui/client';
import { EventSchemas } from '@ag-ui/core/schemas';
import { LonghaulAgent } from '@longhaul/ag-ui/client';
import * as v from 'valibot';
import { expect, onTestFinished, vi } from 'vitest';
import { createAgUiHandler, toNodeListener } from '@longhaul/sdk/ag-ui';
import { createAgent, defineTool } from '@longhaul/sdk';

export const waitUntil = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });

/** Creates a model whose responses the test supplies, one call at a time. */
export function createManualModel() {
  const calls = [];
  let taken = 0;
  let defaultReply;
  const provider = {
    id: 'manual',
    retry: { baseDelayMs: 1 },
    generate: (request, { signal, onText, onThinking }) =>
      new Promise((resolve, fail) => {
        signal.addEventListener('abort', () => fail(signal.reason));
        let text = '';
        let thinking = '';
        const emitText = (delta) => {
          text += delta;
          onText(delta);
        };
        calls.push({
          request: { ...request, messages: [...request.messages] },
          signal,
          fail,
          emitText,
          emitReasoning(delta) {
            thinking += delta;
            onThinking(delta);
          },
          finish(rest = '', ...toolCalls) {
            if (rest) emitText(rest);
            resolve({
              content: [
                ...(thinking ? [{ type: 'reasoning', text: thinking }] : []),
                ...(text ? [{ type: 'text', text }] : []),
                ...toolCalls.map(([name, input]) => ({ type: 'tool_call', id: name, name, input })),
              ],
              finishReason: toolCalls.length > 0 ? 'tool_calls' : 'stop',
              usage: { inputTokens: 10, outputTokens: 5, totalTokens: 15 },
            });
          },
        });
        if (defaultReply) calls.at(-1).finish(defaultReply);
      }),
  };
  async function waitForCall() {
    await waitUntil(() => expect(calls.length).toBeGreaterThan(taken));
    return calls[taken++];
  }
  async function sendReply(text, ...toolCalls) {
    const call = await waitForCall();
    call.finish(text, ...toolCalls);
    return call.request;
  }
  return { provider, calls, waitForCall, reply: sendReply, answerAll: (text) => (defaultReply = text) };
}

export async function listenOnLoopback(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}/agent` };
}

export const hostInProcess = async (agent) => ({ agent });

/** A refund agent behind a real server. `host` turns the agent into the handler's `agent` or `gateway`. */
export async function startFixture(host = hostInProcess, { handler = {}, agent: agentOptions = {} } = {}) {
  const model = createManualModel();
  const refunds = [];
  const logged = [];
  const tools = [
    defineTool({
      name: 'lookup',
      description: 'Look up an order',
      parameters: v.object({}),
      kind: 'readonly',
      async *execute() {
        yield { kind: 'progress', message: 'searching' };
        return 'paid 48';
      },
    }),
    defineTool({
      name: 'refund',
      description: 'Refund an order',
      parameters: v.object({ amount: v.number() }),
      kind: 'execute',
      execute: ({ amount }) => `refund ${refunds.push(amount)} paid`,
    }),
  ];

  async function startServer() {
    const agent = createAgent({ id: 'support', provider: model.provider, model: 'm', tools, ...agentOptions });
    const handle = createAgUiHandler({
      ...(await host(agent)),
      authorize: (request) => ({ ownerId: request.headers.get('x-user'), mayApprove: true }),
      logger: { error: (message) => logged.push(message) },
      ...handler,
    });
    return { agent, handle, ...(await listenOnLoopback(toNodeListener(handle))) };
  }
  const first = await startServer();

  function createClient(Client, { user = 'ann', ...config } = {}) {
    const client = new Client({ url: first.url, threadId: 'thread/1', headers: { 'x-user': user }, ...config });
    const events = [];
    client.subscribe({ onEvent: ({ event }) => void events.push(event) });
    onTestFinished(() => {
      if (client instanceof LonghaulAgent) void client.detachActiveRun();
      else client.abortRun();
      for (const event of events) EventSchemas.parse(event);
    });
    return Object.assign(client, { events });
  }
  return {
    ...first,
    model,
    refunds,
    logged,
    startServer,
    createStockClient: (config) => createClient(HttpAgent, config),
    createLonghaulClient: (config) => createClient(LonghaulAgent, config),
  };
}

/** Runs the stock client, and returns the run's only terminal event. */
export async function runClient(client, text, parameters) {
  if (text) client.addMessage({ id: crypto.randomUUID(), role: 'user', content: text });
  const from = client.events.length;
  await client.runAgent(parameters);
  const events = client.events.slice(from);
  expect(events.filter(({ type }) => type === 'RUN_FINISHED' || type === 'RUN_ERROR')).toEqual([events.at(-1)]);
  return events.at(-1);
}

export const createResume = (client, decision) => ({
  resume: client.pendingInterrupts.map(({ id }) => ({ interruptId: id, status: 'resolved', payload: { decision } })),
});

/** Formats a client's messages, one line each. */
export function formatMessages({ messages }) {
  return messages.map(({ role, content, toolCalls = [], metadata }) => {
    const calls = toolCalls.map((call) => `${call.function.name}(${call.function.arguments})`);
    const marks = ['partial', 'isError'].filter((mark) => metadata?.[mark]).map((mark) => `[${mark}]`);
    return [`${role}:`, metadata?.isError ? '' : content, ...calls, ...marks].filter(Boolean).join(' ');
  });
}

export const waitForLine = (client, line) => waitUntil(() => expect(formatMessages(client)).toContain(line));

export const SUCCESS = { type: 'RUN_FINISHED', outcome: { type: 'success' } };
