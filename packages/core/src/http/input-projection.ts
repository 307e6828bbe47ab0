import { createOptionsSchema, parseOptions } from '../base/parse-options.ts';
import type { RequestSettings } from '../contracts/inputs.ts';
import type { MessageContent } from '../contracts/messages.ts';
import { unvalidatedOption } from '../contracts/value-schemas.ts';

/** The input and request settings that the agent receives for a message. */
export interface InputProjection extends Omit<RequestSettings, 'clientTools'> {
  /** Stored and displayed instead of the user's content. Default: the user's content. */
  content?: MessageContent;
}

const projectionSchema = createOptionsSchema({
  content: unvalidatedOption,
  context: unvalidatedOption,
  maxTurns: unvalidatedOption,
  limits: unvalidatedOption,
});

/** Validates the keys of the result of a handler's `input.project`. The session validates the values. */
export function parseProjection(projection: InputProjection): InputProjection {
  parseOptions(projectionSchema, projection, 'The result of input.project');
  return projection;
}
