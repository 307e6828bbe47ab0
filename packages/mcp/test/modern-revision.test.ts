import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, it } from 'vitest';
import { createListedTool, createTextResult, openSource, startHttpServer, waitUntil } from './support/fixtures.ts';
import { createModernServer } from './support/modern-server.ts';

const startModernServer = (options) => startHttpServer(toNodeHandler(createMcpHandler(createModernServer, options)));

describe('a server on the 2.x packages', () => {
  it.each([
    ['HTTP with default options', async () => ({ url: (await startModernServer()).url })],
    ['HTTP without legacy revisions', async () => ({ url: (await startModernServer({ legacy: 'reject' })).url })],
    [
      'stdio without legacy revisions',
      () => ({ command: process.execPath, args: [join(import.meta.dirname, 'support/modern-server.ts')] }),
    ],
  ])('sends each question to onElicitation with the id of its own session, over %s', async (_name, createConfig) => {
    const onElicitation = ({ sessionId, message }) => ({
      action: 'accept',
      content: { seat: `${sessionId}: ${message}` },
    });
    const { callTool } = openSource({ air: { ...(await createConfig()), onElicitation, startupWaitMs: 30_000 } });
    const results = await Promise.all(
      ['a', 'b'].map((id) => callTool('mcp__air__book', { flight: id }, { sessionId: id })),
    );
    expect(results.map(({ content }) => JSON.parse(content))).toEqual(
      ['a', 'b'].map((id) => ({
        flight: id,
        state: `held ${id}`,
        answer: { action: 'accept', content: { seat: `${id}: Seat on ${id}?`, meal: 'none' } },
      })),
    );
    const { resources } = await callTool('mcp__air__list_resources');
    expect((await callTool('mcp__air__read_resource', { uri: new URL(resources[0].uri).href })).content).toContain(
      'Economy',
    );
  });

  it('has its question declined when the stored question is rejected', async () => {
    const { callTool } = openSource({ air: { url: (await startModernServer()).url } });
    expect(JSON.parse((await callTool('mcp__air__book', { flight: 'a' })).content).answer).toEqual({
      action: 'decline',
    });
  });

  it('is refused by protocol "legacy" if it has only the modern revision', async () => {
    const { url } = await startModernServer({ legacy: 'reject' });
    expect(await openSource({ air: { url, protocol: 'legacy' } }).getStatus()).toMatchObject([
      { status: 'error', error: expect.stringContaining('-32022') },
    ]);
  });

  it('announces a changed tool list through a subscription', async () => {
    let hasRefund = false;
    const handler = createMcpHandler(() => {
      const server = createModernServer();
      if (hasRefund) server.registerTool('refund', {}, () => createTextResult('refunded'));
      return server;
    });
    const { listToolNames } = openSource({ air: { url: (await startHttpServer(toNodeHandler(handler))).url } });
    expect(await listToolNames()).not.toContain('mcp__air__refund');
    hasRefund = true;
    await waitUntil(async () => {
      handler.notify.toolsChanged();
      expect(await listToolNames()).toContain('mcp__air__refund');
    });
  });
});

describe('a server of revision 2026-07-28', () => {
  async function startMockServer(handleCall) {
    const calls = [];
    const cacheFields = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
    const { url } = await startHttpServer(async (request, response) => {
      const { id, method, params } = await json(request);
      if (method === 'tools/call') calls.push(params);
      const result = {
        'server/discover': () => ({ ...cacheFields, supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
        'tools/list': () => ({ ...cacheFields, tools: [{ name: 'invalid' }, createListedTool('work')] }),
        'tools/call': () => handleCall(response, params),
      }[method]();
      if (result)
        response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
    return { calls, ...openSource({ w: { url } }) };
  }

  it('loses only its invalid tool', async () => {
    const { listToolNames, logs } = await startMockServer();
    expect(await listToolNames()).toEqual(['mcp__w__work']);
    expect(logs).toContainEqual(expect.objectContaining({ message: 'MCP tool dropped', tool: 'invalid' }));
  });

  it('is not sent a call again after a broken stream', async () => {
    const { callTool, calls } = await startMockServer(
      (response) => void response.writeHead(200, { 'content-type': 'text/event-stream' }).end('id: 1\ndata:\n\n'),
    );
    await expect(callTool('mcp__w__work')).rejects.toMatchObject({ code: 'TOOL_OUTCOME_UNKNOWN' });
    expect(calls).toHaveLength(1);
  });

  it('leaves the outcome unknown when it refuses the continuation of a call', async () => {
    const { callTool } = await startMockServer((response, { requestState }) =>
      requestState ? void response.writeHead(429).end() : { resultType: 'input_required', requestState: 'charged' },
    );
    await expect(callTool('mcp__w__work')).rejects.toMatchObject({ code: 'TOOL_OUTCOME_UNKNOWN' });
  });

  it('cannot request input indefinitely', async () => {
    const params = { message: 'Again?', requestedSchema: { type: 'object', properties: {} } };
    const inputRequests = { again: { method: 'elicitation/create', params } };
    const { callTool, calls } = await startMockServer(() => ({ resultType: 'input_required', inputRequests }));
    await expect(callTool('mcp__w__work')).rejects.toThrow('more than 20 times');
    expect(calls).toHaveLength(21);
  });

  it('has the response stream of an aborted call closed', async () => {
    const controller = new AbortController();
    let isSocketClosed = false;
    const { callTool } = await startMockServer((response) => {
      response.on('close', () => (isSocketClosed = true));
      controller.abort(new Error('stop'));
    });
    await expect(callTool('mcp__w__work', {}, { signal: controller.signal })).rejects.toThrow('stop');
    await waitUntil(() => expect(isSocketClosed).toBe(true));
  });
});
