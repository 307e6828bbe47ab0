import type { ModelCallContext, ModelProvider, ModelRequest, ModelResponse } from '../../contracts/provider.ts';
import type { RateLimiter, RateReservation } from '../../contracts/rate-limiter.ts';
import type { Usage } from '../../contracts/usage.ts';
import type { SessionLog } from '../../log/session-log.ts';

interface AttemptSettings {
  limiter: RateLimiter;
  provider: ModelProvider;
  isSessionProvider: boolean;
  log: SessionLog;
  signal: AbortSignal;
  /** The estimated size of the request. */
  inputTokens: number;
}

/** The provider calls of one attempt under a rate limit. Middleware can make any number of them, to any model. */
export class RateLimitedAttempt {
  readonly #settings: AttemptSettings;
  #unused: { model: string; reservation: RateReservation | undefined } | undefined;

  /**
   * Reserves rate limit capacity for the first call. Await it before logging the attempt, so that the attempt's
   * duration excludes the wait.
   */
  static async reserveFirstCall(settings: AttemptSettings, request: ModelRequest): Promise<RateLimitedAttempt> {
    const attempt = new RateLimitedAttempt(settings);
    attempt.#unused = { model: request.model, reservation: await attempt.#reserveCapacity(request) };
    return attempt;
  }

  private constructor(settings: AttemptSettings) {
    this.#settings = settings;
  }

  /** Calls the provider, and settles the call's reservation. */
  async generate(request: ModelRequest, context: ModelCallContext): Promise<ModelResponse> {
    if (this.#unused?.model !== request.model) this.releaseUnused();
    const first = this.#unused;
    this.#unused = undefined;
    const reservation = first ? first.reservation : await this.#reserveCapacity(request);
    if (!first) this.#settings.log.assertHeld();
    let usage: Usage | undefined;
    const markAndCall =
      <Value>(callback: (value: Value) => void) =>
      (value: Value): void => {
        reservation?.markReceived();
        callback(value);
      };
    const callbacks = {
      onText: markAndCall(context.onText),
      onThinking: markAndCall(context.onThinking),
      onUsage: markAndCall((reported: Usage) => context.onUsage((usage = reported))),
    };
    try {
      const response = await this.#settings.provider.generate(request, { ...context, ...callbacks });
      reservation?.settleCall({ usage: response.usage ?? usage });
      return response;
    } catch (error) {
      reservation?.settleCall({ usage, error });
      throw error;
    }
  }

  /** Releases the reserved capacity of the first call, if the call was never sent. */
  releaseUnused(): void {
    this.#unused?.reservation?.settleCall();
    this.#unused = undefined;
  }

  #reserveCapacity({ model, maxOutputTokens }: ModelRequest): Promise<RateReservation | undefined> {
    const { limiter, provider, isSessionProvider, inputTokens, signal } = this.#settings;
    return limiter.reserveCapacity(
      { provider: provider.id, model, isSessionProvider, inputTokens, maxOutputTokens },
      signal,
    );
  }
}
