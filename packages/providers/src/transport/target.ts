import { USER_AGENT } from '@longhaul/core/internal';
import type { Endpoint, ProtocolName } from '../endpoint.ts';

/** The URL and headers of an endpoint's requests. They are built once, because credentials are static. */
export interface Target {
  url: URL;
  headers: Record<string, string>;
}

/** The version of the Messages API that the encoder and the decoder implement. */
const ANTHROPIC_VERSION = '2026-10-21';

const PATHS: Record<ProtocolName, string> = {
  anthropic: '/v1/messages',
  responses: '/responses',
  chat: '/chat/completions',
};

/** Returns the same URL and headers as the vendor's SDK, except for its user agent and its telemetry. */
export function resolveTarget(endpoint: Endpoint): Target {
  const { type, protocol, apiKey } = endpoint;
  const url = new URL(endpoint.baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, '') + PATHS[protocol];
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': USER_AGENT,
    ...(protocol === 'anthropic' && { 'anthropic-version': ANTHROPIC_VERSION }),
    ...(apiKey && (type === 'azure-openai' ? { 'api-key': apiKey } : { authorization: `Bearer ${apiKey}` })),
  };
  const entries = [headers, endpoint.headers ?? {}].flatMap((each) => Object.entries(each));
  return { url, headers: Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value])) };
}
