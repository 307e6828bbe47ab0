import type { ProviderFailureClass } from '../base/errors.ts';
import { ProviderError, type ProviderErrorOptions } from '../contracts/provider.ts';
import { clipText } from '../base/text.ts';
import { parseErrorBody, readRetryAfter } from './error-body.ts';
import * as patterns from './error-patterns.ts';
import type { Failure, ServerFailure, TransportFailure } from './failure.ts';

export interface FailureContext {
  providerRequestId?: string;
  /** Maps paths in the request body to parts of the request's messages. */
  findParts?: (paths: string[][]) => ProviderErrorOptions['refusedParts'];
}

interface Classification extends ProviderErrorOptions {
  summary: string;
  detail: string;
}

const MAX_BODY_CHARS = 64_000;
const MAX_DETAIL_CHARS = 2_000;
const MIN_SECRET_CHARS = 6;
const DAY_MS = 86_400_000;

/** Converts `failure` to a classified error whose message is bounded and holds no credential. */
export function classifyFailure(
  failure: Failure,
  endpoint: { id: string; secrets: readonly string[] },
  { providerRequestId, findParts }: FailureContext = {},
): ProviderError {
  const { summary, detail, ...options } =
    failure.kind === 'server' ? classifyServerFailure(failure, findParts) : classifyTransportFailure(failure);
  const safeDetail = clipText(redactCredentials(detail, endpoint.secrets), MAX_DETAIL_CHARS).toWellFormed();
  return new ProviderError(`Provider "${endpoint.id}" ${summary}: ${safeDetail}`, { ...options, providerRequestId });
}

function classifyTransportFailure({ code = '', reason: detail }: TransportFailure): Classification {
  if (code === 'NO_CREDENTIALS') return { summary: 'could not be called', detail, failureClass: 'auth' };
  const summary = 'returned no complete response';
  return patterns.PERMANENT_TRANSPORT_CODE.test(code)
    ? { summary, detail, failureClass: 'permanent', refused: 'configuration' }
    : { summary, detail, failureClass: 'transient' };
}

function classifyServerFailure(failure: ServerFailure, findParts: FailureContext['findParts']): Classification {
  const body = failure.body.slice(0, MAX_BODY_CHARS);
  const { message, status: bodyStatus, parameter, historyPaths } = parseErrorBody(body);
  const status = failure.status === undefined || failure.status < 300 ? bodyStatus : failure.status;
  const retryAfterMs = readRetryAfter(failure.getHeader, body);
  const shouldRetry = failure.getHeader?.('x-should-retry');
  let failureClass = getFailureClass(status, body, retryAfterMs);
  if (shouldRetry === 'true' && failureClass === 'permanent') failureClass = 'transient';
  const isRefusal = failureClass === 'permanent' || patterns.PERMANENT_MEDIA_ERROR.test(body);
  const refusedParts = isRefusal && historyPaths.length > 0 ? findParts?.(historyPaths) : undefined;
  const refused = isRefusal ? getRefusalCause(status, body, parameter) : undefined;
  return {
    summary: failure.status === undefined ? 'sent an error event' : `answered HTTP ${failure.status}`,
    detail: message,
    failureClass,
    status: failure.status,
    retryAfterMs,
    retryable: shouldRetry === 'false' ? false : undefined,
    refused: refusedParts ? 'media' : refused,
    refusedParts,
  };
}

function getFailureClass(status: number | undefined, body: string, retryAfterMs = 0): ProviderFailureClass {
  if (status === 402) return 'quota';
  if (status === 401 || status === 403 || status === 407) return 'auth';
  // Tested first, because this error quotes the model's output, which can contain any other pattern.
  if (patterns.INVALID_GENERATION.test(body)) return 'transient';
  const isAmbiguous = status === undefined || status === 400;
  const isThrottled = status === 429 || (isAmbiguous && patterns.THROTTLED.test(body));
  if (isThrottled && (patterns.LONG_TERM_LIMIT.test(body) || retryAfterMs >= DAY_MS)) return 'quota';
  // Tested before the status, because llama.cpp and some gateways report an overflow as a 500.
  if (status !== 429 && patterns.CONTEXT_OVERFLOW.test(body)) return 'context_overflow';
  if ((isThrottled || isAmbiguous) && isQuotaExhausted(body)) return 'quota';
  if (isThrottled) return 'rate_limited';
  if (patterns.PERMANENT_MEDIA_ERROR.test(body)) return 'permanent';
  if (status !== undefined && (status === 408 || status === 409 || status >= 500)) return 'transient';
  if (isAmbiguous && patterns.UNAUTHORIZED.test(body)) return 'auth';
  if (status !== undefined || patterns.PERMANENT_CODE.test(body)) return 'permanent';
  if (patterns.OVERLOADED.test(body)) return 'transient';
  return patterns.INVALID_REQUEST.test(body) || patterns.MEDIA_REFUSED.test(body) ? 'permanent' : 'unknown';
}

function isQuotaExhausted(body: string): boolean {
  if (patterns.SHORT_TERM_LIMIT.test(body) || patterns.CONFIGURATION_REFUSED.test(body)) return false;
  return patterns.QUOTA_EXHAUSTED.test(body);
}

function getRefusalCause(status: number | undefined, body: string, parameter = ''): ProviderErrorOptions['refused'] {
  if (status === 413) return 'size';
  if (patterns.PERMANENT_MEDIA_ERROR.test(body)) return 'media';
  if (patterns.CONTENT_REFUSED.test(body)) return 'content';
  // `url` is OpenAI's parameter for an image that it could not download.
  const isOutsideHistory = parameter !== '' && !/^(?:messages|input|prompt|url)\b/.test(parameter);
  if (isOutsideHistory || patterns.CONFIGURATION_REFUSED.test(body)) return 'configuration';
  if (patterns.REASONING_REFUSED.test(body)) return 'reasoning';
  if (patterns.MEDIA_REFUSED.test(body)) return 'media';
  const isWrongUrl = status !== undefined && (status < 400 || status === 404 || status === 405);
  return isWrongUrl ? 'configuration' : undefined;
}

function redactCredentials(text: string, secrets: readonly string[]): string {
  let redacted = text;
  for (const secret of secrets) {
    if (secret.length >= MIN_SECRET_CHARS) redacted = redacted.replaceAll(secret, '[REDACTED]');
  }
  // A `client` or a gateway can hold credentials that are not in `secrets`.
  return redacted.replace(/\bBearer [\w.~+/=-]{12,}|\bsk-[\w*-]{12,}|\bAIza[\w-]{30,}/g, '[REDACTED]');
}
