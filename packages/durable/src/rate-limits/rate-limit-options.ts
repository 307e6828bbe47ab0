import { createOptionsSchema, positiveInteger } from '@longhaul/core/internal';
import * as v from 'valibot';
import { identifier } from '../option-schemas.ts';

/** A limit on the model calls of all the workers of a store. Set at least one of the two rates. */
export interface RateLimit {
  /** The provider's `id`, such as `anthropic`. */
  provider: string;
  /** The model that the limit applies to. Default: all the provider's models together. */
  model?: string;
  /** Default: unlimited. */
  requestsPerMinute?: number;
  /** Input and output tokens together, cached ones included. Default: unlimited. */
  tokensPerMinute?: number;
}

const rateLimitSchema = v.pipe(
  createOptionsSchema({
    provider: identifier,
    model: v.optional(identifier),
    requestsPerMinute: v.optional(positiveInteger),
    tokensPerMinute: v.optional(positiveInteger),
  }),
  v.check(
    (limit) => limit.requestsPerMinute !== undefined || limit.tokensPerMinute !== undefined,
    'must set "requestsPerMinute" or "tokensPerMinute".',
  ),
);

export const rateLimitsSchema: v.GenericSchema<RateLimit[]> = v.pipe(
  v.array(rateLimitSchema),
  v.checkItems(
    ({ provider, model }, index, limits) =>
      limits.findIndex((other) => other.provider === provider && other.model === model) === index,
    'has the same "provider" and "model" as an earlier limit. Merge the two.',
  ),
);
