import { once } from 'node:events';
import { createServer } from 'node:http';
import { createAgent, createClient, createWorker, MemoryDurableEventStore } from '@longhaul/sdk';
import { toNodeListener } from '@longhaul/sdk/ag-ui';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createRecordingTool } from '@longhaul/test-support/sessions';
import {
  AbstractChat,
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
} from 'ai';
import { expect, onTestFinished, vi } from 'vitest';
import { createUiMessageHandler } from '../src/index.ts';

export const waitUntil = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });

/** The class behind `useChat`, with its state in a plain object. */
class Chat extends AbstractChat {
  constructor({ messages = [], ...options }) {
    const state = {
      status: 'ready',
      messages,
      pushMessage: (message) => (state.messages = [...state.messages, structuredClone(message)]),
      popMessage: () => (state.messages = state.messages.slice(0, -1)),
      replaceMessage: (index, message) => (state.messages = state.messages.with(index, structuredClone(message))),
      snapshot: (value) => structuredClone(value),
    };
    super({ ...options, state });
  }
}

/** Each host returns a function that creates the handler options of one more replica. */
export const HOSTS = {
  'an agent in this process': async (agent) => () => ({ agent }),
  'a fleet': async (agent) => {
    const store = new MemoryDurableEventStore();
    const worker = createWorker({ store, agents: [agent] });
    await worker.start();
    onTestFinished(() => worker.stop());
    return () => {
      const gateway = createClient({ store });
      onTestFinished(() => gateway.close());
      return { gateway, agentId: agent.id };
    };
  },
};

/** Serves an agent that has a read-only `lookup` tool and a `refund` tool that needs an approval. */
export async function startFixture(
  script,
  { host = HOSTS['an agent in this process'], handler = {}, tools = [], ...options } = {},
) {
  const model = scriptedModel(script);
  const refund = createRecordingTool('refund', { execute: () => ({ paid: true }) });
  const lookup = createRecordingTool('lookup', { kind: 'readonly' });
  const agent = createAgent({
    id: 'support',
    provider: model,
    model: 'test',
    tools: [lookup, refund, ...tools],
    ...options,
  });
  onTestFinished(() => agent.close({ timeoutMs: 0 }));
  const createHostOptions = await host(agent);

  async function startReplica() {
    const authorize = ({ headers }) =>
      headers.has('x-user') ? { ownerId: headers.get('x-user'), mayApprove: !headers.has('x-guest') } : null;
    const handle = createUiMessageHandler({ ...createHostOptions(), authorize, logger: { error() {} }, ...handler });
    const server = createServer(toNodeListener(handle)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const api = `http://127.0.0.1:${server.address().port}/api/chat`;
    const defaultHeaders = { 'x-user': 'ann', 'content-type': 'application/json' };
    const postJson = (path, body, headers = defaultHeaders) =>
      fetch(api + path, { method: 'POST', headers, body: JSON.stringify(body) });
    const readHistory = async (query = '', headers = defaultHeaders) =>
      (await fetch(`${api}/chat%2F1/messages${query}`, { headers })).json();
    const createChat = ({ headers, body, ...chatOptions } = {}) =>
      new Chat({
        id: 'chat/1',
        transport: new DefaultChatTransport({ api, body, headers: { ...defaultHeaders, ...headers } }),
        sendAutomaticallyWhen: (state) =>
          lastAssistantMessageIsCompleteWithApprovalResponses(state) ||
          lastAssistantMessageIsCompleteWithToolCalls(state),
        ...chatOptions,
      });
    return { api, server, post: postJson, readHistory, createChat };
  }
  return { agent, model, refund, startReplica, ...(await startReplica()) };
}

/** Returns one line for each message: its role, then the text or the state of each part. */
export const formatMessages = ({ messages }) =>
  messages.map(
    ({ role, parts }) =>
      `${role}: ${parts.map((part) => part.text ?? `${part.type} ${part.state ?? part.mediaType}`).join(' | ')}`,
  );

export const waitForLines = (chat, ...lines) => waitUntil(() => expect(formatMessages(chat)).toEqual(lines));

export const getApprovalIds = (chat) =>
  chat.lastMessage.parts.filter(({ state }) => state === 'approval-requested').map(({ approval }) => approval.id);
