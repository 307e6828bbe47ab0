import { type JsonObject, SdkError } from '@longhaul/core';
import { isJsonObject } from '@longhaul/core/internal';
import * as v from 'valibot';
import { applyFormDefaults, callElicitationHandler } from '../connection/elicitation.ts';
import type { DurableCall } from './durable-call.ts';

const elicitationSchema = v.object({ method: v.literal('elicitation/create'), params: v.unknown() });
const formSchema = v.object({ message: v.string(), requestedSchema: v.custom<JsonObject>(isJsonObject) });

export const inputRequestsSchema = v.optional(v.record(v.string(), v.unknown()), {});

/** Returns the `inputResponses` for a server's `inputRequests`. */
export async function answerInputRequests(
  call: DurableCall,
  inputRequests: Record<string, unknown>,
): Promise<JsonObject> {
  const responses: [string, JsonObject][] = [];
  for (const [key, inputRequest] of Object.entries(inputRequests)) {
    if (!v.is(elicitationSchema, inputRequest)) {
      throw new SdkError(
        'TOOL_FAILED',
        `MCP server "${call.host.name}" sent the input request "${key}", which is not an elicitation. Sampling and roots are not supported.`,
      );
    }
    const { params } = inputRequest;
    responses.push([key, v.is(formSchema, params) ? await answerForm(call, params) : { action: 'decline' }]);
  }
  return Object.fromEntries(responses);
}

/** Calls `onElicitation` or, without one, opens a stored question. */
async function answerForm(
  { host, context }: DurableCall,
  { message, requestedSchema }: v.InferOutput<typeof formSchema>,
): Promise<JsonObject> {
  const { name: serverName, settings, logger } = host;
  const form = { serverName, sessionId: context.sessionId, message, requestedSchema };
  // The step also runs without a handler, so that a process with another config requests the same operations.
  const handlerAnswer = await context.runStep(
    'onElicitation',
    ({ signal }) =>
      settings.onElicitation && callElicitationHandler(settings.onElicitation, { ...form, signal }, logger),
    { sideEffect: 'pure' },
  );
  if (handlerAnswer) return handlerAnswer;

  const schema: JsonObject = { ...requestedSchema, type: 'object' };
  const result = await context.askQuestion({ message: `MCP server "${serverName}" asks: ${message}`, schema });
  if (result.outcome !== 'allow_once') return { action: result.outcome === 'expired' ? 'cancel' : 'decline' };
  // `schema` accepts only JSON objects.
  return { action: 'accept', content: applyFormDefaults(requestedSchema, result.answer as JsonObject) };
}
