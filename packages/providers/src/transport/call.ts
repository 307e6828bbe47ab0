import { isSdkError, type ModelResponse } from '@longhaul/core';
import {
  classifyFailure,
  type Failure,
  type FailureContext,
  type HeaderReader,
  StreamFailure,
  Watchdog,
} from '@longhaul/core/adapter';
import { getErrorMessage, onAbort } from '@longhaul/core/internal';
import type { Endpoint } from '../endpoint.ts';
import type { Channel, Decoder, EncodedRequest, Release } from './channel.ts';

export interface Call {
  endpoint: Endpoint;
  channel: Channel;
  request: EncodedRequest;
  decoder: Decoder;
  signal: AbortSignal;
  findParts: FailureContext['findParts'];
}

/** The request id headers of Anthropic, OpenAI, Bedrock and Azure. */
const REQUEST_ID_HEADERS = ['request-id', 'x-request-id', 'x-amzn-requestid', 'apim-request-id'];
const MAX_REQUEST_ID_CHARS = 200;

/** Makes one attempt. Resolves at the stream's finish signal, and rejects on an error, an abort or a timeout. */
export function runCall({ endpoint, channel, request, decoder, signal, findParts }: Call): Promise<ModelResponse> {
  return new Promise((resolve, reject) => {
    let hasEnded = false;
    let hasProgressed = false;
    let providerRequestId: string | undefined;
    let release: Release | undefined;
    let removeAbortListener: (() => void) | undefined;
    let watchdog: Watchdog | undefined;

    function endCall(isFinished: boolean): void {
      hasEnded = true;
      watchdog?.stopTimer();
      removeAbortListener?.();
      release?.(isFinished);
    }
    function rejectCall(error: unknown): void {
      if (hasEnded) return;
      endCall(false);
      reject(error);
    }
    function onFailure(failure: Failure): void {
      if (!hasEnded) rejectCall(classifyFailure(failure, endpoint, { providerRequestId, findParts }));
    }
    function onDecodeError(error: unknown): void {
      if (error instanceof StreamFailure) onFailure(error.failure);
      else if (isSdkError(error)) rejectCall(error);
      else onFailure({ kind: 'transport', reason: `A stream event has the wrong shape: ${getErrorMessage(error)}` });
    }
    function onEnd(): void {
      if (hasEnded) return;
      try {
        const response = decoder.finishStream();
        if (providerRequestId) response.usage = { ...response.usage, providerRequestId };
        resolve(response);
        endCall(true);
      } catch (error) {
        onDecodeError(error);
      }
    }
    function onEvent(event: unknown): void {
      if (hasEnded) return;
      try {
        const kind = decoder.pushEvent(event);
        if (kind === 'last') onEnd();
        else if (kind === 'more') hasProgressed = true;
      } catch (error) {
        onDecodeError(error);
      }
    }
    function onActivity(): void {
      if (!hasEnded) watchdog?.recordActivity(hasProgressed);
      hasProgressed = false;
    }
    function onHeaders(getHeader: HeaderReader): void {
      providerRequestId = REQUEST_ID_HEADERS.map(getHeader).find(Boolean)?.slice(0, MAX_REQUEST_ID_CHARS);
      onActivity();
    }

    release = channel(request, { onHeaders, onActivity, onEvent, onEnd, onFailure });
    watchdog = new Watchdog(endpoint, onFailure);
    removeAbortListener = onAbort(signal, () => rejectCall(signal.reason));
  });
}
