import type { HttpHandlerConfig } from './handler-options.ts';
import { HttpRequestError } from './http-errors.ts';

// Parsing time depends more on the number of values than on the size in bytes.
const MAX_VALUES = 1_000_000;

/** Parses the request's JSON body. Size and depth are checked per chunk, so reading stops at the first exceeded limit. */
export async function readJsonBody(request: Request, limits: HttpHandlerConfig['limits']): Promise<unknown> {
  // Browsers send a CORS preflight for this content type, which prevents cross-site request forgery.
  const contentType = request.headers.get('content-type') ?? '';
  if (!/^application\/json\s*(;|$)/i.test(contentType)) {
    throw new HttpRequestError(415, `Content-Type must be application/json; received "${contentType.slice(0, 80)}".`);
  }
  const checkSize = (byteCount: number): void => {
    if (byteCount <= limits.maxBodyBytes) return;
    throw createLimitError(`is larger than ${limits.maxBodyBytes} bytes (limits.maxBodyBytes)`);
  };
  checkSize(Number(request.headers.get('content-length')));
  const checkStructure = createStructureChecker(limits.maxDepth);
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  // Cancelling the body would close the connection before a client that is still uploading can read the status.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    byteCount += chunk.length;
    checkSize(byteCount);
    checkStructure(chunk);
    chunks.push(chunk);
  }
  const body = parseJson(Buffer.concat(chunks));
  const messages = body instanceof Object && 'messages' in body ? body.messages : undefined;
  if (Array.isArray(messages) && messages.length > limits.maxMessages) {
    throw createLimitError(`has ${messages.length} messages, more than ${limits.maxMessages} (limits.maxMessages)`);
  }
  return body;
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new HttpRequestError(400, `The request body (${bytes.length} bytes) is not JSON in UTF-8.`, { cause });
  }
}

function createLimitError(problem: string): HttpRequestError {
  return new HttpRequestError(413, `The request body ${problem}.`);
}

const [QUOTE, COMMA, OPEN_ARRAY, BACKSLASH, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('",[\\]{}');

function createStructureChecker(maxDepth: number): (chunk: Uint8Array) => void {
  let depth = 0;
  let valueCount = 0;
  let inString = false;
  let escaped = false;
  return (chunk) => {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (escaped) escaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) escaped = byte === BACKSLASH;
      else if (byte === COMMA) valueCount++;
      else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
      else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        valueCount++;
        if (++depth > maxDepth) throw createLimitError(`is nested more than ${maxDepth} levels (limits.maxDepth)`);
      }
    }
    if (valueCount > MAX_VALUES) throw createLimitError(`has more than ${MAX_VALUES} JSON values`);
  };
}
