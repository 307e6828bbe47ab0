import { type InferOptions, nonEmptyString, createOptionsSchema, sharedProviderOptions } from '@longhaul/core/internal';
import type { ToolSet } from 'ai';
import * as v from 'valibot';

const { requestTimeoutMs, streamIdleTimeoutMs } = sharedProviderOptions;

const providerTool = v.custom<ToolSet[string]>(
  v.is.bind(null, v.object({ type: v.literal('provider'), isProviderExecuted: v.literal(true) })),
  'must be a tool that the provider executes. Convert other tools with convertAiSdkTools().',
);

export const optionsSchema = createOptionsSchema({
  /** Names the provider in logs. Default: a model's `provider`, or `ai-sdk` for a provider. */
  id: v.optional(nonEmptyString),
  ...sharedProviderOptions,
  /** Timeout for a response's first event. Default 600000. */
  requestTimeoutMs: v.optional(requestTimeoutMs.wrapped, 600_000),
  /** Timeout between two events of a response. Default 300000. */
  streamIdleTimeoutMs: v.optional(streamIdleTimeoutMs.wrapped, 300_000),
  /** Tools that the provider executes, such as `google.tools.googleSearch({})`. Default: none. */
  providerTools: v.optional(v.record(v.string(), providerTool), {}),
});

/** Options of `createAiSdkProvider`. */
export type AiSdkProviderOptions = InferOptions<typeof optionsSchema>;

export type ProviderConfig = v.InferOutput<typeof optionsSchema> & { id: string; secrets: string[] };
