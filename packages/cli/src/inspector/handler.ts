import { HttpRequestError } from '@longhaul/core/http';
import { toErrorInfo } from '@longhaul/core/internal';
import { createClient, createSecretRedactor, isSdkError, SdkError } from '@longhaul/sdk';
import { LogCache } from '../sessions/log-cache.ts';
import { type InspectorContext, isOutage } from './context.ts';
import { type InspectorOptions, parseAccess, parseInspectorOptions } from './options.ts';
import { PAGE_FILES } from './page-files.ts';
import { callRoute } from './routes.ts';
import { SessionRunner } from './session-runner.ts';

/** A web-standard request handler. Given a `Request`, it never rejects. */
export interface InspectorHandler {
  (request: Request): Promise<Response>;
  /** Hands off the sessions that its `agents` are running. The stores stay open. */
  close(options?: { timeoutMs?: number }): Promise<void>;
}

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  // The URL of `longhaul inspect` contains its token.
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** Creates the inspector's handler. It routes by query string alone, so it works at any path. */
export function createInspectorHandler(options: InspectorOptions): InspectorHandler {
  const { store, readOnlyStore = store, authorize, logger, enforceCanDecide, ...rest } = parseInspectorOptions(options);
  const agents = rest.agents.map((agent) =>
    agent.extend({ durableEventStore: store, durableExecutionLeaseStore: undefined, storagePath: undefined }),
  );
  const redactor = createSecretRedactor(() => [
    ...(store.secrets?.() ?? []),
    ...[rest.redactor, ...agents.map((agent) => agent.redactor)].flatMap((each) => each?.secrets() ?? []),
  ]);
  const context: InspectorContext = {
    reader: readOnlyStore,
    writer: store,
    readClient: createClient({ store: readOnlyStore }),
    writeClient: createClient({ store }),
    logs: new LogCache(readOnlyStore),
    runner: new SessionRunner(agents),
    redactor,
    enforceCanDecide,
  };
  const createJsonResponse = (value: unknown, status = 200): Response =>
    Response.json(redactor.redact(value), { status, headers: HEADERS });

  const routeRequest = async (request: Request): Promise<Response> => {
    // An error from the host's sign-in is not a store error, whatever its code.
    const result = await Promise.resolve(request)
      .then(authorize)
      .catch((cause: unknown) => {
        throw new SdkError('INTERNAL', `"authorize" threw: ${toErrorInfo(cause).message}`, { cause });
      });
    if (result instanceof Response) return result;
    if (!result) throw new HttpRequestError(403, 'The request is not authorized: "authorize" granted no access.');
    const access = parseAccess(result);
    const query = new URL(request.url).searchParams;
    const routeName = query.get('api');
    if (routeName !== null) {
      assertSameOrigin(request);
      return createJsonResponse(await callRoute({ ...context, access }, routeName, request));
    }
    const fileName = query.get('file') ?? 'index.html';
    const file = request.method === 'GET' && Object.hasOwn(PAGE_FILES, fileName) ? PAGE_FILES[fileName] : undefined;
    if (!file) throw new HttpRequestError(400, `There is no file "${fileName}" for the method ${request.method}.`);
    return new Response(file.text, { headers: { ...HEADERS, 'content-type': `${file.type}; charset=utf-8` } });
  };

  const handleRequest = (request: Request): Promise<Response> =>
    routeRequest(request).catch((error: unknown) => {
      const status = getErrorStatus(error);
      const { code, message } = toErrorInfo(error);
      if (status < 500) return createJsonResponse({ error: { message } }, status);
      // The message of an outage or an internal error may name a host or a path.
      if (status === 503) return createJsonResponse({ error: { message: 'The store is unavailable.' } }, status);
      logger.error(`An inspector request failed: ${redactor.redact(message)}`, { code });
      return createJsonResponse(
        { error: { message: `The server failed with ${code}. Its log has the details.` } },
        status,
      );
    });
  return Object.assign(handleRequest, {
    async close(closeOptions?: { timeoutMs?: number }): Promise<void> {
      await Promise.all([context.readClient.close(), context.writeClient.close()]);
      await Promise.all(agents.map((agent) => agent.close(closeOptions)));
    },
  });
}

/** Rejects a request that a page of another origin made, even if the host's CORS settings would allow it. */
function assertSameOrigin({ headers, url }: Request): void {
  const site = headers.get('sec-fetch-site');
  const origin = headers.get('origin');
  // Browsers send Sec-Fetch-Site only over HTTPS and to loopback addresses.
  const hosts = [headers.get('x-forwarded-host'), headers.get('host'), new URL(url).host];
  const isSameOrigin = site
    ? site === 'same-origin' || site === 'none'
    : origin === null || hosts.includes(origin.replace(/^https?:\/\//, ''));
  if (!isSameOrigin) throw new HttpRequestError(403, `A request from the origin "${origin ?? site}" is not allowed.`);
}

function getErrorStatus(error: unknown): number {
  if (error instanceof HttpRequestError) return error.status;
  if (!isSdkError(error)) return 500;
  if (isOutage(error)) return 503;
  if (error.code.endsWith('_NOT_FOUND')) return 404;
  if (error.code.startsWith('INPUT_')) return 400;
  return error.code === 'SESSION_JSONL_CORRUPT_LOG' || error.code === 'DURABLE_LOG_INVALID' ? 422 : 500;
}
