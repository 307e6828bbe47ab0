import type { JsonObject } from '../../base/json.ts';
import { type AssistantPart, getText } from '../../contracts/messages.ts';
import type { ModelFinishReason } from '../../contracts/provider.ts';
import type { ModelStep, RequestTimeline, TimelineStep } from '../../contracts/timeline.ts';

type Attributes = Record<string, string | number | boolean | string[] | undefined>;
export type RequestSummary = Omit<RequestTimeline, 'turns' | 'steps' | 'marks'>;

/** Providers that the conventions know by another name. */
const PROVIDER_NAMES = new Map([
  ['azure-openai', 'azure.ai.openai'],
  ['gemini', 'gcp.gemini'],
]);

const FINISH_REASONS: Record<ModelFinishReason, string> = {
  stop: 'stop',
  tool_calls: 'tool_call',
  length: 'length',
  refusal: 'content_filter',
  pause: 'pause',
};

/** Tokens are reported on model spans alone, so that a backend which sums spans counts each once. */
export function describeRequest({ status, stopReason, input, text }: RequestSummary): Attributes {
  const answered = text !== undefined && status === 'succeeded';
  return {
    'longhaul.status': status,
    'longhaul.stop_reason': stopReason,
    'gen_ai.input.messages':
      input === undefined ? undefined : serializeMessages('user', [{ type: 'text', text: getText(input) }]),
    'gen_ai.output.messages': answered ? serializeMessages('assistant', [{ type: 'text', text }], 'stop') : undefined,
  };
}

/** Returns a step's span name and attributes, using the OpenTelemetry GenAI conventions where they apply. */
export function describeStep(step: TimelineStep): { name: string; attributes: Attributes } {
  const describeSpan = (operation: string, attributes: Attributes): ReturnType<typeof describeStep> => ({
    name: `${operation} ${step.name}`,
    attributes: { 'longhaul.turn': step.turn, 'longhaul.status': step.status, ...attributes },
  });
  switch (step.kind) {
    case 'model':
      return describeSpan('chat', describeModelCall(step));
    case 'tool':
      return describeSpan('execute_tool', {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': step.name,
        'gen_ai.tool.call.id': step.id,
        'gen_ai.tool.type': 'function',
        'gen_ai.tool.call.arguments': JSON.stringify(step.input),
        'gen_ai.tool.call.result': step.output === undefined ? undefined : getText(step.output),
        'longhaul.side_effect': step.sideEffect,
        'longhaul.reconciled': step.reconciled,
      });
    case 'wait':
      return describeSpan('wait_for_decision', {
        'gen_ai.tool.call.id': step.toolCallId,
        'longhaul.outcome': step.outcome,
      });
    case 'step':
      return describeSpan('run_step', {
        'gen_ai.tool.call.id': step.toolCallId,
        'longhaul.side_effect': step.sideEffect,
        'longhaul.reconciled': step.reconciled,
      });
    case 'timer':
    case 'signal':
      return describeSpan(`wait_for_${step.kind}`, {
        'gen_ai.tool.call.id': step.toolCallId,
        'longhaul.outcome': step.outcome,
      });
    case 'subagent':
      return describeSpan('subagent', { 'longhaul.subagent.id': step.id });
    case 'compaction':
      return describeSpan('compact', {});
  }
}

function describeModelCall({ name, provider, usage, finishReason, output, purpose }: ModelStep): Attributes {
  const reason = finishReason && FINISH_REASONS[finishReason];
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': PROVIDER_NAMES.get(provider) ?? provider,
    'gen_ai.request.model': name,
    'gen_ai.response.finish_reasons': reason && [reason],
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cacheReadTokens,
    'gen_ai.usage.cache_write.input_tokens': usage?.cacheWriteTokens,
    'gen_ai.usage.reasoning.output_tokens': usage?.reasoningTokens,
    'gen_ai.output.messages': output && serializeMessages('assistant', output, reason),
    'longhaul.cost_usd': usage?.costUsd,
    'longhaul.purpose': purpose,
  };
}

function serializeMessages(role: string, content: AssistantPart[], finishReason?: string): string {
  const parts = content.flatMap((part): JsonObject[] => {
    if (part.type === 'tool_call') return [{ type: part.type, id: part.id, name: part.name, arguments: part.input }];
    return part.type === 'provider' ? [] : [{ type: part.type, content: part.text }];
  });
  return JSON.stringify([{ role, parts, finish_reason: finishReason }]);
}
