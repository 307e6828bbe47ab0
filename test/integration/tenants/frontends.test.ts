import { describe, expect, it } from 'vitest';
import { agUiSessionId, createAgUiHandler } from '@longhaul/sdk/ag-ui';
import { createUiMessageHandler } from '@longhaul/sdk/ai-sdk';
import { logger, openFleet } from './fixture.ts';

const PRIVATE_TEXT = 'private-order-7';
const createAgUiBody = (fields) => ({
  threadId: 't',
  runId: crypto.randomUUID(),
  messages: [],
  tools: [],
  context: [],
  ...fields,
});
const createChatBody = (text) => ({
  id: 't',
  trigger: 'submit-message',
  messages: [{ id: 'm', role: 'user', parts: [{ type: 'text', text }] }],
});

/** For each frontend: the request that sends a message, and every other kind of request for a thread. */
const FRONTENDS = {
  'AG-UI': {
    createHandler: createAgUiHandler,
    createSend: (content) => ['', createAgUiBody({ messages: [{ id: 'm', role: 'user', content }] })],
    listRoutes: ({ approvalId }) => [
      ['', createAgUiBody()],
      ...['connect', 'watch', 'stop', 'capabilities'].map((action) => [
        '',
        createAgUiBody({ forwardedProps: { longhaul: { action } } }),
      ]),
      [
        '',
        createAgUiBody({ resume: [{ status: 'resolved', interruptId: approvalId, payload: { decision: 'approve' } }] }),
      ],
    ],
  },
  useChat: {
    createHandler: createUiMessageHandler,
    createSend: (text) => ['', createChatBody(text)],
    listRoutes: ({ approvalId, toolCallId }) => [
      ['t/messages'],
      ['t/stream'],
      ['t/stop', {}],
      ['', { ...createChatBody('Again'), trigger: 'regenerate-message' }],
      [
        '',
        {
          id: 't',
          trigger: 'submit-message',
          messages: [
            {
              id: 'a',
              role: 'assistant',
              parts: [
                {
                  type: 'tool-refund',
                  toolCallId,
                  state: 'approval-responded',
                  approval: { id: approvalId, approved: true },
                },
              ],
            },
          ],
        },
      ],
    ],
  },
};

describe.each(Object.entries(FRONTENDS))('%s', (_, { createHandler, createSend, listRoutes }) => {
  it.each(['agent', 'client'])(
    'shows and changes nothing of the same owner and thread in another tenant, through the %s',
    async (backend) => {
      const { client, agent, worker, store } = await openFleet('memory');
      if (backend === 'client') await worker.start();
      const handler = createHandler({
        ...(backend === 'agent' ? { agent } : { gateway: client, agentId: 'support' }),
        authorize: ({ headers }) => ({
          ownerId: 'user-1',
          tenantId: headers.get('tenant') ?? undefined,
          mayApprove: true,
        }),
        logger,
      });
      const sendRequest = async (tenant, [path, body]) => {
        const headers = { 'content-type': 'application/json', ...(tenant && { tenant }) };
        const init = body ? { method: 'POST', body: JSON.stringify(body) } : {};
        // A watch never ends by itself, so its request needs an abort signal.
        const signal = body?.forwardedProps?.longhaul.action === 'watch' ? AbortSignal.timeout(200) : undefined;
        return (await handler(new Request(`http://127.0.0.1/chat/${path}`, { headers, signal, ...init }))).text();
      };
      expect(await sendRequest('acme', createSend(`Refund ${PRIVATE_TEXT}`))).toContain(PRIVATE_TEXT);
      const [decision] = await client.listDecisions({ tenantId: 'acme' });
      expect(decision.sessionId).toBe(
        agUiSessionId({ agentId: 'support', tenantId: 'acme', ownerId: 'user-1', threadId: 't' }),
      );
      const events = await store.read(decision.sessionId);

      for (const tenant of ['globex', undefined]) {
        for (const route of [...listRoutes(decision), createSend('Hello')])
          expect(await sendRequest(tenant, route)).not.toContain(PRIVATE_TEXT);
      }
      expect(await store.read(decision.sessionId)).toEqual(events);
      expect((await client.list()).map(({ tenantId }) => tenantId).sort((a, b) => a.localeCompare(b))).toEqual([
        'acme',
        'globex',
        undefined,
      ]);
    },
  );

  it('fails a request whose "authorize" returns an invalid tenantId', async () => {
    const { agent, client } = await openFleet('memory');
    const handler = createHandler({ agent, authorize: () => ({ ownerId: 'user-1', tenantId: null }), logger });
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(createSend('Hi')[1]),
    };
    expect((await handler(new Request('http://127.0.0.1/', init))).status).toBe(500);
    expect(await client.list()).toEqual([]);
  });
});
