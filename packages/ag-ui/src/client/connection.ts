import type { HttpAgent } from '@ag-ui/client';

type Fetch = HttpAgent['fetch'];

export const MAX_RETRY_DELAY_MS = 5_000;

/** Wraps `fetch` so that a request fails like a network error after `timeoutMs` without a byte from the server. */
export function addIdleTimeout(fetch: Fetch, timeoutMs: number): Fetch {
  return async (url, init) => {
    const timeout = new AbortController();
    const limitWait = async <Value>(pending: Promise<Value>): Promise<Value> => {
      const timer = setTimeout(
        () => timeout.abort(new TypeError(`The server sent nothing for ${timeoutMs} ms (idleTimeoutMs).`)),
        timeoutMs,
      );
      return pending.finally(() => clearTimeout(timer));
    };
    const signal = AbortSignal.any([timeout.signal, ...(init.signal ? [init.signal] : [])]);
    const response = await limitWait(fetch(url, { ...init, signal }));
    const reader = response.body?.getReader();
    if (!reader) return response;
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await limitWait(reader.read());
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return new Response(body, { status: response.status, headers: response.headers });
  };
}

/** `fetch` reports a network failure as a TypeError. Status 409 and 502 to 504 occur while a server restarts. */
export function isTransientError(error: unknown): boolean {
  return error instanceof TypeError || [409, 502, 503, 504].includes(getHttpStatus(error));
}

export function getHttpStatus(error: unknown): number {
  return error instanceof Error && 'status' in error ? Number(error.status) : 0;
}

/** The stock client's message for an HTTP error is the raw body. Returns an error with the body's `message` and `code`. */
export function toReadableError(error: unknown): Error {
  const status = getHttpStatus(error);
  if (!status) return error instanceof Error ? error : new Error(String(error));
  const { payload } = Object(error);
  const { code, message = `The server responded with HTTP status ${status}.` } = Object(Object(payload).error);
  return Object.assign(new Error(message, { cause: error }), { status, code, payload });
}

/** Waits 250 ms before the first retry, and twice as long before each later one, up to 5 s. Resolves early on abort. */
export function waitBeforeRetry(failureCount: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const endWait = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', endWait);
      resolve();
    };
    const timer = setTimeout(endWait, signal?.aborted ? 0 : Math.min(250 * 2 ** failureCount, MAX_RETRY_DELAY_MS));
    signal?.addEventListener('abort', endWait);
  });
}
