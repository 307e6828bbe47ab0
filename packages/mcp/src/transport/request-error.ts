/**
 * What is known about a request that produced no result.
 * - `not_delivered`: it did not reach a valid protocol session, so a new connection may send it again.
 * - `rejected`: the server refused it before executing it.
 * - `unauthorized`: the server refused it, and a person must sign in.
 * - `error_response`: the server answered with a JSON-RPC error.
 * - `interrupted` and `timed_out`: it was sent, and may have been executed.
 */
export type RequestErrorKind =
  'not_delivered' | 'rejected' | 'unauthorized' | 'error_response' | 'interrupted' | 'timed_out';

export interface RequestErrorDetails {
  httpStatus?: number;
  /** The response's `WWW-Authenticate` header. */
  challenge?: string;
  /** The code of the JSON-RPC error, if the response held one. */
  rpcCode?: number;
  /** The protocol revisions that an "unsupported protocol version" error lists. */
  supportedVersions?: string[];
}

export class RequestError extends Error {
  readonly kind: RequestErrorKind;
  readonly details: RequestErrorDetails;

  constructor(kind: RequestErrorKind, message: string, details: RequestErrorDetails = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

export function isRequestError(error: unknown, kind: RequestErrorKind): error is RequestError {
  return error instanceof RequestError && error.kind === kind;
}
