import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { DurableSessionRecoveryCoordinator, JsonlDurableEventStore, resumeAgentRun } from '@longhaul/sdk';
import { callTools, drainStream, startStrictServer, createTempDirectory } from '@longhaul/test-support/sessions';
import { createCrashingAgent } from './crashing-process.ts';

const sessionId = 's';
const CONTINUE = { action: 'continue' };
const createRoundScript =
  (steps) =>
  ({ messages }) =>
    steps[messages.filter(({ role }) => role === 'assistant').length] ?? 'Done';
const threeRounds = createRoundScript([callTools('look', 'put', 'pay'), callTools('pay')]);
const getSubagentReply = (conversation) =>
  createRoundScript([
    conversation.system.startsWith('child')
      ? callTools('pay')
      : callTools(['Task', { subagent_type: 'helper', prompt: 'Pay' }]),
  ])(conversation);

/** Runs the agent in a process of its own, and returns an identical agent in this process. */
async function runChildProcess(server, { fileBlocks = 'unlimited', ...options }) {
  const shared = { dir: createTempDirectory(), provider: server.config(), ...options };
  const program = join(import.meta.dirname, 'crashing-process.ts');
  const command = [process.execPath, '--conditions=longhaul-source', '--no-warnings', program, JSON.stringify(shared)];
  const child = spawn('sh', ['-c', `ulimit -f ${fileBlocks}; exec "$@"`, 'sh', ...command], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [[code, signal], printed] = await Promise.all([once(child, 'exit'), text(child.stdout)]);
  expect(signal ?? code).toBeOneOf(['SIGKILL', 0]);
  const file = join(shared.dir, 'effects');
  const store = new JsonlDurableEventStore(shared.dir);
  return {
    killed: signal !== null,
    ending: printed.trim(),
    store,
    requestId: (await store.read(sessionId)).find(({ type }) => type === 'request_accepted').requestId,
    agent: (more) => createCrashingAgent({ ...shared, killAt: '', ...more }),
    effects: (name) =>
      existsSync(file)
        ? readFileSync(file, 'utf8')
            .split('\n')
            .filter((line) => line.startsWith(name))
        : [],
  };
}

it("keeps a request's own model and outputFormat after a kill", async () => {
  const server = await startStrictServer(createRoundScript([callTools('put'), '{"total":"7"}', '{"total":7}']));
  const outputFormat = { type: 'object', properties: { total: { type: 'number' } }, required: ['total'] };
  const after = await runChildProcess(server, { killAt: 'put', runOptions: { model: 'other', outputFormat } });
  expect((await resumeAgentRun(after.agent(), { sessionId }, CONTINUE)).output).toEqual({ total: 7 });
  expect([after.killed, server.requests.map(({ model }) => model)]).toEqual([true, ['other', 'other', 'other']]);
});

it('continues the same request after a kill at each commit, and never pays twice', async () => {
  const server = await startStrictServer(threeRounds);
  let commit = 1;
  for (let killed = true; killed; commit++) {
    const after = await runChildProcess(server, { killAt: `commit ${commit}`, onUnknownOutcome: 'report' });
    expect(await resumeAgentRun(after.agent(), { sessionId }, CONTINUE)).toMatchObject({
      status: 'succeeded',
      text: 'Done',
      requestId: after.requestId,
    });
    expect(after.effects('pay')).toEqual([...new Set(after.effects('pay'))]);
    expect([after.effects('look').length, after.effects('put').length]).toEqual([1, 1]);
    killed = after.killed;
  }
  expect(commit).toBeGreaterThan(8);
});

it('fails with a typed error at each point where the disk fills, runs no unrecorded effect, and continues once space is free', async () => {
  const server = await startStrictServer(threeRounds);
  const effectsAtFailure = new Set();
  // A block is 512 bytes. The first limit leaves room to accept the request.
  for (let fileBlocks = 8, stopped = true; stopped; fileBlocks += 2) {
    const after = await runChildProcess(server, { fileBlocks, onUnknownOutcome: 'report' });
    const stored = await after.store.read(sessionId);
    const started = stored.flatMap(({ type, toolAttemptId }) => (type === 'tool_started' ? toolAttemptId : []));
    const ran = after.effects('').flatMap((line) => line.split(' ')[1] ?? []);
    expect(started).toEqual(expect.arrayContaining(ran));
    expect(after.ending).toBeOneOf(['SESSION_JSONL_WRITE_FAILED', 'succeeded']);
    stopped = after.ending !== 'succeeded';
    if (stopped) effectsAtFailure.add(ran.length);

    expect(await resumeAgentRun(after.agent(), { sessionId }, CONTINUE)).toMatchObject({
      status: 'succeeded',
      text: 'Done',
      requestId: after.requestId,
    });
    expect((await after.store.read(sessionId)).slice(0, stored.length)).toEqual(stored);
    expect([after.effects('pay').length, new Set(after.effects('pay')).size]).toEqual([2, 2]);
  }
  expect(effectsAtFailure.size).toBeGreaterThan(1);
});

it.each(['look', 'put'])('runs %s again, under the same key, after a kill inside it', async (killAt) => {
  const after = await runChildProcess(await startStrictServer(threeRounds), { killAt });
  await expect(after.agent().resumeSession(sessionId)).rejects.toMatchObject({
    code: 'DURABLE_SESSION_RECOVERY_REQUIRED',
    recoveryPlan: { action: 'resume_turn', retryableToolAttempts: [{ toolName: killAt }] },
  });
  expect(await resumeAgentRun(after.agent(), { sessionId }, CONTINUE)).toMatchObject({
    status: 'succeeded',
    requestId: after.requestId,
  });
  const [first, second] = after.effects(killAt);
  expect([second, after.effects('pay').length]).toEqual([first, 2]);
});

it.each([
  ['at the root', createRoundScript([callTools('pay')])],
  ['inside a subagent', getSubagentReply],
])('waits for an operator after a kill inside a payment %s', async (_where, script) => {
  const server = await startStrictServer(script);
  const after = await runChildProcess(server, { killAt: 'pay' });
  const error = await resumeAgentRun(after.agent(), { sessionId }, CONTINUE).catch((thrown) => thrown);
  const [{ toolAttemptId }] = error.recoveryPlan.unknownToolAttempts;
  expect([error.message, after.effects('pay')]).toEqual([
    expect.stringContaining(`pay (${toolAttemptId})`),
    [`pay ${toolAttemptId}`],
  ]);
  expect((await after.store.listSessions())[0].status).toBe('blocked');

  const coordinator = await DurableSessionRecoveryCoordinator.open(after.store, sessionId);
  const settle = { commandId: 'fix', toolAttemptId, outcome: { status: 'completed', result: 'Receipt 9' } };
  await coordinator.reconcileToolOutcome(settle);
  expect((await coordinator.reconcileToolOutcome(settle)).action).toBe('resume_request');
  const session = await after.agent().resumeSession(sessionId);
  expect((await drainStream(session.stream())).at(-1)).toMatchObject({ content: 'Done', requestId: after.requestId });
  await session.close();
  expect(server.requests.flatMap(({ toolResults }) => toolResults.map(({ text }) => text))).toContain('Receipt 9');
  expect(after.effects('pay')).toHaveLength(1);
});

it('gives every call a result when a killed request is aborted and another message is sent', async () => {
  const server = await startStrictServer(threeRounds);
  const after = await runChildProcess(server, { killAt: 'put' });
  const agent = after.agent({ revision: 'changed' });
  await expect(agent.run('Next', { sessionId })).rejects.toMatchObject({ code: 'DURABLE_SESSION_RECOVERY_REQUIRED' });
  expect((await resumeAgentRun(agent, { sessionId }, { action: 'abort' })).status).toBe('aborted');
  expect((await agent.run('Next', { sessionId })).status).toBe('succeeded');
  expect(server.requests[1].toolResults.map(({ isError }) => isError)).toEqual([false, true, true]);
});

it.each([
  ['at the root', createRoundScript([callTools('pay')])],
  ['inside a subagent', getSubagentReply],
])('takes the answer to an approval %s after the process that asked has exited', async (_where, script) => {
  const after = await runChildProcess(await startStrictServer(script), { permissionMode: 'default' });
  expect([after.killed, after.effects('pay')]).toEqual([false, []]);
  expect(await resumeAgentRun(after.agent(), { sessionId }, { decision: 'approve' })).toMatchObject({
    status: 'succeeded',
    requestId: after.requestId,
  });
  expect(after.effects('pay')).toHaveLength(1);
});
