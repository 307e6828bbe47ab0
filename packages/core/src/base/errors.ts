import { alignToCodePoint } from './text.ts';
import type { ErrorCode } from './error-codes.ts';

/** The category of a failed model call, which determines whether it is retried or falls back. */
export type ProviderFailureClass =
  'auth' | 'quota' | 'rate_limited' | 'transient' | 'context_overflow' | 'permanent' | 'unknown';

/** An error as plain data: the same shape on results, events, ledger rows and tool errors. */
export interface ErrorInfo {
  name: string;
  code: ErrorCode;
  message: string;
  failureClass?: ProviderFailureClass;
  retryAfterMs?: number;
  /** The vendor's id of the failed model call, for support requests to the vendor. */
  providerRequestId?: string;
  /** The message of the underlying error. */
  cause?: string;
}

export interface SdkErrorOptions {
  cause?: unknown;
  failureClass?: ProviderFailureClass;
  retryAfterMs?: number;
  providerRequestId?: string;
}

// A registered symbol, so that two copies of this package recognise each other's errors.
const MARK = Symbol.for('longhaul.error');
const MAX_NESTED_ERRORS = 10;
const MAX_MESSAGE_CHARS = 8_000;

/** Every error that Longhaul raises. Branch on `code`. */
export class SdkError extends Error {
  override name = 'SdkError';
  readonly code: ErrorCode;
  declare readonly failureClass?: ProviderFailureClass;
  declare readonly retryAfterMs?: number;
  declare readonly providerRequestId?: string;

  constructor(code: ErrorCode, message: string, options: SdkErrorOptions = {}) {
    const { cause, failureClass, retryAfterMs, providerRequestId } = options;
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    if (failureClass !== undefined) this.failureClass = failureClass;
    if (retryAfterMs !== undefined) this.retryAfterMs = retryAfterMs;
    if (providerRequestId !== undefined) this.providerRequestId = providerRequestId;
  }

  get [MARK](): true {
    return true;
  }
}

/** Whether `error` came from any copy of Longhaul, and has `code` if one is given. */
export function isSdkError(error: unknown, code?: ErrorCode): error is SdkError {
  if (typeof error !== 'object' || error === null || !(MARK in error)) return false;
  return code === undefined || ('code' in error && error.code === code);
}

/** Returns the message of any thrown value. An error with an empty message is described by its causes. */
export function getErrorMessage(error: unknown): string {
  return getOwnMessage(error) || describeError(error);
}

/** Returns the messages of `error`, of its `cause` chain and of an `AggregateError`'s members, without repeats. */
export function describeError(error: unknown): string {
  // An `SdkError` already quotes as much of its cause as may be shown.
  if (isSdkError(error)) return error.message;
  const errors = new Set([error]);
  let description = '';
  for (const each of errors) {
    const message = getOwnMessage(each);
    if (!description.includes(message)) description += description ? `: ${message}` : message;
    if (!(each instanceof Error) || isSdkError(each)) continue;
    for (const nested of [...(each instanceof AggregateError ? each.errors : []), each.cause]) {
      if (nested !== undefined && errors.size < MAX_NESTED_ERRORS) errors.add(nested);
    }
  }
  return description || (error instanceof Error ? error.name : 'An error with no message was thrown.');
}

function getOwnMessage(error: unknown): string {
  if (typeof error === 'object' && error !== null && 'message' in error) return String(error.message);
  try {
    // A primitive converts to a meaningful string, which the linter cannot infer from `unknown`.
    return typeof error === 'object' ? JSON.stringify(error) : String(error as string);
  } catch {
    return 'A value that cannot be printed was thrown.';
  }
}

/** Converts any thrown value to bounded plain data. A value that is not an `SdkError` gets `fallback` as its code. */
export function toErrorInfo(error: unknown, fallback: ErrorCode = 'INTERNAL'): ErrorInfo {
  const info: ErrorInfo = {
    name: error instanceof Error ? error.name : 'Error',
    code: isSdkError(error) ? error.code : fallback,
    message: truncateMessage(describeError(error)),
  };
  if (isSdkError(error) && error.failureClass) info.failureClass = error.failureClass;
  if (isSdkError(error) && error.retryAfterMs !== undefined) info.retryAfterMs = error.retryAfterMs;
  if (isSdkError(error) && error.providerRequestId) info.providerRequestId = error.providerRequestId;
  if (error instanceof Error && error.cause) info.cause = truncateMessage(getErrorMessage(error.cause));
  return info;
}

/** Truncates at a word boundary, because redaction runs later and would not match a partial credential. */
function truncateMessage(message: string): string {
  if (message.length <= MAX_MESSAGE_CHARS) return message;
  let end = MAX_MESSAGE_CHARS - 1;
  while (end > 0 && /[\w.~+/=%-]/.test(message.charAt(end))) end--;
  return `${message.slice(0, alignToCodePoint(message, end))}…`;
}

/** Creates an `SdkError` from `info`. */
export function fromErrorInfo(info: ErrorInfo): SdkError {
  return new SdkError(info.code, info.message, info);
}

/** Whether `error` is a system error with one of `codes`. */
export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Object && 'code' in error && codes.includes(String(error.code));
}

/** Names the type of a rejected value for an error message. The value itself is omitted, since it may be a secret. */
export function describeType(value: unknown): string {
  if (value === null) return 'null';
  return typeof value === 'object' ? (value.constructor?.name ?? 'object') : typeof value;
}
