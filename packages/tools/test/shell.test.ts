import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { ShellOutput } from '../src/shell/shell-output.ts';
import { createFixture } from './fixture.ts';

// A zombie counts as exited, because a container may have no init process to reap it.
const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());
const waitForPid = (fixture) => waitUntil(() => Number(/^(\d+)\n/.exec(fixture.readBytes('pid').toString())[1]));
const IGNORES_SIGTERM = "trap '' TERM; sleep 600 & echo $! > pid; wait";

afterEach(() => vi.unstubAllEnvs());

describe('Bash', () => {
  it('runs in the working directory with no input, and reports a failure with its output in order', async () => {
    const { callTool, root, source } = createFixture();
    expect(await callTool('Bash', { command: 'pwd; cat; echo err >/dev/stderr; echo out; wait; exit 3' })).toEqual({
      content: `${root}\nerr\nout\n[Exit code 3.]`,
      display: { exitCode: 3 },
      isError: true,
    });
    expect(source.backgroundWork('s1')).toEqual([]);
  });

  it.each(['sleep 600 &', 'sleep 600 >/dev/null 2>&1 &'])('returns when the shell exits after %s', async (start) => {
    const fixture = createFixture();
    expect(await fixture.callForText('Bash', { command: `${start} echo $! > pid; echo ok` })).toMatch(/^ok\n.*shell_1/);
    const pid = await waitForPid(fixture);
    expect(isAlive(pid)).toBe(true);
    expect(fixture.source.backgroundWork('s1')).toEqual(['shell_1']);
    await fixture.source.release('s1');
    await waitUntil(() => expect(isAlive(pid)).toBe(false));
    expect(fixture.source.backgroundWork('s1')).toEqual([]);
  });

  it('kills the whole group on abort, including processes that ignore SIGTERM', async () => {
    const fixture = createFixture();
    const controller = new AbortController();
    const running = fixture.callTool('Bash', { command: IGNORES_SIGTERM }, { signal: controller.signal });
    const pid = await waitForPid(fixture);
    controller.abort(new Error('stop'));
    await expect(running).rejects.toThrow('stop');
    await waitUntil(() => expect(isAlive(pid)).toBe(false));
  });

  it('kills a command at its timeout', async () => {
    const result = await createFixture().callTool('Bash', { command: 'sleep 600', timeout: 50 });
    expect(result).toMatchObject({ isError: true, content: expect.stringContaining('Timed out after 50 ms') });
  });

  it('leaves nothing running when the host is killed', async () => {
    const fixture = createFixture();
    const command = { command: IGNORES_SIGTERM, wrapper: [], cwd: fixture.root, env: { PATH: process.env.PATH } };
    const script = `import { Shell } from '${new URL('../src/shell/shell.ts', import.meta.url).href}'; new Shell(${JSON.stringify(command)});`;
    const host = spawn(process.execPath, ['--conditions=longhaul-source', '--input-type=module', '-e', script]);
    onTestFinished(() => host.kill('SIGKILL'));
    const pid = await waitForPid(fixture);
    expect(isAlive(pid)).toBe(true);
    host.kill('SIGKILL');
    await waitUntil(() => expect(isAlive(pid)).toBe(false));
  });

  it('keeps the head and tail of 300 MB in bounded memory, and spills the middle', async () => {
    const { callForText } = createFixture();
    const before = process.memoryUsage.rss();
    const shown = await callForText('Bash', { command: 'seq 100000; yes € | head -c 300000000; echo last' });
    expect(process.memoryUsage.rss() - before).toBeLessThan(150e6);
    expect(shown.length).toBeLessThan(31_000);
    expect(shown).toMatch(/^1\n2\n[^]*bytes cut[^]*€\nlast\n.*shell_1/);
    expect(shown).not.toContain('\uFFFD');
    expect(await callForText('BashOutput', { bash_id: 'shell_1', offset: 280_000 })).toContain('\n50000\n');
  });

  it('clips one long line, and pages through all of it', async () => {
    const line = `x${'€'.repeat(40_000)}`;
    const { callForText } = createFixture({ line });
    expect((await callForText('Bash', { command: 'cat line' })).length).toBeLessThan(4_500);
    let whole = '';
    for (let offset = 0; !Number.isNaN(offset); ) {
      const [page, note = ''] = (await callForText('BashOutput', { bash_id: 'shell_1', offset })).split('\n');
      whole += page;
      offset = Number(/\d+/.exec(note)?.[0]);
    }
    expect(whole).toBe(line);
  });

  it('decodes a character that is split between two reads', () => {
    const output = new ShellOutput();
    const pieces = [...Buffer.from('a😀é')].map((byte) => {
      output.appendChunk(Buffer.from([byte]));
      return output.readNewOutput(false).text;
    });
    expect(pieces.join('')).toBe('a😀é');
  });

  it("keeps the host's credentials from the child, and passes what the context sets", async () => {
    const hidden = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'AWS_SECRET_ACCESS_KEY', 'GITHUB_TOKEN'];
    for (const name of [...hidden, 'PGPASSWORD', 'npm_config__authToken', 'MYSQL_PWD', 'accessKeyId'])
      vi.stubEnv(name, 'hidden-value');
    vi.stubEnv('DATABASE_URL', 'postgres://app:hidden-value@db/app');
    vi.stubEnv('SHARDS', 'mongodb://app:hidden-value@a:1,b:2/app');
    vi.stubEnv('FEED', 'https://feed.example/all?api_key=hidden-value');
    vi.stubEnv('MY_MODEL', 'sk-hidden-value-0123456789');
    vi.stubEnv('GIT_AUTHOR_NAME', 'kept');
    const { callForText, scope } = createFixture();
    const context = { ...scope.context, environment: { DEPLOY_TOKEN: 'granted' } };
    const command = 'env | grep -c hidden-value; echo $GIT_AUTHOR_NAME $DEPLOY_TOKEN';
    expect(await callForText('Bash', { command }, { context })).toBe('0\nkept granted');
  });
});

describe('a background shell', () => {
  it('gives new output once, belongs to its session, and can be killed', async () => {
    const fixture = createFixture();
    const { callForText, source } = fixture;
    await callForText('Bash', { command: 'echo ready; sleep 600 & echo $! > pid; wait', run_in_background: true });
    const pid = await waitForPid(fixture);
    await waitUntil(async () => expect(await callForText('BashOutput', { bash_id: 'shell_1' })).toContain('ready'));
    expect(await callForText('BashOutput', { bash_id: 'shell_1' })).toBe('[No output.]\n[Still running.]');
    await expect(callForText('KillShell', { shell_id: 'shell_1' }, { sessionId: 's2' })).rejects.toThrow('no shell');
    await source.release('s2');
    expect(source.backgroundWork('s1')).toEqual(['shell_1']);
    expect(await callForText('KillShell', { shell_id: 'shell_1' })).toContain('Stopped');
    await waitUntil(() => expect(isAlive(pid)).toBe(false));
    expect(source.backgroundWork('s1')).toEqual([]);
  });

  it('reports its exit code, and stops blocking a handoff', async () => {
    const { callForText, source } = createFixture();
    await callForText('Bash', { command: 'echo done; exit 2', run_in_background: true });
    await waitUntil(() => expect(source.backgroundWork('s1')).toEqual([]));
    expect(await callForText('BashOutput', { bash_id: 'shell_1' })).toBe('done\n[Exit code 2.]');
  });
});

describe('permission subjects', () => {
  const getSubjects = async (command) => (await createFixture().checkAccess('Bash', { command })).subjects;

  it.each([
    'git status; rm -rf x',
    'git status && rm -rf x',
    'git status | rm -rf x',
    'git status & rm -rf x',
    'git status\nrm -rf x',
    'git log $(rm -rf x)',
    'git log "`rm -rf x`"',
    'git diff <(rm -rf x)',
    'git status; A=1 rm  -rf x',
    'if git status; then rm -rf x; fi',
  ])('name the second command of %j', async (command) => {
    expect(await getSubjects(command)).toContain('rm -rf x');
  });

  it.each(['git log > file', 'git log >/dev/null/../x', '`git config x`git y', 'git ${x@P}', 'PAGER=x git log'])(
    'do not let a rule for git cover %j',
    async (command) => {
      expect((await getSubjects(command)).flat().every((subject) => subject.startsWith('git '))).toBe(false);
    },
  );

  it('let a rule for git cover plain git commands', async () => {
    expect(await getSubjects('git add . 2>&1 && git status >/dev/null')).toEqual(['git add .', 'git status']);
  });
});

it('runs nothing when the sandbox is unavailable, and does not take one from the workspace', async () => {
  const { callTool, root } = createFixture({ 'bin/bwrap': '#!/bin/sh\n: > "$0.ran"\n' }, () => ({
    sandbox: { enabled: true },
  }));
  chmodSync(join(root, 'bin/bwrap'), 0o755);
  vi.stubEnv('PATH', join(root, 'bin'));
  await expect(callTool('Bash', { command: ': > bin/ran' })).rejects.toMatchObject({ code: 'SANDBOX_UNAVAILABLE' });
  expect(readdirSync(join(root, 'bin'))).toEqual(['bwrap']);
});

describe.skipIf(!hasPrerequisite('sandbox'))('the sandbox', () => {
  const createSandboxFixture = (settings = {}) =>
    createFixture({}, () => ({ sandbox: { enabled: true, ...settings } }));

  it('lets a command write in the roots and its temporary directory, and nowhere else', async () => {
    const { callTool, callForText, root, outside, base, readBytes } = createSandboxFixture();
    symlinkSync(outside, join(root, 'link'));
    expect(
      await callForText('Bash', { command: 'echo a > in.txt && echo b > "$(mktemp)" && echo ok >/dev/stdout' }),
    ).toBe('ok');
    expect(readBytes('in.txt').toString()).toBe('a\n');
    for (const path of ['../new.txt', join(outside, 'new.txt'), 'link/new.txt']) {
      expect((await callTool('Bash', { command: `echo x > '${path}'` })).isError, path).toBe(true);
    }
    expect(readdirSync(outside)).toEqual(['private.txt']);
    expect(existsSync(join(base, 'new.txt'))).toBe(false);
    expect(await callForText('Bash', { command: 'test -w /usr || grep CapEff /proc/self/status' })).toMatch(
      /^CapEff:\s0+$/,
    );
  });

  it('opens the directories in allowWrite, and still hides the keys in a home directory', async () => {
    const { callForText, outside, writeFile } = createFixture({}, (directories) => ({
      sandbox: { enabled: true, allowWrite: [directories.outside] },
    }));
    writeFile('../work-outside/.ssh/id_rsa', 'private key');
    writeFile('../work-outside/.netrc', 'private key');
    vi.stubEnv('HOME', outside);
    expect(await callForText('Bash', { command: 'echo x > ~/new.txt; cat ~/.ssh/* ~/.netrc' })).not.toContain(
      'private key',
    );
    expect(readdirSync(outside)).toContain('new.txt');
  });

  it('has a network only with allowNetwork', async () => {
    const server = createServer((socket) => socket.end('hello')).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const command = `cat < /dev/tcp/127.0.0.1/${server.address().port}`;
    expect((await createSandboxFixture().callTool('Bash', { command })).isError).toBe(true);
    expect(await createSandboxFixture({ allowNetwork: true }).callForText('Bash', { command })).toBe('hello');
  });

  it('kills the background processes of a command when the session is released', async () => {
    const { callForText, source } = createSandboxFixture();
    const duration = `600.${process.pid}`;
    const isSleeping = () =>
      spawnSync('ps', ['-eo', 'args']).stdout.toString().split('\n').includes(`sleep ${duration}`);
    await callForText('Bash', { command: `setsid sleep ${duration} & echo ok` });
    await waitUntil(() => expect(isSleeping()).toBe(true));
    await source.release('s1');
    await waitUntil(() => expect(isSleeping()).toBe(false));
  });
});

it.each([
  ['carriage returns', 'for n in $(seq 20000); do printf "step %d\\r" $n; done; echo disk full'],
  ['dots', 'printf ".%.0s" $(seq 5000); echo disk full'],
])('shows the error at the end of a progress line of %s', async (_name, command) => {
  const output = await createFixture().callForText('Bash', { command });
  expect(output).toContain('disk full\n');
  expect(output.length).toBeLessThan(2_500);
});
