import type * as v from 'valibot';
import { ERROR_CODES } from '../base/error-codes.ts';
import { type ErrorInfo, isSdkError } from '../base/errors.ts';
import { parseOptions } from '../base/parse-options.ts';
import type { MessageContent, ToolMessage } from '../contracts/messages.ts';
import { createDeniedError } from '../scope/permissions.ts';

const DENIED_PREFIX = createDeniedError('').message.trim();

export type Failure = Pick<ErrorInfo, 'code' | 'message' | 'failureClass' | 'retryAfterMs'>;

/** An invalid HTTP request. The handler responds with `status`, and sends `message` to the client unchanged. */
export class HttpRequestError extends Error {
  readonly status: 400 | 403 | 405 | 413 | 415;

  constructor(status: HttpRequestError['status'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
  }
}

/** Rethrows an input validation error as an `HttpRequestError`, and any other error unchanged. */
export function rethrowAsRequestError(error: unknown): never {
  if (isSdkError(error, 'INPUT_INVALID')) throw new HttpRequestError(400, error.message);
  throw isSdkError(error, 'INPUT_TOO_LARGE') ? new HttpRequestError(413, error.message) : error;
}

/** Parses `value`, a part of a request. A mismatch is an HTTP 400 that names `subject` and the invalid field. */
export function parseRequestValue<const Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  subject: string,
): v.InferOutput<Schema> {
  try {
    return parseOptions(schema, value, subject, 'INPUT_INVALID');
  } catch (error) {
    return rethrowAsRequestError(error);
  }
}

/** Replaces the message with a fixed message for `code`, because the original may quote a provider, a path or a host. */
export function toPublicError({ code }: Pick<Failure, 'code'>): Pick<Failure, 'code' | 'message'> {
  if (code === 'INTERNAL') return { code, message: 'The server failed.' };
  return { code, message: code === 'PROVIDER_ERROR' ? 'A model call failed.' : ERROR_CODES[code] };
}

/** True if a failed tool result says that the call was denied. A stored message has no error code. */
export function isDeniedResult(content: MessageContent): boolean {
  return typeof content === 'string' && content.startsWith(DENIED_PREFIX);
}

export const SUBAGENT_FAILED = 'The subagent did not finish.';
const SUBAGENT_TOOLS = new Set(['Task', 'TaskOutput']);

/** Returns a tool result's content for a client. A subagent's error may quote a provider, so only the model receives it. */
export function getPublicToolContent({
  toolName,
  content,
  isError,
}: Pick<ToolMessage, 'toolName' | 'content' | 'isError'>): MessageContent {
  return isError && SUBAGENT_TOOLS.has(toolName) ? SUBAGENT_FAILED : content;
}
