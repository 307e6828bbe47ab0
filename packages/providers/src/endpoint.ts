import { SdkError } from '@longhaul/core';
import { type BuiltinProviderType, mayNameCredential, parseOptions, getTokenVariants } from '@longhaul/core/internal';
import { type ProviderOptions, providerOptionsSchema } from './options.ts';

export type ProtocolName = 'anthropic' | 'responses' | 'chat';

/** A provider's validated options, with defaults from its preset and the environment. */
export interface Endpoint extends ProviderOptions {
  type: BuiltinProviderType;
  id: string;
  protocol: ProtocolName;
  /** The cloud platform of the `client` option, if it has one. */
  platform: 'bedrock' | 'vertex' | undefined;
  /** Empty when the `client` option supplies the URL. */
  baseUrl: string;
  requestTimeoutMs: number;
  streamIdleTimeoutMs: number;
  promptCaching: NonNullable<ProviderOptions['promptCaching']>;
  secrets: string[];
}

export type Environment = Readonly<Record<string, string | undefined>>;

interface Preset {
  /** The first protocol is the default. */
  protocols: readonly [ProtocolName, ...ProtocolName[]];
  keyVariables: readonly string[];
  urlVariable?: string;
  /** The environment variable that holds additional headers, one "Name: value" per line. */
  headersVariable?: string;
  /** Maps a header name to the environment variable that holds its value. */
  headerVariables?: Record<string, string>;
  baseUrl?: string;
  compat?: ProviderOptions['compat'];
}

export const PRESETS: Readonly<Record<BuiltinProviderType, Preset>> = {
  anthropic: {
    protocols: ['anthropic'],
    keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
    urlVariable: 'ANTHROPIC_BASE_URL',
    headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
    baseUrl: 'https://api.anthropic.com',
  },
  openai: {
    protocols: ['responses', 'chat'],
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    headersVariable: 'OPENAI_CUSTOM_HEADERS',
    headerVariables: { 'openai-organization': 'OPENAI_ORG_ID', 'openai-project': 'OPENAI_PROJECT_ID' },
    baseUrl: 'https://api.openai.com/v1',
    compat: { maxTokensField: 'max_completion_tokens' },
  },
  'openai-compatible': { protocols: ['chat', 'responses'], keyVariables: [] },
  'azure-openai': {
    protocols: ['responses', 'chat'],
    keyVariables: ['AZURE_OPENAI_API_KEY'],
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    compat: { maxTokensField: 'max_completion_tokens' },
  },
  gemini: {
    protocols: ['chat'],
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
  },
  deepseek: {
    protocols: ['chat'],
    keyVariables: ['DEEPSEEK_API_KEY'],
    baseUrl: 'https://api.deepseek.com',
    compat: { structuredOutput: 'json_object' },
  },
};

const CLIENT_CREDENTIALS = [
  'apiKey',
  'authToken',
  'accessToken',
  'awsSecretKey',
  'awsSecretAccessKey',
  'awsSessionToken',
];
const CLIENT_OWNED_OPTIONS = ['apiKey', 'baseUrl', 'fetch', 'httpAgent'] as const;

export function resolveEndpoint(
  type: BuiltinProviderType,
  rawOptions: unknown,
  environment: Environment = process.env,
): Endpoint {
  const subject = `Provider "${type}"`;
  const preset = PRESETS[type];
  const options = parseOptions(providerOptionsSchema, rawOptions, subject);
  const protocol = options.api ?? preset.protocols[0];
  const conflict = findConflict(options, preset, protocol);
  if (conflict) throw new SdkError('CONFIG_INVALID', `${subject}: ${conflict}`);

  const {
    apiKey,
    baseUrl = '',
    headers,
  } = options.client ? options : readEnvironment(options, preset, subject, environment);
  const credentials = Object.entries(headers ?? {}).filter(([name]) => mayNameCredential(name));
  const suggestVariable = (name: string | undefined): string =>
    name && environment === process.env ? `, or set ${name}` : '';
  if (!options.client && !baseUrl) {
    throw new SdkError(
      'CONFIG_INVALID',
      `${subject} has no server URL. Pass "baseUrl"${suggestVariable(preset.urlVariable)}.`,
    );
  }
  if (!options.client && !apiKey && preset.keyVariables.length > 0 && credentials.length === 0) {
    const advice = `Pass "apiKey"${suggestVariable(preset.keyVariables[0])}.`;
    throw new SdkError('PROVIDER_KEY_MISSING', `${subject} has no API key. ${advice}`);
  }
  const secrets: unknown[] = [
    apiKey,
    ...credentials.flatMap(([, value]) => getTokenVariants(value)),
    ...CLIENT_CREDENTIALS.map((name) => Reflect.get(options.client ?? {}, name)),
  ];
  return {
    ...options,
    type,
    id: options.id ?? type,
    protocol,
    platform: detectPlatform(options.client),
    apiKey,
    headers,
    baseUrl: type === 'azure-openai' && baseUrl ? getAzureApiRoot(baseUrl) : baseUrl,
    requestTimeoutMs: options.requestTimeoutMs ?? 600_000,
    streamIdleTimeoutMs: options.streamIdleTimeoutMs ?? 300_000,
    promptCaching: options.promptCaching ?? true,
    compat: { ...preset.compat, ...options.compat },
    secrets: secrets.filter((secret): secret is string => typeof secret === 'string' && secret !== ''),
  };
}

/** Uses property names, because the platform SDKs are not dependencies of this package. */
function detectPlatform(client: object = {}): Endpoint['platform'] {
  if ('awsSecretKey' in client) return 'bedrock';
  return 'projectId' in client && 'accessToken' in client ? 'vertex' : undefined;
}

function findConflict(options: ProviderOptions, preset: Preset, protocol: ProtocolName): string | undefined {
  if (!preset.protocols.includes(protocol)) return `"api" cannot be "${protocol}" for this type.`;
  if (options.compat && protocol !== 'chat') return '"compat" applies only to Chat Completions.';
  if (options.eagerInputStreaming !== undefined && protocol !== 'anthropic') {
    return `"eagerInputStreaming" applies only to the Messages API, and the API is "${protocol}".`;
  }
  if (options.fetch && options.httpAgent) return '"httpAgent" has no effect together with "fetch". Pass one of them.';
  const ignored = options.client && CLIENT_OWNED_OPTIONS.find((name) => options[name] !== undefined);
  return ignored && `"${ignored}" has no effect together with "client". Set it on the client.`;
}

function readEnvironment(
  options: ProviderOptions,
  preset: Preset,
  subject: string,
  environment: Environment,
): ProviderOptions {
  const apiKey = options.apiKey || preset.keyVariables.map((name) => readVariable(environment, name)).find(Boolean);
  const baseUrl = options.baseUrl ?? readVariable(environment, preset.urlVariable) ?? preset.baseUrl;
  const headers = { ...readHeaderVariables(environment, preset), ...options.headers };
  return parseOptions(providerOptionsSchema, { apiKey, baseUrl, headers }, `${subject}, from the environment`);
}

function readHeaderVariables(
  environment: Environment,
  { headerVariables = {}, headersVariable }: Preset,
): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, variable] of Object.entries(headerVariables)) {
    const value = readVariable(environment, variable);
    if (value) headers[name] = value;
  }
  for (const line of readVariable(environment, headersVariable)?.split('\n') ?? []) {
    const colon = line.indexOf(':');
    if (colon >= 0) headers[line.slice(0, colon).trim()] = line.slice(colon + 1).trim();
  }
  return headers;
}

function readVariable(environment: Environment, name: string | undefined): string | undefined {
  return (name && environment[name]?.trim()) || undefined;
}

/** Azure's portal shows the resource's origin, but the OpenAI API is served under `/openai/v1`. */
function getAzureApiRoot(baseUrl: string): string {
  const url = new URL(baseUrl);
  if (/^\/(?:openai\/?)?$/.test(url.pathname)) url.pathname = '/openai/v1';
  return url.href;
}
