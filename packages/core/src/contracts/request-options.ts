import * as v from 'valibot';
import {
  createUncheckedOption,
  type InferOptions,
  createOptionsSchema,
  createArraySchema,
} from '../base/parse-options.ts';
import { type Guardrail, guardrail } from './guardrail.ts';
import type { InputPriority } from './inputs.ts';
import { type RunLimits, type TurnPolicy, turnPolicy } from './limits.ts';
import type { Actor } from './permissions.ts';
import type { Schema } from './schema.ts';
import type { ToolChoice, ToolSpec } from './provider.ts';
import type { JsonObject } from '../base/json.ts';
import type { RuntimeContext } from './runtime-context.ts';

// An unchecked option becomes part of the input command, and `parseCommand` validates it.

export const abortSignal = v.optional(v.instance(AbortSignal, 'must be an AbortSignal.'));

export const requestPolicyOptions = createOptionsSchema({
  /** `turnPolicy.maxTurns` can only lower the agent's limit, and `turnPolicy.stop` runs after the agent's `stop`. */
  turnPolicy: v.optional(turnPolicy),
  /** Added to the agent's `guardrails`. */
  guardrails: v.optional(createArraySchema(guardrail)),
  /** Replaces the agent's `outputFormat`. It is needed to resume only if it has custom checks, defaults or transforms. */
  outputFormat: createUncheckedOption<Schema>(),
});

/** A request's options that are functions. Only their names are logged, so pass them again to resume it. */
export type RequestPolicyOptions = InferOptions<typeof requestPolicyOptions>;

/** The functions of one request. They cannot be logged, so they exist only in this process. */
export interface RequestPolicy {
  guardrails?: readonly Guardrail[];
  stop?: TurnPolicy['stop'];
  outputFormat?: Schema;
}

const settingEntries = {
  /** Replaces the session's `maxTurns`. */
  maxTurns: createUncheckedOption<number>(),
  /** Merged over the default context, and logged. */
  context: createUncheckedOption<RuntimeContext>(),
  /** Can only lower the agent's `limits`. */
  limits: createUncheckedOption<RunLimits>(),
  /** Replaces the session's model, on the same provider. */
  model: createUncheckedOption<string>(),
  /** Replaces the agent's `toolChoice`. */
  toolChoice: createUncheckedOption<ToolChoice>(),
  /** Replaces the agent's `outputFormat`. A gateway or a client refuses a schema with custom checks, defaults or transforms. */
  outputFormat: createUncheckedOption<Schema>(),
};

const labelEntries = {
  /** Shown in listings. At most 1,000 characters. It replaces the session's title. */
  title: createUncheckedOption<string>(),
  /** JSON of at most 64 keys and 16 KiB, which listings can filter by. Its keys are merged into the session's metadata. */
  metadata: createUncheckedOption<JsonObject>(),
};

const tenantEntries = {
  /** The tenant that owns the session. Another tenant's session is `SESSION_NOT_FOUND`. Default: no check, and no owner. */
  tenantId: createUncheckedOption<string>(),
};

export const createSessionOptions = createOptionsSchema({
  /** One path segment, of at most 200 bytes. Default: a new id. */
  sessionId: v.optional(v.string()),
  ...tenantEntries,
  ...labelEntries,
});

/** Options of `agent.createSession`. */
export type CreateSessionOptions = InferOptions<typeof createSessionOptions>;

const steeringEntries = {
  /** Applies while a request is open. Default `next`. */
  priority: createUncheckedOption<InputPriority>(),
  /** Reject the input if another request has begun since the request with this id. */
  expectedRequestId: createUncheckedOption<string>(),
};

const requestOptions = createOptionsSchema({
  ...settingEntries,
  ...requestPolicyOptions.entries,
  /** Aborts the request, or cancels the input while it is queued. */
  signal: abortSignal,
});

/** Options for one request. They do not apply to a steer, which joins a running request. */
export type RequestOptions = InferOptions<typeof requestOptions>;

export const sendOptions = createOptionsSchema({ ...requestOptions.entries, ...steeringEntries, ...labelEntries });

/** Options of `ISession.send`. */
export type SendOptions = InferOptions<typeof sendOptions>;

export const gatewaySendOptions = createOptionsSchema({
  ...settingEntries,
  ...steeringEntries,
  ...labelEntries,
  /** Sending again with the same id has no second effect. Default: a new id. */
  commandId: createUncheckedOption<string>(),
  /** Delays the message until this time. A number is milliseconds since the epoch. */
  runAt: createUncheckedOption<Date | number>(),
  /** The id of the stored user message. Default: a new id. */
  inputId: createUncheckedOption<string>(),
  /** Replaces this user message and every later message, as `rewindSession` does, in one commit. It may equal `inputId`. */
  rewindTo: createUncheckedOption<string>(),
  /** Tools that the caller runs: each call becomes a pending decision of kind `client_tool`. */
  clientTools: createUncheckedOption<ToolSpec[]>(),
});

/** Options of a gateway's or a client's `send`. */
export type GatewaySendOptions = InferOptions<typeof gatewaySendOptions>;

export const decideOptions = createOptionsSchema({
  /** The actor who answers. It is passed to `approvals.canDecide`, and logged. */
  actor: createUncheckedOption<Actor>(),
});

/** Options of the methods that answer decisions. */
export type DecideOptions = InferOptions<typeof decideOptions>;

export const streamOptions = createOptionsSchema({
  /** Also yield `thinking` events. Default false. */
  includeThinking: v.optional(v.boolean()),
});

/** Options of the methods that return a stream. */
export type StreamOptions = InferOptions<typeof streamOptions>;

export const runOptions = createOptionsSchema({
  ...requestOptions.entries,
  ...streamOptions.entries,
  ...tenantEntries,
  ...labelEntries,
  /** The id of the session to continue or create. Default: a new session. */
  sessionId: createUncheckedOption<string>(),
  /** How long to wait while another process holds the session's lease. Default 300000. */
  leaseTimeoutMs: v.optional(v.pipe(v.number(), v.minValue(0))),
});

/** Options of `agent.run` and `agent.stream`. */
export type RunOptions = InferOptions<typeof runOptions>;

export const resumeOptions = createOptionsSchema({
  ...tenantEntries,
  ...requestPolicyOptions.entries,
  /** Also continue a request that a crash, a handoff or a clean stop interrupted. Then call `stream()`. */
  action: v.optional(v.literal('continue')),
});

/** Options of `agent.resumeSession`. */
export type ResumeOptions = InferOptions<typeof resumeOptions>;

export const DEFAULT_MESSAGE_LIMIT = 100;
const messageLimit = v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(10_000)));

export const listMessagesOptions = createOptionsSchema({
  /** The page size, at most 10000. A page also ends once it has 4 MiB of text and media. Default 100. */
  limit: messageLimit,
  /** The `before` of a page, or the `messagesBefore` of a snapshot. Default: the end of the conversation. */
  before: v.optional(v.string()),
});

/** Options of `listMessages`. */
export type ListMessagesOptions = InferOptions<typeof listMessagesOptions>;

export const watchOptions = createOptionsSchema({
  signal: abortSignal,
  /** The number of latest messages in the snapshot, as for `limit` of `listMessages`. Default 100. */
  messageLimit,
});

/** Options of `watch`. */
export type WatchOptions = InferOptions<typeof watchOptions>;

export const stopOptions = createOptionsSchema({
  /** The timeout for work that ignores its abort signal. Default: no timeout. */
  timeoutMs: v.optional(v.pipe(v.number(), v.minValue(0))),
});

/** Options of the methods that stop running work. */
export type StopOptions = InferOptions<typeof stopOptions>;

export const forkOptions = createOptionsSchema({
  /** Copy up to this message and the rest of its turn. Default: up to the last complete turn. */
  messageId: v.optional(v.string()),
  /** The id of the fork. Default: a new id. */
  newSessionId: v.optional(v.string()),
});

/** Options of the functions that fork a session. */
export type ForkSessionOptions = InferOptions<typeof forkOptions>;
