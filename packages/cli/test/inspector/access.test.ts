import { createSecretRedactor, MemoryDurableEventStore } from '@longhaul/sdk';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { describe, expect, it, vi } from 'vitest';
import { createInspectorHandler } from '../../src/inspector.ts';
import { READ_ROUTES, WRITE_ROUTES } from '../../src/inspector/routes.ts';
import { getCard, STORE_KINDS, startInspector } from './fixture.ts';
import { callTool } from './shop-agent.ts';

const scripts = {
  'Refund PRIVATE': [callTool('refund', { amount: 129, note: 'PRIVATE' })],
  'Delegate PRIVATE': [callTool('Task', { subagent_type: 'clerk', prompt: 'Refund PRIVATE' })],
  'Fail PRIVATE': [{ fail: 'PRIVATE' }],
};

/** Creates sessions of the tenant `acme`, and of no tenant, in every state that a command can change. */
async function startPopulatedInspector(kind) {
  const inspector = await startInspector({ kind, scripts, runsAgent: true });
  const { agent, client, store, crashSession } = inspector;
  const labels = { tenantId: 'acme', title: 'PRIVATE', metadata: { note: 'PRIVATE' } };
  const suspended = await agent.run('Refund PRIVATE', { sessionId: 'suspended', ...labels });
  await agent.run('Delegate PRIVATE', { sessionId: 'parent', ...labels });
  await agent.run('Refund PRIVATE', { sessionId: 'no-tenant' });
  const failed = await agent.run('Fail PRIVATE', { sessionId: 'failed', ...labels });
  await crashSession('crashed', 'Refund PRIVATE', labels);
  await client.send({ agentId: 'PRIVATE', sessionId: 'unclaimed', tenantId: 'acme' }, 'PRIVATE');
  await client.upsertSchedule({
    id: 'digest',
    agentId: 'support',
    cron: '0 7 1 1 *',
    input: 'PRIVATE',
    tenantId: 'acme',
  });
  await agent.run('Hello', { sessionId: 'own', tenantId: 'globex' });

  const sessionIds = (await store.listSessions({ includeSubagents: true })).map(({ sessionId }) => sessionId);
  const { approvalId } = suspended.pendingDecisions[0];
  const { toolAttemptId } = (await store.read('crashed')).findLast(({ type }) => type === 'tool_started');
  const actions = [
    { type: 'decide', approvalId, outcome: 'allow_once', seenInputIds: [] },
    { type: 'abort', requestId: suspended.requestId },
    { type: 'retry', requestId: failed.requestId },
    { type: 'reconcile_tool', toolAttemptId, outcome: { status: 'cancelled' } },
    { type: 'signal', name: 'paid' },
    { type: 'resume' },
    { type: 'unblock' },
  ];
  const foreignIds = sessionIds.filter((id) => id !== 'own');
  const writes = {
    command: foreignIds.flatMap((sessionId) =>
      actions.map((action) => ({ sessionId, commandId: 'inspector_12345678', action })),
    ),
    schedule: ['pause', 'resume', 'trigger'].map((action) => ({ id: 'digest', action })),
  };
  expect(Object.keys(writes)).toEqual(Object.keys(WRITE_ROUTES));
  const readEverything = async () => ({
    sessions: await store.listSessions({ includeSubagents: true }),
    commands: await store.readCommands(sessionIds),
    schedules: await client.listSchedules(),
  });
  return { ...inspector, foreignIds, approvalId, writes, readEverything };
}

describe.each(STORE_KINDS)('on %s', (kind) => {
  it("lets another tenant's operator see and change nothing, and a viewer change nothing, through any route", async () => {
    const { callApi, foreignIds, approvalId, writes, readEverything } = await startPopulatedInspector(kind);
    const before = await readEverything();
    const queries = [
      ...foreignIds.map((sessionId) => ({ sessionId, approvalId })),
      ...['PRIVATE', 'acme', 'suspended'].map((search) => ({ search, sessionId: 'own' })),
      ...['attention', 'failed', 'stalled', 'suspended'].map((filter) => ({
        filter,
        tenantId: 'acme',
        sessionId: 'own',
      })),
    ];
    const leakPattern = /PRIVATE|acme|digest|workers|"(backlog|suspended|failed|openCount)":[1-9]/;
    const routesWithData = new Set();
    for (const route of Object.keys(READ_ROUTES)) {
      for (const query of queries) {
        expect(JSON.stringify((await callApi('globex', route, { query })).body), route).not.toMatch(leakPattern);
        expect((await callApi('nobody', route, { query })).status).toBe(403);
        if (leakPattern.test(JSON.stringify((await callApi('viewer', route, { query })).body)))
          routesWithData.add(route);
      }
    }
    expect([...routesWithData]).toEqual(['sessions', 'session', 'history', 'inbox', 'schedules', 'overview']);

    for (const route of ['session', 'history', 'decision']) {
      const missing = JSON.stringify(await callApi('globex', route, { query: { sessionId: 'missing', approvalId } }));
      for (const sessionId of foreignIds) {
        const response = await callApi('globex', route, { query: { sessionId, approvalId } });
        expect(JSON.stringify(response)).toBe(missing.replace('missing', sessionId));
      }
    }
    for (const [route, bodies] of Object.entries(writes)) {
      for (const body of bodies) {
        const responses = await Promise.all(
          ['globex', 'viewer', 'nobody'].map((user) => callApi(user, route, { body })),
        );
        expect(responses.map(({ status }) => status)).toEqual([404, 403, 403]);
      }
    }
    expect(await readEverything()).toEqual(before);

    const body = writes.command.find(({ sessionId }) => sessionId === 'suspended');
    await waitUntil(async () =>
      expect((await callApi('operator', 'command', { body })).body).toEqual({ status: 'applied' }),
    );
    expect((await callApi('viewer', 'decided')).body).toMatchObject([{ resolution: { actor: { id: 'u1' } } }]);
    expect((await callApi('globex', 'decided')).body).toEqual([]);
    expect((await callApi('globex', 'sessions')).body.sessions).toMatchObject([{ sessionId: 'own' }]);
  });
});

it.skipIf(!hasPrerequisite('chromium'))(
  'offers a viewer no control, and shows markup and secrets to nobody',
  async () => {
    const markup = `<img src=x onerror="document.title='run'"></script>`;
    const handlerOptions = { redactor: createSecretRedactor(['the-hosts-secret']) };
    const message = `${markup} the-hosts-secret`;
    const { agent, client, openPage } = await startInspector({
      scripts: { [message]: [callTool('refund', { [markup]: message })] },
      handlerOptions,
    });
    await agent.run(message, { sessionId: 'a & b #1', title: markup, metadata: { [markup]: message } });
    await client.upsertSchedule({ id: 'digest', agentId: 'support', cron: '0 7 1 1 *', input: message });

    for (const hash of [`/sessions/${encodeURIComponent('a & b #1')}`, '/approvals', '/schedules']) {
      const page = await openPage(hash, { user: 'viewer' });
      await page.getByText('read-only').waitFor();
      await getCard(page, `${markup} [REDACTED]`).waitFor();
      expect(await page.locator('main :is(img, button, input)').count()).toBe(0);
      expect(await page.content()).not.toContain('the-hosts-secret');
    }
  },
);

it('refuses a request from another site, a form post, and a malformed or oversized command', async () => {
  const { agent, store, callApi } = await startInspector({ scripts });
  const { requestId } = await agent.run('Refund PRIVATE', { sessionId: 'a' });
  const body = { sessionId: 'a', commandId: 'inspector_12345678', action: { type: 'abort', requestId } };
  const postCommand = async (options) => (await callApi('operator', 'command', { body, ...options })).status;

  expect(await postCommand({ headers: { 'sec-fetch-site': 'same-site' } })).toBe(403);
  expect(await postCommand({ headers: { origin: 'https://example.com' } })).toBe(403);
  expect(await postCommand({ headers: { 'content-type': 'text/plain' } })).toBe(415);
  expect(await postCommand({ body: undefined })).toBe(400);
  expect(await postCommand({ body: { ...body, action: { type: 'input', content: 'Hello' } } })).toBe(400);
  expect(await postCommand({ body: { ...body, action: { ...body.action, actor: { id: 'manager' } } } })).toBe(400);
  expect(await postCommand({ body: { ...body, sessionId: 'x'.repeat(3 << 20) } })).toBe(413);
  expect((await callApi('operator', 'session', { query: { sessionId: '../x' } })).status).toBe(400);
  expect(await store.listSessions()).toMatchObject([{ status: 'suspended' }]);
});

describe('authorize', () => {
  const store = new MemoryDurableEventStore();
  const actor = { id: 'u1' };
  const request = new Request('http://127.0.0.1/inspector?api=sessions');

  it('is required', () => {
    expect(() => createInspectorHandler({ store })).toThrow(/authorize/);
  });

  it('may answer with its own response', async () => {
    const response = Response.redirect('http://127.0.0.1/sign-in');
    expect(await createInspectorHandler({ store, authorize: () => response })(request)).toBe(response);
  });

  it.each([
    [() => ({ actor, role: 'operator', tenantId: undefined }), /"tenantId" and "allTenants: true"; received neither/],
    [() => ({ actor, role: 'admin', allTenants: true }), /role/],
    [() => Promise.reject(new Error('ldap.internal is down')), /ldap.internal/],
  ])('that fails or returns no clear scope grants nothing (%#)', async (authorize, pattern) => {
    const logger = { error: vi.fn() };
    const response = await createInspectorHandler({ store, authorize, logger })(request);

    expect(response.status).toBe(500);
    expect(await response.text()).not.toMatch(pattern);
    expect(logger.error.mock.calls[0][0]).toMatch(pattern);
  });
});
