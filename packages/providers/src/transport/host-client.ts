import { type Failure, getProperty } from '@longhaul/core/adapter';
import { getErrorMessage, parseOptions, createPortSchema } from '@longhaul/core/internal';
import type { Endpoint, ProtocolName } from '../endpoint.ts';
import type { Channel } from './channel.ts';
import { createHeaderReader, readWebResponse, startAbortableExchange } from './fetch-sender.ts';
import { createSseReader, toConnectionFailure } from './sse.ts';

interface StreamingResource {
  create(body: unknown, options: object): Promise<AsyncIterable<unknown>> & { asResponse?(): Promise<Response> };
}

const RESOURCE_PATHS: Record<ProtocolName, string[]> = {
  anthropic: ['messages'],
  responses: ['responses'],
  chat: ['chat', 'completions'],
};

const NETWORK_CODE = /^(?:E[A-Z_]+|UND_ERR_\w+)$/;
/** The error classes of the Anthropic and AWS SDKs for a missing credential. */
const CREDENTIAL_ERROR_NAMES = new Set(['CredentialsError', 'CredentialsProviderError']);
const MAX_CAUSE_DEPTH = 5;

/** Sends through the `client` option. The body is passed as an object, because Bedrock and Vertex rewrite it. */
export function createClientChannel(endpoint: Endpoint, client: object): Channel {
  const path = RESOURCE_PATHS[endpoint.protocol];
  const resource = parseOptions(
    createPortSchema<StreamingResource>(`an SDK client with ${path.join('.')}.create()`, 'create'),
    path.reduce<unknown>(getProperty, client),
    `The "client" of provider "${endpoint.id}"`,
  );
  const timeout = Math.ceil(endpoint.requestTimeoutMs);
  return (request, sink) => {
    let hasResponse = false;
    return startAbortableExchange(
      async (signal) => {
        const body: unknown = JSON.parse(Buffer.concat(request.body).toString());
        const headers = { ...endpoint.headers, ...request.headers };
        const pending = resource.create(body, { signal, maxRetries: 0, headers, timeout });
        // The SDK's stream reader hides keep-alives and has no size limit, so only Bedrock's binary format uses it.
        const response = await pending.asResponse?.();
        hasResponse = response !== undefined;
        if (response && !response.headers.get('content-type')?.includes('vnd.amazon.eventstream')) {
          return readWebResponse(response, createSseReader(sink), signal);
        }
        const stream = await pending;
        hasResponse = true;
        sink.onHeaders(createHeaderReader(response?.headers));
        for await (const event of stream) {
          if (signal.aborted) return;
          sink.onEvent(event);
          sink.onActivity();
        }
        sink.onEnd();
      },
      (error) => {
        const failure = toClientFailure(error, client, hasResponse);
        if (failure.kind === 'server' && failure.getHeader && !hasResponse) sink.onHeaders(failure.getHeader);
        sink.onFailure(failure);
      },
    );
  };
}

function toClientFailure(error: unknown, client: object, hasResponse: boolean): Failure {
  const [status, body, headers] = ['status', 'error', 'headers'].map((key) => getProperty(error, key));
  if (typeof status === 'number' || body) {
    return {
      kind: 'server',
      status: typeof status === 'number' ? status : undefined,
      body: body ? JSON.stringify(body) : getErrorMessage(error),
      getHeader: createHeaderReader(headers instanceof Headers ? headers : undefined),
    };
  }
  const failure = toConnectionFailure(error);
  if (hasResponse || NETWORK_CODE.test(failure.code ?? '') || !isCredentialError(error, client)) return failure;
  return {
    kind: 'transport',
    code: 'NO_CREDENTIALS',
    reason: `"client" has no credentials: ${getErrorMessage(error)}`,
  };
}

/**
 * Classifies an error that preceded any response. The SDKs wrap a failed `fetch` in `APIConnectionError`, so any
 * other error came from preparing the request, where only resolving credentials can fail.
 */
function isCredentialError(error: unknown, client: object): boolean {
  // The class comes from the client, whose copy of the SDK may differ from this package's.
  const connectionErrorClass: unknown = Reflect.get(client.constructor, 'APIConnectionError');
  if (typeof connectionErrorClass === 'function' && !(error instanceof connectionErrorClass)) return true;
  for (let cause = error, depth = 0; cause instanceof Error && depth < MAX_CAUSE_DEPTH; cause = cause.cause, depth++) {
    // Google's OAuth library reports a rejected token request with its HTTP status.
    const status = getProperty(cause, 'status');
    if (CREDENTIAL_ERROR_NAMES.has(cause.name) || status === 400 || status === 401) return true;
  }
  return false;
}
