import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { NoEffectError, type ToolScope } from '@longhaul/core';
import { USER_AGENT, raceSignal } from '@longhaul/core/internal';
import {
  type Address,
  canonicalizeHost,
  resolveAllowedAddresses,
  parseAllowedUrl,
  type Resolver,
  type WebFetchSecurityPolicy,
} from './host-policy.ts';

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
  'accept-encoding': 'gzip, br',
  'user-agent': USER_AGENT,
};

/** The maximum size of a response body after decompression. */
export const MAX_BODY_BYTES = 5 * 1024 * 1024;

export interface Download {
  url: URL;
  status: number;
  contentType: string;
  body: Buffer;
  isTruncated: boolean;
}

export interface DownloadOptions extends Pick<ToolScope, 'context' | 'signal' | 'isDenied'> {
  policy: WebFetchSecurityPolicy;
  resolve?: Resolver;
}

/** Sends a GET request and follows redirects, checking each URL's host and addresses against `policy`. */
export async function downloadUrl(
  start: string,
  { policy, context, signal, isDenied, resolve }: DownloadOptions,
): Promise<Download> {
  let next = start;
  for (let redirectCount = 0; redirectCount <= MAX_REDIRECTS; redirectCount++) {
    const url = parseAllowedUrl(next, policy, context);
    if (isDenied('WebFetch', [canonicalizeHost(url.hostname)])) {
      throw new NoEffectError(`A deny rule for WebFetch forbids the host ${url.hostname}.`, {
        code: 'TOOL_PERMISSION_DENIED',
      });
    }
    const addresses = await raceSignal(resolveAllowedAddresses(url, policy, resolve), signal);
    const response = await sendRequest(url, addresses, signal);
    try {
      const { location } = response.headers;
      if (!location || !REDIRECTS.has(response.statusCode ?? 0)) return await readBody(url, response);
      // Node decodes header bytes as Latin-1, and servers send a non-ASCII location as UTF-8.
      next = new URL(Buffer.from(location, 'latin1').toString(), url).href;
    } finally {
      response.destroy();
    }
  }
  throw new NoEffectError(`${start} redirects more than ${MAX_REDIRECTS} times.`);
}

/** Connects to the validated `addresses`, because a second DNS lookup could differ. `fetch` cannot pin an address. */
async function sendRequest(url: URL, addresses: Address[], signal: AbortSignal): Promise<IncomingMessage> {
  const { Agent, get } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const agent = new Agent({
    autoSelectFamily: true,
    lookup: (_name, _options, callback) => process.nextTick(callback, null, addresses),
  });
  return new Promise((resolve, reject) => {
    get(url, { agent, signal, headers: HEADERS }, resolve).on('error', reject);
  });
}

async function readBody(url: URL, response: IncomingMessage): Promise<Download> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of await decompressBody(response)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }
  const contentType = response.headers['content-type'] ?? '';
  const body = Buffer.concat(chunks, Math.min(size, MAX_BODY_BYTES));
  return { url, status: response.statusCode ?? 0, contentType, body, isTruncated: size > MAX_BODY_BYTES };
}

async function decompressBody(response: IncomingMessage): Promise<Readable> {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  if (!['br', 'gzip', 'x-gzip', 'deflate'].includes(encoding)) return response;
  const [{ pipeline }, zlib] = await Promise.all([import('node:stream'), import('node:zlib')]);
  // The callback is empty because an error also destroys the returned stream, whose reader then throws it.
  return pipeline(response, encoding === 'br' ? zlib.createBrotliDecompress() : zlib.createUnzip(), () => {});
}
