import type { AgentLogger } from '@longhaul/core';
import { USER_AGENT, getErrorMessage, raceSignal } from '@longhaul/core/internal';
import {
  auth,
  type AuthOptions,
  type AuthResult,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  isStrictScopeSuperset,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import type { HttpSettings } from '../config/parse-entry.ts';
import { RequestError, type RequestErrorDetails } from '../transport/request-error.ts';
import { runWithConnectTimeout } from './protocol-client.ts';

export interface OAuthFlowOptions {
  settings: HttpSettings;
  oauth: NonNullable<HttpSettings['oauth']>;
  logger: Pick<AgentLogger, 'debug'>;
  signal: AbortSignal;
}

/** Refreshes the token, or signs in, in answer to a 401 or 403. Returns the scope that it requested. */
export async function runOAuthFlow(
  options: OAuthFlowOptions,
  { httpStatus, challenge = '' }: RequestErrorDetails,
  previousScope: string | undefined,
): Promise<string | undefined> {
  const { settings, oauth, signal } = options;
  const provider = adaptProvider(options);
  const challengeParams = extractWWWAuthenticateParams(
    new Response(null, { headers: { 'www-authenticate': challenge } }),
  );
  let scope: string | undefined;
  const callAuth = (authOptions: Partial<AuthOptions>): Promise<AuthResult> =>
    runWithConnectTimeout(options, 'the OAuth request', (timeoutSignal) =>
      auth(provider, {
        ...authOptions,
        serverUrl: settings.url,
        resourceMetadataUrl: challengeParams.resourceMetadataUrl,
        scope,
        skipIssuerMetadataValidation: oauth.allowIssuerMismatch,
        fetchFn(url, init) {
          const headers = new Headers(init?.headers);
          headers.set('user-agent', USER_AGENT);
          return fetch(url, { ...init, headers, signal: timeoutSignal });
        },
      }),
    );

  try {
    const isStepUp = httpStatus === 403;
    const grantedScope = isStepUp ? (await provider.tokens())?.scope : undefined;
    scope = computeScopeUnion(previousScope, grantedScope, challengeParams.scope);
    // A refresh cannot widen the scope.
    const forceReauthorization = isStepUp && isStrictScopeSuperset(scope, grantedScope);
    if ((await callAuth({ forceReauthorization })) === 'AUTHORIZED') return scope;
  } catch (error) {
    throw new RequestError(
      'rejected',
      `HTTP ${httpStatus}, and OAuth authorization failed (${getErrorMessage(error)})`,
    );
  }
  if (!oauth.waitForCode)
    throw new RequestError('unauthorized', 'a sign-in is required, and "oauth.waitForCode" is not set');
  try {
    const callback = await raceSignal(Promise.resolve(oauth.waitForCode(signal)), signal);
    await callAuth(await parseCallback(callback, provider));
    return scope;
  } catch (error) {
    throw new RequestError('unauthorized', `the sign-in failed (${getErrorMessage(error)})`);
  }
}

async function parseCallback(
  callback: string | URL | URLSearchParams,
  provider: OAuthClientProvider,
): Promise<Pick<AuthOptions, 'authorizationCode' | 'iss'>> {
  if (typeof callback === 'string') {
    // A bare code has no `iss` to check, so the expected issuer is passed in its place.
    return {
      authorizationCode: callback,
      iss: (await provider.discoveryState?.())?.authorizationServerMetadata?.issuer,
    };
  }
  const params = callback instanceof URL ? callback.searchParams : callback;
  const authorizationCode = params.get('code');
  // `error_description` is not shown, because nothing has verified the issuer of this response.
  if (!authorizationCode) throw new Error('the redirect URL has no "code" parameter');
  return { authorizationCode, iss: params.get('iss') ?? undefined };
}

/** Adds a logger, and storage for the discovery state that binds the redirect to its authorization server. */
function adaptProvider({ oauth, logger }: OAuthFlowOptions): OAuthClientProvider {
  // The public type lists only the methods that the config schema checks.
  const provider = oauth.provider as OAuthClientProvider;
  let savedState: OAuthDiscoveryState | undefined;
  const overrides: Partial<OAuthClientProvider> = {
    sdkLogger: { warn: (message) => logger.debug('MCP OAuth warning', { error: String(message) }) },
    discoveryState: async () => savedState ?? provider.discoveryState?.(),
    async saveDiscoveryState(state) {
      savedState = state;
      await provider.saveDiscoveryState?.(state);
    },
  };
  return new Proxy(overrides, {
    get(_target, key) {
      const value: unknown = Reflect.get(Object.hasOwn(overrides, key) ? overrides : provider, key);
      return typeof value === 'function' ? value.bind(provider) : value;
    },
  }) as OAuthClientProvider; // Every other member is read from `provider`.
}
