import { defineTool } from '@longhaul/core';
import { describe, expect, it } from 'vitest';
import { createSdkMcpServer, mcpTools } from '../src/index.ts';
import { createStdioConfig, openSource, startMockServer } from './support/fixtures.ts';

// Nothing connects before the first use, so these addresses are only ever parsed.
const url = 'https://mcp.example/mcp';

describe('mcpServers', () => {
  it('takes the JSON of other clients, and shows only names in its settings', () => {
    const mcpServers = {
      c: { command: 'npx', args: ['-y', 'server'], env: { TOKEN: 'x' }, disabled: false, autoApprove: [] },
      a: { type: 'streamableHttp', url, alwaysAllow: [] },
      b: { serverUrl: url },
      d: { httpUrl: url },
    };
    expect(mcpTools(mcpServers).settings).toEqual({ servers: ['a', 'b', 'c', 'd'] });
    expect(mcpTools({ mcpServers }).settings).toEqual({ servers: ['a', 'b', 'c', 'd'] });
  });

  it.each([
    [{ s: { command: 'x', arg: [] } }, 'MCP server "s": "arg" is not known. Did you mean "args"?'],
    [{ docs: { URL: url } }, 'Did you mean "url"?'],
    [{ mcp: { comand: 'x' } }, 'Did you mean "command"?'],
    [{ s: { url, disable: true } }, 'Did you mean "disabled"?'],
    [{ s: { url, enabled: 'no' } }, '"enabled" must be a boolean'],
    [{ s: { url, trust: true } }, '"trust" cannot grant permissions or restrict tools'],
    [{ s: { url, excludeTools: ['drop'] } }, '"excludeTools" cannot'],
    [{ s: { url, includeTools: [] } }, '"includeTools" cannot'],
    [{ s: { url, tools: ['read'] } }, '"tools" cannot'],
    [{ s: { url, sandboxEnabled: true } }, '"sandboxEnabled" cannot'],
    [{ mcpServers: { s: { url } }, disabledMcpServers: ['s'] }, '"disabledMcpServers" cannot'],
    [{ s: { url, idleTimeoutMs: 2 ** 31 } }, '"idleTimeoutMs"'],
    [{ s: { url, autoApprove: ['x'] } }, 'cannot grant permissions'],
    [{ a: { url }, a__b: { url } }, 'could share a tool name'],
    [[{ url }], 'must be an object of servers by name'],
  ])('refuses %j at once', (servers, message) => {
    expect(() => mcpTools(servers)).toThrow(
      expect.objectContaining({ code: 'CONFIG_INVALID', message: expect.stringContaining(message) }),
    );
  });

  it.each([
    [{}, '"command" is required'],
    [null, 'must be an object with a "command" or a "url"'],
    [{ type: 'http' }, '"url"'],
    [{ type: 'ws', url }, '"type" must be'],
    [{ url: 'file:///tmp/x' }, 'must start with http'],
    [{ url, headers: { A: 'a\r\nB: b' } }, '"headers.A" has a character'],
    [{ url, headers: { A: '${HOME}' } }, '${HOME} has no value. Add "variables: process.env"'],
    [{ url, oauth: { clientId: 'abc' } }, '"oauth.provider" is required'],
    [{ url, timeout: 'n/a' }, '"timeout" must be a positive number'],
    [{ command: 'x', envFile: '.env' }, '"envFile" is not known'],
  ])('disables only the server whose entry is %j', async (entry, reason) => {
    const { getStatus, source, logger, logs } = openSource({
      bad: entry,
      good: { url: (await startMockServer()).url },
    });
    expect(await getStatus()).toEqual([
      { name: 'bad', status: 'error', toolCount: 0, error: expect.stringContaining(reason) },
      { name: 'good', status: 'connected', toolCount: 1 },
    ]);
    await expect(source.mcp.connect('bad', logger)).rejects.toMatchObject({ code: 'MCP_SERVER_UNAVAILABLE' });
    expect(logs.filter(({ level }) => level === 'warn')).toMatchObject([{ server: 'bad' }]);
  });

  it("translates other clients' keys, and ignores descriptive ones", async () => {
    const mock = await startMockServer();
    const { command, args } = createStdioConfig();
    const servers = {
      editor: { type: 'Streamable_HTTP', url: mock.url, args: [], env: {}, headers: { 'X-Shard': 7 }, oauth: false },
      catalog: {
        name: 'C',
        description: 'D',
        $comment: 'E',
        tags: ['f'],
        tools: [{ name: 'work' }],
        transport: 'http',
        url: mock.url,
      },
      local: {
        type: 'local',
        command: [command, ...args],
        environment: { PORT: 81 },
        cwd: null,
        trust: false,
        tools: ['*'],
      },
      off: { url: mock.url, enabled: false },
    };
    const { getStatus, callTool } = openSource({ $schema: 'https://schema.example', inputs: [], servers });
    expect((await getStatus()).map(({ status }) => status)).toEqual([
      'connected',
      'connected',
      'connected',
      'disconnected',
    ]);
    expect(JSON.parse((await callTool('mcp__local__env')).content).PORT).toBe('81');
    expect(mock.received.map(({ headers }) => headers['x-shard'])).toContain('7');
  });

  it.each([
    [{ timeout: 45 }, 45_000],
    [{ timeout: '1800' }, 1_800_000],
    [{ timeout: 2_500 }, 2_500],
    [{ timeout: 600_000 }, 600_000],
    [{ tool_timeout_sec: 0.5 }, 500],
    [{ timeout: 45, toolTimeoutMs: 700 }, 700],
  ])('reads %j as a limit of %i ms', async (settings, timeoutMs) => {
    const { findTool } = openSource({ w: { url: (await startMockServer()).url, ...settings } });
    expect(await findTool('mcp__w__work')).toMatchObject({ timeoutMs });
  });

  it('ignores an unknown key that does not concern access or the connection, with a warning', async () => {
    const { listToolNames, logs } = openSource({ w: { url: (await startMockServer()).url, starCount: 12 } });
    expect(await listToolNames()).toEqual(['mcp__w__work']);
    expect(logs.filter(({ level }) => level === 'warn')).toMatchObject([{ server: 'w', keys: ['starCount'] }]);
  });

  it('finds the credential in a --header argument', () => {
    const source = mcpTools({ s: { command: 'x', args: ['--header', 'X-Auth: plain-credential'] } });
    expect(source.secrets()).toEqual(['plain-credential']);
  });

  it('fills placeholders from the variables, literally and once', async () => {
    const mock = await startMockServer();
    const headers = { A: 'Bearer ${env:TOKEN}', B: '${MISSING:-plain}' };
    await openSource({ w: { url: '${URL}', headers, variables: { URL: mock.url, TOKEN: '$&${URL}' } } }).discover();
    expect(mock.received[0].headers).toMatchObject({ a: 'Bearer $&${URL}', b: 'plain' });
  });

  it('finds a credential wherever a name holds the word', () => {
    const source = mcpTools({
      a: { url: `${url}?auth.token=in+the;query` },
      b: { command: 'x', env: { TOKENVALUE: 'in-the-env' } },
    });
    expect(source.secrets()).toEqual(expect.arrayContaining(['in the;query', 'in-the-env']));
  });

  it('names credentials as secrets, and not ordinary settings', () => {
    const source = mcpTools({
      a: {
        url: `${url}?api_key=in-the-query&region=europe-west`,
        headers: { Authorization: 'Bearer in-a-header', Accept: 'application/json' },
      },
      b: {
        command: 'x',
        args: [
          '--api-key',
          'after-a-flag',
          '--token=inside-a-flag',
          'postgres://me:in-a-db-url@db.example/app',
          '/srv/some/directory',
        ],
        env: { GITHUB_PAT: 'in-the-env', NODE_ENV: 'production', KEY_FILE: '/etc/app/key.pem', AUTH: 'on' },
      },
    });
    expect(source.secrets().toSorted()).toEqual([
      'Bearer in-a-header',
      'after-a-flag',
      'in-a-db-url',
      'in-a-header',
      'in-the-env',
      'in-the-query',
      'inside-a-flag',
    ]);
  });
});

describe('an in-process server', () => {
  const look = defineTool({
    name: 'look',
    description: 'Look',
    kind: 'readonly',
    execute: (_, context) => context.sessionId,
  });

  it('offers its tools as they were defined, until it is disconnected', async () => {
    const { findTool, listToolNames, source, logger } = openSource({
      app: createSdkMcpServer({ name: 'app', version: '1', tools: [look] }),
    });
    const offered = await findTool('mcp__app__look');
    expect(offered).toMatchObject({ kind: 'readonly', sideEffect: 'pure', source: 'mcp', trustLevel: 'trusted' });
    expect(offered.execute({}, { sessionId: 's9' })).toBe('s9');
    await source.mcp.disconnect('app', logger);
    expect(await listToolNames()).toEqual([]);
    await source.close();
    expect(await listToolNames()).toEqual(['mcp__app__look']);
  });

  it('refuses what is not a tool, and two tools with the same name', () => {
    expect(() => createSdkMcpServer({ tools: [{ name: 'x' }] })).toThrow('must be a tool from defineTool');
    expect(() => createSdkMcpServer({ tools: [look, look] })).toThrow('two tools with the same name');
  });
});
