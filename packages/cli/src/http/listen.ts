import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SdkError } from '@longhaul/sdk';
import { toNodeListener } from '@longhaul/sdk/ag-ui';
import { toFailure } from '../exit-codes.ts';

export type Handler = (request: Request) => Response | Promise<Response>;

export async function listenOnPort(
  handler: Handler,
  port: number,
  host = '127.0.0.1',
): Promise<{ server: Server; origin: string }> {
  const server = createServer(toNodeListener(handler)).listen(port, host);
  await once(server, 'listening').catch((cause: unknown) => {
    throw new SdkError('CONFIG_INVALID', `${toFailure(cause).message}. Choose another --port.`, { cause });
  });
  const bound = server.address() as AddressInfo; // A TCP server's address is never a string.
  return { server, origin: `http://${host.includes(':') ? `[${host}]` : host}:${bound.port}` };
}

/**
 * Rejects cross-origin requests. The Host check prevents DNS rebinding. Any port is accepted, so that an SSH tunnel works.
 */
export function requireSameOrigin(handler: Handler): Handler {
  return (request) => {
    const host = request.headers.get('host') ?? '';
    const origin = request.headers.get('origin') ?? `http://${host}`;
    const local = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/.test(host) && origin === `http://${host}`;
    return local
      ? handler(request)
      : new Response('The Host header must be a loopback address, and the Origin header must match it.\n', {
          status: 403,
        });
  };
}
