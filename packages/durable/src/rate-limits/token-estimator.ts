import type { Usage } from '@longhaul/core';
import type { PlannedModelCall } from '@longhaul/core/internal';

const INITIAL_OUTPUT_TOKENS = 1_024;
/** The weight of the latest call in each moving average. */
const SMOOTHING = 0.1;
/** Calls in flight are reserved above their expected size, so that an error in the estimate seldom exceeds the limit. */
const SAFETY_FACTOR = 1.25;

/** Predicts the tokens of a call from the usage that earlier calls reported. */
export class TokenEstimator {
  #estimatedInputTokens = 1;
  #reportedInputTokens = 1;
  #outputTokens = INITIAL_OUTPUT_TOKENS;

  predictUsage({ inputTokens, maxOutputTokens = Infinity }: PlannedModelCall): { input: number; output: number } {
    return {
      input: Math.ceil(inputTokens * (this.#reportedInputTokens / this.#estimatedInputTokens) * SAFETY_FACTOR),
      output: Math.ceil(Math.min(maxOutputTokens, this.#outputTokens * SAFETY_FACTOR)),
    };
  }

  recordUsage(call: PlannedModelCall, { inputTokens, outputTokens }: Usage): void {
    if (inputTokens === undefined || outputTokens === undefined) return;
    this.#estimatedInputTokens += (call.inputTokens - this.#estimatedInputTokens) * SMOOTHING;
    this.#reportedInputTokens += (inputTokens - this.#reportedInputTokens) * SMOOTHING;
    this.#outputTokens += (outputTokens - this.#outputTokens) * SMOOTHING;
  }
}
