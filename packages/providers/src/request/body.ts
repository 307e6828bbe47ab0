import { type JsonObject, type ModelRequest, SdkError } from '@longhaul/core';
import { toWellFormedJson } from '@longhaul/core/adapter';
import { isJsonObject } from '@longhaul/core/internal';
import type { EncodedRequest } from '../transport/channel.ts';
import type { EncodedTools } from './encoded-tools.ts';
import type { Protocol, RequestSettings } from './protocol.ts';
import type { Transcript } from './transcript.ts';

const BODY_END = Buffer.from(']}');
/** Removes the `providerOptions` that would make a summary call use tools, server state or an output format. */
const SUMMARY_EXCLUSIONS: JsonObject = {
  tools: undefined,
  tool_choice: undefined,
  parallel_tool_calls: undefined,
  mcp_servers: undefined,
  web_search_options: undefined,
  container: undefined,
  context_management: undefined,
  response_format: undefined,
  output_format: undefined,
};

/** Returns the `providerOptions` that apply to `request`. */
export function getProviderOptions({ providerOptions, purpose }: ModelRequest): JsonObject | undefined {
  if (!providerOptions || purpose !== 'summary') return providerOptions;
  const options = { ...providerOptions, ...SUMMARY_EXCLUSIONS };
  for (const key of ['output_config', 'text']) {
    const value = options[key];
    if (isJsonObject(value)) options[key] = { ...value, format: undefined };
  }
  return options;
}

/** Assembles the body from segments, so that tools and history that earlier calls encoded are not copied. */
export function buildRequest(
  { historyKey }: Protocol,
  { fields, headers, systemMessage, cacheMarker }: RequestSettings,
  options: JsonObject | undefined,
  localTools: EncodedTools,
  transcript: Transcript,
): EncodedRequest {
  const reservedKey = options && [historyKey, 'stream'].find((key) => options[key] !== undefined);
  if (reservedKey) throw new SdkError('CONFIG_INVALID', `"providerOptions" cannot set "${reservedKey}". Remove it.`);

  const { tools, ...otherFields } = options ? mergeFields(fields, options) : fields;
  const extraTools = Array.isArray(tools) ? toWellFormedJson(tools).slice(1, -1) : '';
  const bodyStart = toWellFormedJson(otherFields).slice(0, -1);
  const historyStart = `,"${historyKey}":[${systemMessage ? `${toWellFormedJson(systemMessage)},` : ''}`;
  const prefix =
    localTools.count > 0
      ? [
          Buffer.from(`${bodyStart},"tools":[`),
          localTools.json,
          Buffer.from(`${extraTools && `,${extraTools}`}]${historyStart}`),
        ]
      : [Buffer.from(`${bodyStart}${extraTools && `,"tools":[${extraTools}]`}${historyStart}`)];
  return { body: [...prefix, ...transcript.getSegments(cacheMarker), BODY_END], headers };
}

/** Merges objects and concatenates arrays. In `options`, `null` removes a field and any other value replaces it. */
function mergeFields(fields: Record<string, unknown>, options: JsonObject): Record<string, unknown> {
  const merged = { ...fields };
  for (const [key, value] of Object.entries(options)) {
    const current = merged[key];
    if (isJsonObject(current) && isJsonObject(value)) merged[key] = mergeFields(current, value);
    else if (Array.isArray(current) && Array.isArray(value)) merged[key] = [...new Set([...current, ...value])];
    else if (value !== undefined) merged[key] = value ?? undefined;
  }
  return merged;
}
