import { createWorker, type RateLimit } from '@longhaul/sdk';
import { runService } from '../http/service.ts';
import type { Invocation } from '../invocation.ts';
import { parseIntegerFlag, parseJsonFlag } from '../flags.ts';

const METRICS_HEADERS = { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' };

export function runWorker(invocation: Invocation): Promise<number> {
  const { flags, agents, writer: store } = invocation;
  const leaseSeconds = parseIntegerFlag(flags, 'lease-seconds');
  const running = createWorker({
    store,
    agents,
    concurrency: parseIntegerFlag(flags, 'concurrency'),
    tenantConcurrency: parseIntegerFlag(flags, 'tenant-concurrency'),
    // `createWorker` validates the value.
    rateLimits: parseJsonFlag(flags, 'rate-limits') as RateLimit[] | undefined,
    executionLease: { ttlMs: leaseSeconds && leaseSeconds * 1000 },
  });
  return runService(invocation, {
    port: parseIntegerFlag(flags, 'port') ?? 0,
    host: flags['health-host'],
    async handle(request) {
      if (new URL(request.url).pathname !== '/metrics') return new Response(null, { status: 404 });
      return new Response(await running.getPrometheusMetrics(), { headers: METRICS_HEADERS });
    },
    async start() {
      await running.start();
      return `Running agents ${agents.map(({ id }) => id).join(', ')}.`;
    },
    drainRequests: (timeoutMs) => running.stop({ timeoutMs }),
  });
}
