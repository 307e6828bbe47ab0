import type http from 'node:http';
import { SdkError } from '@longhaul/core';
import { importCommonJs } from '@longhaul/core/internal';
import { getProxyForUrl } from 'proxy-from-env';

// `timeout` applies only to idle connections, and is shorter than the usual idle timeout of a load balancer.
const POOL_OPTIONS = { keepAlive: true, maxFreeSockets: 1024, timeout: 30_000 };

/** Sessions can set their own URLs and API keys, so the pools and the credentials with idle connections are capped. */
const MAX_POOLS = 256;
const MAX_IDLE_CREDENTIALS = 64;

/** The options of a request. Requests share a connection only if they have the same `credentialId`. */
export interface PooledRequestOptions extends http.ClientRequestArgs {
  credentialId?: string;
}

/** One pool for each origin and proxy, least recently requested first. Idle connections do not keep the process alive. */
const pools = new Map<string, Promise<http.Agent>>();

export function getConnectionPool(url: URL, Agent: typeof http.Agent): Promise<http.Agent> {
  const proxyUrl = getProxyForUrl(url.href);
  const key = `${url.origin} ${proxyUrl}`;
  const pool =
    pools.get(key) ??
    (proxyUrl ? createProxyPool(url, proxyUrl) : Promise.resolve(new Agent(POOL_OPTIONS))).then(separateCredentials);
  pools.delete(key);
  pools.set(key, pool);
  for (const [oldKey, oldPool] of pools) {
    if (pools.size <= MAX_POOLS) break;
    pools.delete(oldKey);
    oldPool.then(closeIdleConnections, () => {});
  }
  return pool;
}

/** An agent reuses a connection for requests with the same name, so the name is extended with the credential. */
function separateCredentials(agent: http.Agent): http.Agent {
  const getOriginName = agent.getName.bind(agent);
  agent.getName = (options?: PooledRequestOptions): string => `${getOriginName(options)}:${options?.credentialId}`;
  return agent.on('free', () => {
    // A name is removed with its last idle connection, so the first names are the least recently used.
    for (const sockets of Object.values(agent.freeSockets).slice(0, -MAX_IDLE_CREDENTIALS))
      for (const socket of sockets ?? []) socket.destroy();
  });
}

/** Makes the next request of `agent` open a new connection. */
export function closeIdleConnections(agent: http.Agent): void {
  for (const socket of Object.values(agent.freeSockets ?? {}).flat()) socket?.destroy();
}

async function createProxyPool(url: URL, proxyUrl: string): Promise<http.Agent> {
  if (!/^https?:/.test(proxyUrl) || !URL.canParse(proxyUrl)) {
    // The value is not shown, because it can hold a password.
    const problem = 'HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http or https URL.';
    throw new SdkError('CONFIG_INVALID', `${problem} For another kind of proxy, give the provider an "httpAgent".`);
  }
  const owner = '@longhaul/providers';
  const ProxyAgent =
    url.protocol === 'https:'
      ? (await importCommonJs(owner, 'https-proxy-agent', () => import('https-proxy-agent'), import.meta.url))
          .HttpsProxyAgent
      : (await importCommonJs(owner, 'http-proxy-agent', () => import('http-proxy-agent'), import.meta.url))
          .HttpProxyAgent;
  return new ProxyAgent(proxyUrl, POOL_OPTIONS);
}
