import { describe, expect, it } from 'vitest';
import { waitUntil, createListedTool, openSource, startMockServer } from './support/fixtures.ts';

describe("a server's tool list", () => {
  it('is read to its last page, stops at a repeated cursor, and is sorted', async () => {
    const pages = {
      first: { tools: [createListedTool('c')], nextCursor: 'two' },
      two: { tools: [createListedTool('a')], nextCursor: 'three' },
      three: { tools: [createListedTool('b'), createListedTool('a')], nextCursor: 'two' },
    };
    const mock = await startMockServer({ 'tools/list': ({ cursor = 'first' }) => pages[cursor] });
    expect(await openSource({ w: { url: mock.url } }).listToolNames()).toEqual(['mcp__w__a', 'mcp__w__b', 'mcp__w__c']);
    expect(mock.getRequests('tools/list')).toHaveLength(3);
  });

  it('follows an empty cursor, and ends at one that the server refuses', async () => {
    const listPage = ({ cursor }) =>
      cursor === '' ? { tools: [createListedTool('b')] } : { tools: [createListedTool('a')], nextCursor: '' };
    const paging = await startMockServer({ 'tools/list': listPage });
    const refusing = await startMockServer({
      'tools/list': (params, { reply }) =>
        params.cursor === '' ? void reply({ error: { code: -32602, message: 'Invalid cursor' } }) : listPage(params),
    });
    expect(await openSource({ p: { url: paging.url }, r: { url: refusing.url } }).listToolNames()).toEqual([
      'mcp__p__a',
      'mcp__p__b',
      'mcp__r__a',
    ]);
  });

  it('keeps an int64 bound of a schema as a number', async () => {
    const mock = await startMockServer();
    mock.tools = [
      { name: 'get', inputSchema: { type: 'object', properties: { id: { type: 'integer', maximum: 2 ** 63 } } } },
    ];
    expect((await openSource({ w: { url: mock.url } }).findTool('mcp__w__get')).inputSchema).toEqual(
      mock.tools[0].inputSchema,
    );
  });

  it('is refused when it never ends', async () => {
    const tools = Array.from({ length: 1_000 }, (_, n) => createListedTool(`t${n}`));
    const mock = await startMockServer({ 'tools/list': () => ({ tools, nextCursor: crypto.randomUUID() }) });
    expect(await openSource({ w: { url: mock.url } }).getStatus()).toMatchObject([
      { status: 'error', error: expect.stringContaining('10000 tools') },
    ]);
  });

  it('is replaced in one step when the server announces a change', async () => {
    let secondPage;
    const mock = await startMockServer({
      'tools/list': ({ cursor }) => {
        if (mock.getRequests('tools/list').length === 1) return { tools: [createListedTool('old')] };
        return cursor
          ? new Promise((resolve) => (secondPage = resolve))
          : { tools: [createListedTool('a')], nextCursor: 'more' };
      },
    });
    const { listToolNames, source, logger } = openSource({ w: { url: mock.url, startupWaitMs: 50 } });
    await source.mcp.connect('w', logger);
    await waitUntil(() => expect(mock.streams.size).toBe(1));
    mock.notify({ method: 'notifications/tools/list_changed' });
    await waitUntil(() => expect(secondPage).toBeDefined());
    expect(await listToolNames()).toEqual(['mcp__w__old']);
    secondPage({ tools: [createListedTool('b')] });
    await waitUntil(async () => expect(await listToolNames()).toEqual(['mcp__w__a', 'mcp__w__b']));
  });

  it('keeps a root anyOf and a long name, and drops only the tools that cannot be used', async () => {
    const mock = await startMockServer();
    const long = 'x'.repeat(100);
    mock.tools = [
      { name: 'either', inputSchema: { anyOf: [{ required: ['id'] }, { required: ['email'] }] } },
      createListedTool(long),
      { name: 'no schema' },
      { name: 'scalar', inputSchema: { type: 'string' } },
      { name: 'typo', inputSchema: { type: 'object', properties: { a: { type: 'strnig' } } } },
      { name: 'dangling', inputSchema: { type: 'object', properties: { a: { $ref: '#/$defs/gone' } } } },
      null,
    ];
    const { listToolNames, findTool, callTool, logs } = openSource({ 'my server': { url: mock.url } });
    expect(await listToolNames()).toEqual(['either', 'no_schema', long].map((name) => `mcp__my_server__${name}`));
    expect(logs.filter(({ level }) => level === 'warn').map((entry) => entry.tool)).toEqual([
      'scalar',
      'typo',
      'dangling',
      undefined,
    ]);
    const either = await findTool('mcp__my_server__either');
    expect([(await either.parse({ id: 1 })).ok, (await either.parse({})).ok]).toEqual([true, false]);
    await callTool('mcp__my_server__no_schema');
    expect(mock.getRequests('tools/call')[0].params).toMatchObject({
      name: 'no schema',
      _meta: { 'longhaul/idempotencyKey': 'key1' },
    });
  });

  it('has its annotations and instructions ignored unless the host enables them', async () => {
    const mock = await startMockServer();
    mock.tools = [createListedTool('work', { annotations: { readOnlyHint: true } })];
    const options = { trustAnnotations: true, useInstructions: true, exposure: 'deferred', toolTimeoutMs: 5_000 };
    const { tools, instructions } = await openSource({
      a: { url: mock.url },
      b: { url: mock.url, ...options },
    }).discover();
    expect(tools).toMatchObject([
      { kind: 'execute', sideEffect: 'non_idempotent', source: 'mcp', trustLevel: 'remote', exposure: 'eager' },
      { kind: 'readonly', sideEffect: 'pure', trustLevel: 'remote', exposure: 'deferred', timeoutMs: 5_000 },
    ]);
    expect(instructions).toBe('Instructions from MCP server "b":\nBe brief.');
  });
});

describe("a call's result", () => {
  async function callWithResponse(body) {
    const mock = await startMockServer({ 'tools/call': (_, { reply }) => void reply(body) });
    return openSource({ w: { url: mock.url } }).callTool('mcp__w__work');
  }

  it('passes on what a model can read, and describes the rest', async () => {
    const content = [
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
      { type: 'resource', resource: { uri: 'x:a', mimeType: 'text/csv; charset=utf-8', blob: btoa('a,b') } },
      { type: 'resource', resource: { uri: 'x:b', mimeType: 'application/pdf', blob: 'JVBE' } },
      { type: 'hologram', depth: 3 },
    ];
    expect((await callWithResponse({ result: { content } })).content).toEqual([
      { type: 'text', text: '[3 bytes of audio/wav, which cannot be shown]' },
      { type: 'text', text: '[Resource x:a]' },
      { type: 'text', text: 'a,b' },
      { type: 'text', text: '[Resource x:b]' },
      { type: 'document', mediaType: 'application/pdf', data: 'JVBE' },
      { type: 'text', text: '{"type":"hologram","depth":3}' },
    ]);
  });

  it.each([
    ['a summary', [{ type: 'text', text: 'One row.' }], 'One row.\n{"rows":[4]}'],
    ['an empty block', [{ type: 'text', text: '' }], '{"rows":[4]}'],
    ['a link', [{ type: 'resource_link', uri: 'x:a' }], '{"type":"resource_link","uri":"x:a"}\n{"rows":[4]}'],
    ['the same JSON', [{ type: 'text', text: '{ "rows": [4] }' }], '{ "rows": [4] }'],
    ['its only value', [{ type: 'text', text: '[4]' }], '[4]'],
  ])('holds the structured content exactly once beside %s', async (_name, content, expected) => {
    const structuredContent = { rows: [4] };
    expect(await callWithResponse({ result: { content, structuredContent } })).toEqual({
      content: expected,
      display: structuredContent,
    });
  });

  it.each(['application/json', 'text/event-stream'])('keeps integers beyond 2^53 exact in %s', async (contentType) => {
    const structured = String.raw`{"ids":[9007199254740993, -18446744073709551615,9007199254740991],"ratio":0.12345678901234568,"note":"\"\\\": 9007199254740993"}`;
    const mock = await startMockServer({
      'tools/call': (_, { response }) => {
        const json = `{"jsonrpc":"2.0","id":${mock.received.at(-1).id},"result":{"structuredContent":${structured}}}`;
        response
          .writeHead(200, { 'content-type': contentType })
          .end(contentType === 'application/json' ? json : `data: ${json}\n\n`);
      },
    });
    const { content, display } = await openSource({ w: { url: mock.url } }).callTool('mcp__w__work');
    expect(JSON.parse(content)).toEqual(display);
    expect(display).toEqual({
      ...JSON.parse(structured),
      ids: ['9007199254740993', '-18446744073709551615', 9007199254740991],
    });
  });

  it('accepts "error": null beside a result', async () => {
    expect(await callWithResponse({ result: { content: [{ type: 'text', text: 'ok' }] }, error: null })).toEqual({
      content: 'ok',
    });
  });

  it('does not claim that the call had no effect after an internal error', async () => {
    await expect(callWithResponse({ error: { code: -32603, message: 'TypeError' } })).rejects.toMatchObject({
      name: 'SdkError',
      code: 'TOOL_FAILED',
    });
  });

  it('says that the call ran when it is malformed', async () => {
    await expect(callWithResponse({ result: { content: 'text' } })).rejects.toMatchObject({
      code: 'TOOL_OUTPUT_INVALID',
    });
  });

  it.each([-32602, -32000, -32001])('is a failure without effect for the error response %i', async (code) => {
    await expect(callWithResponse({ error: { code, message: 'No such order' } })).rejects.toMatchObject({
      name: 'NoEffectError',
      code: 'TOOL_FAILED',
      message: expect.stringContaining('No such order'),
    });
  });
});
