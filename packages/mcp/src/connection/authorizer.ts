import type { AgentLogger } from '@longhaul/core';
import { getErrorMessage, raceSignal } from '@longhaul/core/internal';
import * as v from 'valibot';
import type { ServerSettings } from '../config/parse-entry.ts';
import { isRequestError, RequestError } from '../transport/request-error.ts';

/** One authorization for the first token, and one for a wider scope. */
const MAX_AUTHORIZATIONS_PER_REQUEST = 2;
const tokensSchema = v.object({ access_token: v.string() });

export interface AuthorizerOptions {
  settings: ServerSettings;
  logger: Pick<AgentLogger, 'debug'>;
  /** Aborts a sign-in. */
  signal: AbortSignal;
  /** Called with each access token before it is sent. */
  onToken(token: string): void;
}

/** Supplies the headers of an HTTP server's requests, and answers its OAuth challenges. */
export class Authorizer {
  readonly #options: AuthorizerOptions;
  #authorization: Promise<void> | undefined;
  #completedCount = 0;
  #requestedScope: string | undefined;

  constructor(options: AuthorizerOptions) {
    this.#options = options;
  }

  async getHeaders(): Promise<Record<string, string>> {
    const { settings, onToken } = this.#options;
    if (!('url' in settings)) return {};
    let tokens: unknown;
    try {
      tokens = await settings.oauth?.provider.tokens();
    } catch (error) {
      throw new RequestError('rejected', `oauth.provider.tokens() failed (${getErrorMessage(error)})`);
    }
    if (!v.is(tokensSchema, tokens)) return settings.headers;
    onToken(tokens.access_token);
    return { authorization: `Bearer ${tokens.access_token}`, ...settings.headers };
  }

  /** Whether `error` is a refusal that a new OAuth token may resolve. */
  isChallenge(error: unknown): error is RequestError {
    const { settings } = this.#options;
    if (!('url' in settings) || !settings.oauth || !isRequestError(error, 'rejected')) return false;
    const { httpStatus, challenge = '' } = error.details;
    return httpStatus === 401 || (httpStatus === 403 && /\berror="?insufficient_scope\b/.test(challenge));
  }

  /** Calls `send` again after answering a challenge. Concurrent requests share one authorization. */
  async sendAuthorized<T>(send: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (let attempt = 0; ; attempt++) {
      const completedCount = this.#completedCount;
      try {
        return await send();
      } catch (error) {
        if (!this.isChallenge(error)) throw error;
        if (attempt === MAX_AUTHORIZATIONS_PER_REQUEST) {
          throw new RequestError('unauthorized', `the server refuses the new OAuth token (${error.message})`);
        }
        if (completedCount !== this.#completedCount) continue;
        this.#authorization ??= this.#runAuthorization(error).finally(() => (this.#authorization = undefined));
        await raceSignal(this.#authorization, signal);
      }
    }
  }

  async #runAuthorization({ details }: RequestError): Promise<void> {
    const { settings, logger, signal } = this.#options;
    if (!('url' in settings) || !settings.oauth) return;
    const { runOAuthFlow } = await import('./oauth-flow.ts');
    const options = { settings, oauth: settings.oauth, logger, signal };
    this.#requestedScope = await runOAuthFlow(options, details, this.#requestedScope);
    this.#completedCount++;
  }
}
