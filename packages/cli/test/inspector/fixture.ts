import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createClient, createWorker } from '@longhaul/sdk';
import { toNodeListener } from '@longhaul/sdk/ag-ui';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { getChromiumPath, hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { createInspectorHandler } from '../../src/inspector.ts';
import { createShopAgent, openStore } from './shop-agent.ts';

export const STORE_KINDS = hasPrerequisite('postgres') ? ['jsonl', 'postgres'] : ['jsonl'];
export const MOUNT_PATH = '/admin/tools/inspector';

const USERS = {
  operator: { actor: { id: 'u1', name: 'on-call' }, role: 'operator', allTenants: true },
  viewer: { actor: { id: 'u2', name: 'auditor' }, role: 'viewer', allTenants: true },
  globex: { actor: { id: 'u3' }, role: 'operator', tenantId: 'globex' },
};

let sharedBrowser;
afterAll(async () => (await sharedBrowser)?.close());

/** Mounts an inspector behind a cookie sign-in, on a new store. With `runsAgent`, the inspector resumes sessions. */
export async function startInspector({
  kind = 'jsonl',
  address,
  scripts = {},
  runsAgent = false,
  agentOptions = {},
  handlerOptions = {},
} = {}) {
  address ??= kind === 'postgres' ? await createTestDatabase() : createTempDirectory();
  const store = openStore(address);
  const refunds = [];
  const onRefund = ({ amount }) => refunds.push(amount);
  const agent = createShopAgent({ scripts, onRefund, durableEventStore: store, ...agentOptions });
  const client = createClient({ store });
  const handler = createInspectorHandler({
    store,
    agents: runsAgent ? [agent] : [],
    authorize: ({ headers }) => USERS[/user=(\w+)/.exec(headers.get('cookie'))?.[1]] ?? null,
    ...handlerOptions,
  });
  const listener = toNodeListener(handler);
  const server = createServer((request, response) =>
    request.url.split('?')[0] === MOUNT_PATH ? listener(request, response) : response.writeHead(404).end(),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}${MOUNT_PATH}`;
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await Promise.all([handler.close({ timeoutMs: 0 }), agent.close({ timeoutMs: 0 }), client.close()]);
    await store.close();
  });

  /** Calls a route as `user`: GET with `query`, or POST if `body` is set. */
  async function callApi(user, api, { query = {}, body, headers = {} } = {}) {
    const response = await fetch(`${url}?${new URLSearchParams({ api, ...query })}`, {
      headers: { cookie: `user=${user}`, 'content-type': 'application/json', ...headers },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { status: response.status, body: await response.json() };
  }

  return {
    url,
    store,
    agent,
    client,
    refunds,
    callApi,
    openPage: (hash = '', options = {}) => openPage(`${url}#${hash}`, options),
    async startWorker(options = {}) {
      const worker = createWorker({ store, agents: [agent], ...options });
      onTestFinished(() => worker.stop({ timeoutMs: 0 }));
      await worker.start();
      return worker;
    },
    /** Runs `message` in a process that is killed inside its first refund, and waits until its leases are gone. */
    async crashSession(sessionId, message, runOptions = {}) {
      const argument = JSON.stringify({ address, scripts, message, sessionId, ...runOptions });
      const program = join(import.meta.dirname, 'shop-agent.ts');
      const child = spawn(process.execPath, ['--conditions=longhaul-source', program, argument], { stdio: 'inherit' });
      expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
      await waitUntil(async () => {
        const sessions = await store.listSessions({ includeSubagents: true, status: 'running' });
        expect(sessions.filter(({ ownerId }) => ownerId?.endsWith(`:${child.pid}`))).toEqual([]);
      });
    },
  };
}

/** Opens `url` as `user`. The test fails if the page throws, violates its policy or requests another origin. */
export async function openPage(url, { user = 'operator', ...contextOptions } = {}) {
  const browser = await (sharedBrowser ??= chromium.launch({ executablePath: getChromiumPath() }));
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...contextOptions });
  const { origin } = new URL(url);
  await context.addCookies([{ name: 'user', value: user, url: origin }]);
  const page = await context.newPage();
  page.setDefaultTimeout(12_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && errors.push(message.text()));
  page.on('request', (request) => request.url().startsWith(origin) || errors.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export const getButton = (scope, name) => scope.getByRole('button', { name, exact: true });
export const getCard = (page, text) => page.locator('article').filter({ hasText: text });
