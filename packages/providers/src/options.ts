import type { Agent } from 'node:http';
import type { ModelProvider } from '@longhaul/core';
import {
  createCallbackSchema,
  type InferOptions,
  type BuiltinProviderType,
  nonEmptyString,
  createOptionsSchema,
  createPortSchema,
  sharedProviderOptions,
} from '@longhaul/core/internal';
import * as v from 'valibot';

const headerName = v.pipe(v.string(), v.regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a header name.'));
const headerValue = v.pipe(v.string(), v.trim(), v.regex(/^[\t\x20-\x7e]*$/, 'must be one line of ASCII text.'));

export const providerOptionsSchema = createOptionsSchema({
  /** Names the provider in logs. Reasoning is replayed only to the id that produced it. Default: the type. */
  id: v.optional(nonEmptyString),
  /** Default: the vendor's usual environment variable. `openai-compatible` reads none and needs no key. */
  apiKey: v.optional(headerValue),
  /** In the form that the vendor's SDK takes: with `/v1` for OpenAI's APIs, and without it for Anthropic's. */
  baseUrl: v.optional(v.pipe(v.string(), v.check(isBaseUrl, 'must be an http or https URL with no password in it.'))),
  /** Sent with every request. */
  headers: v.optional(v.record(headerName, headerValue)),
  /** Which OpenAI API to use. Default `responses` for `openai` and `azure-openai`, otherwise `chat`. */
  api: v.optional(v.picklist(['responses', 'chat'])),
  /** Replaces the built-in transport, including its proxy support. */
  fetch: v.optional(createCallbackSchema<(url: string, init: RequestInit) => Promise<Response>>()),
  /** Replaces the built-in connection pool and proxy, for a private CA or a client certificate. */
  httpAgent: v.optional(createPortSchema<Agent>('an agent from node:http or node:https', 'addRequest')),
  /** An Anthropic or OpenAI SDK client (Bedrock, Vertex), which then supplies the URL and the credentials. */
  client: v.optional(createPortSchema<object>('a client from the Anthropic or OpenAI SDK')),
  ...sharedProviderOptions,
  /** Whether requests carry cache markers (Claude) or a cache key (OpenAI). `ttl` is for Claude. Default true. */
  promptCaching: v.optional(v.union([v.boolean(), createOptionsSchema({ ttl: v.picklist(['5m', '1h']) })])),
  /** Whether Anthropic streams tool arguments without buffering them. Default: true if the model supports it. */
  eagerInputStreaming: v.optional(v.boolean()),
  /** Settings for a Chat Completions server that differs from the defaults of its type. */
  compat: v.optional(
    createOptionsSchema({
      /** Default `system`. */
      systemRole: v.optional(v.picklist(['system', 'developer'])),
      /** Default `max_completion_tokens` for OpenAI and Azure, otherwise `max_tokens`. */
      maxTokensField: v.optional(v.picklist(['max_tokens', 'max_completion_tokens'])),
      /** Whether to request usage with `stream_options`. Default true. */
      streamUsage: v.optional(v.boolean()),
      /**
       * Default `json_schema`; `json_object` for DeepSeek; `prompt` if a compatible server or Gemini 2 gets tools.
       * The last two put the schema in the system prompt.
       */
      structuredOutput: v.optional(v.picklist(['json_schema', 'json_object', 'prompt'])),
    }),
  ),
});

/** The connection settings of a model API. */
export interface ProviderOptions extends InferOptions<typeof providerOptionsSchema> {}

/** A provider as plain configuration. `type` is built in, or a key of the `providerRegistry`. */
export interface ProviderConnectionConfig extends ProviderOptions {
  type: BuiltinProviderType | (string & {});
}

/** Factories for custom provider types. An entry overrides the built-in type of the same name. */
export type ProviderRegistry = Readonly<Record<string, (config: ProviderConnectionConfig) => ModelProvider>>;

function isBaseUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  return /^https?:$/.test(url.protocol) && !url.username && !url.password;
}
