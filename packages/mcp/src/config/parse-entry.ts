import { SdkError } from '@longhaul/core';
import {
  createCallbackSchema,
  describeType,
  getErrorMessage,
  MAX_TIMER_MS,
  nonEmptyString,
  createOptionsSchema,
  parseOptions,
  createPortSchema,
  positiveInteger,
} from '@longhaul/core/internal';
import { distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { CONNECTION_KEY, TIMEOUT_KEYS, translateEntry } from './foreign-keys.ts';
import type { McpHttpServerConfig, McpServerConfig } from './types.ts';

type OAuthConfig = NonNullable<McpHttpServerConfig['oauth']>;

const PLACEHOLDER = /\$\{(?:env:)?([A-Za-z_][\w:.-]*?)(?::-([^}]*))?\}/g;

const duration = v.pipe(positiveInteger, v.maxValue(MAX_TIMER_MS));
const scalarText = v.pipe(v.union([v.string(), v.number(), v.boolean()], 'must be a string.'), v.transform(String));
const textByName = v.pipe(
  v.custom((value) => !Array.isArray(value), 'must be an object.'),
  v.record(v.string(), v.nullish(scalarText)),
);

/** Longhaul's own options. An invalid value is an error in the host's code, so it throws. */
const hostOptionsSchema = v.object({
  disabled: v.optional(v.boolean(), false),
  trustAnnotations: v.optional(v.boolean(), false),
  useInstructions: v.optional(v.boolean(), false),
  exposure: v.optional(v.picklist(['eager', 'deferred']), 'eager'),
  protocol: v.optional(v.picklist(['auto', 'modern', 'legacy']), 'auto'),
  variables: v.optional(v.custom<Record<string, string | undefined>>((value) => typeof value === 'object')),
  onElicitation: v.optional(createCallbackSchema<NonNullable<McpServerConfig['onElicitation']>>()),
  startupWaitMs: v.optional(duration, 10_000),
  connectTimeoutMs: v.optional(duration, 30_000),
  idleTimeoutMs: v.optional(duration, 300_000),
  toolTimeoutMs: v.optional(duration),
});

const stdioSchema = createOptionsSchema({
  type: v.optional(v.literal('stdio')),
  command: nonEmptyString,
  args: v.optional(v.array(scalarText), []),
  env: v.optional(textByName, {}),
  cwd: v.optional(v.string()),
});

const httpSchema = createOptionsSchema({
  type: v.optional(v.picklist(['http', 'sse'])),
  url: v.string(),
  headers: v.optional(textByName, {}),
  oauth: v.optional(
    createOptionsSchema({
      provider: createPortSchema<OAuthConfig['provider']>(
        'an OAuthClientProvider',
        'tokens',
        'saveTokens',
        'clientInformation',
      ),
      waitForCode: v.optional(createCallbackSchema<NonNullable<OAuthConfig['waitForCode']>>()),
      allowIssuerMismatch: v.optional(v.boolean()),
    }),
  ),
});

const addressSchema = v.object({
  url: v.pipe(v.string(), v.trim(), v.url(), v.regex(/^https?:/i, 'must start with http:// or https://.')),
  headers: v.record(
    v.pipe(v.string(), v.regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a header name.'), v.toLowerCase()),
    v.pipe(v.string(), v.trim(), v.regex(/^[\t\x20-\x7e\x80-\xff]*$/, 'has a character that a header cannot carry.')),
  ),
});

const TRANSPORT_KEYS = Object.keys({ ...stdioSchema.entries, ...httpSchema.entries });
const OWN_KEYS = [...TRANSPORT_KEYS, ...Object.keys(hostOptionsSchema.entries)];

type HostOptions = v.InferOutput<typeof hostOptionsSchema> & {
  /** Keys that are neither options nor known to be descriptive. */
  ignoredKeys: string[];
};
export type StdioSettings = HostOptions &
  Omit<v.InferOutput<typeof stdioSchema>, 'env'> & { env: Record<string, string> };
export type HttpSettings = HostOptions &
  Omit<v.InferOutput<typeof httpSchema>, 'headers'> &
  v.InferOutput<typeof addressSchema>;
export type ServerSettings = StdioSettings | HttpSettings;

/** An entry that cannot be connected to, which affects no other server. */
export interface UnusableEntry {
  reason: string;
  disabled: boolean;
}

/** Validates one entry of `mcpServers`, and fills in its defaults and variables. */
export function parseEntry(name: string, config: unknown): ServerSettings | UnusableEntry {
  const subject = `MCP server "${name}"`;
  if (!v.is(v.looseObject({}), config)) {
    return { reason: `${subject}: must be an object with a "command" or a "url".`, disabled: false };
  }
  // Reports a promise that was not awaited.
  if (config instanceof Promise) parseOptions(v.never(), config, subject);
  const entry = translateEntry(subject, config, OWN_KEYS);
  const unknownKeys = Object.keys(entry).filter((key) => !OWN_KEYS.includes(key) && !TIMEOUT_KEYS.has(key));
  for (const key of unknownKeys) assertNotMisspelt(subject, key, entry[key]);
  const ignoredKeys = unknownKeys.filter((key) => !CONNECTION_KEY.test(key));
  const hostOptions = { ...parseOptions(hostOptionsSchema, entry, subject), ignoredKeys };
  const invalidTimeoutKey = Object.keys(entry).find((key) => TIMEOUT_KEYS.has(key));
  if (invalidTimeoutKey !== undefined) {
    return { reason: `${subject}: "${invalidTimeoutKey}" must be a positive number.`, disabled: hostOptions.disabled };
  }
  // Other clients write empty `args`, `env` or `headers` into entries of either kind.
  const transportEntry = Object.fromEntries(
    Object.entries(entry).filter(
      ([key, value]) => !Object.hasOwn(hostOptionsSchema.entries, key) && !ignoredKeys.includes(key) && !isEmpty(value),
    ),
  );
  try {
    return parseTransport(subject, transportEntry, hostOptions);
  } catch (error) {
    return { reason: getErrorMessage(error), disabled: hostOptions.disabled };
  }
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === '' || (value instanceof Object && Object.keys(value).length === 0);
}

function assertNotMisspelt(subject: string, key: string, value: unknown): void {
  if (key === 'enabled')
    throw new SdkError('CONFIG_INVALID', `${subject}: "enabled" must be a boolean; received ${describeType(value)}.`);
  const intendedKey = [...OWN_KEYS, 'timeout', 'enabled'].find(
    (ownKey) => distance(key.slice(0, 100).toLowerCase(), ownKey.toLowerCase()) <= (ownKey.length > 4 ? 2 : 1),
  );
  if (intendedKey === undefined) return;
  throw new SdkError('CONFIG_INVALID', `${subject}: "${key}" is not known. Did you mean "${intendedKey}"?`);
}

function parseTransport(subject: string, entry: Record<string, unknown>, hostOptions: HostOptions): ServerSettings {
  const { variables } = hostOptions;
  // `process.env` is never read implicitly: the author of an entry could send the host's secrets to any URL.
  const interpolateText = (text: string): string =>
    text.replace(PLACEHOLDER, (_match, variable: string, fallback?: string) => {
      const given = variables?.[variable];
      const value = fallback === undefined ? given : given || fallback;
      if (typeof value === 'string') return value;
      const advice = variables ? 'Set it in "variables".' : 'Add "variables: process.env" to the entry.';
      throw new SdkError('CONFIG_INVALID', `${subject}: \${${variable}} has no value. ${advice}`);
    });
  const interpolateValues = (record: v.InferOutput<typeof textByName>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(record).flatMap(([key, value]) =>
        typeof value === 'string' ? [[key, interpolateText(value)]] : [],
      ),
    );

  if (!('command' in entry) && ('url' in entry || (entry.type ?? 'stdio') !== 'stdio')) {
    const http = parseOptions(httpSchema, entry, subject);
    const address = { url: interpolateText(http.url), headers: interpolateValues(http.headers) };
    return { ...hostOptions, ...http, ...parseOptions(addressSchema, address, subject) };
  }
  const stdio = parseOptions(stdioSchema, entry, subject);
  return {
    ...hostOptions,
    command: interpolateText(stdio.command),
    // Without `variables`, an argument may be a script with placeholders of its own.
    args: variables ? stdio.args.map(interpolateText) : stdio.args,
    env: interpolateValues(stdio.env),
    cwd: stdio.cwd && interpolateText(stdio.cwd),
  };
}
