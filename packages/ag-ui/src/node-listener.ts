import type { IncomingMessage, ServerResponse } from 'node:http';

type Handler = (request: Request) => Response | Promise<Response>;

/** Express adds `originalUrl`, and its body parsers add `body`. */
type NodeRequest = IncomingMessage & { originalUrl?: string; body?: unknown };

/** Converts a web-standard handler to a listener for `node:http` or Express. */
export function toNodeListener(handler: Handler): (request: IncomingMessage, response: ServerResponse) => void {
  const adapter = import('@remix-run/node-fetch-server');
  return (incoming: NodeRequest, outgoing) => {
    incoming.url = incoming.originalUrl ?? incoming.url;
    const handleRequest: Handler = (request) =>
      handler(incoming.readableEnded ? restoreParsedBody(request, incoming.body) : request);
    void adapter.then(({ createRequestListener }) => createRequestListener(handleRequest)(incoming, outgoing));
  };
}

/** A body parser consumes the request stream, so the body is rebuilt from the value that it parsed. */
function restoreParsedBody(request: Request, parsed: unknown): Request {
  const { url, method, headers, signal } = request;
  if (parsed === undefined || method === 'GET' || method === 'HEAD') return request;
  const body = typeof parsed === 'string' || parsed instanceof Uint8Array ? parsed : JSON.stringify(parsed);
  return new Request(url, { method, headers, signal, body: body as RequestInit['body'] }); // A parsed body is never in shared memory.
}
