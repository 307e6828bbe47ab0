import type { ModelCallContext, ModelRequest, ModelResponse } from '@longhaul/core';
import { StreamFailure, Watchdog } from '@longhaul/core/adapter';
import { onAbort, raceSignal } from '@longhaul/core/internal';
import { createCallOptions } from './call-options.ts';
import { classifyError } from './classify-error.ts';
import type { Model } from './model-types.ts';
import type { ProviderConfig } from './options.ts';
import { StreamDecoder } from './stream-decoder.ts';

interface ModelCall {
  model: Model;
  config: ProviderConfig;
  request: ModelRequest;
  context: ModelCallContext;
  reportWarning: (warning: string) => void;
}

/** Makes one attempt of a model call. Rejects on an abort or a timeout even if the model ignores its abort signal. */
export async function callModel({ model, config, request, context, reportWarning }: ModelCall): Promise<ModelResponse> {
  context.signal.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const removeAbortListener = onAbort(context.signal, () => controller.abort(context.signal.reason));
  const watchdog = new Watchdog(config, (failure) => controller.abort(new StreamFailure(failure)));
  let responseHeaders: Record<string, string> | undefined;

  async function readResponse(): Promise<ModelResponse> {
    const { options, toolNames } = await createCallOptions(model, request, config, reportWarning);
    const { stream, response } = await model.doStream({ ...options, abortSignal: signal });
    responseHeaders = response?.headers;
    const decoder = new StreamDecoder(context, toolNames, reportWarning);
    // Uses a reader, because the stream's async iterator creates several more promises for each part.
    const reader = stream.getReader();
    onAbort(signal, () => void reader.cancel(signal.reason).catch(() => {}));
    for (;;) {
      const { done, value: part } = await reader.read();
      signal.throwIfAborted();
      if (done) return decoder.getResponse();
      watchdog.recordActivity(part.type !== 'ping' && part.type !== 'stream-start');
      decoder.decodePart(part);
    }
  }

  try {
    return await raceSignal(readResponse(), signal);
  } catch (error) {
    controller.abort(error);
    context.signal.throwIfAborted();
    throw classifyError(error, config, responseHeaders);
  } finally {
    watchdog.stopTimer();
    removeAbortListener();
  }
}
