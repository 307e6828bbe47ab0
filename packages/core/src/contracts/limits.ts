import * as v from 'valibot';
import {
  createCallbackSchema,
  type InferOptions,
  createOptionsSchema,
  positiveInteger,
} from '../base/parse-options.ts';
import type { Awaitable, JsonObject } from '../base/json.ts';
import { modelPrice } from './provider.ts';
import type { Usage } from './usage.ts';

const amount = v.optional(v.pipe(v.number(), v.finite(), v.gtValue(0)));
const tokenLimits = { maxInputTokens: amount, maxOutputTokens: amount, maxTotalTokens: amount, maxCostUsd: amount };

export const runLimits = createOptionsSchema({
  maxTurns: v.optional(positiveInteger),
  maxToolCalls: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  /** The limit on running time, which excludes waiting for a decision or for a new process. */
  maxWallTimeMs: amount,
  ...tokenLimits,
});

/** Limits for one request, including its subagents, retries and summaries. None is set by default. */
export type RunLimits = InferOptions<typeof runLimits>;

export const tokenBudget = createOptionsSchema({
  ...tokenLimits,
  /** Prices by model name. They override the catalog's. */
  prices: v.optional(v.record(v.string(), modelPrice)),
});

/** Limits for a whole session. */
export type TokenBudgetConfig = InferOptions<typeof tokenBudget>;

export interface LimitBreach {
  limit: keyof RunLimits;
  scope: 'request' | 'session';
  maximum: number;
  observed: number;
}

/** The input of a stop policy. It has counters, and no prompt or argument text. */
export interface TurnBoundaryContext {
  sessionId: string;
  requestId: string;
  /** The turn that is about to start, from 1. */
  turn: number;
  toolCalls: number;
  usage: Usage;
  metadata: JsonObject;
}

export type TurnStopDecision = { action: 'continue' } | { action: 'stop'; reason: string };

export const turnPolicy = createOptionsSchema({
  maxTurns: v.optional(positiveInteger),
  /** Runs before each model turn. A request that it stops can be resumed with `action: 'continue'`. */
  stop: v.optional(createCallbackSchema<(context: TurnBoundaryContext) => Awaitable<TurnStopDecision>>()),
});

/** Decides, between turns, whether a request continues. */
export type TurnPolicy = InferOptions<typeof turnPolicy>;

/** Why a request stopped without an error before it finished. `token_limit` means that the answer was truncated. */
export type StopReason = 'host_policy' | 'turn_limit' | 'token_limit' | 'refusal';
