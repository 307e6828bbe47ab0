import type { Interrupt, RunFinishedOutcome, TokenUsage } from '@ag-ui/core';
import type { PendingDecision } from '@longhaul/core';
import type { IdleReason, TokenCounts } from '@longhaul/core/http';
import type { ThreadWait } from '../thread-wait.ts';

const APPROVAL_SCHEMA = {
  type: 'object',
  properties: { decision: { type: 'string', enum: ['approve', 'deny'] } },
  required: ['decision'],
  additionalProperties: false,
};
const ANSWER_SCHEMA = { type: 'object', required: ['answer'], additionalProperties: false };

/** Returns the outcome of a run with open `decisions`. Frontend tool calls are reported only when no interrupt is open. */
export function getRunOutcome(decisions: PendingDecision[]): RunFinishedOutcome {
  const interrupts = decisions.filter(({ kind }) => kind !== 'client_tool').map(toInterrupt);
  if (interrupts.length > 0) return { type: 'interrupt', interrupts };
  if (decisions.length === 0) return { type: 'success' };
  return { type: 'success', pendingToolCallIds: decisions.map(({ toolCallId }) => toolCallId) };
}

function toInterrupt({
  approvalId,
  kind,
  toolCallId,
  toolName,
  input,
  reason,
  path,
  expiresAt,
  answerSchema = {},
}: PendingDecision): Interrupt {
  return {
    id: approvalId,
    reason: kind === 'approval' ? 'tool_call' : 'input_required',
    message: reason,
    toolCallId,
    subagentRunId: path?.at(-1)?.subagentId,
    responseSchema: kind === 'approval' ? APPROVAL_SCHEMA : { ...ANSWER_SCHEMA, properties: { answer: answerSchema } },
    expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt).toISOString(),
    // The exact call that will execute. A hook may have changed its arguments, and snapshots omit a subagent's calls.
    metadata: { toolName, input, path },
  };
}

export function toTokenUsage(usage: TokenCounts): TokenUsage[] | undefined {
  if (usage.totalTokens === undefined) return undefined;
  const { inputTokens, outputTokens, totalTokens, cacheReadTokens, cacheWriteTokens } = usage;
  return [
    {
      inputTokens,
      outputTokens,
      totalTokens,
      cachedInputTokens: cacheReadTokens,
      cacheWriteInputTokens: cacheWriteTokens,
    },
  ];
}
/** Returns what the request waits for, other than the `answerable` decisions, which are reported as interrupts. */
export function getThreadWaits(
  ending: Extract<IdleReason, { type: 'result' }>,
  answerable: PendingDecision[],
): ThreadWait[] {
  const approvals = ending.pendingDecisions?.filter((decision) => !answerable.includes(decision)) ?? [];
  // A signal's name is omitted, because it may contain a host's internal ids.
  return [
    ...approvals.map(({ toolCallId, toolName, expiresAt }) => ({
      kind: 'approval' as const,
      toolCallId,
      toolName,
      wakeAt: expiresAt,
    })),
    ...(ending.waits ?? []).flatMap(({ kind, toolCallId = '', toolName = '', wakeAt }) =>
      kind === 'retry' ? [] : { kind, toolCallId, toolName, wakeAt },
    ),
  ];
}
