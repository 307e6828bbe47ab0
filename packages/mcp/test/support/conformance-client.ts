// The client that @modelcontextprotocol/conformance grades. The last argument is its loopback server's URL.
import { ClientCredentialsProvider, PrivateKeyJwtProvider } from '@modelcontextprotocol/sdk/client/auth-extensions.js';
import { createSourceDriver } from './source-driver.ts';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');

// Exchanges the identity provider's token for a grant, as a host's own provider would.
function createCrossAppProvider(clientId, clientSecret) {
  const provider = new ClientCredentialsProvider({ clientId, clientSecret });
  let audience;
  provider.saveDiscoveryState = (state) => void (audience = state.authorizationServerUrl);
  provider.prepareTokenRequest = async () => {
    const body = new URLSearchParams({
      grant_type: 'urn:ietf:params:oauth:grant-type:token-exchange',
      requested_token_type: 'urn:ietf:params:oauth:token-type:id-jag',
      subject_token_type: 'urn:ietf:params:oauth:token-type:id_token',
      subject_token: given.idp_id_token,
      client_id: given.idp_client_id,
      audience,
      resource: process.argv.at(-1),
    });
    const grant = await (await fetch(given.idp_token_endpoint, { method: 'POST', body })).json();
    return new URLSearchParams({
      grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer',
      assertion: grant.access_token,
    });
  };
  return provider;
}

function createOAuthConfig() {
  const { client_id: clientId, client_secret: clientSecret } = given;
  if (scenario === 'auth/client-credentials-basic')
    return { provider: new ClientCredentialsProvider({ clientId, clientSecret }) };
  if (scenario === 'auth/client-credentials-jwt') {
    const key = { privateKey: given.private_key_pem, algorithm: given.signing_algorithm };
    return { provider: new PrivateKeyJwtProvider({ clientId, ...key }) };
  }
  if (scenario === 'auth/enterprise-managed-authorization')
    return { provider: createCrossAppProvider(clientId, clientSecret) };
  const redirectUrl = 'http://localhost:3000/callback';
  const saved = { client: clientId && { client_id: clientId, client_secret: clientSecret } };
  const provider = {
    redirectUrl,
    // An identifier that the scenario expects. It is never fetched.
    clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
    clientMetadata: { client_name: 'longhaul', redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    redirectToAuthorization: (url) => void (saved.loginUrl = url),
  };
  const waitForCode = async () => {
    const response = await fetch(saved.loginUrl, { redirect: 'manual' });
    return new URL(response.headers.get('location'));
  };
  return { provider, waitForCode };
}

const { source, discover, callTool, getStatus } = createSourceDriver({
  graded: {
    type: 'http',
    url: process.argv.at(-1),
    // The suite starts all of its clients at once, so on a small machine a handshake exceeds the default timeouts.
    startupWaitMs: 180_000,
    connectTimeoutMs: 180_000,
    onElicitation: () => ({ action: 'accept', content: {} }),
    ...(scenario.startsWith('auth/') && { oauth: createOAuthConfig() }),
  },
});
const { tools } = await discover();
const getArguments = ({ name }) => {
  if (name.endsWith('add_numbers')) return { a: 2, b: 3 };
  if (name.endsWith('json_schema_echo'))
    return { schema: tools.find((tool) => tool.name.endsWith('2020_12_tool')).inputSchema };
  if (name.endsWith('read_resource')) return { uri: 'file:///example.txt' };
  return given.toolCalls?.find((call) => name === `mcp__graded__${call.name}`)?.arguments ?? {};
};
for (const tool of tools) await callTool(tool, getArguments(tool));
const [{ error }] = await getStatus();
await source.close();
if (error) throw new Error(error);
