import { type ModelRequest, SdkError, type ThinkingEffort } from '@longhaul/core';
import type { ModelFacts } from '@longhaul/core/catalog';
import { clampEffort, toEffort } from '../models/controls.ts';

export interface ThinkingSettings {
  thinking?: { type: string; budget_tokens?: number; display?: string };
  effort?: ThinkingEffort;
}

const MIN_BUDGET = 1_024;
const BUDGETS = { minimal: MIN_BUDGET, low: 4_096, medium: 8_192, high: 16_384, xhigh: 24_576, max: 24_576 };
const DEFAULT_EFFORTS = ['none', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** Converts the request's thinking controls to the form that the model accepts in the Messages API. */
export function getThinkingSettings(request: ModelRequest, facts: ModelFacts): ThinkingSettings {
  const { thinking = {}, maxOutputTokens = Infinity } = request;
  const { enabled, budgetTokens, effort } = thinking;
  const { efforts = DEFAULT_EFFORTS, thinkingControl = 'either', thinkingOffType = 'disabled' } = facts;
  if (enabled === false || effort === 'none') {
    return efforts.includes('none') ? { thinking: { type: thinkingOffType } } : { effort: 'low' };
  }
  if (!enabled && budgetTokens === undefined && !effort) return {};
  if (thinkingControl === 'effort' || (thinkingControl === 'either' && budgetTokens === undefined)) {
    const requestedEffort = budgetTokens === undefined ? effort : toEffort(thinking);
    return { thinking: { type: 'adaptive', display: 'summarized' }, effort: clampEffort(requestedEffort, efforts) };
  }
  const budget = Math.max(
    MIN_BUDGET,
    budgetTokens ?? Math.min(BUDGETS[effort ?? 'medium'], Math.floor(maxOutputTokens / 2)),
  );
  if (budget >= maxOutputTokens) {
    throw new SdkError(
      'CONFIG_INVALID',
      `"maxOutputTokens" ${maxOutputTokens} must exceed the thinking budget of ${budget} tokens for model ` +
        `"${request.model}". Raise it, or lower "thinkingBudget" (minimum ${MIN_BUDGET}).`,
    );
  }
  return {
    thinking: { type: 'enabled', budget_tokens: budget },
    effort: thinkingControl === 'either' ? clampEffort(effort, efforts) : undefined,
  };
}
