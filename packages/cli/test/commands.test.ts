import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startModelServer } from '@longhaul/sdk/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { parseStoreAddress } from '../src/store.ts';
import { COMMANDS } from '../src/command-line/commands.ts';
import { formatCommandHelp } from '../src/command-line/help.ts';
import { parseCommandLine } from '../src/command-line/parse.ts';
import { AGENT, createWorkspace } from './fixture.ts';

const findPrintedCommand = (stdout: string, verb: string) => new RegExp(`longhaul ${verb} .*`).exec(stdout)[0];

describe.for(['a directory', 'PostgreSQL'])('on %s', (kind) => {
  const test = it.skipIf(kind === 'PostgreSQL' && !hasPrerequisite('postgres'));

  test('suspends without a terminal, and prints the command that finishes the run', async () => {
    const { runCli, runShellLine, countPayments, runCliJson } = createWorkspace(
      kind === 'PostgreSQL' ? await createTestDatabase() : undefined,
    );
    const first = await runCli(['run', 'Refund order 7', '--agent', AGENT, '--session', 'order 7']);
    expect(first).toMatchObject({ code: 4, stdout: expect.stringContaining('Let me check.') });
    expect(first.stderr).toContain('look_up_order 1/2 searching');
    expect(await runCliJson(['sessions', '--attention'])).toMatchObject([
      { sessionId: 'order 7', status: 'suspended' },
    ]);
    expect(countPayments()).toBe(0);

    const second = await runShellLine(findPrintedCommand(first.stdout, 'approve'));
    expect(second).toMatchObject({ code: 0, stdout: expect.stringContaining("The refund's outcome: Paid") });
    expect(second.stderr).toMatch(/succeeded · 3 turns · \d+ tokens, \$0\.\d{4}/);
    expect(countPayments()).toBe(1);
  });
});

it('reconciles a call that a crash left unknown, and never pays twice', async () => {
  const { runCli, crashSession, countPayments } = createWorkspace();
  await crashSession('killed');
  const shown = await runCli(['show', 'killed']);
  expect(shown.stdout).toMatch(
    /killed {2}stalled[^]*tool refund +interrupted[^]*crash[^]*may or may not have happened/,
  );
  expect(await runCli(['resume', 'killed', '--agent', AGENT])).toMatchObject({
    code: 4,
    stdout: expect.stringContaining('longhaul reconcile killed'),
  });

  const settled = await runCli(['reconcile', 'killed', '--completed', 'Paid, says the bank']);
  expect(settled).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('longhaul resume killed --agent <module>'),
  });
  expect(await runCli(['resume', 'killed', '--agent', AGENT])).toMatchObject({
    code: 0,
    stdout: "The refund's outcome: Paid, says the bank\n",
  });
  expect((await runCli(['show', 'killed'])).stdout.match(/crash|takeover/g)).toEqual(['crash', 'takeover']);
  expect(countPayments()).toBe(1);
});

it('denies, aborts and answers while another process follows the log', async () => {
  const { agent, runCli, startCli, runCliJson, countPayments } = createWorkspace();
  await agent.run('Refund order 7', { sessionId: 'denied' });
  await agent.run('Refund order 7', { sessionId: 'aborted' });
  await agent.run('Ask me', { sessionId: 'asked' });
  const tail = startCli(['tail', 'denied']);
  await tail.waitForOutput(/request_suspended/);

  expect(await runCliJson(['deny', 'denied', '--reason', 'Too late'])).toMatchObject({
    type: 'recorded',
    status: 'idle',
  });
  await tail.waitForOutput(/request_failed +Too late/);
  await runCli(['abort', 'aborted']);
  expect((await runCliJson(['show', 'aborted'])).requests).toMatchObject([{ status: 'aborted' }]);
  expect((await runCli(['approve', 'asked', '--answer', 'blue', '--agent', AGENT])).stdout).toContain(
    'You chose blue.',
  );
  expect(countPayments()).toBe(0);
});

it('waits for a background subagent, and answers its approval through the parent', async () => {
  const { runCli, runShellLine, countPayments } = createWorkspace();
  const { code, stdout } = await runCli(['run', 'Delegate', '--agent', AGENT]);
  expect([code, stdout]).toEqual([4, expect.stringContaining('clerk › refund waits for approval')]);
  expect(await runShellLine(findPrintedCommand(stdout, 'approve'))).toMatchObject({ code: 0 });
  expect(countPayments()).toBe(1);
});

it('stops on SIGINT, and hands the request off on SIGTERM', async () => {
  const { startCli, runCliJson } = createWorkspace();
  const runs = ['SIGINT', 'SIGTERM'].map((id) =>
    startCli(['run', 'Think for ever', '--agent', AGENT, '--session', id]),
  );
  await Promise.all(runs.map((run) => run.waitForOutput(/it over/)));
  const tail = startCli(['tail', 'SIGINT', '--until-settled']);
  await tail.waitForOutput(/model_request_started/);
  runs[0].child.kill('SIGINT');
  runs[1].child.kill('SIGTERM');

  expect(await runs[0].exited).toMatchObject({ code: 130, stderr: expect.stringContaining('aborted') });
  expect(await tail.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('request_interrupted') });
  expect(await runs[1].exited).toMatchObject({ code: 4, stdout: expect.stringContaining('longhaul resume SIGTERM') });
  expect(await runCliJson(['sessions', '--status', 'stalled'])).toMatchObject([{ sessionId: 'SIGTERM' }]);
});

it('runs the local profile, and resumes it only in its original directory', async () => {
  const { directory, runCli, runShellLine } = createWorkspace();
  const write = { name: 'Write', input: { file_path: 'note.txt', content: 'hello' } };
  const server = await startModelServer({
    script: ({ toolResults }) => (toolResults.length ? 'Done' : { toolCalls: [write] }),
  });
  onTestFinished(() => server.close());
  const { baseUrl, apiKey } = server.config('anthropic');
  const env = { ANTHROPIC_BASE_URL: baseUrl, ANTHROPIC_API_KEY: apiKey };

  const { stdout } = await runCli(['run', 'Write a note', '--session', 'note'], env);
  const elsewhere = await runCli(['resume', 'note', '--agent', '.longhaul'], env);
  expect(elsewhere).toMatchObject({ code: 6, stderr: expect.stringContaining('its agent has changed') });
  expect(await runShellLine(`cd .longhaul && ${findPrintedCommand(stdout, 'approve')}`, env)).toMatchObject({
    code: 0,
  });
  expect(readFileSync(join(directory, 'note.txt'), 'utf8')).toBe('hello');
});

it('forks, exports, replays and deletes', async () => {
  const { agent, store, runCli } = createWorkspace();
  await agent.run('Hello', { sessionId: 'first' });
  await agent.run('Refund order 7', { sessionId: 'waiting' });
  const [forked, exported, same, changed, refused] = await Promise.all([
    runCli(['fork', 'first', '--as', 'second']),
    runCli(['export', 'first']),
    runCli(['replay', 'first', '--agent', AGENT]),
    runCli(['replay', 'first', '--agent', AGENT], { PROMPT: 'Be terse.' }),
    runCli(['delete', 'waiting']),
  ]);
  expect(forked.stdout).toBe('second\n');
  expect(
    exported.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(await store.read('first'));
  expect(same.code).toBe(0);
  expect(changed).toMatchObject({ code: 5, stdout: expect.stringContaining('systemPrompt') });
  expect(refused.code).toBe(6);

  await runCli(['delete', 'first']);
  expect((await store.listSessions()).map(({ sessionId }) => sessionId).sort()).toEqual(['second', 'waiting']);
});

it('names a damaged log in one line, shows the rest, and changes no file by reading', async () => {
  const { agent, address, runCli } = createWorkspace();
  await agent.run('Hello', { sessionId: 'valid' });
  await agent.run('Hello', { sessionId: 'broken' });
  const directory = join(address, 'sessions');
  const log = join(directory, 'broken.jsonl');
  writeFileSync(log, readFileSync(log, 'utf8').replaceAll('Hello', 'Jello'));
  const listFiles = () =>
    readdirSync(address, { recursive: true }).map((name) => [name, statSync(join(address, name)).mtimeMs]);
  const before = listFiles();

  const [listed, verified, broken, wrongId, noStore] = await Promise.all([
    runCli(['sessions']),
    runCli(['verify']),
    runCli(['show', 'broken']),
    runCli(['show', 'nobody']),
    runCli(['approve', 'valid', '--store', join(address, 'missing')]),
  ]);
  expect(listed.stdout).toMatch(/valid +idle/);
  expect(listed.stdout).toMatch(/broken +damaged/);
  expect(verified).toMatchObject({
    code: 5,
    stdout: expect.stringMatching(/✗ broken .*checksum.*\n1 of 2 logs valid/),
  });
  expect(broken).toMatchObject({ code: 5, stderr: expect.stringMatching(/^longhaul: .*damaged.*\n$/) });
  expect(wrongId).toMatchObject({ code: 3, stderr: 'longhaul: There is no session "nobody" in this store.\n' });
  expect(noStore).toMatchObject({ code: 3, stderr: expect.stringMatching(/^longhaul: There is no store here.*\n$/) });
  expect(existsSync(join(address, 'missing'))).toBe(false);
  expect(listFiles()).toEqual(before);
});

it('prints no control character and no secret, even one split across deltas', async () => {
  const { agent, runCli } = createWorkspace();
  const env = { OPENAI_API_KEY: 'sk-the-operators-own-key' };
  const unsafeText = `\x1b]0;title\x07\x9b2J\r\u202e ${env.OPENAI_API_KEY} the-agents-own-secret`;
  await agent.run(`Refund ${unsafeText}`, { sessionId: 'nasty' });
  // Only `run` is given the agent. The other commands read its secrets from the log.
  const commands = [
    ['run', unsafeText, '--agent', AGENT],
    ['show', 'nasty'],
    ['tail', 'nasty', '--until-settled'],
    ['export', 'nasty'],
  ];
  for (const { stdout, stderr } of await Promise.all(commands.map((args) => runCli(args, env)))) {
    expect(stdout).toContain('\\u001b]0;title');
    expect(stdout).toContain('[REDACTED] [REDACTED]');
    expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}|\u202e|sk-the|agents-own/u);
  }
});

describe('the command line', () => {
  it.for(Object.entries(COMMANDS))('explains %s, with its store and JSON options', ([name, command]) => {
    expect(parseCommandLine([name, '--help']).flags).toEqual({ help: true });
    expect(formatCommandHelp(name, command)).toMatch(/--store[^]*--json/);
  });

  it.for([
    [['sesions'], 'There is no command "sesions"'],
    [['show'], 'Usage: longhaul show <session>'],
    [['run', 'two', 'words'], 'Quote text that has spaces'],
    [['abort', 'a', '--force'], 'abort has no option --force'],
    [['show', 'a', '--store'], '--store'],
  ])('refuses %j', ([args, message]) => {
    expect(() => parseCommandLine(args)).toThrow(message);
  });

  it.for([
    ['postgres://ops:p@ss@db/agents', 'postgres://ops@db/agents'],
    ['postgresql://db/agents?password=secret&sslmode=require', 'postgresql://db/agents?sslmode=require'],
  ])('prints the store %s without its password', ([url, label]) => {
    expect(parseStoreAddress(url).label).toBe(label);
  });

  it('passes --direct-url to a PostgreSQL store', async () => {
    const flags = ['--store', 'postgres://127.0.0.1/agents', '--direct-url', 'not-a-url'];
    const { code, stderr } = await createWorkspace().runCli(['sessions', ...flags]);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('directConnectionString') });
  });

  it('reports a failure as JSON when asked to', async () => {
    const { code, stdout } = await createWorkspace().runCli(['reconcile', 'a', '--json']);
    expect([code, JSON.parse(stdout).error.code]).toEqual([2, 'INPUT_INVALID']);
  });
});

it('does not let a repeated approve answer a later call, and prints the command that does', async () => {
  const { agent, runCli, runShellLine, countPayments } = createWorkspace();
  await agent.run('Refund order 7', { sessionId: 'twice' });
  await runCli(['approve', 'twice', '--agent', AGENT]);
  await agent.run('Refund order 7', { sessionId: 'twice' });

  const { code, stdout } = await runCli(['approve', 'twice', '--agent', AGENT]);
  expect([code === 0, countPayments()]).toEqual([false, 1]);
  await runShellLine(findPrintedCommand(stdout, 'approve'));
  expect(countPayments()).toBe(2);
});

it('does not let a repeated reconcile record its outcome for a later call', async () => {
  const { crashSession, runCli, runShellLine, runCliJson, agent } = createWorkspace();
  const args = ['reconcile', 'twice', '--completed', 'Paid', '--agent', AGENT];
  await crashSession('twice');
  expect(await runCli(args)).toMatchObject({ code: 0 });
  await agent.run('Refund order 7', { sessionId: 'twice' });
  await runShellLine(findPrintedCommand((await runCli(['show', 'twice', '--agent', AGENT])).stdout, 'approve'), {
    CRASH: '1',
  });

  expect(await runCli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--call must be one of') });
  const [{ toolAttemptId }] = (await runCliJson(['show', 'twice'])).unknownOutcomes;
  expect(await runCli([...args, '--call', toolAttemptId])).toMatchObject({ code: 0 });
});

it('searches and filters sessions, lists a failed one as needing attention, and retries it', async () => {
  const { agent, runCli, runCliJson } = createWorkspace();
  await agent.run('My kettle leaks', { sessionId: 'kettle', tenantId: 'acme', metadata: { seats: 5, plan: 'pro' } });
  await agent.run('Hello', { sessionId: 'hello', tenantId: 'globex', title: 'Greeting' });
  const failModelCall = () => Promise.reject(new Error('No credit'));
  await agent.extend({ middleware: { model: [failModelCall] } }).run('Try it', { sessionId: 'broken' });
  const findIds = async (...args) => (await runCliJson(['sessions', ...args])).map(({ sessionId }) => sessionId);

  expect(await findIds('--search', 'KETTLE leaks')).toEqual(['kettle']);
  expect(await findIds('--search', 'kettle', '--tenant', 'globex')).toEqual([]);
  expect(await findIds('--metadata', 'seats=5', '--metadata', 'plan=pro')).toEqual(['kettle']);
  expect(await findIds('--agent-id', 'other')).toEqual([]);
  expect((await runCli(['sessions', '--metadata', 'plan'])).code).toBe(2);
  expect((await runCli(['sessions'])).stdout).toMatch(/hello +idle +support +globex +just now +Greeting/);
  expect(await runCliJson(['sessions', '--attention'])).toMatchObject([{ sessionId: 'broken', status: 'failed' }]);

  expect((await runCli(['retry', 'broken', '--agent', AGENT])).stdout).toContain('You said: Try it');
  expect(await findIds('--status', 'failed')).toEqual([]);
});

it('runs a session for --tenant, refuses it to another tenant, and logs who approved', async () => {
  const { runCli } = createWorkspace();
  const runForTenant = (tenantId) =>
    runCli(['run', 'Refund order 7', '--agent', AGENT, '--session', 's', '--tenant', tenantId]);
  expect((await runForTenant('acme')).code).toBe(4);
  expect((await runForTenant('globex')).code).toBe(3);
  await runCli(['approve', 's'], { USER: 'manager-1' });

  expect((await runCli(['show', 's'])).stdout).toMatch(/tenant +acme[^]*allow once by manager-1/);
});
