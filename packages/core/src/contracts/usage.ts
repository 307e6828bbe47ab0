/** Token counts and cost. An unknown value is absent, never zero. */
export interface Usage {
  /** Input tokens, including cache reads and writes. */
  inputTokens?: number;
  /** Output tokens, including reasoning tokens. */
  outputTokens?: number;
  totalTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** The part of `cacheWriteTokens` that went to a one-hour cache. */
  cacheWrite1hTokens?: number;
  /** The part of `outputTokens` that was reasoning. */
  reasoningTokens?: number;
  /** The latest request id that the vendor reported for a model call. */
  providerRequestId?: string;
  /** The context window of the model that was last called. */
  maxContextTokens?: number;
  costUsd?: number;
  /** Some call reported no tokens or had no price, so the sums are lower bounds. */
  incomplete?: true;
}

/** The fields of `Usage` that are summed across model calls. */
export const SUMMED_USAGE_FIELDS = [
  'inputTokens',
  'outputTokens',
  'totalTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'cacheWrite1hTokens',
  'reasoningTokens',
  'costUsd',
] as const;

/** Returns the sum of `total` and `next` as a new object. */
export function addUsage(total: Usage, next: Usage): Usage {
  const sum = { ...total };
  for (const key of SUMMED_USAGE_FIELDS) {
    const value = next[key];
    if (value !== undefined) sum[key] = (total[key] ?? 0) + value;
  }
  if (next.maxContextTokens !== undefined) sum.maxContextTokens = next.maxContextTokens;
  if (next.providerRequestId !== undefined) sum.providerRequestId = next.providerRequestId;
  const bothCounted = total.totalTokens !== undefined && next.totalTokens !== undefined;
  const onePriced = (total.costUsd === undefined) !== (next.costUsd === undefined);
  if (next.incomplete || (bothCounted && onePriced)) sum.incomplete = true;
  return sum;
}

/** Returns `total` minus `part`, without `maxContextTokens` and `providerRequestId`. */
export function subtractUsage(total: Usage, part: Usage): Usage {
  const { maxContextTokens: _window, providerRequestId: _requestId, ...rest } = total;
  for (const key of SUMMED_USAGE_FIELDS) {
    const value = rest[key];
    if (value !== undefined) rest[key] = value - (part[key] ?? 0);
  }
  return rest;
}

/** The usage of one model on one day. */
export interface UsageEntry {
  model: string;
  /** Whole days since the epoch, in UTC. */
  day: number;
  usage: Usage;
}
