// Converts a request's thinking and sampling controls to values that the model accepts.
import type { ModelRequest, ThinkingEffort } from '@longhaul/core';
import { getEffortRank, type ModelFacts } from '@longhaul/core/catalog';

/** Receives a description of a control that was not sent as the caller gave it. */
export type WarningReporter = (message: string) => void;

/** Expresses `thinking` as an effort, for a model that takes no token budget. */
export function toEffort(thinking: ModelRequest['thinking']): ThinkingEffort | undefined {
  if (thinking?.enabled === false) return 'none';
  if (thinking?.effort) return thinking.effort;
  if (thinking?.budgetTokens === undefined) return thinking?.enabled ? 'medium' : undefined;
  if (thinking.budgetTokens <= 4096) return 'low';
  return thinking.budgetTokens <= 16_384 ? 'medium' : 'high';
}

/** Returns the highest of `efforts` up to `effort`, or else the lowest that reasons. An unsupported `none` means `low`. */
export function clampEffort(
  effort: ThinkingEffort | undefined,
  efforts: ModelFacts['efforts'],
): ThinkingEffort | undefined {
  if (!effort || !efforts || efforts.includes(effort)) return effort;
  const maxRank = getEffortRank(effort === 'none' ? 'low' : effort);
  const candidates = efforts.filter((candidate) => candidate !== 'none');
  return candidates.findLast((candidate) => getEffortRank(candidate) <= maxRank) ?? candidates[0];
}

/** Whether the model reasons when it is sent `effort`. */
export function isReasoning(effort: ThinkingEffort | undefined, { efforts, reasonsByDefault }: ModelFacts): boolean {
  if (effort) return effort !== 'none';
  return reasonsByDefault === true || (efforts?.[0] ?? 'none') !== 'none';
}

/** Returns `temperature`, or undefined if the model would reject it. */
export function getTemperature(
  { model, temperature }: ModelRequest,
  { rejectsTemperature }: ModelFacts,
  reasons: boolean,
  warn: WarningReporter,
): number | undefined {
  if (temperature === undefined || !rejectsTemperature) return temperature;
  if (rejectsTemperature === 'while_reasoning' && !reasons) return temperature;
  const condition = rejectsTemperature === 'always' ? '' : ' while it reasons';
  warn(`"temperature" ${temperature} is not sent, because model "${model}" rejects it${condition}.`);
  return undefined;
}
