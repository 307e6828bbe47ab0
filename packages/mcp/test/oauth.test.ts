import { describe, expect, it } from 'vitest';
import { createTextResult, openSource, startHttpServer, startMockServer } from './support/fixtures.ts';

/** Starts an authorization server, and an MCP server whose calls need the token that it issues. */
async function startProtectedServer({ tokenStatus = 200, refreshToken, metadata, createOAuthConfig } = {}) {
  let tokenRequestCount = 0;
  const authServer = await startHttpServer((request, response) => {
    const sendJson = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.url === '/resource') return sendJson(200, { resource: mock.url, authorization_servers: [issuer] });
    if (request.url === '/token') {
      tokenRequestCount++;
      return sendJson(
        tokenStatus,
        tokenStatus === 200 ? { access_token: 'new-token', token_type: 'Bearer' } : { error: 'invalid_scope' },
      );
    }
    sendJson(200, {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      response_types_supported: ['code'],
      authorization_response_iss_parameter_supported: true,
      ...metadata,
    });
  });
  const issuer = new URL(authServer.url).origin;
  const mock = await startMockServer({
    'tools/call': (_, { response }) =>
      response.req.headers.authorization === 'Bearer new-token'
        ? createTextResult('done')
        : void response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${issuer}/resource"` }).end(),
  });
  let tokens = { access_token: 'old-token', refresh_token: refreshToken, token_type: 'Bearer' };
  const provider = {
    redirectUrl: 'http://127.0.0.1/callback',
    clientMetadata: { redirect_uris: [] },
    clientInformation: () => ({ client_id: 'client' }),
    tokens: () => tokens,
    saveTokens: (saved) => void (tokens = saved),
    codeVerifier: () => 'verifier',
    saveCodeVerifier() {},
    redirectToAuthorization() {},
  };
  const { callTool } = openSource({ w: { url: mock.url, oauth: { provider, ...createOAuthConfig?.(issuer) } } });
  return { callWork: () => callTool('mcp__w__work'), getTokenRequestCount: () => tokenRequestCount };
}

const createRefusal = (text) => ({
  name: 'NoEffectError',
  code: 'MCP_SERVER_UNAVAILABLE',
  message: expect.stringContaining(text),
});

describe('a call that is refused with HTTP 401', () => {
  it('shares one token refresh with concurrent calls', async () => {
    const { callWork, getTokenRequestCount } = await startProtectedServer({ refreshToken: 'refresh' });
    expect(await Promise.all([callWork(), callWork(), callWork()])).toEqual(Array(3).fill({ content: 'done' }));
    expect(getTokenRequestCount()).toBe(1);
  });

  it('is reported as not run when the refresh fails', async () => {
    const { callWork } = await startProtectedServer({ refreshToken: 'refresh', tokenStatus: 400 });
    await expect(callWork()).rejects.toMatchObject(createRefusal('did not run'));
  });

  it.each([
    ['a redirect with the expected issuer', (iss) => new URLSearchParams({ code: 'c', iss })],
    ['a bare code', () => 'c'],
  ])('runs after a sign-in that returns %s', async (_name, createCallback) => {
    const { callWork } = await startProtectedServer({
      createOAuthConfig: (issuer) => ({ waitForCode: () => createCallback(issuer) }),
    });
    expect(await callWork()).toEqual({ content: 'done' });
  });

  it.each(['code=c&iss=https://other.example', 'code=c', 'error=access_denied'])(
    'does not redeem the redirect %s',
    async (query) => {
      const waitForCode = () => new URL(`http://127.0.0.1/callback?${query}`);
      const { callWork, getTokenRequestCount } = await startProtectedServer({
        createOAuthConfig: () => ({ waitForCode }),
      });
      await expect(callWork()).rejects.toMatchObject(createRefusal('the sign-in failed'));
      expect(getTokenRequestCount()).toBe(0);
    },
  );

  it('uses metadata with another issuer only with allowIssuerMismatch', async () => {
    const options = { refreshToken: 'refresh', metadata: { issuer: 'https://other.example' } };
    await expect((await startProtectedServer(options)).callWork()).rejects.toMatchObject(
      createRefusal('other.example'),
    );
    const { callWork } = await startProtectedServer({
      ...options,
      createOAuthConfig: () => ({ allowIssuerMismatch: true }),
    });
    expect(await callWork()).toEqual({ content: 'done' });
  });
});
