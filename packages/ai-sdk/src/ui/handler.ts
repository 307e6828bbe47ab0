import {
  type Caller,
  createHttpHandler,
  getThreadTarget,
  type HttpHandler,
  type HttpProtocol,
  HttpRequestError,
  parseRequestValue,
  readJsonBody,
  stopThread,
} from '@longhaul/core/http';
import type { SessionTarget } from '@longhaul/core';
import { idSchema, parseChatRequest } from './chat-request.ts';
import { readHistory } from './history.ts';
import { type CreateUiMessageHandlerOptions, type HandlerConfig, resolveOptions } from './options.ts';
import { serveChat } from './serve-chat.ts';

/** A web-standard request handler. `GET` and `POST` are the same function, for frameworks that export one per method. */
export type UiMessageHandler = HttpHandler & { GET: HttpHandler; POST: HttpHandler };

const PROTOCOL: HttpProtocol = {
  name: 'UI message',
  methods: ['GET', 'POST'],
  codes: { input: 'UI_MESSAGE_INPUT', limit: 'UI_MESSAGE_LIMIT', forbidden: 'UI_MESSAGE_FORBIDDEN' },
};

const THREAD_ROUTE = /\/([^/]+)\/(stream|messages|stop)\/?$/;

/** Creates an endpoint for the AI SDK's `useChat`. Route its path, and every path below it, to the handler. */
export function createUiMessageHandler(options: CreateUiMessageHandlerOptions): UiMessageHandler {
  const config = resolveOptions(options);
  const handler = createHttpHandler(PROTOCOL, config, (request, caller) => handleRequest(request, caller, config));
  return Object.assign(handler, { GET: handler, POST: handler });
}

async function handleRequest(request: Request, caller: Caller, config: HandlerConfig): Promise<Response> {
  const { signal } = request;
  const getTarget = (threadId: string): SessionTarget => getThreadTarget(config.agentId, caller, threadId);
  const [, encodedId = '', action] = THREAD_ROUTE.exec(new URL(request.url).pathname) ?? [];
  if (request.method === 'POST') {
    // A stop needs a JSON body too, because that content type prevents cross-site request forgery.
    const body = await readJsonBody(request, config.limits);
    if (action === 'stop') {
      await stopThread(config.gateway, getTarget(decodeThreadId(encodedId)), caller);
      return new Response(null, { status: 204 });
    }
    const chat = parseChatRequest(body, config.frontendTools);
    return serveChat({ chat, caller, target: getTarget(chat.threadId), signal }, config);
  }
  if (action !== 'stream' && action !== 'messages') {
    throw new HttpRequestError(
      400,
      `The URL path of a GET request must end with "/{id}/stream" or "/{id}/messages"; it ends with "/${action}".`,
    );
  }
  const target = getTarget(decodeThreadId(encodedId));
  if (action === 'stream') return serveChat({ caller, target, signal }, config);
  return Response.json(await readHistory(config, target, request), { headers: { 'cache-control': 'no-store' } });
}

function decodeThreadId(encodedId: string): string {
  try {
    return parseRequestValue(idSchema, decodeURIComponent(encodedId), 'The chat id in the path');
  } catch (error) {
    throw error instanceof URIError
      ? new HttpRequestError(
          400,
          `The chat id "${encodedId.slice(0, 100)}" in the path is not valid percent-encoded UTF-8.`,
        )
      : error;
  }
}
