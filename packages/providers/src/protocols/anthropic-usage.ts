import type { Anthropic } from '@anthropic-ai/sdk';
import type { Usage } from '@longhaul/core';
import { createUsage, isTokenCount } from '@longhaul/core/adapter';
import { pickPresent } from '@longhaul/core/internal';

type Counts = { [Key in keyof Anthropic.Usage]?: Anthropic.Usage[Key] | null };
export type ReportedUsage = Counts & { iterations?: (Counts & { type: string })[] | null };

/** Overlays `update` on `previous`. An event omits the counts that did not change, or sets them to null. */
export function mergeReportedUsage(previous: ReportedUsage, update: ReportedUsage): ReportedUsage {
  return { ...previous, ...pickPresent(update) };
}

export function toUsage(reported: ReportedUsage): Usage {
  // The top-level counts exclude server-side compaction, which is billed too.
  const billed = [reported, ...(reported.iterations ?? []).filter(({ type }) => type === 'compaction')];
  const sumCounts = (getCount: (counts: Counts) => number | null | undefined): number | undefined => {
    let sum: number | undefined;
    for (const counts of billed) {
      const count = getCount(counts);
      if (isTokenCount(count)) sum = (sum ?? 0) + count;
    }
    return sum;
  };
  const uncachedTokens = sumCounts((counts) => counts.input_tokens);
  const cacheReadTokens = sumCounts((counts) => counts.cache_read_input_tokens);
  const cacheWriteTokens = sumCounts((counts) => counts.cache_creation_input_tokens);
  return createUsage({
    inputTokens:
      uncachedTokens === undefined ? undefined : uncachedTokens + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0),
    outputTokens: sumCounts((counts) => counts.output_tokens),
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: sumCounts((counts) => counts.cache_creation?.ephemeral_1h_input_tokens) || undefined,
    reasoningTokens: reported.output_tokens_details?.thinking_tokens,
  });
}
