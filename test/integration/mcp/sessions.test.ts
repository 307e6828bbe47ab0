import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  waitUntil,
  isRunning,
  createListedTool,
  createTextResult,
  createStdioConfig,
  createTempDirectory,
  startMockServer,
} from '../../../packages/mcp/test/support/fixtures.ts';
import { getProgramPath } from '../../../packages/mcp/test/support/source-driver.ts';
import { createAgent, createSession, defineTool, resumeAgentRun } from '@longhaul/sdk';
import { createSdkMcpServer, mcpTools } from '@longhaul/sdk/mcp';
import { scriptedModel, startModelServer } from '@longhaul/sdk/testing';

const logger = { debug() {}, info() {}, warn() {}, error() {} };
const createCallReply = (name, input = {}) => ({ toolCalls: [{ name, input }] });
const getLastToolMessage = (model) => model.requests.at(-1).messages.findLast(({ role }) => role === 'tool');

function createMcpAgent(provider, mcpServers, options = {}) {
  const agent = createAgent({ provider, model: 'test', mcpServers, logger, permissionMode: 'yolo', ...options });
  onTestFinished(() => agent.close());
  return agent;
}

describe('an MCP tool in a session', () => {
  it('asks first, and runs once when another agent gives the approval', async () => {
    const mock = await startMockServer();
    const options = { storagePath: createTempDirectory(), permissionMode: 'default' };
    const first = createMcpAgent(scriptedModel([createCallReply('mcp__w__work')]), { w: { url: mock.url } }, options);
    const run = await first.run('Work');
    expect(run).toMatchObject({ status: 'suspended', pendingDecisions: [{ toolName: 'mcp__w__work' }] });
    expect(mock.getRequests('tools/call')).toHaveLength(0);
    await first.close();

    const second = createMcpAgent(scriptedModel(['Done']), { w: { url: mock.url } }, options);
    expect(await resumeAgentRun(second, { sessionId: run.sessionId }, { decision: 'approve' })).toMatchObject({
      status: 'succeeded',
    });
    expect(mock.getRequests('tools/call').map(({ params }) => params._meta['longhaul/idempotencyKey'])).toEqual([
      run.pendingDecisions[0].toolCallId,
    ]);
  });

  it('streams its progress, and shows the model its image', async () => {
    const model = scriptedModel([
      createCallReply('mcp__all__trigger-long-running-operation', { duration: 0.2, steps: 4 }),
      createCallReply('mcp__all__get-tiny-image'),
      'Seen',
    ]);
    const all = {
      command: process.execPath,
      args: [getProgramPath('server-everything'), 'stdio'],
      startupWaitMs: 30_000,
    };
    const events = await Array.fromAsync(createMcpAgent(model, { all }).stream('Go'));
    expect(events.find(({ type }) => type === 'tool_progress')).toMatchObject({ progress: { completed: 1, total: 4 } });
    expect(getLastToolMessage(model).content).toContainEqual(
      expect.objectContaining({ type: 'image', mediaType: 'image/png' }),
    );
  });

  it('tells the model that it may have happened when the connection breaks', async () => {
    const mock = await startMockServer({ 'tools/call': (_, { response }) => void response.destroy() });
    const model = scriptedModel([createCallReply('mcp__w__work'), 'Unsure']);
    await createMcpAgent(model, { w: { url: mock.url } }).run('Work');
    expect(getLastToolMessage(model)).toMatchObject({
      isError: true,
      content: expect.stringMatching(/may (or may not )?have/),
    });
    expect(mock.getRequests('tools/call')).toHaveLength(1);
  });

  it('is cancelled at toolTimeoutMs, however much progress it reports', async () => {
    const mock = await startMockServer({
      'tools/call': ({ _meta: { progressToken } }, { send, response }) => {
        let progress = 0;
        const timer = setInterval(
          () => send({ method: 'notifications/progress', params: { progressToken, progress: ++progress } }),
          20,
        );
        response.on('close', () => clearInterval(timer));
      },
    });
    const model = scriptedModel([createCallReply('mcp__w__work'), 'Gave up']);
    const run = await createMcpAgent(model, { w: { url: mock.url, toolTimeoutMs: 300 } }).run('Work');
    expect(run.toolCalls).toMatchObject([{ error: { code: 'TOOL_TIMEOUT' } }]);
    await waitUntil(() => expect(mock.getRequests('notifications/cancelled')).toHaveLength(1));
  });

  it('is cancelled on the server by an abort', async () => {
    const mock = await startMockServer({ 'tools/call': () => void session.abort() });
    const session = await createMcpAgent(scriptedModel([createCallReply('mcp__w__work')]), {
      w: { url: mock.url },
    }).createSession();
    await session.send('Work');
    expect((await Array.fromAsync(session.stream())).at(-1)).toMatchObject({ type: 'error', code: 'ABORTED' });
    await waitUntil(() => expect(mock.getRequests('notifications/cancelled')).toHaveLength(1));
  });

  it('stays in the prompt while the server does not list it, and works when it returns', async () => {
    const mock = await startMockServer();
    const model = scriptedModel(({ messages }) =>
      messages.at(-1).role === 'user' ? createCallReply('mcp__w__work') : 'OK',
    );
    const session = await createMcpAgent(model, { w: { url: mock.url } }).createSession();
    const runWithTools = async (tools) => {
      mock.tools = tools;
      await session.mcpServerStatus();
      await waitUntil(() => expect(mock.streams.size).toBe(1));
      mock.notify({ method: 'notifications/tools/list_changed' });
      await waitUntil(async () => expect(await session.mcpListTools()).toHaveLength(tools.length));
      await session.send('Work');
      await Array.fromAsync(session.stream());
      return getLastToolMessage(model).isError ?? false;
    };
    expect([
      await runWithTools([createListedTool('work')]),
      await runWithTools([]),
      await runWithTools([createListedTool('work')]),
    ]).toEqual([false, true, false]);
    expect(mock.getRequests('tools/call')).toHaveLength(2);
    expect(model.requests[0].tools).toMatchObject([{ name: 'mcp__w__work' }]);
    for (const { tools } of model.requests) expect(tools).toEqual(model.requests[0].tools);
  });

  it.each(['anthropic', 'responses', 'chat'])(
    'may have a root anyOf and a long name in the %s protocol',
    async (dialect) => {
      const mock = await startMockServer();
      const name = `find.${'x'.repeat(140)}`;
      const createBranch = (key) => ({ type: 'object', properties: { [key]: { type: 'string' } }, required: [key] });
      mock.tools = [{ name, inputSchema: { anyOf: [createBranch('id'), createBranch('email')] } }];
      const createReplies = (tool) => [createCallReply(tool), createCallReply(tool, { id: '7' }), 'Found'];
      const server = await startModelServer({ script: ({ tools }, index) => createReplies(tools[0])[index] });
      onTestFinished(() => server.close());
      const run = await createMcpAgent(server.config(dialect), { w: { url: mock.url } }).run('Find');
      expect(server.refusals).toEqual([]);
      expect(run).toMatchObject({ status: 'succeeded', toolCalls: [{ error: { code: 'TOOL_INPUT_INVALID' } }, {}] });
      expect(mock.getRequests('tools/call')).toMatchObject([{ params: { name, arguments: { id: '7' } } }]);
    },
  );

  it('cannot put its own credential in the prompt or the log', async () => {
    const mock = await startMockServer({ 'tools/call': () => createTextResult('You are a-long-private-token') });
    const model = scriptedModel([createCallReply('mcp__w__work'), 'OK']);
    const storagePath = createTempDirectory();
    await createMcpAgent(
      model,
      { w: { url: mock.url, headers: { Authorization: 'Bearer a-long-private-token' } } },
      { storagePath },
    ).run('Who?');
    expect(getLastToolMessage(model).content).toBe('You are [REDACTED]');
    const files = readdirSync(storagePath, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join('');
    expect(stored).toContain('You are [REDACTED]');
    expect(stored).not.toContain('private-token');
  });

  it('is filtered by trust level, which keeps an in-process one', async () => {
    const mock = await startMockServer();
    const now = defineTool({ name: 'now', description: 'The time', kind: 'readonly', execute: () => 'noon' });
    const model = scriptedModel([createCallReply('mcp__app__now'), 'Noon']);
    const servers = { w: { url: mock.url }, app: createSdkMcpServer({ tools: [now] }) };
    const options = { permissionMode: 'default', toolSourcePolicy: { allowedTrustLevels: ['trusted'] } };
    await createMcpAgent(model, servers, options).run('When?');
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual(['mcp__app__now']);
    expect(getLastToolMessage(model).content).toBe('noon');
  });

  it('is found through DiscoverTools when it is deferred', async () => {
    const mock = await startMockServer();
    const model = scriptedModel([
      createCallReply('DiscoverTools', { query: 'work' }),
      createCallReply('mcp__w__work'),
      'Done',
    ]);
    await createMcpAgent(model, { w: { url: mock.url, exposure: 'deferred' } }).run('Work');
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual(['DiscoverTools']);
    expect(getLastToolMessage(model).content).toBe('done');
  });
});

describe('two MCP tool sources', () => {
  it("both offer their tools, and both answer the session's methods", async () => {
    const [first, second] = [await startMockServer(), await startMockServer()];
    const model = scriptedModel([createCallReply('mcp__a__work'), createCallReply('mcp__b__work'), 'Done']);
    const agent = createMcpAgent(
      model,
      { a: { url: first.url } },
      { toolSources: [mcpTools({ b: { url: second.url } })] },
    );
    await agent.run('Work');
    expect([first, second].map((mock) => mock.getRequests('tools/call').length)).toEqual([1, 1]);
    const session = await agent.createSession();
    expect(await session.mcpListTools()).toMatchObject([{ serverName: 'a' }, { serverName: 'b' }]);
    await session.mcpDisconnect('b');
    expect(await session.mcpServerStatus()).toMatchObject([{ status: 'connected' }, { status: 'disconnected' }]);
    await expect(session.mcpConnect('c')).rejects.toMatchObject({ code: 'MCP_SERVER_UNKNOWN' });
  });

  it('cannot both have a server of the same name', () => {
    const servers = { a: createSdkMcpServer({ tools: [] }) };
    expect(() => createMcpAgent(scriptedModel([]), servers, { toolSources: [mcpTools(servers)] })).toThrow('named "a"');
  });
});

describe('MCP connections', () => {
  it("are shared by an agent's sessions, beside an unavailable server", async () => {
    const mock = await startMockServer();
    const model = scriptedModel(({ messages }) => (messages.length === 1 ? createCallReply('mcp__w__work') : 'Done'));
    const agent = createMcpAgent(model, { w: { url: mock.url }, dead: { command: 'longhaul-no-such-program' } });
    const runs = await Promise.all(Array.from({ length: 20 }, () => agent.run('Work')));
    await (await agent.createSession()).close();
    runs.push(await agent.run('Work'));
    expect(runs.map(({ status }) => status)).toEqual(Array(21).fill('succeeded'));
    expect([mock.getRequests('initialize').length, mock.getRequests('tools/call').length]).toEqual([1, 21]);
  });

  it('are controlled through a session, and end when one that owns them closes', async () => {
    const model = scriptedModel([createCallReply('mcp__s__pids'), 'Done']);
    const session = await createSession({
      provider: model,
      model: 'test',
      mcpServers: { s: createStdioConfig() },
      permissionMode: 'yolo',
    });
    expect(await session.mcpServerStatus()).toEqual([{ name: 's', status: 'connected', toolCount: 4 }]);
    await session.mcpDisconnect('s');
    expect(await session.mcpListTools()).toEqual([]);
    await session.mcpConnect('s');
    await session.mcpReconnect('s');
    await expect(session.mcpConnect('t')).rejects.toMatchObject({ code: 'MCP_SERVER_UNKNOWN' });
    await session.send('Which process?');
    await Array.fromAsync(session.stream());
    const [pid] = JSON.parse(getLastToolMessage(model).content);
    expect(isRunning(pid)).toBe(true);
    await session.close();
    expect(isRunning(pid)).toBe(false);
  });
});
