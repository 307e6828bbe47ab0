import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { DEFAULT_DRAIN_SECONDS, waitForStopSignal } from '../signals.ts';
import { parseIntegerFlag } from '../flags.ts';
import { type Handler, listenOnPort } from './listen.ts';

const HEALTH_TIMEOUT_MS = 2_000;

export interface Service {
  port: number;
  host?: string;
  /** Wraps every route, the health check included. */
  guardRequest?(handler: Handler): Handler;
  /** Handles every request except the health check. */
  handle?: Handler;
  /** Starts the service, and resolves with its startup message. */
  start(origin: string): Promise<string>;
  /** `responsesClosed` resolves once every response that was open has ended. */
  drainRequests(timeoutMs: number, responsesClosed: Promise<unknown>): Promise<void>;
}

/** Runs a service with a health check at `/health` until SIGTERM or SIGINT, and then drains it. */
export async function runService(invocation: Invocation, service: Service): Promise<number> {
  const { out, flags, writer } = invocation;
  const drainSeconds = parseIntegerFlag(flags, 'drain-seconds') ?? DEFAULT_DRAIN_SECONDS;
  const printStatus = (status: string, text: string, url?: string): void =>
    flags.json ? out.printJson({ status, url }) : out.printLine(text);
  const probeStore = (): Promise<unknown> => writer.getHeadSequence('health');
  let phase: 'starting' | 'ok' | 'draining' = 'starting';

  const routeRequest: Handler = async (request) => {
    if (phase !== 'ok') return Response.json({ status: phase }, { status: 503 });
    if (new URL(request.url).pathname !== '/health')
      return service.handle?.(request) ?? new Response(null, { status: 404 });
    const probeResult = probeStore().then(
      () => true,
      () => false,
    );
    const healthy = await Promise.race([probeResult, sleep(HEALTH_TIMEOUT_MS, false)]);
    return Response.json({ status: healthy ? 'ok' : 'store_unavailable' }, { status: healthy ? 200 : 503 });
  };

  await probeStore();
  const stopped = waitForStopSignal();
  const { server, origin } = await listenOnPort(
    service.guardRequest?.(routeRequest) ?? routeRequest,
    service.port,
    service.host,
  );
  const open = new Set<ServerResponse>();
  server.on('request', (_, response) => open.add(response.once('close', () => open.delete(response))));
  const announcement = await service.start(origin);
  phase = 'ok';
  printStatus('ready', `${announcement} Health check: ${origin}/health`, origin);

  await stopped;
  phase = 'draining';
  printStatus('draining', `Draining, for up to ${drainSeconds} s.`);
  await service.drainRequests(
    drainSeconds * 1_000,
    Promise.allSettled([...open].map((response) => once(response, 'close'))),
  );
  server.close();
  printStatus('stopped', 'Stopped.');
  return EXIT.done;
}
