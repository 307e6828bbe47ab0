import type { Endpoint } from '../endpoint.ts';
import type { Channel } from './channel.ts';
import { createNodeSender } from './node-sender.ts';
import { createSseChannel } from './sse.ts';
import { resolveTarget } from './target.ts';

export async function openChannel(endpoint: Endpoint): Promise<Channel> {
  const { client, fetch, httpAgent } = endpoint;
  if (client) return (await import('./host-client.ts')).createClientChannel(endpoint, client);
  const target = resolveTarget(endpoint);
  if (fetch) return createSseChannel((await import('./fetch-sender.ts')).createFetchSender(target, fetch));
  return createSseChannel(await createNodeSender(target, httpAgent));
}
