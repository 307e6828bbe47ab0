import { once } from 'node:events';
import { get } from 'node:http';
import { HttpAgent } from '@ag-ui/client';
import { createAgent, createClient, defineTool, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { expect, it, onTestFinished } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { AGENT, createWorkspace } from './fixture.ts';
import supportAgent from './support-agent.ts';

const ORIGIN = /http:\/\/127\.0\.0\.1:\d+(?=\/)/;

it('serves the stock AG-UI client and no foreign origin, and resumes a handed-off request after a restart', async () => {
  const { startCli, store } = createWorkspace();
  const args = ['serve', '--agent', AGENT, '--port', '0', '--drain-seconds', '1'];
  const server = startCli(args);
  const url = await server.waitForOutput(ORIGIN);
  const createChatClient = (content: string) =>
    new HttpAgent({ url, initialMessages: [{ id: content, role: 'user', content }] });
  expect((await createChatClient('Hello').runAgent()).newMessages).toMatchObject([{ content: 'You said: Hello' }]);

  const getHealthStatus = async (headers: object) =>
    (await once(get(`${url}/health`, { headers }), 'response'))[0].resume().statusCode;
  expect(await getHealthStatus({})).toBe(200);
  expect(await getHealthStatus({ origin: 'https://example.com' })).toBe(403);
  expect(await getHealthStatus({ origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await getHealthStatus({ host: 'example.com' })).toBe(403);

  await createChatClient('Think for ever')
    .runAgent(
      {},
      {
        onTextMessageStartEvent: () => void server.child.kill('SIGTERM'),
        onRunFailed: () => ({ stopPropagation: true }),
      },
    )
    .catch(() => {});
  expect(await server.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('Stopped.') });
  const listOwners = async () => (await store.listSessions({ status: 'running' })).map(({ ownerId }) => ownerId);
  expect(await listOwners()).toEqual([undefined]);
  startCli(args);
  await expect.poll(listOwners, { timeout: 30_000 }).toEqual([expect.any(String)]);
});

it('runs a schedule on a directory, and lists the decision that it reaches', async () => {
  const { store, startCli, runCli, runCliJson } = createWorkspace();
  const definition = [
    '--tenant',
    'acme',
    '--agent-id',
    supportAgent.id,
    '--cron',
    '0 9 1 1 *',
    '--input',
    'Refund order 7',
  ];
  expect(await runCliJson(['schedule', 'set', 'yearly', ...definition])).toMatchObject({
    id: 'yearly',
    tenantId: 'acme',
    paused: false,
  });
  startCli(['worker', '--agent', AGENT]);
  const receipt = await runCliJson(['schedule', 'trigger', 'yearly']);
  const { pendingDecisions } = await createClient({ store }).result(receipt);
  const [decisions, schedules, missing] = await Promise.all([
    runCli(['decisions']),
    runCli(['schedules']),
    runCli(['schedule', 'pause', 'yearly', '--tenant', 'globex']),
  ]);
  expect(decisions.stdout).toContain(receipt.sessionId);
  expect(decisions.stdout).toContain(pendingDecisions[0].reason.slice(0, 40));
  expect(schedules.stdout).toContain('0 9 1 1 * (UTC)');
  expect(missing.code).toBe(3);
}, 120_000);

it('lists a wait, and sends its signal', async () => {
  const { store, runCliJson } = createWorkspace();
  const execute = async (_, context) => (await context.waitForSignal('paid')).payload;
  const tools = [defineTool({ name: 'collect', description: 'Collects.', kind: 'execute', durable: true, execute })];
  const provider = scriptedModel([{ toolCalls: [{ name: 'collect' }] }, ({ messages }) => messages.at(-1).content]);
  const permissionRules = { allow: [{ toolName: 'collect' }] };
  const agent = createAgent({ provider, model: 'scripted', tools, permissionRules, durableEventStore: store });
  await agent.run('Go', { sessionId: 'a' });
  expect(await runCliJson(['waits'])).toMatchObject([{ sessionId: 'a', kind: 'signal', name: 'paid' }]);
  await runCliJson(['signal', 'a', '--name', 'paid', '--payload', '"500 EUR"']);
  expect((await resumeAgentRun(agent, { sessionId: 'a' }, { action: 'continue' })).text).toBe('500 EUR');
}, 120_000);

it.skipIf(!hasPrerequisite('postgres'))(
  'runs sessions from PostgreSQL, applies operator commands, and drains on SIGTERM',
  async () => {
    const { startCli, runCli, runCliJson, store, countPayments } = createWorkspace(await createTestDatabase());
    const client = createClient({ store });
    onTestFinished(() => client.close());
    const sendInput = (sessionId: string, text: string) => client.send({ agentId: 'support', sessionId }, text);

    const [refund, slow] = [await sendInput('refund', 'Refund order 7'), await sendInput('slow', 'Think for ever')];
    await sendInput('handed', 'Think for ever');
    expect(await runCliJson(['show', 'handed'])).toMatchObject({ status: 'stalled', pendingCommands: 1 });
    expect(await runCliJson(['sessions', '--attention'])).toHaveLength(3);

    const worker = startCli(['worker', '--agent', AGENT, '--rate-limits', '[{"provider":"p","requestsPerMinute":9}]']);
    const health = await fetch(`${await worker.waitForOutput(ORIGIN)}/health`);
    expect(await health.json()).toEqual({ status: 'ok' });
    expect(await client.result(refund)).toMatchObject({ status: 'suspended' });
    await runCli(['approve', 'refund']);
    expect(await client.result(refund)).toMatchObject({ status: 'succeeded' });
    expect(countPayments()).toBe(1);
    expect(await runCliJson(['abort', 'slow'])).toMatchObject({ type: 'sent' });
    expect(await client.result(slow)).toMatchObject({ status: 'aborted' });
    const metrics = await fetch(new URL('/metrics', health.url));
    expect(metrics.headers.get('content-type')).toContain('version=0.0.4');
    expect(await metrics.text()).toMatch(
      /^longhaul_throttled_calls\{provider="p"\} 0$[^]*^longhaul_tokens_total\{.+\} \d+$/m,
    );

    worker.child.kill('SIGTERM');
    expect(await worker.exited).toMatchObject({ code: 0 });
    expect((await store.read('handed')).at(-1).type).toBe('request_handed_off');
  },
);

it("runs at most --tenant-concurrency sessions of a tenant, and shows a decision's actor", async () => {
  const { store, startCli, runCli } = createWorkspace();
  await using client = createClient({ store });
  const sendInput = (tenantId, sessionId, text) => client.send({ agentId: supportAgent.id, tenantId, sessionId }, text);
  await sendInput('acme', 'first', 'Think for ever');
  await sendInput('acme', 'second', 'Think for ever');
  const refund = await sendInput('globex', 'refund', 'Refund order 7');
  startCli(['worker', '--agent', AGENT, '--tenant-concurrency', '1']);
  const suspended = await client.result(refund);
  await client.result(await client.decide(suspended, { decision: 'approve' }, { actor: { id: 'manager-1' } }));

  expect(await client.getStats({ tenantId: 'acme' })).toMatchObject({ running: 1, backlog: 1 });
  expect((await runCli(['show', 'refund'])).stdout).toContain('allow once by manager-1');
}, 120_000);
