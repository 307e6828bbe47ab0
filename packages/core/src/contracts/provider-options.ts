import * as v from 'valibot';
import { MAX_TIMER_MS } from '../base/clock.ts';
import { type InferOptions, createOptionsSchema, positiveInteger } from '../base/parse-options.ts';
import { modelPrice } from './provider.ts';

export type BuiltinProviderType = 'anthropic' | 'openai' | 'openai-compatible' | 'azure-openai' | 'gemini' | 'deepseek';

const milliseconds = v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_TIMER_MS));
const timeout = v.pipe(milliseconds, v.minValue(1));

const modelOverrideSchema = createOptionsSchema({
  name: v.optional(v.string()),
  maxContextTokens: v.optional(positiveInteger),
  price: v.optional(modelPrice),
});

/** Replaces the catalog's name, context window or price of a model. */
export type ModelOverride = InferOptions<typeof modelOverrideSchema>;

/** The option schemas that the built-in providers and the AI SDK adapter share. */
export const sharedProviderOptions = {
  /** Default `{ maxAttempts: 4, baseDelayMs: 1000, maxDelayMs: 60000, maxOutageMs: 3600000 }`. */
  retry: v.optional(
    createOptionsSchema({
      maxAttempts: v.optional(positiveInteger),
      baseDelayMs: v.optional(milliseconds),
      maxDelayMs: v.optional(milliseconds),
      maxOutageMs: v.optional(v.pipe(v.number(), v.minValue(0))),
    }),
  ),
  /** Timeout for a response's first event. It does not limit the response's duration. Default 600000. */
  requestTimeoutMs: v.optional(timeout),
  /** Timeout between two chunks of a response. Default 300000. */
  streamIdleTimeoutMs: v.optional(timeout),
  /** Context windows and prices by model name. Each field replaces the catalog's. */
  models: v.optional(v.record(v.string(), modelOverrideSchema)),
};
