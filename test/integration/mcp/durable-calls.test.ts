import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DurableSessionRecoveryCoordinator, JsonlDurableEventStore, resumeAgentRun } from '@longhaul/sdk';
import { createTestClock } from '@longhaul/sdk/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createTempDirectory, createTextResult, waitUntil } from '../../../packages/mcp/test/support/fixtures.ts';
import { requestedSchema } from '../../../packages/mcp/test/support/modern-server.ts';
import { startTaskServer } from '../../../packages/mcp/test/support/task-server.ts';
import { createBookingAgent } from './killed-agent.ts';

const SESSION = { sessionId: 's' };
const CONTINUE = { action: 'continue' };
const STDIO_SERVER = {
  command: process.execPath,
  args: [join(import.meta.dirname, '../../../packages/mcp/test/support/modern-server.ts')],
};

function openAgent(options) {
  const agent = createBookingAgent(options);
  onTestFinished(() => agent.close({ timeoutMs: 0 }));
  return agent;
}

function startChild(options) {
  const args = ['--conditions=longhaul-source', join(import.meta.dirname, 'killed-agent.ts'), JSON.stringify(options)];
  const child = spawn(process.execPath, args, { stdio: 'inherit' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, exited: once(child, 'exit').then(([, signal]) => expect(signal).toBe('SIGKILL')) };
}

const readLog = (storagePath) => readFileSync(join(storagePath, 'sessions/s.jsonl'), 'utf8');
const answerQuestion = (agent, { pendingDecisions: [{ approvalId }] }, decision) =>
  resumeAgentRun(agent, SESSION, { decisions: [{ approvalId, outcome: 'allow_once', ...decision }] });
const waitForTask = async ({ tasks }) => (await waitUntil(() => expect(tasks).toHaveLength(1)), tasks[0]);

describe('a question from a 2.x server', () => {
  it('is answered after the process that received it was killed', async () => {
    const options = { server: STDIO_SERVER, storagePath: createTempDirectory() };
    await startChild({ ...options, toolName: 'book', killAt: 'Seat on LH1' }).exited;

    const agent = openAgent(options);
    const run = await resumeAgentRun(agent, SESSION, CONTINUE);
    expect(run.pendingDecisions).toMatchObject([
      { kind: 'question', reason: 'MCP server "air" asks: Seat on LH1?', answerSchema: requestedSchema },
    ]);
    const invalidRun = await answerQuestion(agent, run, { answer: { seat: 12 } });
    expect(invalidRun.status).toBe('suspended');
    expect(JSON.parse((await answerQuestion(agent, invalidRun, { answer: { seat: '12A' } })).text)).toEqual({
      flight: 'LH1',
      state: 'held LH1',
      answer: { action: 'accept', content: { seat: '12A', meal: 'none' } },
    });
  });

  it('is declined by a rejection, even under an agent that has gained a handler', async () => {
    const storagePath = createTempDirectory();
    const run = await openAgent({ server: STDIO_SERVER, storagePath }).run('book', SESSION);
    const onElicitation = vi.fn();
    const agent = openAgent({ server: { ...STDIO_SERVER, onElicitation }, storagePath });
    const { text } = await answerQuestion(agent, run, { outcome: 'reject_once' });
    expect(JSON.parse(text).answer).toEqual({ action: 'decline' });
    expect(onElicitation).not.toHaveBeenCalled();
  });
});

describe('a task', () => {
  it('is polled by its id after a SIGKILL, and is not created again', async () => {
    const server = await startTaskServer();
    const options = { server: { url: server.url }, storagePath: createTempDirectory() };
    await startChild({ ...options, toolName: 'book', killAt: '"step_end".*tasks/get' }).exited;
    await server.tasks[0].complete(createTextResult('Booked'));
    expect((await resumeAgentRun(openAgent(options), SESSION, CONTINUE)).text).toBe('Booked');
    expect(server.tasks).toHaveLength(1);
  });

  it('waits on a durable timer when its poll interval is long', async () => {
    const server = await startTaskServer({ pollIntervalMs: 60_000 });
    const clock = createTestClock();
    const options = { server: { url: server.url }, storagePath: createTempDirectory(), clock };
    expect(await openAgent(options).run('book', SESSION)).toMatchObject({
      status: 'waiting',
      waits: [{ kind: 'timer', wakeAt: clock.now() + 60_000 }],
    });
    await server.tasks[0].complete(createTextResult('Booked'));
    const laterClock = createTestClock({ now: clock.now() + 60_000 });
    expect((await resumeAgentRun(openAgent({ ...options, clock: laterClock }), SESSION, CONTINUE)).text).toBe('Booked');
  });

  it('asks a stored question, and receives its answer', async () => {
    const server = await startTaskServer();
    const agent = openAgent({ server: { url: server.url } });
    const running = agent.run('book', SESSION);
    const task = await waitForTask(server);
    void task
      .requireInput({ seat: { method: 'elicitation/create', params: { message: 'Seat?', requestedSchema } } })
      .then(({ seat }) => task.complete(createTextResult(`Booked ${seat.content.seat}`)));
    expect((await answerQuestion(agent, await running, { answer: { seat: '3C' } })).text).toBe('Booked 3C');
  });

  it.each([
    ['fails', ({ tasks }) => tasks[0].fail({ code: -32603, message: 'Sold out' }), 'failed: Sold out'],
    ['is cancelled', ({ store, tasks }) => store.cancel(tasks[0].taskId), 'was cancelled'],
    ['is lost by the server', ({ store }) => store.close(), 'Task not found'],
  ])('reports its possible effect when it %s', async (_name, endTask, expectedText) => {
    const server = await startTaskServer();
    const running = openAgent({ server: { url: server.url } }).run('book');
    await waitForTask(server);
    await endTask(server);
    const { text, toolCalls } = await running;
    expect(text).toContain(expectedText);
    expect(toolCalls).toMatchObject([{ error: { code: 'TOOL_OUTCOME_UNKNOWN' } }]);
  });

  it('is cancelled on the server by an abort, and not by a handoff', async () => {
    const server = await startTaskServer();
    const options = { server: { url: server.url }, storagePath: createTempDirectory() };
    const first = openAgent(options);
    const running = first.run('book', SESSION).catch((error) => error.code);
    await waitForTask(server);
    await waitUntil(() => expect(readLog(options.storagePath)).toContain('Queued'));
    await first.close();
    expect(await running).toBe('SESSION_HANDED_OFF');
    expect(server.tasks[0].signal.aborted).toBe(false);

    const session = await openAgent(options).resumeSession('s', CONTINUE);
    for await (const { type } of session.stream()) if (type === 'tool_progress') void session.abort();
    await waitUntil(() => expect(server.tasks[0].signal.aborted).toBe(true));
  });
});

describe('a call in revision 2026-07-28', () => {
  it('waits for an operator after a SIGKILL during its request, and is not sent again', async () => {
    const onHold = vi.fn(() => (child.kill('SIGKILL'), exited.then(() => 'Held')));
    const options = { server: { url: (await startTaskServer({ onHold })).url }, storagePath: createTempDirectory() };
    const { child, exited } = startChild({ ...options, toolName: 'hold', killAt: '^$' });
    await exited;
    const agent = openAgent(options);
    const { recoveryPlan } = await resumeAgentRun(agent, SESSION, CONTINUE).catch((error) => error);
    const [{ toolAttemptId }] = recoveryPlan.unknownToolAttempts;
    const coordinator = await DurableSessionRecoveryCoordinator.open(
      new JsonlDurableEventStore(options.storagePath),
      's',
    );
    await coordinator.reconcileToolOutcome({ toolAttemptId, outcome: { status: 'completed', result: 'Held' } });
    expect((await resumeAgentRun(agent, SESSION, CONTINUE)).text).toBe('Held');
    expect(onHold).toHaveBeenCalledOnce();
  });

  it('keeps a result that arrives during a handoff, without the credential in it', async () => {
    const token = 'tok-0123456789abcdef';
    const onHold = vi.fn(() => (void first.close(), `Held with ${token}`));
    const { url } = await startTaskServer({ onHold });
    const options = { server: { url, headers: { Authorization: token } }, storagePath: createTempDirectory() };
    const first = openAgent(options);
    await first.run('hold', SESSION).catch(() => {});
    await first.close();
    expect((await resumeAgentRun(openAgent(options), SESSION, CONTINUE)).text).toBe('Held with [REDACTED]');
    expect(onHold).toHaveBeenCalledOnce();
    expect(readLog(options.storagePath)).not.toContain(token);
  });

  it('does not log a result that a hook withholds', async () => {
    const { url } = await startTaskServer({ onHold: () => 'Passport 123' });
    const storagePath = createTempDirectory();
    const hooks = { PostToolUse: [() => ({ action: 'continue', modifiedOutput: 'Removed' })] };
    expect((await openAgent({ server: { url }, storagePath, hooks }).run('hold', SESSION)).text).toBe('Removed');
    expect(readLog(storagePath)).not.toContain('Passport');
  });
});
