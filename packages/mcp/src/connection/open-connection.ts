import { CLIENT_INFO, onAbort } from '@longhaul/core/internal';
import type { HttpSettings } from '../config/parse-entry.ts';
import type { HttpEndpoint } from '../transport/http-endpoint.ts';
import { RequestError } from '../transport/request-error.ts';
import { SseTransport } from '../transport/sse-transport.ts';
import { PROTOCOL_VERSION_META_KEY, StreamableHttpTransport } from '../transport/streamable-http-transport.ts';
import { loadProcessLibraries } from '../transport/process-libraries.ts';
import type { Transport } from '../transport/transport.ts';
import type { Authorizer } from './authorizer.ts';
import { Connection, type ConnectionOptions } from './connection.ts';
import { MODERN_REVISION, runWithConnectTimeout } from './protocol-client.ts';

const UNSUPPORTED_VERSION_CODE = -32022;
const NOT_STREAMABLE_STATUSES = new Set([400, 404, 405]);

/** Selects the transport and the protocol revision, and performs the handshake. */
export async function openConnection(options: ConnectionOptions, authorizer: Authorizer): Promise<Connection> {
  const { settings } = options;
  if (!('url' in settings)) {
    const { StdioTransport } = await import('../transport/stdio-transport.ts');
    const libraries = await loadProcessLibraries();
    // Many legacy stdio servers exit on any request before `initialize`, so there is no probe.
    return negotiateRevision(options, () => new StdioTransport(settings, options.logger, libraries), settings.protocol);
  }
  const endpoint = { url: new URL(settings.url), getHeaders: () => authorizer.getHeaders() };
  const connectSse = (): Promise<Connection> => connectTransport(options, new SseTransport(endpoint), 'legacy');
  if (settings.type === 'sse') return connectSse();
  const protocol =
    settings.protocol === 'auto' ? await probeProtocol(options, endpoint, authorizer) : settings.protocol;
  try {
    return await negotiateRevision(options, () => new StreamableHttpTransport(endpoint), protocol);
  } catch (error) {
    const httpStatus = error instanceof RequestError ? error.details.httpStatus : undefined;
    if (settings.type || protocol === 'modern' || !NOT_STREAMABLE_STATUSES.has(httpStatus ?? 0)) throw error;
    return connectSse().catch((sseError: unknown) => {
      throw authorizer.isChallenge(sseError) ? sseError : error;
    });
  }
}

/** With `auto`, sends `initialize`, and switches to the modern revision if the server refuses the legacy ones. */
async function negotiateRevision(
  options: ConnectionOptions,
  createTransport: () => Transport,
  protocol: HttpSettings['protocol'],
): Promise<Connection> {
  try {
    return await connectTransport(options, createTransport(), protocol === 'modern' ? 'modern' : 'legacy');
  } catch (error) {
    if (protocol !== 'auto' || !isUnsupportedVersion(error)) throw error;
    return connectTransport(options, createTransport(), 'modern');
  }
}

async function connectTransport(
  options: ConnectionOptions,
  transport: Transport,
  era: 'legacy' | 'modern',
): Promise<Connection> {
  const createClient =
    era === 'modern'
      ? (await import('./modern-client.ts')).createModernClient
      : (await import('./legacy-client.ts')).createLegacyClient;
  const connection = new Connection(options, transport, createClient);
  try {
    await runWithConnectTimeout(options, 'the handshake', () => connection.connect());
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

/**
 * Sends `tools/list` in the modern form. Every legacy server knows that method, and either refuses the request or
 * answers without `resultType`. A server that supports both eras must be used in the modern one, in which alone a
 * stateless server can ask for input.
 */
function probeProtocol(
  options: ConnectionOptions,
  endpoint: HttpEndpoint,
  authorizer: Authorizer,
): Promise<'modern' | 'auto'> {
  const _meta = {
    [PROTOCOL_VERSION_META_KEY]: MODERN_REVISION,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const transport = new StreamableHttpTransport(endpoint);
  return runWithConnectTimeout(options, 'the handshake', (signal) => {
    onAbort(signal, () => void transport.close());
    return new Promise<'modern' | 'auto'>((resolve, reject) => {
      transport.onmessage = (message) => {
        if (!('method' in message)) resolve('result' in message && 'resultType' in message.result ? 'modern' : 'auto');
      };
      transport.send({ jsonrpc: '2.0', id: 0, method: 'tools/list', params: { _meta } }).then(
        () => resolve('auto'),
        (error: unknown) => {
          if (authorizer.isChallenge(error)) reject(error);
          else resolve(isUnsupportedVersion(error) && supportsModernRevision(error) ? 'modern' : 'auto');
        },
      );
    });
  }).finally(() => transport.close());
}

function isUnsupportedVersion(error: unknown): error is RequestError {
  return error instanceof RequestError && error.details.rpcCode === UNSUPPORTED_VERSION_CODE;
}

function supportsModernRevision({ details }: RequestError): boolean {
  return details.supportedVersions?.includes(MODERN_REVISION) ?? false;
}
