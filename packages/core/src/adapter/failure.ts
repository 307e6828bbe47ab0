export type HeaderReader = (name: string) => string | undefined;

/** An error that the server sent: an HTTP error response, or an error event in a stream, which has no `status`. */
export interface ServerFailure {
  kind: 'server';
  body: string;
  status?: number;
  getHeader?: HeaderReader;
}

/** A failure of the connection, or a stream that is incomplete or invalid. */
export interface TransportFailure {
  kind: 'transport';
  reason: string;
  code?: string;
}

export type Failure = ServerFailure | TransportFailure;

/** Carries a `Failure` out of a stream decoder. */
export class StreamFailure extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.kind === 'server' ? 'The stream contained an error event.' : failure.reason);
    this.failure = failure;
  }
}

export function createInvalidStreamError(reason = 'The stream ended before its finish signal.'): StreamFailure {
  return new StreamFailure({ kind: 'transport', reason });
}

export function createServerEventError(error: unknown): StreamFailure {
  return new StreamFailure({ kind: 'server', body: JSON.stringify({ error }) });
}
