import type { ErrorCode } from '../base/error-codes.ts';
import { describeType, SdkError, toErrorInfo } from '../base/errors.ts';
import { authorizeCaller, type Caller } from './authorize.ts';
import type { HttpHandlerConfig } from './handler-options.ts';
import { type Failure, HttpRequestError, toPublicError } from './http-errors.ts';

/** A web-standard request handler. Given a `Request`, it never rejects. */
export type HttpHandler = (request: Request) => Promise<Response>;

export interface HttpProtocol {
  /** The protocol's name in error messages. */
  name: string;
  methods: readonly string[];
  /** The error codes of an `HttpRequestError`: `forbidden` for status 403, `limit` for 413, and otherwise `input`. */
  codes: Record<'input' | 'limit' | 'forbidden', ErrorCode>;
}

const STATUS_BY_CODE: Partial<Record<ErrorCode, number>> = {
  DURABLE_EXECUTION_LEASE_CONFLICT: 409,
  DURABLE_STORE_TIMEOUT: 503,
  DURABLE_STORE_UNAVAILABLE: 503,
  SESSION_CLOSED: 503,
};

/** Creates a handler that checks the method, authorizes the caller, calls `respond`, and converts errors to JSON. */
export function createHttpHandler(
  { name, methods, codes }: HttpProtocol,
  config: HttpHandlerConfig,
  respond: (request: Request, caller: Caller) => Promise<Response>,
): HttpHandler {
  const allow = methods.join(', ');
  return async (request) => {
    if (typeof request?.headers?.get !== 'function') {
      throw new SdkError(
        'CONFIG_INVALID',
        `The ${name} handler's "request" must be a web Request; received ${describeType(request)}. For node:http or Express, wrap the handler in toNodeListener().`,
      );
    }
    try {
      if (!methods.includes(request.method)) {
        throw new HttpRequestError(405, `The request method must be ${allow}; received ${request.method}.`);
      }
      return await respond(request, await authorizeCaller(request, config.authorize));
    } catch (error) {
      if (error instanceof HttpRequestError) {
        const { status, message } = error;
        const code = status === 403 ? codes.forbidden : status === 413 ? codes.limit : codes.input;
        return Response.json({ error: { code, message } }, { status, headers: status === 405 ? { allow } : {} });
      }
      const failure = toErrorInfo(error);
      if (!request.signal.aborted) logFailure(config, failure);
      return Response.json({ error: toPublicError(failure) }, { status: STATUS_BY_CODE[failure.code] ?? 500 });
    }
  };
}

const CLIENT_ERROR_CODES =
  /^(AG_UI_|UI_MESSAGE_|DECISION_|INPUT_|SESSION_(INPUT_QUEUE_FULL|BUSY|VERSION_CONFLICT)|SUBSCRIBER_TOO_SLOW)/;

/** Logs `failure` with its full message, unless the client caused it. */
export function logFailure({ logger }: HttpHandlerConfig, { code, message }: Failure, sessionId?: string): void {
  if (!CLIENT_ERROR_CODES.test(code)) logger.error(`An HTTP request failed: ${message}`, { code, sessionId });
}

/** True if the same request may succeed later, such as after a store outage or a restart. */
export function isRetryableFailure({ code }: Pick<Failure, 'code'>): boolean {
  return code in STATUS_BY_CODE;
}
