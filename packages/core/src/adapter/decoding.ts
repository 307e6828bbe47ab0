// Conversions that the stream decoders share.
import { pickPresent, type JsonValue } from '../base/json.ts';
import type { Citation, ToolCallPart } from '../contracts/messages.ts';
import type { Usage } from '../contracts/usage.ts';
import { findInexactInteger } from '../base/inexact-integers.ts';

type TokenCount = number | null | undefined;
type ReportedCounts = Partial<Record<Exclude<Extract<keyof Usage, `${string}Tokens`>, 'totalTokens'>, TokenCount>>;

/** Parses a call's arguments and never repairs them. If `isTruncated`, empty `json` means that no arguments had arrived. */
export function parseArguments(json: string, isTruncated: boolean): Pick<ToolCallPart, 'input' | 'invalid'> {
  if (json.trim() === '' && !isTruncated) return { input: {} };
  try {
    const input: JsonValue = JSON.parse(json);
    return findInexactInteger(json) === undefined ? { input: input ?? {} } : { input: {}, invalid: 'inexact_integer' };
  } catch {
    return { input: {}, invalid: isTruncated ? 'truncated' : 'malformed' };
  }
}

/** Rejects negative and implausibly large counts, which would corrupt every budget of the session. */
export function isTokenCount(count: TokenCount): count is number {
  return typeof count === 'number' && count >= 0 && count < 2 ** 40;
}

/** Returns the valid `counts`, and their total. */
export function createUsage(counts: ReportedCounts): Usage {
  const usage: Usage = pickPresent(counts, isTokenCount);
  if (usage.inputTokens !== undefined && usage.outputTokens !== undefined) {
    usage.totalTokens = usage.inputTokens + usage.outputTokens;
  }
  return usage;
}

/** Converts Anthropic's citations or OpenAI's annotations to the `citations` field of a text part. */
export function toCitationsField(sources: readonly object[]): { citations?: Citation[] } {
  const citations = sources.map(toCitation).filter(({ url, title, citedText }) => url ?? title ?? citedText);
  return citations.length > 0 ? { citations } : {};
}

function toCitation(source: object): Citation {
  const findField = (type: 'string' | 'number', ...keys: string[]): unknown =>
    keys.map((key): unknown => Reflect.get(source, key)).find((value) => typeof value === type);
  const fields = {
    url: findField('string', 'url', 'source'),
    title: findField('string', 'title', 'document_title', 'filename'),
    citedText: findField('string', 'cited_text'),
    startIndex: findField('number', 'start_index'),
    endIndex: findField('number', 'end_index'),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
