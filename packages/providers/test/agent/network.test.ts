import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LLMock } from '@copilotkit/aimock';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { createPrivateCa } from '@longhaul/test-support/certificates';
import { collectEvents, createRecordingTool, startServer, setUpAgent } from './fixture.ts';

const callToolThenAnswer = ({ toolResults }) =>
  toolResults.length < 2 ? { toolCalls: [{ name: 'work' }] } : { text: 'Done', holdOpen: true };

/** Runs a request in a process of its own, since Node reads extra CAs only as it starts. */
async function runInChildProcess(environment, provider) {
  const args = [
    '--conditions=longhaul-source',
    join(import.meta.dirname, 'one-request.ts'),
    JSON.stringify({ provider }),
  ];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { env: environment })).stdout);
}

/** Starts a proxy that forwards only to `server`. */
async function startProxy(server) {
  const { port } = new URL(server.url);
  const seen = [];
  const proxy = http.createServer((request, response) => {
    const { method, url, headers } = request;
    seen.push([method, url, headers['proxy-authorization']]);
    const onward = http.request({ host: '127.0.0.1', port, path: new URL(url).pathname, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward);
  });
  proxy.on('connect', ({ method, url, headers }, socket) => {
    seen.push([method, url, headers['proxy-authorization']]);
    const onward = net.connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => onward.destroy())
      .pipe(onward.on('error', () => socket.destroy()))
      .pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { seen, url: `http://user:pass@127.0.0.1:${proxy.address().port}`, credentials: `Basic ${btoa('user:pass')}` };
}

test('goes through HTTP_PROXY, except to a host in NO_PROXY', async () => {
  const server = await startServer(callToolThenAnswer);
  const { url, seen, credentials } = await startProxy(server);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ['http_proxy', 'no_proxy']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTP_PROXY', url);
  for (const exempt of [undefined, '127.0.0.1']) {
    vi.stubEnv('NO_PROXY', exempt);
    expect((await createAgent({ provider: server.config('chat'), model: 'model' }).run('Go')).text).toBe('Done');
  }
  expect(seen).toEqual(Array(3).fill(['POST', `${server.url}/v1/chat/completions`, credentials]));
});

test('keeps one tunnel through HTTPS_PROXY to a private CA, and exits although the server holds it open', async () => {
  const { path, tls } = createPrivateCa();
  const server = await startServer(callToolThenAnswer, { tls });
  const { url, seen, credentials } = await startProxy(server);
  expect(await runInChildProcess({ HTTPS_PROXY: url, NODE_EXTRA_CA_CERTS: path }, server.config())).toEqual({
    text: 'Done',
  });
  expect(seen).toEqual([['CONNECT', new URL(server.url).host, credentials]]);
});

test("refuses an unknown CA without retrying, and trusts it through the host's agent", async () => {
  const { ca, tls } = createPrivateCa();
  const server = await startServer(() => 'Done', { tls });
  const { error } = await createAgent({ provider: server.config(), model: 'model' }).run('Go');
  expect([error.failureClass, error.message, server.connections]).toEqual([
    'permanent',
    expect.stringContaining('certificate'),
    1,
  ]);
  const provider = { ...server.config(), httpAgent: new https.Agent({ ca }) };
  expect((await createAgent({ provider, model: 'model' }).run('Go')).text).toBe('Done');
});

test('reads a gzipped stream that arrives in chunks', async () => {
  const { agent, server } = await setUpAgent('anthropic', () => ({
    text: 'Grüezi 😀 '.repeat(50),
    gzip: true,
    chunkBytes: 7,
  }));
  expect((await agent.run('Go')).text).toBe('Grüezi 😀 '.repeat(50));
  expect(server.requests[0].headers['accept-encoding']).toBe('gzip');
});

test.each([
  ['anthropic', ''],
  ['openai', '/v1'],
  ['openai-compatible', '/v1'],
])('%s runs a tool loop, with a retry, against aimock', async (type, path) => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  const toolCalls = ['Bern', 'Oslo'].map((city) => ({ name: 'weather', arguments: JSON.stringify({ city }) }));
  mock.on(
    { predicate: ({ messages }) => messages.filter(({ role }) => role === 'tool').length === 2 },
    { content: 'Sunny in both.', reasoning: 'Both agree.' },
  );
  mock.onMessage('weather', { toolCalls });
  mock.nextRequestError(503);
  await mock.start();
  onTestFinished(() => mock.stop());
  const runs = [];
  const provider = { type, apiKey: 'unused', baseUrl: mock.url + path, retry: { baseDelayMs: 1 } };
  const agent = createAgent({
    provider,
    model: 'model',
    tools: [createRecordingTool('weather', runs)],
    permissionMode: 'yolo',
  });
  const { last, thinking, filterByType } = await collectEvents(agent.stream('The weather?', { includeThinking: true }));
  expect([last.content, thinking, filterByType('model_retry').length]).toEqual(['Sunny in both.', 'Both agree.', 1]);
  expect(runs.map(({ input }) => input.city)).toEqual(['Bern', 'Oslo']);
});
