import * as v from 'valibot';
import { createCallbackSchema, type InferOptions, createOptionsSchema } from '../base/parse-options.ts';
import { nonEmptyString } from './value-schemas.ts';
import type { Awaitable, JsonObject, JsonValue } from '../base/json.ts';
import type { Message } from './messages.ts';

const guardrailStage = v.picklist(['input', 'output', 'tool_input', 'tool_output']);

export type GuardrailStage = InferOptions<typeof guardrailStage>;

export interface GuardrailContext<Dependencies = unknown> {
  stage: GuardrailStage;
  /** The text to evaluate. For `tool_input`, the arguments as JSON. */
  text: string;
  /** At `output`: `text` is the model's reasoning, which is evaluated separately, before the answer. */
  isReasoning?: true;
  /** The tool call, at `tool_input` and `tool_output`. */
  tool?: { id: string; name: string; input: JsonValue };
  sessionId: string;
  requestId: string;
  /** The current request's messages, which start at `requestStart`, and up to 100 messages before them. */
  messages: readonly Message[];
  requestStart: number;
  dependencies: Dependencies;
  signal: AbortSignal;
}

/** `block` rejects the evaluated text. `tripwire` ends the request at any stage. */
export interface GuardrailVerdict {
  action: 'allow' | 'block' | 'tripwire';
  reason?: string;
  metadata?: JsonObject;
}

export const guardrail = createOptionsSchema({
  name: nonEmptyString,
  stage: guardrailStage,
  /** Change `revision` when the guardrail's behavior changes, so that the agent's fingerprint changes too. */
  revision: v.optional(v.string()),
  /** If true, the guardrail always returns `allow`, so output is streamed without waiting for it. Default false. */
  flagOnly: v.optional(v.boolean()),
  evaluate: createCallbackSchema<(context: GuardrailContext) => Awaitable<GuardrailVerdict>>(),
});

/** A check on the text that passes one stage of a request. */
export interface Guardrail<Dependencies = unknown> extends Omit<InferOptions<typeof guardrail>, 'evaluate'> {
  /** An exception counts as a tripwire. */
  evaluate: (context: GuardrailContext<Dependencies>) => Awaitable<GuardrailVerdict>;
}

/** A logged verdict. */
export interface GuardrailDecision extends GuardrailVerdict {
  guardrail: string;
  stage: GuardrailStage;
  toolCallId?: string;
}
