import * as v from 'valibot';
import { getErrorMessage, SdkError } from '../base/errors.ts';
import type { Guardrail, GuardrailContext, GuardrailStage, GuardrailVerdict } from '../contracts/guardrail.ts';
import { deepFreeze } from '../base/deep-freeze.ts';
import { clipText } from '../base/text.ts';
import { parseOptions } from '../base/parse-options.ts';
import { jsonObject } from '../contracts/value-schemas.ts';
import { toStorableCopy } from '../base/json-serialization.ts';
import type { ActiveRequest } from './active-request.ts';
import { runHostCallback } from '../scope/hooks.ts';

/** A guardrail receives this many messages from before its request. */
const EARLIER_MESSAGE_COUNT = 100;
const MAX_REASON_CHARS = 2_000;
const MAX_VERDICT_BYTES = 2 ** 20;

const verdictSchema = v.object({
  action: v.picklist(['allow', 'block', 'tripwire']),
  reason: v.optional(v.string()),
  metadata: v.optional(jsonObject),
});

/** Runs a stage's guardrails in order and logs each verdict. Returns the error for a block, and throws a tripwire. */
export async function evaluateGuardrails(
  run: ActiveRequest,
  stage: GuardrailStage,
  subject: Pick<GuardrailContext, 'text' | 'tool' | 'isReasoning'>,
  signal: AbortSignal,
): Promise<SdkError | undefined> {
  const { log, state } = run;
  if (!run.hasGuardrail(stage)) return undefined;
  const { sessionId } = log.state;
  const requestStart = Math.min(state.firstMessage, EARLIER_MESSAGE_COUNT);
  const messages = await log.readHistory((history) => history.readMessagesFrom(state.firstMessage - requestStart));
  const conversation = { messages: Object.freeze(messages), requestStart };
  const context = { ...deepFreeze(subject), ...conversation, stage, sessionId, requestId: state.id };
  for (const guardrail of run.guardrails) {
    if (guardrail.stage !== stage) continue;
    const verdict = await evaluateGuardrail(run, guardrail, context, signal);
    log.recordEvent('guardrail_decided', {
      ...verdict,
      guardrail: guardrail.name,
      stage,
      toolCallId: subject.tool?.id,
    });
    if (verdict.action === 'allow') continue;
    const code = verdict.action === 'block' ? 'GUARDRAIL_BLOCKED' : 'GUARDRAIL_TRIPWIRE';
    const summary = `Guardrail "${guardrail.name}" stopped the ${stage.replace('_', ' ')}`;
    const error = new SdkError(code, verdict.reason ? `${summary}: ${verdict.reason}` : `${summary}.`);
    if (verdict.action === 'tripwire') throw error;
    return error;
  }
  return undefined;
}

/** Fails closed: a throw, a timeout or an invalid verdict counts as a tripwire. */
async function evaluateGuardrail(
  run: ActiveRequest,
  guardrail: Guardrail,
  context: Omit<GuardrailContext, 'signal' | 'dependencies'>,
  requestSignal: AbortSignal,
): Promise<GuardrailVerdict> {
  try {
    const answer = await runHostCallback(run.session, `Guardrail "${guardrail.name}"`, requestSignal, (signal) =>
      guardrail.evaluate({ ...context, signal, dependencies: run.session.agent.dependencies }),
    );
    const verdict = toStorableCopy(
      parseOptions(verdictSchema, answer, 'The verdict'),
      'The verdict',
      MAX_VERDICT_BYTES,
    );
    return verdict.reason ? { ...verdict, reason: clipText(verdict.reason, MAX_REASON_CHARS) } : verdict;
  } catch (error) {
    requestSignal.throwIfAborted();
    return { action: 'tripwire', reason: clipText(getErrorMessage(error), MAX_REASON_CHARS) };
  }
}
