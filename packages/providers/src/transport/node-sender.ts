import { createHash } from 'node:crypto';
import type http from 'node:http';
import type { Readable } from 'node:stream';
import zlib from 'node:zlib';
import { hasErrorCode } from '@longhaul/core/internal';
import { DRAIN_TIMEOUT_MS } from './channel.ts';
import { closeIdleConnections, getConnectionPool } from './connection-pool.ts';
import type { ByteSink, Sender } from './sse.ts';
import type { Target } from './target.ts';

/** Sends over `node:http`, which uses less CPU than `fetch` and web streams. Redirects are not followed. */
export async function createNodeSender({ url, headers }: Target, hostAgent: http.Agent | undefined): Promise<Sender> {
  // An `import` of node:http evaluates its `WebSocket` getter, which loads all of undici.
  const transport =
    url.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  const agent = hostAgent ?? (await getConnectionPool(url, transport.Agent));
  const options = {
    method: 'POST',
    protocol: url.protocol,
    hostname: url.hostname.replace(/^\[|\]$/g, ''),
    port: url.port,
    path: url.pathname + url.search,
    agent,
    credentialId: createHash('sha256')
      .update(JSON.stringify([url.search, headers]))
      .digest('base64url'),
  };
  const fixedHeaders = { 'accept-encoding': 'gzip', ...headers };

  return ({ body, headers: callHeaders }, sink) => {
    const length = body.reduce((sum, segment) => sum + segment.length, 0);
    const requestOptions = { ...options, headers: { ...fixedHeaders, ...callHeaders, 'content-length': length } };
    let response: http.IncomingMessage | undefined;
    let decodedBody: Readable | undefined;
    let isReleased = false;
    let request = sendRequest(true);

    function sendRequest(mayResend: boolean): http.ClientRequest {
      const outgoing = transport.request(requestOptions);
      outgoing.on('error', (error) => {
        if (isReleased || outgoing !== request) return;
        const isStale = outgoing.reusedSocket && !response && hasErrorCode(error, 'ECONNRESET', 'EPIPE');
        if (!isStale || !mayResend) return sink.onError(error);
        // The server closed this connection while it was idle, so the other idle ones are probably closed too.
        closeIdleConnections(agent);
        request = sendRequest(false);
      });
      outgoing.on('response', (incoming) => {
        response = incoming;
        decodedBody = readResponse(incoming, sink);
      });
      for (const segment of body) outgoing.write(segment);
      return outgoing.end();
    }

    return (isFinished) => {
      isReleased = true;
      if (!isFinished || !response) {
        request.destroy();
        // Destroying the request does not stop the decompression of bytes that have already arrived.
        return void decodedBody?.destroy();
      }
      if (response.complete) return;
      // The connection is reusable only after the end of the body, which usually follows the last event at once.
      request.socket?.unref();
      const timer = setTimeout(() => request.destroy(), DRAIN_TIMEOUT_MS).unref();
      response.on('close', () => clearTimeout(timer));
    };
  };
}

function readResponse(response: http.IncomingMessage, sink: ByteSink): Readable {
  sink.onStart(response.statusCode ?? 0, (name) => response.headers[name]?.toString());
  const onError = (error: Error): void => sink.onError(error);
  response.on('error', onError);
  const encoding = response.headers['content-encoding'];
  let body: Readable = response;
  if (encoding && encoding !== 'identity') {
    body = response.pipe(encoding === 'br' ? zlib.createBrotliDecompress() : zlib.createUnzip()).on('error', onError);
    response.on('error', () => body.destroy());
  }
  return body.on('data', (bytes: Buffer) => sink.onData(bytes)).on('end', () => sink.onEnd());
}
