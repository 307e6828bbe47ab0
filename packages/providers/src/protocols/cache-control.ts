import type { ModelRequest } from '@longhaul/core';
import type { Endpoint } from '../endpoint.ts';

/** Claude's cache marker, as an object and as a JSON member to insert in an encoded block. */
export interface CacheControl {
  value: object;
  marker: Buffer;
}

const DEFAULT_CONTROL = createCacheControl({ type: 'ephemeral' });
const ONE_HOUR_CONTROL = createCacheControl({ type: 'ephemeral', ttl: '1h' });

/** Returns undefined if `request` should carry no cache marker. */
export function getCacheControl(request: ModelRequest, { promptCaching }: Endpoint): CacheControl | undefined {
  // The caller's `cache_control` may have a conflicting TTL. A summary prompt is sent once, and a cache write costs extra.
  if (!promptCaching || request.providerOptions?.cache_control !== undefined) return undefined;
  if (request.purpose === 'summary') return undefined;
  return promptCaching !== true && promptCaching.ttl === '1h' ? ONE_HOUR_CONTROL : DEFAULT_CONTROL;
}

function createCacheControl(value: object): CacheControl {
  return { value, marker: Buffer.from(`,"cache_control":${JSON.stringify(value)}`) };
}
