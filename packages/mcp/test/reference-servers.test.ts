import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { waitUntil, startHttpServer, openSource, createTempDirectory } from './support/fixtures.ts';
import { getProgramPath } from './support/source-driver.ts';

// The launchers of server-everything listen on every interface, so this function mounts the server on loopback.
function connectEverything(transport) {
  const { server, cleanup } = createEverything();
  onTestFinished(() => cleanup(transport.sessionId));
  return server.connect(transport);
}

async function startStreamableEverything() {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => crypto.randomUUID() });
  await connectEverything(transport);
  return startHttpServer((request, response) => transport.handleRequest(request, response));
}

function startSseEverything() {
  let transport;
  return startHttpServer((request, response) => {
    if (request.method === 'GET') return connectEverything((transport = new SSEServerTransport('/messages', response)));
    return request.url.startsWith('/messages')
      ? transport.handlePostMessage(request, response)
      : response.writeHead(405).end();
  });
}

describe('server-everything', () => {
  it.each([
    ['stdio', async () => ({ command: process.execPath, args: [getProgramPath('server-everything'), 'stdio'] })],
    ['Streamable HTTP', async () => ({ type: 'http', url: (await startStreamableEverything()).url })],
    ['SSE', async () => ({ type: 'sse', url: (await startSseEverything()).url })],
    ['detected SSE', async () => ({ url: (await startSseEverything()).url })],
  ])('gives text, images, structured results, progress, resources and questions over %s', async (_name, start) => {
    const questions = [];
    const onElicitation = (question) => (questions.push(question), { action: 'accept', content: { name: 'Zoë' } });
    const { callTool, findTool, logs } = openSource({
      all: { ...(await start()), onElicitation, startupWaitMs: 30_000 },
    });

    expect(await callTool('mcp__all__echo', { message: 'héllo 😀' })).toEqual({ content: 'Echo: héllo 😀' });
    expect((await callTool('mcp__all__get-tiny-image')).content).toContainEqual({
      type: 'image',
      mediaType: 'image/png',
      data: expect.stringMatching(/^iVBOR/),
    });
    const weather = await callTool('mcp__all__get-structured-content', { location: 'Chicago' });
    expect(JSON.parse(weather.content)).toEqual(weather.display);

    const progress = [];
    const onProgress = (step) => progress.push(step);
    await callTool('mcp__all__trigger-long-running-operation', { duration: 0.2, steps: 4 }, { onProgress });
    expect(progress[0]).toMatchObject({ kind: 'progress', completed: 1, total: 4 });

    const { resources } = await callTool('mcp__all__list_resources');
    expect((await callTool('mcp__all__read_resource', { uri: resources[0].uri })).content).toContain('Everything');
    expect((await callTool('mcp__all__list_resource_templates')).resourceTemplates).not.toHaveLength(0);
    expect((await callTool('mcp__all__get-resource-links', { count: 1 })).content).toContain('demo://resource');

    await waitUntil(async () => expect(await findTool('mcp__all__trigger-elicitation-request')).toBeDefined());
    expect((await callTool('mcp__all__trigger-elicitation-request')).content).toContain('Zoë');
    expect(questions).toMatchObject([{ serverName: 'all', sessionId: 's1', requestedSchema: { type: 'object' } }]);

    const dropped = logs.filter(({ message }) => message === 'MCP tool dropped');
    expect(new Set(dropped.map((entry) => entry.tool))).toEqual(new Set(['simulate-research-query']));
  });

  it('fails a running call as unknown when the SSE stream breaks, and reconnects', async () => {
    const server = await startSseEverything();
    const { callTool, getStatus } = openSource({ all: { type: 'sse', url: server.url } });
    const running = callTool(
      'mcp__all__trigger-long-running-operation',
      { duration: 5, steps: 100 },
      { onProgress: server.stop },
    );
    await expect(running).rejects.toMatchObject({ code: 'TOOL_OUTCOME_UNKNOWN' });
    await server.restart();
    await waitUntil(async () => expect(await getStatus()).toMatchObject([{ status: 'connected' }]));
    expect((await callTool('mcp__all__echo', { message: 'back' })).content).toBe('Echo: back');
  });
});

describe('server-filesystem', () => {
  it('writes and reads in its directory, reports a refusal as an error result, and has its annotations trusted', async () => {
    const [directory, other] = [createTempDirectory(), createTempDirectory()];
    const args = [getProgramPath('server-filesystem'), directory];
    const { callTool, findTool } = openSource({
      fs: { command: process.execPath, args, trustAnnotations: true, startupWaitMs: 30_000 },
    });
    const path = join(directory, 'заметка.txt');

    await callTool('mcp__fs__write_file', { path, content: 'one\r\ntwo' });
    expect(readFileSync(path, 'utf8')).toBe('one\r\ntwo');
    expect((await callTool('mcp__fs__read_text_file', { path })).content).toBe('one\r\ntwo');
    expect(await callTool('mcp__fs__list_directory', { path: other })).toMatchObject({ isError: true });

    expect(await findTool('mcp__fs__read_text_file')).toMatchObject({ kind: 'readonly', sideEffect: 'pure' });
    expect(await findTool('mcp__fs__write_file')).toMatchObject({ kind: 'execute', sideEffect: 'idempotent' });
    expect(await findTool('mcp__fs__edit_file')).toMatchObject({ kind: 'execute', sideEffect: 'non_idempotent' });
  });
});

describe('a server on the 2.x packages', () => {
  it('is listed and called', async () => {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'next', version: '2.0.0' });
      const schemas = {
        inputSchema: z.object({ a: z.number(), b: z.number() }),
        outputSchema: z.object({ sum: z.number() }),
      };
      server.registerTool('add', schemas, ({ a, b }) => ({ content: [], structuredContent: { sum: a + b } }));
      return server;
    });
    const { callTool, findTool } = openSource({ next: { url: (await startHttpServer(toNodeHandler(handler))).url } });
    expect(await callTool('mcp__next__add', { a: 2, b: 3 })).toEqual({ content: '{"sum":5}', display: { sum: 5 } });
    expect(await (await findTool('mcp__next__add')).parse({ a: 'two' })).toMatchObject({ ok: false });
  });
});
