import { getEventListeners } from 'node:events';
import { describe, expect, it } from 'vitest';
import {
  waitUntil,
  createListedTool,
  startHttpServer,
  openSource,
  createTextResult,
  startMockServer,
} from './support/fixtures.ts';

const createProgress = (params, progress) => ({
  method: 'notifications/progress',
  params: { progressToken: params._meta.progressToken, progress },
});

describe('an unavailable server', () => {
  it('is initialised once after a redeploy, and gets each refused call once', async () => {
    const mock = await startMockServer();
    const { callTool, discover } = openSource({ w: { url: mock.url } });
    const before = await discover();
    mock.sessions.clear();
    const results = await Promise.all([1, 2, 3, 4, 5].map((n) => callTool(before.tools[0], { n })));
    expect(results).toEqual(Array(5).fill({ content: 'done' }));
    expect(mock.getRequests('initialize')).toHaveLength(2);
    expect(
      mock
        .getRequests('tools/call')
        .map(({ params }) => params.arguments.n)
        .sort((a, b) => a - b),
    ).toEqual([1, 2, 3, 4, 5]);
    expect(await discover()).toBe(before);
  });

  it('lets a call on the old session finish while the new one is made', async () => {
    let finish;
    const mock = await startMockServer({
      'tools/call': ({ arguments: { slow } }) =>
        slow ? new Promise((resolve) => (finish = resolve)) : createTextResult('quick'),
    });
    const { callTool } = openSource({ w: { url: mock.url } });
    const slow = callTool('mcp__w__work', { slow: true });
    await waitUntil(() => expect(finish).toBeDefined());
    mock.sessions.clear();
    expect(await callTool('mcp__w__work')).toEqual({ content: 'quick' });
    finish(createTextResult('slow'));
    expect(await slow).toEqual({ content: 'slow' });
  });

  it('is not sent a call a third time', async () => {
    const mock = await startMockServer({ 'tools/call': (_, { response }) => void response.writeHead(404).end() });
    await expect(openSource({ w: { url: mock.url } }).callTool('mcp__w__work')).rejects.toMatchObject({
      code: 'MCP_SERVER_UNAVAILABLE',
    });
    expect(mock.getRequests('tools/call')).toHaveLength(2);
  });

  it.each([
    ['resets the socket', (response) => response.destroy()],
    ['resets in mid-stream', (response) => response.write(': working\n\n', () => response.destroy())],
    ['ends the stream with no result', (response) => response.end()],
    ['answers 502', (response) => response.writeHead(502).end('Bad gateway')],
    [
      'sends half of its JSON',
      (response) => response.writeHead(200, { 'content-type': 'application/json' }).end('{"js'),
    ],
  ])('leaves the outcome unknown, and is not sent the call again, when it %s', async (_name, breakResponse) => {
    const mock = await startMockServer({ 'tools/call': (_, { response }) => void breakResponse(response) });
    await expect(openSource({ w: { url: mock.url } }).callTool('mcp__w__work')).rejects.toMatchObject({
      code: 'TOOL_OUTCOME_UNKNOWN',
    });
    expect(mock.getRequests('tools/call')).toHaveLength(1);
  });

  it('leaves the outcome unknown when a resumable stream cannot be resumed', async () => {
    const mock = await startMockServer({
      'tools/call': (params, { response, send }) => {
        response.write('id: 1\nretry: 10\ndata:\n\n');
        send(createProgress(params, 1));
      },
    });
    const running = openSource({ w: { url: mock.url } }).callTool('mcp__w__work', {}, { onProgress: mock.stop });
    await expect(running).rejects.toMatchObject({ code: 'TOOL_OUTCOME_UNKNOWN' });
  });

  it.each([405, 404, 500])('fails the call when the request to resume its stream gets HTTP %i', async (statusCode) => {
    const mock = await startMockServer({ 'tools/call': (_, { response }) => void response.end('id: 7\ndata:\n\n') });
    mock.getStatusCode = statusCode;
    await expect(openSource({ w: { url: mock.url } }).callTool('mcp__w__work')).rejects.toMatchObject({
      code: 'TOOL_OUTCOME_UNKNOWN',
      message: expect.stringContaining(`cannot be resumed (HTTP ${statusCode}`),
    });
    expect(mock.getRequests('tools/call')).toHaveLength(1);
  });

  it('keeps its tools, fails their calls as not run, and reconnects automatically', async () => {
    const mock = await startMockServer();
    const { callTool, discover, getStatus } = openSource({ w: { url: mock.url } });
    const before = await discover();
    await mock.stop();
    await waitUntil(async () => expect(await getStatus()).toMatchObject([{ status: 'error' }]));
    expect(await discover()).toBe(before);
    await expect(callTool('mcp__w__work')).rejects.toMatchObject({
      name: 'NoEffectError',
      code: 'MCP_SERVER_UNAVAILABLE',
      message: expect.stringMatching(/did not run.*ECONNREFUSED/),
    });
    await mock.restart();
    await waitUntil(async () => expect(await getStatus()).toEqual([{ name: 'w', status: 'connected', toolCount: 1 }]));
    expect(await discover()).toBe(before);
  });

  it('does not block other servers, and is reported in the status', async () => {
    const [good, hung] = [await startMockServer(), await startHttpServer(() => {})];
    const { listToolNames, getStatus, source, logger } = openSource({
      good: { url: good.url },
      hung: { url: hung.url, startupWaitMs: 50 },
      missing: { command: 'longhaul-no-such-program' },
    });
    expect(await listToolNames()).toEqual(['mcp__good__work']);
    expect(await getStatus()).toEqual([
      { name: 'good', status: 'connected', toolCount: 1 },
      { name: 'hung', status: 'connecting', toolCount: 0 },
      { name: 'missing', status: 'error', toolCount: 0, error: expect.stringContaining('ENOENT') },
    ]);
    expect(source.discover({ logger })).not.toBeInstanceOf(Promise);
  });

  it('aborts a handshake at connectTimeoutMs', async () => {
    const { getStatus } = openSource({ hung: { url: (await startHttpServer(() => {})).url, connectTimeoutMs: 50 } });
    expect(await getStatus()).toMatchObject([
      { status: 'error', error: 'the handshake exceeded connectTimeoutMs (50 ms)' },
    ]);
  });
});

describe('a long call', () => {
  it('exceeds the idle timeout while it reports progress', async () => {
    const mock = await startMockServer({
      async 'tools/call'(params, { send }) {
        for (let step = 1; step <= 30; step++)
          await new Promise((done) => setTimeout(done, 50, send(createProgress(params, step))));
        return createTextResult('finished');
      },
    });
    expect(await openSource({ w: { url: mock.url, idleTimeoutMs: 1_000 } }).callTool('mcp__w__work')).toEqual({
      content: 'finished',
    });
  });

  it('is cancelled, and its socket closed, at the idle timeout', async () => {
    let isSocketClosed = false;
    const mock = await startMockServer({
      'tools/call': (_, { response }) => void response.on('close', () => (isSocketClosed = true)),
    });
    const running = openSource({ w: { url: mock.url, idleTimeoutMs: 200 } }).callTool('mcp__w__work');
    await expect(running).rejects.toMatchObject({
      code: 'TOOL_OUTCOME_UNKNOWN',
      message: expect.stringContaining('200 ms'),
    });
    await waitUntil(() => expect(isSocketClosed).toBe(true));
    expect(mock.getRequests('notifications/cancelled')).toMatchObject([
      { params: { requestId: mock.getRequests('tools/call')[0].id } },
    ]);
  });

  it('is cancelled by its signal, on which no call leaves a listener', async () => {
    const mock = await startMockServer({
      'tools/call': (params, { send }) =>
        params.arguments.hang ? void send(createProgress(params, 1)) : createTextResult('ok'),
    });
    const { callTool } = openSource({ w: { url: mock.url } });
    const controller = new AbortController();
    const { signal } = controller;
    await Promise.all(Array.from({ length: 8 }, () => callTool('mcp__w__work', {}, { signal })));
    expect(getEventListeners(signal, 'abort')).toHaveLength(0);
    const onProgress = () => controller.abort(new Error('stop'));
    await expect(callTool('mcp__w__work', { hang: true }, { signal, onProgress })).rejects.toThrow('stop');
    await waitUntil(() => expect(mock.getRequests('notifications/cancelled')).toHaveLength(1));
  });
});

describe('an elicitation in a legacy revision', () => {
  async function startElicitingServer() {
    const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: { sure: { type: 'boolean' } } } };
    const mock = await startMockServer({
      async 'tools/call'(_, { send }) {
        send({ id: 'q', method: 'elicitation/create', params });
        await waitUntil(() => expect(mock.received.at(-1).id).toBe('q'));
        return createTextResult(JSON.stringify(mock.received.at(-1).result));
      },
    });
    return mock.url;
  }

  it('is declined when the host has no handler', async () => {
    expect((await openSource({ w: { url: await startElicitingServer() } }).callTool('mcp__w__work')).content).toBe(
      '{"action":"decline"}',
    );
  });

  it('is cancelled, without the reason, when the handler throws', async () => {
    const onElicitation = () => Promise.reject(new Error('private'));
    expect(
      (await openSource({ w: { url: await startElicitingServer(), onElicitation } }).callTool('mcp__w__work')).content,
    ).toBe('{"action":"cancel"}');
  });

  it('may be answered after the idle timeout', async () => {
    const answer = { action: 'accept', content: { sure: true } };
    const onElicitation = () => new Promise((resolve) => setTimeout(resolve, 1_200, answer));
    const { callTool } = openSource({ w: { url: await startElicitingServer(), onElicitation, idleTimeoutMs: 1_000 } });
    expect(JSON.parse((await callTool('mcp__w__work')).content)).toEqual(answer);
  });
});

describe('control of a connection', () => {
  it('sends a User-Agent, which the config can replace, and follows a redirect within the origin', async () => {
    const userAgents = new Set();
    const server = await startHttpServer((request, response) => {
      if (request.url === '/mcp') return response.writeHead(307, { location: '/mcp/' }).end();
      userAgents.add(request.headers['user-agent']);
      response.writeHead(403).end();
    });
    await openSource({
      a: { url: server.url },
      b: { url: server.url, headers: { 'User-Agent': 'shop/2' } },
    }).discover();
    expect([...userAgents].toSorted((a, b) => a.localeCompare(b))).toEqual([
      expect.stringMatching(/^longhaul\/\d/),
      'shop/2',
    ]);
  });

  it('connects a disabled server, disconnects, reconnects, and resets after close', async () => {
    const mock = await startMockServer();
    const { source, logger, listToolNames, getStatus } = openSource({ w: { url: mock.url, disabled: true } });
    expect(await getStatus()).toEqual([{ name: 'w', status: 'disconnected', toolCount: 0 }]);
    await source.mcp.connect('w', logger);
    expect(await source.mcp.listTools(logger)).toEqual([
      { name: 'mcp__w__work', serverName: 'w', description: '', inputSchema: { type: 'object' } },
    ]);
    mock.tools = [createListedTool('other')];
    await source.mcp.reconnect('w', logger);
    expect(await listToolNames()).toEqual(['mcp__w__other']);
    await source.mcp.disconnect('w', logger);
    expect(await listToolNames()).toEqual([]);
    expect(mock.deleted).toEqual([...mock.sessions]);
    await source.mcp.connect('w', logger);
    await source.close();
    expect(await getStatus()).toMatchObject([{ status: 'disconnected' }]);
  });

  it('names an unknown server, and why a known one cannot be connected', async () => {
    const refusing = await startHttpServer((request, response) =>
      response.writeHead(403).end(`Bad ${request.headers.authorization}`),
    );
    const { source, logger, logs, getStatus } = openSource({
      github: { url: refusing.url, headers: { Authorization: 'Bearer s3cret-value' } },
    });
    await expect(source.mcp.connect('githib', logger)).rejects.toMatchObject({
      code: 'MCP_SERVER_UNKNOWN',
      message: expect.stringContaining('Did you mean "github"'),
    });
    await expect(source.mcp.connect('github', logger)).rejects.toMatchObject({
      code: 'MCP_SERVER_UNAVAILABLE',
      message: expect.stringContaining('HTTP 403: Bad [REDACTED]'),
    });
    expect(JSON.stringify([logs, await getStatus()])).not.toContain('s3cret');
  });

  it("sends the headers and the provider's token, which becomes a secret, and never follows them to another origin", async () => {
    const mock = await startMockServer();
    const moved = await startHttpServer((_, response) => response.writeHead(307, { location: mock.url }).end());
    const provider = { tokens: () => ({ access_token: 'oauth-token-1' }), saveTokens() {}, clientInformation() {} };
    const { source, getStatus } = openSource({
      w: { url: mock.url, headers: { 'X-Team': 'blue' }, oauth: { provider } },
      x: { url: moved.url, headers: { 'X-Team': 'red' } },
    });
    expect(await getStatus()).toMatchObject([{ status: 'connected' }, { status: 'error' }]);
    for (const { headers } of mock.received)
      expect(headers).toMatchObject({ 'x-team': 'blue', authorization: 'Bearer oauth-token-1' });
    expect(source.secrets()).toEqual(['oauth-token-1']);
  });
});
