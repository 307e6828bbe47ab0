import { isSdkError, ProviderError, type SdkError } from '@longhaul/core';
import { classifyFailure, type Failure, StreamFailure } from '@longhaul/core/adapter';
import { getErrorMessage } from '@longhaul/core/internal';
import { AISDKError, APICallError } from 'ai';
import type { ProviderConfig } from './options.ts';

const MAX_CAUSE_DEPTH = 8;
const MISSING_CREDENTIALS = /^AI_Load(?:APIKey|Setting)Error$/;
const INVALID_SETTING = /^AI_(?:InvalidArgument|NoSuchModel)Error$/;
const INVALID_PROMPT = /^AI_(?:UnsupportedFunctionality|InvalidPrompt)Error$/;
/** A run of token characters that includes a digit. */
const POSSIBLE_KEY = /(?<![\w.~+/=-])(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}/g;

/** Converts an error that an AI SDK model threw or streamed. `headers` is set if the HTTP response was successful. */
export function classifyError(error: unknown, config: ProviderConfig, headers?: Record<string, string>): SdkError {
  if (isSdkError(error)) return error;
  if (AISDKError.isInstance(error) && (INVALID_SETTING.test(error.name) || INVALID_PROMPT.test(error.name))) {
    // Without `refused`, the agent loop searches the history for the content part that the model rejects.
    const refused = INVALID_SETTING.test(error.name) ? 'configuration' : undefined;
    const message = `Provider "${config.id}" rejected the request: ${error.message}`;
    return new ProviderError(message, { failureClass: 'permanent', refused });
  }
  const causes = getCauseChain(error);
  const callError = causes.find((cause) => APICallError.isInstance(cause));
  const responseHeaders = callError?.responseHeaders ?? headers;
  const providerRequestId = Object.entries(responseHeaders ?? {}).find(([name]) => /request-?id$/.test(name))?.[1];
  const failure = error instanceof StreamFailure ? error.failure : toFailure(causes, callError);
  const classified = classifyFailure(failure, config, { providerRequestId });
  // The AI SDK does not expose a key that was passed in code, and an authentication error may quote it.
  if (classified.failureClass !== 'auth' || failure.kind !== 'server') return classified;
  const secrets = [...config.secrets, ...(classified.message.match(POSSIBLE_KEY) ?? [])];
  return classifyFailure(failure, { ...config, secrets }, { providerRequestId });
}

function toFailure(causes: unknown[], callError: APICallError | undefined): Failure {
  const [error] = causes;
  if (callError?.statusCode !== undefined && callError.statusCode >= 300) {
    const { statusCode: status, responseBody, message, responseHeaders } = callError;
    return { kind: 'server', status, body: responseBody || message, getHeader: (name) => responseHeaders?.[name] };
  }
  if (!(error instanceof Error) || (!callError && 'statusCode' in error)) {
    const { message, type, code, statusCode: status, data, isRetryable } = Object(error);
    const fields = typeof message === 'string' ? { message, type, code, status, data } : error;
    // Bedrock reports a transient stream error with status 424, and only `isRetryable` shows that it is transient.
    const getHeader = (name: string): string | undefined =>
      name === 'x-should-retry' && isRetryable ? 'true' : undefined;
    return { kind: 'server', body: JSON.stringify({ error: fields }), getHeader };
  }
  const code = MISSING_CREDENTIALS.test(error.name)
    ? 'NO_CREDENTIALS'
    : causes.map((cause): unknown => Object(cause).code).findLast((each) => typeof each === 'string');
  return { kind: 'transport', code, reason: [...new Set(causes.map(getErrorMessage))].join(': ') };
}

function getCauseChain(error: unknown): unknown[] {
  const causes = [error];
  for (let last = error; last instanceof Error && last.cause && causes.length < MAX_CAUSE_DEPTH; last = last.cause) {
    causes.push(last.cause);
  }
  return causes;
}
