import type { HeaderReader } from './failure.ts';

export interface ErrorBody {
  message: string;
  /** The HTTP status that some servers put inside the body. */
  status?: number;
  /** OpenAI's `param`: the path of the request field at fault. */
  parameter?: string;
  /** Paths into the request's history, such as `['messages', '0', 'content', '2']`. */
  historyPaths: string[][];
}

const MAX_PATH_COUNT = 1_000;
const HISTORY_PATH = /\b(?:messages|input)(?:\.?\[\d+\]|\.\d+)(?:\.?\[\d+\]|\.\w+)*/g;
const STATED_DELAY = /(?:"retryDelay":\s*"|(?:try again|retry) (?:in|after) )(?:(\d+)h)?(?:(\d+)m)?([\d.]+) ?(ms|s)/i;

export function parseErrorBody(body: string): ErrorBody {
  const historyPaths = [...new Set(body.match(HISTORY_PATH))]
    .slice(0, MAX_PATH_COUNT)
    .map((path) => path.match(/\w+/g) ?? []);
  let parsed: unknown;
  try {
    parsed = JSON.parse(body);
  } catch {
    return { message: body.trim() || 'The response body was empty.', historyPaths };
  }
  const root: unknown = Array.isArray(parsed) ? parsed[0] : parsed;
  const error = getProperty(root, 'error') ?? root;
  const [message, code, parameter] = ['message', 'code', 'param'].map((key) => getProperty(error, key));
  const status = Number(code ?? getProperty(error, 'status'));
  const labels = [getProperty(getProperty(error, 'details'), 'error_code'), code, getProperty(error, 'type')];
  const label = labels.find((value) => typeof value === 'string');
  // OpenRouter's `message` is only "Provider returned error"; the upstream error is in `metadata.raw`.
  const upstreamMessage = getProperty(getProperty(error, 'metadata'), 'raw');
  const fragments = [message, upstreamMessage, label && `(${label})`].filter((value) => typeof value === 'string');
  return {
    message: typeof message === 'string' ? fragments.join(' ') : body,
    status: status >= 400 && status < 600 ? status : undefined,
    parameter: typeof parameter === 'string' ? parameter : undefined,
    historyPaths,
  };
}

export function getProperty(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;
}

/** Returns the retry delay in milliseconds, from the headers or else from the text of `body`. */
export function readRetryAfter(getHeader: HeaderReader | undefined, body: string): number | undefined {
  const retryAfter = getHeader?.('retry-after') || undefined;
  const [, hours = 0, minutes = 0, amount, unit] = STATED_DELAY.exec(body) ?? [];
  const delayMs = [
    Number(getHeader?.('retry-after-ms') || undefined),
    Number(retryAfter) * 1000,
    Date.parse(retryAfter ?? '') - Date.now(),
    (Number(hours) * 60 + Number(minutes)) * 60_000 + Number(amount) * (unit === 'ms' ? 1 : 1000),
  ].find(Number.isFinite);
  return delayMs === undefined ? undefined : Math.max(0, Math.round(delayMs));
}
