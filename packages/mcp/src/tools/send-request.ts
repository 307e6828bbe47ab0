import { type JsonObject, NoEffectError, SdkError, type SideEffect } from '@longhaul/core';
import type { RequestOptions } from '../connection/connection.ts';
import { RequestError } from '../transport/request-error.ts';
import type { ToolHost } from './tool-host.ts';

const INTERNAL_ERROR_CODE = -32603;

export interface ToolRequest extends RequestOptions {
  method: string;
  params: JsonObject;
  sideEffect: SideEffect;
  /** True if an earlier request of the same call has run, so that a refusal does not prove that it had no effect. */
  isContinuation?: boolean;
}

/** Sends one request of a tool call. A failure's error code states whether the call may have had its effect. */
export async function sendRequest(host: ToolHost, request: ToolRequest): Promise<unknown> {
  try {
    return await host.request(request.method, request.params, request);
  } catch (error) {
    throw error instanceof RequestError ? toToolError(host, request, error) : error;
  }
}

function toToolError(host: ToolHost, request: ToolRequest, { kind, message, details }: RequestError): SdkError {
  const server = `MCP server "${host.name}"`;
  if (request.isContinuation || kind === 'interrupted' || kind === 'timed_out') {
    const pureCode = kind === 'timed_out' ? 'TOOL_TIMEOUT' : 'MCP_SERVER_UNAVAILABLE';
    const code = request.sideEffect === 'pure' ? pureCode : 'TOOL_OUTCOME_UNKNOWN';
    return new SdkError(code, `${server} gave no result for the call: ${message}`);
  }
  if (kind !== 'error_response') {
    return new NoEffectError(`${server} is unavailable, and the call did not run: ${message}`, {
      code: 'MCP_SERVER_UNAVAILABLE',
    });
  }
  const description = `${server} answered with an error: ${message}`;
  // An internal error is an exception in the server, which may have been thrown after the effect.
  return details.rpcCode === INTERNAL_ERROR_CODE
    ? new SdkError('TOOL_FAILED', description)
    : new NoEffectError(description);
}
