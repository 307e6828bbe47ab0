import type { AgentLogger, JsonObject } from '@longhaul/core';
import { getErrorMessage, isJsonObject, raceSignal } from '@longhaul/core/internal';
import type { McpElicitationAnswer, McpElicitationRequest, McpServerConfig } from '../config/types.ts';

/** Calls the host's `onElicitation`. If it throws, the server receives `cancel` without the error's text. */
export async function callElicitationHandler(
  onElicitation: NonNullable<McpServerConfig['onElicitation']>,
  request: McpElicitationRequest,
  logger: Pick<AgentLogger, 'warn'>,
): Promise<McpElicitationAnswer> {
  try {
    const answer = await raceSignal(Promise.resolve(onElicitation(request)), request.signal);
    if (answer.action !== 'accept') return { action: answer.action };
    return { action: 'accept', content: applyFormDefaults(request.requestedSchema, answer.content) };
  } catch (error) {
    logger.warn('onElicitation failed', { error: getErrorMessage(error) });
    return { action: 'cancel' };
  }
}

/** Adds the `default` of each field of `requestedSchema` that `content` omits. */
export function applyFormDefaults<Content extends object>({ properties }: JsonObject, content: Content): Content {
  const defaults = Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([name, field]) =>
    isJsonObject(field) && field.default !== undefined ? [[name, field.default]] : [],
  );
  return { ...Object.fromEntries(defaults), ...content };
}
