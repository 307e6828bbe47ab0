import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  waitUntil,
  isRunning,
  openSource,
  createStdioConfig,
  createTempDirectory,
  startMockServer,
} from './support/fixtures.ts';

const getHostArguments = (...args) => [
  '--conditions=longhaul-source',
  join(import.meta.dirname, 'support/unclosed-host.ts'),
  ...args,
];

describe('a stdio server', () => {
  it('gets its own env and none of the keys of the host', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'host-only');
    onTestFinished(() => vi.unstubAllEnvs());
    const env = JSON.parse(
      (await openSource({ s: { ...createStdioConfig(), env: { PORT: 80 } } }).callTool('mcp__s__env')).content,
    );
    expect(env).toMatchObject({ PORT: '80', PATH: process.env.PATH });
    expect(env).not.toHaveProperty('ANTHROPIC_API_KEY');
  });

  it('may send characters split across chunks, and is disconnected above the size limit', async () => {
    const { callTool } = openSource({ s: createStdioConfig() });
    expect((await callTool('mcp__s__repeat', { text: '€😀', times: 200_000 })).content === '€😀'.repeat(200_000)).toBe(
      true,
    );
    await expect(callTool('mcp__s__repeat', { text: 'x', times: 68e6 })).rejects.toThrow(
      'a message over 67108864 bytes',
    );
  });

  it('leaves the outcome unknown when it exits during a call, and is started again', async () => {
    const { callTool } = openSource({ s: createStdioConfig() });
    const first = await callTool('mcp__s__pids');
    await expect(callTool('mcp__s__crash')).rejects.toMatchObject({
      code: 'TOOL_OUTCOME_UNKNOWN',
      message: expect.stringMatching(/code 3.*fatal: disk full/s),
    });
    expect(await callTool('mcp__s__pids')).not.toEqual(first);
  });

  it('reports its stderr when it cannot start', async () => {
    const { getStatus } = openSource({
      s: { command: 'sh', args: ['-c', 'echo "bad $API_TOKEN" >&2; exit 2'], env: { API_TOKEN: 'abcdefgh' } },
    });
    expect(await getStatus()).toMatchObject([
      { status: 'error', error: expect.stringContaining('stderr: bad [REDACTED]') },
    ]);
  });

  it('gets EOF, TERM and then KILL when it will not exit, and so do its children', async () => {
    const logPath = join(createTempDirectory(), 'logPath');
    const { callTool, source } = openSource({ s: createStdioConfig('ignore-signals', logPath) });
    const pids = JSON.parse((await callTool('mcp__s__pids')).content);
    expect(pids.map(isRunning)).toEqual([true, true]);
    await source.close();
    expect(readFileSync(logPath, 'utf8')).toBe('EOF\nTERM\n');
    await waitUntil(() => expect(pids.map(isRunning)).toEqual([false, false]));
  });

  it('is ended by a close during its handshake', async () => {
    const file = join(createTempDirectory(), 'pid');
    const { source, discover } = openSource({
      s: { command: 'sh', args: ['-c', 'echo $$ > "$0"; cat > /dev/null; exit', file] },
    });
    const waiting = discover();
    const pid = await waitUntil(() => Number(/\d+/.exec(readFileSync(file, 'utf8'))[0]));
    await source.close();
    expect(isRunning(pid)).toBe(false);
    expect((await waiting).tools).toEqual([]);
  });
});

describe('a host that never closes its connections', () => {
  it('exits by itself, and leaves no child', async () => {
    const mock = await startMockServer();
    const servers = { s: createStdioConfig(), w: { url: mock.url }, dead: { command: 'longhaul-no-such-program' } };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      getHostArguments(JSON.stringify(servers), 'mcp__s__pids'),
      {
        timeout: 40_000,
      },
    );
    expect(mock.getRequests('tools/list')).toHaveLength(1);
    await waitUntil(() => expect(JSON.parse(stdout).map(isRunning)).toEqual([false]));
  });

  it('leaves no child when it is killed', async () => {
    const servers = { s: createStdioConfig('ignore-signals', join(createTempDirectory(), 'logPath')) };
    const host = spawn(process.execPath, getHostArguments(JSON.stringify(servers), 'mcp__s__pids', 'stay'));
    const [output] = await once(host.stdout, 'data');
    host.kill('SIGKILL');
    await waitUntil(() => expect(JSON.parse(output).map(isRunning)).toEqual([false, false]));
  });
});
