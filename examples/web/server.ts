// A chat page for a refund agent. It needs no API key: `npm run web`, then open the address that it prints.
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { JsonlDurableEventStore } from 'longhaul';
import { createAgUiHandler, toNodeListener } from 'longhaul/ag-ui';
import { build } from 'rolldown';
import { createSupportAgent } from './agent.ts';

// A substitute for authentication: each browser is its own owner. A real host checks its own session here.
function getVisitorId(request: Request): string | undefined {
  return /(?:^|; )visitor=([\w-]{36})/.exec(request.headers.get('cookie') ?? '')?.[1];
}

const store = new JsonlDurableEventStore(process.env.STORAGE_PATH ?? join(import.meta.dirname, '.longhaul'));
const agent = createSupportAgent(store);

const agUi = createAgUiHandler({
  agent,
  authorize(request) {
    const ownerId = getVisitorId(request);
    // In this demo the visitor is also the approver. A real customer must not get `mayApprove`.
    return ownerId ? { ownerId, mayApprove: true } : null;
  },
});

const page = join(import.meta.dirname, 'page');
const { output } = await build({
  input: join(page, 'app.ts'),
  platform: 'browser',
  resolve: { conditionNames: ['longhaul-source', 'browser', 'import', 'default'] },
  write: false,
});
const files = new Map([
  ['/', { type: 'text/html', text: await readFile(join(page, 'index.html'), 'utf8') }],
  ['/style.css', { type: 'text/css', text: await readFile(join(page, 'style.css'), 'utf8') }],
  ['/app.js', { type: 'text/javascript', text: output[0].code }],
]);

function routeRequest(request: Request): Response | Promise<Response> {
  const { pathname } = new URL(request.url);
  if (pathname === '/agent') return agUi(request);
  const file = files.get(pathname);
  if (!file) return new Response('Not found', { status: 404 });
  const headers = new Headers({ 'content-type': `${file.type}; charset=utf-8` });
  if (!getVisitorId(request))
    headers.set('set-cookie', `visitor=${randomUUID()}; HttpOnly; SameSite=Lax; Max-Age=2592000`);
  return new Response(file.text, { headers });
}

const server = createServer(toNodeListener(routeRequest)).listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  const { port } = server.address() as AddressInfo; // A TCP server's address is never a string.
  console.log(`Open http://127.0.0.1:${port}`);
});
