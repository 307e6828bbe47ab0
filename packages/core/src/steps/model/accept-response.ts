import type { SdkError } from '../../base/errors.ts';
import { isTooDeep } from '../../base/json-serialization.ts';
import type { ReportedUsage } from '../../contracts/durable-events.ts';
import { type AssistantPart, getText } from '../../contracts/messages.ts';
import type { ModelResponse } from '../../contracts/provider.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import { evaluateGuardrails } from '../../request/guardrails.ts';
import type { Operation } from '../../request/operation.ts';
import { joinTextParts } from '../../views/follower.ts';
import { assertPartCount, assertStorable } from './check-response.ts';
import { calibrateMeter } from './compaction.ts';

/** Validates a turn's response, and stages it with its tool calls. `callIds` are the ids that were already streamed. */
export async function acceptResponse(
  run: ActiveRequest,
  operation: Operation,
  response: ModelResponse,
  { usage, estimate }: ReportedUsage,
  callIds: readonly (string | undefined)[],
): Promise<void> {
  const { log, session } = run;
  const { finishReason, finishDetail } = response;
  const modelAttemptId = run.state.attempt?.id;
  assertPartCount(response.content.length);
  const content = toStorableParts(run, response, callIds);
  assertStorable(content);
  calibrateMeter(session, response.contextTokens ?? usage?.inputTokens);

  if (run.hasGuardrail('output')) {
    const block = await evaluateOutputGuardrails(run, content, operation.signal).catch((error: unknown) => {
      operation.throwIfCancelled();
      return error;
    });
    if (block) {
      // Only the usage is stored: the text is discarded, and the calls never run.
      log.recordEvent('model_request_completed', { usage, estimate, finishReason }, { modelAttemptId });
      throw block;
    }
  }
  operation.throwIfCancelled();

  // Emits the text that was buffered for a guardrail or for redaction, or that the provider never streamed.
  for (const kind of ['thinking', 'content'] as const) {
    const text = session.agent.redactor.redact(joinTextParts(content, kind));
    const emitted = session.broadcaster.getEmittedText(kind);
    if (text.length > emitted.length && text.startsWith(emitted))
      session.broadcaster.emitDelta(kind, text.slice(emitted.length));
  }
  log.recordEvent(
    'model_request_completed',
    { usage, estimate, content, finishReason, finishDetail },
    { modelAttemptId },
  );
  for (const part of content) {
    if (part.type === 'tool_call') log.recordEvent('tool_scheduled', {}, { modelAttemptId, toolAttemptId: part.id });
  }
}

/** Runs the output guardrails on the reasoning and then on the answer, because both are streamed and stored. */
async function evaluateOutputGuardrails(
  run: ActiveRequest,
  content: AssistantPart[],
  signal: AbortSignal,
): Promise<SdkError | undefined> {
  const [reasoning, text] = [joinTextParts(content, 'thinking'), getText(content)];
  const block = reasoning
    ? await evaluateGuardrails(run, 'output', { text: reasoning, isReasoning: true }, signal)
    : undefined;
  return block ?? (text ? evaluateGuardrails(run, 'output', { text }, signal) : undefined);
}

/** Gives each call a unique id, since providers reuse and omit theirs. The calls of a refusal are dropped. */
function toStorableParts(
  { log }: ActiveRequest,
  { content, finishReason }: ModelResponse,
  callIds: readonly (string | undefined)[],
): AssistantPart[] {
  let callIndex = 0;
  return content.flatMap((part): AssistantPart | [] => {
    if (part.type !== 'tool_call') return part;
    if (finishReason === 'refusal') return [];
    const id = callIds[callIndex++] ?? log.createId('call');
    const call = { ...part, id, providerCallId: part.id || undefined, input: part.input ?? {} };
    return isTooDeep(call.input) ? { ...call, input: {}, invalid: 'malformed' } : call;
  });
}
