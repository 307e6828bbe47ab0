import { type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { onAbort, USER_AGENT } from '@longhaul/core/internal';
import * as v from 'valibot';
import { RequestError } from './request-error.ts';
import { readText } from './response-body.ts';

const MAX_REDIRECTS = 5;
const rpcErrorSchema = v.object({
  code: v.number(),
  data: v.fallback(v.optional(v.object({ supported: v.array(v.string()) })), undefined),
});
const errorBodySchema = v.pipe(v.string(), v.parseJson(), v.object({ error: rpcErrorSchema }));

export interface HttpEndpoint {
  url: URL;
  /** Returns the configured headers and the OAuth token. */
  getHeaders(): Promise<Record<string, string>>;
}

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Whether the request names a protocol session, which the server may have discarded. */
  hasSession: boolean;
  /** Whether the request can safely be sent twice. Default false. */
  isIdempotent?: boolean;
}

/** Resolves with a 2xx response, or rejects with a `RequestError`. Follows redirects only within the origin. */
export async function sendHttpRequest(endpoint: HttpEndpoint, request: HttpRequest): Promise<IncomingMessage> {
  const headers = { 'user-agent': USER_AGENT, ...(await endpoint.getHeaders()), ...request.headers };
  let { url } = endpoint;
  for (let redirectCount = 0; ; redirectCount++) {
    const response = await sendToUrl(url, { ...request, headers });
    if (Number(response.statusCode) < 300) return response;
    const body = await readText(response).catch(() => '');
    const target = redirectCount < MAX_REDIRECTS && getRedirectTarget(url, request, response);
    if (!target) throw toRequestError(response, body, request.hasSession);
    url = target;
  }
}

/** Unlike `fetch`, this holds no referenced socket, and distinguishes a request that was never written. */
function sendToUrl(url: URL, options: HttpRequest): Promise<IncomingMessage> {
  const { method, headers, body, signal, isIdempotent } = options;
  return new Promise((resolve, reject) => {
    const isTls = url.protocol === 'https:';
    const request = (isTls ? requestHttps : requestHttp)(url, { method, headers });
    let isConnected = false;
    let hasResponse = false;
    request.once('response', (response) => {
      hasResponse = true;
      resolve(response);
    });
    request.once('socket', (socket) => {
      socket.unref();
      if (socket.connecting) socket.once(isTls ? 'secureConnect' : 'connect', () => (isConnected = true));
      else isConnected = true;
    });
    request.on('error', (error: NodeJS.ErrnoException) => {
      if (hasResponse) return;
      // A server may close an idle keep-alive socket just as it is reused.
      if (isIdempotent && request.reusedSocket && !signal.aborted) resolve(sendToUrl(url, options));
      else reject(new RequestError(isConnected ? 'interrupted' : 'not_delivered', error.message || String(error.code)));
    });
    const detach = onAbort(signal, () => request.destroy());
    request.once('close', detach).end(body);
  });
}

function getRedirectTarget(url: URL, { method }: HttpRequest, response: IncomingMessage): URL | undefined {
  const { location } = response.headers;
  const statuses = method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  if (!location || !statuses.includes(Number(response.statusCode)) || !URL.canParse(location, url.href))
    return undefined;
  const target = new URL(location, url);
  const isTlsUpgrade = url.port === '' && target.origin === `https://${url.hostname}`;
  return target.origin === url.origin || isTlsUpgrade ? target : undefined;
}

function toRequestError(response: IncomingMessage, body: string, hasSession: boolean): RequestError {
  const { statusCode: httpStatus = 0, headers } = response;
  const parsedBody = v.safeParse(errorBodySchema, body);
  const { code, data } = parsedBody.success ? parsedBody.output.error : {};
  const details = {
    httpStatus,
    rpcCode: code,
    supportedVersions: data?.supported,
    challenge: headers['www-authenticate'],
  };
  const reason = httpStatus < 400 ? `the redirect to "${headers.location}" was not followed` : body || 'empty body';
  const message = `HTTP ${httpStatus}: ${reason}`;
  // The protocol specifies 404 for an unknown session, and many servers answer 400.
  if (hasSession && (httpStatus === 404 || httpStatus === 400))
    return new RequestError('not_delivered', message, details);
  // A 303 is the answer to a request that has been processed.
  return new RequestError(httpStatus >= 500 || httpStatus === 303 ? 'interrupted' : 'rejected', message, details);
}
