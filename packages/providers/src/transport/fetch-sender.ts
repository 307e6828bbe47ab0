import type { HeaderReader } from '@longhaul/core/adapter';
import type { ProviderOptions } from '../options.ts';
import { DRAIN_TIMEOUT_MS, type Release } from './channel.ts';
import type { ByteSink, Sender } from './sse.ts';
import type { Target } from './target.ts';

/** Sends through the `fetch` option. */
export function createFetchSender({ url, headers }: Target, fetch: NonNullable<ProviderOptions['fetch']>): Sender {
  return (request, sink) =>
    startAbortableExchange(
      async (signal) => {
        // Wrappers that log or sign a request expect a string body, which is what the vendors' SDKs send.
        const body = Buffer.concat(request.body).toString();
        const init = { method: 'POST', headers: { ...headers, ...request.headers }, body, signal };
        await readWebResponse(await fetch(url.href, { ...init, redirect: 'manual' }), sink, signal);
      },
      (error) => sink.onError(error),
    );
}

export async function readWebResponse(response: Response, sink: ByteSink, signal: AbortSignal): Promise<void> {
  sink.onStart(response.status, createHeaderReader(response.headers));
  for await (const bytes of response.body ?? []) {
    if (signal.aborted) return;
    sink.onData(bytes);
  }
  sink.onEnd();
}

export function createHeaderReader(headers: Headers | undefined): HeaderReader {
  return (name) => headers?.get(name) ?? undefined;
}

/** Runs `exchange`. The returned function aborts it: at once, or after `DRAIN_TIMEOUT_MS` if it is finished. */
export function startAbortableExchange(
  exchange: (signal: AbortSignal) => Promise<void>,
  onFailure: (error: unknown) => void,
): Release {
  const controller = new AbortController();
  let drainTimer: NodeJS.Timeout | undefined;
  void exchange(controller.signal)
    .catch(onFailure)
    .finally(() => clearTimeout(drainTimer));
  return (isFinished) => {
    if (isFinished) drainTimer = setTimeout(() => controller.abort(), DRAIN_TIMEOUT_MS).unref();
    else controller.abort();
  };
}
