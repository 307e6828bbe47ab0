import { type JsonValue, type ModelRequest, SdkError } from '@longhaul/core';
import { encodeArgumentName, encodeToolName } from '@longhaul/core/adapter';
import type { ModelFacts } from '@longhaul/core/catalog';
import { isJsonObject } from '@longhaul/core/internal';
import type { Endpoint } from '../endpoint.ts';
import { getTemperature, type WarningReporter } from '../models/controls.ts';
import { appendSchemaInstruction, toEnforceableSchema } from '../request/output-schema.ts';
import { getReplayData, type Protocol, type RequestSettings } from '../request/protocol.ts';
import { encodeRound, encodeUserMessage, getServerToolLink } from './anthropic-history.ts';
import { createAnthropicDecoder } from './anthropic-stream.ts';
import { getThinkingSettings } from './anthropic-thinking.ts';
import { getCacheControl } from './cache-control.ts';

/** The API requires `max_tokens`, and rejects a value above the model's limit. */
const UNKNOWN_MODEL_MAX_TOKENS = 8_192;
/** The output tokens left for the answer beyond a thinking budget. */
const ANSWER_TOKENS = 4_096;
const SAMPLING_FIELDS = ['temperature', 'top_p', 'top_k'];
// Bedrock and some gateways reject tool calls in the history of a request that defines no tools.
const PLACEHOLDER_TOOL_FIELDS = {
  tools: [{ name: 'unavailable', description: 'No tool can be used now.', input_schema: { type: 'object' } }],
  tool_choice: { type: 'none' },
};

/** Creates the protocol of Anthropic's Messages API. */
export function createProtocol(endpoint: Endpoint, facts: ModelFacts): Protocol {
  const supportsEagerInput = endpoint.platform === 'bedrock' ? facts.hasCurrentBedrockApi : facts.streamsToolInput;
  // Without eager input streaming, the API sends only pings until an argument is complete, which can cause a timeout.
  const isInputEager = endpoint.eagerInputStreaming ?? supportsEagerInput;
  return {
    historyKey: 'messages',
    callIdPattern: /^[\w-]{1,64}$/,
    encodeArgumentName,
    getServerToolLink,
    encodeUserMessage,
    encodeRound,
    encodeTool: ({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
      eager_input_streaming: isInputEager || undefined,
    }),
    encodeSettings: (request, toolCount, warn) => encodeSettings(request, toolCount, endpoint, facts, warn),
    createDecoder: createAnthropicDecoder,
  };
}

function encodeSettings(
  request: ModelRequest,
  toolCount: number,
  endpoint: Endpoint,
  facts: ModelFacts,
  warn: WarningReporter,
): RequestSettings {
  const { model, outputSchema, providerOptions } = request;
  const cacheControl = getCacheControl(request, endpoint);
  const { rejectsOutputFormat, defaultMaxTokens = UNKNOWN_MODEL_MAX_TOKENS } = facts;
  const needsPromptedSchema =
    rejectsOutputFormat === 'always' || (rejectsOutputFormat === 'on_bedrock' && endpoint.platform === 'bedrock');
  const schema = outputSchema && !needsPromptedSchema ? toEnforceableSchema(outputSchema, 'anthropic') : undefined;
  const format = schema && { type: 'json_schema', schema };
  const system = appendSchemaInstruction(request.system, schema ? undefined : outputSchema);
  const { thinking: derivedThinking, effort } = getThinkingSettings(request, facts);
  const thinking = providerOptions?.thinking === undefined ? derivedThinking : undefined;
  const budgetTokens = thinking?.budget_tokens;
  const temperature = getTemperature(request, facts, budgetTokens !== undefined || thinking?.type === 'adaptive', warn);
  const hasTools = toolCount > 0 || Boolean(providerOptions?.tools);
  const usesSampling =
    temperature !== undefined || SAMPLING_FIELDS.some((key) => typeof providerOptions?.[key] === 'number');
  const { bodyVersion, headers } = selectApiVersion(usesSampling, endpoint, facts);
  const fields = {
    model,
    stream: true,
    anthropic_version: bodyVersion,
    max_tokens: request.maxOutputTokens ?? Math.max(defaultMaxTokens, (budgetTokens ?? 0) + ANSWER_TOKENS),
    temperature,
    thinking,
    output_config: effort || format ? { effort, format } : undefined,
    container: findOpenContainer(request),
    system: system && [{ type: 'text', text: system, cache_control: cacheControl?.value }],
    tool_choice: hasTools ? encodeToolChoice(request, facts, budgetTokens !== undefined) : undefined,
    ...(!hasTools && request.messages.some(({ role }) => role === 'tool') && PLACEHOLDER_TOOL_FIELDS),
  };
  return { fields, headers, cacheMarker: cacheControl?.marker };
}

function encodeToolChoice(
  { toolChoice, model }: ModelRequest,
  facts: ModelFacts,
  hasBudget: boolean,
): object | undefined {
  if (toolChoice === undefined || toolChoice === 'auto') return undefined;
  if (toolChoice === 'none') return { type: 'none' };
  if (facts.rejectsForcedToolChoice || hasBudget) {
    const condition = facts.rejectsForcedToolChoice ? '' : ' while it has a thinking budget';
    throw new SdkError(
      'CONFIG_INVALID',
      `"toolChoice" is ${JSON.stringify(toolChoice)}, but model "${model}" rejects a forced tool call${condition}. ` +
        'Use "auto", and ask for the call in the prompt.',
    );
  }
  return toolChoice === 'required' ? { type: 'any' } : { type: 'tool', name: encodeToolName(toolChoice.name) };
}

/**
 * The default API version is 2026-10-21, which rejects sampling parameters and which Bedrock serves only for newer
 * models. In those cases, returns the previous version in the form that the platform requires.
 */
function selectApiVersion(
  usesSampling: boolean,
  { platform, headers = {} }: Endpoint,
  { hasCurrentBedrockApi }: ModelFacts,
): { bodyVersion?: string; headers?: Record<string, string> } {
  if (!usesSampling && (platform !== 'bedrock' || hasCurrentBedrockApi)) return {};
  if (Object.keys(headers).some((name) => name.toLowerCase() === 'anthropic-version')) return {};
  if (platform) return { bodyVersion: platform === 'bedrock' ? 'bedrock-2023-05-31' : 'vertex-2023-10-16' };
  return { headers: { 'anthropic-version': '2023-06-01' } };
}

/** Returns the code execution container of the turn that this call continues. A container expires, so a new turn gets none. */
function findOpenContainer({ messages, model, providerOptions }: ModelRequest): JsonValue | undefined {
  const last = messages.findLast((message) => message.role !== 'tool');
  if (last?.role !== 'assistant' || last.origin?.model !== model) return undefined;
  const id = last.content
    .map((part) => part.providerData?.container ?? getReplayData(part, 'anthropic')?.container)
    .find(Boolean);
  // The object form merges with the caller's other container settings.
  return id && isJsonObject(providerOptions?.container) ? { id } : id;
}
