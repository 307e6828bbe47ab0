import * as v from 'valibot';
import { MAX_TIMER_MS } from '../base/clock.ts';
import { SdkError } from '../base/errors.ts';
import { pickPresent } from '../base/json.ts';
import type { AgentLogger } from '../base/logger.ts';
import { createCallbackSchema, createOptionsSchema, createPortSchema, positiveInteger } from '../base/parse-options.ts';
import type { SessionGateway } from '../contracts/gateway.ts';
import { nonEmptyString } from '../contracts/value-schemas.ts';
import type { Authorize } from './authorize.ts';

const gatewaySchema = createPortSchema<SessionGateway>('a session gateway', 'send', 'decide', 'abort', 'watch');

const limitsSchema = createOptionsSchema({
  /** The maximum size of the request body. Default 16 MiB. */
  maxBodyBytes: v.optional(positiveInteger, 16 * 1024 * 1024),
  /** The maximum number of messages in a request. Default 10,000. */
  maxMessages: v.optional(positiveInteger, 10_000),
  /** The number of latest stored messages that a client is sent. At most 10,000. Default 200. */
  maxHistoryMessages: v.optional(v.pipe(positiveInteger, v.maxValue(10_000)), 200),
  /** The maximum nesting depth of the body's JSON. Default 64. */
  maxDepth: v.optional(positiveInteger, 64),
});

/** The schemas of the options that every HTTP handler takes. */
export const httpOptionEntries = {
  /** An agent to serve in this process. Pass `agent`, or `gateway` and `agentId`. */
  agent: v.optional(v.object({ id: v.optional(v.string()), gateway: gatewaySchema }, 'must come from createAgent().')),
  /** A fleet's client. */
  gateway: v.optional(gatewaySchema),
  /** The id of the agent that `gateway` runs. */
  agentId: v.optional(nonEmptyString),
  /** Identifies the caller, or returns `null` for HTTP 403. It must not read the request body. */
  authorize: createCallbackSchema<Authorize>(),
  /** Names of the tools that a client may offer to the model and execute itself. Default: none. */
  frontendTools: v.optional(v.array(nonEmptyString) as v.GenericSchema<readonly string[]>, []), // The cast to `readonly string[]` lets `frontendTools` accept an array declared `as const`.
  /** Bounds on a request. The defaults are high because clients resend their whole history. */
  limits: v.optional(limitsSchema, {}),
  /** The interval between keep-alive comments on an event stream. Default 15,000. */
  keepAliveMs: v.optional(v.pipe(positiveInteger, v.maxValue(MAX_TIMER_MS)), 15_000),
  /** Receives the details of failures, which are never sent to clients. Default `console`. */
  logger: v.optional(createPortSchema<Pick<AgentLogger, 'error'>>('a logger', 'error'), () => console),
};

type OptionsSchema = v.ObjectSchema<typeof httpOptionEntries, undefined>;

export type HttpLimits = v.InferInput<typeof limitsSchema>;

/** The options that every HTTP handler takes. `agent` excludes `gateway` and `agentId`. */
export type HttpHandlerOptions = v.InferInput<OptionsSchema> &
  ({ agent: object; gateway?: never; agentId?: never } | { gateway: SessionGateway; agent?: never });

/** The validated options, with their defaults. */
export type HttpHandlerConfig = Omit<v.InferOutput<OptionsSchema>, 'agent'> & { gateway: SessionGateway };

/** Replaces the `agent` of parsed options with its `gateway` and `agentId`. `subject` prefixes the error message. */
export function resolveHttpOptions<Options extends v.InferOutput<OptionsSchema>>(
  { agent, ...options }: Options,
  subject: string,
): Omit<Options, 'agent'> & { gateway: SessionGateway } {
  const gateway = agent?.gateway ?? options.gateway;
  if (!gateway || (agent && (options.gateway || options.agentId))) {
    const names = Object.keys(pickPresent({ agent, gateway: options.gateway, agentId: options.agentId }));
    throw new SdkError(
      'CONFIG_INVALID',
      `${subject}: pass either "agent", or "gateway" and its "agentId"; received ${names.join(', ') || 'none of these options'}.`,
    );
  }
  return { ...options, gateway, agentId: agent?.id ?? options.agentId };
}
