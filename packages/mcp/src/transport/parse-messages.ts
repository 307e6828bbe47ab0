import type { JsonObject } from '@longhaul/core';
import { isJsonObject } from '@longhaul/core/internal';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

const INTERNAL_ERROR_CODE = -32603;
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

/** Parses one JSON-RPC message or a batch. In a result, an integer beyond 2^53 becomes a string of its digits. */
export function parseMessages(json: string): JSONRPCMessage[] {
  const messages = [JSON.parse(json)].flat();
  const exactMessages = LONG_NUMBER.test(json) ? [JSON.parse(quoteUnsafeIntegers(json))].flat() : messages;
  return messages.flatMap((message: unknown, index) => {
    if (!isJsonObject(message)) return [];
    const normalized = 'method' in message ? message : toResponse(hasSchemas(message) ? message : exactMessages[index]);
    // The client library validates every message that it is given.
    return [normalized as JSONRPCMessage];
  });
}

/** Rewrites the text, because `JSON.parse` in Node 20 does not give a reviver the source of a number. */
function quoteUnsafeIntegers(json: string): string {
  let isInString = false;
  return json.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    return !isInString && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  });
}

/** A schema's bounds, such as the `maximum` of an int64, must remain numbers. */
function hasSchemas({ result }: JsonObject): boolean {
  return isJsonObject(result) && ('tools' in result || 'inputRequests' in result);
}

/** The client libraries drop a malformed response, which would leave its request waiting for the timeout. */
function toResponse({ id, result, error }: JsonObject): JsonObject {
  if (isJsonObject(result) && !error) return { jsonrpc: '2.0', id, result };
  const { code, message, data } = isJsonObject(error) ? error : { message: error };
  return {
    jsonrpc: '2.0',
    id,
    error: {
      code: Number.isSafeInteger(code) ? code : INTERNAL_ERROR_CODE,
      message: typeof message === 'string' ? message : 'the response has no "result" object and no "error.message"',
      data,
    },
  };
}
