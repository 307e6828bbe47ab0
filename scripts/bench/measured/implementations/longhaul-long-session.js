// Longhaul as built, through `agent.run`, a worker and a client, or a frontend's handler.
import {
  createAgent,
  createAgUiHandler,
  createClient,
  createWorker,
  JsonlDurableEventStore,
  PostgresDurableEventStore,
} from 'longhaul';
import { createUiMessageHandler } from 'longhaul/ai-sdk';
import { MAX_TOKENS, MODEL, SYSTEM } from '../shared/fixture.js';
import { CONTEXT_TOKENS } from '../shared/long-session-fixture.js';
import { createProviderConfig } from '../shared/longhaul-provider.js';

export const AGENT_OPTIONS = {
  id: 'bench',
  model: MODEL,
  systemPrompt: SYSTEM,
  maxOutputTokens: MAX_TOKENS,
  maxContextTokens: CONTEXT_TOKENS,
};

const FRONTENDS = {
  'ag-ui': {
    createHandler: createAgUiHandler,
    createBody: (id, content) => ({ threadId: 'thread', runId: id, messages: [{ id, role: 'user', content }] }),
    lastEvent: 'RUN_FINISHED',
  },
  'use-chat': {
    createHandler: createUiMessageHandler,
    createBody: (id, text) => ({
      id: 'thread',
      trigger: 'submit-message',
      messages: [{ id, role: 'user', parts: [{ type: 'text', text }] }],
    }),
    lastEvent: '"finish"',
  },
};

export const openStore = ({ dir, url }) =>
  url ? new PostgresDurableEventStore({ connectionString: url }) : new JsonlDurableEventStore(dir);

function assertSucceeded({ status, error }) {
  if (status !== 'succeeded') throw new Error(`The request has status "${status}": ${error?.message}`);
}

export async function createSender({ origin, store: location, route }) {
  const store = openStore(location);
  const provider = createProviderConfig('anthropic', origin);
  const agent = createAgent({ ...AGENT_OPTIONS, provider, durableEventStore: store });
  const close = () => agent.close().then(() => store.close());
  if (route === 'run')
    return { send: async (sessionId, text) => assertSucceeded(await agent.run(text, { sessionId })), close };
  if (route in FRONTENDS) return { send: createFrontendSender(agent, FRONTENDS[route]), close };

  const [worker, client] = [createWorker({ store, agents: [agent] }), createClient({ store })];
  await worker.start();
  const sendMessage = async (sessionId, text) =>
    assertSucceeded(await client.result(await client.send({ agentId: agent.id, sessionId }, text)));
  return { send: sendMessage, close: () => worker.stop().then(close) };
}

function createFrontendSender({ gateway, id: agentId }, { createHandler, createBody, lastEvent }) {
  let currentSessionId;
  // The handler derives a session id from the thread, so the gateway redirects it to the prepared session.
  const redirectCall =
    (method) =>
    (_target, ...args) =>
      gateway[method]({ sessionId: currentSessionId }, ...args);
  const redirected = Object.fromEntries(Object.keys(gateway).map((method) => [method, redirectCall(method)]));
  const handler = createHandler({ gateway: redirected, agentId, authorize: () => ({ ownerId: 'user' }) });
  return async (sessionId, content) => {
    currentSessionId = sessionId;
    const body = JSON.stringify(createBody(crypto.randomUUID(), content));
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
    const text = await (await handler(new Request('http://127.0.0.1/', init))).text();
    if (!text.includes(lastEvent)) throw new Error(`The run did not finish: ${text.slice(-300)}`);
  };
}
